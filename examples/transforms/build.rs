//! Generates the module's types from its schema, and a world for its tests.

fn main() {
    ecsgen::build("ecs.toml");
    ecsgen::build("tests/world.toml");
}
