//! Linking and unlinking, and what becomes of pairs when an end goes.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::checks::taken;
use super::schema::{Cardinality, OnDespawn, Relation, RelationOp, Schema, TakesSource, TakesTarget, ToOne};
use super::{World, touch};
use crate::storage::{Mark, RemovedPair, Touch, Watch};
use crate::structure::{Location, PairKey, Structure, TableId};
use crate::{Entity, Error, Handle, Kind, PairEnd};

impl<S: Schema> World<S> {
    /// Links a source to a target. If they are a pair already, only the payload is replaced. An end that takes one pair
    /// loses its former one, with no cascade, unless the relation has `when_taken = "refuse"`.
    ///
    /// With `"refuse"`, an end is taken if it takes one pair and has another: the source in a to-one relation, and the
    /// target too in a one-to-one relation. An orphan is not taken. A command that spawns with a refused link goes
    /// ahead without the link.
    ///
    /// # Errors
    /// If an end is dead or of the wrong archetype, the two are one entity, the link would close a cycle, or an end is
    /// [taken](Error::Taken).
    #[inline]
    pub fn link<R, A: Handle, B: Handle>(&mut self, source: A, payload: R, target: B) -> Result<(), Error>
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        self.change_pairs::<R, _>(
            #[inline(always)]
            |world| world.apply_link(source.into(), payload, target.into()),
        )
    }

    /// Links all these sources to one target, each with a copy of the payload.
    ///
    /// # Errors
    /// If any one link would fail, after those before it.
    pub fn link_batch<R, A: Handle, B: Handle>(
        &mut self,
        sources: impl IntoIterator<Item = A>,
        payload: R,
        target: B,
    ) -> Result<(), Error>
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B> + Clone,
    {
        let (target, mut first) = (target.into(), None);
        self.batch(
            sources,
            |world, source| {
                world.structure.check_link::<S, R>(source, target)?;
                check_is_first::<S, R>(&mut first, source, target)
            },
            |world, batch| batch.iter().for_each(|source| world.put_link(source.index, payload.clone(), target.index)),
        )
    }

    /// Points a source's pair, or its orphan, at another target, keeping the payload. The former pair counts as removed,
    /// even with `when_taken = "refuse"`.
    ///
    /// With `"refuse"`, only a target that is taken refuses it.
    ///
    /// # Errors
    /// If the source has no pair, or the link would fail.
    pub fn retarget<R: ToOne<S> + Clone>(
        &mut self,
        source: impl Into<Entity>,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        self.change_pairs::<R, _>(|world| world.apply_retarget::<R>(source.into(), target.into()))
    }

    pub(crate) fn apply_retarget<R: ToOne<S> + Clone>(&mut self, source: Entity, target: Entity) -> Result<(), Error> {
        let payload = self.check_retarget::<R>(source, target)?.clone();
        self.put_link(source.index, payload, target.index);
        Ok(())
    }

    /// Retargets all these sources to one target.
    ///
    /// # Errors
    /// If that would fail for any one of them. In a one-to-one relation each takes the target from the one
    /// before, which then has no pair to retarget.
    pub fn retarget_batch<R: ToOne<S> + Clone>(
        &mut self,
        sources: impl IntoIterator<Item: Into<Entity>>,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let target = target.into();
        let is_one_to_one = S::INFO.relation(R::KIND).cardinality == Cardinality::OneToOne;
        let (mut linked, mut displaced) = (self.structure.sources_of::<S, R>(target).next(), BTreeSet::new());
        let mut first = None;
        self.batch(
            sources,
            |world, source| {
                world.check_retarget::<R>(source, target)?;
                check_is_first::<S, R>(&mut first, source, target)?;
                if displaced.contains(&source.index) {
                    return Err(Error::Missing { entity: source, component: R::KIND.name() });
                }
                if is_one_to_one {
                    displaced.extend(linked.replace(source.index).filter(|&former| former != source.index));
                }
                if R::SYMMETRIC {
                    displaced.extend(world.structure.graph_of::<S, R>().target(PairKey(source.index)));
                }
                Ok(())
            },
            |world, batch| batch.iter().for_each(|&source| _ = world.apply_retarget::<R>(source, target)),
        )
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
        self.change_pairs::<R, _>(|world| world.apply_unlink::<R>(source.into(), target.into()))
    }

    #[inline]
    pub(crate) fn apply_unlink<R: Relation<S>>(&mut self, source: Entity, target: Entity) -> Result<bool, Error> {
        let (source, target) = (self.structure.check_alive(source)?, self.structure.check_alive(target)?);
        let key = self.structure.graph_of::<S, R>().find(source.index, target.index);
        Ok(key.map(|key| self.remove_pair::<R>(key)).is_some())
    }

    /// Removes all of a source's pairs, or its orphan, with no cascade, and returns how many there were.
    ///
    /// # Errors
    /// If the source is dead.
    pub fn unlink_all<R: Relation<S>>(&mut self, source: impl Into<Entity>) -> Result<usize, Error> {
        self.change_pairs::<R, _>(|world| world.apply_unlink_all::<R>(source.into()))
    }

    pub(crate) fn apply_unlink_all<R: Relation<S>>(&mut self, source: Entity) -> Result<usize, Error> {
        let source = self.structure.check_alive(source)?;
        Ok(self.remove_leaving::<R>(source.index, OnDespawn::Release))
    }

    fn check_retarget<R: Relation<S>>(&self, source: Entity, target: Entity) -> Result<&R, Error> {
        self.structure.check_relink::<S, R>(source, target)?;
        R::payloads(&self.stores)
            .get(PairKey(source.index))
            .ok_or(Error::Missing { entity: source, component: R::KIND.name() })
    }

    #[inline]
    pub(crate) fn apply_link<R: Relation<S>>(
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
        let (graph, cardinality) = (self.structure.graph_of::<S, R>(), S::INFO.relation(R::KIND).cardinality);
        let is_free = match cardinality {
            Cardinality::ManyToOne => !graph.is_used(PairKey(source)),
            Cardinality::OneToOne if R::SYMMETRIC => !graph.is_used(PairKey(source)) && !graph.is_used(PairKey(target)),
            Cardinality::OneToOne => !graph.is_used(PairKey(source)) && !graph.is_target(target),
            Cardinality::ManyToMany => graph.find(source, target).is_none(),
        };
        if !is_free {
            return self.replace_link(source, payload, target);
        }
        self.insert_pair(source, payload, target);
    }

    #[inline(always)]
    fn insert_pair<R: Relation<S>>(&mut self, source: u32, payload: R, target: u32) {
        let key = if R::SYMMETRIC {
            R::payloads_mut(&mut self.stores).join(self.structure.link_halves(R::KIND.index(), source, target))
        } else {
            self.structure.link(R::KIND.index(), source, target)
        };
        touch_pair::<S, R>(&self.structure, &mut self.stores, key);
        R::payloads_mut(&mut self.stores).insert(key, payload);
    }

    #[inline(never)]
    fn replace_link<R: Relation<S>>(&mut self, source: u32, payload: R, target: u32) {
        let graph = self.structure.graph_of::<S, R>();
        if let Some(key) = graph.find(source, target) {
            if let Some(mut old) = R::payloads_mut(&mut self.stores).get_mut(key) {
                *old = payload;
            }
            return;
        }
        let mut rivals = if R::SYMMETRIC { graph.leaving(target) } else { graph.arriving(target) };
        let rival = rivals.next().filter(|_| S::INFO.relation(R::KIND).cardinality == Cardinality::OneToOne);
        let former = [graph.leaving(source).next(), rival].map(|key| key.and_then(|key| self.remove_pair::<R>(key)));
        self.insert_pair(source, payload, target);
        drop(former);
    }

    /// Returns the payload, to be dropped, unless the log of removals keeps it.
    #[inline]
    pub(crate) fn remove_pair<R: Relation<S>>(&mut self, key: PairKey) -> Option<R> {
        self.note_unpaired::<R>(key);
        let payload = take_payload::<S, R>(&self.structure, &mut self.stores, key);
        if R::SYMMETRIC {
            self.structure.unlink_halves(R::KIND.index(), key);
        } else {
            self.structure.unlink(R::KIND.index(), key);
        }
        payload
    }

    /// Makes an orphan of the partner that an entity has in a symmetric one-to-one relation, if it has one.
    fn orphan_partner<R: Relation<S>>(&mut self, entity: Entity) {
        let (relation, key) = (R::KIND.index(), PairKey(entity.index));
        let Some(partner) = self.structure.graph(relation).target(key) else { return };
        self.note_unpaired::<R>(key);
        touch_pair::<S, R>(&self.structure, &mut self.stores, key);
        self.structure.unlink_halves(relation, key);
        self.structure.orphan(relation, partner, entity);
        R::payloads_mut(&mut self.stores).bequeath(key);
    }

    #[inline(always)]
    pub(super) fn remove_leaving<R: Relation<S>>(&mut self, source: u32, policy: OnDespawn) -> usize {
        let remove = |world: &mut Self, key| {
            if policy == OnDespawn::Cascade
                && let Some(target) = world.structure.graph_of::<S, R>().target(key)
            {
                world.work.cascade.push(world.structure.entity(target));
            }
            world.remove_pair::<R>(key);
        };
        if S::INFO.relation(R::KIND).cardinality != Cardinality::ManyToMany {
            let is_source = self.structure.graph_of::<S, R>().is_used(PairKey(source));
            if is_source {
                remove(self, PairKey(source));
            }
            return usize::from(is_source);
        }
        let mut keys = core::mem::take(&mut self.work.keys);
        keys.extend(self.structure.graph_of::<S, R>().leaving(source));
        let count = keys.len();
        keys.drain(..).for_each(|key| remove(self, key));
        self.work.keys = keys;
        count
    }

    /// A short loop for each job overlaps more cache misses than one long loop would.
    #[inline]
    pub(super) fn remove_arriving<R: Relation<S>>(&mut self, target: Entity, policy: OnDespawn) {
        let (structure, relation) = (&mut self.structure, R::KIND.index());
        if Self::is_needed(R::KIND) {
            let sources = structure.sources_of::<S, R>(target).map(|source| structure.entity(source));
            self.work.unpaired.extend(sources.chain([target]));
        }
        if policy == OnDespawn::Keep {
            self.work.keys.extend(structure.graph(relation).arriving(target.index));
            structure.unlink_arriving(relation, target.index);
            for key in self.work.keys.drain(..) {
                structure.orphan(relation, key.0, target);
                R::payloads_mut(&mut self.stores).marks.mark(R::WATCHERS, Watch::Changed, Mark::Key(key.0));
            }
            return;
        }
        if policy == OnDespawn::Cascade {
            structure.sources_of::<S, R>(target).for_each(|source| self.work.cascade.push(structure.entity(source)));
        }
        // A payload's `Drop` may panic, so none runs until the list is gone.
        let mut unlogged = Vec::new();
        structure.graph(relation).arriving(target.index).for_each(|key| {
            let payload = take_payload::<S, R>(structure, &mut self.stores, key);
            unlogged.extend(payload.filter(|_| core::mem::needs_drop::<R>()));
        });
        structure.unlink_arriving(relation, target.index);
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
                if R::SYMMETRIC && info.on_target_despawn == OnDespawn::Keep {
                    world.orphan_partner::<R>(entity);
                }
                if info.sources.contains(at.table) {
                    world.remove_leaving::<R>(entity.index, info.on_source_despawn);
                }
                if !R::SYMMETRIC && info.targets.contains(at.table) && world.structure.is_target::<S, R>(at) {
                    world.remove_arriving::<R>(entity, info.on_target_despawn);
                }
            }
        }

        if const { !S::INFO.relations.is_empty() } {
            for &relation in S::INFO.owner_of(at.table).relations {
                S::with_relation(relation, Release(self, entity, at));
            }
        }
    }

    /// Removes the pairs that an entity could not have in a table of another archetype.
    pub(super) fn release_misfit_pairs(&mut self, entity: Entity, at: Location, table: TableId) {
        struct Release<'a, S: Schema>(&'a mut World<S>, Entity, TableId);

        impl<S: Schema> RelationOp<S> for Release<'_, S> {
            type Output = ();

            fn apply<R: Relation<S>>(self) {
                let (Self(world, entity, table), info) = (self, S::INFO.relation(R::KIND));
                if !info.sources.contains(table) {
                    world.remove_leaving::<R>(entity.index, OnDespawn::Release);
                }
                if !R::SYMMETRIC && !info.targets.contains(table) {
                    world.remove_arriving::<R>(entity, OnDespawn::Release);
                }
            }
        }

        for &relation in S::INFO.owner_of(at.table).relations {
            S::with_relation(relation, Release(self, entity, table));
        }
    }
}

/// Tells the feed of changes of a pair that has just come, or is about to go.
#[inline(always)]
fn touch_pair<S: Schema, R: Relation<S>>(structure: &Structure, stores: &mut S::Stores, key: PairKey) {
    if S::HAS_FEED {
        let graph = structure.graph_of::<S, R>();
        touch::<S>(stores, graph.source(key), Touch::Relinked(R::KIND.index()));
        let of_target = if R::SYMMETRIC { Touch::Relinked(R::KIND.index()) } else { Touch::Shape };
        graph.target(key).into_iter().for_each(|target| touch::<S>(stores, target, of_target));
    }
}

/// In a batch of links to a target that takes one source and refuses more, the `first` source is the only one.
#[inline(always)]
fn check_is_first<S: Schema, R: Relation<S>>(
    first: &mut Option<Entity>,
    source: Entity,
    target: Entity,
) -> Result<(), Error> {
    if S::INFO.relation(R::KIND).refuses_taken_targets() && *first.get_or_insert(source) != source {
        return taken::<S, R>(PairEnd::Target, target);
    }
    Ok(())
}

/// Takes a pair's payload out, and gives it back unless the log of removals keeps it. The caller removes the pair.
#[inline(always)]
fn take_payload<S: Schema, R: Relation<S>>(structure: &Structure, stores: &mut S::Stores, key: PairKey) -> Option<R> {
    let payload = R::payloads_mut(stores).take(key)?;
    touch_pair::<S, R>(structure, stores, key);
    let Some(log) = R::REMOVALS else { return Some(payload) };
    let graph = structure.graph_of::<S, R>();
    let source = structure.entity(graph.source(key));
    let target = graph.target(key).map(|target| structure.entity(target)).or(graph.lost_target(key));
    let (source, target) = (Handle::assume(source), Handle::assume(target.unwrap_or(source)));
    log(stores).push(RemovedPair { source, target, payload });
    None
}
