//! How committed output notices that its schema has changed.
//!
//! The compiler compares each file that is sure to be there. A crate that is packaged without its schema must still
//! build, so any other file is compared when a world is made.

mod digest;

use std::path::{Component, Path, PathBuf};

use toml::de::DeValue;

use crate::emit::{Checked, SchemaFile};
use crate::packages::manifest::{self, at, in_manifest};
use crate::source::Source;

/// The checks for output in `out`. It has none if Cargo does not build there.
pub fn checks<'a>(files: impl Iterator<Item = &'a Source>, out: &Path, is_module: bool) -> Vec<SchemaFile> {
    let out = real(out);
    let has = |directory: &Path, key| in_manifest(directory, |manifest| manifest.get(key).map(drop)).is_some();
    let Some(home) = out.ancestors().find(|it| has(it, "package") || has(it, "workspace")) else { return Vec::new() };
    let workspace = real(&manifest::workspace_of(home));
    let stays_here = !has(home, "package") || !is_published(home, &workspace);
    let check = |source: &Source| {
        let file = real(&source.path.with_file_name(".")).join(source.path.file_name()?);
        // Games read a module's schema, so it is always there.
        let is_there = is_module || is_packaged(home, &file) || stays_here && file.starts_with(&workspace);
        let (checked, base) = if is_there { (Checked::ByCompiler, &*out) } else { (Checked::ByWorld, home) };
        Some(SchemaFile { path: relative(base, &file)?, digest: digest::digest(source.text.as_bytes()), checked })
    };
    files.filter_map(check).collect()
}

/// Without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let existing =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    let Some((mut real, rest)) = existing else { return path };
    for part in rest.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
    }
    real
}

/// With `/`, so that it is the same on every system. `None` across drives, or if it is not UTF-8.
fn relative(base: &Path, file: &Path) -> Option<String> {
    let (ups, rest) = base.ancestors().enumerate().find_map(|(ups, it)| Some((ups, file.strip_prefix(it).ok()?)))?;
    let parts = std::iter::repeat_n(Some(".."), ups).chain(rest.iter().map(|part| part.to_str()));
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn is_published(package: &Path, workspace: &Path) -> bool {
    let flag = |directory, keys: &[&str]| in_manifest(directory, |manifest| at(manifest, keys)?.as_bool());
    let publish = match flag(package, &["package", "publish", "workspace"]) {
        Some(_) => flag(workspace, &["workspace", "package", "publish"]),
        None => flag(package, &["package", "publish"]),
    };
    publish != Some(false)
}

/// Whether `cargo package` is sure to take the file along. A pattern with a wildcard leaves that unsure.
fn is_packaged(package: &Path, file: &Path) -> bool {
    let Ok(inner) = file.strip_prefix(package) else { return false };
    let mut folders = inner.ancestors().skip(1).filter(|folder| *folder != Path::new(""));
    let is_hidden = inner.iter().any(|part| part.to_string_lossy().starts_with('.'));
    if is_hidden || folders.any(|folder| package.join(folder).join("Cargo.toml").exists()) {
        return false;
    }
    let is_plain = |pattern: &&str| !pattern.contains(['*', '?', '[', '!']);
    let verdict = in_manifest(package, |manifest| {
        let patterns = |list: &DeValue| -> Option<Vec<PathBuf>> {
            let texts = list.as_array()?.iter().map(|it| it.get_ref().as_str().filter(is_plain));
            texts.map(|text| Some(text?.trim_matches('/').into())).collect()
        };
        match ["include", "exclude"].map(|key| at(manifest, &["package", key])) {
            [Some(include), _] => Some(patterns(include)?.iter().any(|it| inner.starts_with(it))),
            [None, Some(exclude)] => {
                Some(!patterns(exclude)?.iter().any(|it| inner.ancestors().any(|part| part.ends_with(it))))
            }
            [None, None] => Some(true),
        }
    });
    verdict == Some(true)
}
