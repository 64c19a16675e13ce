//! Finds the packages of modules. Only Cargo knows where they are: it tells a build script, and a command asks it.

pub mod glam;
pub mod manifest;
#[cfg(feature = "cli")]
mod metadata;

use std::env;
use std::path::{Path, PathBuf};

/// Where a module's package has its schema.
pub const SCHEMA_FILE: &str = "ecs.toml";

/// How a module comes to be in a schema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    /// By the root, whose package must then depend on it.
    Directly,
    ByModule,
}

pub enum Packages {
    /// Those that the build scripts of dependencies have announced.
    Announced,
    #[cfg(feature = "cli")]
    Asked(metadata::Metadata),
}

/// Why a module was not found.
pub struct Missing {
    pub reason: String,
    pub help: String,
}

impl Packages {
    /// The packages of the package or workspace that `place` is in, or else of the present directory's.
    #[cfg(feature = "cli")]
    pub fn around(place: &Path) -> Self {
        Self::Asked(metadata::Metadata::around(place))
    }

    /// The directory of the root's own package.
    pub fn own(&self) -> Option<PathBuf> {
        match self {
            Self::Announced => env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
            #[cfg(feature = "cli")]
            Self::Asked(metadata) => Some(metadata.directory.clone()),
        }
    }

    /// The directory of the package whose crate has this name. `user` is that of the module that lists it, unless the
    /// root does.
    pub fn find(&mut self, name: &str, user: Option<&Path>) -> Result<PathBuf, Missing> {
        let listed = if user.is_some() { Listed::ByModule } else { Listed::Directly };
        let found = match self {
            Self::Announced => announced(name, listed),
            #[cfg(feature = "cli")]
            Self::Asked(metadata) => metadata.find(name, user),
        };
        let root = self.own().filter(|_| listed == Listed::Directly);
        if let Some((key, package)) = root.and_then(|root| manifest::renaming(&root, name)) {
            return Err(Missing {
                reason: format!("Cargo.toml renames `{package}` to `{key}`"),
                help: format!("a module goes by its package's name: call it `{package}` there and here"),
            });
        }
        match found.as_ref().ok().and_then(|directory| manifest::other_library_name(directory, name)) {
            Some(library) => Err(Missing {
                reason: format!("its library is called `{library}`"),
                help: "a module goes by its package's name: remove `name` under `[lib]` in its Cargo.toml".to_owned(),
            }),
            None => found,
        }
    }
}

/// As Rust spells it.
pub fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn key(name: &str, listed: Listed) -> String {
    format!("ecsgen_{}_{name}", if listed == Listed::Directly { "module" } else { "uses" })
}

/// Has Cargo pass a module's place to the build scripts of the packages that depend on this one.
pub fn announce(name: &str, listed: Listed, directory: &Path) {
    println!("cargo::metadata={}={}", key(name, listed), directory.display());
}

fn announced(name: &str, listed: Listed) -> Result<PathBuf, Missing> {
    announcement(name, listed).ok_or_else(|| Missing {
        reason: "no dependency of this package is a module of that name".to_owned(),
        help: format!(
            "list it under `[dependencies]` in Cargo.toml, and turn it on if it is optional; its own package needs \
             `links = \"ecsgen-module-{name}\"`, and a build script that builds its {SCHEMA_FILE}"
        ),
    })
}

fn announcement(name: &str, listed: Listed) -> Option<PathBuf> {
    // A module's tests have a world that lists it.
    if env::var("CARGO_PKG_NAME").is_ok_and(|package| crate_name(&package) == name) {
        return env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    }
    let endings = [Listed::Directly, listed].map(|listed| format!("_{}", key(name, listed).to_uppercase()));
    let is_it = |variable: &str| variable.starts_with("DEP_") && endings.iter().any(|it| variable.ends_with(it));
    env::vars_os().find(|(variable, _)| variable.to_str().is_some_and(is_it)).map(|(_, directory)| directory.into())
}
