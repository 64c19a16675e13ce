//! Generates the worlds that saves, prefabs and packets are read into.

fn main() {
    ecsgen::build("world.toml");
    ecsgen::build("../net/schemas/colony.toml");
}
