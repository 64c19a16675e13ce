//! Levels: many entities in one file, with the pairs and handles among them, and resources.
//!
//! `outline` takes a file apart, and `build` makes values of it for the handles that the entities are about to get.

mod build;
mod error;
mod outline;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use error::LevelError;
use outline::Outline;

use crate::prefab::Prefabs;
use crate::prefab::library::{Library, ReadFile};
use crate::prefab::place::Source;
use crate::{Entity, Reason, World};

/// A level, read from TOML or JSON. It can be [added](World::add_level) any number of times, to any world of its schema.
///
/// - Its `prefabs` can extend each other and files, in any order. A name can be used before the entity that has it.
/// - Pairs are linked in the order of their sources, and a link that would replace an earlier one is an error. What a
///   payload leaves out takes its default.
/// - If the schema has an item called `name` or `prefab`, write `"$name"` or `"$prefab"`.
/// - `"@gate"` is a handle in any component, payload or resource, and stays text where the type has text. Where the
///   schema describes the type, `"gate"` will do, and an `Id<Door>` must name a `Door`.
pub struct LevelFile<S: Prefabs> {
    /// Its own file, and then those of its prefabs.
    sources: Vec<Source>,
    outline: Outline<S>,
}

impl<S: Prefabs> LevelFile<S> {
    /// Reads a level file, whose name ends in `.toml` or `.json`, and the prefab files that it names.
    ///
    /// # Errors
    /// If a file cannot be read or parsed, or has an entity or a link that the schema does not allow.
    #[cfg(feature = "std")]
    pub fn from_file(path: impl AsRef<std::path::Path>) -> Result<Self, LevelError> {
        let (path, file) = (path.as_ref(), path.as_ref().to_string_lossy());
        let bytes = std::fs::read(path).map_err(|error| LevelError::of_file(&file, error))?;
        Self::read(&file, bytes, &mut |prefab| prefab.read_beside(path))
    }

    /// Reads a level that is in memory and names no prefab file. `file` names it in errors, and its ending chooses the
    /// format.
    ///
    /// # Errors
    /// If it cannot be parsed, or has an entity or a link that the schema does not allow.
    pub fn parse(file: &str, contents: impl AsRef<[u8]>) -> Result<Self, LevelError> {
        Self::parse_with(file, contents, |_| Err::<&[u8], _>("`LevelFile::parse` reads no files; use `parse_with`"))
    }

    /// [`parse`](Self::parse), with a function that gives the contents of a prefab file. That is called once for each,
    /// with its name as the level has it. A file that only another extends gets the name that the level would give it.
    ///
    /// # Errors
    /// As for `parse`, or if the function fails.
    pub fn parse_with<B: AsRef<[u8]>, E: fmt::Display>(
        file: &str,
        contents: impl AsRef<[u8]>,
        mut read_prefab: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, LevelError> {
        Self::read(file, contents.as_ref().into(), &mut |prefab| prefab.read_with(&mut read_prefab))
    }

    fn read<'a>(file: &str, bytes: Vec<u8>, read_prefab: &'a mut ReadFile<'a>) -> Result<Self, LevelError> {
        let mut library = Library::new(read_prefab);
        let outline = Outline::read(Source { file: file.into(), bytes }, &mut library);
        let (checked, sources) = (outline.and_then(|outline| outline.check().map(|()| outline)), library.sources);
        checked.map_err(|mistake| mistake.locate(&sources)).map(|outline| Self { sources, outline })
    }
}

impl<S: Prefabs> fmt::Debug for LevelFile<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, entities) = (&self.sources[0].file, self.outline.entities.len());
        f.debug_struct("LevelFile").field("file", file).field("entities", &entities).finish_non_exhaustive()
    }
}

impl<S: Prefabs> World<S> {
    /// Sets a level's resources, and adds its entities to those that the world has. Spawn observers are called once all
    /// are there and linked, with [`Reason::Loaded`].
    ///
    /// A recording repeats a call that an exclusive system makes, and not one from the main loop.
    ///
    /// # Errors
    /// If the value of a resource is wrong. That shows only now, since it is laid over the world's own. The world is
    /// then as it was.
    pub fn add_level(&mut self, level: &LevelFile<S>) -> Result<LevelEntities, LevelError> {
        let entities = self.upcoming(level.outline.entities.len());
        let built = level.outline.build(&entities, Some(&self.resources));
        let built = built.map_err(|mistake| mistake.locate(&level.sources))?;
        built.resources.into_iter().for_each(|assign| assign(&mut self.resources));
        self.add_together(built.members, built.links, Reason::Loaded);
        Ok(LevelEntities { entities, names: built.names })
    }
}

/// The entities that one [`World::add_level`] made. Indexing it by a name that the level lacks panics.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelEntities {
    entities: Vec<Entity>,
    names: BTreeMap<String, Entity>,
}

impl LevelEntities {
    /// All of them, in the order of the file.
    pub fn all(&self) -> &[Entity] {
        &self.entities
    }

    /// The one with this name.
    pub fn get(&self, name: &str) -> Option<Entity> {
        self.names.get(name).copied()
    }

    /// Those that have names, in the order of their names.
    pub fn named(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.names.iter().map(|(name, entity)| (name.as_str(), *entity))
    }
}

impl core::ops::Index<&str> for LevelEntities {
    type Output = Entity;

    #[track_caller]
    fn index(&self, name: &str) -> &Entity {
        let Some(entity) = self.names.get(name) else { panic!("the level has no entity called `{name}`") };
        entity
    }
}
