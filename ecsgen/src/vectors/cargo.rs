//! Builds a game as `cargo build --release` would, and collects its optimised IR.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use super::remaps::Remaps;
use crate::packages::crate_name;
use crate::packages::manifest::in_manifest;

const TARGET_OPTIONS: [&str; 5] = ["--lib", "--bin", "--example", "--test", "--bench"];

pub struct Package {
    pub directory: PathBuf,
    id: String,
    /// The options of Cargo that pick each crate to build: the library, and then the programs.
    pub crates: Vec<Vec<String>>,
    /// Not the game's usual one, whose contents these builds would push out.
    target_directory: PathBuf,
    sets_codegen_units: bool,
    /// The crate names of all its targets, as Rust spells them.
    crate_names: Vec<String>,
    pub remaps: Remaps,
}

pub struct Build {
    pub files: Vec<PathBuf>,
    pub opt_level: Option<String>,
}

impl Package {
    /// The package that `place` is in. `options` are the user's, for Cargo.
    pub fn around(place: &Path, options: &[String]) -> Result<Self, String> {
        let absolute = std::path::absolute(place).unwrap_or_default();
        let missing =
            || format!("`{}` is not in a package; give the game's directory with `--package`", place.display());
        let directory = absolute.ancestors().find(|it| it.join("Cargo.toml").is_file()).ok_or_else(missing)?;
        let metadata = output(cargo(directory).args(["metadata", "--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&metadata).unwrap_or_default();
        let path = |value: &Value| PathBuf::from(value.as_str().unwrap_or_default());
        let manifest = directory.join("Cargo.toml").canonicalize().ok();
        let is_it = |package: &&Value| path(&package["manifest_path"]).canonicalize().ok() == manifest;
        let package = list(&metadata["packages"]).iter().find(is_it).ok_or_else(missing)?;

        let of_kind = |suffix: &'static str| {
            let is_kind = move |kind: &Value| kind.as_str().is_some_and(|kind| kind.ends_with(suffix));
            list(&package["targets"]).iter().filter(move |target| list(&target["kind"]).iter().any(is_kind))
        };
        let mut programs = Vec::from_iter(of_kind("bin"));
        programs.sort_by_key(|target| !list(&target["required-features"]).is_empty());
        let programs = programs.iter().map(|it| vec!["--bin".into(), it["name"].as_str().unwrap_or_default().into()]);
        let crates = match options.iter().any(|it| TARGET_OPTIONS.contains(&it.split('=').next().unwrap_or(it))) {
            true => vec![options.to_vec()],
            false => {
                let crates = of_kind("lib").map(|_| vec!["--lib".into()]).chain(programs);
                crates.map(|own: Vec<String>| [&own, options].concat()).collect()
            }
        };
        Ok(Self {
            directory: path(&package["manifest_path"]).with_file_name(""),
            id: package["id"].as_str().unwrap_or_default().into(),
            crates,
            crate_names: list(&package["targets"])
                .iter()
                .filter_map(|it| it["name"].as_str())
                .map(crate_name)
                .collect(),
            remaps: Remaps::of_build(directory, &path(&metadata["workspace_root"]), options),
            target_directory: path(&metadata["target_directory"]).join("ecsgen-vectors"),
            sets_codegen_units: sets_codegen_units(&path(&metadata["workspace_root"])),
        })
    }

    /// Builds one of its `crates`.
    pub fn build(&self, options: &[String]) -> Result<Build, String> {
        let cargo = |command| {
            let mut cargo = cargo(&self.directory);
            cargo.env("CARGO_TARGET_DIR", &self.target_directory).env("CARGO_BUILD_BUILD_DIR", &self.target_directory);
            cargo.args([command, "--release", "--package", &self.id]);
            cargo
        };
        // Cargo does not track the IR, so a crate that it finds fresh may have none, or that of another build.
        for stale in ir_files(&self.target_directory, &self.crate_names) {
            fs::remove_file(&stale).map_err(|error| format!("cannot remove `{}`: {error}", stale.display()))?;
        }
        if self.target_directory.exists() {
            let target = options.iter().skip_while(|it| !it.starts_with("--target=") && *it != "--target");
            let words = if options.iter().any(|it| it == "--target") { 2 } else { 1 };
            output(cargo("clean").arg("--quiet").args(target.take(words)))?;
        }
        let mut command = cargo("rustc");
        command.arg("--message-format=json-render-diagnostics").args(options);
        command.args(["--", "--emit=llvm-ir", "-Cdebuginfo=line-tables-only"]);
        // Under LTO, a library's loops would be left for the linking step to vectorise.
        command.arg("-Clinker-plugin-lto=no");
        // Asking for IR would otherwise mean one unit, which inlines more than the game's own build does.
        command.args((!self.sets_codegen_units).then_some("-Ccodegen-units=16"));
        let messages = output(&mut command)?;
        let opt_level = messages.lines().rev().find_map(|line| {
            Some(serde_json::from_str::<Value>(line).ok()?["profile"]["opt_level"].as_str()?.to_owned())
        });
        Ok(Build { files: ir_files(&self.target_directory, &self.crate_names), opt_level })
    }
}

fn cargo(directory: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(directory).stdin(Stdio::null()).stderr(Stdio::inherit());
    command
}

fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("cannot run `cargo`: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err("Cargo cannot build the game, so its loops cannot be read".into()),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn sets_codegen_units(workspace: &Path) -> bool {
    let setting = in_manifest(workspace, |manifest| {
        manifest.get("profile")?.get_ref().get("release")?.get_ref().get("codegen-units").map(drop)
    });
    setting.is_some() || env::var_os("CARGO_PROFILE_RELEASE_CODEGEN_UNITS").is_some()
}

/// The files go by their names, since in one of Cargo's layouts they lie among what build scripts have written.
fn ir_files(directory: &Path, crate_names: &[String]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(ir_files(&entry.path(), crate_names));
        } else if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(".ll")
            && crate_names.iter().any(|name| stem.split(['-', '.']).next() == Some(name))
        {
            files.push(entry.path());
        }
    }
    files.sort();
    files
}
