//! Enter and exit stages, which run when their conditions turn.

use alloc::vec::Vec;

use super::World;
use super::schema::{Schema, StageRun};

impl<S: Schema> World<S> {
    const HAS_TURNS: bool = any_const!(S::INFO.stages, |info| matches!(info.run, StageRun::Enter | StageRun::Exit));

    /// Tests each condition once, and then runs the exit stages that are due and the enter stages.
    #[inline(always)]
    pub(crate) fn run_turns(&mut self) {
        if Self::HAS_TURNS {
            self.run_due_turns();
        }
    }

    fn run_due_turns(&mut self) {
        let mut due = Vec::new();
        for info in S::INFO.stages {
            if matches!(info.run, StageRun::Enter | StageRun::Exit) {
                // Each system keeps it, so that it is saved with them whichever come and go.
                let (holds, systems) = (S::holds(self, info.stage), &mut self.systems[info.systems.clone()]);
                let held = systems.iter().any(|system| system.stage_runs == 1);
                systems.iter_mut().for_each(|system| system.stage_runs = holds.into());
                if holds != held && holds == (info.run == StageRun::Enter) && !systems.is_empty() {
                    due.push(info);
                }
            }
        }
        due.sort_by_key(|info| info.run == StageRun::Enter);
        due.into_iter().for_each(|info| self.run_one(info.stage));
    }
}
