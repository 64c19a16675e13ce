//! Generates the worlds, and a twin of `loops.toml` in which every loop is scalar and stays on one thread.

use std::path::Path;
use std::{env, fs};

fn scalar(line: &str) -> String {
    match line {
        "rare_effects = true" | "parallel = true" | "vectorize = true" => String::new(),
        "[[systems]]" => "[[systems]]\nvectorize = false\n".into(),
        _ => line.replace("crate::vector", "crate::scalar") + "\n",
    }
}

fn main() {
    ecsgen::build("neighbours.toml");
    ecsgen::build("wrapping.toml");
    ecsgen::build_as("loops.toml", "vector");

    let loops = fs::read_to_string("loops.toml").expect("a file of this package");
    let twin = String::from_iter(loops.lines().map(scalar));
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("scalar.toml");
    if !fs::read_to_string(&path).is_ok_and(|present| present == twin) {
        fs::write(&path, twin).expect("OUT_DIR can be written");
    }
    ecsgen::build(path);
}
