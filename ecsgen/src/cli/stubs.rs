//! `ecsgen stubs`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use quote::ToTokens;

use super::{Reported, terminal};
use crate::game::{self, Game, ItemPath};
use crate::parse::keys;
use crate::plan::Plan;
use crate::stubs;

const EXAMPLES: &str = "\
Examples:
  ecsgen stubs ecs.toml --append src/systems.rs
  ecsgen stubs ecs.toml --module crate::ai        for systems whose `function` is there

It finds the existing functions by following `mod` and `use` from src/main.rs and src/lib.rs, so it misses those that a
macro or another crate defines. A module's functions are written through its own schema.";

const HEADER: &str = "//! The functions of the game's systems.\n";

/// Print the system functions that a game still lacks
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// Add them to the end of this file, which is created if need be
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    append: Option<PathBuf>,
    /// The module to write for [default: the one that FILE is, or else the world's `systems`]
    #[arg(long, value_name = "PATH", value_parser = module_path)]
    module: Option<ModulePath>,
    /// The module of the generated code [default: where the game includes it, or else crate::ecs]
    #[arg(long, value_name = "PATH", value_parser = module_path)]
    ecs: Option<ModulePath>,
    /// The package to look for functions in [default: the one that holds FILE, or else the schema]
    #[arg(long, value_name = "DIR", value_parser = super::package_directory, value_hint = ValueHint::DirPath)]
    package: Option<PathBuf>,
}

#[derive(Clone)]
struct ModulePath(ItemPath);

fn module_path(text: &str) -> Result<ModulePath, &'static str> {
    match syn::parse::Parser::parse_str(syn::Path::parse_mod_style, text) {
        Ok(path) => Ok(ModulePath(game::segments(path.into_token_stream()))),
        Err(_) => Err("it is not a module's path, such as `crate::ecs`"),
    }
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let input = crate::Input::new(&self.schema, self.package.as_deref());
        let (stubs, unreadable) = terminal::show(crate::with_schema(input, |model, schema, _, _| {
            let mut game = Game::around(self.package.as_ref().or(self.append.as_ref()).unwrap_or(&self.schema));
            game.read_modules(&|_| true);
            let declared = module_path(schema.world().text(keys::world::SYSTEMS).unwrap_or("crate::systems")).ok();
            let mut module = self.module.clone().or(declared).map(|path| path.0).unwrap_or_default();
            if let Some(file) = &self.append {
                module = game.adopt(file, module);
            }
            let generated = self.ecs.as_ref().map(|path| &path.0).or(game.generated_module(&self.schema)).cloned();
            let generated = generated.unwrap_or_else(|| vec!["crate".into(), "ecs".into()]);
            (stubs::missing(&Plan::new(model), &mut game, &module, &generated), game.unreadable)
        }))?;
        if let Some((file, reason)) = unreadable.first() {
            return Err(terminal::fail(format!("cannot tell which functions `{}` has: {reason}", file.display())));
        }
        match &self.append {
            None if stubs.code.is_empty() => terminal::print(HEADER)?,
            None => terminal::print(format!("{HEADER}\n{}", stubs.code))?,
            Some(file) => {
                let failed = |error| terminal::fail(format!("cannot write `{}`: {error}", file.display()));
                append(file, &stubs.code).map_err(failed)?;
                if !stubs.functions.is_empty() {
                    terminal::note(format!("added to {}: {}", file.display(), stubs.functions.join(", ")));
                }
            }
        }
        for module in stubs.other_modules.iter().map(|module| module.join("::")) {
            terminal::note(format!("`{module}` lacks functions too; run this with `--module {module}`"));
        }
        if stubs.functions.is_empty() && stubs.other_modules.is_empty() {
            terminal::note("no function is missing");
        }
        Ok(())
    }
}

fn append(path: &Path, code: &str) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = fs::OpenOptions::new().create(true).append(true).open(path)?;
    let present = fs::read_to_string(path)?;
    let mut text = if present.is_empty() { HEADER.to_owned() } else { String::new() };
    if !code.is_empty() {
        text += if present.is_empty() || present.ends_with('\n') { "\n" } else { "\n\n" };
        text += code;
    }
    if present.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    file.write_all(text.as_bytes())
}
