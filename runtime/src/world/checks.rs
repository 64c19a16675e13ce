//! The tests that a change must pass before any of it is made.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::schema::{Component, Relation, Schema};
use crate::structure::{Location, PairKey, Structure};
use crate::{Entity, Error, Kind, PairEnd};

impl Structure {
    #[inline(always)]
    pub(crate) fn check_fits<S: Schema, C: Component<S>>(&self, at: Location) -> Result<(), Error> {
        if C::BY_STATE.contains(at.table) && !self.has::<S, C>(at) {
            return of_state::<S>(at, C::KIND);
        }
        if C::OPTIONAL_IN.contains(at.table) || C::REQUIRED_IN.contains(at.table) {
            return Ok(());
        }
        Err(Error::DoesNotFit { archetype: archetype_name::<S>(at), item: C::KIND.name() })
    }

    #[inline(always)]
    pub(crate) fn check_removable<S: Schema, C: Component<S>>(&self, at: Location) -> Result<(), Error> {
        if C::BY_STATE.contains(at.table) && self.has::<S, C>(at) {
            return of_state::<S>(at, C::KIND);
        }
        if C::REQUIRED_IN.contains(at.table) {
            return Err(Error::Required { archetype: archetype_name::<S>(at), component: C::KIND.name() });
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn check_partition<S: Schema>(
        &self,
        entity: Entity,
        partition: S::Partition,
    ) -> Result<Location, Error> {
        let at = self.check_alive(entity)?;
        match S::INFO.owner_of(at.table).storage_of(partition) {
            Some(_) => Ok(at),
            None => Err(Error::DoesNotFit { archetype: archetype_name::<S>(at), item: partition.name() }),
        }
    }

    #[inline(always)]
    pub(crate) fn check_target<S: Schema, R: Relation<S>>(&self, target: Entity) -> Result<(), Error> {
        let at = self.check_alive(target)?;
        if S::INFO.relation(R::KIND).targets.contains(at.table) {
            return Ok(());
        }
        Err(Error::WrongTarget { relation: R::KIND.name(), archetype: archetype_name::<S>(at) })
    }

    #[inline(always)]
    pub(crate) fn check_link<S: Schema, R: Relation<S>>(&self, source: Entity, target: Entity) -> Result<(), Error> {
        self.check_relink::<S, R>(source, target)?;
        if S::INFO.relation(R::KIND).refuses_taken_sources()
            && self.graph_of::<S, R>().target(PairKey(source.index)).is_some_and(|former| former != target.index)
        {
            return taken::<S, R>(PairEnd::Source, target);
        }
        Ok(())
    }

    /// For a source that gives up whatever pair it has.
    #[inline(always)]
    pub(crate) fn check_relink<S: Schema, R: Relation<S>>(&self, source: Entity, target: Entity) -> Result<(), Error> {
        let (info, relation) = (S::INFO.relation(R::KIND), R::KIND.name());
        let at = self.check_alive(source)?;
        if !info.sources.contains(at.table) {
            return Err(Error::WrongSource { relation, archetype: archetype_name::<S>(at) });
        }
        self.check_target::<S, R>(target)?;
        if source == target {
            return Err(Error::SelfLink { relation, entity: source });
        }
        if info.acyclic && self.graph_of::<S, R>().would_cycle(source.index, target.index) {
            return Err(Error::Cycle { relation, source, target });
        }
        if info.refuses_taken_targets() && self.sources_of::<S, R>(target).any(|rival| rival != source.index) {
            return taken::<S, R>(PairEnd::Target, target);
        }
        Ok(())
    }
}

/// The links that new entities are about to make, in relations with `when_taken = "refuse"`. It is boxed so
/// that any other spawn has nothing to drop.
#[derive(Default)]
pub struct Claims(Option<Box<Claimed>>);

#[derive(Default)]
struct Claimed {
    /// The relation and target of each that the latest entity makes.
    own: Vec<(usize, Entity)>,
    /// Those of the entities before it.
    earlier: BTreeSet<(usize, Entity)>,
}

impl Claims {
    /// Goes on to the next entity.
    #[inline]
    pub(super) fn next_entity(&mut self) {
        if let Some(claimed) = &mut self.0 {
            claimed.earlier.extend(claimed.own.drain(..));
        }
    }

    #[inline(always)]
    pub(super) fn check<S: Schema, R: Relation<S>>(
        &mut self,
        structure: &Structure,
        target: Entity,
    ) -> Result<(), Error> {
        let (info, claim) = (S::INFO.relation(R::KIND), (R::KIND.index(), target));
        if !info.refuses_taken_sources() {
            return Ok(());
        }
        let Claimed { own, earlier } = &mut **self.0.get_or_insert_default();
        if own.iter().any(|&(relation, other)| relation == claim.0 && other != target) {
            return taken::<S, R>(PairEnd::Source, target);
        }
        if info.refuses_taken_targets()
            && (structure.graph_of::<S, R>().is_target(target.index) || earlier.contains(&claim))
        {
            return taken::<S, R>(PairEnd::Target, target);
        }
        own.push(claim);
        Ok(())
    }
}

pub(super) fn taken<S: Schema, R: Relation<S>>(end: PairEnd, target: Entity) -> Result<(), Error> {
    Err(Error::Taken { relation: R::KIND.name(), end, target })
}

#[cold]
fn of_state<S: Schema>(at: Location, component: S::Component) -> Result<(), Error> {
    let data = S::INFO.owner_of(at.table).state_data(component);
    data.map_or(Ok(()), |data| Err(Error::OfState { partition: data.partition.name(), component: component.name() }))
}

fn archetype_name<S: Schema>(at: Location) -> &'static str {
    S::INFO.archetype_at(at.table).name()
}
