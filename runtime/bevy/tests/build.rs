//! Generates the worlds of the tests.

fn main() {
    ecsgen::build("pond.toml");
    ecsgen::build("clock.toml");
    ecsgen::build("race.toml");
}
