//! Generates a world from `schema.toml` for each way of storing it.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=schema.toml");
    let schema = fs::read_to_string("schema.toml").expect("the schema");
    for layout in ["split", "whole"] {
        for (storage, grouped) in [("tables", false), ("flag", true)] {
            let name = format!("{layout}_{storage}");
            let variant = schema
                .replace("crate::split_tables::", &format!("crate::{name}::"))
                .replace("layout = \"split\"", &format!("layout = {layout:?}"))
                .replace("storage = \"tables\"", &format!("storage = {storage:?}"))
                .replace("grouped = false", &format!("grouped = {grouped}"));
            let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name + ".toml");
            let is_current = fs::read_to_string(&path).is_ok_and(|present| present == variant);
            if !is_current {
                fs::write(&path, variant).expect("OUT_DIR can be written");
            }
            ecsgen::build(path);
        }
    }
}
