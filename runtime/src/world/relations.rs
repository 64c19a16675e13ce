//! Linking and unlinking, and what becomes of pairs when an end goes.

use alloc::vec::Vec;

use super::World;
use crate::schema::{
    Cardinality, Kind, OnDespawn, Relation, RelationOp, Schema, TakesSource, TakesTarget, ToOne, Watch,
};
use crate::structure::{Location, PairKey};
use crate::{Entity, Error, Handle, NamedQuery, Related, RelatedMut};

impl<S: Schema> World<S> {
    /// All that can be read of a relation: payloads, ancestors, descendants, orphans and counts.
    #[inline(always)]
    pub fn relation<R: Relation<S>>(&self) -> Related<'_, S, R> {
        Related::new(&self.structure, R::payloads(&self.stores))
    }

    /// A relation whose payloads can be edited.
    #[inline(always)]
    pub fn relation_mut<R: Relation<S>>(&mut self) -> RelatedMut<'_, S, R> {
        RelatedMut::new(&self.structure, R::payloads_mut(&mut self.stores))
    }

    /// The source's target.
    #[inline(always)]
    pub fn target<R: ToOne<S>>(&self, source: impl Into<Entity>) -> Option<R::Target> {
        self.relation::<R>().target(source)
    }

    /// The source's targets, in link order.
    #[inline(always)]
    pub fn targets<R: Relation<S>>(&self, source: impl Into<Entity>) -> impl Iterator<Item = R::Target> {
        self.relation::<R>().targets(source)
    }

    /// The target's sources, in link order.
    #[inline(always)]
    pub fn sources<R: Relation<S>>(&self, target: impl Into<Entity>) -> impl Iterator<Item = R::Source> {
        self.relation::<R>().sources(target)
    }

    /// Every pair as source, target and payload. See [`Related::pairs`].
    #[inline(always)]
    pub fn pairs<R: Relation<S>>(&self) -> impl Iterator<Item = (R::Source, R::Target, &R)> {
        self.relation::<R>().pairs()
    }

    /// Links a source to a target. If they are a pair already, only the payload is replaced. An end that takes one pair
    /// loses its former one, with no cascade.
    ///
    /// # Errors
    /// If an end is dead or of the wrong archetype, the two are one entity, or the link would close a cycle.
    #[inline]
    pub fn link<R, A: Handle, B: Handle>(&mut self, source: A, payload: R, target: B) -> Result<(), Error>
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        self.apply_link(source.into(), payload, target.into())
    }

    /// Links all these sources to one target, each with a copy of the payload.
    ///
    /// # Errors
    /// If any one link would fail.
    pub fn link_batch<R, A: Handle, B: Handle>(
        &mut self,
        sources: impl IntoIterator<Item = A>,
        payload: R,
        target: B,
    ) -> Result<(), Error>
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B> + Clone,
    {
        let target = target.into();
        self.batch(
            sources,
            |world, source| world.structure.check_link::<S, R>(source, target),
            |world, batch| batch.iter().for_each(|source| world.put_link(source.index, payload.clone(), target.index)),
        )
    }

    /// Links all that a named query matches to one target.
    ///
    /// # Errors
    /// If any one link would fail.
    pub fn link_matches<Q: NamedQuery<Schema = S>>(
        &mut self,
        payload: impl Relation<S> + TakesSource<S, Entity> + TakesTarget<S, Entity> + Clone,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.link_batch(matches.into_iter().map(Into::<Entity>::into), payload, target.into())
    }

    /// Points a source's pair, or its orphan, at another target, keeping the payload. The former pair counts as removed.
    ///
    /// # Errors
    /// If the source has no pair, or the link would fail.
    pub fn retarget<R: ToOne<S> + Clone>(
        &mut self,
        source: impl Into<Entity>,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        RelationOp::<S>::apply::<R>(Retarget { world: self, source: source.into(), target: target.into() })
    }

    /// Retargets all these sources to one target.
    ///
    /// # Errors
    /// If that would fail for any one of them.
    pub fn retarget_batch<R: ToOne<S> + Clone>(
        &mut self,
        sources: impl IntoIterator<Item: Into<Entity>>,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let target = target.into();
        self.batch(
            sources,
            |world, source| world.check_retarget::<R>(source, target).map(drop),
            |world, batch| batch.iter().for_each(|&source| _ = world.retarget::<R>(source, target)),
        )
    }

    /// Retargets all that a named query matches to one target.
    ///
    /// # Errors
    /// If that would fail for any one of them.
    pub fn retarget_matches<Q: NamedQuery<Schema = S>, R: ToOne<S> + Clone>(
        &mut self,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.retarget_batch::<R>(matches, target)
    }

    /// Removes a pair, with no cascade, and returns whether there was one.
    ///
    /// # Errors
    /// If an end is dead.
    #[inline]
    pub fn unlink<R: Relation<S>>(
        &mut self,
        source: impl Into<Entity>,
        target: impl Into<Entity>,
    ) -> Result<bool, Error> {
        let (source, target) = (self.structure.check_alive(source.into())?, self.structure.check_alive(target.into())?);
        let key = self.structure.links::<S, R>().find(source.index, target.index);
        Ok(key.map(|key| self.remove_pair::<R>(key)).is_some())
    }

    /// Removes all of a source's pairs, or its orphan, with no cascade, and returns how many there were.
    ///
    /// # Errors
    /// If the source is dead.
    pub fn unlink_all<R: Relation<S>>(&mut self, source: impl Into<Entity>) -> Result<usize, Error> {
        let source = self.structure.check_alive(source.into())?;
        Ok(self.remove_leaving::<R>(source.index, OnDespawn::Release))
    }

    fn check_retarget<R: Relation<S>>(&self, source: Entity, target: Entity) -> Result<&R, Error> {
        self.structure.check_link::<S, R>(source, target)?;
        R::payloads(&self.stores)
            .get(PairKey(source.index))
            .ok_or(Error::Missing { entity: source, component: R::KIND.name() })
    }

    #[inline]
    pub(super) fn apply_link<R: Relation<S>>(
        &mut self,
        source: Entity,
        payload: R,
        target: Entity,
    ) -> Result<(), Error> {
        self.structure.check_link::<S, R>(source, target)?;
        self.put_link(source.index, payload, target.index);
        Ok(())
    }

    /// The link must have passed its checks.
    #[inline(always)]
    pub(crate) fn put_link<R: Relation<S>>(&mut self, source: u32, payload: R, target: u32) {
        let (links, cardinality) = (self.structure.links::<S, R>(), S::INFO.relation(R::KIND).cardinality);
        let is_free = match cardinality {
            Cardinality::ManyToOne => !links.is_used(PairKey(source)),
            Cardinality::OneToOne => !links.is_used(PairKey(source)) && links.by_target.is_empty(target),
            Cardinality::ManyToMany => links.find(source, target).is_none(),
        };
        if !is_free {
            return self.replace_link(source, payload, target);
        }
        let key = self.structure.links[R::KIND.index()].insert(source, target);
        R::payloads_mut(&mut self.stores).insert(key, payload);
    }

    #[inline(never)]
    fn replace_link<R: Relation<S>>(&mut self, source: u32, payload: R, target: u32) {
        let links = self.structure.links::<S, R>();
        if let Some(key) = links.find(source, target) {
            if let Some(mut old) = R::payloads_mut(&mut self.stores).get_mut(key) {
                *old = payload;
            }
            return;
        }
        let rival =
            links.arriving(target).next().filter(|_| S::INFO.relation(R::KIND).cardinality == Cardinality::OneToOne);
        let former = [links.leaving(source).next(), rival].map(|key| key.and_then(|key| self.remove_pair::<R>(key)));
        let key = self.structure.links[R::KIND.index()].insert(source, target);
        R::payloads_mut(&mut self.stores).insert(key, payload);
        drop(former);
    }

    /// Returns the payload, to be dropped, unless the log of removals keeps it.
    #[inline]
    fn remove_pair<R: Relation<S>>(&mut self, key: PairKey) -> Option<R> {
        let (links, slots) = (&mut self.structure.links[R::KIND.index()], &self.structure.slots);
        let payload = R::payloads_mut(&mut self.stores).discard(key, || {
            let source = slots.entity(links.source(key));
            let target = links.target(key).map(|target| slots.entity(target)).or(links.lost_target(key));
            (source, target.unwrap_or(source))
        });
        links.remove(key);
        payload
    }

    #[inline(always)]
    fn remove_leaving<R: Relation<S>>(&mut self, source: u32, policy: OnDespawn) -> usize {
        let remove = |world: &mut Self, key| {
            if policy == OnDespawn::Cascade
                && let Some(target) = world.structure.links::<S, R>().target(key)
            {
                world.work.doomed.push(world.structure.slots.entity(target));
            }
            world.remove_pair::<R>(key);
        };
        if S::INFO.relation(R::KIND).cardinality != Cardinality::ManyToMany {
            let is_source = self.structure.links::<S, R>().is_used(PairKey(source));
            if is_source {
                remove(self, PairKey(source));
            }
            return usize::from(is_source);
        }
        let mut keys = core::mem::take(&mut self.work.keys);
        keys.extend(self.structure.links::<S, R>().leaving(source));
        let count = keys.len();
        keys.drain(..).for_each(|key| remove(self, key));
        self.work.keys = keys;
        count
    }

    /// A short loop for each job overlaps more cache misses than one long loop would.
    #[inline]
    fn remove_arriving<R: Relation<S>>(&mut self, target: Entity, policy: OnDespawn) {
        let (links, slots) = (&mut self.structure.links[R::KIND.index()], &self.structure.slots);
        let payloads = R::payloads_mut(&mut self.stores);
        let many_to_many = S::INFO.relation(R::KIND).cardinality == Cardinality::ManyToMany;
        if policy == OnDespawn::Keep {
            self.work.keys.extend(links.arriving(target.index));
            links.remove_arriving(target.index, many_to_many);
            for key in self.work.keys.drain(..) {
                links.orphan(key.0, target);
                payloads.marks.mark_beside(R::WATCHERS, Watch::Changed, key.0);
            }
            return;
        }
        if policy == OnDespawn::Cascade {
            let sources = links.arriving(target.index).map(|key| links.source_as(key, many_to_many));
            sources.for_each(|source| self.work.doomed.push(slots.entity(source)));
        }
        // A payload's `Drop` may panic, so none runs until the list is gone.
        let mut discarded = Vec::new();
        for key in links.arriving(target.index) {
            let payload = payloads.discard(key, || (slots.entity(links.source(key)), target));
            discarded.extend(payload.filter(|_| core::mem::needs_drop::<R>()));
        }
        links.remove_arriving(target.index, many_to_many);
    }

    /// Applies each relation's policies to the pairs of an entity that is about to die.
    #[inline(always)]
    pub(super) fn release_pairs(&mut self, entity: Entity, at: Location) {
        struct Release<'a, S: Schema>(&'a mut World<S>, Entity, Location);

        impl<S: Schema> RelationOp<S> for Release<'_, S> {
            type Output = ();

            #[inline(always)]
            fn apply<R: Relation<S>>(self) {
                let (Self(world, entity, at), info) = (self, S::INFO.relation(R::KIND));
                if info.sources.contains(at.table) {
                    world.remove_leaving::<R>(entity.index, info.on_source_despawn);
                }
                if info.targets.contains(at.table) && !world.structure.links::<S, R>().by_target.is_empty(entity.index)
                {
                    world.remove_arriving::<R>(entity, info.on_target_despawn);
                }
            }
        }

        if !S::INFO.relations.is_empty() {
            for &relation in S::INFO.archetype(S::INFO.archetype_at(at.table)).relations {
                S::with_relation(relation, Release(self, entity, at));
            }
        }
    }

    /// Removes the pairs that an entity could not have as another archetype.
    pub(super) fn release_misfit_pairs(&mut self, entity: Entity, at: Location, archetype: S::Archetype) {
        struct Release<'a, S: Schema>(&'a mut World<S>, Entity, S::Archetype);

        impl<S: Schema> RelationOp<S> for Release<'_, S> {
            type Output = ();

            fn apply<R: Relation<S>>(self) {
                let (Self(world, entity, archetype), info) = (self, S::INFO.relation(R::KIND));
                let table = S::INFO.archetype(archetype).tables.first();
                if !info.sources.contains(table) {
                    world.remove_leaving::<R>(entity.index, OnDespawn::Release);
                }
                if !info.targets.contains(table) {
                    world.remove_arriving::<R>(entity, OnDespawn::Release);
                }
            }
        }

        for &relation in S::INFO.archetype(S::INFO.archetype_at(at.table)).relations {
            S::with_relation(relation, Release(self, entity, archetype));
        }
    }
}

pub(super) struct Retarget<'a, S: Schema> {
    pub world: &'a mut World<S>,
    pub source: Entity,
    pub target: Entity,
}

impl<S: Schema> RelationOp<S> for Retarget<'_, S> {
    type Output = Result<(), Error>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        let payload = self.world.check_retarget::<R>(self.source, self.target)?;
        let clone = R::abilities().clone.ok_or(Error::NotClone { component: R::KIND.name() })?;
        self.world.put_link(self.source.index, clone(payload), self.target.index);
        Ok(())
    }
}
