//! Generates the loops.

fn main() {
    ecsgen::build("loops.toml");
}
