//! A temporary directory in which to run `ecsgen`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const SHIP: &str = r#"
[components.Hull]
type = "u32"

[archetypes.Ship]
components = ["Hull"]
"#;

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/schemas").join(path)
}

/// The schemas in a directory of fixtures.
pub fn fixtures(directory: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(fixture(directory)).unwrap().map(|entry| entry.unwrap().path());
    let schemas: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(!schemas.is_empty());
    schemas
}

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().expect("the process was not killed");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        assert!(self.status == 1 && self.stderr.contains(text), "no {text:?} ({}):\n{}", self.status, self.stderr);
        self
    }
}

impl Sandbox {
    /// The schema is written to `ecs.toml`.
    pub fn with(schema: impl AsRef<[u8]>) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("ecs.toml", schema);
        sandbox
    }

    /// Adds a package with this schema to the sandbox's workspace, for commands to find. It is never compiled.
    pub fn add_module(&self, name: &str, schema: &str) {
        self.write("Cargo.toml", "workspace = { members = ['modules/*'], resolver = '3' }");
        self.write(&format!("modules/{name}/Cargo.toml"), format!("package = {{ name = '{name}', edition = '2024' }}"));
        self.write(&format!("modules/{name}/src/lib.rs"), "");
        self.write(&format!("modules/{name}/ecs.toml"), schema);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The text of each file in a directory, by name.
    pub fn contents(&self, directory: &str) -> BTreeMap<String, String> {
        let file =
            |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        fs::read_dir(self.path(directory)).unwrap().map(|entry| file(entry.unwrap())).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ecsgen"));
        command.args(arguments).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn check(&self) -> Run {
        self.run(&["check", "ecs.toml"])
    }

    /// On Linux, with 1 GiB of address space and a minute of processor time.
    pub fn check_capped(&self) -> Run {
        if !cfg!(target_os = "linux") {
            return self.check();
        }
        let script = r#"ulimit -v 1048576 && ulimit -t 60 && exec "$0" check ecs.toml"#;
        Run::of(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_ecsgen")]).current_dir(self.0.path()))
    }

    pub fn generate(&self) -> Run {
        self.run(&["generate", "ecs.toml", "--out", "out"])
    }

    #[track_caller]
    pub fn generated(&self) -> BTreeMap<String, String> {
        self.generate().succeeds();
        self.contents("out")
    }

    pub fn diagnostics(&self) -> Vec<serde_json::Value> {
        let run = self.run(&["check", "ecs.toml", "--format", "json"]);
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
        report["diagnostics"].as_array().unwrap().clone()
    }
}
