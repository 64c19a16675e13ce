//! Reading a relation, inside or outside a system.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::storage::{PayloadMut, Payloads};
use crate::structure::{Graph, PairKey, Structure, Toward, Walk};
use crate::world::World;
use crate::world::schema::{Relation, Schema, ToOne};
use crate::{Entity, Handle};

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
}

/// Who is linked to whom by relation `R`. A dead entity has no links.
///
/// Each method costs what it returns, unless it says otherwise. Iterators borrow the world, and not this value.
pub struct Links<'a, S, R> {
    structure: &'a Structure,
    relation: PhantomData<fn() -> (S, R)>,
}

impl<S, R> Clone for Links<'_, S, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, R> Copy for Links<'_, S, R> {}

impl<'a, S: Schema, R: Relation<S>> Links<'a, S, R> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(structure: &'a Structure) -> Self {
        Self { structure, relation: PhantomData }
    }

    #[inline(always)]
    fn graph(self) -> &'a Graph {
        self.structure.graph_of::<S, R>()
    }

    #[inline(always)]
    fn index(self, entity: Entity) -> Option<u32> {
        Some(self.structure.locate(entity)?.index)
    }

    #[inline(always)]
    fn handle<H: Handle>(self, index: u32) -> H {
        H::assume(self.structure.entity(index))
    }

    #[inline]
    fn key(self, source: Entity, target: Entity) -> Option<PairKey> {
        self.graph().find(self.index(source)?, self.index(target)?)
    }

    /// The number of pairs, not counting orphans. A symmetric pair counts once.
    #[inline]
    pub fn len(&self) -> usize {
        self.graph().len() >> u32::from(R::SYMMETRIC)
    }

    /// Whether there are no pairs.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the two are a pair. For a many-to-many relation it scans the end with fewer pairs.
    #[inline]
    pub fn contains(&self, source: impl Into<Entity>, target: impl Into<Entity>) -> bool {
        self.key(source.into(), target.into()).is_some()
    }

    /// The source's target.
    #[inline(always)]
    pub fn target(&self, source: impl Into<Entity>) -> Option<R::Target>
    where
        R: ToOne<S>,
    {
        Some(self.handle(self.graph().target(PairKey(self.index(source.into())?))?))
    }

    /// The source's targets, in link order.
    #[inline]
    pub fn targets<E: Into<Entity>>(&self, source: E) -> impl Iterator<Item = R::Target> + use<'a, S, R, E> {
        let this = *self;
        let keys = this.index(source.into()).into_iter().flat_map(move |source| this.graph().leaving(source));
        keys.filter_map(move |key| Some(this.handle(this.graph().target(key)?)))
    }

    /// The target's sources, in link order.
    #[inline(always)]
    pub fn sources<E: Into<Entity>>(&self, target: E) -> impl Iterator<Item = R::Source> + use<'a, S, R, E> {
        let this = *self;
        this.structure.sources_of::<S, R>(target.into()).map(move |source| this.handle(source))
    }

    /// How many sources the target has, in O(1).
    #[inline]
    pub fn source_count(&self, target: impl Into<Entity>) -> usize {
        self.index(target.into()).map_or(0, |target| self.graph().source_count(target))
    }

    /// Its targets, their targets and so on: each once, nearest first.
    pub fn ancestors<E: Into<Entity>>(&self, source: E) -> impl Iterator<Item = R::Target> + use<'a, S, R, E> {
        self.walk(source.into(), Toward::Targets)
    }

    /// Its sources, their sources and so on: each once, nearest first.
    pub fn descendants<E: Into<Entity>>(&self, target: E) -> impl Iterator<Item = R::Source> + use<'a, S, R, E> {
        self.walk(target.into(), Toward::Sources)
    }

    fn walk<H: Handle>(self, start: Entity, toward: Toward) -> impl Iterator<Item = H> + use<'a, S, R, H> {
        let acyclic = S::INFO.relation(R::KIND).acyclic;
        Walk::new(self.graph(), acyclic, self.index(start), toward).map(move |index| self.handle(index))
    }

    /// The dead target of an orphan, or `None` if the source is not an orphan.
    pub fn lost_target(&self, source: impl Into<Entity>) -> Option<R::Target>
    where
        R: ToOne<S>,
    {
        self.graph().lost_target(PairKey(self.index(source.into())?)).map(Handle::assume)
    }

    /// The sources whose target died under `on_target_despawn = "keep"`. It scans all that could be sources.
    pub fn orphans(&self) -> impl Iterator<Item = R::Source> + use<'a, S, R>
    where
        R: ToOne<S>,
    {
        let this = *self;
        let sources = this.structure.scan(S::INFO.relation(R::KIND).sources);
        sources
            .filter(move |at| this.graph().lost_target(PairKey(at.index)).is_some())
            .map(move |at| this.handle(at.index))
    }
}

/// The pairs of relation `R` with their payloads. It also has all the methods of [`Links`].
pub struct Related<'a, S: Schema, R: Relation<S>> {
    links: Links<'a, S, R>,
    payloads: &'a Payloads<S, R>,
}

impl<'a, S: Schema, R: Relation<S>> Related<'a, S, R> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(structure: &'a Structure, payloads: &'a Payloads<S, R>) -> Self {
        Self { links: Links::new(structure), payloads }
    }

    /// The payload of a pair.
    #[inline]
    pub fn get(&self, source: impl Into<Entity>, target: impl Into<Entity>) -> Option<&'a R> {
        self.payloads.get(self.links.key(source.into(), target.into())?)
    }

    /// The payload of a source's one pair, even if it is an orphan.
    #[inline]
    pub fn payload(&self, source: impl Into<Entity>) -> Option<&'a R>
    where
        R: ToOne<S>,
    {
        self.payloads.get(PairKey(self.links.index(source.into())?))
    }

    /// Every pair as source, target and payload: by source in table order, then in link order. It scans all that could
    /// be sources. A symmetric pair comes once, from the end that is first in that order.
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = (R::Source, R::Target, &'a R)> + use<'a, S, R> {
        let Self { links, payloads } = *self;
        let sources = links.structure.scan(S::INFO.relation(R::KIND).sources);
        sources.flat_map(move |at| links.structure.leaving::<S, R>(at.index)).filter_map(move |key| {
            let target = links.graph().target(key)?;
            let source = links.graph().source(key);
            if R::SYMMETRIC && links.structure.at(target).order() < links.structure.at(source).order() {
                return None;
            }
            Some((links.handle(source), links.handle(target), payloads.get(key)?))
        })
    }
}

impl<'a, S: Schema, R: Relation<S>> Deref for Related<'a, S, R> {
    type Target = Links<'a, S, R>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.links
    }
}

/// The pairs of relation `R`, with payloads that can be edited. It also has all the methods of [`Links`].
///
/// A pair system that writes its own relation gets no payloads but that of the current pair.
pub struct RelatedMut<'a, S: Schema, R: Relation<S>> {
    links: Links<'a, S, R>,
    payloads: &'a mut Payloads<S, R>,
}

impl<'a, S: Schema, R: Relation<S>> RelatedMut<'a, S, R> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(structure: &'a Structure, payloads: &'a mut Payloads<S, R>) -> Self {
        Self { links: Links::new(structure), payloads }
    }

    /// See [`Related::get`].
    #[inline]
    pub fn get(&self, source: impl Into<Entity>, target: impl Into<Entity>) -> Option<&R> {
        Related::new(self.links.structure, self.payloads).get(source, target)
    }

    /// See [`Related::payload`].
    #[inline]
    pub fn payload(&self, source: impl Into<Entity>) -> Option<&R>
    where
        R: ToOne<S>,
    {
        Related::new(self.links.structure, self.payloads).payload(source)
    }

    /// See [`Related::pairs`].
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = (R::Source, R::Target, &R)> {
        Related::new(self.links.structure, self.payloads).pairs()
    }

    /// The payload of a pair.
    #[inline]
    pub fn get_mut(&mut self, source: impl Into<Entity>, target: impl Into<Entity>) -> Option<PayloadMut<'_, S, R>> {
        self.payloads.get_mut(self.links.key(source.into(), target.into())?)
    }

    /// The payload of a source's one pair, even if it is an orphan.
    #[inline]
    pub fn payload_mut(&mut self, source: impl Into<Entity>) -> Option<PayloadMut<'_, S, R>>
    where
        R: ToOne<S>,
    {
        self.payloads.get_mut(PairKey(self.links.index(source.into())?))
    }
}

impl<'a, S: Schema, R: Relation<S>> Deref for RelatedMut<'a, S, R> {
    type Target = Links<'a, S, R>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.links
    }
}
