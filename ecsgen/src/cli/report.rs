//! `ecsgen report`.

use std::fs;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::describe::report::page;
use crate::plan::Plan;

const EXAMPLES: &str = "\
Examples:
  ecsgen report ecs.toml --out ecs.html";

/// Write one HTML page with a schema's pictures, access matrix and generated code
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let (out, existing) = (self.out.display(), self.out.canonicalize().ok());
        let page = terminal::show(crate::with_schema(&self.schema, |model, schema, sources, _| {
            if existing.is_some() && sources.files.iter().any(|file| file.path.canonicalize().ok() == existing) {
                return Err(format!("`{out}` is a file of the schema; choose another for the page"));
            }
            let file_name = self.schema.file_name().unwrap_or_default().to_string_lossy();
            page(&Plan::new(model), schema, sources, &file_name).map_err(|error| error.to_string())
        }))?;
        fs::write(&self.out, page.map_err(terminal::fail)?)
            .map_err(|error| terminal::fail(format!("cannot write `{out}`: {error}")))
    }
}
