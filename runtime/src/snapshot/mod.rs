//! Snapshots: copies of a world's simulation state in memory, for rollback and undo.

mod copy;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

pub use copy::Copying;

use crate::World;
use crate::resume::{Moment, Progress, Resumable, carry_over, marked_entities, watchers};
use crate::schema::{Kind, StageRun, Watch};
use crate::structure::{Allocator, Structure};

/// A schema with the "snapshot" feature.
#[diagnostic::on_unimplemented(
    message = "this world has no snapshots",
    note = "add \"snapshot\" to `features` under `[world]` in the schema"
)]
pub trait Snapshots: Resumable {
    #[doc(hidden)]
    type SavedResources: Clone;

    #[doc(hidden)]
    fn copy(state: &mut Copying<'_, Self>);
    #[doc(hidden)]
    fn saved_resources(resources: &Self::Resources) -> Self::SavedResources;
    #[doc(hidden)]
    fn restore_resources(resources: &mut Self::Resources, saved: &Self::SavedResources);
}

/// The simulation state of a world at one moment. It can be restored any number of times, into any world of its schema.
pub struct Snapshot<S: Snapshots> {
    structure: Structure,
    allocator: Allocator,
    stores: Box<S::Stores>,
    resources: S::SavedResources,
    systems: Vec<Progress>,
    /// Those of all systems, one after another.
    cursors: Vec<u64>,
    moment: Moment,
}

impl<S: Snapshots> Snapshot<S> {
    fn empty(resources: S::SavedResources) -> Self {
        Self {
            structure: Structure::new::<S>(),
            allocator: Allocator::default(),
            stores: Box::default(),
            resources,
            systems: Vec::new(),
            cursors: Vec::new(),
            moment: Moment::default(),
        }
    }

    /// How many fixed steps were complete when it was taken.
    pub fn step(&self) -> u64 {
        self.moment.step
    }

    fn fill(&mut self, world: &World<S>) {
        copy::copy::<S>((&world.structure, &world.stores), (&mut self.structure, &mut self.stores));
        self.allocator = world.allocator.clone();
        self.systems.clear();
        self.systems.extend(world.systems.iter().map(Progress::of));
        self.cursors.clear();
        self.cursors.extend(world.systems.iter().flat_map(|system| &system.cursors));
        self.moment = world.moment();
    }
}

impl<S: Snapshots> World<S> {
    /// Copies the simulation's state. Call it between steps.
    pub fn snapshot(&self) -> Snapshot<S> {
        let mut snapshot = Snapshot::empty(S::saved_resources(&self.resources));
        snapshot.fill(self);
        snapshot
    }

    /// Overwrites an earlier snapshot. Once that has grown to the world's size, plain data allocates nothing.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<S>) {
        snapshot.resources = S::saved_resources(&self.resources);
        snapshot.fill(self);
    }

    /// Goes back, or forward, to a snapshot, and runs the load stages. No observer fires.
    ///
    /// An entity that is alive both now and in the snapshot keeps its `transient` values. Other entities, and all
    /// `derived` state, take their defaults. Frame systems see every value as changed.
    pub fn restore(&mut self, snapshot: &Snapshot<S>) {
        // A frame system that sets up each new entity must not do so again for those that stay.
        let afresh = watchers::<S>().filter(|watcher| !watcher.is_kept()).map(|watcher| {
            let is_load = S::INFO.system(watcher.system).run() == Some(StageRun::Load);
            let remembers = watcher.reader(&self.stores).watch == Watch::Added && !is_load;
            (if remembers { watcher.seen(&self.structure, &mut self.stores) } else { Vec::new() }, watcher)
        });
        let afresh: Vec<_> = afresh.collect();

        carry_over::<S>(&mut self.stores, &mut self.structure, &snapshot.structure);
        for position in 0..S::INFO.logs.len() {
            S::log(&mut self.stores, position).into_iter().for_each(|log| log.drop_before(u64::MAX));
        }
        copy::copy::<S>((&snapshot.structure, &snapshot.stores), (&mut self.structure, &mut self.stores));
        self.allocator = snapshot.allocator.clone();
        S::restore_resources(&mut self.resources, &snapshot.resources);
        self.systems.iter_mut().zip(&snapshot.systems).for_each(|(state, progress)| progress.put_into(state));
        let cursors = self.systems.iter_mut().flat_map(|system| &mut system.cursors);
        cursors.zip(&snapshot.cursors).for_each(|(cursor, saved)| *cursor = *saved);
        self.skip_uncopied_logs();

        for (seen, watcher) in afresh {
            watcher.mark_all(&self.structure, &mut self.stores);
            watcher.put_marks(&self.structure, &mut self.stores, seen, false);
        }
        let derived = watchers::<S>().filter(|watcher| watcher.is_kept() && watcher.watches_derived()).map(|watcher| {
            let marked = marked_entities(&snapshot.structure, watcher.reader(&snapshot.stores));
            (watcher, marked)
        });
        self.resume(snapshot.moment, derived.collect());
    }

    /// The log of an unsaved item has just been emptied, and its count has nothing to do with the restored cursors.
    fn skip_uncopied_logs(&mut self) {
        for (position, readers) in S::INFO.logs.iter().enumerate() {
            let Some(log) = S::log(&mut self.stores, position) else { continue };
            for &(system, cursor) in *readers {
                let cursor = &mut self.systems[system.index()].cursors[cursor];
                *cursor = (*cursor).min(log.end);
            }
        }
    }
}

impl<S: Snapshots> Clone for Snapshot<S> {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(self.resources.clone());
        copy::copy::<S>((&self.structure, &self.stores), (&mut copy.structure, &mut copy.stores));
        let (systems, cursors) = (self.systems.clone(), self.cursors.clone());
        Self { allocator: self.allocator.clone(), systems, cursors, moment: self.moment, ..copy }
    }
}

impl<S: Snapshots> fmt::Debug for Snapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.moment.step).finish_non_exhaustive()
    }
}
