//! `ecsgen vectors`.

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::{Run, SHIP, Sandbox, fixture};
use crate::scratch::{self, checkout, ecsgen};

/// Each system, the start of its verdict, and a part of its only cause or of that one's remedy.
const EXPECTED: [(&str, &str, &str); 22] = [
    ("plain", "packed (baseline, AVX2, AVX-512)", ""),
    ("short", "packed (baseline, AVX2, AVX-512)", ""),
    ("outlined", "scalar", "its function is not inlined"),
    ("helped", "scalar", "`game::helper`, which is not inlined"),
    ("std_sin", "scalar", "use `ecsgen_runtime::math::sin`"),
    ("masked_exp", "scalar", "use `ecsgen_runtime::math::exp`"),
    ("own_sin", "packed", ""),
    ("float_sum", "scalar", "`sum = "),
    ("declared_sum", "packed", ""),
    ("commanding", "scalar", "`rare_effects = true`"),
    ("rare", "packed", ""),
    ("indexing", "scalar", "out of bounds"),
    ("inner_loop", "scalar", "a loop of its own"),
    ("dividing", "scalar", "divides integers"),
    ("within_a_row", "scalar", "`black_box`"),
    ("label", "scalar by plan: `Label` is not plain data", ""),
    ("pair", "packed", ""),
    ("opaque_pair", "scalar", "`black_box`"),
    ("near", "packed (AVX2, AVX-512); scalar (baseline)", ""),
    ("opaque_near", "scalar (baseline, AVX2, AVX-512)", "`black_box`"),
    ("all", "packed", ""),
    ("chunk", "packed", ""),
];

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "what pays differs from one processor to another")]
fn each_kind_of_loop_gets_its_verdict() {
    let game = scratch::directory("vectors");
    let runtime = checkout().join("runtime");
    let manifest = format!(
        "package = {{ name = 'game', edition = '2024' }}\nlib.path = 'lib.rs'\n\
         dependencies.ecsgen-runtime.path = {runtime:?}\n[workspace]\n"
    );
    fs::write(game.join("Cargo.toml"), manifest).unwrap();
    fs::copy(fixture("vectors.toml"), game.join("ecs.toml")).unwrap();
    fs::copy(fixture("vectors.rs"), game.join("lib.rs")).unwrap();
    Run::of(ecsgen(&game).args(["generate", "ecs.toml", "--out", "ecs"])).succeeds();

    let (cargo, mut command) = (scratch::cargo(&game), ecsgen(&game));
    command.envs(cargo.get_envs().filter_map(|(key, value)| Some((key, value?))));
    // These also replace the developer's flags, in which a `target-cpu` would raise the baseline.
    command.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=/src", game.display()));
    let run = Run::of(command.args(["vectors", "ecs.toml"])).succeeds();
    assert!(!run.stderr.contains("note: the"), "{}", run.stderr);

    let (mut reports, mut system) = (BTreeMap::<_, String>::new(), "");
    for (name, text) in run.stdout.lines().map(|line| line.split_once(' ').unwrap()) {
        system = if name.is_empty() { system } else { name };
        reports.entry(system).or_default().extend([text.trim(), "\n"]);
    }
    assert_eq!(reports.len(), EXPECTED.len(), "{}", run.stdout);
    for (system, verdict, cause) in EXPECTED {
        let report = &reports[system];
        let causes = report.matches("cause: ").count();
        let is_expected = report.starts_with(verdict) && report.contains(cause);
        assert!(is_expected && causes == usize::from(!cause.is_empty()), "{system}:\n{}", run.stdout);
    }
    let source = fs::read_to_string(game.join("lib.rs")).unwrap();
    let line = source.lines().position(|line| line.contains(".sin()")).unwrap() + 1;
    assert!(reports["std_sin"].contains(&format!("lib.rs:{line}\n")), "{}", run.stdout);
}

#[test]
fn a_game_that_cannot_be_built_is_an_error() {
    let sandbox = Sandbox::with(format!("{SHIP}[[systems]]\nname = 'repair'\nwrite = ['Hull']"));
    let vectors = || Run::of(sandbox.command(&["vectors", "ecs.toml"]).env_remove("CARGO_TARGET_DIR"));
    vectors().fails_with("`ecs.toml` is not in a package");
    sandbox.write("Cargo.toml", "[workspace]");
    vectors().fails_with("`ecs.toml` is not in a package");
    sandbox.write("Cargo.toml", "package = { name = 'game', edition = '2024' }");
    sandbox.write("src/main.rs", "fn main() { wrong }");
    vectors().fails_with("cannot find value `wrong`").fails_with("Cargo cannot build the game");
    sandbox.write("src/main.rs", "fn main() {}");
    assert!(vectors().succeeds().stdout.starts_with("repair  not found"));
}

/// Only a nightly Cargo has the newer layout, so a stand-in puts the IR where that does.
#[test]
#[cfg(unix)]
fn the_ir_is_found_among_the_output_of_build_scripts() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::with(format!("{SHIP}[[systems]]\nname = 'repair'\nwrite = ['Hull']"));
    sandbox.write("Cargo.toml", "package = { name = 'my-game', edition = '2024' }");
    sandbox.write("src/main.rs", "fn main() {}");
    let out = "target/ecsgen-vectors/release/build/my-game/0123/out";
    // A link to nothing cannot be read, so the error shows that it was found.
    let script = format!(
        "#!/bin/sh\n[ $1 = metadata ] && exec {:?} \"$@\"\nmkdir -p {out}\n\
         ln -sf absent {out}/a_probe.ll\nln -sf absent {out}/my_game-0123.ll",
        env!("CARGO")
    );
    sandbox.write("cargo.sh", script);
    fs::set_permissions(sandbox.path("cargo.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.command(&["vectors", "ecs.toml"]);
    Run::of(command.env_remove("CARGO_TARGET_DIR").env("CARGO", sandbox.path("cargo.sh")))
        .fails_with("out/my_game-0123.ll`");
}
