//! Generates the module's types from its schema.

fn main() {
    ecsgen::build("ecs.toml");
}
