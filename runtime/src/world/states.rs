//! Moving entities between the states of a partition.

use alloc::vec::Vec;

use super::World;
use super::schema::{ArchetypeOp, Bundle, Schema, State, StateStorage, Trigger};
use crate::storage::Moves;
use crate::structure::{Location, TableId};
use crate::{Entity, Error, Kind, Reason};

impl<S: Schema> World<S> {
    /// The entity's state in partition `P`, if it is alive and has the partition.
    #[inline]
    pub fn state<P: State<Schema = S>>(&self, entity: impl Into<Entity>) -> Option<P> {
        self.structure.state_of(self.structure.locate(entity.into())?.index)
    }

    /// Moves an entity to a state. If it is there already, nothing happens.
    ///
    /// # Errors
    /// If the entity is dead, or its archetype does not have the partition.
    #[inline]
    pub fn move_to<P: State<Schema = S>>(&mut self, entity: impl Into<Entity>, state: P) -> Result<(), Error> {
        let entity = entity.into();
        self.change(|world| world.apply_move(entity, P::PARTITION, state.index() as u8))
    }

    /// Moves all these entities to a state, with the same outcome as moving them one by one, but sooner.
    ///
    /// # Errors
    /// If any one of them cannot move.
    #[inline]
    pub fn move_batch<P: State<Schema = S>>(
        &mut self,
        entities: impl IntoIterator<Item: Into<Entity>>,
        state: P,
    ) -> Result<(), Error> {
        self.batch(
            entities,
            |world, entity| world.structure.check_partition::<S>(entity, P::PARTITION).map(drop),
            |world, batch| {
                let mut mover = Mover::new(world);
                batch.iter().for_each(|&entity| _ = mover.move_to(entity, P::PARTITION, state.index() as u8));
            },
        )
    }

    #[inline(always)]
    pub(crate) fn apply_move(&mut self, entity: Entity, partition: S::Partition, state: u8) -> Result<(), Error> {
        let from = self.structure.check_partition::<S>(entity, partition)?;
        let before = self.observers_of(Trigger::Move, from);
        let mut to = from;
        if let Some(table) = self.set_state(from, partition, state) {
            let route = self.route(from.table, table);
            to = self.structure.move_row(from, table, S::INFO.owner_of(table).upkeep);
            self.move_values(Moves { rows: &[from.row], ..route });
        }
        self.announce_move(before, entity, to, Reason::Moved);
        Ok(())
    }

    #[inline(always)]
    fn route(&self, from: TableId, to: TableId) -> Moves<'static> {
        Moves { from, to, rows: &[], lens: (self.structure.rows(from).len(), self.structure.rows(to).len()) }
    }

    #[inline(always)]
    fn move_values(&mut self, moves: Moves<'_>) {
        struct MoveRows<'a, Stores>(&'a mut Stores, Moves<'a>);

        impl<S: Schema> ArchetypeOp<S> for MoveRows<'_, S::Stores> {
            type Output = ();

            #[inline(always)]
            fn apply<A: Bundle<Schema = S>>(self) {
                A::move_rows(self.0, self.1);
            }
        }

        S::with_archetype(S::INFO.archetype_at(moves.to), MoveRows(&mut *self.stores, moves));
    }

    /// Sets a flag, or returns the other table that the row must move to.
    #[inline(always)]
    fn set_state(&mut self, at: Location, partition: S::Partition, state: u8) -> Option<TableId> {
        let info = S::INFO.owner_of(at.table);
        if info.storage_of(partition) == Some(StateStorage::Flag) {
            self.structure.set_flag(at, partition.index(), state);
            return None;
        }
        Some(info.table_with(at.table, partition, state)).filter(|&table| table != at.table)
    }
}

/// Moves rows in the structure at once, and their values later, column by column. The world is whole again when it is
/// dropped.
pub(super) struct Mover<'a, S: Schema> {
    pub world: &'a mut World<S>,
    /// All but the rows of the moves whose values are still to follow.
    route: Moves<'static>,
    rows: Vec<u32>,
}

impl<'a, S: Schema> Mover<'a, S> {
    #[inline(always)]
    pub fn new(world: &'a mut World<S>) -> Self {
        let route = Moves { from: TableId(0), to: TableId(0), rows: &[], lens: (0, 0) };
        Self { rows: core::mem::take(&mut world.work.rows), route, world }
    }

    #[inline(always)]
    pub fn move_to(&mut self, entity: Entity, partition: S::Partition, state: u8) -> Result<(), Error> {
        if World::<S>::has_observers(Trigger::Move) {
            return self.world.apply_move(entity, partition, state);
        }
        let from = self.world.structure.check_partition::<S>(entity, partition)?;
        if let Some(table) = self.world.set_state(from, partition, state) {
            if (self.route.from, self.route.to) != (from.table, table) {
                self.move_values();
                self.route = self.world.route(from.table, table);
            }
            self.world.structure.move_row(from, table, S::INFO.owner_of(table).upkeep);
            self.rows.push(from.row);
        }
        Ok(())
    }

    fn move_values(&mut self) {
        if !self.rows.is_empty() {
            self.world.move_values(Moves { rows: &self.rows, ..self.route });
            self.rows.clear();
        }
    }
}

impl<S: Schema> Drop for Mover<'_, S> {
    fn drop(&mut self) {
        self.move_values();
        self.world.work.rows = core::mem::take(&mut self.rows);
    }
}
