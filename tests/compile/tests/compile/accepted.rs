//! Whatever `ecsgen check` accepts compiles with its stubs, with no warning, and ticks.
//!
//! `RANDOM_SCHEMAS` sets how many random schemas are tried, and `RANDOM_SEED` where their seeds start.

use std::collections::BTreeSet;

use crate::package::{Package, text};
use crate::random_schema::RandomSchema;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Takes out the lines that `check` points at, until it accepts the rest.
fn prune(package: &Package, path: &str, lines: &mut Vec<String>) {
    loop {
        package.write(path, &lines.join("\n"));
        let output = package.try_ecsgen(&format!("check {path} --package blank"));
        if output.status.success() {
            return;
        }
        let report = format!("\n{}", text(&output.stderr));
        let line = |error: &str| error.split_once(".toml:")?.1.split(':').next()?.parse::<usize>().ok();
        let faulty = BTreeSet::from_iter(report.split("\nerror").skip(1).filter_map(line));
        assert!(output.status.code() == Some(1) && !faulty.is_empty(), "{path}: {report}");
        faulty.iter().rev().for_each(|line| _ = lines.remove(line - 1));
    }
}

#[test]
fn names_that_generated_code_also_uses_and_watched_enums_compile() {
    let package = Package::new("namesakes");
    let names = ["Archetype", "Component", "Relation", "Resources", "Schema", "Stage", "Store", "Stores", "Value"];
    let components =
        names.map(|name| format!(r#"{name} = {{ fields = {{ x = "f32", y = "u8" }}, layout = "split" }}"#));
    let schema = format!(
        r#"
        systems = [{{ name = "watch", changed = ["Maybe"], function = "crate::watch" }}]
        enums.Side.variants = ["Left", "Right"]
        archetypes.Thing.optional = "*"
        [components]
        Held = {{ fields = {{ field0 = "std::collections::VecDeque<u8>" }} }}
        Maybe = {{ type = "Option<Side>" }}
        {}
        "#,
        components.join("\n")
    );
    package.write("ecs.toml", &schema);
    package.ecsgen("generate ecs.toml --out src/ecs");
    let watch = "fn watch(_: ecs::watch::Row, _: &mut ecs::watch::Context) {}";
    package.write("src/lib.rs", &format!("#![deny(warnings)]\npub mod ecs;\n{watch}"));
    let output = package.cargo("check");
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
fn random_schemas_compile_and_tick() {
    let package = Package::new("accepted");
    package.write("blank/Cargo.toml", "");
    package.write("src/user.rs", include_str!("../../game/user.rs"));
    let (first, count) = (setting("RANDOM_SEED", 0), setting("RANDOM_SCHEMAS", 4));
    let (mut modules, mut calls, mut systems) = (String::new(), String::new(), 0);
    for seed in first..first + count {
        let (game, mut schema) = (format!("game{seed}"), RandomSchema::new(seed));
        let path = format!("src/{game}/ecs.toml");
        prune(&package, &path, &mut schema.lines);
        package.ecsgen(&format!("generate {path} --out src/{game}/ecs"));
        let stubs = package.ecsgen(&format!("stubs {path} --ecs crate::{game}::ecs --package blank"));
        systems += stubs.matches("pub fn").count() as u64;
        package.write(&format!("src/{game}/systems.rs"), &stubs);
        package.write(&format!("src/{game}/mod.rs"), &schema.driver());
        modules += &format!("mod {game};\n");
        calls += &format!("println!(\"{game}\");\n{game}::play();\n");
    }
    assert!(systems >= 8 * count, "only {systems} systems are left");
    let main =
        format!("#![forbid(unsafe_code)]\n#![deny(warnings)]\npub mod user;\n{modules}fn main() {{\n{calls}}}\n");
    package.write("src/main.rs", &main);
    let output = package.cargo("run");
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
}
