//! `ecsgen check`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use serde_json::{Value, json};

use super::{Reported, terminal};
use crate::diagnostic::{Diagnostic, Severity};
use crate::game::{Game, inlining};
use crate::parse::keys;
use crate::plan::Plan;
use crate::source::{Sources, Span};

const EXAMPLES: &str = "\
Examples:
  ecsgen check ecs.toml
  ecsgen check ecs.toml --format json

The JSON is { \"diagnostics\": [...] }. Each has severity, message, help, related, and a location with file, line,
column, end_line and end_column.";

/// Report a schema's errors and warnings
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The root schema file
    #[arg(value_hint = ValueHint::FilePath)]
    schema: PathBuf,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The package whose functions to check for `#[inline(always)]` [default: the one that holds the schema]
    #[arg(long, value_name = "DIR", value_parser = super::package_directory, value_hint = ValueHint::DirPath)]
    package: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With the source shown, on stderr
    Text,
    /// As one JSON object on stdout, with lines and columns counted from 1
    Json,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let input = crate::Input::new(&self.schema, self.package.as_deref());
        let (valid, report) = crate::with_schema(input, |model, schema, _, diagnostics| {
            let mut game = Game::around(self.package.as_ref().unwrap_or(&self.schema));
            let plan = Plan::new(model);
            plan.warn(schema, diagnostics);
            for lapse in inlining::check(&plan, &mut game).lapses {
                let system = schema.listed_as(keys::section::SYSTEMS, &model.systems[lapse.id].header);
                if let Some(name) = system.and_then(|node| node.word_or(keys::NAME)) {
                    let help = format!("add it at {}, or give the system `vectorize = false`", lapse.place);
                    diagnostics.warning(name.span, lapse.message()).help(help);
                }
            }
        });
        match self.format {
            Format::Text => terminal::show((valid, report)),
            Format::Json => {
                let diagnostics = report.diagnostics.iter().map(|diagnostic| to_json(diagnostic, &report.sources));
                terminal::print(format!("{:#}\n", json!({ "diagnostics": diagnostics.collect::<Value>() })))?;
                valid.ok_or(Reported)
            }
        }
    }
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let related = |(span, label): &(Span, String)| json!({ "message": label, "location": location(*span, sources) });
    json!({
        "severity": match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        },
        "message": diagnostic.message,
        "location": diagnostic.span.map(|span| location(span, sources)),
        "related": diagnostic.related.iter().map(related).collect::<Value>(),
        "help": diagnostic.help,
    })
}

fn location(span: Span, sources: &Sources) -> Value {
    let source = &sources.files[span.file];
    let ((line, column), (end_line, end_column)) = (source.position(span.start), source.position(span.end));
    let file = source.path.to_string_lossy();
    json!({ "file": file, "line": line, "column": column, "end_line": end_line, "end_column": end_column })
}
