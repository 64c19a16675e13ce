//! Every decision about the generated code: layouts, loops, tracking and the schedule.

mod borrows;
mod filters;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `explain` reads the reasons"))]
mod layout;
mod requests;
mod screens;
pub mod systems;
mod tables;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tracking;
mod warnings;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `explain` reads the reasons"))]
mod waves;

pub use borrows::{Borrowed, Borrows};
pub use filters::Tests;
pub use layout::Layout;
pub use requests::{Request, state_words, value_words};
use systems::{Outline, Runner};
pub use tables::{Accepted, Tables};
pub use tracking::{LogSubject, Tracking};
pub use waves::parted;
#[cfg(feature = "cli")]
pub use {
    layout::Why,
    waves::{Conflict, conflict},
};

use crate::model::{ArchetypeId, ComponentId, List, Model, QueryId, RelationId, StageId, StageRun, SystemId};

pub struct Plan<'m> {
    pub model: &'m Model,
    pub layouts: List<ComponentId, Layout>,
    pub runners: List<SystemId, Runner<'m>>,
    pub tables: List<ArchetypeId, Tables>,
    pub query_tests: List<QueryId, Tests>,
    pub tracking: Tracking,
    /// Each stage's systems in groups that may run side by side. Without threads, each is a group of its own.
    pub waves: List<StageId, Vec<Vec<SystemId>>>,
}

impl<'m> Plan<'m> {
    pub fn new(model: &'m Model) -> Self {
        let tracking = Tracking::new(model);
        let outlines: List<SystemId, _> =
            model.systems.values().map(|system| Outline::new(model, &tracking, system)).collect();
        let layouts = model.components.ids().map(|component| Layout::new(model, &outlines, component)).collect();
        Self {
            model,
            runners: outlines.into_values().map(|outline| Runner::new(outline, &layouts)).collect(),
            tables: model.archetypes.values().map(|archetype| Tables::new(model, archetype)).collect(),
            layouts,
            query_tests: model
                .queries
                .values()
                .map(|named| Tests::new(model, &named.query, &named.query.tables))
                .collect(),
            tracking,
            waves: model.stages.ids().map(|stage| waves::waves(model, stage)).collect(),
        }
    }

    /// Whether some system may run on another thread, so that the values of commands must be `Send`.
    pub fn uses_threads(&self) -> bool {
        self.runners.values().any(Runner::is_threaded) || self.waves.values().flatten().any(|wave| wave.len() > 1)
    }

    /// Whether the stage's flush sorts the rows of grouped relations. A restored world keeps the order that it was
    /// copied with, and a deterministic one must not get its order from the frame rate.
    pub fn regroups_after(&self, stage: StageId) -> bool {
        let run = self.model.stages[stage].run;
        let keeps_order = run == StageRun::Load || run == StageRun::Frame && self.model.world.deterministic;
        !keeps_order && self.model.relations.values().any(|relation| relation.grouped)
    }

    /// Whether more than its columns must hear when a row of the archetype comes or goes.
    pub fn has_bookkeeping(&self, id: ArchetypeId) -> bool {
        let Tables { strides, relations, grouped_by } = &self.tables[id];
        strides.iter().any(|(_, stride)| stride.is_none())
            || grouped_by.is_some()
            || relations.iter().any(|&relation| self.keeps_rows(relation))
    }

    /// Whether the world keeps the rows of the relation's ends for some pair system.
    pub fn keeps_rows(&self, relation: RelationId) -> bool {
        let keeps = |id: SystemId| self.runners[id].keeps_target_rows() || self.runners[id].order.is_some();
        self.model.systems.iter().any(|(id, system)| system.pair_relation() == Some(relation) && keeps(id))
    }
}
