//! Moving entities between the states of a partition.

use alloc::vec::Vec;

use super::World;
use crate::schema::{Component, Kind, Schema, State, StateStorage, StoreOp, Trigger};
use crate::storage::Store;
use crate::structure::{Location, TableId};
use crate::{Entity, Error, NamedQuery, Reason};

impl<S: Schema> World<S> {
    /// The entity's state in partition `P`, if it is alive and has the partition.
    #[inline]
    pub fn state<P: State<Schema = S>>(&self, entity: impl Into<Entity>) -> Option<P> {
        self.structure.state_of(self.structure.locate(entity.into())?)
    }

    /// Moves an entity to a state. If it is there already, nothing happens.
    ///
    /// # Errors
    /// If the entity is dead, or its archetype does not have the partition.
    #[inline]
    pub fn move_to<P: State<Schema = S>>(&mut self, entity: impl Into<Entity>, state: P) -> Result<(), Error> {
        self.apply_move(entity.into(), P::PARTITION, state.index() as u8)?;
        self.settle();
        Ok(())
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

    /// Moves all that a named query matches to a state.
    ///
    /// # Errors
    /// If any one of them cannot move.
    pub fn move_matches<Q: NamedQuery<Schema = S>>(&mut self, state: impl State<Schema = S>) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.move_batch(matches, state)
    }

    #[inline(always)]
    pub(super) fn apply_move(&mut self, entity: Entity, partition: S::Partition, state: u8) -> Result<(), Error> {
        let from = self.structure.check_partition::<S>(entity, partition)?;
        let before = self.observers_of(Trigger::Move, from);
        let mut to = from;
        if let Some(table) = self.set_state(from, partition, state) {
            let archetype = S::INFO.archetype_at(table);
            to = self.structure.move_row::<S>(archetype, from, table);
            S::each_required(
                archetype,
                &mut self.stores,
                &mut Transfer { from: from.table, to: table, rows: &[from.row] },
            );
        }
        self.announce_move(before, entity, to, Reason::Moved);
        Ok(())
    }

    /// Sets a flag, or returns the other table that the row must move to.
    #[inline(always)]
    fn set_state(&mut self, at: Location, partition: S::Partition, state: u8) -> Option<TableId> {
        let info = S::INFO.archetype(S::INFO.archetype_at(at.table));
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
    route: (TableId, TableId),
    rows: Vec<u32>,
}

impl<'a, S: Schema> Mover<'a, S> {
    #[inline(always)]
    pub fn new(world: &'a mut World<S>) -> Self {
        Self { rows: core::mem::take(&mut world.work.rows), route: (TableId(0), TableId(0)), world }
    }

    #[inline(always)]
    pub fn move_to(&mut self, entity: Entity, partition: S::Partition, state: u8) -> Result<(), Error> {
        if World::<S>::has_observers(Trigger::Move) {
            return self.world.apply_move(entity, partition, state);
        }
        let from = self.world.structure.check_partition::<S>(entity, partition)?;
        if let Some(table) = self.world.set_state(from, partition, state) {
            if self.route != (from.table, table) {
                self.move_values();
                self.route = (from.table, table);
            }
            self.world.structure.move_row::<S>(S::INFO.archetype_at(table), from, table);
            self.rows.push(from.row);
        }
        Ok(())
    }

    fn move_values(&mut self) {
        if !self.rows.is_empty() {
            let (from, to) = self.route;
            S::each_required(
                S::INFO.archetype_at(to),
                &mut self.world.stores,
                &mut Transfer { from, to, rows: &self.rows },
            );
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

struct Transfer<'a> {
    from: TableId,
    to: TableId,
    rows: &'a [u32],
}

impl<S: Schema> StoreOp<S> for Transfer<'_> {
    type Output = ();

    #[inline]
    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
        store.transfer_rows(self.from, self.to, self.rows);
    }
}
