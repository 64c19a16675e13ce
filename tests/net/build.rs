//! Generates a world for each file in `schemas/`.

fn main() {
    for schema in ["colony", "duel", "duel_later", "order", "order_reversed"] {
        ecsgen::build(format!("schemas/{schema}.toml"));
    }
}
