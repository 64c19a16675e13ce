//! Generates a world for each file in `schemas/`.

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    for entry in std::fs::read_dir("schemas").expect("the folder of schemas") {
        ecsgen::build(entry.expect("a schema").path());
    }
}
