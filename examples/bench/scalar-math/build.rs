//! Generates the bench's own schemas. This package's glam gives them other layouts.

fn main() {
    ecsgen::build("../schemas/dogfight.toml");
    ecsgen::build("../schemas/transforms_all.toml");
}
