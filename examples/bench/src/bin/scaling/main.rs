//! How ecsgen's costs grow. The argument, `entities` or `growth`, chooses one of the two tables.

mod entities;
mod growth;
mod memory;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            entities::run()?;
            println!();
            growth::run("")
        }
        ["entities"] => entities::run(),
        ["growth"] => growth::run(""),
        ["growth", filter] => growth::run(filter),
        [growth::generator::COMMAND, schema] => growth::generator::child(schema),
        _ => Err("usage: scaling [entities | growth [COST,...]]".into()),
    }
}
