//! Generates the worlds that the tests look into, and the example of the inspector's page of the manual.

fn main() {
    manual_extract::build();
    ecsgen::build("schemas/couples.toml");
    ecsgen::build("schemas/constants.toml");
    ecsgen::build("schemas/duel.toml");
    ecsgen::build("schemas/farm.toml");
    ecsgen::build("schemas/grove.toml");
    ecsgen::build("schemas/heap.toml");
    ecsgen::build("schemas/hive.toml");
    ecsgen::build("schemas/plain.toml");
    ecsgen::build("schemas/screens.toml");
    ecsgen::build("schemas/timers.toml");
}
