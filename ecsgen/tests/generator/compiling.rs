//! Generated code and its stubs, compiled as strictly as a game could ask.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{Run, fixture, fixtures};
use crate::scratch::{self, cargo, checkout, ecsgen};

/// With a panic handler of its own, a crate does not compile if anything brings `std` in.
const WITHOUT_STD: &str = "
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
";

const WITHOUT_DEFAULTS: &str = "ecsgen-runtime.default-features = false
ecsgen-runtime.features = ['snapshot', 'save', 'spatial']";

const FREIGHT: &str = "
world.kind = 'module'
components.Crates.fields = { labels = 'Vec<String>', queue = 'alloc::collections::VecDeque<u8>' }
systems = [{ name = 'stow', write = ['Crates'] }]
";

const DEPENDENCIES: &str = "ecsgen-runtime.features = ['inspect', 'parallel', 'serde']\nglam = '0.30'\nserde = '1'";

const LINTS: &str = "#![forbid(unsafe_code)]\n#![deny(warnings, missing_docs, clippy::pedantic)]\n";

fn workspace(name: &str) -> PathBuf {
    let workspace = scratch::directory(name);
    let manifest = "[workspace]\nresolver = '3'\nmembers = ['games/*']\n[profile.dev]\ndebug = 'line-tables-only'\n";
    fs::write(workspace.join("Cargo.toml"), manifest).unwrap();
    workspace
}

/// `root` is the code that the crate has besides its modules.
fn add_game(workspace: &Path, schema: &Path, edition: &str, root: &str, dependencies: &str) {
    let name = format!("{}_{edition}", schema.file_stem().unwrap().display());
    let game = workspace.join("games").join(&name);
    fs::create_dir_all(game.join("src")).unwrap();
    let runtime = serde_json::json!(checkout().join("runtime"));
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '{edition}'\n[dependencies]\necsgen-runtime.path = {runtime}\n{dependencies}"
    );
    fs::write(game.join("Cargo.toml"), manifest).unwrap();
    // Cargo lists no module while a package of the workspace lacks a target.
    fs::write(game.join("src/lib.rs"), "").unwrap();

    let (text, mut root) = (fs::read_to_string(schema).unwrap(), format!("//! A game.\n{LINTS}{root}"));
    root += "/// Generated.\npub mod ecs;\n";
    Run::of(ecsgen(&game).arg("generate").arg(schema).args(["--out", "src/ecs"])).succeeds();
    let others = ["logic", "magic"].into_iter().filter(|module| text.contains(&format!("crate::{module}")));
    for module in others.chain(["systems"]) {
        let arguments = ["--module", &format!("crate::{module}")];
        let stubs = Run::of(ecsgen(&game).arg("stubs").arg(schema).args(arguments)).succeeds().stdout;
        fs::write(game.join(format!("src/{module}.rs")), stubs).unwrap();
        root += &format!("pub mod {module};\n");
    }
    fs::write(game.join("src/lib.rs"), root).unwrap();
    let warnings = Run::of(ecsgen(&game).arg("check").arg(schema).args(["--package", "."])).succeeds().stderr;
    assert!(!warnings.contains("inline(always)"), "{warnings}");
}

#[test]
fn fixtures_compile_without_warnings_or_doctests() {
    let workspace = workspace("fixtures");
    let awkward = fixtures("awkward").into_iter().filter(|path| !path.ends_with("case_collisions.toml"));
    let mut latest = Vec::new();
    for schema in awkward.chain(["every_key.toml", "roguelike.toml"].map(fixture)) {
        let own_types = fs::read_to_string(schema.with_extension("rs")).unwrap_or_default();
        for edition in ["2021", "2024"] {
            add_game(&workspace, &schema, edition, &own_types, DEPENDENCIES);
        }
        latest.push(format!("--package={}_2024", schema.file_stem().unwrap().display()));
    }
    Run::of(cargo(&workspace).args(["clippy", "--keep-going"])).succeeds();
    Run::of(cargo(&workspace).args(["doc", "--no-deps", "--document-private-items"]).args(&latest)).succeeds();
    let doctests = Run::of(cargo(&workspace).args(["test", "--doc"]).args(&latest)).succeeds().stdout;
    assert_eq!(doctests.matches("running 0 tests").count(), latest.len(), "{doctests}");
}

#[test]
fn generated_code_needs_no_std() {
    let (workspace, root) = (workspace("no_std"), format!("#![no_std]\n{WITHOUT_STD}"));
    for schema in ["roguelike.toml", "awkward/system_names.toml", "awkward/indexes.toml"] {
        add_game(&workspace, &fixture(schema), "2024", &root, WITHOUT_DEFAULTS);
    }
    Run::of(cargo(&workspace).arg("check")).succeeds();
}

#[test]
fn a_committed_module_needs_no_std_and_refuses_a_game_that_is_older() {
    let workspace = workspace("committed_module");
    let (module, game) = (workspace.join("freight.toml"), workspace.join("ship.toml"));
    let package = workspace.join("games/freight_2024");
    fs::write(&module, FREIGHT).unwrap();
    add_game(&workspace, &module, "2024", "#![no_std]\nextern crate alloc;\n", WITHOUT_DEFAULTS);
    fs::rename(module, package.join("ecs.toml")).unwrap();
    let ship =
        "world = { modules = ['freight_2024'], features = ['snapshot'] }\narchetypes.Ship.components = ['Crates']";
    fs::write(&game, ship).unwrap();
    let dependencies = format!("{WITHOUT_DEFAULTS}\nfreight_2024.path = '../freight_2024'");
    add_game(&workspace, &game, "2024", &format!("#![no_std]\n{WITHOUT_STD}"), &dependencies);

    let check_with = |schema: String| {
        fs::write(package.join("ecs.toml"), schema).unwrap();
        Run::of(ecsgen(&package).args(["generate", "ecs.toml", "--out", "src/ecs"])).succeeds();
        Run::of(cargo(&workspace).arg("check"))
    };
    check_with(format!("# A comment.\n{FREIGHT}").replace('\n', "\r\n")).succeeds();
    let errors = check_with(FREIGHT.replace("'stow',", "'stow', every = 2,")).stderr;
    assert!(errors.contains("generated for another version of `freight_2024`"), "{errors}");
}

#[test]
fn every_type_of_the_newest_glam_compiles() {
    let workspace = workspace("newest_glam");
    add_game(
        &workspace,
        &fixture("newest_glam.toml"),
        "2024",
        "",
        "ecsgen-runtime.features = ['inspect']\nglam = '0.33'",
    );
    Run::of(cargo(&workspace).arg("clippy")).succeeds();
}
