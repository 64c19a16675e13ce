//! The world, and all that can be done to it outside a system. Each file adds the methods of one topic.

mod components;
mod convert;
mod despawn;
mod flush;
mod groups;
mod holders;
mod inspect;
mod observe;
mod relations;
mod schedule;
mod spawn;
mod states;
mod turns;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

pub use groups::Group;
pub use inspect::{Dump, TableStats};

use crate::replay::Recorder;
use crate::schema::{Archetype, Event, Kind, Schema};
use crate::structure::{Allocator, PairKey, Structure};
use crate::system::SystemState;
use crate::time::Clock;
use crate::{Entity, Handle, Holder, Id, NamedQuery, Query, QueryMut, ReadOnly, Rng, Site, Time};

/// All the entities, resources and systems of one schema.
///
/// Methods that change the world act at once, run any observers before they return, and change nothing when they
/// return an error.
pub struct World<S: Schema> {
    /// The resources, a field for each.
    pub resources: S::Resources,
    pub(crate) structure: Structure,
    pub(crate) allocator: Allocator,
    pub(crate) stores: Box<S::Stores>,
    pub(crate) systems: Box<[SystemState<S>]>,
    pub(crate) clock: Clock,
    /// What the stage that is running sees.
    pub(crate) time: Time,
    pub(crate) seed: u64,
    /// How many streams [`World::rng`] has given out.
    pub(crate) streams: u64,
    pub(crate) started: bool,
    /// The step at which frame stages last ran.
    pub(crate) last_frame: u64,
    pub(crate) work: Work<S>,
    pub(crate) recorder: Option<Box<Recorder<S>>>,
    #[cfg(feature = "parallel")]
    waves: Box<[crate::system::Pacer]>,
}

/// Lists that are empty between calls, kept for their memory.
pub(crate) struct Work<S: Schema> {
    /// The entities that a cascade has reached, in order.
    doomed: Vec<Entity>,
    /// Observers that have commands waiting, and how many each run made.
    pending: VecDeque<(S::System, usize)>,
    observers: Vec<S::System>,
    remains: Holder<S>,
    entities: Vec<Entity>,
    keys: Vec<PairKey>,
    rows: Vec<u32>,
    regrouping: groups::Regrouping,
    /// Who is making changes now. Only debug builds keep it up.
    site: Option<Site>,
}

impl<S: Schema> Default for Work<S> {
    fn default() -> Self {
        Self {
            doomed: Vec::new(),
            pending: VecDeque::new(),
            observers: Vec::new(),
            remains: Holder::new(),
            entities: Vec::new(),
            keys: Vec::new(),
            rows: Vec::new(),
            regrouping: groups::Regrouping::default(),
            site: None,
        }
    }
}

impl<S: Schema> Work<S> {
    /// Drops what a panic left unfinished.
    pub(crate) fn forget(&mut self) {
        self.doomed.clear();
        self.pending.clear();
    }
}

impl<S: Schema> World<S> {
    /// An empty world, with seed 0.
    pub fn new(resources: S::Resources) -> Self {
        let clock = Clock::new(S::INFO.tick_rate);
        let mut world = Self {
            resources,
            structure: Structure::new::<S>(),
            allocator: Allocator::default(),
            stores: Box::default(),
            systems: S::System::ALL.iter().map(|&system| SystemState::new(system)).collect(),
            time: clock.in_step(),
            clock,
            seed: 0,
            streams: 0,
            started: false,
            last_frame: 0,
            work: Work::default(),
            recorder: None,
            #[cfg(feature = "parallel")]
            waves: S::System::ALL.iter().map(|_| Default::default()).collect(),
        };
        for &archetype in S::Archetype::ALL {
            // A capacity is only a hint, so the world does without one that cannot be had.
            _ = world.reserve_rows(archetype, S::INFO.archetype(archetype).capacity);
        }
        world
    }

    /// Sets the seed that all random numbers derive from.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// The seed that all random numbers derive from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A new stream of random numbers, for an exclusive system or for code outside systems.
    pub fn rng(&mut self) -> Rng {
        self.streams += 1;
        Rng::for_run(self.seed, 0, self.streams)
    }

    /// The number of entities.
    pub fn len(&self) -> usize {
        self.structure.tables.iter().map(|table| table.entities.len()).sum()
    }

    /// Whether there are no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: impl Into<Entity>) -> bool {
        self.structure.locate(entity.into()).is_some()
    }

    /// The typed handle, if the entity is alive and of archetype `A`, or of one that extends it.
    #[inline]
    pub fn id<A: Archetype<Schema = S>>(&self, entity: impl Into<Entity>) -> Option<Id<A>> {
        let entity = entity.into();
        A::TABLES.contains(self.structure.locate(entity)?.table).then(|| Id::assume(entity))
    }

    /// The number of entities of archetype `A`, or of one that extends it.
    #[inline]
    pub fn count<A: Archetype<Schema = S>>(&self) -> usize {
        self.structure.count(A::TABLES)
    }

    /// The entities of archetype `A`, or of one that extends it, in table order.
    pub fn ids<A: Archetype<Schema = S>>(&self) -> impl Iterator<Item = Id<A>> {
        self.structure.scan(A::TABLES).map(|at| Id::assume(self.structure.entity(at)))
    }

    /// Every entity, in table order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.structure.tables.iter().flat_map(|table| &table.entities).map(|&index| self.structure.slots.entity(index))
    }

    /// The matches of a named query that only reads.
    #[inline(always)]
    pub fn query<Q: ReadOnly<Schema = S>>(&self) -> Query<'_, Q> {
        Query::new(&self.structure, [None; 2], Q::views(&self.stores, &self.structure))
    }

    /// The matches of a named query that writes.
    #[inline(always)]
    pub fn query_mut<Q: NamedQuery<Schema = S>>(&mut self) -> QueryMut<'_, Q> {
        QueryMut::new(&self.structure, [None; 2], Q::views_mut(&mut self.stores, &self.structure))
    }

    /// Sends an event, which each running reader gets once.
    pub fn send<E: Event<S>>(&mut self, event: E) {
        if let Some(log) = E::log(&mut self.stores) {
            log.push(event);
        }
    }

    /// Chooses when work goes to other threads.
    #[cfg(feature = "parallel")]
    pub fn set_threading(&mut self, threading: crate::Threading) {
        let pacers = self.systems.iter_mut().map(|system| &mut system.pacer).chain(&mut self.waves);
        pacers.for_each(|pacer| pacer.threading = threading);
    }

    fn matches_of<Q: NamedQuery<Schema = S>>(&mut self) -> Vec<Q::Handle> {
        self.query_mut::<Q>().entities().collect()
    }

    /// Runs `apply` on a batch that has passed `check` in full.
    #[inline(always)]
    fn batch(
        &mut self,
        entities: impl IntoIterator<Item: Into<Entity>>,
        check: impl Fn(&Self, Entity) -> Result<(), crate::Error>,
        apply: impl FnOnce(&mut Self, &[Entity]),
    ) -> Result<(), crate::Error> {
        let mut batch = core::mem::take(&mut self.work.entities);
        batch.extend(entities.into_iter().map(Into::into));
        let checked = batch.iter().try_for_each(|&entity| check(self, entity));
        if checked.is_ok() {
            apply(self, &batch);
        }
        batch.clear();
        self.work.entities = batch;
        self.settle();
        checked
    }
}

impl<S: Schema<Resources: Default>> Default for World<S> {
    fn default() -> Self {
        Self::new(S::Resources::default())
    }
}

impl<S: Schema> core::fmt::Debug for World<S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("World").field("step", &self.clock.step).field("entities", &self.len()).finish_non_exhaustive()
    }
}
