//! The content: a folder of prefab files.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use crate::ecs::{Archetype, Holder, Loot};

/// Holders by the stem of their file.
pub struct Prefabs(BTreeMap<String, Holder>);

impl Prefabs {
    /// The folder that comes with the example.
    pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/prefabs");

    /// Reads every TOML and JSON file in a folder.
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let mut files = Vec::new();
        for entry in folder.read_dir().map_err(|error| format!("cannot read `{}`: {error}", folder.display()))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "toml" || extension == "json") {
                files.push((Holder::from_file(&path)?, path));
            }
        }
        Self::of(files)
    }

    /// Those that come with the example, for a target without files.
    pub fn built_in() -> Result<Self, Box<dyn Error>> {
        macro_rules! parsed {
            ($($file:literal),*) => {
                vec![$((Holder::parse($file, include_str!(concat!("../prefabs/", $file)))?, $file.into())),*]
            };
        }
        Self::of(parsed!("imp.json", "sheep.toml", "staff.toml", "wizard.toml", "wool.toml"))
    }

    fn of(files: Vec<(Holder, PathBuf)>) -> Result<Self, Box<dyn Error>> {
        let mut prefabs = BTreeMap::new();
        for (holder, path) in files {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if prefabs.insert(name.clone(), holder).is_some() {
                return Err(format!("two prefabs are called `{name}`").into());
            }
        }
        for (name, holder) in &prefabs {
            if let Some(Loot(loot)) = holder.get().filter(|loot: &&Loot| !prefabs.contains_key(&loot.0)) {
                return Err(format!("the loot of `{name}` is `{loot}`, but no prefab is called that").into());
            }
        }
        Ok(Self(prefabs))
    }

    /// A copy of a prefab, to be filled further and added.
    pub fn holder(&self, name: &str) -> Result<Holder, Box<dyn Error>> {
        Ok(self.0.get(name).ok_or_else(|| format!("no prefab is called `{name}`"))?.try_clone()?)
    }

    pub(crate) fn creatures(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, holder)| holder.archetype() == Some(Archetype::Creature)).map(|(name, _)| &**name)
    }
}
