//! Generates the world from its schema.

fn main() {
    ecsgen::build("../../schemas/boids.toml");
}
