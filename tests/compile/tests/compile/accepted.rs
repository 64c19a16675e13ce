//! Whatever `ecsgen check` accepts compiles with its stubs, with no warning, and ticks.
//!
//! `RANDOM_SCHEMAS` sets how many random games are tried, and half as many modules.

use crate::package::{Package, text};
use crate::random::{LINTS, RandomSchema, SchemaKind, USER, prune, seeds, setting};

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

/// Builds and runs a game for each seed. `write` puts its code in `src/game{seed}`, and returns its stubs.
fn play(name: &str, count: u64, write: impl Fn(&Package, u64) -> String) {
    let package = Package::new(name);
    package.write("blank/Cargo.toml", "");
    package.write("src/user.rs", USER);
    package.write("src/main.rs", "");
    let (mut modules, mut calls, mut systems) = (String::new(), String::new(), 0);
    for seed in seeds(count) {
        systems += write(&package, seed).matches("pub fn").count() as u64;
        modules += &format!("mod game{seed};\n");
        calls += &format!("println!(\"game{seed}\");\ngame{seed}::play();\n");
    }
    assert!(systems >= 8 * count, "only {systems} systems are left");
    package.write("src/main.rs", &format!("{LINTS}pub mod user;\n{modules}fn main() {{\n{calls}}}\n"));
    let output = package.cargo("run");
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
}

#[test]
fn random_schemas_compile_and_tick() {
    play("accepted", setting("RANDOM_SCHEMAS", 4), |package, seed| {
        let (game, mut schema) = (format!("game{seed}"), RandomSchema::new(seed, SchemaKind::Game));
        let path = format!("src/{game}/ecs.toml");
        prune(package, &mut [(&path, &mut schema.lines)]);
        package.ecsgen(&format!("generate {path} --out src/{game}/ecs"));
        let stubs = package.ecsgen(&format!("stubs {path} --ecs crate::{game}::ecs --package blank"));
        package.write(&format!("src/{game}/systems.rs"), &stubs);
        package.write(&format!("src/{game}/mod.rs"), &schema.driver());
        stubs
    });
}

#[test]
fn random_modules_compile_and_tick_in_a_game() {
    play("hosting", setting("RANDOM_SCHEMAS", 4).div_ceil(2), |package, seed| {
        let (module, mut schema) = (format!("module{seed}"), RandomSchema::new(seed, SchemaKind::Module));
        let (path, game_path) = (format!("{module}/ecs.toml"), format!("src/game{seed}/ecs.toml"));
        package.add_library(&module);
        package.write(&format!("{module}/src/lib.rs"), &format!("{LINTS}pub mod ecs;\nmod systems;\npub mod user;\n"));
        package.write(&format!("{module}/src/user.rs"), USER);
        prune(package, &mut [(&path, &mut schema.lines)]);
        prune(package, &mut [(&game_path, &mut schema.host(&module)), (&path, &mut schema.lines)]);

        package.ecsgen(&format!("generate {path} --out {module}/src/ecs"));
        let stubs = package.ecsgen(&format!("stubs {path} --package blank"));
        package.write(&format!("{module}/src/systems.rs"), &stubs);
        package.ecsgen(&format!("generate {game_path} --out src/game{seed}/ecs"));
        package.write(&format!("src/game{seed}/mod.rs"), &schema.driver());
        stubs
    });
}
