//! Generates the world of the fixtures.

fn main() {
    ecsgen::build("ecs.toml");
}
