//! `ecsgen new`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, ValueHint};
use heck::ToKebabCase;
use tera::{Context, Tera};

use super::{Reported, json_schema, terminal};
use crate::model::Name;

const EXAMPLES: &str = "\
The game depends on ecsgen's two crates, so say where they are with --path or --git.

Examples:
  ecsgen new my-game --path ~/src/ecsgen
  ecsgen new my-game --path ~/src/ecsgen --window
  ecsgen new my-game/combat --path ~/src/ecsgen --module
  ecsgen new my-game --git file:///srv/git/ecsgen";

const GAME: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("../../templates/new/Cargo.toml.tera")),
    ("build.rs", include_str!("../../templates/new/build.rs.tera")),
    ("ecs.toml", include_str!("../../templates/new/ecs.toml.tera")),
    ("src/systems.rs", include_str!("../../templates/new/systems.rs.tera")),
];
const TERMINAL_MAIN: &str = include_str!("../../templates/new/main.rs.tera");
const WINDOW_MAIN: &str = include_str!("../../templates/new/window.rs.tera");
/// The end of either.
const TESTS: &str = include_str!("../../templates/new/tests.rs.tera");

const MODULE: [(&str, &str); 7] = [
    ("Cargo.toml", include_str!("../../templates/module/Cargo.toml.tera")),
    ("build.rs", include_str!("../../templates/module/build.rs.tera")),
    ("ecs.toml", include_str!("../../templates/module/ecs.toml.tera")),
    ("src/lib.rs", include_str!("../../templates/module/lib.rs.tera")),
    ("src/systems.rs", include_str!("../../templates/module/systems.rs.tera")),
    ("tests/world.toml", include_str!("../../templates/module/world.toml.tera")),
    ("tests/systems.rs", include_str!("../../templates/module/tests.rs.tera")),
];

/// The names that Cargo refuses for a program, and those of the crates that the game uses.
const TAKEN_NAMES: &str = "alloc build core deps ecsgen ecsgen-runtime examples incremental proc-macro std test";
const TAKEN_BY_WINDOW: &str = "ecsgen-inspector macroquad";

/// Create a small game that runs as it stands, or a module
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A new or empty directory, after which the package is named
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    directory: PathBuf,
    #[command(flatten)]
    origin: Origin,
    /// Draw in a macroquad window, take keys, and open the inspector on F1
    #[arg(long)]
    window: bool,
    /// Create a library of components and systems for games to use
    #[arg(long, conflicts_with = "window")]
    module: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Origin {
    /// Depend on the crates in this checkout of ecsgen
    #[arg(long, value_name = "CHECKOUT", value_hint = ValueHint::DirPath)]
    path: Option<PathBuf>,
    /// Depend on the crates in this git repository of ecsgen
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    git: Option<String>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let shown = self.directory.display();
        if fs::read_dir(&self.directory).is_ok_and(|mut entries| entries.any(|entry| !is_git_data(entry))) {
            return Err(terminal::fail(format!("`{shown}` is not empty; choose a new directory")));
        }
        let mut context = Context::new();
        context.insert("runtime", &self.origin.dependency("runtime").map_err(terminal::fail)?);
        context.insert("generator", &self.origin.dependency("ecsgen").map_err(terminal::fail)?);
        context.insert("window", &self.window);
        if self.window {
            context.insert("inspector", &self.origin.dependency("runtime/inspector").map_err(terminal::fail)?);
        }
        self.write(context).map_err(|error| terminal::fail(format!("cannot create `{shown}`: {error}")))?;
        terminal::note(match self.module {
            true => format!(
                "created `{shown}`; list it under `[dependencies]` in a game's Cargo.toml, and then under `modules` in its schema"
            ),
            false => format!("created `{shown}`; `cargo run` there plays it, and ecs.toml is its schema"),
        });
        Ok(())
    }

    fn write(&self, mut context: Context) -> io::Result<()> {
        fs::create_dir_all(&self.directory)?;
        context.insert("name", &self.package_name(&self.directory.canonicalize()?));
        let main = [if self.window { WINDOW_MAIN } else { TERMINAL_MAIN }, TESTS].concat();
        let files = if self.module { MODULE.to_vec() } else { [&GAME[..], &[("src/main.rs", &main)]].concat() };
        for (name, template) in files {
            let path = self.directory.join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, Tera::one_off(template, &context, false).map_err(io::Error::other)?)?;
        }
        fs::write(self.directory.join(".gitignore"), "/target\n")?;
        fs::write(self.directory.join("ecsgen.schema.json"), json_schema::text())
    }

    fn package_name(&self, directory: &Path) -> String {
        let folder = directory.file_name().unwrap_or_default().to_string_lossy();
        let name = folder.replace(|c: char| !c.is_ascii(), "").to_kebab_case();
        let is_identifier = Name::new(&name.replace('-', "_")).is_some_and(|it| it.snake() == it.snake_text());
        let mut taken = TAKEN_NAMES.split(' ').chain(TAKEN_BY_WINDOW.split(' ').filter(|_| self.window));
        match is_identifier && !taken.any(|taken| taken == name) {
            true => name,
            false => format!("{}-{name}", if self.module { "module" } else { "game" }).trim_end_matches('-').to_owned(),
        }
    }
}

fn is_git_data(entry: io::Result<fs::DirEntry>) -> bool {
    entry.is_ok_and(|entry| entry.file_name() == ".git")
}

impl Origin {
    /// The key that tells Cargo where to find the crate in this folder of the repository.
    fn dependency(&self, folder: &str) -> Result<String, String> {
        let (key, value) = match (&self.path, self.git.as_deref().unwrap_or_default()) {
            (None, url) if url.contains("://") => ("git", url.to_owned()),
            (None, url) => return Err(format!("Cargo needs a URL with a scheme such as `file://`, and not `{url}`")),
            (Some(checkout), _) => {
                let (shown, package) = (checkout.display(), checkout.join(folder));
                if !package.join("Cargo.toml").is_file() {
                    return Err(format!("`{shown}` is not a checkout of ecsgen: it has no {folder}/Cargo.toml"));
                }
                let package =
                    std::path::absolute(package).map_err(|error| format!("cannot find `{shown}`: {error}"))?;
                ("path", package.to_str().ok_or_else(|| format!("Cargo needs `{shown}` to be UTF-8"))?.to_owned())
            }
        };
        // A JSON string is also a TOML one.
        Ok(format!("{key} = {}", serde_json::Value::String(value)))
    }
}
