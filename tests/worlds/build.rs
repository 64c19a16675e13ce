//! Generates a world for each file in `schemas/`. Its `parts/` are what those files include.

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    for entry in std::fs::read_dir("schemas").expect("the folder of schemas") {
        let path = entry.expect("a schema").path();
        if path.is_file() {
            ecsgen::build(path);
        }
    }
}
