//! `ecsgen vectors`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::vectors::{Package, Survey};

const EXAMPLES: &str = "\
Examples:
  ecsgen vectors ecs.toml
  ecsgen vectors schemas/ecs.toml --package game
  ecsgen vectors ecs.toml -- --bin server --features headless";

const OF_MODULE: &str = "a module's loops are in the games that use it; give a game's schema, or that of a test, \
    as in `ecsgen vectors tests/world.toml -- --test systems`";

/// Build the game, and say which systems' loops came out packed, and why the others did not
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// The package to build [default: the one that holds the schema]
    #[arg(long, value_name = "DIR", value_parser = super::package_directory, value_hint = ValueHint::DirPath)]
    package: Option<PathBuf>,
    /// Options for `cargo rustc --release`, such as `--features` and `--bin`
    #[arg(last = true, value_name = "CARGO_OPTIONS")]
    options: Vec<String>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let input = crate::Input::new(&self.schema, self.package.as_deref());
        let outcome = terminal::show(crate::with_plan(input, |plan, _| {
            if plan.model.world.is_module {
                return Err(OF_MODULE.to_owned());
            }
            let package = Package::around(self.package.as_ref().unwrap_or(&self.schema), &self.options)?;
            let survey = Survey::new(plan, &crate::file_name(&self.schema), &package)?;
            Ok::<_, String>((survey.to_text(plan), survey.notes))
        }))?;
        let (text, notes) = outcome.map_err(terminal::fail)?;
        if text.is_empty() {
            terminal::note("no system has a loop");
        }
        terminal::print(text)?;
        notes.into_iter().for_each(terminal::note);
        Ok(())
    }
}
