//! Generates the worlds of the fixtures and of the frozen program.

fn main() -> Result<(), ecsgen::Error> {
    for name in ["masks", "shapes", "town"] {
        ecsgen::build(format!("schemas/{name}.toml"));
    }
    ecsgen::build("tests/surface/arena.toml");
    ecsgen::try_build("tests/surface/plain.toml")
}
