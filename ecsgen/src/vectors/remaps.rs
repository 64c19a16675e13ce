//! Undoes `--remap-path-prefix`, so that a path in the IR leads to its file.
//!
//! Cargo puts the game's flags after this command's, where they cannot be overridden, and does not tell them. So this
//! gathers them from every place that Cargo reads. One that is not in force does no harm, as it leads to no file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

const FLAG: &str = "--remap-path-prefix";

#[derive(Clone, Default)]
pub struct Remaps {
    /// Each real prefix, and what stands for it.
    prefixes: Vec<(PathBuf, PathBuf)>,
}

impl Remaps {
    /// The remaps of a build that starts in `package`, with these options for Cargo.
    pub fn of_build(package: &Path, workspace: &Path, options: &[String]) -> Self {
        let mut flags = Vec::new();
        for (name, value) in env::vars_os().filter(|(name, _)| name.to_string_lossy().ends_with("RUSTFLAGS")) {
            let separator = if name == "CARGO_ENCODED_RUSTFLAGS" { '\x1f' } else { ' ' };
            flags.extend(value.to_string_lossy().split(separator).filter(|it| !it.is_empty()).map(str::to_owned));
        }
        let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
        let folders = package.ancestors().map(|it| it.join(".cargo")).chain(home);
        let files = folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name)));
        let options = options.iter().map(|option| option.trim_start_matches("--config="));
        let files = files.chain(options.clone().map(|option| package.join(option)));
        for text in files.filter_map(|file| fs::read_to_string(file).ok()).chain(options.map(str::to_owned)) {
            if let Ok(table) = DeTable::parse(&text) {
                add_flags(&DeValue::Table(table.into_inner()), &mut flags);
            }
        }
        let joined = flags.iter().filter_map(|flag| flag.strip_prefix(FLAG)?.strip_prefix('='));
        let apart = flags.windows(2).filter(|pair| pair[0] == FLAG).map(|pair| pair[1].as_str());
        // The compiler runs in the workspace, and `trim-paths` makes that `.`.
        let pairs = joined.chain(apart).filter_map(|pair| pair.rsplit_once('=')).chain([("", "."), ("", "")]);
        let mut prefixes = Vec::from_iter(pairs.map(|(real, shown)| (workspace.join(real), PathBuf::from(shown))));
        prefixes.sort_by_key(|(_, shown)| std::cmp::Reverse(shown.iter().count()));
        Self { prefixes }
    }

    /// The file that the IR shows under this path, if there is one.
    pub fn real_path(&self, shown: &Path) -> Option<PathBuf> {
        let mut paths =
            self.prefixes.iter().filter_map(|(real, prefix)| Some(real.join(shown.strip_prefix(prefix).ok()?)));
        paths.find(|path| path.is_file())
    }
}

/// Adds those under each `rustflags` of a configuration.
fn add_flags(table: &DeValue, flags: &mut Vec<String>) {
    for (key, value) in table.as_table().into_iter().flatten() {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("rustflags", DeValue::String(text)) => flags.extend(text.split_whitespace().map(str::to_owned)),
            ("rustflags", DeValue::Array(list)) => {
                flags.extend(list.iter().filter_map(|flag| Some(flag.get_ref().as_str()?.to_owned())));
            }
            (_, inner) => add_flags(inner, flags),
        }
    }
}
