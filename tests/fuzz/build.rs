//! Generates the world that saves and prefabs are read into.

fn main() {
    ecsgen::build("world.toml");
}
