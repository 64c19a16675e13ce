//! What `generate` does to a directory.

use std::fs;
use std::time::SystemTime;

use crate::sandbox::{SHIP, Sandbox};

const CHECK: [&str; 5] = ["generate", "ecs.toml", "--out", "out", "--check"];

#[test]
fn unchanged_files_are_not_rewritten() {
    let sandbox = Sandbox::with(SHIP);
    sandbox.generate().succeeds();
    let path = sandbox.path("out/mod.rs");
    fs::File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox.generate().succeeds();
    assert_eq!(path.metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn the_output_does_not_depend_on_the_directory() {
    let sandbox = Sandbox::with(SHIP);
    sandbox.write("un été/ecs.toml", SHIP);
    sandbox.run(&["generate", "un été/ecs.toml", "--out", "a b/c"]).succeeds();
    assert_eq!(sandbox.contents("a b/c"), sandbox.generated());
}

#[test]
fn only_generated_files_are_removed() {
    let sandbox = Sandbox::with(SHIP);
    let mut expected = sandbox.generated();
    sandbox.write("out/former.rs", &expected["mod.rs"]);
    for (name, text) in [("mine.rs", "fn mine() {}".to_owned()), ("mod.rs.bak", sandbox.read("out/mod.rs"))] {
        sandbox.write(&format!("out/{name}"), &text);
        expected.insert(name.to_owned(), text);
    }
    sandbox.run(&CHECK).fails_with("former.rs");
    assert_eq!(sandbox.generated(), expected);
}

#[test]
fn a_file_of_the_users_stops_the_run_before_anything_is_written() {
    let sandbox = Sandbox::with(SHIP);
    sandbox.write("out/mod.rs", "fn mine() {}");
    let before = sandbox.contents("out");
    sandbox.generate().fails_with("was not written by ecsgen");
    assert_eq!(sandbox.contents("out"), before);
}

#[test]
fn an_invalid_schema_leaves_the_old_output() {
    let sandbox = Sandbox::with(SHIP);
    let before = sandbox.generated();
    sandbox.write("ecs.toml", SHIP.replace("u32", "u23"));
    sandbox.generate().fails_with("u23");
    assert_eq!(sandbox.contents("out"), before);
}

#[test]
fn check_reports_staleness_and_writes_nothing() {
    let sandbox = Sandbox::with(SHIP);
    sandbox.run(&CHECK).fails_with("stale");
    assert!(!sandbox.path("out").exists());

    sandbox.generate().succeeds();
    sandbox.write("out/mod.rs", sandbox.read("out/mod.rs").replace('\n', "\r\n"));
    sandbox.run(&CHECK).succeeds();

    let before = sandbox.contents("out");
    sandbox.write("ecs.toml", SHIP.replace("u32", "u64"));
    sandbox.run(&CHECK).fails_with("stale");
    assert_eq!(sandbox.contents("out"), before);
}

#[test]
fn a_directory_that_is_a_file_is_reported() {
    let sandbox = Sandbox::with(SHIP);
    sandbox.write("out", "");
    sandbox.generate().fails_with("`out`");
}
