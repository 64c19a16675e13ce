//! Taking a level apart: its entities, what each is made of, and its links. Values are left as they were written.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::{KeyPath, Mistake, Source};
use crate::Kind;
use crate::codec::{Fault, Value, excerpt, named};
use crate::prefab::formats::parse;
use crate::prefab::{ARCHETYPE, LevelItems, NAME, PREFAB, Prefabs, take_key};
use crate::renames::{Namespace, item_named, present_name};

/// Gives a prefab file's name for errors, and its contents.
pub(super) type ReadPrefab<'a> = dyn FnMut(&str) -> (String, Result<Vec<u8>, String>) + 'a;

pub(super) struct Outline<S: Prefabs> {
    pub prefabs: Vec<Layer>,
    /// Each with the position of its prefab.
    pub entities: Vec<(Layer, Option<usize>)>,
    /// The position of each entity that has a name.
    pub names: BTreeMap<String, usize>,
    /// By source, and each source's as written.
    pub links: Vec<Link<S>>,
    /// Each with its position among the level's items.
    pub resources: Vec<(usize, Value)>,
}

/// A prefab, or an entity's own keys.
pub(super) struct Layer {
    pub place: KeyPath,
    pub archetype: Option<Value>,
    pub components: Value,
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
    pub fn read(
        file: &str,
        bytes: &[u8],
        sources: &mut Vec<Source>,
        read_prefab: &mut ReadPrefab<'_>,
    ) -> Result<Self, Mistake> {
        let (top, level) = open(file.into(), bytes.into(), sources)?;
        // Editors look for `$schema` in JSON files.
        let [entities, prefabs, resources, _] = keys(&top, level, [ENTITIES, PREFABS, RESOURCES, "$schema"])?;
        let mut outline = Self {
            prefabs: Vec::new(),
            entities: Vec::new(),
            names: BTreeMap::new(),
            links: Vec::new(),
            resources: Vec::new(),
        };
        let mut prefab_names = BTreeMap::new();
        for (name, prefab) in entries(&top.key(PREFABS), prefabs)? {
            outline.prefabs.push(Layer::new::<S>(top.key(PREFABS).key(&name), prefab));
            prefab_names.insert(name, outline.prefabs.len() - 1);
        }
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
            let prefab = own_key::<S>(&mut entity, PREFAB)
                .map(|name| outline.find_prefab(&place.key(PREFAB), &name, &mut prefab_names, sources, read_prefab));
            outline.entities.push((Layer::new::<S>(place, entity), prefab.transpose()?));
        }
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
                Err(Fault::new(format_args!("`{}` is called `{}` too", self.entities[first].0.place, excerpt(name))))
            }
            None => Ok(()),
        }
    }

    fn find_prefab(
        &mut self,
        place: &KeyPath,
        written: &Value,
        known: &mut BTreeMap<String, usize>,
        sources: &mut Vec<Source>,
        read_prefab: &mut ReadPrefab<'_>,
    ) -> Result<usize, Mistake> {
        let name =
            written.as_str().ok_or_else(|| place.fault(written.mismatch("the name of a prefab or of its file")))?;
        if let Some(&position) = known.get(name) {
            return Ok(position);
        }
        // A file's name has an ending.
        if !name.contains('.') {
            return Err(place.fault(Fault::unknown("prefab", name, known.keys().map(String::as_str))));
        }
        let (file, bytes) = read_prefab(name);
        let bytes =
            bytes.map_err(|error| place.mistake(format_args!("cannot read `{}`: {error}", file.escape_debug())))?;
        let (top, prefab) = open(file, bytes, sources)?;
        self.prefabs.push(Layer::new::<S>(top, prefab));
        known.insert(name.into(), self.prefabs.len() - 1);
        Ok(self.prefabs.len() - 1)
    }

    /// Takes the keys that are relations out of an entity.
    fn take_links(&mut self, source: usize) -> Result<(), Mistake> {
        let Layer { place, components: Value::Map(entries), .. } = &mut self.entities[source].0 else { return Ok(()) };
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

impl Layer {
    fn new<S: Prefabs>(place: KeyPath, mut written: Value) -> Self {
        Self { place, archetype: take_key::<S>(&mut written, ARCHETYPE), components: written }
    }
}

/// With a `$` before it, the key is safe from an item of the same name.
fn own_key<S: Prefabs>(entity: &mut Value, key: &str) -> Option<Value> {
    let plain = |entity| if S::Relation::NAMES.contains(&key) { None } else { take_key::<S>(entity, key) };
    entity.remove(&format!("${key}")).or_else(|| plain(entity))
}

fn open(file: String, bytes: Vec<u8>, sources: &mut Vec<Source>) -> Result<(KeyPath, Value), Mistake> {
    let (top, parsed) = (KeyPath::top(sources.len()), parse(&file, &bytes));
    sources.push(Source { file, bytes });
    parsed.map_err(|fault| top.fault(fault)).map(|value| (top, value))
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
