//! States that need a pair: no entity enters one without the pair, or stays in it once the pair has ended.
//!
//! A pair can end in the middle of a change, so its ends are only noted then. They move once that call or command is done.

use super::World;
use super::schema::{IntoState, Need, OnDespawn, Relation, RelationOp, Schema, StateIn, TakesSource, TakesTarget};
use super::states::Move;
use crate::structure::{Graph, Location, PairKey, Structure};
use crate::system::MoveValues;
use crate::{Entity, Error, Handle, Kind, PairEnd};

impl<S: Schema> Need<S> {
    #[inline]
    pub(crate) fn of(partition: S::Partition, state: u8) -> impl Iterator<Item = &'static Self> {
        S::NEEDS.iter().filter(move |need| (need.partition, need.state) == (partition, state))
    }

    /// `graph` is that of its relation. An orphan has no pair.
    #[inline]
    pub(crate) fn is_met(&self, graph: &Graph, index: u32) -> bool {
        match self.end {
            PairEnd::Source => graph.leaving(index).next().is_some_and(|key| graph.target(key).is_some()),
            PairEnd::Target => graph.is_target(index),
        }
    }
}

impl Structure {
    /// Whether the entity has the pairs that the state needs, apart from those that are `promised`.
    #[inline(always)]
    pub(super) fn check_needs<S: Schema>(
        &self,
        at: Location,
        partition: S::Partition,
        state: u8,
        promised: impl Fn(&Need<S>) -> bool,
    ) -> Result<(), Error> {
        if const { S::NEEDS.is_empty() } {
            return Ok(());
        }
        let unmet = Need::<S>::of(partition, state).find(|need| !(promised(need) || self.meets(at, need)));
        unmet.map_or(Ok(()), |&Need { relation, end, .. }| {
            let (entity, state) = (self.entity(at.index), S::INFO.state_name(partition, state));
            Err(Error::NoPair { entity, state, relation: relation.name(), end })
        })
    }

    #[inline]
    fn meets<S: Schema>(&self, at: Location, need: &Need<S>) -> bool {
        S::HAS_FEED && self.is_mirroring || need.is_met(self.graph(need.relation.index()), at.index)
    }

    /// The state that the entity has to go to, if it lacks a pair that its own needs.
    pub(crate) fn fallback<S: Schema>(&self, at: Location, partition: S::Partition) -> Option<u8> {
        let next = |state| Need::<S>::of(partition, state).find(|it| !self.meets(at, it)).map(|need| need.otherwise);
        core::iter::successors(next(self.state::<S>(at, partition)?), |&state| next(state)).last()
    }
}

impl<S: Schema> World<S> {
    const HAS_NEEDS: bool = !S::NEEDS.is_empty();

    /// [Links](Self::link) a source to a target and [moves](Self::move_to) the source to a state, or does neither.
    ///
    /// # Errors
    /// If the link would fail, or the move after it.
    pub fn link_and_move<R, A: Handle, B: Handle>(
        &mut self,
        source: A,
        payload: R,
        target: B,
        state: impl IntoState<S>,
    ) -> Result<(), Error>
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        self.change(|world| world.apply_link_and_move(source.into(), payload, target.into(), state))
    }

    pub(crate) fn apply_link_and_move<R: Relation<S>, P: IntoState<S>>(
        &mut self,
        source: Entity,
        payload: R,
        target: Entity,
        state: P,
    ) -> Result<(), Error> {
        self.structure.check_link::<S, R>(source, target)?;
        let at = self.structure.check_partition::<S>(source, P::State::KIND)?;
        let is_this_pair = |need: &Need<S>| (need.relation, need.end) == (R::KIND, PairEnd::Source);
        self.structure.check_needs::<S>(at, P::State::KIND, state.state().index() as u8, is_this_pair)?;
        self.put_link(source.index, payload, target.index);
        self.enter(source, state)
    }

    /// Whether some state of the partition needs a pair.
    #[inline(always)]
    pub(super) fn has_needs(partition: S::Partition) -> bool {
        Self::HAS_NEEDS && S::NEEDS.iter().any(|need| need.partition == partition)
    }

    #[inline(always)]
    pub(super) fn is_needed(relation: S::Relation) -> bool {
        Self::HAS_NEEDS && S::NEEDS.iter().any(|need| need.relation == relation)
    }

    /// Makes a change to pairs of `R`, which sets nothing off unless a state needs them.
    #[inline(always)]
    pub(super) fn change_pairs<R: Relation<S>, T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        if Self::is_needed(R::KIND) { self.change(change) } else { change(self) }
    }

    /// Notes the ends of a pair that is about to end.
    #[inline(always)]
    pub(super) fn note_unpaired<R: Relation<S>>(&mut self, key: PairKey) {
        if Self::is_needed(R::KIND) {
            let graph = self.structure.graph_of::<S, R>();
            let ends = graph.target(key).into_iter().flat_map(|target| [graph.source(key), target]);
            self.work.unpaired.extend(ends.map(|end| self.structure.entity(end)));
        }
    }

    /// Moves each entity whose state has lost its pair.
    #[inline(always)]
    pub(super) fn end_unpaired_states(&mut self) {
        if Self::HAS_NEEDS && !self.work.unpaired.is_empty() {
            self.move_unpaired();
        }
    }

    /// Each move may release more pairs, whose ends join the line.
    #[inline(never)]
    fn move_unpaired(&mut self) {
        let mut next = 0;
        while let Some(&entity) = self.work.unpaired.get(next) {
            next += 1;
            let Some(at) = self.structure.locate(entity) else { continue };
            for &(partition, _) in S::INFO.owner_of(at.table).partitions {
                if let Some(state) = self.structure.fallback::<S>(self.structure.at(entity.index), partition) {
                    let moved = self.apply_move(entity, Move::requested(partition, state, MoveValues::None));
                    debug_assert!(moved.is_ok(), "the schema gives a default to the data of such a state");
                }
            }
        }
        self.work.unpaired.clear();
    }

    /// Takes a new entity, of which no observer has heard, out of the states whose pairs it was not given.
    #[inline(always)]
    pub(super) fn start_within_needs(&mut self, entity: Entity, mut at: Location) -> Location {
        if Self::HAS_NEEDS {
            let info = S::INFO.owner_of(at.table);
            for &(partition, _) in info.partitions.iter().filter(|(partition, _)| Self::has_needs(*partition)) {
                if let Some(state) = self.structure.fallback::<S>(at, partition)
                    && self.supply_state_data(info.archetype, Some(at), |it| (it == partition).then_some(state)).is_ok()
                {
                    let left = self.structure.state::<S>(at, partition);
                    at = self.shift(entity, at, partition, state);
                    left.into_iter().for_each(|left| self.release_held_pairs(entity, partition, left, Some(state)));
                }
            }
        }
        at
    }

    /// The same for new entities that are linked only to each other. One may release the pair that another needs.
    pub(super) fn start_all_within_needs(&mut self, entities: &[Entity]) {
        if Self::HAS_NEEDS {
            let earlier = self.work.unpaired.len();
            self.work.unpaired.extend(entities);
            let mut next = earlier;
            while let Some(&entity) = self.work.unpaired.get(next) {
                next += 1;
                self.start_within_needs(entity, self.structure.at(entity.index));
            }
            self.work.unpaired.truncate(earlier);
        }
    }

    /// Unlinks the pairs that the state `left` holds and the `entered` one does not need.
    #[inline(always)]
    pub(super) fn release_held_pairs(
        &mut self,
        entity: Entity,
        partition: S::Partition,
        left: u8,
        entered: Option<u8>,
    ) {
        struct Release<'a, S: Schema>(&'a mut World<S>, Entity, PairEnd);

        impl<S: Schema> RelationOp<S> for Release<'_, S> {
            type Output = ();

            fn apply<R: Relation<S>>(self) {
                match self {
                    Self(world, entity, PairEnd::Source) => {
                        _ = world.remove_leaving::<R>(entity.index, OnDespawn::Release)
                    }
                    Self(world, entity, PairEnd::Target) => world.remove_arriving::<R>(entity, OnDespawn::Release),
                }
            }
        }

        if (const { !any_const!(S::NEEDS, |need| need.holds) }) || S::HAS_FEED && self.structure.is_mirroring {
            return;
        }
        for held in Need::<S>::of(partition, left).filter(|need| need.holds) {
            let mut kept = entered.into_iter().flat_map(|state| Need::<S>::of(partition, state));
            if !kept.any(|need| (need.relation, need.end) == (held.relation, held.end)) {
                S::with_relation(held.relation, Release(self, entity, held.end));
            }
        }
    }
}
