//! `ecsgen vectors`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::vectors::{Package, Survey};

const EXAMPLES: &str = "\
Examples:
  ecsgen vectors ecs.toml
  ecsgen vectors schemas/ecs.toml --package game
  ecsgen vectors ecs.toml -- --bin server --features headless

Verdicts:
  packed           One instruction works on several rows, at the levels in brackets. Vectors within a row do not
                   count. A level is left out if its code is merged with that of an identical system.
  partly packed    Only one side of a branch or some of a chunk system's loops are, or a division goes row by row.
  scalar           The compiler refused. With no cause given, it probably reckoned that packing would not pay.
                   A `near` system is always scalar at the baseline.
  scalar by plan   The loop is not built to vectorise.
  no loop          The function came down to a copy, a fill or nothing.
  not found        Nothing in the build runs it, or the compiler removed or merged it.

No verdict changes the exit status. The build goes to target/ecsgen-vectors, with the game's toolchain, profile and
flags. It covers the library, without LTO, and then each program until every system has been seen. It has 16 codegen
units unless Cargo.toml or the environment sets another number.";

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
