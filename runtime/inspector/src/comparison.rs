//! What the Differences page lists.

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::{Difference, HistoryError, Inspectable};

use crate::moment::Moment;

/// How many differences are listed.
pub const DIFFERENCES: usize = 100;

pub struct Comparison<S: Inspectable> {
    /// What the two columns of values are of.
    pub headings: [String; 2],
    pub differences: Result<Vec<Difference<S>>, HistoryError>,
    /// For a comparison with the step before, which follows the world: when it was made.
    pub made: Option<Moment>,
}

impl<S: Inspectable> Comparison<S> {
    pub fn of(ours: &World<S>, theirs: &World<S>) -> Self {
        let headings =
            [("Ours", ours), ("Theirs", theirs)].map(|(whose, it)| format!("{whose} at step {}", it.time().step));
        Self { headings, differences: Ok(ours.differences(theirs, DIFFERENCES)), made: None }
    }

    /// From the middle of a step, the step before is its start.
    pub fn with_step_before(world: &World<S>, now: Moment) -> Self {
        let (step, before) = (now.step, now.step.saturating_sub((!world.is_mid_step()).into()));
        let present = if world.is_mid_step() { format!("Within step {step}") } else { format!("Step {step}") };
        let differences = world.world_at(before).map(|before| world.differences(&before, DIFFERENCES));
        Self { headings: [present, format!("Step {before}")], differences, made: Some(now) }
    }

    /// It takes a second world, so it is not made again while the first stands still.
    pub fn follow(&mut self, world: &World<S>, now: Moment) {
        if self.made.is_some_and(|made| now.has_changes_since(made) || now.step != made.step && now.outdates(made)) {
            *self = Self::with_step_before(world, now);
        }
    }
}
