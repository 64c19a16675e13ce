//! Requested moves that go from one table to another, one after the other, and in which no code of the game's runs.
//!
//! The outcome is that of making them one at a time. But the route is worked out once, and each column is then a short
//! loop whose cache misses overlap.

use super::schema::{ArchetypeOp, BundleIn, Component, ComponentOp, Schema, Visitor};
use super::{World, touch};
use crate::Kind;
use crate::storage::{Moves, NewRow, Touch};
use crate::structure::{Location, TableId};
use crate::system::{Carried, Request};

/// How many requests ahead a slot starts to load.
const AHEAD: usize = 24;

impl<S: Schema> World<S> {
    /// Applies the first of a system's requests, and those after it that are alike, if they are such moves.
    #[inline(always)]
    pub(super) fn move_convoy(&mut self, system: S::System) -> bool {
        let first = self.systems[system.index()].requests.waiting.front();
        let Some(&Request::Move(entity, partition, state, carried, _)) = first else { return false };
        if Self::moves_singly(partition) || carried == Carried::Parked {
            return false;
        }
        let Some(from) = self.structure.locate(entity).map(|at| at.table) else { return false };
        S::with_archetype(S::INFO.archetype_at(from), Convoy { world: self, system, from, partition, state, carried })
    }
}

struct Convoy<'a, S: Schema> {
    world: &'a mut World<S>,
    system: S::System,
    from: TableId,
    partition: S::Partition,
    state: u8,
    carried: Carried,
}

impl<S: Schema> ArchetypeOp<S> for Convoy<'_, S> {
    type Output = bool;

    #[inline]
    fn apply<A: BundleIn<S>>(self) -> bool {
        let Self { world: World { structure, stores, systems, work, .. }, system, from, partition, state, carried } =
            self;
        let info = S::INFO.archetype(A::ARCHETYPE);
        if info.tables.start + 1 == info.tables.end {
            return false;
        }
        let (to, has_values) = (info.table_with(from, partition, state), carried == Carried::InWords);
        let mut data = info.of_states.iter().filter(|data| data.partition == partition);
        if to == from || !data.all(|data| S::with_component(data.component, IsSimple { from, to, has_values })) {
            return false;
        }

        let requests = &mut systems[system.index()].requests;
        let lens = (structure.rows(from).len(), structure.rows(to).len());
        let waiting = requests.waiting.as_slices().0;
        for (position, request) in waiting.iter().enumerate() {
            if let Some(Request::Move(later, ..)) = waiting.get(position + AHEAD) {
                structure.prefetch(later.index);
            }
            let &Request::Move(entity, its_partition, its_state, its_values, _) = request else { break };
            if (its_partition, its_state, its_values) != (partition, state, carried) {
                break;
            }
            let Some(row) = structure.row_in(from, entity) else { break };
            touch::<S>(stores, entity.index, Touch::Moved);
            structure.prefetch_filler(from);
            structure.move_row(Location { table: from, row, index: entity.index }, to, info.bookkeeping);
            work.rows.push(row);
        }

        let moves = Moves { from, to, rows: &work.rows, indices: &structure.rows(to)[lens.1..], lens };
        A::move_rows(stores, moves);
        for data in info.of_states {
            S::with_component(data.component, Depart { stores: &mut **stores, moves });
        }
        for row in lens.1..lens.1 + work.rows.len() {
            if let Some(Request::Move(.., position)) = requests.waiting.pop_front().filter(|_| has_values) {
                let mut arrive = Arrive(&mut **stores, NewRow { table: to, row, is_reserved: false });
                S::read_request(partition, state, &mut requests.words_at(position), &mut arrive);
            }
        }
        work.rows.clear();
        true
    }
}

/// Whether one component of a state needs no default, no drop and no log on this route.
struct IsSimple {
    from: TableId,
    to: TableId,
    has_values: bool,
}

impl<S: Schema> ComponentOp<S> for IsSimple {
    type Output = bool;

    #[inline(always)]
    fn apply<C: Component<S>>(self) -> bool {
        match (C::REQUIRED_IN.contains(self.from), C::REQUIRED_IN.contains(self.to)) {
            (true, true) => !self.has_values,
            (false, true) => self.has_values,
            (true, false) => !core::mem::needs_drop::<C>() && C::REMOVALS.is_none(),
            (false, false) => true,
        }
    }
}

/// Takes the data of a state out of the rows that have left, and along if their new table has it too.
struct Depart<'a, Stores> {
    stores: &'a mut Stores,
    moves: Moves<'a>,
}

impl<S: Schema> ComponentOp<S> for Depart<'_, S::Stores> {
    type Output = ();

    #[inline(always)]
    fn apply<C: Component<S>>(self) {
        match (C::REQUIRED_IN.contains(self.moves.from), C::REQUIRED_IN.contains(self.moves.to)) {
            (true, true) => C::store_mut(self.stores).move_rows(self.moves),
            (true, false) => {
                self.moves.indices.iter().for_each(|&index| touch::<S>(self.stores, index, Touch::Lost(C::INDEX)));
                C::store_mut(self.stores).drop_rows(self.moves);
            }
            (false, _) => {}
        }
    }
}

/// Gives a row the values that came with its move.
struct Arrive<'a, Stores>(&'a mut Stores, NewRow);

impl<S: Schema> Visitor<S> for Arrive<'_, S::Stores> {
    #[inline(always)]
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C> {
        C::store_mut(self.0).push(self.1, value);
        None
    }
}
