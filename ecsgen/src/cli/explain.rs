//! `ecsgen explain`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::describe::{self, Entry};
use crate::plan::Plan;

const EXAMPLES: &str = "\
Examples:
  ecsgen explain ecs.toml
  ecsgen explain ecs.toml Position   its layout, and the reason
  ecsgen explain ecs.toml walk       its loop, and every system that it cannot run beside

Sizes are for a 64-bit target, and leave out padding and the heap.";

/// Say what is generated for a schema, and why
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// Explain only the item, stage or system of this name
    name: Option<String>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let text = terminal::show(crate::with_schema(&self.schema, |model, _, _, diagnostics| {
            let entries = describe::entries(&Plan::new(model), self.name.as_deref());
            let Some(name) = &self.name else {
                let subject =
                    if model.world.is_module { "module".into() } else { format!("world {}", model.world.name) };
                let world = format!("{subject}: {}\n", describe::summary(model));
                return vec![world].into_iter().chain(entries.iter().map(Entry::to_text)).collect();
            };
            let named = entries.iter().filter(|entry| describe::is_called(model, entry.header, name));
            let texts: Vec<_> = named.map(Entry::to_text).collect();
            if texts.is_empty() {
                let names = entries.iter().map(|entry| entry.header.name.as_str());
                diagnostics.error(None, format!("the schema has nothing named `{name}`")).suggest(name, names);
            }
            texts
        }))?;
        if text.is_empty() { Err(Reported) } else { terminal::print(text.join("\n")) }
    }
}
