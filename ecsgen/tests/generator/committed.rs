//! The generated code in this repository is what the generator writes now. `ECSGEN_BLESS=1` rewrites it.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::sandbox::Run;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn stems_in(directory: &str) -> BTreeSet<String> {
    let paths = fs::read_dir(Path::new(REPOSITORY).join(directory)).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn committed_output_is_fresh() {
    let blesses = env::var_os("ECSGEN_BLESS").is_some_and(|value| value == "1");
    let refresh = |schema: &str, out: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ecsgen"));
        command.current_dir(REPOSITORY).args(["generate", schema, "--out", out]).args((!blesses).then_some("--check"));
        let Run { status, stderr, .. } = Run::of(&mut command);
        assert_eq!(status, 0, "{stderr}\nto rewrite it: ECSGEN_BLESS=1 cargo test -p ecsgen committed");
    };
    for name in stems_in("schemas") {
        refresh(&format!("schemas/{name}.toml"), &format!("generated/{name}"));
    }
    refresh("examples/tower-defence/ecs.toml", "examples/tower-defence/src/ecs");
    assert_eq!(stems_in("generated"), stems_in("schemas"), "a folder of generated/ has no schema");
}
