//! The runtime's modules depend one way, in the order in which lib.rs declares them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first word of each path that starts at the crate's root. Comments, tests and what macros expand to are left out.
fn roots(code: &str) -> Vec<String> {
    let lines = code.lines().take_while(|line| *line != "#[cfg(test)]");
    let code =
        Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join(" ").replace("$crate", "");
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    // A macro is exported at the root, wherever it is defined.
    paths.filter_map(|path| words(path).next()).filter(|word| !word.starts_with("__")).map(str::to_owned).collect()
}

#[test]
fn each_module_imports_only_those_declared_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let declared =
        root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules = Vec::from_iter(declared);
    assert_eq!(modules.last(), Some(&"inspect"));

    let mut layers = BTreeMap::from_iter(modules.iter().copied().zip(0..));
    for export in root.split("\npub use ").skip(1) {
        let names = Vec::from_iter(words(export.split(';').next().unwrap()));
        let layer = layers[names[0]];
        names.iter().for_each(|name| _ = layers.entry(name).or_insert(layer));
    }
    let mut imports = 0;
    for (layer, module) in modules.iter().enumerate() {
        for file in sources(&source.join(module)) {
            for name in roots(&fs::read_to_string(&file).unwrap()) {
                assert!(layers.get(name.as_str()).is_some_and(|&it| it <= layer), "{file:?} imports `{name}`");
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

/// Were it otherwise, a game could not turn one feature on and leave the other off.
#[test]
fn snapshots_saves_and_prefabs_do_not_import_each_other() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let features: [&[&str]; 4] = [&["snapshot"], &["save", "replay"], &["prefab", "level"], &["space", "index"]];
    for modules in features {
        let others = Vec::from_iter(features.iter().filter(|&&other| other != modules).copied().flatten());
        for file in modules.iter().flat_map(|module| sources(&source.join(module))) {
            for name in roots(&fs::read_to_string(&file).unwrap()) {
                assert!(!others.contains(&&name.as_str()), "{file:?} imports `{name}`");
            }
        }
    }
}
