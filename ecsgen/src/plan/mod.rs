//! Every decision about the generated code: layouts, loops, tracking and the schedule.

mod filters;
mod lanes;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `explain` reads the reasons"))]
mod layout;
mod loops;
mod tracking;
mod warnings;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `explain` reads the reasons"))]
mod waves;

pub use filters::Tests;
pub use lanes::{Member, Shape, Step};
pub use layout::Layout;
pub use loops::{Loop, Route, Rows};
pub use tracking::{LogSubject, Tracking};
#[cfg(feature = "cli")]
pub use {
    lanes::MOST_LANES,
    layout::Why,
    loops::{Obstacle, Style},
    waves::{Borrowed, Conflict, conflict},
};

use crate::model::{ComponentId, List, Model, QueryId, StageId, SystemId};

pub struct Plan<'m> {
    pub model: &'m Model,
    pub layouts: List<ComponentId, Layout>,
    pub loops: List<SystemId, Loop<'m>>,
    pub query_tests: List<QueryId, Tests>,
    pub tracking: Tracking,
    /// Each stage's systems in groups that may run side by side. Without threads, each is a group of its own.
    pub waves: List<StageId, Vec<Vec<SystemId>>>,
}

impl<'m> Plan<'m> {
    pub fn new(model: &'m Model) -> Self {
        let tracking = Tracking::new(model);
        let loops = model.systems.values().map(|system| Loop::new(model, &tracking, system)).collect();
        Self {
            model,
            layouts: model.components.ids().map(|component| Layout::new(model, &loops, component)).collect(),
            loops,
            query_tests: model.queries.values().map(|named| Tests::new(model, &named.query)).collect(),
            tracking,
            waves: model.stages.ids().map(|stage| waves::waves(model, stage)).collect(),
        }
    }
}
