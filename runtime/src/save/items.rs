//! The saved items of a schema. Only reading and writing their values is compiled for each type.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::accessor::{Accessor, Assignment};
use crate::checksum::checksum_of;
use crate::codec::{Decode, Fault, Input, Output, Shape};
use crate::encode::Hasher;
use crate::items::{Codec, Description, ItemList, Items, Keeping, Member, Resource, Role};
use crate::storage::{Column, Log, Store};
use crate::structure::{Location, PairKey, Structure, TableId};
use crate::world::default_of;
use crate::world::schema::{Component, Event, Relation, Schema};

/// In place of an entity or a key, for a value that is read and dropped.
pub(super) const NOWHERE: u32 = u32::MAX;

/// The items that saves and recordings hold.
pub(crate) struct SavedItems<S: Schema> {
    pub(crate) components: Vec<ComponentItem<S>>,
    pub(crate) relations: Vec<RelationItem<S>>,
    pub(crate) resources: Vec<ResourceItem<S>>,
    pub(crate) locals: Vec<ValueItem<S::Stores>>,
    pub(super) logs: Vec<LogItem<S>>,
    /// The `transient` inputs, which recordings hold and saves do not.
    pub(crate) transient_inputs: Vec<ResourceItem<S>>,
    pub(crate) input_events: Vec<super::InputEvent<S>>,
    /// The `transient` inputs whose types lack serde's traits.
    pub(crate) unrecordable: Vec<&'static str>,
    /// The events and abstract archetypes, which have no `Kind` to name them.
    pub(super) other_subjects: Vec<&'static str>,
}

/// Reads a value and drops it.
pub(crate) type Skim = fn(&mut Input<'_>) -> Result<(), Fault>;

fn skim<K: Decode>(input: &mut Input<'_>) -> Result<(), Fault> {
    K::decode(input).map(drop)
}

/// Gives the hash of each value in a table, or else of the optional ones, with its entity's index.
type HashColumn<S> = fn(&<S as Schema>::Stores, Option<TableId>, &[u32], &mut dyn FnMut(u32, u64));

pub(crate) struct ComponentItem<S: Schema> {
    pub kind: S::Component,
    pub shape: Shape,
    pub skim: Skim,
    /// Writes the tables' columns in order, and then the optional values.
    pub write: fn(&Structure, &S::Stores, &mut Output),
    pub hash: HashColumn<S>,
    /// Writes the value that a new entity of the archetype gets, and returns whether there is one.
    pub write_default: fn(S::Archetype, &mut Output) -> bool,
    pub read: fn(&mut S::Stores, &mut Structure, SavedColumn<'_>) -> Result<bool, Fault>,
}

/// The saved values of one component.
pub(crate) struct SavedColumn<'a> {
    /// Each has a place for the component, and comes once.
    pub owners: &'a [u32],
    pub bytes: &'a [u8],
    /// For the entities that need a value and have none, in place of the default.
    pub supplied: Option<&'a [u8]>,
}

type ReadPayloads<S> = fn(&mut <S as Schema>::Stores, &[u32], &[u8]) -> Result<(), Fault>;

pub(crate) struct RelationItem<S: Schema> {
    pub kind: S::Relation,
    pub shape: Shape,
    pub skim: Skim,
    pub write: fn(&S::Stores, &[PairKey], &mut Output),
    pub hash: fn(&S::Stores, PairKey, &mut Hasher),
    pub read: ReadPayloads<S>,
}

type Write<T> = Box<dyn Fn(&T, &mut Output) + Send + Sync>;
type HashResource<T> = Box<dyn Fn(&T) -> u64 + Send + Sync>;
type ReadResource<T> = Box<dyn Fn(Option<&[u8]>) -> Result<Assignment<T>, Fault> + Send + Sync>;

pub(crate) type ResourceItem<S> = ValueItem<<S as Schema>::Resources>;

/// One value that is a field of `W`.
pub(crate) struct ValueItem<W> {
    pub name: &'static str,
    pub is_input: bool,
    pub shape: Shape,
    pub skim: Skim,
    pub write: Write<W>,
    pub hash: HashResource<W>,
    /// Writes the default, and returns whether there is one.
    pub write_default: Box<dyn Fn(&mut Output) -> bool + Send + Sync>,
    /// Without bytes it takes the default.
    pub read: ReadResource<W>,
}

impl<W: 'static> ValueItem<W> {
    fn new<K: Decode, Copies>(member: Member<W, K::Value, Copies>) -> Self {
        let Member { name, field: Accessor(get, get_mut), default, is_input, .. } = member;
        Self {
            name,
            is_input,
            shape: K::shape(),
            skim: skim::<K>,
            write: Box::new(move |whole, out| K::encode(get(whole), out)),
            hash: Box::new(move |whole| checksum_of::<K>(get(whole))),
            write_default: Box::new(move |out| default.inspect(|default| K::encode(&default(), out)).is_some()),
            read: Box::new(move |bytes| {
                let value = match bytes {
                    Some(bytes) => Input::whole(bytes, K::decode)?,
                    None => default.ok_or_else(no_default)?(),
                };
                Ok(Box::new(move |whole| *get_mut(whole) = value))
            }),
        }
    }
}

/// Writes the items from a cursor on, and returns the log's start and end.
type WriteLog<T> = Box<dyn Fn(&T, u64, &mut Output) -> (u64, u64)>;
type ReadLog<T> = Box<dyn Fn(&mut T, u64, &[u8]) -> Result<(), Fault>>;

pub(super) struct LogItem<S: Schema> {
    pub position: usize,
    pub name: &'static str,
    pub shape: Shape,
    pub skim: Skim,
    pub write: WriteLog<S::Stores>,
    pub read: ReadLog<S::Stores>,
}

impl<S: super::Saves> SavedItems<S> {
    pub(crate) fn new() -> Self {
        let mut items = Self {
            components: Vec::new(),
            relations: Vec::new(),
            resources: Vec::new(),
            locals: Vec::new(),
            logs: Vec::new(),
            transient_inputs: Vec::new(),
            input_events: Vec::new(),
            unrecordable: Vec::new(),
            other_subjects: S::ABSTRACT_ARCHETYPES.into(),
        };
        S::list(&mut items);
        items
    }
}

impl<S: Items> ItemList<S> for SavedItems<S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        if R::IS_SAVED {
            self.add_component::<K>();
        }
    }

    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        _: Option<fn() -> K::Value>,
    ) {
        if R::IS_SAVED {
            self.add_relation::<K>();
        }
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        if R::IS_SAVED {
            self.resources.push(ValueItem::new::<K, _>(member));
        } else if R::ROLE == Role::Transient && member.is_input {
            match const { K::SUPPORT.decodes } {
                true => self.transient_inputs.push(ValueItem::new::<K, _>(member.or(None))),
                false => self.unrecordable.push(member.name),
            }
        }
    }

    fn local<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Member<S::Stores, K::Value>) {
        if R::IS_SAVED {
            self.locals.push(ValueItem::new::<K, _>(member));
        }
    }

    fn event<K: Description<S, Value: Event<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        let Member { name, field: Accessor(get, get_mut), is_input, .. } = log;
        self.other_subjects.push(name);
        if const { K::SUPPORT.decodes } && is_input {
            self.add_input_event::<K>(K::Value::POSITION, name, Accessor(get, get_mut));
        }
        if R::IS_SAVED {
            self.add_log::<K>(K::Value::POSITION, name, Accessor(get, get_mut));
        }
    }

    fn removals<K: Codec, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        position: usize,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        self.add_log::<K>(position, log.name, log.field);
    }
}

impl<S: Schema> SavedItems<S> {
    fn add_component<K: Decode<Value: Component<S>>>(&mut self) {
        self.components.push(ComponentItem {
            kind: <K::Value as Component<S>>::KIND,
            shape: K::shape(),
            skim: skim::<K>,
            write: |structure, stores, out| {
                for (column, rows) in Store::<S, K::Value>::extents(structure) {
                    K::Value::store(stores).columns[column]
                        .range(0, rows.len())
                        .for_each(|value| K::encode(value.borrow(), out));
                }
            },
            hash: |stores, table, indices, each| {
                let position = table.map_or(Store::<S, K::Value>::OPTIONAL_COLUMN, TableId::index);
                let values = K::Value::store(stores).columns[position].range(0, indices.len());
                for (&index, value) in indices.iter().zip(values) {
                    let mut hasher = Hasher::of_entity(index);
                    K::encode(value.borrow(), &mut hasher);
                    each(index, hasher.finish());
                }
            },
            write_default: |archetype, out| {
                default_of::<S, K::Value>(Some(archetype)).inspect(|value| K::encode(value, out)).is_some()
            },
            read: read_component::<S, K::Value, K>,
        });
    }

    fn add_relation<K: Decode<Value: Relation<S>>>(&mut self) {
        self.relations.push(RelationItem {
            kind: <K::Value as Relation<S>>::KIND,
            shape: K::shape(),
            skim: skim::<K>,
            write: |stores, keys, out| {
                let payloads = keys.iter().filter_map(|&key| K::Value::payloads(stores).get(key));
                payloads.for_each(|payload| K::encode(payload, out));
            },
            hash: |stores, key, hasher| {
                K::Value::payloads(stores).get(key).into_iter().for_each(|payload| K::encode(payload, hasher));
            },
            read: |stores, keys, bytes| {
                let mut input = Input::new(bytes);
                for &key in keys {
                    let payload = K::decode(&mut input)?;
                    if key != NOWHERE {
                        K::Value::payloads_mut(stores).insert(PairKey(key), payload);
                    }
                }
                input.finish()
            },
        });
    }

    /// The names of the resources, and then of the local state. A save holds the two together.
    pub(crate) fn value_names(&self) -> impl Iterator<Item = &'static str> {
        self.resources.iter().map(|item| item.name).chain(self.locals.iter().map(|item| item.name))
    }

    /// Adds the log at this position in the schema's list, whose items have codec `K`.
    fn add_log<K: Decode>(
        &mut self,
        position: usize,
        name: &'static str,
        Accessor(get, get_mut): Accessor<S::Stores, Log<K::Value>>,
    ) {
        self.logs.push(LogItem {
            position,
            name,
            shape: K::shape(),
            skim: skim::<K>,
            write: Box::new(move |stores, cursor, out| {
                let log = get(stores);
                log.unread(cursor).iter().for_each(|item| K::encode(item, out));
                (log.dropped, log.dropped + log.items.len() as u64)
            }),
            read: Box::new(move |stores, count, bytes| {
                let log = get_mut(stores);
                Input::whole(bytes, |input| (0..count).try_for_each(|_| K::decode(input).map(|item| log.push(item))))
            }),
        });
    }
}

fn no_default() -> Fault {
    Fault::new("the save lacks it, and it has no default")
}

/// Returns whether some entity had to do without a saved value.
fn read_component<S: Schema, C: Component<S>, K: Decode<Value = C>>(
    stores: &mut S::Stores,
    structure: &mut Structure,
    saved: SavedColumn<'_>,
) -> Result<bool, Fault> {
    let store: &mut Store<S, C> = C::store_mut(stores);
    let mut input = Input::new(saved.bytes);
    // By entity index: values that come before their row's turn, because the schema has changed.
    let mut early: Vec<Option<Box<C>>> = Vec::new();
    let mut filled_rows = alloc::vec![0; C::REQUIRED_IN.end()];
    for &index in saved.owners {
        let value = K::decode(&mut input)?;
        if index == NOWHERE {
            continue;
        }
        let at = structure.at(index);
        if !C::REQUIRED_IN.contains(at.table) {
            store
                .push_at(Store::<S, C>::optional_place(structure.optional_mut(C::INDEX).insert(index).0, index), value);
        } else if filled_rows[at.table.index()] == at.row as usize {
            store.push(at.into(), value);
            filled_rows[at.table.index()] += 1;
        } else {
            early.resize_with(structure.slot_count(), || None);
            early[index as usize] = Some(Box::new(value));
        }
    }
    input.finish()?;

    let mut filled = false;
    let mut stand_in = |at: Location| {
        filled = true;
        match saved.supplied {
            Some(bytes) => Input::whole(bytes, K::decode),
            None => default_of::<S, C>(Some(S::INFO.archetype_at(at.table))).ok_or_else(no_default),
        }
    };
    for table in C::REQUIRED_IN.iter() {
        for at in structure.table(table).locations().skip(filled_rows[table.index()]) {
            let own = early.get_mut(at.index as usize).and_then(Option::take);
            store.push(at.into(), own.map_or_else(|| stand_in(at), |value| Ok(*value))?);
        }
    }
    for at in Vec::from_iter(structure.flagged_for::<S, C>().filter(|&at| !structure.has::<S, C>(at))) {
        let (value, (row, _)) = (stand_in(at)?, structure.optional_mut(C::INDEX).insert(at.index));
        store.push_at(Store::<S, C>::optional_place(row, at.index), value);
    }
    Ok(filled)
}
