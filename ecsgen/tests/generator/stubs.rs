//! `ecsgen stubs`, and the check of functions that exist.

use crate::sandbox::{Run, SHIP, Sandbox};

const SYSTEMS: &str = r#"
[[systems]]
name = "repair"
write = ["Hull"]

[[systems]]
name = "report"
"#;

fn game(systems: &str) -> Sandbox {
    let sandbox = Sandbox::with(format!("{SHIP}{SYSTEMS}"));
    sandbox.write("Cargo.toml", "");
    sandbox.write("src/main.rs", "mod sim { ecsgen_runtime::include_schema!(\"ecs\"); }\nmod systems;");
    sandbox.write("src/systems.rs", systems);
    sandbox
}

fn append(sandbox: &Sandbox) -> Run {
    sandbox.run(&["stubs", "ecs.toml", "--append", "src/systems.rs"])
}

#[test]
fn only_vectorised_systems_are_inlined() {
    let expected = "\
//! The functions of the game's systems.

use crate::sim::{repair, report};

/// The `repair` system.
#[inline(always)]
pub fn repair(_e: repair::Row, _cx: &mut repair::Context) {
    // Writes e.hull.
}

/// The `report` system.
pub fn report(_cx: &mut report::Context) {}
";
    assert_eq!(game("").run(&["stubs", "ecs.toml"]).succeeds().stdout, expected);
}

#[test]
fn appending_keeps_what_is_there_and_adds_each_function_once() {
    let before = "use crate::sim::{repair, report};\r\npub fn repair( ) {} // no line end";
    let sandbox = game(before);
    append(&sandbox).succeeds();
    let after =
        format!("{before}\r\n\r\n/// The `report` system.\r\npub fn report(_cx: &mut report::Context) {{}}\r\n");
    assert_eq!(sandbox.read("src/systems.rs"), after);
    assert!(append(&sandbox).succeeds().stderr.contains("no function is missing"));
    assert_eq!(sandbox.read("src/systems.rs"), after);
}

#[test]
fn functions_are_found_through_imports() {
    let sandbox = game("mod hull;\npub use hull::*;\npub use crate::systems::hull::deep::tell as report;");
    sandbox.write("src/systems/hull.rs", "pub use super::*;\npub fn repair() {}\npub mod deep { pub fn tell() {} }");
    assert!(append(&sandbox).succeeds().stderr.contains("no function is missing"));
}

#[test]
fn a_name_in_use_is_not_imported() {
    let stubs = game("mod repair {}").run(&["stubs", "ecs.toml"]).succeeds().stdout;
    assert!(stubs.contains("use crate::sim::report;") && stubs.contains("crate::sim::systems::repair::Row"), "{stubs}");
}

#[test]
fn a_file_that_does_not_parse_is_left_alone() {
    let sandbox = game("pub fn repair(");
    append(&sandbox).fails_with("cannot tell which functions `src/systems.rs` has");
    assert_eq!(sandbox.read("src/systems.rs"), "pub fn repair(");
    assert_eq!(sandbox.check().succeeds().stderr, "");
}

#[test]
fn functions_in_other_modules_are_written_on_request() {
    let sandbox = Sandbox::with("[[systems]]\nname = 'think'\nfunction = 'crate::ai::plan'");
    assert!(sandbox.run(&["stubs", "ecs.toml"]).succeeds().stderr.contains("`--module crate::ai`"));
    let stubs = sandbox.run(&["stubs", "ecs.toml", "--module", "crate::ai"]).succeeds().stdout;
    assert!(stubs.contains("pub fn plan(_cx: &mut think::Context)"), "{stubs}");
}

#[test]
fn check_warns_of_a_vectorised_function_that_may_not_be_inlined() {
    let warnings = |attribute| game(&format!("{attribute} pub fn repair() {{}} pub fn report() {{}}")).diagnostics();
    let found = warnings("#[inline]");
    assert_eq!(found.len(), 1);
    assert!(found[0]["message"].as_str().unwrap().contains("`repair` lacks `#[inline(always)]`"));
    assert_eq!(found[0]["location"]["line"], 9);
    assert!(warnings("#[inline(always)]").is_empty());
    assert!(warnings("#[cfg_attr(not(debug_assertions), inline(always))]").is_empty());
}

#[test]
fn a_stub_for_pairs_in_a_world_that_wraps_lists_their_offset() {
    let schema = "components.At.type = '[f32; 2]'\narchetypes.Bird.components = ['At']\n\
                  systems = [{ name = 'flock', pair = { near = 'At', within = 1, wrap = 9 } }]";
    let sandbox = game("");
    sandbox.write("ecs.toml", schema);
    let stubs = sandbox.run(&["stubs", "ecs.toml"]).succeeds().stdout;
    assert!(stubs.contains("Reads e.source.at, e.target.at, e.offset."), "{stubs}");
}
