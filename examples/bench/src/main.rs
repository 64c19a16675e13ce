//! Times ecsgen, other Rust ECS libraries and hand-written Rust on identical work. See README.md.

mod components;
mod costs;
mod engines;
mod harness;
mod rng;
mod workloads;

use std::process::ExitCode;

fn main() -> ExitCode {
    let (json, filters): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--json");
    let format = if json.is_empty() { harness::Format::Table } else { harness::Format::Json };
    let mut args = filters.into_iter();
    let case_filter = args.next().unwrap_or_default();
    let engine_filter = args.next().unwrap_or_default();

    let mut suite = harness::Suite::default();
    engines::register(&mut suite);
    costs::register(&mut suite);
    match suite.run(&case_filter, &engine_filter, format) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
