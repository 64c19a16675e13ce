//! Generates the worlds that the tests look into.

fn main() {
    ecsgen::build("schemas/couples.toml");
    ecsgen::build("schemas/constants.toml");
    ecsgen::build("schemas/duel.toml");
    ecsgen::build("schemas/farm.toml");
    ecsgen::build("schemas/heap.toml");
    ecsgen::build("schemas/plain.toml");
    ecsgen::build("schemas/screens.toml");
    ecsgen::build("schemas/timers.toml");
}
