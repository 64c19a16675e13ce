//! Snapshots: copies of a world's simulation state in memory, for rollback and undo.

mod copy;
mod fingerprint;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use copy::CopyingResources;
pub use fingerprint::fingerprint;

use crate::World;
use crate::resume::{Bookmark, Lineage, Moment, Progress, Resumable, carry_over, marked_entities, turnover, watchers};
use crate::storage::Watch;
use crate::structure::{Allocator, Structure};
use crate::world::Latch;
use crate::world::schema::StageRun;

/// A schema with the "snapshot" feature.
#[diagnostic::on_unimplemented(
    message = "this world has no snapshots",
    note = "add \"snapshot\" to `features` under `[world]` in the schema"
)]
pub trait Snapshots: Resumable {}

/// The simulation state of a world at one moment. It can be restored any number of times, into any world of its schema.
pub struct Snapshot<S: Snapshots> {
    structure: Structure,
    allocator: Allocator,
    stores: Box<S::Stores>,
    resources: S::SavedResources,
    systems: Vec<Progress>,
    latches: Box<[Latch]>,
    moment: Moment,
    lineage: Lineage,
    /// Its place in the recording that was under way.
    bookmark: Option<Bookmark>,
    /// False while it is being overwritten, and so after a `Clone` has panicked in that.
    is_whole: bool,
}

impl<S: Snapshots> Snapshot<S> {
    fn empty() -> Self {
        Self {
            structure: Structure::empty::<S>(),
            allocator: Allocator::default(),
            stores: Box::default(),
            resources: S::SavedResources::default(),
            systems: Vec::new(),
            latches: Box::default(),
            moment: Moment::default(),
            lineage: Lineage::default(),
            bookmark: None,
            is_whole: false,
        }
    }

    /// How many fixed steps were complete when it was taken.
    pub fn step(&self) -> u64 {
        self.moment.step
    }

    #[track_caller]
    fn assert_whole(&self) {
        assert!(self.is_whole, "this snapshot is not whole: the last `snapshot_into` on it panicked");
    }

    #[track_caller]
    fn fill(&mut self, world: &World<S>) {
        if let Some(unfinished) = world.unfinished() {
            panic!("cannot take a snapshot now: {unfinished}");
        }
        self.is_whole = false;
        S::list(&mut CopyingResources::<S>::Take(&world.resources, &mut self.resources));
        copy::copy::<S>((&world.structure, &world.stores), (&mut self.structure, &mut self.stores));
        self.allocator = world.allocator.clone();
        self.systems.iter_mut().zip(&world.systems).for_each(|(progress, state)| progress.take_from::<S>(state));
        self.systems.extend(world.systems[self.systems.len()..].iter().map(Progress::of::<S>));
        self.latches.clone_from(&world.turns.latches);
        self.lineage.copy_from(&world.extension.lineage);
        self.bookmark = world.extension.recorder.as_ref().and_then(|recorder| recorder.bookmark(&world.stores));
        (self.moment, self.is_whole) = (world.moment(), true);
    }
}

impl<S: Snapshots> World<S> {
    /// Copies the simulation's state.
    ///
    /// # Panics
    /// Unless the world is [between steps](Self::is_between_steps).
    #[track_caller]
    pub fn snapshot(&self) -> Snapshot<S> {
        let mut snapshot = Snapshot::empty();
        snapshot.fill(self);
        snapshot
    }

    /// Overwrites an earlier snapshot. Once that has grown to the world's size, plain data allocates nothing.
    ///
    /// # Panics
    /// As [`snapshot`](Self::snapshot) does, and the earlier snapshot is then as it was.
    #[track_caller]
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<S>) {
        snapshot.fill(self);
    }

    /// Goes back, or forward, to a snapshot, and runs the load stages. No observer fires.
    ///
    /// An entity that is alive both now and in the snapshot keeps its `transient` values. Other entities, and all
    /// `derived` state, take their defaults. Frame systems see every value as changed. Under `added` they see every
    /// pair, and the entities that came back or that they had yet to see. Their events and removals start afresh.
    ///
    /// `transient` resources stay, and so do `transient` pairs between entities that stay. Waiting commands are
    /// dropped. What a load stage writes to a `derived` component is no change to the simulation. The startup stages
    /// run afterwards only if they had not run when the snapshot was taken.
    ///
    /// Handles go back too: one that was given out after the snapshot is dead, and will be given out again. A recording
    /// goes back as well, and goes on from there. A `transient` value does not pass to another entity that has the same
    /// handle.
    ///
    /// # Panics
    /// In an exclusive system outside the frame stages, or if `snapshot_into` panicked while it wrote the snapshot.
    /// If a `Clone`, `Default` or `Drop` of the game's panics here, the
    /// world is left with no entities.
    #[track_caller]
    pub fn restore(&mut self, snapshot: &Snapshot<S>) {
        snapshot.assert_whole();
        if let Some(unfinished) = self.unfinished_system() {
            panic!("cannot restore a snapshot now: {unfinished}");
        }
        let was_recording = self.is_recording();
        self.replace_entities(|world| world.copy_back(snapshot));
        if let Some(recorder) = self.extension.recorder.as_mut().filter(|_| was_recording) {
            recorder.rewind(&mut self.stores, snapshot.bookmark.as_ref());
        }
        let derived = watchers::<S>().filter(|watcher| watcher.is_kept() && watcher.watches_derived()).map(|watcher| {
            let marked = marked_entities(&snapshot.structure, watcher.unseen(&snapshot.stores));
            (watcher, marked)
        });
        self.resume(snapshot.moment, derived.collect());
        // The load stages are no part of the recording.
        if let Some(recorder) = self.extension.recorder.as_mut().filter(|_| was_recording) {
            recorder.set_listening(true);
        }
    }

    fn copy_back(&mut self, snapshot: &Snapshot<S>) {
        let lineage = &mut self.extension.lineage;
        let is_same = |entity| lineage.era_of(entity) == snapshot.lineage.era_of(entity);
        let mut tells_entities_apart =
            S::LISTS_RESTORED || S::HAS_FEED || !(S::TRANSIENT.is_empty() && S::TRANSIENT_RELATIONS.is_empty());
        // A frame system that sets up each new entity must not do so again for those that stay.
        let afresh = watchers::<S>().filter(|watcher| !watcher.is_kept()).map(|watcher| {
            let is_load = S::INFO.system(watcher.system).run() == Some(StageRun::Load);
            let remembers = watcher.unseen(&self.stores).watch == Watch::Added && !is_load;
            let is_due = watcher.is_due(&self.stores);
            let mut noted = match () {
                () if is_due => marked_entities(&self.structure, watcher.unseen(&self.stores)),
                () if remembers => watcher.seen(&self.structure, &mut self.stores),
                () => Vec::new(),
            };
            noted.retain(|&entity| is_same(entity));
            tells_entities_apart |= remembers || is_due;
            (noted, watcher)
        });
        let afresh: Vec<_> = afresh.collect();

        self.structure.restored = turnover::<S>((&mut self.structure, &self.stores), &snapshot.structure, &is_same);
        carry_over::<S>(&mut self.stores, &mut self.structure, &snapshot.structure, &is_same);
        if tells_entities_apart {
            lineage.fork(&snapshot.lineage, &snapshot.structure);
        }
        for position in 0..S::INFO.logs.len() {
            S::log(&mut self.stores, position).into_iter().for_each(|log| log.drop_before(u64::MAX));
        }
        copy::copy::<S>((&snapshot.structure, &snapshot.stores), (&mut self.structure, &mut self.stores));
        self.allocator = snapshot.allocator.clone();
        S::list(&mut CopyingResources::<S>::Restore(&snapshot.resources, &mut self.resources));
        self.systems.iter_mut().zip(&snapshot.systems).for_each(|(state, progress)| progress.put_into::<S>(state));
        self.turns.latches.copy_from_slice(&snapshot.latches);
        // The log of an unsaved item has just been emptied, and its count has nothing to do with the restored cursors.
        self.clamp_cursors();

        for (noted, watcher) in afresh {
            if watcher.is_due(&self.stores) {
                watcher.carry_due(&self.structure, &mut self.stores, noted, [self.clock.step, snapshot.moment.step]);
                continue;
            }
            watcher.mark_all(&self.structure, &mut self.stores);
            watcher.put_marks(&self.structure, &mut self.stores, noted, false);
        }
    }
}

impl<S: Snapshots> Clone for Snapshot<S> {
    fn clone(&self) -> Self {
        self.assert_whole();
        let mut copy = Self::empty();
        copy.lineage.copy_from(&self.lineage);
        copy.bookmark.clone_from(&self.bookmark);
        S::list(&mut CopyingResources::<S>::Duplicate(&self.resources, &mut copy.resources));
        copy::copy::<S>((&self.structure, &self.stores), (&mut copy.structure, &mut copy.stores));
        copy.systems.clone_from(&self.systems);
        copy.latches.clone_from(&self.latches);
        Self { allocator: self.allocator.clone(), moment: self.moment, is_whole: true, ..copy }
    }
}

impl<S: Snapshots> fmt::Debug for Snapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.moment.step).finish_non_exhaustive()
    }
}
