//! The tests that a change must pass before any of it is made.

use super::schema::{Component, Relation, Schema};
use crate::structure::{Location, Structure};
use crate::{Entity, Error, Kind};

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
        Ok(())
    }
}

#[cold]
fn of_state<S: Schema>(at: Location, component: S::Component) -> Result<(), Error> {
    let data = S::INFO.owner_of(at.table).state_data(component);
    data.map_or(Ok(()), |data| Err(Error::OfState { partition: data.partition.name(), component: component.name() }))
}

fn archetype_name<S: Schema>(at: Location) -> &'static str {
    S::INFO.archetype_at(at.table).name()
}
