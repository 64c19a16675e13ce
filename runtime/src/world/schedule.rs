//! Running stages: fixed steps, frames and the rest.

use core::time::Duration;

use super::World;
use super::schema::{Call, HookPoint, Schema, StageRun};
use crate::storage::CatchUp;
use crate::system::stage_span;
use crate::time::Clock;
use crate::{Kind, Time};

/// A recording holds only inputs, so it is played by the rules that it was made under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    Present,
    /// Of recordings up to that version. Each test of conditions runs one link of a chain of screens, manual stages
    /// test none, no system waits for an enter stage, a step's start drops all that such a stage has not read, and the
    /// data of flag states is not sorted for chunks.
    OfVersion2,
}

impl<S: Schema> World<S> {
    const COUNTS_STAGE_RUNS: bool =
        any_const!(S::INFO.stages, |info| info.every > 1 && !matches!(info.run, StageRun::Fixed));

    /// Runs one fixed step, even while paused. The first runs the startup stages before it.
    #[inline]
    pub fn tick(&mut self) {
        if !self.reach(HookPoint::Call(Call::Step)) {
            return;
        }
        self.begin_step();
        self.run_turns();
        self.run_stages(StageRun::Fixed);
        self.end_step();
    }

    #[inline(always)]
    pub(crate) fn begin_step(&mut self) {
        // A frame stage that is running, or that panicked, has left its own time here.
        if S::INFO.stages.iter().any(|stage| matches!(stage.run, StageRun::EarlyFrame | StageRun::Frame)) {
            self.time = self.clock.in_step();
        }
        self.start();
        if const { !S::INFO.logs.is_empty() } {
            self.release_idle_readers();
            self.clock.calls = Clock::IN_STEP;
        }
        if Self::HAS_TURNS {
            self.turns.awaits_replay = false;
        }
        self.catch_up_blending(CatchUp::Newcomers);
        self.reach(HookPoint::StepBegan);
    }

    #[inline(always)]
    pub(crate) fn end_step(&mut self) {
        if const { !S::INFO.logs.is_empty() } {
            self.pass_resting_readers(|system| S::INFO.system(system).run() == Some(StageRun::Fixed));
            self.clock.calls = 0;
        }
        self.catch_up_blending(CatchUp::Step);
        self.reach(HookPoint::StepEnded);
        self.clock.step += 1;
        self.time = self.clock.in_step();
    }

    /// Runs one frame that took `elapsed`, and returns how many fixed steps it had.
    ///
    /// The frame stages declared before the fixed ones run first, then the steps that are due, then the other frame
    /// stages. Steps beyond the [catch-up limit](Self::set_catch_up_limit) are dropped.
    pub fn update(&mut self, elapsed: Duration) -> u32 {
        self.begin_frame(elapsed);
        let steps = self.clock.advance(elapsed);
        for _ in 0..steps {
            self.tick();
        }
        self.end_frame(elapsed);
        steps
    }

    /// Runs the frame stages and no fixed step, for a game that calls [`tick`](Self::tick) by a clock of its own.
    pub fn frame(&mut self, elapsed: Duration) {
        self.begin_frame(elapsed);
        self.end_frame(elapsed);
    }

    pub(crate) fn begin_frame(&mut self, elapsed: Duration) {
        self.reach(HookPoint::Frame);
        self.expect_frame_readers();
        self.start();
        self.run_frame_stages(StageRun::EarlyFrame, elapsed);
    }

    pub(crate) fn end_frame(&mut self, elapsed: Duration) {
        // In a pause no step would come to show what has been written.
        self.catch_up_blending(if self.clock.paused { CatchUp::Written } else { CatchUp::Newcomers });
        self.run_frame_stages(StageRun::Frame, elapsed);
        self.pass_resting_readers(Self::is_frame_system);
        if self.last_frame == self.clock.step {
            self.limit_idle_readers(|system| !(S::INFO.deterministic && S::INFO.system(system).is_simulated()));
        }
    }

    /// Runs the startup stages now, unless they have run. Otherwise the first step, frame or stage does.
    #[inline(always)]
    pub fn start(&mut self) {
        if !self.started {
            self.started = true;
            self.run_startup_stages();
        }
    }

    #[cold]
    fn run_startup_stages(&mut self) {
        self.run_between_steps(|world| world.run_stages(StageRun::Startup));
    }

    /// Runs one stage now, and flushes its commands. This is how a manual stage runs. The enter and exit stages that
    /// are due run before such a stage and after it, unless the call comes from within the simulation.
    pub fn run_stage(&mut self, stage: S::Stage) {
        if !self.reach(HookPoint::Call(Call::RunStage(stage))) {
            return;
        }
        self.start();
        let is_manual = S::INFO.stages[stage.index()].run == StageRun::Manual;
        let tests_turns = is_manual && self.is_between_steps() && self.rules == Rules::Present;
        self.run_between_steps(|world| {
            if tests_turns {
                world.turns.awaits_replay = false;
                world.run_turns();
            }
            world.run_one(stage);
            if tests_turns {
                world.run_turns();
            }
            world.pass_resting_readers(|system| S::INFO.system(system).stage == Some(stage));
        });
        self.limit_idle_readers(|_| true);
    }

    /// Runs stages of the simulation that no step has asked for.
    pub(super) fn run_between_steps(&mut self, run: impl FnOnce(&mut Self)) {
        self.collect_outgoing(None);
        self.clock.calls = self.clock.calls.saturating_add(1);
        let outer = core::mem::replace(&mut self.time, self.clock.in_step());
        run(self);
        self.time = outer;
    }

    /// The time as the running stage sees it, or as the next step will.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Stops or resumes the fixed steps of [`update`](Self::update). Frame stages go on, and [`tick`](Self::tick)
    /// takes a single step.
    pub fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    /// Whether [`update`](Self::update) runs no fixed steps.
    pub fn is_paused(&self) -> bool {
        self.clock.paused
    }

    /// Sets the most steps that one [`update`](Self::update) runs. It starts at 8.
    pub fn set_catch_up_limit(&mut self, steps: u32) {
        self.clock.catch_up_limit = steps;
    }

    fn run_frame_stages(&mut self, run: StageRun, elapsed: Duration) {
        self.time = self.clock.in_frame(elapsed);
        self.run_stages(run);
        self.time = self.clock.in_step();
    }

    #[inline(always)]
    pub(crate) fn run_stages(&mut self, run: StageRun) {
        if run == StageRun::Load {
            self.reach(HookPoint::Resumed);
        }
        let mut position = 0;
        while position < S::INFO.stages.len() {
            if S::INFO.stages[position].run == run {
                if matches!(run, StageRun::EarlyFrame | StageRun::Frame) {
                    self.run_turns_for_frame();
                }
                self.run_one(S::INFO.stages[position].stage);
                if run == StageRun::Fixed {
                    self.run_turns();
                }
            }
            position += 1;
        }
    }

    #[inline(always)]
    pub(super) fn run_one(&mut self, stage: S::Stage) {
        self.reach(HookPoint::Stage(stage));
        let _span = stage_span(stage);
        if Self::COUNTS_STAGE_RUNS {
            self.align_stage_runs(stage);
        }
        self.on_panic(
            Self::abandon_work,
            #[inline(always)]
            |world| {
                S::run_stage(world, stage);
                world.flush(stage);
            },
        );
        self.end_stage(stage);
    }

    /// Outside fixed stages each system counts its stage's runs. One that is new since a save, or that a panic kept from
    /// counting, would take its turns apart from the others of a stage with `every`.
    fn align_stage_runs(&mut self, stage: S::Stage) {
        let info = &S::INFO.stages[stage.index()];
        if info.every > 1 {
            let systems = &mut self.systems[info.systems.clone()];
            let runs = systems.iter().map(|system| system.stage_runs).max().unwrap_or(0);
            systems.iter_mut().for_each(|system| system.stage_runs = runs);
        }
    }

    #[inline(always)]
    pub(crate) fn end_stage(&mut self, stage: S::Stage) {
        if const { !S::INFO.logs.is_empty() } {
            self.collect_outgoing(Some(S::INFO.stages[stage.index()].run));
            self.trim_logs();
        }
    }
}
