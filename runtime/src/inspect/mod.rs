//! Looking into a running world, without a user interface. `ecsgen-inspector` draws what is here.
//!
//! The `inspect` feature adds these methods to every [`World`]:
//!
//! | To | Call |
//! |---|---|
//! | List entities | [`list_entities`](World::list_entities), [`tree_rows`](World::tree_rows) |
//! | Read and change any value | [`items_of`](World::items_of), [`read_spot`](World::read_spot), [`edit_spot`](World::edit_spot) |
//! | Spawn, despawn, insert, remove, link and unlink | [`edit_entity`](World::edit_entity) |
//! | Tell whether a handle still means the same entity | [`identity`](World::identity) |
//! | Read the schema's `doc` | [`spot_doc`](World::spot_doc), [`doc_of`] |
//! | Run one system at a time | [`step_system`](World::step_system) |
//! | Time systems and flushes | [`start_profiling`](World::start_profiling) |
//! | See events and skipped commands | [`start_journal`](World::start_journal) |
//! | Go back, and ask who changed a value | [`keep_history`](World::keep_history), [`last_change`](World::last_change) |
//! | Compare worlds | [`differences`](World::differences), [`replay_against`](World::replay_against) |

mod blame;
mod catalog;
mod differences;
mod docs;
mod entities;
mod figures;
mod history;
mod identity;
mod journal;
mod listing;
mod profile;
mod rows;
mod spot;
mod stepping;
mod timers;
mod tree;
mod values;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt::Debug;
use core::panic::AssertUnwindSafe;
use std::sync::OnceLock;

pub use blame::{Cause, Change};
pub use differences::{Desync, Difference};
pub use docs::doc_of;
pub use entities::EntityEdit;
pub use figures::{Figures, Mean, Sample};
pub use history::{HistoryError, HistoryLimits};
pub use identity::Identity;
pub use journal::{Journal, SentEvent, SkippedCommands};
pub use listing::{Attribute, Filter, Listing, state_names};
pub use profile::{Looping, Profile};
pub use spot::{Item, Spot};
pub use stepping::Work;
pub use tree::TreeRow;

use crate::World;
use crate::items::Items;
pub use crate::reflection::heap::HeapSize;
pub use crate::reflection::{Datum, Edit, EditError, Key};
use crate::world::schema::{Abilities, Hook, HookPoint, Schema};
use catalog::Catalog;
use identity::WorldId;
use rows::Visits;

/// What generated code uses.
pub(crate) mod internal {
    pub use super::docs::Docs;
    pub use super::history::NoSnapshot;
    pub use super::rows::{RowSource, VisitedRows, Visits};
    pub use super::{Inspectable, Inspection, Looping};
    pub use crate::reflection::heap::{LacksWeight, Weighing};
    pub use crate::reflection::{Choice, Fields, LacksEq, Reflection};
}

/// A schema whose worlds can be inspected, which with the `inspect` feature is every schema.
pub trait Inspectable: Items + Schema<Monitor = Inspection<Self>> + Copy + Debug + Eq {
    #[doc(hidden)]
    type Snapshot: history::Rewind<Self>;
    #[doc(hidden)]
    const RESOURCES: Abilities<Self::Resources>;
    #[doc(hidden)]
    const SYSTEMS: &'static [(Looping, Visits<Self>)];
    #[doc(hidden)]
    const DOCS: docs::Docs = docs::Docs::NONE;
}

type Listener<S> = fn(&mut World<S>, &HookPoint<S>);

/// What a world keeps for an inspector.
#[doc(hidden)]
pub struct Inspection<S: Inspectable> {
    world: WorldId,
    /// It holds only function pointers, and never changes.
    catalog: AssertUnwindSafe<OnceLock<Arc<Catalog<S>>>>,
    /// A pointer, so that what listens is compiled only for a world that starts it.
    listener: Option<Listener<S>>,
    stepping: Option<Box<stepping::Stepping<S>>>,
    profile: Option<Box<Profile<S>>>,
    journal: Option<Box<Journal<S>>>,
    history: Option<Box<history::History<S>>>,
    trail: Option<Box<blame::Trail<S>>>,
}

impl<S: Inspectable> Default for Inspection<S> {
    fn default() -> Self {
        let (catalog, listener, stepping, profile, journal, history, trail) = Default::default();
        Self { world: WorldId::new(), catalog, listener, stepping, profile, journal, history, trail }
    }
}

impl<S: Inspectable> Hook<S> for Inspection<S> {
    #[inline]
    fn reach(world: &mut World<S>, point: &HookPoint<S>) -> bool {
        if world.monitor.stepping.as_ref().map(|it| it.gate).is_some_and(|gate| !gate(world, point)) {
            return false;
        }
        if let Some(listener) = world.monitor.listener {
            listener(world, point);
        }
        true
    }

    #[inline]
    fn latch(&mut self, stage: S::Stage, holds: bool) -> bool {
        self.stepping.as_mut().map_or(holds, |stepping| stepping.latch(stage, holds))
    }
}

impl<S: Inspectable> World<S> {
    fn catalog(&self) -> &Arc<Catalog<S>> {
        self.monitor.catalog.get_or_init(|| Arc::new(Catalog::new()))
    }

    fn start_listening(&mut self) {
        self.monitor.listener = Some(|world, point| {
            world.keep_step(point);
            world.follow_trail(point);
            world.write_journal(point);
            world.measure(point);
        });
    }
}

/// The monitor of the schema `Self`.
#[doc(hidden)]
#[macro_export]
macro_rules! __monitor {
    () => { $crate::internal::Inspection<Self> };
}

/// Keeps its items only with the `inspect` feature.
#[doc(hidden)]
#[macro_export]
macro_rules! if_inspected {
    ($($item:tt)*) => { $($item)* };
}
