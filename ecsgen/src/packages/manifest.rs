//! Reads Cargo.toml for what Cargo does not tell, such as a module's crate going by another name than its package.

use std::fs;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::crate_name;

/// What `look` finds in a package's manifest. Cargo reports one that cannot be read.
pub fn in_manifest<T>(package: &Path, look: impl FnOnce(&DeValue) -> Option<T>) -> Option<T> {
    let text = fs::read_to_string(package.join("Cargo.toml")).ok()?;
    look(&DeValue::Table(DeTable::parse(&text).ok()?.into_inner()))
}

/// The `name` under `[lib]`, if it is not this one.
pub fn other_library_name(package: &Path, name: &str) -> Option<String> {
    in_manifest(package, |manifest| {
        let library = manifest.get("lib")?.get_ref().get("name")?.get_ref().as_str()?;
        (library != name).then(|| library.to_owned())
    })
}

/// The key and the package of a renamed dependency, of which either has this name.
pub fn renaming(package: &Path, name: &str) -> Option<(String, String)> {
    in_manifest(package, |manifest| {
        manifest.get("dependencies")?.get_ref().as_table()?.iter().find_map(|(key, entry)| {
            let (key, package) = (key.get_ref().as_ref(), entry.get_ref().get("package")?.get_ref().as_str()?);
            let is_it = [key, package].map(|it| crate_name(it) == name);
            (is_it[0] != is_it[1]).then(|| (key.to_owned(), package.to_owned()))
        })
    })
}
