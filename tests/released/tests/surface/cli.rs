//! The generator's library and command line. Only exit statuses and the documented shape of output count.
#![cfg_attr(any(), rustfmt::skip)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[test]
fn library() {
    fn error<E: std::error::Error + Send + Sync + 'static>(error: E) -> String { error.to_string() }
    let _: fn(PathBuf) = ecsgen::build;
    let result: Result<(), ecsgen::Error> = ecsgen::try_build("no such schema.toml");
    assert!(!error(result.unwrap_err()).is_empty());
}

#[test]
fn commands() {
    let folder = tempfile::tempdir().unwrap();
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let checkout = here.join("../..");
    let run = |line: &str, status: i32| {
        let arguments = line.split(' ').map(|word| if word == "CHECKOUT" { checkout.as_os_str() } else { word.as_ref() });
        let output = Command::new(env!("CARGO_BIN_EXE_released-ecsgen")).args(arguments).current_dir(&folder).env("NO_COLOR", "1").output().unwrap();
        assert_eq!(output.status.code(), Some(status), "ecsgen {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let read = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap();
    for name in ["arena.toml", "common.toml", "plain.toml"] { fs::copy(here.join("tests/surface").join(name), folder.path().join(name)).unwrap(); }
    fs::write(folder.path().join("bad.toml"), "[components]\nA = { typo = 1 }\n").unwrap();
    fs::write(folder.path().join("less.toml"), "[world]\nfeatures = ['save']\n").unwrap();

    run("new game --path CHECKOUT", 0);
    run("new other --git file:///nowhere/ecsgen", 0);
    assert!(read("other/Cargo.toml").contains("file:///nowhere/ecsgen") && read("game/build.rs").contains("ecsgen::"));
    for line in ["check game/ecs.toml", "check arena.toml --format text", "check plain.toml --package game", "--version", "--help", "diff arena.toml arena.toml"] { run(line, 0); }
    for command in "new check stubs generate explain graph report diff json-schema completions".split(' ') { run(&format!("{command} --help"), 0); }
    run("frobnicate", 2);

    let report: serde_json::Value = serde_json::from_str(&run("check bad.toml --format json", 1)).unwrap();
    let first = &report["diagnostics"][0];
    assert!(first["severity"] == "error" && ["message", "help", "related"].iter().all(|key| first.get(key).is_some()));
    assert!(first["location"]["file"] == "bad.toml");
    assert_eq!(["line", "column", "end_line", "end_column"].map(|key| first["location"][key].as_u64().unwrap()), [2, 7, 2, 11]);

    assert!(run("stubs arena.toml --module crate::logic::elsewhere --ecs crate::made --package game", 0).contains("pub fn begin("));
    run("stubs plain.toml --package game --append game/src/plain_logic.rs", 0);
    assert!(read("game/src/plain_logic.rs").contains("pub fn paint("));

    run("generate plain.toml --out made --check", 1);
    run("generate plain.toml --out made", 0);
    run("generate plain.toml -o made --check", 0);
    assert!(!read("made/mod.rs").is_empty());

    assert!(run("explain arena.toml", 0).contains("Wolf") && run("explain arena.toml drift", 0).contains("drift"));
    assert!(run("graph arena.toml", 0).contains("flowchart") && run("graph arena.toml --format mermaid --only schedule", 0).contains("drift"));
    assert!(run("graph arena.toml --format dot --only relations", 0).contains("digraph"));
    run("report plain.toml --out a.html", 0);
    run("report plain.toml -o b.html", 0);
    assert!(read("a.html").contains("paint") && read("b.html").contains("<html"));
    assert!(run("diff arena.toml less.toml", 1).contains("dropped"));
    assert!(serde_json::from_str::<serde_json::Value>(&run("json-schema", 0)).unwrap()["properties"]["systems"].is_object());
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] { assert!(run(&format!("completions {shell}"), 0).contains("generate")); }
}
