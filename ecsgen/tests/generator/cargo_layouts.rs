//! Modules in the many ways in which Cargo can hold them.

use std::fs;
use std::path::Path;

use crate::modules::{edit, new};
use crate::sandbox::{Run, Sandbox};
use crate::scratch::{self, cargo};

const GAME: &str = r#"
mod ecs { ecsgen_runtime::include_schema!("ecs"); }
fn main() { print!("{}", ecs::Lifetime::default().0) }
"#;

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .map(|it| it.unwrap().file_name())
            .for_each(|it| copy(&from.join(&it), &to.join(&it)));
    } else {
        fs::copy(from, to).unwrap();
        // Cargo goes by times, and `cp -a` keeps them.
        let modified = from.metadata().unwrap().modified().unwrap();
        fs::File::options().write(true).open(to).unwrap().set_modified(modified).unwrap();
    }
}

#[test]
fn a_game_builds_from_its_own_module_after_it_is_moved_copied_or_stripped_of_tests() {
    let parent = scratch::directory("moved");
    let [orchard, grove, twin] = ["orchard", "grove", "twin"].map(|name| parent.join(name));
    new(&parent, &["orchard"]);
    new(&orchard, &["lifetimes", "--module"]);
    edit(&orchard.join("Cargo.toml"), "[dependencies]", "[dependencies]\nlifetimes.path = 'lifetimes'");
    fs::write(orchard.join("ecs.toml"), "world.modules = ['lifetimes']\narchetypes.Spark.components = ['Lifetime']")
        .unwrap();
    fs::write(orchard.join("src/main.rs"), GAME).unwrap();
    fs::remove_dir_all(orchard.join("lifetimes/tests")).unwrap();
    let play = |game: &Path| Run::of(cargo(game).arg("run")).succeeds();
    assert_eq!(play(&orchard).stdout, "1");

    fs::rename(&orchard, &grove).unwrap();
    assert_eq!(play(&grove).stdout, "1");
    assert!(!play(&grove).stderr.contains("Compiling"));

    copy(&grove, &twin);
    edit(&grove.join("lifetimes/ecs.toml"), "Lifetime = ", "Span = ");
    assert_eq!(play(&twin).stdout, "1");

    edit(
        &twin.join("Cargo.toml"),
        "lifetimes.path = 'lifetimes'",
        "brief = { path = 'lifetimes', package = 'lifetimes' }",
    );
    let errors = Run::of(cargo(&twin).arg("build")).stderr;
    assert!(errors.contains("Cargo.toml renames `lifetimes` to `brief`"), "{errors}");
}

fn package(sandbox: &Sandbox, folder: &str, name: &str, version: &str, rest: &str) {
    let manifest = format!("package = {{ name = '{name}', version = '{version}', edition = '2024' }}\n{rest}");
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest);
    sandbox.write(&format!("{folder}/src/lib.rs"), "");
}

#[test]
fn each_way_to_rename_a_module_is_refused() {
    let renamed = "{ path = 'sailing', package = 'sailing' }";
    let sandbox = Sandbox::with("");
    sandbox.write("Cargo.toml", format!("[workspace]\nmembers = ['game']\ndependencies.sails = {renamed}"));
    package(&sandbox, "sailing", "sailing", "0.1.0", "");
    sandbox.write("sailing/ecs.toml", "world.kind = 'module'");
    sandbox.write("game/ecs.toml", "world.modules = ['sailing']");
    for dependency in [
        "dependencies.sails.workspace = true",
        "target.'cfg(unix)'.dependencies.sails.workspace = true",
        "target.'cfg(unix)'.dependencies.sails = { path = '../sailing', package = 'sailing' }",
    ] {
        package(&sandbox, "game", "game", "0.1.0", dependency);
        sandbox.run(&["check", "game/ecs.toml"]).fails_with("Cargo.toml renames `sailing` to `sails`");
    }
}

#[test]
fn a_module_is_the_package_that_its_user_depends_on_and_not_a_namesake() {
    let sandbox = Sandbox::with("");
    let workspace = "[workspace]\nmembers = ['game', 'sailing', 'winds']\nresolver = '3'\n";
    sandbox.write("work/Cargo.toml", format!("{workspace}[patch.crates-io]\nsailing.path = '../far/sailing'"));
    for name in ["sailing", "winds"] {
        package(&sandbox, &format!("work/{name}"), name, "0.2.0", "");
        sandbox.write(&format!("work/{name}/ecs.toml"), "world.kind = 'module'");
    }
    package(&sandbox, "far/sailing", "sailing", "0.1.0", "dependencies.winds.path = '../winds'");
    sandbox.write("far/sailing/ecs.toml", "world = { kind = 'module', modules = ['winds'] }\ntags.Sail = {}");
    package(&sandbox, "far/winds", "winds", "0.1.0", "");
    sandbox.write("far/winds/ecs.toml", "world.kind = 'module'\ntags.Gust = {}");
    sandbox.write("work/game/ecs.toml", "world.modules = ['sailing']\narchetypes.Ship.tags = ['Sail', 'Gust']");
    for dependency in [
        "dependencies.sailing.path = '../../far/sailing'",
        "dependencies.sailing = '0.1'",
        "dependencies = { next = { package = 'sailing', path = '../sailing' }, sailing = '0.1' }",
    ] {
        package(&sandbox, "work/game", "game", "0.1.0", dependency);
        Run::of(sandbox.command(&["check", "work/game/ecs.toml"]).env("CARGO_NET_OFFLINE", "true")).succeeds();
    }
}
