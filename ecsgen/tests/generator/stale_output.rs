//! Committed output does not run once its schema has changed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::modules::edit;
use crate::sandbox::{Run, SHIP, Sandbox};
use crate::scratch::{self, cargo, checkout, ecsgen};

const STALE: &str = "has changed since this code was generated: run `ecsgen generate` again";

/// A game in `game/`, whose schema is at this path from there and includes `ship.toml`.
fn game(name: &str, schema: &str) -> PathBuf {
    let game = scratch::directory(name).join("game");
    fs::create_dir_all(game.join("src")).unwrap();
    let runtime = checkout().join("runtime");
    let manifest =
        format!("package = {{ name = '{name}', edition = '2024' }}\ndependencies.ecsgen-runtime.path = {runtime:?}");
    fs::write(game.join("Cargo.toml"), manifest + "\n[workspace]").unwrap();
    fs::write(game.join("src/main.rs"), "mod ecs; fn main() { ecs::World::default().tick() }").unwrap();
    fs::write(game.join(schema), "[world]\ninclude = ['ship.toml']\ndoc = '''\nShips\n# and more'''\n").unwrap();
    fs::write(game.join(schema).with_file_name("ship.toml"), SHIP).unwrap();
    generate(&game, schema, &[]);
    game
}

#[track_caller]
fn generate(game: &Path, schema: &str, options: &[&str]) {
    Run::of(ecsgen(game).args(["generate", schema, "--out", "src/ecs"]).args(options)).succeeds();
}

#[test]
fn a_changed_schema_fails_the_build_and_a_resaved_one_does_not() {
    let game = game("stale-inside", "ecs.toml");
    let check = || Run::of(cargo(&game).arg("build"));
    for file in ["ecs.toml", "ship.toml"].map(|name| game.join(name)) {
        let text = fs::read_to_string(&file).unwrap();
        fs::write(file, format!("\u{feff}# Tidied\n{text}").replace(" = ", "  =  ").replace('\n', "\r\n")).unwrap();
    }
    generate(&game, "ecs.toml", &["--check"]);
    assert!(!check().succeeds().stderr.contains("warning"));

    edit(&game.join("ship.toml"), "u32", "u64");
    let errors = check().stderr;
    assert!(errors.contains(&format!("`../../ship.toml` {STALE}")) && !errors.contains("ecs.toml` has"), "{errors}");
    generate(&game, "ecs.toml", &[]);
    check().succeeds();
}

#[test]
fn a_schema_that_a_packaged_crate_would_lack_is_checked_when_the_game_runs() {
    let game = game("stale-outside", "../ecs.toml");
    let run = || Run::of(cargo(&game).arg("run"));
    run().succeeds();
    edit(&game.join("../ship.toml"), "u32", "u64");
    let Run { status, stderr, .. } = run();
    assert!(status != 0 && stderr.contains(&format!("`../ship.toml` {STALE}")), "{stderr}");

    ["../ecs.toml", "../ship.toml"].into_iter().for_each(|file| fs::remove_file(game.join(file)).unwrap());
    fs::write(game.join("src/main.rs"), "mod ecs; fn main() { drop(ecs::World::default()) }").unwrap();
    run().succeeds();
}

#[test]
fn the_compiler_is_given_only_files_that_are_sure_to_be_there() {
    for (keys, schema, is_compiled) in [
        ("", "game/data/ecs.toml", true),
        ("include = ['/src', 'data/']", "game/data/ecs.toml", true),
        ("include = ['src']", "game/data/ecs.toml", false),
        ("exclude = ['tests']", "game/data/ecs.toml", true),
        ("exclude = ['data']", "game/data/ecs.toml", false),
        ("exclude = ['*.toml']", "game/data/ecs.toml", false),
        ("", "ecs.toml", false),
        ("publish = false", "ecs.toml", true),
    ] {
        let sandbox = Sandbox::with("");
        sandbox.write(schema, SHIP);
        sandbox.write("Cargo.toml", "[workspace]");
        sandbox.write("game/Cargo.toml", format!("[package]\n{keys}"));
        sandbox.run(&["generate", schema, "--out", "game/src/ecs"]).succeeds();
        let files = sandbox.contents("game/src/ecs");
        let checks = (files["mod.rs"].contains("generated_from!"), files["wiring.rs"].contains("check_files!"));
        assert_eq!(checks, (is_compiled, !is_compiled), "{keys} {schema}");
    }
}

#[test]
fn the_generator_and_the_runtime_have_one_digest() {
    let [ours, theirs] = ["ecsgen/src/committed/digest.rs", "runtime/src/freshness/digest.rs"]
        .map(|file| fs::read_to_string(checkout().join(file)).unwrap());
    assert_eq!(ours, theirs);
}
