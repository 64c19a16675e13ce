//! `ecsgen generate`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::output::Changes;

const EXAMPLES: &str = "\
Examples:
  ecsgen generate ecs.toml --out src/ecs           then declare `mod ecs;`
  ecsgen generate ecs.toml --out src/ecs --check   in CI, for committed output";

/// Write the Rust module for a schema
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// Where to put mod.rs and its siblings; files that ecsgen did not write are left alone
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// Write nothing, and fail if DIR is not up to date
    #[arg(long)]
    check: bool,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let files = terminal::show(crate::generate(&self.schema, &self.out))?;
        let changes = Changes::find(&self.out, &files).map_err(terminal::fail)?;
        if !self.check {
            return changes.apply().map_err(terminal::fail);
        }
        let obsolete = changes.obsolete.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        let stale: Vec<_> = changes.outdated.iter().map(|file| file.name.as_str().into()).chain(obsolete).collect();
        if stale.is_empty() {
            return Ok(());
        }
        let (out, stale) = (self.out.display(), stale.join(", "));
        Err(terminal::fail(format!("`{out}` is stale ({stale}); run this again without `--check`")))
    }
}
