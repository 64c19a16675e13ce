//! `ecsgen new`, and the tutorial that starts from it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{Run, Sandbox};
use crate::scratch::{self, cargo, checkout, ecsgen};

#[test]
fn a_new_game_runs_and_passes_its_test() {
    let parent = scratch::directory("new");
    Run::of(ecsgen(&parent).args(["new", "Château 2", "--path"]).arg(checkout())).succeeds();
    let game = parent.join("Château 2");
    assert_eq!(Run::of(ecsgen(&game).args(["check", "ecs.toml"])).succeeds().stderr, "");
    let run = Run::of(cargo(&game).args(["run", "--quiet"])).succeeds();
    assert!(run.stdout.contains("caught") && !run.stderr.contains("src/main.rs"), "{run:?}");
    assert!(Run::of(cargo(&game).arg("test")).succeeds().stdout.contains("1 passed"));

    let systems = fs::read_to_string(game.join("src/systems.rs")).unwrap();
    for (source, warns) in [(&systems.replacen("#[inline(always)]", "", 1), true), (&systems, false)] {
        fs::write(game.join("src/systems.rs"), source).unwrap();
        let stderr = Run::of(cargo(&game).arg("check")).succeeds().stderr;
        assert_eq!(stderr.contains("systems.rs:20:8: the function `fall` lacks"), warns, "{stderr}");
    }
    assert!(!Run::of(cargo(&game).args(["check", "--verbose"])).succeeds().stderr.contains("Dirty"));

    fs::write(game.join("src/systems.rs"), systems.replace("fn fall", "fn drop")).unwrap();
    let errors = Run::of(cargo(&game).arg("build")).stderr;
    let hint = "Write `pub fn fall(e: fall::Row, cx: &mut fall::Context)`";
    assert!(errors.contains(hint), "{errors}");

    fs::write(game.join("src/systems.rs"), systems.replace("fn fall", "fn drop") + "pub fn fall(_: u8, _: u8) {}")
        .unwrap();
    let errors = Run::of(cargo(&game).arg("build")).stderr;
    assert!(errors.contains("E0308") && errors.contains(hint), "{errors}");

    // After a rename in the schema, all that is left to mend is in the game's own files.
    fs::write(game.join("src/systems.rs"), systems).unwrap();
    let schema = fs::read_to_string(game.join("ecs.toml")).unwrap();
    fs::write(game.join("ecs.toml"), schema.replace("Position", "Place")).unwrap();
    let errors = Run::of(cargo(&game).args(["build", "--message-format", "short"])).stderr;
    let places = Vec::from_iter(errors.lines().filter(|line| line.contains(": error")));
    assert!(!places.is_empty() && places.iter().all(|line| line.starts_with("src")), "{errors}");
}

#[test]
fn a_new_game_with_a_window_compiles_and_in_ci_passes_its_test() {
    let parent = scratch::directory("new_window");
    Run::of(ecsgen(&parent).args(["new", "macroquad", "--window", "--path"]).arg(checkout())).succeeds();
    let game = parent.join("macroquad");
    // No other test needs macroquad, so Cargo may have yet to download it.
    Run::of(cargo(&game).env_remove("CARGO_NET_OFFLINE").arg("fetch")).succeeds();
    // Building egui and macroquad takes about twice as long as checking them, so only CI does.
    let builds = std::env::var_os("CI").is_some();
    let run = Run::of(cargo(&game).args([if builds { "test" } else { "check" }, "--all-targets"])).succeeds();
    assert!(run.stdout.contains("1 passed") == builds && !run.stderr.contains("warning"), "{run:?}");
}

#[test]
fn only_a_game_with_a_window_has_the_inspector() {
    let sandbox = Sandbox::with("");
    for (game, flags) in [("plain", &[][..]), ("drawn", &["--window"])] {
        sandbox.run(&[&["new", game, "--git", "file:///ecsgen"], flags].concat()).succeeds();
        assert_eq!(sandbox.run(&["check", &format!("{game}/ecs.toml")]).succeeds().stderr, "");
        for (file, word) in [("Cargo.toml", "ecsgen-inspector"), ("ecs.toml", "snapshot"), ("src/main.rs", "Overlay")] {
            assert_eq!(sandbox.read(&format!("{game}/{file}")).contains(word), !flags.is_empty(), "{game}/{file}");
        }
    }
}

#[test]
fn a_new_game_names_its_origin_and_its_json_schema() {
    let sandbox = Sandbox::with("");
    for (directory, name) in [("My Game", "my-game"), ("2048", "game-2048"), ("test", "game-test"), ("世界", "game")]
    {
        sandbox.run(&["new", directory, "--git", "file:///a \"b\""]).succeeds();
        let manifest = sandbox.read(&format!("{directory}/Cargo.toml"));
        assert!(manifest.contains(&format!("name = \"{name}\"\n")), "{manifest}");
        assert!(manifest.contains(r#"ecsgen = { git = "file:///a \"b\"", default-features = false }"#), "{manifest}");
    }
    assert!(sandbox.read("2048/ecs.toml").starts_with("#:schema ./ecsgen.schema.json\n"));
    assert_eq!(sandbox.read("2048/ecsgen.schema.json"), sandbox.run(&["json-schema"]).stdout);
}

#[test]
fn new_writes_nothing_when_it_refuses() {
    let sandbox = Sandbox::with("");
    let usage = sandbox.run(&["new", "game"]);
    assert!(usage.status == 2 && usage.stderr.contains("--path") && usage.stderr.contains("--git"));
    sandbox.run(&["new", "game", "--path", "."]).fails_with("not a checkout of ecsgen");
    sandbox.run(&["new", "game", "--git", "ecsgen"]).fails_with("needs a URL");
    sandbox.run(&["new", ".", "--git", "file:///ecsgen"]).fails_with("is not empty");
    sandbox.run(&["new", "ecs.toml", "--git", "file:///ecsgen"]).fails_with("cannot create");
    assert_eq!(sandbox.contents("").len(), 1);
}

/// The word after a code block's language says what to do with it.
#[test]
fn the_tutorial_works_as_written() {
    let tutorial = fs::read_to_string(checkout().join("docs/guide/tutorial.md")).unwrap();
    let (mut here, mut outputs_compared) = (scratch::directory("tutorial"), 0);
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        match info.split([' ', '=']).collect::<Vec<_>>()[..] {
            [_, "replace", file] => fs::write(here.join(file), text).unwrap(),
            [_, "append", file] => {
                fs::write(here.join(file), fs::read_to_string(here.join(file)).unwrap() + "\n" + text).unwrap();
            }
            ["sh", "run"] => text.lines().for_each(|line| drop(execute(line, &mut here))),
            ["console", "run"] => {
                let (line, expected) = text.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
                assert_eq!(execute(line, &mut here), expected);
                outputs_compared += 1;
            }
            _ => assert_eq!(info, "sh"),
        }
    }
    assert!(outputs_compared > 0);
    assert_eq!(Run::of(ecsgen(&here).args(["check", "ecs.toml"])).succeeds().stderr, "");
}

/// Returns what the line prints.
fn execute(line: &str, here: &mut PathBuf) -> String {
    let (program, rest) = line.split_once(' ').unwrap();
    let arguments = rest.split(' ').map(|word| if word == "~/ecsgen" { checkout() } else { Path::new(word) });
    match program {
        "ecsgen" => return Run::of(ecsgen(here).args(arguments)).succeeds().stdout,
        "cargo" => return Run::of(cargo(here).args(arguments)).succeeds().stdout,
        "cd" => here.push(rest),
        "rm" => fs::remove_file(here.join(rest)).unwrap(),
        _ => panic!("cannot run `{line}`"),
    }
    String::new()
}
