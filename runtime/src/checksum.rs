//! Checksums of a world's saved state.
//!
//! Whatever has a name is hashed with it and then added up, so the order of declarations does not matter.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::TypeId;
use core::borrow::Borrow;
use core::fmt;

use crate::Kind;
use crate::encode::{Encode, Hashed, Hasher};
use crate::items::{Description, ItemList, Items, Keeping, Member, Resource};
use crate::storage::{Column, Store};
use crate::structure::TableId;
use crate::world::schema::{Component, Relation, Schema};
use crate::{Constant, Entity, World};

/// A schema whose worlds have a [`checksum`](World::checksum).
#[diagnostic::on_unimplemented(
    message = "this world has no checksum",
    note = "each type of yours in its saved state needs `Hash`, or `Serialize` if the schema has \"save\" or \"prefabs\""
)]
pub trait Checksummed: Items {}

/// The checksum of each part of a world, to find where two worlds differ.
///
/// The parts are the tables (`Fish[Eating]`), the optional components, relations and resources, each under its name,
/// then `(handles)` and `(clock)`. An empty part has checksum 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checksums(pub(crate) Vec<(String, u64)>);

impl Checksums {
    /// The name and checksum of each part.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, checksum)| (name.as_str(), *checksum))
    }

    /// The checksum of the whole world.
    pub fn total(&self) -> u64 {
        self.iter().fold(0, |total, (_, checksum)| total.wrapping_add(checksum))
    }

    /// The name of the first part that differs.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let missing_from = |parts: &'a Self, from: &Self| {
            let filled = parts.0.iter().enumerate().filter(|(_, (_, checksum))| *checksum != 0);
            let mut unmatched = filled.filter(|(at, part)| from.0.get(*at) != Some(part) && !from.0.contains(part));
            unmatched.next().map(|(at, (name, _))| (at, name.as_str()))
        };
        [missing_from(self, other), missing_from(other, self)].into_iter().flatten().min().map(|(_, name)| name)
    }
}

/// For checksums that came from elsewhere, such as another player's machine.
impl FromIterator<(String, u64)> for Checksums {
    fn from_iter<I: IntoIterator<Item = (String, u64)>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}

impl<S: Checksummed> World<S> {
    /// A hash of the simulation's state, which leaves out what is `transient`, `derived` or `constant`.
    ///
    /// It is the same for every layout, vector level and thread count. All NaNs count as one value, and so do 0 and -0.
    pub fn checksum(&self) -> u64 {
        let mut total = 0_u64;
        self.hash_parts(|_, checksum| total = total.wrapping_add(checksum));
        total
    }

    /// The [`checksum`](Self::checksum), table by table.
    pub fn checksums(&self) -> Checksums {
        let mut parts = Vec::new();
        self.hash_parts(|name, checksum| parts.push((name.to_string(), checksum)));
        Checksums(parts)
    }

    fn hash_parts(&self, mut each: impl FnMut(&dyn fmt::Display, u64)) {
        let tables = self.structure.tables();
        let rows = tables.clone().map(|table| self.hash_rows(table)).collect();
        let mut state = Hashing { world: self, tables: rows, others: Vec::new() };
        S::list(&mut state);
        state.others.extend([("(handles)", Some(self.hash_free_handles())), ("(clock)", Some(self.hash_clock()))]);

        let mut part = |name: &dyn fmt::Display, hash: Option<u64>| {
            each(name, hash.map_or(0, |hash| Hasher::named(name).finish_with([hash])));
        };
        for (table, hash) in tables.zip(state.tables) {
            part(&TableName::<S>::of(table), (!self.structure.rows(table).is_empty()).then_some(hash));
        }
        state.others.into_iter().for_each(|(name, hash)| part(&name, hash));
    }

    fn hash_rows(&self, table: TableId) -> u64 {
        let handles = self.structure.table(table).entities().map(Entity::to_bits);
        self.structure.flags(table).iter().fold(Hasher::of(handles), |sum, (partition, states)| {
            let names: Vec<_> = S::INFO.states[*partition].iter().map(|name| Hasher::named(name).finish()).collect();
            let states = states.iter().map(|&state| names[usize::from(state)]);
            sum.wrapping_add(Hasher::named(S::Partition::NAMES[*partition]).finish_with(states))
        })
    }

    fn hash_free_handles(&self) -> u64 {
        let free = self.allocator.free(&self.structure).map(Entity::to_bits);
        Hasher::of(free.chain([self.allocator.issued().into()]))
    }

    pub(crate) fn hash_clock(&self) -> u64 {
        Hasher::of([self.clock.step, self.seed, self.streams])
    }
}

pub(crate) struct TableName<S>(TableId, [S; 0]);

impl<S> TableName<S> {
    pub fn of(table: TableId) -> Self {
        Self(table, [])
    }
}

impl<S: Schema> fmt::Display for TableName<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "[";
        f.write_str(S::INFO.archetype_at(self.0).name())?;
        for state in S::INFO.states_of(self.0) {
            write!(f, "{separator}{state}")?;
            separator = ", ";
        }
        if separator == "[" { Ok(()) } else { f.write_str("]") }
    }
}

/// A checksum in the making.
struct Hashing<'a, S: Schema> {
    world: &'a World<S>,
    tables: Vec<u64>,
    /// `None` for a part that is empty.
    others: Vec<(&'static str, Option<u64>)>,
}

impl<S: Items> ItemList<S> for Hashing<'_, S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        if R::IS_SAVED {
            self.add_component::<K::Value, K>();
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
            self.others.push((member.name, Some(checksum_of::<K>(member.field.0(&self.world.resources)))));
        }
    }

    fn local<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Member<S::Stores, K::Value>) {
        if R::IS_SAVED {
            self.others.push((member.name, Some(checksum_of::<K>(member.field.0(&self.world.stores)))));
        }
    }
}

impl<S: Schema> Hashing<'_, S> {
    fn add_component<C: Component<S>, K: Encode<Value = C>>(&mut self) {
        let (structure, columns) = (&self.world.structure, &C::store(&self.world.stores).columns);
        let named = Hasher::named(C::KIND.name());
        for table in C::REQUIRED_IN.iter() {
            let (column, mut hasher) = (&columns[table.index()], named);
            column.range(0, structure.rows(table).len()).for_each(|value| K::encode(value.borrow(), &mut hasher));
            self.tables[table.index()] = self.tables[table.index()].wrapping_add(hasher.finish());
        }
        if !C::OPTIONAL_IN.is_empty() {
            // No system can see the order of these, so it must not count.
            let indices = structure.optional(C::KIND.index()).entities();
            let values = columns[Store::<S, C>::OPTIONAL_COLUMN].range(0, indices.len());
            let hashes = indices.iter().zip(values).map(|(&index, value)| {
                let mut hasher = named;
                hasher.word(index.into());
                K::encode(value.borrow(), &mut hasher);
                hasher.finish()
            });
            self.others.push((C::KIND.name(), hashes.reduce(u64::wrapping_add)));
        }
    }

    fn add_relation<K: Encode<Value: Relation<S>>>(&mut self) {
        let (graph, payloads) =
            (self.world.structure.graph_of::<S, K::Value>(), K::Value::payloads(&self.world.stores));
        let (mut hasher, mut is_empty) = (Hasher::new(), true);
        for index in 0..self.world.structure.slot_count() as u32 {
            for key in graph.leaving(index) {
                is_empty = false;
                hasher.word(index.into());
                hasher.word(
                    graph.target(key).map(u64::from).or(graph.lost_target(key).map(Entity::to_bits)).unwrap_or(0),
                );
                payloads.get(key).into_iter().for_each(|payload| K::encode(payload, &mut hasher));
            }
            graph.arriving(index).for_each(|key| hasher.word(!u64::from(graph.source(key))));
        }
        self.others.push((<K::Value as Relation<S>>::KIND.name(), (!is_empty).then(|| hasher.finish())));
    }
}

/// The checksum of one value, with codec `K`.
pub fn checksum_of<K: Encode>(value: &K::Value) -> u64 {
    let mut hasher = Hasher::new();
    K::encode(value, &mut hasher);
    hasher.finish()
}

/// The checksum of a constant, which is computed once.
pub fn checksum_of_constant<K: Encode>(constant: &Constant<K::Value>) -> u64 {
    let method = checksum_of::<Hashed<TypeId>>(&TypeId::of::<K>());
    Constant::kept_checksum(constant).get(method as u32, || checksum_of::<K>(constant))
}

impl<S: Items> World<S> {
    /// The checksum of each `constant` resource, by which players can tell that they have the same data. Each is
    /// computed once.
    ///
    /// With "save", every constant has one. Otherwise one is left out if a type of yours in it lacks what a
    /// [`checksum`](Self::checksum) needs.
    pub fn constant_checksums(&self) -> Checksums {
        let mut constants = HashingConstants(&self.resources, Vec::new());
        S::list(&mut constants);
        Checksums(constants.1)
    }
}

struct HashingConstants<'a, Resources>(&'a Resources, Vec<(String, u64)>);

impl<S: Items> ItemList<S> for HashingConstants<'_, S::Resources> {
    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {
        if const { K::SUPPORT.encodes } {
            self.1.push((member.name.into(), checksum_of_constant::<K>(member.field.0(self.0))));
        }
    }
}
