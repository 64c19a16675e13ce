//! Code that must not compile.

use crate::package::{Package, text};

const GUARDED: &str = include_str!("../../game/guarded.toml");

fn generated(name: &str, schema: &str) -> Package {
    let package = Package::new(name);
    package.write("ecs.toml", schema);
    package.ecsgen("generate ecs.toml --out src/ecs");
    package
}

fn errors(package: &Package) -> Vec<String> {
    let output = package.cargo("check");
    let report = text(&output.stderr);
    assert!(report.contains("could not compile"), "{report}");
    report.lines().filter(|line| line.contains(": error")).map(str::to_owned).collect()
}

/// Each line of `code` that ends in a comment must be refused with that text, and no other line may be.
#[track_caller]
fn assert_refused(name: &str, schema: &str, code: &str) {
    let package = generated(name, schema);
    package.write("src/lib.rs", code);
    let mut errors = errors(&package);
    for (number, line) in (1..).zip(code.lines()) {
        let Some((_, expected)) = line.split_once("; // ") else { continue };
        let own = Vec::from_iter(errors.extract_if(.., |error| error.starts_with(&format!("src/lib.rs:{number}:"))));
        assert!(own.iter().any(|error| error.contains(expected)), "line {number}: `{line}` gave {own:#?}");
    }
    assert!(errors.is_empty(), "{errors:#?}");
}

#[test]
fn a_system_cannot_reach_what_it_does_not_list() {
    assert_refused("misuse", GUARDED, include_str!("../../game/misuse.rs"));
}

#[test]
fn lost_writes_and_commands_that_cannot_fit_do_not_compile() {
    assert_refused("misfits", include_str!("../../game/misfits.toml"), include_str!("../../game/misfits.rs"));
}

#[test]
fn a_world_with_threads_may_hold_what_is_not_send_but_not_queue_it() {
    let schema = r#"
        world = { features = ["parallel"], systems = "crate" }
        components = { Shared.type = "std::rc::Rc<u8>", Heat.type = "f32" }
        archetypes.Thing.components = ["Shared", "Heat"]
        systems = [{ name = "warm", parallel = true, write = ["Heat"] }]
    "#;
    let package = generated("unsendable", schema);
    let build = |body: &str| {
        let system = format!("pub fn warm(e: warm::Row, cx: &mut warm::Context) {{ {body} }}");
        package.write("src/main.rs", &format!("mod ecs; use ecs::*; {system} fn main() {{ World::default().tick() }}"));
        package.cargo("build")
    };
    let output = build("cx.commands.insert(e.entity(), Heat(1.0))");
    assert!(output.status.success(), "{}", text(&output.stderr));
    let report = text(&build("cx.commands.insert(e.entity(), Shared::default())").stderr);
    assert!(report.contains("a command's values must be `Send`"), "{report}");
}

#[test]
fn a_state_whose_data_has_no_default_cannot_be_entered_without_it() {
    let schema = r#"
        components.Quarry.type = "Entity"
        partitions.Mode.states = ["Idle", { name = "Chasing", components = ["Quarry"] }]
        archetypes.Wolf.partitions = ["Mode"]
    "#;
    let package = generated("aimless", schema);
    let build = |body: &str| {
        let start = "let mut world = World::default(); let wolf = world.spawn(Wolf::default());";
        package.write("src/main.rs", &format!("mod ecs; use ecs::*; fn main() {{ {start} _ = {body}; }}"));
        text(&package.cargo("build").stderr)
    };
    assert_eq!(build("world.move_to(wolf, mode::Chasing { quarry: Quarry(wolf.entity()) })"), "");
    let report = build("(world.move_to(wolf, mode::Chasing {}), mode::Chasing::default())");
    assert!(report.contains("missing field `quarry`") && report.contains("item named `default`"), "{report}");
    for body in ["world.move_to(wolf, Mode::Chasing)", "world.spawn(Wolf::default().in_state(Mode::Chasing))"] {
        let report = build(body);
        assert!(report.contains("`Mode::Chasing` has `Quarry`, which has no default"), "{report}");
    }
}

#[test]
fn a_type_that_lacks_clone_gives_one_error_that_says_why() {
    let schema = r#"
        world.features = ["snapshot"]
        components.Body.extern = "crate::Body"
        archetypes.Thing.components = ["Body"]
    "#;
    let package = generated("unclonable", schema);
    package.write("src/lib.rs", "pub mod ecs;\n#[derive(Hash)]\npub struct Body;");
    let [error] = &errors(&package)[..] else { panic!("{:#?}", errors(&package)) };
    assert!(error.contains("a snapshot copies `Body`, which is not `Clone`"), "{error}");
}

#[test]
fn a_type_that_cannot_be_saved_or_watched_gives_one_error_that_says_why() {
    let items = "resources.Body.extern = 'crate::Body'\ntypes.Limb.fields = { body = 'crate::Body' }\nresources.Limbs.type = 'Vec<Limb>'";
    let cases = [
        ("world.features = ['save']", "cannot be loaded"),
        ("world.systems = 'crate'\nsystems = [{ name = 'look', changed = ['Body'] }]", "cannot be checksummed"),
    ];
    for (schema, expected) in cases {
        let package = generated("traitless", &format!("{schema}\n{items}"));
        let system = if schema.contains("look") { "pub fn look(_: &mut ecs::look::Context) {}" } else { "" };
        package.write("src/lib.rs", &format!("pub mod ecs;\n#[derive(Default)]\npub struct Body;\n{system}"));
        let [error] = &errors(&package)[..] else { panic!("{:#?}", errors(&package)) };
        assert!(error.contains("Body") && error.contains(expected), "{error}");
    }
}

#[test]
fn code_from_another_version_gives_one_error_that_names_both() {
    let package = generated("mismatch", GUARDED);
    let root = package.read("src/ecs/mod.rs");
    let version = root.split('"').nth(1).unwrap();
    package.write("src/ecs/mod.rs", &root.replace(&format!("{version:?}"), "\"0.0.7\""));
    package.write("src/lib.rs", "pub mod ecs;");
    let [error] = &errors(&package)[..] else { panic!("there is not just one error") };
    assert!(error.contains("ecsgen 0.0.7") && error.contains(&format!("ecsgen-runtime {version}")), "{error}");
}
