//! Reflection: what an inspector or a debugger reads of a world.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use crate::storage::Column;
use crate::structure::{Location, TableId};
use crate::world::schema::{Component, ComponentOp, Relation, RelationOp, Schema};
use crate::world::{World, show};
use crate::{Entity, Kind};

/// The size of one table.
#[non_exhaustive]
pub struct TableStats<S: Schema> {
    /// The archetype of its entities.
    pub archetype: S::Archetype,
    /// The names of the states that it stands for.
    pub states: Vec<&'static str>,
    /// The number of its entities.
    pub rows: usize,
    /// The bytes of one row's columns, not counting what they own on the heap.
    pub row_bytes: usize,
    /// The bytes set aside for its columns, unused capacity included.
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
        self.structure.locate(entity.into()).into_iter().flat_map(move |at| self.components_at(at))
    }

    /// The entity as readable text. For a dead one the text says so.
    pub fn dump(&self, entity: impl Into<Entity>) -> Dump<'_, S> {
        Dump { world: self, entity: entity.into() }
    }

    /// The size of each table, in the order that systems visit them.
    pub fn tables(&self) -> impl Iterator<Item = TableStats<S>> {
        self.structure.tables().map(|table| self.table_stats(table))
    }

    fn table_stats(&self, table: TableId) -> TableStats<S> {
        struct Bytes<'a, Stores>(&'a Stores, TableId);

        impl<S: Schema> ComponentOp<S> for Bytes<'_, S::Stores> {
            type Output = (usize, usize);

            fn apply<C: Component<S>>(self) -> (usize, usize) {
                if !C::REQUIRED_IN.contains(self.1) {
                    return (0, 0);
                }
                (C::Column::ROW_BYTES, C::store(self.0).columns[self.1.index()].allocated_bytes())
            }
        }

        let (info, rows) = (S::INFO.owner_of(table), self.structure.rows(table).len());
        let (mut row_bytes, mut allocated_bytes) = (0, self.structure.allocated_bytes(table));
        for component in S::INFO.columns(table) {
            let (row, allocated) = S::with_component(component, Bytes(&*self.stores, table));
            (row_bytes, allocated_bytes) = (row_bytes + row, allocated_bytes + allocated);
        }
        let states = S::INFO.states_of(table).collect();
        TableStats { archetype: info.archetype, states, rows, row_bytes, allocated_bytes }
    }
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
        for (partition, state) in world.structure.states::<S>(at) {
            write!(f, "\n  {}: {}", partition.name(), S::INFO.state_name(partition, state))?;
        }
        for component in world.components_of(entity) {
            S::with_component(component, Lines { world, at, f })?;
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

impl<S: Schema> ComponentOp<S> for Lines<'_, '_, S> {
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
        let graph = world.structure.graph_of::<S, R>();
        for key in graph.leaving(at.index) {
            f.write_str("\n  ")?;
            match R::ABILITIES.debug.zip(R::payloads(&world.stores).get(key)) {
                Some((debug, payload)) => debug(payload, f)?,
                None => f.write_str(R::KIND.name())?,
            }
            match graph.target(key) {
                Some(target) if R::SYMMETRIC => write!(f, " <-> {}", world.structure.entity(target))?,
                Some(target) => write!(f, " -> {}", world.structure.entity(target))?,
                None => f.write_str(" -> nothing: its target died")?,
            }
        }
        match graph.source_count(at.index) {
            _ if R::SYMMETRIC => Ok(()),
            0 => Ok(()),
            1 => write!(f, "\n  {} <- 1 source", R::KIND.name()),
            count => write!(f, "\n  {} <- {count} sources", R::KIND.name()),
        }
    }
}
