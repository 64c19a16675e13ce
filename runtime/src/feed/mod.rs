//! The feed of changes: what has appeared, changed and gone since the main loop last looked.
//!
//! The feed is one more watcher of each component and relation, and the core notes changes of structure for it. Each
//! look is a *round*, which moves all those marks into journals that any number of cursors read.

mod changes;
mod cursor;
mod journal;
mod paged;

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};

pub use changes::Changes;
pub use cursor::Cursor;
use journal::Journal;

use crate::Kind;
use crate::accessor::Accessor;
use crate::storage::{Bits, Touched};
use crate::structure::{PairKey, Structure};
use crate::world::schema::{Schema, Subject};
use crate::world::timer_of;

/// A schema with the "feed" or "replicate" feature. With only the latter, the feed has only the replicated components.
///
/// Resources are not in the feed. A component with `feed = false` is not either, but a cursor's query can filter by it.
#[diagnostic::on_unimplemented(
    message = "this world has no feed of changes",
    note = "add \"feed\" to `features` under `[world]` in the schema"
)]
pub trait Feeds: Schema {
    #[doc(hidden)]
    const FEED: Accessor<Self::Stores, Feed>;
    /// By component: the feed's position among its watchers, if it is one.
    #[doc(hidden)]
    const COMPONENTS: &'static [Option<usize>];
    /// By relation: the feed's position among its watchers.
    #[doc(hidden)]
    const RELATIONS: &'static [usize];
}

/// It lives in the stores, so a load brings a new one, and a restore does not.
pub struct Feed {
    /// Where the core notes changes of structure.
    pub touched: Touched,
    /// No other feed has this.
    identity: usize,
    round: u64,
    shape: Journal,
    moved: Journal,
    jumped: Journal,
    steered: Journal,
    components: Vec<ComponentJournal>,
    relations: Vec<Journal>,
}

#[derive(Default)]
struct ComponentJournal {
    /// Writes, additions and removals.
    journal: Journal,
    /// The indices that had the component in the last round.
    holders: Bits,
    /// The timers that had just been started then. The world will note their steps in them, and leave no mark.
    fresh: Vec<u32>,
}

impl Default for Feed {
    fn default() -> Self {
        static FEEDS: AtomicUsize = AtomicUsize::new(1);
        Self {
            touched: Touched::default(),
            identity: FEEDS.fetch_add(1, Ordering::Relaxed),
            round: 0,
            shape: Journal::default(),
            moved: Journal::default(),
            jumped: Journal::default(),
            steered: Journal::default(),
            components: Vec::new(),
            relations: Vec::new(),
        }
    }
}

/// Begins a round.
fn collect<S: Feeds>(structure: &Structure, stores: &mut S::Stores) {
    let feed = S::FEED.1(stores);
    feed.round += 1;
    let (round, is_complete) = (feed.round, core::mem::replace(&mut feed.touched.is_complete, true));
    // The marks are in the stores too, so the journals leave those for a while.
    let mut components = core::mem::take(&mut feed.components);
    let mut relations = core::mem::take(&mut feed.relations);
    components.resize_with(S::COMPONENTS.len(), Default::default);
    relations.resize_with(S::RELATIONS.len(), Default::default);

    let mut everyone = Vec::new();
    if !is_complete {
        feed.touched = Touched { is_complete: true, ..Touched::default() };
        let living = structure.tables().flat_map(|table| structure.rows(table)).copied();
        everyone.extend(feed.shape.since(0).filter(|&index| structure.occupant(index).is_none()).chain(living));
        for &index in &everyone {
            feed.touched.shape.set(index as usize);
            feed.touched.moved.set(index as usize);
        }
    }
    let Feed { touched, shape, moved, jumped, steered, .. } = feed;
    let marks = [&mut touched.shape, &mut touched.moved, &mut touched.jumped, &mut touched.steered];
    for (marked, journal) in marks.into_iter().zip([shape, moved, jumped, steered]) {
        marked.drain(|index| journal.note(index as u32, round));
        journal.tidy();
    }
    for (relinked, journal) in touched.relinked.iter_mut().zip(&mut relations) {
        relinked.drain(|index| journal.note(index as u32, round));
    }
    for ((lost, of), watcher) in touched.lost.iter_mut().zip(&mut components).zip(S::COMPONENTS) {
        lost.drain(|index| {
            if watcher.is_some() && of.holders.take(index) {
                of.journal.note(index as u32, round);
            }
        });
    }

    for ((&component, of), watcher) in S::Component::ALL.iter().zip(&mut components).zip(S::COMPONENTS) {
        let Some(watcher) = *watcher else { continue };
        let unseen = &mut Subject::<S>::Component(component).marks(stores).unseen[watcher];
        if !is_complete {
            unseen.clear();
        }
        unseen.drain(structure, |index| {
            of.holders.set(index as usize);
            of.journal.note(index, round);
        });
        for &index in &everyone {
            let has = structure.occupant(index).is_some_and(|at| structure.has_kind::<S>(at, component));
            if of.holders.take(index as usize) || has {
                of.journal.note(index, round);
                of.holders.put(index as usize, has);
            }
        }
        if S::TIMERS.contains(&component) {
            let timer = |index| timer_of::<S>(structure, stores, component, structure.occupant(index)?);
            of.fresh.drain(..).filter(|&index| timer(index).is_some()).for_each(|index| of.journal.note(index, round));
            of.fresh.extend(of.journal.since(round - 1).filter(|&index| timer(index).is_some_and(|it| it.is_fresh())));
        }
        of.journal.tidy();
    }
    for ((&relation, journal), &watcher) in S::Relation::ALL.iter().zip(&mut relations).zip(S::RELATIONS) {
        let graph = structure.graph(relation.index());
        let unseen = &mut Subject::<S>::Relation(relation).marks(stores).unseen[watcher];
        if !is_complete {
            unseen.clear();
            // Only one that has been noted before can have had a pair.
            let sources = journal.since(0).chain(graph.keys().map(|key| graph.source(key)));
            Vec::from_iter(sources).into_iter().for_each(|index| journal.note(index, round));
        }
        unseen.drain(structure, |key| journal.note(graph.source(PairKey(key)), round));
        journal.tidy();
    }
    let feed = S::FEED.1(stores);
    (feed.components, feed.relations) = (components, relations);
}
