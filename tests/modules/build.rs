//! Generates a world for each file in `schemas/`.

fn main() {
    for name in ["both", "calls", "hosted", "inline", "names_first", "names_later", "overridden"] {
        ecsgen::build(format!("schemas/{name}.toml"));
    }
}
