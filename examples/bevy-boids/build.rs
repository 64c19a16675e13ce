//! Generates the world from its schema.

fn main() {
    ecsgen::build("ecs.toml");
}
