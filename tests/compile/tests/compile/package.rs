//! A scratch package that depends on the runtime. All of them share one target directory.
//!
//! Each stays in `target/tmp` under its name, such as `accepted`, `hosting`, `twins` or `diffs`, to look into after a
//! failure.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Package(PathBuf);

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

const WORKSPACE: &str = "[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n";

const FEATURES: &[&str] = &["inspect", "parallel", "serde"];

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn manifest(name: &str, features: &[&str]) -> String {
    let runtime = checkout().join("runtime");
    format!(
        r#"
        [package]
        name = "{name}"
        edition = "2024"

        [dependencies]
        ecsgen-runtime = {{ path = {runtime:?}, features = {features:?} }}
        glam = "0.30"
        serde = {{ version = "1", features = ["derive"] }}
        "#
    )
}

impl Package {
    pub fn new(name: &str) -> Self {
        Self::with_features(name, FEATURES)
    }

    /// The features are the runtime's.
    pub fn with_features(name: &str, features: &[&str]) -> Self {
        let package = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        if package.0.exists() {
            fs::remove_dir_all(&package.0).unwrap();
        }
        package.write("Cargo.toml", &format!("{WORKSPACE}{}", manifest(name, features)));
        fs::copy(checkout().join("Cargo.lock"), package.0.join("Cargo.lock")).unwrap();
        package
    }

    /// Its one dependency is the runtime, without the default features.
    pub fn with_only(name: &str, features: &[&str]) -> Self {
        let package = Self::new(name);
        let runtime = checkout().join("runtime");
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n\
             ecsgen-runtime = {{ path = {runtime:?}, default-features = false, features = {features:?} }}\n"
        );
        package.write("Cargo.toml", &format!("{WORKSPACE}{manifest}"));
        package
    }

    /// Makes the library in the folder `name` a dependency.
    pub fn add_library(&self, name: &str) {
        self.write(&format!("{name}/Cargo.toml"), &manifest(name, FEATURES));
        self.write("Cargo.toml", &format!("{}{name}.path = '{name}'\n", self.read("Cargo.toml")));
    }

    pub fn add_net(&self) {
        let net = checkout().join("runtime/net");
        self.write("Cargo.toml", &format!("{}ecsgen-net.path = {net:?}\n", self.read("Cargo.toml")));
    }

    pub fn write(&self, path: &str, contents: &str) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    pub fn try_ecsgen(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_generator"));
        command.args(arguments.split(' ')).current_dir(&self.0).env("NO_COLOR", "1").output().unwrap()
    }

    /// Returns what it printed.
    #[track_caller]
    pub fn ecsgen(&self, arguments: &str) -> String {
        let output = self.try_ecsgen(arguments);
        assert!(output.status.success(), "`ecsgen {arguments}` in {:?}:\n{}", self.0, text(&output.stderr));
        text(&output.stdout)
    }

    /// Diagnostics take a line each.
    pub fn cargo(&self, subcommand: &str) -> Output {
        let mut command = Command::new(env!("CARGO"));
        command.args([subcommand, "--quiet", "--color=never", "--message-format=short"]).current_dir(&self.0);
        command.env("CARGO_TARGET_DIR", self.0.with_file_name("scratch-target")).output().unwrap()
    }
}
