//! A snapshot of each recent step, in bounded memory.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::fmt;
use core::ops::RangeInclusive;

use super::Inspectable;
use super::catalog::Standing;
use crate::Constant;
use crate::items::{Description, ItemList, Items, Member};
use crate::reflection::heap::Scale;
use crate::world::schema::{Call, HookPoint, Schema};
use crate::{Kind, Snapshot, Snapshots, World};

/// A snapshot, for a schema that has them.
pub trait Rewind<S: Schema>: Sized {
    /// Takes one, in the memory of an old one if there is that.
    const TAKE: Option<Take<S, Self>>;

    /// Restores it.
    fn put_into(&self, world: &mut World<S>);
}

type Take<S, T> = fn(&World<S>, Option<T>) -> T;

impl<S: Snapshots> Rewind<S> for Snapshot<S> {
    const TAKE: Option<Take<S, Self>> = Some(|world, old| match old {
        Some(mut snapshot) => {
            world.snapshot_into(&mut snapshot);
            snapshot
        }
        None => world.snapshot(),
    });

    fn put_into(&self, world: &mut World<S>) {
        world.restore(self);
    }
}

/// The snapshot of a schema that has none.
pub enum NoSnapshot {}

impl<S: Schema> Rewind<S> for NoSnapshot {
    const TAKE: Option<Take<S, Self>> = None;

    fn put_into(&self, _: &mut World<S>) {
        match *self {}
    }
}

/// How much history a world keeps. Whichever limit is reached first drops the oldest step.
///
/// A snapshot counts as large as the world's tables, with their spare capacity, plus what values own on the heap:
///
/// | The heap of | Is counted |
/// |---|---|
/// | Declared types, and standard collections of numbers, text and handles | From their lengths, at each step |
/// | What an `Rc` or `Arc` in the schema points to | Once, when it first appears |
/// | A type that implements [`HeapSize`](super::HeapSize) | As that says, at each step |
/// | Any other type with `Debug` | As 8 bytes for each item that it prints. Past 512 KiB, one estimate serves a step more for each 512 KiB |
/// | Any other type | Not at all |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HistoryLimits {
    /// Simulated seconds. The default is 5.
    pub seconds: f64,
    /// The size of the snapshots, with what their values own on the heap. The default is 256 MiB.
    pub bytes: usize,
}

impl Default for HistoryLimits {
    fn default() -> Self {
        Self { seconds: 5.0, bytes: 256 << 20 }
    }
}

/// Why a world cannot tell of its past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HistoryError {
    /// The schema lacks the "snapshot" feature.
    NoSnapshots,
    /// The history does not have the step.
    NotKept(u64),
    /// The value is `transient` or `derived`.
    Unsaved,
    /// A second world is needed, and the resources are neither `Default` nor `Clone`.
    NoResources,
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSnapshots => f.write_str("history needs \"snapshot\" in `features` under `[world]` in the schema"),
            Self::NotKept(step) => write!(f, "step {step} is not in the history"),
            Self::Unsaved => f.write_str("the history has no `transient` or `derived` values"),
            Self::NoResources => f.write_str("a second world needs resources that are all `Default`, or all `Clone`"),
        }
    }
}

impl core::error::Error for HistoryError {}

/// The world as a step was about to start, so with the inputs that the game had set for it.
pub(super) struct Past<S: Inspectable> {
    pub step: u64,
    pub snapshot: S::Snapshot,
    size: Size,
}

#[derive(Clone, Copy)]
struct Size {
    /// The snapshot's own lists.
    tables: usize,
    /// What the values in them own.
    heap: usize,
}

impl Size {
    fn bytes(self) -> usize {
        self.tables.saturating_add(self.heap)
    }
}

pub(super) struct History<S: Inspectable> {
    limits: HistoryLimits,
    /// Of consecutive steps.
    pub steps: VecDeque<Past<S>>,
    bytes: usize,
    scale: Scale,
}

impl<S: Inspectable> History<S> {
    fn at(&self, step: u64) -> Option<&Past<S>> {
        self.steps.get(usize::try_from(step.checked_sub(self.steps.front()?.step)?).ok()?)
    }

    /// The size of a snapshot of the present.
    fn measure(&mut self, world: &mut World<S>) -> Size {
        let catalog = world.catalog().clone();
        let heap = self.scale.weigh(self.limits.bytes, |scale| {
            let resources = catalog.resources.iter().map(|(_, entry)| entry);
            let entries = catalog.components.iter().chain(&catalog.relations).chain(resources);
            entries
                .filter(|entry| entry.standing != Standing::Unsaved)
                .for_each(|entry| entry.values.weigh(world, scale));
            catalog.event_weights.iter().for_each(|weigh| weigh(&mut world.stores, scale));
        });
        Size { tables: world.snapshot_bytes(), heap }
    }

    fn add(&mut self, world: &World<S>, size: Size, old: Option<S::Snapshot>) {
        if let Some(take) = S::Snapshot::TAKE {
            self.steps.push_back(Past { step: world.clock.step, snapshot: take(world, old), size });
            self.bytes += size.bytes();
        }
    }

    /// Makes the present the last step, and leaves room for the one after it, which going back has to keep.
    fn keep(&mut self, world: &mut World<S>) {
        let step = world.clock.step;
        let size = self.measure(world);
        let mut old = None;
        let most_steps = (self.limits.seconds * S::INFO.tick_rate) as usize;
        loop {
            let is_full = self.steps.len() >= most_steps
                || size.bytes().saturating_mul(2).saturating_add(self.bytes) > self.limits.bytes;
            let dropped = match self.steps.back() {
                // The game goes on from an earlier step, or a client has leapt.
                Some(last) if last.step + 1 != step => self.steps.pop_back(),
                Some(_) if is_full => self.steps.pop_front(),
                None if is_full => return,
                _ => return self.add(world, size, old),
            };
            self.bytes -= dropped.as_ref().map_or(0, |past| past.size.bytes());
            // The memory of a larger one would stay, uncounted, and so would that of each value that has shrunk.
            old =
                dropped.filter(|past| past.size.tables <= size.tables && past.size.heap == 0).map(|past| past.snapshot);
        }
    }

    /// Keeps only the steps that lead up to this one.
    fn end_before(&mut self, step: u64) {
        while let Some(last) = self.steps.back().filter(|last| last.step + 1 != step) {
            self.bytes -= last.size.bytes();
            self.steps.pop_back();
        }
    }

    /// Whether the present follows the last step, and has no snapshot yet.
    fn leads_to(&self, world: &World<S>) -> bool {
        self.steps.back().is_some_and(|last| last.step + 1 == world.clock.step) && world.is_between_steps()
    }
}

impl<S: Inspectable> World<S> {
    /// Takes a snapshot at the start of each step from here on. It drops any history that there was.
    ///
    /// # Errors
    /// If the schema has no snapshots.
    pub fn keep_history(&mut self, limits: HistoryLimits) -> Result<(), HistoryError> {
        S::Snapshot::TAKE.ok_or(HistoryError::NoSnapshots)?;
        self.monitor.history =
            Some(Box::new(History { limits, steps: VecDeque::new(), bytes: 0, scale: Scale::default() }));
        self.start_listening();
        Ok(())
    }

    /// Frees the history, and keeps no more.
    pub fn drop_history(&mut self) {
        self.monitor.history = None;
    }

    /// The size of the history as its limit counts it, if one is being kept.
    pub fn history_bytes(&self) -> Option<usize> {
        self.monitor.history.as_ref().map(|history| history.bytes)
    }

    /// The steps that [`go_to_step`](Self::go_to_step) can reach.
    pub fn history_steps(&self) -> Option<RangeInclusive<u64>> {
        let history = self.monitor.history.as_ref()?;
        Some(history.steps.front()?.step..=history.steps.back()?.step + u64::from(history.leads_to(self)))
    }

    /// [Restores](Self::restore) the world as it was when this many steps were complete. The later ones can still be
    /// gone to, until the game goes on from here, restores or loads, or an [edit](Self::edit_spot) is made.
    ///
    /// # Errors
    /// If the history does not have the step.
    pub fn go_to_step(&mut self, step: u64) -> Result<(), HistoryError> {
        let is_kept = self.history_steps().is_some_and(|steps| steps.contains(&step));
        let mut history = self.monitor.history.take_if(|_| is_kept).ok_or(HistoryError::NotKept(step))?;
        if history.leads_to(self) {
            let size = history.measure(self);
            history.add(self, size, None);
        }
        history.at(step).into_iter().for_each(|past| past.snapshot.put_into(self));
        self.monitor.history = Some(history);
        Ok(())
    }

    /// Another world, as this one was when this many steps were complete. Its unsaved state has its defaults, and
    /// its constants are this world's.
    ///
    /// # Errors
    /// If the history does not have the step, or no second set of resources can be made.
    pub fn world_at(&self, step: u64) -> Result<Self, HistoryError> {
        let history = self.monitor.history.as_ref();
        let (mut world, take) = (self.twin()?, S::Snapshot::TAKE.ok_or(HistoryError::NoSnapshots)?);
        match history.and_then(|history| history.at(step)) {
            Some(past) => past.snapshot.put_into(&mut world),
            None if step == self.clock.step && self.is_between_steps() => take(self, None).put_into(&mut world),
            None => return Err(HistoryError::NotKept(step)),
        }
        Ok(world)
    }

    /// An empty world to restore into. Defaults come first, since a clone may share something outside with this one.
    pub(super) fn twin(&self) -> Result<Self, HistoryError> {
        let resources = S::RESOURCES.default.map(|default| default());
        let resources = resources.or_else(|| S::RESOURCES.clone.map(|clone| clone(&self.resources)));
        let mut resources = resources.ok_or(HistoryError::NoResources)?;
        S::list(&mut SharingConstants { from: &self.resources, to: &mut resources });
        let mut twin = Self::new(resources);
        twin.owned.clone_from(&self.owned);
        twin.systems.iter_mut().zip(&self.systems).for_each(|(its, own)| its.is_elsewhere = own.is_elsewhere);
        Ok(twin)
    }

    /// After an edit, the later steps no longer follow from the present, and its own snapshot is out of date. The one
    /// that [`go_to_step`](Self::go_to_step) or the next step takes has the edit.
    pub(super) fn drop_later_steps(&mut self) {
        let first = self.clock.step + u64::from(!self.is_between_steps());
        self.monitor.history.iter_mut().for_each(|history| history.end_before(first));
    }

    pub(super) fn keep_step(&mut self, point: &HookPoint<S>) {
        // `go_to_step` has taken the history out, so this is the game's own restore or load.
        if let (HookPoint::Resumed, Some(history)) = (point, &mut self.monitor.history) {
            history.end_before(self.clock.step);
        }
        // A step that an exclusive system calls for starts from a state that no snapshot can hold.
        let is_due = matches!(point, HookPoint::Call(Call::Step)) && self.is_between_steps();
        if let Some(mut history) = self.monitor.history.take_if(|_| is_due) {
            history.keep(self);
            self.monitor.history = Some(history);
        }
    }

    /// An upper estimate, without what values own on the heap. A world's capacity stands in for that of the copy, which grows in the same way.
    fn snapshot_bytes(&self) -> usize {
        // For each slot: the slot itself, its place among those with an optional component, and its lists of pairs.
        const SLOT: usize = 8;
        const OPTIONAL: usize = 4;
        const RELATION: usize = 48;
        /// The headers of a table, a system or a store.
        const HEADERS: usize = 256;

        let (catalog, structure) = (self.catalog(), &self.structure);
        // Lists grow by doubling, and those by slot start at this length.
        let slots = structure.slot_count().next_power_of_two().max(256);
        let tables = self.tables().map(|table| table.allocated_bytes + HEADERS);
        let components = S::Component::ALL.iter().zip(&catalog.components).map(|(component, entry)| {
            match structure.optional(component.index()).entities().len() {
                0 => HEADERS,
                holders => HEADERS + holders.next_power_of_two() * (entry.bytes + OPTIONAL) + slots * OPTIONAL,
            }
        });
        let relations = catalog.relations.iter().enumerate().map(|(index, entry)| {
            HEADERS + slots.max(structure.graph(index).len().next_power_of_two()) * (entry.bytes + RELATION)
        });
        let fixed = size_of::<S::Snapshot>() + size_of::<S::Stores>() + self.systems.len() * HEADERS;
        tables.chain(components).chain(relations).sum::<usize>() + slots * SLOT + fixed
    }
}

struct SharingConstants<'a, Resources> {
    from: &'a Resources,
    to: &'a mut Resources,
}

impl<S: Items> ItemList<S> for SharingConstants<'_, S::Resources> {
    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {
        *member.field.1(self.to) = member.field.0(self.from).clone();
    }
}
