//! `ecsgen graph`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};

use super::{Reported, terminal};
use crate::describe::graph;

const EXAMPLES: &str = "\
Examples:
  ecsgen graph ecs.toml --only relations
  ecsgen graph ecs.toml --format dot | dot -Tsvg > ecs.svg";

/// Print the schedule and the relations as a graph
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// The language to print
    #[arg(long, value_enum, default_value_t = Format::Mermaid)]
    format: Format,
    /// Leave the other part out
    #[arg(long, value_enum, value_name = "PART")]
    only: Option<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Mermaid,
    Dot,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Schedule,
    Relations,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        terminal::print(terminal::show(crate::with_model(&self.schema, |model| {
            let mut graphs = if self.only == Some(Part::Relations) { Vec::new() } else { graph::stages(model) };
            let stages = graphs.len();
            graphs.extend(graph::relations(model).filter(|_| self.only != Some(Part::Schedule)));
            match self.format {
                Format::Mermaid => graph::mermaid(&graphs, stages),
                Format::Dot => graph::dot(&graphs, stages),
            }
        }))?)
    }
}
