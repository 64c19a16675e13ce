//! Lays the examples out in `OUT_DIR` as a package, so that the generator finds their functions as it does a game's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use crate::Role;
use crate::example::Example;

/// The generator prints its warnings for Cargo. To read them, the build script runs itself with a schema here.
const SCHEMA_VARIABLE: &str = "MANUAL_SCHEMA";

pub fn generate_if_child() {
    if let Some(schema) = env::var_os(SCHEMA_VARIABLE) {
        ecsgen::build(schema);
        process::exit(0);
    }
}

pub fn write(examples: &[Example]) -> Result<(), String> {
    let package = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo runs this script")).join("manual");
    // A file of a block that has gone must not keep a test passing.
    _ = fs::remove_dir_all(&package);
    let mut written = BTreeSet::new();
    let mut write = |path: &str, text: &str| {
        if !written.insert(path.to_owned()) {
            return Err(format!("two blocks of the manual make `{path}`; give one another `example=` or `file=`"));
        }
        let path = package.join(path);
        let folder = path.parent().expect("it is in the package");
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).map_err(|error| error.to_string())
    };
    write("Cargo.toml", &fs::read_to_string("Cargo.toml").map_err(|error| error.to_string())?)?;
    write("src/lib.rs", &String::from_iter(examples.iter().map(|example| example.module(&package))))?;
    for block in examples.iter().flat_map(|example| &example.blocks) {
        if let Role::File(name) = &block.role {
            write(name, &block.text)?;
        }
    }
    let mut errors = Vec::new();
    for example in examples.iter().filter(|example| example.has_schema()) {
        for (name, text) in example.schema_files() {
            write(&format!("schemas/{name}"), &text)?;
        }
        errors.extend(generate(example, &package).err());
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
}

fn generate(example: &Example, package: &Path) -> Result<(), String> {
    let schema = package.join(format!("schemas/{}.toml", example.name));
    let mut script = Command::new(env::current_exe().map_err(|error| error.to_string())?);
    let output = script.env(SCHEMA_VARIABLE, schema).env("CARGO_MANIFEST_DIR", package).output();
    let output = output.map_err(|error| error.to_string())?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let warnings = Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix("cargo::warning=")));
    let fault = match (output.status.success(), warnings.is_empty(), example.must_warn()) {
        (false, ..) => format!("is wrong:\n{}", String::from_utf8_lossy(&output.stderr)),
        (_, false, false) => format!("gives warnings:\n{}", warnings.join("\n")),
        (_, true, true) => "is marked `warns`, and gives no warning".to_owned(),
        _ => return Ok(()),
    };
    Err(format!("the schema of the example `{}` {fault}", example.name))
}
