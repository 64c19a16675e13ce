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
