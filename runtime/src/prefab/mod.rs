//! Prefabs: holders that are written as data.

#[cfg(any(feature = "json", feature = "toml"))]
pub(super) mod file_name;
#[cfg(any(feature = "json", feature = "toml"))]
pub(super) mod formats;
pub(super) mod level_items;
#[cfg(any(feature = "json", feature = "toml"))]
pub(super) mod library;
#[cfg(any(feature = "json", feature = "toml"))]
mod lines;
#[cfg(any(feature = "json", feature = "toml"))]
pub(super) mod place;
mod readers;

use alloc::vec::Vec;

#[cfg(any(feature = "json", feature = "toml"))]
pub use formats::PrefabError;
pub(crate) use level_items::LevelItems;
use serde::{Deserialize, Deserializer};

use crate::Holder;
use crate::Kind;
use crate::codec::{Fault, Names, Value, excerpt};
use crate::renames::{Namespace, Renames, item_named, state_named};
use crate::trees::FindsHandles;
use crate::world::default_value;

/// A schema with the "prefabs" feature.
#[diagnostic::on_unimplemented(
    message = "this schema has no prefabs",
    note = "add \"prefabs\" to `features` under `[world]` in the schema"
)]
pub trait Prefabs: Renames + FindsHandles {}

/// Reads a prefab in any format that describes itself, or as a part of a larger file.
impl<'de, S: Prefabs> Deserialize<'de> for Holder<S> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::of_value(Value::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

/// The keys that are not the schema's. An item of the same name comes first.
const ARCHETYPE: &str = "archetype";
const TAGS: &str = "tags";
const PREFAB: &str = "prefab";
/// The key that an entity of a level has besides.
pub(super) const NAME: &str = "name";

/// Takes out such a key.
fn take_key<S: Prefabs>(prefab: &mut Value, key: &str) -> Option<Value> {
    let is_item = S::Component::NAMES.contains(&key) || S::Partition::NAMES.contains(&key);
    if is_item { None } else { prefab.remove(key) }
}

/// With a `$` before it, the key is safe from an item of the same name.
pub(super) fn own_key<S: Prefabs>(entity: &mut Value, key: &str) -> Option<Value> {
    let plain = |entity| if S::Relation::NAMES.contains(&key) { None } else { take_key::<S>(entity, key) };
    entity.remove(&alloc::format!("${key}")).or_else(|| plain(entity))
}

impl<S: Prefabs> Holder<S> {
    fn of_value(mut prefab: Value) -> Result<Self, Fault> {
        if own_key::<S>(&mut prefab, PREFAB).is_some() {
            return Err(
                Fault::new("`Deserialize` reads no other prefab; use `Holder::from_file` or `parse_with`").at(PREFAB)
            );
        }
        let archetype = take_key::<S>(&mut prefab, ARCHETYPE);
        let mut holder = archetype
            .as_ref()
            .map(Self::of_named)
            .transpose()
            .map_err(|fault| fault.at(ARCHETYPE))?
            .unwrap_or_default();
        holder.lay(prefab, None).map(|()| holder)
    }

    /// Lays a prefab, less its `archetype` and `prefab`, over what it holds.
    pub(super) fn lay(&mut self, mut prefab: Value, names: Names<'_>) -> Result<(), Fault> {
        let tags = take_key::<S>(&mut prefab, TAGS);
        // Editors look for it in JSON files.
        prefab.remove("$schema");
        let Value::Map(mut entries) = prefab else { return Err(prefab.mismatch("a table of components")) };
        let tags = match tags {
            Some(Value::List(tags)) => tags,
            tag => Vec::from_iter(tag),
        };
        for tag in tags {
            let name = tag.as_str().ok_or_else(|| tag.mismatch("the name of a tag").at(TAGS))?;
            if item_named::<S, S::Component>(Namespace::Component, name).is_none() {
                return Err(Fault::unknown("tag", name, S::Component::NAMES.iter().copied()).at(TAGS));
            }
            entries.push((tag, Value::record([])));
        }

        self.leave_first_states(&entries);
        let mut given = Vec::new();
        for (key, value) in entries {
            let key = key.as_str().ok_or_else(|| key.mismatch("the name of a component"))?;
            let item = self.read_entry(key, value, names).map_err(|fault| fault.at(&excerpt(key)))?;
            if given.contains(&item) {
                return Err(Fault::new(format_args!("`{item}` is given twice")).at(key));
            }
            given.push(item);
        }
        Ok(())
    }

    /// Layers that name no state are in the first, whose data goes if these entries name another. That comes before
    /// their own data is read, which must fit. Their mistakes are reported then.
    fn leave_first_states(&mut self, entries: &[(Value, Value)]) {
        for (key, state) in entries {
            if let Some(partition) = key.as_str().and_then(|key| item_named::<S, _>(Namespace::Partition, key))
                && self.states.iter().all(|&(own, _)| own != partition)
                && let Some(state) = state.as_str().and_then(|name| state_named::<S>(partition, name))
                && key.as_str().is_some_and(|key| item_named::<S, S::Component>(Namespace::Component, key).is_none())
            {
                self.put_state(partition, 0);
                self.put_state(partition, state);
            }
        }
    }

    pub(super) fn of_named(archetype: &Value) -> Result<Self, Fault> {
        let name = archetype.as_str().ok_or_else(|| archetype.mismatch("the name of an archetype"))?;
        let unknown =
            || Fault::unknown("archetype that can be spawned called", name, S::Archetype::NAMES.iter().copied());
        item_named::<S, _>(Namespace::Archetype, name).map(Self::of).ok_or_else(unknown)
    }

    /// Returns the present name of the item.
    fn read_entry(&mut self, key: &str, value: Value, names: Names<'_>) -> Result<&'static str, Fault> {
        if let Some(component) = item_named::<S, S::Component>(Namespace::Component, key) {
            return self.read_component(component, value, names).map(|()| component.name());
        }
        if let Some(partition) = item_named::<S, S::Partition>(Namespace::Partition, key) {
            return self.read_state(partition, &value).map(|()| partition.name());
        }
        let known = S::Component::NAMES.iter().chain(S::Partition::NAMES).chain(&[ARCHETYPE, TAGS, PREFAB]);
        if known.clone().any(|known| *known == key) {
            return Err(Fault::new("it is given twice"));
        }
        if S::Relation::NAMES.contains(&key) {
            return Err(Fault::new("a prefab holds no relations; an entity of a level can"));
        }
        if key == "extends" {
            return Err(Fault::new("name the prefab that this extends under `prefab`"));
        }
        Err(match names {
            Some(_) => {
                let known = known.chain(S::Relation::NAMES).chain(&[NAME]);
                Fault::unknown("component, tag, partition or relation", key, known.copied())
            }
            None => Fault::unknown("component, tag or partition", key, known.copied()),
        })
    }

    fn read_component(&mut self, component: S::Component, written: Value, names: Names<'_>) -> Result<(), Fault> {
        let read = readers::reader_of::<S>(component).ok_or_else(readers::lacks_serde)?;
        let value = match self.position(component) {
            Some(position) => read(written, Some(&self.values[position]), names)?,
            None => read(written, default_value::<S>(self.archetype, component).as_ref(), names)?,
        };
        if let Some((archetype, info)) =
            self.archetype.map(|archetype| (archetype.name(), S::INFO.archetype(archetype)))
        {
            let is_required = info.required.contains(&component);
            match value {
                None if is_required => return Err(Fault::new(format_args!("every `{archetype}` has it"))),
                Some(_) if !info.fits(component) => return Err(no_place(archetype)),
                _ => {}
            }
        }
        match value {
            Some(value) => self.insert_value(value),
            None => drop(self.remove_value(component)),
        }
        Ok(())
    }

    fn read_state(&mut self, partition: S::Partition, written: &Value) -> Result<(), Fault> {
        if let Some(archetype) =
            self.archetype.filter(|&archetype| S::INFO.archetype(archetype).storage_of(partition).is_none())
        {
            return Err(no_place(archetype.name()));
        }
        let name = written.as_str().ok_or_else(|| written.mismatch("the name of a state"))?;
        let unknown = || Fault::unknown("state", name, S::INFO.states[partition.index()].iter().copied());
        let state = state_named::<S>(partition, name).ok_or_else(unknown)?;
        self.put_state(partition, state);
        Ok(())
    }
}

fn no_place(archetype: &str) -> Fault {
    Fault::new(format_args!("the archetype `{archetype}` has no place for it"))
}
