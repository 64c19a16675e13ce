//! `ecsgen::build`. It talks to Cargo through the environment and stdout, so it runs in a copy of this process.

use std::env;
use std::process::Command;

use crate::sandbox::{Run, SHIP, Sandbox};

#[test]
fn builds_as_cargo_expects() {
    const IS_SCRIPT: &str = "ECSGEN_TEST_IS_BUILD_SCRIPT";
    if env::var_os(IS_SCRIPT).is_some() {
        return ecsgen::build("ecs.toml");
    }
    let sandbox = Sandbox::with("world.include = ['ship.toml']\n[tags.Lost]");
    sandbox.write("ship.toml", SHIP);
    let mut script = Command::new(env::current_exe().unwrap());
    script.args(["--exact", "build_script::builds_as_cargo_expects", "--nocapture"]).current_dir(sandbox.path(""));
    script.env(IS_SCRIPT, "1").env("OUT_DIR", sandbox.path("target"));

    let stdout = Run::of(&mut script).succeeds().stdout;
    let instructions: Vec<&str> = stdout.lines().filter_map(|line| Some(line.split_once("cargo::")?.1)).collect();
    let warning = "warning=ecs.toml:2:7: `Lost` is unused: no entity can have it";
    assert_eq!(instructions, ["rerun-if-changed=ecs.toml", "rerun-if-changed=ship.toml", warning]);
    assert_eq!(sandbox.contents("target/ecsgen/ecs"), sandbox.generated());

    sandbox.write("ship.toml", "wrong = 1");
    Run::of(&mut script).fails_with("ship.toml:1:1");
    Run::of(script.env_remove("OUT_DIR")).fails_with("`OUT_DIR` is not set");
}

#[test]
fn two_schemas_cannot_share_a_name() {
    const IS_SCRIPT: &str = "ECSGEN_TEST_IS_BUILD_SCRIPT";
    if env::var_os(IS_SCRIPT).is_some() {
        for same in ["ecs.toml", "./ecs.toml", "copy/ecs.toml", "ecs.toml"] {
            ecsgen::build(same);
        }
        ecsgen::build_as("server/ecs.toml", "server");
        let refusal = |name| ecsgen::try_build_as("ecs.toml", name).unwrap_err().to_string();
        assert!(refusal("server").contains("`server/ecs.toml` and `ecs.toml` are both built as \"server\""));
        assert!(refusal("../up").contains("use ASCII letters"));
        return ecsgen::build("server/ecs.toml");
    }
    let sandbox = Sandbox::with(SHIP);
    sandbox.write("copy/ecs.toml", SHIP);
    sandbox.write("server/ecs.toml", "world.tick_rate = 20");
    let mut script = Command::new(env::current_exe().unwrap());
    script.args(["--exact", "build_script::two_schemas_cannot_share_a_name", "--nocapture"]);
    script.current_dir(sandbox.path("")).env(IS_SCRIPT, "1").env("OUT_DIR", sandbox.path("target"));

    Run::of(&mut script)
        .fails_with("`ecs.toml` and `server/ecs.toml` are both built as \"ecs\", so one would replace the other")
        .fails_with("call `ecsgen::build_as(\"server/ecs.toml\", \"other\")`");
    assert_eq!(sandbox.contents("target/ecsgen/ecs"), sandbox.generated());
    assert!(sandbox.contents("target/ecsgen/server").values().any(|text| text.contains("tick_rate: 20.0")));
}

/// A package whose script builds `ecs.toml`, in which `repair` is vectorised. The test of this name calls it first.
struct Package(Sandbox, &'static str);

impl Package {
    fn for_test(name: &'static str) -> Option<Self> {
        if env::var_os("ECSGEN_TEST_IS_BUILD_SCRIPT").is_some() {
            ecsgen::build("ecs.toml");
            return None;
        }
        let sandbox = Sandbox::with(format!("{SHIP}[[systems]]\nname = 'repair'\nwrite = ['Hull']\n"));
        sandbox.write("Cargo.toml", "");
        sandbox.write("src/main.rs", "mod menu;\nmod systems;");
        sandbox.write("src/menu.rs", "");
        Some(Self(sandbox, name))
    }

    /// The paths that the script has Cargo watch, other than the schema, and its warnings.
    fn build(&self) -> (Vec<String>, Vec<String>) {
        let mut script = Command::new(env::current_exe().unwrap());
        script.args(["--exact", &format!("build_script::{}", self.1), "--nocapture"]).current_dir(self.0.path(""));
        script.env("ECSGEN_TEST_IS_BUILD_SCRIPT", "1").env("OUT_DIR", self.0.path("target"));
        let stdout = Run::of(script.env("CARGO_MANIFEST_DIR", self.0.path(""))).succeeds().stdout;
        let values = |key| stdout.lines().filter_map(move |line| Some(line.split_once(key)?.1.replace('\\', "/")));
        let watched = values("cargo::rerun-if-changed=").filter(|path| path != "ecs.toml");
        (watched.collect(), values("cargo::warning=").collect())
    }
}

#[test]
fn warns_of_a_function_that_may_not_be_inlined() {
    let Some(package) = Package::for_test("warns_of_a_function_that_may_not_be_inlined") else { return };
    let with = |systems: &str| {
        package.0.write("src/systems.rs", systems);
        package.build()
    };
    // A file that is missing or half written is watched through its directory.
    assert_eq!(package.build(), (vec!["src/main.rs".into(), "src".into()], vec![]));
    assert_eq!(with("pub fn repair("), (vec!["src/main.rs".into(), "src".into()], vec![]));

    let (watched, warnings) = with("// fn repair\n#[inline]\npub fn repair() {}");
    assert_eq!((watched, warnings.len()), (vec!["src/systems.rs".into()], 1));
    assert!(warnings[0].starts_with("src/systems.rs:3:8: the function `repair` lacks `#[inline(always)]`"));

    package.0.write("src/systems/hull.rs", "pub fn mend() {}");
    let (watched, warnings) = with("mod hull; pub use hull::mend as repair;");
    assert_eq!(watched, ["src/systems.rs", "src/systems/hull.rs"]);
    assert!(warnings[0].starts_with("src/systems/hull.rs:1:8: "), "{warnings:?}");

    for quiet in [
        "#[inline(always)] pub fn repair() {}",
        "system!(repair);",
        "pub use shipyard::repair;",
        "#[cfg(not(test))] #[inline(always)] pub fn repair() {} #[cfg(test)] pub fn repair() {}",
    ] {
        assert_eq!(with(quiet), (vec!["src/systems.rs".into()], vec![]), "{quiet}");
    }
    package.0.write("ecs.toml", package.0.read("ecs.toml") + "vectorize = false");
    assert_eq!(with("pub fn repair() {}"), (vec![], vec![]));
}

#[test]
fn splits_a_quaternion_or_asks_for_scalar_math_as_the_manifest_says() {
    let Some(package) = Package::for_test("splits_a_quaternion_or_asks_for_scalar_math_as_the_manifest_says") else {
        return;
    };
    let Package(sandbox, _) = &package;
    let schema = "components.Turn = { type = 'glam::Quat' }\narchetypes.Top.components = ['Turn']\n\
                  systems = [{ name = 'spin', write = ['Turn'] }]";
    let with = |schema: &str, manifest: &str| {
        sandbox.write("ecs.toml", schema);
        sandbox.write("Cargo.toml", manifest);
        let (watched, warnings) = package.build();
        assert!(watched.contains(&"Cargo.toml".into()));
        let systems = sandbox.read("target/ecsgen/ecs/systems.rs");
        assert_eq!(systems, sandbox.generated()["systems.rs"]);
        assert_eq!(sandbox.diagnostics().len(), warnings.len());
        (systems.contains("turn_w"), warnings)
    };
    let (simd, scalar) = ("dependencies.glam = '0.30'", "dependencies.glam = { features = ['scalar-math'] }");
    let warning = "ecs.toml:1:12: `spin` works on the `Quat` in `Turn` one row at a time; to let it vectorise, run \
                   `cargo add glam --features scalar-math`";
    assert_eq!(with(schema, simd), (false, vec![warning.into()]));
    assert_eq!(with(schema, scalar), (true, vec![]));
    assert_eq!(with(schema, ""), (false, vec![]));
    assert_eq!(with(schema, &format!("dependencies.glam.workspace = true\nworkspace.{scalar}")), (true, vec![]));
    for manifest in [simd, scalar] {
        assert_eq!(with(&schema.replace("Quat'", "Quat', layout = 'split'"), manifest), (false, vec![]));
        assert_eq!(with(&schema.replace("'spin'", "'spin', vectorize = false"), manifest), (false, vec![]));
    }
}

#[test]
fn generates_again_only_if_the_schema_or_the_module_has_changed() {
    let Some(package) = Package::for_test("generates_again_only_if_the_schema_or_the_module_has_changed") else {
        return;
    };
    let Package(sandbox, _) = &package;
    let generated_at = || sandbox.path("target/ecsgen-stamps/ecs").metadata().unwrap().modified().unwrap();
    package.build();
    let first = generated_at();
    sandbox.write("src/systems.rs", "pub fn repair() {}");
    assert_eq!((package.build().1.len(), generated_at()), (1, first));

    sandbox.write("target/ecsgen/ecs/data.rs", sandbox.read("target/ecsgen/ecs/data.rs") + "// edited");
    package.build();
    assert_eq!(sandbox.contents("target/ecsgen/ecs"), sandbox.generated());
    sandbox.write("ecs.toml", sandbox.read("ecs.toml").replace("u32", "u64"));
    package.build();
    assert_eq!(sandbox.contents("target/ecsgen/ecs"), sandbox.generated());
}
