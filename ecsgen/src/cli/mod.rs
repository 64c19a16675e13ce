//! The command line. Each command has a module with its arguments and a `run`.

mod check;
mod completions;
mod diff;

mod explain;
mod generate;
mod graph;
mod json_schema;
mod new;
mod report;
mod stubs;
mod terminal;
mod vectors;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  ecsgen new my-game --path ~/src/ecsgen
  ecsgen check ecs.toml
  ecsgen stubs ecs.toml --append src/systems.rs
  ecsgen generate ecs.toml --out src/ecs
  ecsgen json-schema > ecsgen.schema.json

Exit status: 0 on success, 1 for an invalid schema or stale output, 2 for wrong usage.";

/// Generates an entity component system for one game from a TOML schema
#[derive(Parser)]
#[command(name = "ecsgen", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Arguments),
    Stubs(stubs::Arguments),
    Generate(generate::Arguments),
    Check(check::Arguments),
    Diff(diff::Arguments),
    Explain(explain::Arguments),
    Vectors(vectors::Arguments),
    Graph(graph::Arguments),
    Report(report::Arguments),
    JsonSchema(json_schema::Arguments),
    Completions(completions::Arguments),
}

/// A failure that the user has been told about.
struct Reported;

fn package_directory(text: &str) -> Result<PathBuf, &'static str> {
    let directory = PathBuf::from(text);
    if directory.join("Cargo.toml").is_file() { Ok(directory) } else { Err("it holds no Cargo.toml") }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::New(arguments) => arguments.run(),
        Command::Stubs(arguments) => arguments.run(),
        Command::Generate(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Diff(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run(),
        Command::Vectors(arguments) => arguments.run(),
        Command::Graph(arguments) => arguments.run(),
        Command::Report(arguments) => arguments.run(),
        Command::JsonSchema(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Reported) => ExitCode::FAILURE,
    }
}
