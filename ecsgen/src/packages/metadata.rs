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

    /// The package of this name that `user`, or else the root, depends on. For a schema in no package, and one that
    /// lacks the dependency, it is any package of that name.
    pub fn find(&mut self, name: &str, user: Option<&Path>) -> Result<PathBuf, Missing> {
        let is_root = user.is_none();
        let user = user.unwrap_or(&self.directory).join("Cargo.toml").canonicalize().ok();
        for (position, extent) in EXTENTS.into_iter().enumerate() {
            if self.answers.len() == position {
                self.answers.push(self.ask(extent)?);
            }
            let answer = &self.answers[position];
            let is_named = |it: &&Value| it["name"].as_str().is_some_and(|it| crate_name(it) == name);
            let named = list(&answer["packages"]).filter(is_named);
            let user =
                list(&answer["packages"]).find(|it| manifest_of(it).and_then(|it| it.canonicalize().ok()) == user);
            let dependency = user.and_then(|user| {
                list(&user["dependencies"]).filter(is_named).find(|it| it["rename"].is_null() && it["kind"] != "build")
            });
            if let Some(path) = dependency.and_then(|it| it["path"].as_str()) {
                return Ok(path.into());
            }
            let found = match (user, dependency) {
                // A module's tests have a world that lists it.
                (Some(user), None) if is_named(&user) => Some(user),
                // Only the resolved graph tells which version, and whether it is patched.
                (Some(user), Some(_)) => {
                    let node = list(&answer["resolve"]["nodes"]).find(|node| node["id"] == user["id"]);
                    let edges = || node.into_iter().flat_map(|node| list(&node["deps"]));
                    // An edge has the name of the library, which need not be the package's.
                    let mut edges = edges().filter(|edge| edge["name"] == name).chain(edges());
                    edges.find_map(|edge| list(&answer["packages"]).filter(is_named).find(|it| it["id"] == edge["pkg"]))
                }
                (None, _) if !is_root => None,
                // Cargo allows one package for each `links`, so that tells a module from another crate of its name.
                _ => named.max_by_key(|it| it["links"].is_string()),
            };
            if let Some(manifest) = found.and_then(manifest_of) {
                return Ok(manifest.with_file_name(""));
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

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn manifest_of(package: &Value) -> Option<&Path> {
    package["manifest_path"].as_str().map(Path::new)
}
