//! Moving entities between the states of a partition.

use alloc::vec::Vec;

use super::carry::InTransit;
use super::schema::{ArchetypeOp, BundleIn, Gives, IntoState, Schema, StateIn, StateStorage, Trigger};
use super::{World, touch};
use crate::storage::{Gap, Moves, Touch};
use crate::structure::{Location, TableId};
use crate::system::{MoveValues, Words};
use crate::{Entity, Error, Kind, Reason};

impl<S: Schema> World<S> {
    /// The entity's state in partition `P`, if it is alive and has the partition.
    #[inline]
    pub fn state<P: StateIn<S>>(&self, entity: impl Into<Entity>) -> Option<P> {
        self.structure.state_of::<S, P>(self.structure.locate(entity.into())?.index)
    }

    /// Moves an entity to a state. Values that come with the state replace any that the entity has; other data of the
    /// state carries over, or takes its default. If the entity is there already, it stays.
    ///
    /// # Errors
    /// If the entity is dead, its archetype does not have the partition, or it lacks a pair that the state needs.
    #[inline]
    pub fn move_to<P: IntoState<S>>(&mut self, entity: impl Into<Entity>, state: P) -> Result<(), Error> {
        let entity = entity.into();
        self.change(|world| world.enter(entity, state))
    }

    /// Moves all these entities to a state, with the same outcome as moving them one by one, but sooner.
    ///
    /// # Errors
    /// If any one of them cannot move.
    #[inline]
    pub fn move_batch<P: IntoState<S> + Clone>(
        &mut self,
        entities: impl IntoIterator<Item: Into<Entity>>,
        state: P,
    ) -> Result<(), Error> {
        let number = state.state().index() as u8;
        self.batch(
            entities,
            |world, entity| {
                let at = world.structure.check_partition::<S>(entity, P::State::KIND)?;
                world.structure.check_needs::<S>(at, P::State::KIND, number, |_| false)
            },
            |world, batch| {
                let mut mover = Mover::new(world);
                batch.iter().for_each(|&entity| _ = mover.move_to(entity, Move::to(state.clone())));
            },
        )
    }

    #[inline(always)]
    pub(crate) fn enter(&mut self, entity: Entity, destination: impl IntoState<S>) -> Result<(), Error> {
        self.apply_move(entity, Move::to(destination))
    }

    #[inline(always)]
    pub(crate) fn apply_move(&mut self, entity: Entity, change: Move<S, impl Give<S>>) -> Result<(), Error> {
        let Move { partition, state, .. } = change;
        let from = self.structure.check_partition::<S>(entity, partition)?;
        self.structure.check_needs::<S>(from, partition, state, |_| false)?;
        let is_new = Self::is_watched(partition) && self.structure.state::<S>(from, partition) != Some(state);
        self.supply_move(from, change)?;
        self.leave_states(entity, from, Reason::Moved, |left| is_new && left == partition);
        let before = self.observers_of(Trigger::Move, from);
        let left = if Self::has_needs(partition) { self.structure.state::<S>(from, partition) } else { None };
        let to = self.shift(entity, from, partition, state);
        left.into_iter().for_each(|left| self.release_held_pairs(entity, partition, left, Some(state)));
        self.announce_move(before, entity, to, Reason::Moved, |entered| is_new && entered == partition);
        Ok(())
    }

    /// Changes the state and its data, and tells no one. The values that the state needs are in transit.
    #[inline(always)]
    pub(super) fn shift(&mut self, entity: Entity, from: Location, partition: S::Partition, state: u8) -> Location {
        let route = self.route(from.table, S::INFO.owner_of(from.table).table_with(from.table, partition, state));
        let to = self.set_state(entity, from, (partition, state), route.to);
        if route.from != route.to {
            self.move_values(route, &[from.row]);
        }
        self.drop_state_data(S::INFO.archetype_at(from.table));
        to
    }

    /// Whether something must see the world whole after each move in the partition.
    #[inline(always)]
    pub(super) fn moves_singly(partition: S::Partition) -> bool {
        Self::has_observers(Trigger::Move) || Self::is_watched(partition) || Self::has_needs(partition)
    }

    #[inline(always)]
    pub(crate) fn put_in_transit(&mut self, destination: impl IntoState<S>) {
        destination.unpack(&mut InTransit(&mut *self.stores));
    }

    /// Puts all that a move needs in transit.
    #[inline(always)]
    fn supply_move(&mut self, from: Location, change: Move<S, impl Give<S>>) -> Result<(), Error> {
        let Move { partition, state, give } = change;
        if give(self) {
            return Ok(());
        }
        self.supply_state_data(S::INFO.archetype_at(from.table), Some(from), |own| (own == partition).then_some(state))
    }

    #[inline(always)]
    fn route(&self, from: TableId, to: TableId) -> Moves<'static> {
        Moves {
            from,
            to,
            rows: &[],
            indices: &[],
            lens: (self.structure.rows(from).len(), self.structure.rows(to).len()),
        }
    }

    /// Makes the values follow some rows, which are all that have taken the route since it was made.
    #[inline(always)]
    fn move_values(&mut self, route: Moves<'_>, rows: &[u32]) {
        struct MoveRows<'a, Stores>(&'a mut Stores, Moves<'a>);

        impl<S: Schema> ArchetypeOp<S> for MoveRows<'_, S::Stores> {
            type Output = ();

            #[inline(always)]
            fn apply<A: BundleIn<S>>(self) {
                A::move_rows(self.0, self.1);
            }
        }

        let moves = Moves { rows, indices: &self.structure.rows(route.to)[route.lens.1..], ..route };
        S::with_archetype(S::INFO.archetype_at(moves.to), MoveRows(&mut *self.stores, moves));
    }

    /// Sets a flag, or moves the row to `table` without the values that every state has.
    #[inline(always)]
    fn set_state(
        &mut self,
        entity: Entity,
        from: Location,
        (partition, state): (S::Partition, u8),
        table: TableId,
    ) -> Location {
        let (info, mut to) = (S::INFO.owner_of(from.table), from);
        if S::HAS_FEED && self.structure.state::<S>(from, partition) != Some(state) {
            touch::<S>(&mut self.stores, from.index, Touch::Moved);
        }
        if table != from.table {
            to = self.structure.move_row(from, table, info.bookkeeping);
        } else if info.storage_of(partition) == Some(StateStorage::Flag) {
            self.structure.set_flag(from, partition.index(), state);
        }
        if const { Self::HAS_STATE_DATA } {
            self.carry_state_data(entity, Some(Gap { at: from, last: self.structure.rows(from.table).len() }), to);
        }
        to
    }
}

/// Puts the values of a move in transit, and returns whether it has any.
pub(crate) trait Give<S: Schema>: FnOnce(&mut World<S>) -> bool {}

impl<S: Schema, F: FnOnce(&mut World<S>) -> bool> Give<S> for F {}

/// Where an entity is to go, and with what.
pub(crate) struct Move<S: Schema, G> {
    partition: S::Partition,
    state: u8,
    give: G,
}

impl<S: Schema> Move<S, ()> {
    #[inline(always)]
    fn to<D: IntoState<S>>(destination: D) -> Move<S, impl Give<S>> {
        let (partition, state) = (D::State::KIND, destination.state().index() as u8);
        let give = |world: &mut World<S>| {
            world.put_in_transit(destination);
            !matches!(D::GIVES, Gives::Nothing)
        };
        Move { partition, state, give }
    }

    /// The move of a request.
    #[inline(always)]
    pub(crate) fn requested(partition: S::Partition, state: u8, values: MoveValues<World<S>>) -> Move<S, impl Give<S>> {
        let give = move |world: &mut World<S>| {
            match values {
                MoveValues::None => return false,
                MoveValues::Words(mut words) => {
                    S::read_request(partition, state, &mut Words(&mut words), &mut InTransit(&mut *world.stores));
                }
                MoveValues::Parked(values) => values.apply(world),
            }
            true
        };
        Move { partition, state, give }
    }
}

/// Moves rows in the structure at once, and their values later, column by column. The world is whole again when it is
/// dropped.
pub(super) struct Mover<'a, S: Schema> {
    pub world: &'a mut World<S>,
    /// All but the rows and entities of the moves whose values are still to follow.
    route: Moves<'static>,
    rows: Vec<u32>,
}

impl<'a, S: Schema> Mover<'a, S> {
    #[inline(always)]
    pub fn new(world: &'a mut World<S>) -> Self {
        let route = Moves { from: TableId(0), to: TableId(0), rows: &[], indices: &[], lens: (0, 0) };
        Self { rows: core::mem::take(&mut world.work.rows), route, world }
    }

    #[inline(always)]
    pub fn move_to(&mut self, entity: Entity, change: Move<S, impl Give<S>>) -> Result<(), Error> {
        if World::<S>::moves_singly(change.partition) {
            // This move takes its values at once, from rows that the earlier moves have refilled.
            self.move_values();
            let result = self.world.apply_move(entity, change);
            self.world.end_unpaired_states();
            return result;
        }
        let Move { partition, state, .. } = change;
        let from = self.world.structure.check_partition::<S>(entity, partition)?;
        self.world.supply_move(from, change)?;
        let info = S::INFO.owner_of(from.table);
        let table = info.table_with(from.table, partition, state);
        if table != from.table {
            if self.rows.is_empty() || (self.route.from, self.route.to) != (from.table, table) {
                self.move_values();
                self.route = self.world.route(from.table, table);
            }
            self.rows.push(from.row);
        }
        self.world.set_state(entity, from, (partition, state), table);
        self.world.drop_state_data(info.archetype);
        Ok(())
    }

    fn move_values(&mut self) {
        if !self.rows.is_empty() {
            self.world.move_values(self.route, &self.rows);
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
