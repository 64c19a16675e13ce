//! Generates a world from `items.toml` for each way of storing it, and one that has it all from a module.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn read(path: &str) -> String {
    println!("cargo::rerun-if-changed={path}");
    fs::read_to_string(path).expect("a file of this package")
}

fn write(name: &str, text: &str) -> PathBuf {
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name);
    if !fs::read_to_string(&path).is_ok_and(|present| present == text) {
        fs::write(&path, text).expect("OUT_DIR can be written");
    }
    path
}

fn main() {
    let items = read("items.toml");
    for layout in ["split", "whole"] {
        for (storage, grouped) in [("tables", false), ("flag", true)] {
            let name = format!("{layout}_{storage}");
            let world =
                format!("[world]\nsystems = 'crate::{name}::systems'\nfeatures = ['parallel', 'snapshot', 'save']");
            let items = items
                .replace("layout = \"split\"", &format!("layout = {layout:?}"))
                .replace("storage = \"tables\"", &format!("storage = {storage:?}"))
                .replace("grouped = false", &format!("grouped = {grouped}"));
            ecsgen::build(write(&format!("{name}.toml"), &format!("{world}\n{items}")));
        }
    }

    let generic = |text: String, ty| text.replace(ty, &format!("{ty}<impl Host>"));
    write("systems.rs", &["::Row", "::Pair", "::Context"].into_iter().fold(read("tests/model/systems.rs"), generic));
    ecsgen::build("ecs.toml");
    ecsgen::build("hosted.toml");
}
