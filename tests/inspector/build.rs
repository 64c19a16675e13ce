//! Generates the worlds that the tests look into.

fn main() {
    ecsgen::build("schemas/farm.toml");
    ecsgen::build("schemas/plain.toml");
}
