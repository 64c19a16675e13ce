//! The packages that `cargo metadata` lists.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{Missing, crate_name};

/// What to ask for. A workspace's own packages come first, as listing those downloads nothing and writes no lock file.
const EXTENTS: [&str; 2] = ["--no-deps", "--all-features"];

pub struct Metadata {
    pub(super) directory: PathBuf,
    /// Cargo's answers so far, by extent.
    answers: Vec<Value>,
}

impl Metadata {
    pub fn around(place: &Path) -> Self {
        let absolute = std::path::absolute(place).unwrap_or_default();
        let package = absolute.ancestors().find(|directory| directory.join("Cargo.toml").is_file());
        Self { directory: package.unwrap_or(Path::new(".")).to_owned(), answers: Vec::new() }
    }

    pub fn find(&mut self, name: &str) -> Result<PathBuf, Missing> {
        for (position, extent) in EXTENTS.into_iter().enumerate() {
            if self.answers.len() == position {
                self.answers.push(self.ask(extent)?);
            }
            let packages = self.answers[position]["packages"].as_array().into_iter().flatten();
            let named = packages.filter(|it| it["name"].as_str().is_some_and(|it| crate_name(it) == name));
            // Cargo allows one package for each `links`, so that tells a module from another crate of its name.
            let found = named.max_by_key(|it| it["links"].is_string());
            if let Some(manifest) = found.and_then(|it| it["manifest_path"].as_str()) {
                return Ok(Path::new(manifest).with_file_name(""));
            }
        }
        Err(Missing {
            reason: "Cargo knows no package of that name".to_owned(),
            help: "list it under `[dependencies]` in Cargo.toml".to_owned(),
        })
    }

    fn ask(&self, extent: &str) -> Result<Value, Missing> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["metadata", "--quiet", "--format-version=1", extent]);
        let failed = |help| Missing { reason: "`cargo metadata` fails".to_owned(), help };
        let output = cargo.current_dir(&self.directory).stdin(Stdio::null()).output();
        let output = output.map_err(|error| failed(error.to_string()))?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| failed(String::from_utf8_lossy(&output.stderr).trim().into()))
    }
}
