//! Generates the worlds of the fixtures and of the frozen programs.

fn main() -> Result<(), ecsgen::Error> {
    for name in ["masks", "shapes", "town"] {
        ecsgen::build(format!("schemas/{name}.toml"));
    }
    ecsgen::build("8fca185/game/quest.toml");
    ecsgen::build_as("8fca185/surface/field.toml", "field");
    ecsgen::build("tests/surface/arena.toml");
    ecsgen::try_build("tests/surface/plain.toml")
}
