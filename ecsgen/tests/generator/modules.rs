//! Modules as Cargo delivers them, and in the commands that describe a schema.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};
use crate::scratch::{self, cargo, checkout, ecsgen};

pub fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "no {from:?} in {text}");
    fs::write(file, text.replacen(from, to, 1)).unwrap();
}

pub fn new(parent: &Path, arguments: &[&str]) {
    Run::of(ecsgen(parent).arg("new").args(arguments).arg("--path").arg(checkout())).succeeds();
}

#[test]
fn a_new_game_takes_in_new_modules_and_rebuilds_what_has_changed() {
    let game = scratch::directory("split");
    new(&game, &["."]);
    for module in ["brief-lives", "sibling"] {
        new(&game, &[module, "--module"]);
        edit(&game.join("Cargo.toml"), "[dependencies]", &format!("[dependencies]\n{module}.path = '{module}'"));
    }
    edit(&game.join("sibling/Cargo.toml"), "links =", "# links =");
    let errors = Run::of(cargo(&game).args(["build", "--package=sibling"])).stderr;
    assert!(errors.contains("add `links = \"ecsgen-module-sibling\"`"), "{errors}");
    edit(&game.join("sibling/Cargo.toml"), "# links =", "links =");
    edit(&game.join("sibling/src/lib.rs"), "pub mod ecs", "mod ecs");
    let errors = Run::of(cargo(&game).args(["build", "--package=sibling"])).stderr;
    assert!(errors.contains("`ecs` is only public within the crate"), "{errors}");
    edit(&game.join("sibling/src/lib.rs"), "mod ecs", "pub mod ecs");

    edit(&game.join("ecs.toml"), "[world]", "[world]\nmodules = ['brief-lives', 'sibling']");
    edit(&game.join("ecs.toml"), "components = [", "components = ['brief-lives::Lifetime', 'sibling::Lifetime', ");
    assert_eq!(Run::of(ecsgen(&game).args(["check", "ecs.toml"])).succeeds().stderr, "");
    let tests = Run::of(cargo(&game).args(["test", "--package=brief-lives", "--test=systems"])).succeeds();
    assert!(tests.stdout.contains("1 passed") && !tests.stderr.contains("warning"), "{tests:?}");

    // An apple takes two seconds to fall.
    let play = || Run::of(cargo(&game).arg("run")).succeeds();
    let with_brief_apples = play().stdout;
    for module in ["brief-lives", "sibling"] {
        edit(&game.join(module).join("ecs.toml"), "default = 1.0", "default = 9.0");
    }
    assert_ne!(play().stdout, with_brief_apples);

    edit(&game.join("brief-lives/src/systems.rs"), "<= 0.0", "<= 8.0");
    let rebuilt = play();
    assert_eq!(rebuilt.stdout, with_brief_apples);
    assert!(rebuilt.stderr.contains("Compiling brief-lives") && !rebuilt.stderr.contains("sibling"), "{rebuilt:?}");
}

const ORBIT: &str = r#"
mod ecs { ecsgen_runtime::include_schema!("ecs"); }
use ecs::*;
fn main() {
    let (mut world, local) = (World::default(), Local { x: 2.0, ..Local::default() });
    let planet = world.spawn(Moon { local, ..Moon::default() });
    let moon = world.spawn(Moon { local, ..Moon::default() }.linked(ChildOf, planet)).unwrap();
    world.tick();
    print!("{}", world.get::<transforms::ecs::Global>(moon).unwrap().x);
}
"#;

/// A registry that is a folder of unpacked crates.
const REGISTRY: &str = "
registries.shelf.index = 'file:///shelf'
source.shelf = { registry = 'file:///shelf', replace-with = 'unpacked' }
source.unpacked.directory = 'unpacked'
";

#[test]
fn a_game_outside_the_checkout_uses_a_packaged_module_from_a_registry_and_from_git() {
    let sandbox = Sandbox::with("");
    let game = sandbox.path("orbit");
    new(&sandbox.path(""), &["orbit"]);
    sandbox.write("orbit/ecs.toml", "world.modules = ['transforms']\narchetypes.Moon.extends = 'Placed'");
    sandbox.write("orbit/src/main.rs", ORBIT);
    let [generator, runtime] = ["ecsgen", "runtime"].map(|folder| serde_json::json!(checkout().join(folder)));
    let patches = format!("[patch.crates-io]\necsgen.path = {generator}\necsgen-runtime.path = {runtime}\n");
    let from_registry = "transforms = { version = '0.1', registry = 'shelf' }";
    edit(&game.join("Cargo.toml"), "[dependencies]", &format!("{patches}[dependencies]\n{from_registry}"));

    let package = ["package", "--package=transforms", "--allow-dirty", "--no-verify", "--exclude-lockfile"];
    Run::of(cargo(checkout()).args(package).arg("--target-dir").arg(sandbox.path("packed"))).succeeds();
    let unpacked = sandbox.path(concat!("unpacked/transforms-", env!("CARGO_PKG_VERSION")));
    let archive = sandbox.path(concat!("packed/package/transforms-", env!("CARGO_PKG_VERSION"), ".crate"));
    fs::create_dir(sandbox.path("unpacked")).unwrap();
    Run::of(Command::new("tar").arg("-xzf").arg(archive).current_dir(sandbox.path("unpacked"))).succeeds();
    fs::write(unpacked.join(".cargo-checksum.json"), r#"{ "files": {}, "package": "" }"#).unwrap();
    sandbox.write(".cargo/config.toml", REGISTRY);

    let works = || {
        assert_eq!(Run::of(cargo(&game).arg("run")).succeeds().stdout, "4");
        let explained = Run::of(ecsgen(&game).args(["explain", "ecs.toml", "place_roots"])).succeeds().stdout;
        assert!(explained.contains("transforms::place_roots"), "{explained}");
    };
    works();

    // Cargo keeps a clone for each URL, so this one stays the same from run to run.
    let repository = scratch::directory("transforms.git");
    for line in ["init", "add .", "-c user.name=test -c user.email= commit --no-gpg-sign --message=Module"] {
        let mut git = Command::new("git");
        git.args(line.split(' ')).current_dir(&unpacked).env("GIT_DIR", &repository).env("GIT_WORK_TREE", &unpacked);
        Run::of(git.envs(["AUTHOR", "COMMITTER"].map(|who| (format!("GIT_{who}_DATE"), "@1 +0000")))).succeeds();
    }
    let url = serde_json::json!(format!("file://{}", repository.display()));
    edit(&game.join("Cargo.toml"), from_registry, &format!("transforms.git = {url}"));
    Run::of(cargo(&game).arg("fetch").env("CARGO_NET_OFFLINE", "false")).succeeds();
    works();
}

const SAILING: &str = r#"
[components.Hull]
type = "u32"

[[systems]]
name = "mend"
write = ["Hull"]
"#;

fn game_with_module() -> Sandbox {
    let game = "world = { modules = ['sailing'], features = ['save'] }
        archetypes.Ship.components = ['Hull']
        systems = [{ name = 'mend', read = ['Hull'] }]";
    let sandbox = Sandbox::with(game);
    sandbox.add_module("sailing", &format!("world.kind = 'module'\n{SAILING}"));
    sandbox
}

#[test]
fn descriptions_say_which_module_declares_an_item() {
    let sandbox = game_with_module();
    let run = |arguments: &[&str]| sandbox.run(arguments).succeeds().stdout;
    assert!(
        run(&["explain", "ecs.toml"])
            .starts_with("world World: 1 archetype, 1 table, 2 systems; 60 steps per second; uses sailing\n")
    );
    let system = run(&["explain", "ecs.toml", "sailing::mend"]);
    assert!(system.starts_with("system sailing_mend\n  declared as sailing::mend\n"), "{system}");
    assert!(system.contains("holds up    mend"), "{system}");
    assert_eq!(run(&["explain", "ecs.toml", "mend"]).matches("system ").count(), 2);
    assert!(run(&["graph", "ecs.toml"]).contains(r#"["sailing::mend"]"#));
    run(&["report", "ecs.toml", "--out", "report.html"]);
    assert!(sandbox.read("report.html").contains("[components.Hull]"));

    let alone = run(&["explain", "modules/sailing/ecs.toml"]);
    assert!(alone.starts_with("module: 1 system") && alone.contains("matches     any entity with Hull"), "{alone}");
    run(&["report", "modules/sailing/ecs.toml", "--out", "report.html"]);
    assert!(sandbox.read("report.html").contains("pub mod mend"));
}

#[test]
fn stubs_are_for_the_crate_that_declares_the_system() {
    let sandbox = game_with_module();
    let stubs = |schema| sandbox.run(&["stubs", schema]).succeeds().stdout;
    let (of_game, of_module) = (stubs("ecs.toml"), stubs("modules/sailing/ecs.toml"));
    assert!(of_game.contains("pub fn mend(_e: mend::Row,") && !of_game.contains("sailing"), "{of_game}");
    assert!(of_module.contains("pub fn mend<W: Host>(_e: mend::Row<W>,"), "{of_module}");
}

#[test]
fn diff_sees_through_a_move_into_a_module_and_compares_versions_of_one() {
    let sandbox = game_with_module();
    let game = "world.features = ['save']\narchetypes.Ship.components = ['Hull']\n";
    sandbox.write("old.toml", format!("{game}{SAILING}"));
    sandbox.write("ecs.toml", format!("world.modules = ['sailing']\n{game}"));
    let same = sandbox.run(&["diff", "ecs.toml", "ecs.toml"]).succeeds().stderr;
    assert!(same.contains("both schemas use one copy of `sailing`"), "{same}");
    let moved = sandbox.run(&["diff", "old.toml", "ecs.toml"]).succeeds().stdout;
    assert!(moved.ends_with("Recordings will play.\nExisting saves will open unchanged.\n"), "{moved}");

    sandbox.write("next.toml", sandbox.read("modules/sailing/ecs.toml").replace("Hull", "Keel"));
    let renamed = sandbox.run(&["diff", "modules/sailing/ecs.toml", "next.toml"]).fails_with("allows dropping");
    assert!(renamed.stdout.contains("Hull"), "{renamed:?}");
}

#[test]
fn diff_follows_a_modules_item_whose_name_the_game_takes_or_gives_up() {
    let sandbox = game_with_module();
    let world = "world = { features = ['save'], modules = ['sailing'] }\n";
    sandbox.write("old.toml", format!("{world}archetypes.Ship.components = ['Hull']"));
    let own = "components.Hull.type = 'u32'\narchetypes.Ship.components = ['Hull', 'sailing::Hull']";
    sandbox.write("ecs.toml", format!("{world}{own}"));
    let taken = sandbox.run(&["diff", "old.toml", "ecs.toml"]).succeeds().stdout;
    assert!(taken.contains("`SailingHull` is `sailing`'s, and was `Hull`"), "{taken}");
    assert!(taken.contains("`Ship.Hull` takes its default") && !taken.contains("alters"), "{taken}");
    let given_up = sandbox.run(&["diff", "ecs.toml", "old.toml"]).fails_with("allows dropping").stdout;
    assert!(
        given_up.contains("`the former Hull` is gone") && !given_up.contains("`SailingHull` is gone"),
        "{given_up}"
    );
}

#[test]
fn a_module_gives_up_no_more_of_its_order_than_the_game_asks() {
    for (game, expected) in [
        ("systems = [{ name = 'x', after = ['b'], before = ['a'] }]", "b x a c d"),
        ("systems = [{ name = 'x', after = ['c'], before = ['b'] }]", "a c x b d"),
        ("systems = [{ name = 'x', before = ['b'] }]", "a x b c d"),
        ("overrides.a.after = ['c']", "b c a d"),
    ] {
        let sandbox = Sandbox::with(format!("world.modules = ['steps']\n{game}"));
        let systems = "systems = [{ name = 'a' }, { name = 'b' }, { name = 'c' }, { name = 'd' }]";
        sandbox.add_module("steps", &format!("world.kind = 'module'\n{systems}"));
        let stage = sandbox.run(&["explain", "ecs.toml", "Update"]).succeeds().stdout;
        let order = Vec::from_iter(stage.lines().filter_map(|line| Some(line.split_once(". ")?.1)));
        assert_eq!(order.join(" "), expected, "{game}");
    }
}

#[test]
fn a_module_that_cargo_knows_by_another_name_is_refused() {
    let sandbox = game_with_module();
    let (module, workspace) = (sandbox.read("modules/sailing/Cargo.toml"), sandbox.read("Cargo.toml"));
    sandbox.write("modules/sailing/Cargo.toml", format!("{module}\nlib.name = 'sails'"));
    sandbox.check().fails_with("its library is called `sails`");
    sandbox.write("modules/sailing/Cargo.toml", module);

    let package = "package = { name = 'game', edition = '2024' }";
    let renamed = "dependencies.sails = { package = 'sailing', path = 'modules/sailing' }";
    sandbox.write("Cargo.toml", format!("{workspace}\n{package}\n{renamed}"));
    sandbox.write("src/lib.rs", "");
    for name in ["sailing", "sails"] {
        sandbox.write("ecs.toml", format!("world.modules = ['{name}']"));
        sandbox.check().fails_with("Cargo.toml renames `sailing` to `sails`");
    }
    sandbox.write("ecs.toml", "world.modules = ['plain']");
    sandbox.add_module("plain", "");
    fs::remove_file(sandbox.path("modules/plain/ecs.toml")).unwrap();
    sandbox.check().fails_with("its package has no ecs.toml");
}

#[test]
fn vectors_sends_a_module_to_a_game() {
    game_with_module().run(&["vectors", "modules/sailing/ecs.toml"]).fails_with("give a game's schema");
}

#[test]
fn an_order_that_an_override_breaks_shows_the_override() {
    let sandbox = Sandbox::with("world.modules = ['steps']\noverrides.a.stage = 'PostUpdate'");
    sandbox.add_module("steps", "world.kind = 'module'\nsystems = [{ name = 'a', before = ['b'] }, { name = 'b' }]");
    sandbox.check().fails_with("`a` cannot run before `b`").fails_with("overrides.a.stage").fails_with("moved here");
}
