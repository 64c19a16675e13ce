//! Taking a level apart: its entities, what each is made of, and its links. Values are left as they were written.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Kind;
use crate::codec::{Fault, Value, excerpt, named};
use crate::prefab::file_name::FileName;
use crate::prefab::library::{Layer, Library};
use crate::prefab::place::{KeyPath, Mistake, Source};
use crate::prefab::{LevelItems, NAME, Prefabs, own_key};
use crate::renames::{Namespace, item_named, present_name};

pub(super) struct Outline<S: Prefabs> {
    pub prefabs: Vec<Layer>,
    pub entities: Vec<Layer>,
    /// The position of each entity that has a name.
    pub names: BTreeMap<String, usize>,
    /// By source, and each source's as written.
    pub links: Vec<Link<S>>,
    /// Each with its position among the level's items.
    pub resources: Vec<(usize, Value)>,
}

pub(super) struct Link<S: Prefabs> {
    pub place: KeyPath,
    pub relation: S::Relation,
    pub source: usize,
    pub target: usize,
    pub payload: Option<Value>,
}

const ENTITIES: &str = "entities";
const PREFABS: &str = "prefabs";
pub(super) const RESOURCES: &str = "resources";

impl<S: Prefabs> Outline<S> {
    pub fn read(source: Source, library: &mut Library<'_>) -> Result<Self, Mistake> {
        let (top, level) = library.open(source, FileName::default())?;
        // Editors look for `$schema` in JSON files.
        let [entities, prefabs, resources, _] = keys(&top, level, [ENTITIES, PREFABS, RESOURCES, "$schema"])?;
        let mut outline = Self {
            prefabs: Vec::new(),
            entities: Vec::new(),
            names: BTreeMap::new(),
            links: Vec::new(),
            resources: Vec::new(),
        };
        library.add_named::<S>(&top.key(PREFABS), entries(&top.key(PREFABS), prefabs)?)?;
        let entities = match entities.unwrap_or(Value::List(Vec::new())) {
            Value::List(entities) => entities,
            other => {
                return Err(top.key(ENTITIES).fault(other.mismatch("a list, such as `[[entities]]` makes in TOML")));
            }
        };
        for (position, mut entity) in entities.into_iter().enumerate() {
            let place = top.key(ENTITIES).item(position);
            if let Some(name) = own_key::<S>(&mut entity, NAME) {
                outline.add_name(&name).map_err(|fault| place.key(NAME).fault(fault))?;
            }
            outline.entities.push(library.layer::<S>(place, entity)?);
        }
        outline.prefabs = core::mem::take(&mut library.prefabs);
        (0..outline.entities.len()).try_for_each(|source| outline.take_links(source))?;
        outline.add_resources(&top.key(RESOURCES), resources)?;
        Ok(outline)
    }

    /// Names the entity that comes next.
    fn add_name(&mut self, written: &Value) -> Result<(), Fault> {
        let name = written.as_str().filter(|name| !name.is_empty()).ok_or_else(|| written.mismatch("a name"))?;
        if name.starts_with('@') || name.contains(char::is_control) {
            return Err(written.mismatch("a name of one line that does not start with `@`"));
        }
        match self.names.insert(name.into(), self.entities.len()) {
            Some(first) => {
                Err(Fault::new(format_args!("`{}` is called `{}` too", self.entities[first].place, excerpt(name))))
            }
            None => Ok(()),
        }
    }

    /// Takes the keys that are relations out of an entity.
    fn take_links(&mut self, source: usize) -> Result<(), Mistake> {
        let Layer { place, components: Value::Map(entries), .. } = &mut self.entities[source] else { return Ok(()) };
        for (key, written) in core::mem::take(entries) {
            let name = key
                .as_str()
                .filter(|name| ![S::Component::NAMES, S::Partition::NAMES].iter().any(|it| it.contains(name)));
            let Some((name, relation)) =
                name.and_then(|name| Some((name, item_named::<S, _>(Namespace::Relation, name)?)))
            else {
                entries.push((key, written));
                continue;
            };
            let pairs = match written {
                Value::List(pairs) => (0..).map(|position| place.key(name).item(position)).zip(pairs).collect(),
                pair => alloc::vec![(place.key(name), pair)],
            };
            for (place, pair) in pairs {
                let [target, payload] = match pair {
                    Value::Map(_) => keys(&place, pair, ["target", "payload"])?,
                    target => [Some(target), None],
                };
                let target = target.ok_or_else(|| place.mistake("it has no `target`"))?;
                let target = *named(&self.names, &target).map_err(|fault| place.fault(fault))?;
                self.links.push(Link { place, relation, source, target, payload });
            }
        }
        Ok(())
    }

    fn add_resources(&mut self, place: &KeyPath, written: Option<Value>) -> Result<(), Mistake> {
        let known = Vec::from_iter(LevelItems::<S>::new().resources.iter().map(|(name, _)| *name));
        for (name, value) in entries(place, written)? {
            let position = known.iter().position(|known| *known == present_name::<S>(Namespace::Resource, &name));
            if S::CONSTANTS.contains(&present_name::<S>(Namespace::Resource, &name)) {
                return Err(place.key(&name).mistake("it is `constant`, so no level can set it"));
            }
            let unknown = || place.key(&name).fault(Fault::unknown("resource", &name, known.iter().copied()));
            let position = position.ok_or_else(unknown)?;
            if self.resources.iter().any(|(earlier, _)| *earlier == position) {
                return Err(place.key(&name).mistake(format_args!("`{}` is given twice", known[position])));
            }
            self.resources.push((position, value));
        }
        Ok(())
    }
}

/// The entries of a table that may be left out.
fn entries(place: &KeyPath, table: Option<Value>) -> Result<BTreeMap<String, Value>, Mistake> {
    let mut entries = BTreeMap::new();
    match table {
        Some(Value::Map(written)) => {
            for (key, value) in written {
                let key = key.as_str().unwrap_or_default();
                if entries.insert(key.into(), value).is_some() {
                    return Err(place.key(key).mistake("it is given twice"));
                }
            }
        }
        Some(other) => return Err(place.fault(other.mismatch("a table"))),
        None => {}
    }
    Ok(entries)
}

/// The values of a table that has no other keys.
fn keys<const N: usize>(place: &KeyPath, table: Value, known: [&str; N]) -> Result<[Option<Value>; N], Mistake> {
    let mut entries = entries(place, Some(table))?;
    let values = known.map(|key| entries.remove(key));
    match entries.keys().next() {
        Some(stray) => Err(place.key(stray).fault(Fault::unknown("key", stray, known))),
        None => Ok(values),
    }
}
