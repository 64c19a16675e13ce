//! What the generator's library and command line gained. Only exit statuses and the documented shape of output count.
#![cfg_attr(any(), rustfmt::skip)]

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn library() {
    let _ = || ecsgen::build_as("client/ecs.toml", "client");
    let result: Result<(), ecsgen::Error> = ecsgen::try_build_as("no such schema.toml", "client");
    assert!(result.is_err());
}

#[test]
fn commands() {
    let folder = tempfile::tempdir().unwrap();
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (checkout, module) = (here.join("../.."), here.join("8fca185/lanterns/ecs.toml"));
    let run = |line: &str, status: i32| {
        let arguments = line.split(' ').map(|word| match word { "CHECKOUT" => checkout.as_os_str(), "MODULE" => module.as_os_str(), _ => word.as_ref() });
        let output = Command::new(env!("CARGO_BIN_EXE_released-ecsgen")).args(arguments).current_dir(&folder).env("NO_COLOR", "1").output().unwrap();
        assert_eq!(output.status.code(), Some(status), "ecsgen {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let read = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap();

    run("new windowed --window --path CHECKOUT", 0);
    run("new part --module --path CHECKOUT", 0);
    assert!(read("windowed/Cargo.toml").contains("macroquad") && read("part/Cargo.toml").contains("ecsgen-module-part"));
    for line in ["check windowed/ecs.toml", "check MODULE", "graph MODULE", "diff MODULE MODULE", "vectors --help"] { run(line, 0); }
    assert!(run("explain MODULE Flame", 0).contains("Dying"));

    for (name, rate) in [("old.toml", 60), ("new.toml", 30)] {
        fs::write(folder.path().join(name), format!("[world]\nstrict = true\nfeatures = ['save']\ntick_rate = {rate}\n")).unwrap();
    }
    assert!(run("diff old.toml new.toml", 0).contains("alters"));
}
