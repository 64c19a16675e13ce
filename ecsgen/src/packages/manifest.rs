//! Reads Cargo.toml for what Cargo does not tell, such as a module's crate going by another name than its package.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::crate_name;

/// What `look` finds in a package's manifest. Cargo reports one that cannot be read.
pub fn in_manifest<T>(package: &Path, look: impl FnOnce(&DeValue) -> Option<T>) -> Option<T> {
    let text = fs::read_to_string(package.join("Cargo.toml")).ok()?;
    look(&DeValue::Table(DeTable::parse(&text).ok()?.into_inner()))
}

/// The value that these keys lead to.
pub fn at<'a, 'text>(value: &'a DeValue<'text>, keys: &[&str]) -> Option<&'a DeValue<'text>> {
    keys.iter().try_fold(value, |value, &key| Some(value.get(key)?.get_ref()))
}

fn text_at(directory: &Path, keys: &[&str]) -> Option<String> {
    in_manifest(directory, |manifest| Some(at(manifest, keys)?.as_str()?.to_owned()))
}

/// The directory of a package's workspace, which may be its own.
pub fn workspace_of(package: &Path) -> PathBuf {
    if let Some(named) = text_at(package, &["package", "workspace"]) {
        return package.join(named);
    }
    let is_root = |directory: &&Path| in_manifest(directory, |manifest| manifest.get("workspace").map(drop)).is_some();
    package.ancestors().find(is_root).unwrap_or(package).to_owned()
}

/// The `name` under `[lib]`, if it is not this one.
pub fn other_library_name(package: &Path, name: &str) -> Option<String> {
    text_at(package, &["lib", "name"]).filter(|library| library != name)
}

/// The key and the package of a renamed dependency, of which either has this name, unless one goes by its own.
pub fn renaming(package: &Path, name: &str) -> Option<(String, String)> {
    let mut found = None;
    for (key, package) in dependencies(package)? {
        match [&key, &package].map(|it| crate_name(it) == name) {
            [true, true] => return None,
            [false, false] => {}
            _ => found = Some((key, package)),
        }
    }
    found
}

/// The key and the package of each, for any target.
fn dependencies(package: &Path) -> Option<Vec<(String, String)>> {
    in_manifest(package, |manifest| {
        let targets = at(manifest, &["target"]).and_then(DeValue::as_table).into_iter().flat_map(|it| it.values());
        let mut found = Vec::new();
        for section in std::iter::once(manifest).chain(targets.map(toml::Spanned::get_ref)) {
            let tables = ["dependencies", "dev-dependencies"].map(|key| at(section, &[key])?.as_table());
            for (key, entry) in tables.into_iter().flatten().flatten() {
                let key: &str = key.get_ref();
                let named = match at(entry.get_ref(), &["workspace"]) {
                    Some(_) => text_at(&workspace_of(package), &["workspace", "dependencies", key, "package"]),
                    None => at(entry.get_ref(), &["package"]).and_then(DeValue::as_str).map(str::to_owned),
                };
                found.push((key.to_owned(), named.unwrap_or_else(|| key.to_owned())));
            }
        }
        Some(found)
    })
}
