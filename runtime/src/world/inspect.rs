//! Reflection: what an inspector or a debugger asks of a world.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use super::World;
use crate::holder::{duplicate, show};
use crate::schema::{Component, Kind, Relation, RelationOp, Schema, TypeOp};
use crate::storage::Column;
use crate::structure::{Location, TableId};
use crate::{Entity, Error};

/// The size of one table.
#[non_exhaustive]
pub struct TableStats<S: Schema> {
    /// The archetype of its entities.
    pub archetype: S::Archetype,
    /// The names of the states that it stands for.
    pub states: Vec<&'static str>,
    /// The number of its entities.
    pub rows: usize,
    /// The bytes of one row's required components, not counting what they own on the heap.
    pub row_bytes: usize,
    /// The bytes set aside for its columns, spare capacity included.
    pub allocated_bytes: usize,
}

impl<S: Schema> fmt::Debug for TableStats<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { archetype, states, rows, row_bytes, allocated_bytes } = self;
        write!(f, "{archetype:?} {states:?}: {rows} rows of {row_bytes} bytes in {allocated_bytes} bytes")
    }
}

/// One entity as text: its archetype, states, components and pairs, a line each.
pub struct Dump<'a, S: Schema> {
    world: &'a World<S>,
    entity: Entity,
}

impl<S: Schema> World<S> {
    /// The entity's archetype, if it is alive.
    pub fn archetype_of(&self, entity: impl Into<Entity>) -> Option<S::Archetype> {
        Some(S::INFO.archetype_at(self.structure.locate(entity.into())?.table))
    }

    /// The components and tags that the entity has, the required ones first.
    pub fn components_of(&self, entity: impl Into<Entity>) -> impl Iterator<Item = S::Component> {
        self.structure.locate(entity.into()).into_iter().flat_map(move |at| {
            let info = S::INFO.archetype(S::INFO.archetype_at(at.table));
            info.required.iter().chain(info.optional).copied().filter(move |&component| self.has_kind(at, component))
        })
    }

    /// A copy of a component that is known only at run time.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component, or the component is not `Clone`.
    pub fn value(&self, entity: impl Into<Entity>, component: S::Component) -> Result<S::Value, Error> {
        struct Duplicate<'a, S: Schema>(&'a World<S>, Entity);

        impl<S: Schema> TypeOp<S> for Duplicate<'_, S> {
            type Output = Result<S::Value, Error>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                duplicate::<S, C>(self.0.try_get::<C>(self.1)?.borrow()).map(C::into_value)
            }
        }

        S::with_type(component, Duplicate(self, entity.into()))
    }

    /// The entity as readable text. For a dead one the text says so.
    pub fn dump(&self, entity: impl Into<Entity>) -> Dump<'_, S> {
        Dump { world: self, entity: entity.into() }
    }

    /// The size of each table, in the order that systems visit them.
    pub fn tables(&self) -> impl Iterator<Item = TableStats<S>> {
        (0..S::INFO.tables.len()).map(|table| self.table_stats(TableId(table as u16)))
    }

    fn table_stats(&self, table: TableId) -> TableStats<S> {
        struct Bytes<'a, Stores>(&'a Stores, TableId);

        impl<S: Schema> TypeOp<S> for Bytes<'_, S::Stores> {
            type Output = (usize, usize);

            fn apply<C: Component<S>>(self) -> (usize, usize) {
                (C::Column::ROW_BYTES, C::store(self.0).columns[self.1.index()].allocated_bytes())
            }
        }

        let (archetype, own) = (S::INFO.archetype_at(table), &self.structure.tables[table.index()]);
        let info = S::INFO.archetype(archetype);
        let states = S::INFO.states_of(table);
        let flags: usize = own.flags.iter().map(|flag| flag.states.capacity()).sum();
        let (mut row_bytes, mut allocated_bytes) = (0, own.entities.capacity() * size_of::<u32>() + flags);
        for &component in info.required {
            let (row, allocated) = S::with_type(component, Bytes(&*self.stores, table));
            (row_bytes, allocated_bytes) = (row_bytes + row, allocated_bytes + allocated);
        }
        TableStats { archetype, states: states.collect(), rows: own.entities.len(), row_bytes, allocated_bytes }
    }

    pub(super) fn has_kind(&self, at: Location, component: S::Component) -> bool {
        S::INFO.archetype(S::INFO.archetype_at(at.table)).required.contains(&component)
            || self.structure.holders[component.index()].row(at.index).is_some()
    }
}

fn state_name<S: Schema>(partition: S::Partition, state: u8) -> &'static str {
    S::INFO.states[partition.index()][usize::from(state)]
}

impl<S: Schema> fmt::Display for Dump<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { world, entity } = *self;
        let at = match world.structure.check_alive(entity) {
            Ok(at) => at,
            Err(dead) => return write!(f, "{dead}"),
        };
        let archetype = S::INFO.archetype_at(at.table);
        write!(f, "{} {entity}", archetype.name())?;
        for (partition, state) in world.states_at(at) {
            write!(f, "\n  {}: {}", partition.name(), state_name::<S>(partition, state))?;
        }
        for component in world.components_of(entity) {
            S::with_type(component, Lines { world, at, f })?;
        }
        S::INFO
            .archetype(archetype)
            .relations
            .iter()
            .try_for_each(|&relation| S::with_relation(relation, Lines { world, at, f }))
    }
}

impl<S: Schema> fmt::Debug for Dump<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct Lines<'a, 'f, S: Schema> {
    world: &'a World<S>,
    at: Location,
    f: &'a mut fmt::Formatter<'f>,
}

impl<S: Schema> TypeOp<S> for Lines<'_, '_, S> {
    type Output = fmt::Result;

    fn apply<C: Component<S>>(self) -> fmt::Result {
        self.f.write_str("\n  ")?;
        let value = C::store(&self.world.stores).get(&self.world.structure, self.at);
        value.map_or(Ok(()), |value| show::<S, C>(value.borrow(), self.f))
    }
}

impl<S: Schema> RelationOp<S> for Lines<'_, '_, S> {
    type Output = fmt::Result;

    fn apply<R: Relation<S>>(self) -> fmt::Result {
        let Self { world, at, f } = self;
        let links = world.structure.links::<S, R>();
        for key in links.leaving(at.index) {
            f.write_str("\n  ")?;
            match R::abilities().debug.zip(R::payloads(&world.stores).get(key)) {
                Some((debug, payload)) => debug(payload, f)?,
                None => f.write_str(R::KIND.name())?,
            }
            match links.target(key) {
                Some(target) => write!(f, " -> {}", world.structure.slots.entity(target))?,
                None => f.write_str(" -> nothing: its target died")?,
            }
        }
        match links.by_target.count(at.index) {
            0 => Ok(()),
            1 => write!(f, "\n  {} <- 1 source", R::KIND.name()),
            count => write!(f, "\n  {} <- {count} sources", R::KIND.name()),
        }
    }
}
