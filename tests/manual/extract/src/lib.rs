//! Turns the examples of the manual into Rust modules. tests/manual/tests/manual/main.rs has the conventions.
//!
//! A package compiles the examples that are marked `in=` with its folder. Its build script starts with
//! `manual_extract::build()`, and the root of one of its tests has this:
//!
//! ```text
//! include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
//! ```

mod block;
mod example;
mod package;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

pub use block::{Block, Role, blocks_in};

/// Generates the examples of the package whose build script calls it, or prints what is wrong and ends the process.
pub fn build() {
    package::generate_if_child();
    println!("cargo::rerun-if-env-changed=MANUAL_PAGE");
    let watched = [root().join("README.md"), root().join("docs"), "Cargo.toml".into(), "hidden".into()];
    // For a path that is missing, Cargo would run the script in every build.
    for path in watched.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    if let Err(error) = build_own() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn build_own() -> Result<(), String> {
    let here = Path::new(".").canonicalize().expect("the package's folder");
    let only = env::var("MANUAL_PAGE").unwrap_or_default();
    let mut examples = Vec::new();
    for page in pages().iter().filter(|page| only.split(',').any(|part| page.contains(part))) {
        examples.extend(example::gather(blocks_of(page)?));
    }
    examples.retain(|example| root().join(&example.package) == here);
    if examples.is_empty() {
        return Err(format!("no example of the manual is marked for {}", here.display()));
    }
    examples.iter_mut().for_each(|example| example.add_hidden(&here.join("hidden")));
    package::write(&examples)
}

/// The root of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().expect("the repository")
}

/// The pages of the manual, as paths from the root.
pub fn pages() -> Vec<String> {
    let mut pages = vec!["README.md".to_owned()];
    for folder in ["docs", "docs/guide"] {
        let names = fs::read_dir(root().join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
        pages.extend(names.map(|name| format!("{folder}/{}", name.display())).filter(|page| page.ends_with(".md")));
    }
    pages.sort();
    pages
}

/// The blocks of a page that a test must deal with, or the first that breaks the conventions.
pub fn blocks_of(page: &str) -> Result<Vec<Block>, String> {
    let markdown = fs::read_to_string(root().join(page)).map_err(|error| format!("{page}: {error}"))?;
    blocks_in(page, &markdown)
}
