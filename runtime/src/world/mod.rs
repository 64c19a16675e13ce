//! The world, and all that can be done to it outside a system. Each file adds the methods of one topic.

/// `items.iter().any(test)`, in a constant.
macro_rules! any_const {
    ($items:expr, |$item:ident| $test:expr) => {{
        let (items, mut position) = ($items, 0);
        while position < items.len()
            && !{
                let $item = &items[position];
                $test
            }
        {
            position += 1;
        }
        position < items.len()
    }};
}

mod alone;
mod blending;
mod blueprint;
mod builder;
mod carry;
mod checks;
mod components;
mod convert;
mod convoy;
mod despawn;
mod flush;
mod former;
mod holder;
mod needs;
mod observe;
mod readers;
mod regroup;
mod relations;
mod running;
mod schedule;
pub(crate) mod schema;
mod sorting;
mod spawn;
pub(crate) mod states;
mod take;
mod timed;
mod turns;
mod underway;
mod wakeups;
mod work;

use alloc::boxed::Box;

pub use alone::Ran;
pub use blueprint::{BlueprintIn, InState, Linked, With};
pub use builder::Blueprint;
pub use former::FormerPairs;
#[cfg(any(feature = "serde", feature = "replicate", feature = "inspect"))]
pub(crate) use holder::default_value;
pub use holder::{Holder, Refused};
pub(crate) use holder::{default_of, duplicate, show};
pub use observe::Observed;
pub use running::{CommandQueue, RequestQueue, Running};
pub(crate) use schedule::Rules;
pub(crate) use take::NewLink;
pub(crate) use timed::timer_of;
pub(crate) use turns::Latch;
pub use underway::Unfinished;

use crate::storage::Touch;
use crate::structure::{Allocator, Structure};
use crate::system::SystemState;
use crate::time::Clock;
use crate::{Entity, Handle, Id, Rng, Time};
use schema::{ArchetypeIn, Event, Schema, SystemInfo};
use work::Work;

pub(crate) type SystemOf<S> = SystemState<World<S>, <S as Schema>::Partition>;

/// All the entities, resources and systems of one schema.
///
/// Methods that change the world act at once, run any observers before they return, and change nothing when they
/// return an error. If the game's own code panics in one, such as a system, an observer or a `Drop`, what has been done
/// stays done, and the commands and cascades that were still waiting are dropped.
pub struct World<S: Schema> {
    /// The resources, a field for each.
    pub resources: S::Resources,
    pub(crate) structure: Structure,
    pub(crate) allocator: Allocator,
    pub(crate) stores: Box<S::Stores>,
    pub(crate) systems: Box<[SystemOf<S>]>,
    pub(crate) clock: Clock,
    /// What the stage that is running sees.
    pub(crate) time: Time,
    pub(crate) seed: u64,
    /// How many streams [`World::rng`] has given out.
    pub(crate) streams: u64,
    pub(crate) started: bool,
    /// The step at which frame stages last ran.
    pub(crate) last_frame: u64,
    pub(crate) turns: turns::Turns,
    pub(crate) underway: underway::Underway<S>,
    pub(crate) rules: Rules,
    /// On a client, the entities that predicted systems visit.
    pub(crate) owned: Option<alloc::vec::Vec<Entity>>,
    work: Work<S>,
    pub(crate) extension: S::Extension,
    pub(crate) monitor: S::Monitor,
    pub(crate) outboxes: S::Outboxes,
    pub(crate) timers: S::Timers,
    /// By the first system of each wave.
    #[cfg(feature = "parallel")]
    waves: Box<[crate::system::Dispatcher]>,
}

impl<S: Schema> World<S> {
    /// An empty world, with seed 0.
    pub fn new(resources: S::Resources) -> Self {
        S::check_files();
        let clock = Clock::new(S::INFO.tick_rate);
        let mut world = Self {
            resources,
            structure: Structure::empty::<S>(),
            allocator: Allocator::default(),
            stores: Box::default(),
            systems: S::INFO.systems.iter().map(SystemInfo::new_state).collect(),
            time: clock.in_step(),
            clock,
            seed: 0,
            streams: 0,
            started: false,
            last_frame: 0,
            turns: turns::Turns::new::<S>(),
            underway: Default::default(),
            rules: Rules::Present,
            owned: None,
            work: Work::default(),
            extension: Default::default(),
            monitor: Default::default(),
            outboxes: Default::default(),
            timers: Default::default(),
            #[cfg(feature = "parallel")]
            waves: S::INFO.systems.iter().map(|_| Default::default()).collect(),
        };
        for info in S::INFO.archetypes {
            // A capacity is only a hint, so the world does without one that cannot be had.
            _ = world.reserve_in(info.tables, info.capacity);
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
        self.structure.tables().map(|table| self.structure.rows(table).len()).sum()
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
    pub fn id<A: ArchetypeIn<S>>(&self, entity: impl Into<Entity>) -> Option<Id<A>> {
        let entity = entity.into();
        A::TABLES.contains(self.structure.locate(entity)?.table).then(|| Id::assume(entity))
    }

    /// The number of entities of archetype `A`, or of one that extends it.
    #[inline]
    pub fn count<A: ArchetypeIn<S>>(&self) -> usize {
        self.structure.count(A::TABLES)
    }

    /// The entities of archetype `A`, or of one that extends it, in table order.
    pub fn ids<A: ArchetypeIn<S>>(&self) -> impl Iterator<Item = Id<A>> {
        self.structure.scan(A::TABLES).map(|at| Id::assume(self.structure.entity(at.index)))
    }

    /// Every entity, in table order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.structure.tables().flat_map(|table| self.structure.table(table).entities())
    }

    /// Sends an event, which each running reader gets once.
    pub fn send<E: Event<S>>(&mut self, event: E) {
        E::LOG(&mut self.stores).push(event);
    }

    /// Chooses when work goes to other threads.
    #[cfg(feature = "parallel")]
    pub fn set_threading(&mut self, threading: crate::Threading) {
        let of_systems = self.systems.iter_mut().map(|system| &mut system.dispatcher);
        of_systems.chain(&mut self.waves).for_each(|dispatcher| dispatcher.threading = threading);
    }
}

/// Tells the feed of changes, if the schema has one.
#[inline(always)]
pub(crate) fn touch<S: Schema>(stores: &mut S::Stores, index: u32, touch: Touch) {
    if S::HAS_FEED
        && let Some(touched) = S::touched(stores)
    {
        touched.note(index, touch);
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
