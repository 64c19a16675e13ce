//! Running a step one system at a time.
//!
//! A stage is one generated function. It is entered once for each of its systems, behind a gate that turns away the
//! others and the flushes, so a step that is taken in pieces runs the very code that `tick` does.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;

use super::Inspectable;
use super::rows::Visits;
use crate::world::schema::{Call, HookPoint, StageRun};
use crate::{Kind, World};

/// A piece of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work<S: Inspectable> {
    /// A system or an observer.
    System(S::System),
    /// The applying of a stage's commands, with the observers that they set off.
    Flush(S::Stage),
}

impl<S: Inspectable> fmt::Display for Work<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(system) => f.write_str(system.name()),
            Self::Flush(stage) => write!(f, "flush of {}", stage.name()),
        }
    }
}

#[derive(Clone, Copy)]
enum Task<S: Inspectable> {
    /// Test the conditions of the enter and exit stages.
    Turns,
    /// Test them again, since those stages may have changed them.
    MoreTurns,
    Stage(S::Stage),
    System(S::Stage, S::System),
    Flush(S::Stage),
    EndStage(S::Stage),
}

/// A step that has begun and not ended.
pub(super) struct Stepping<S: Inspectable> {
    /// A pointer, so that it is compiled only for a world that steps.
    pub gate: fn(&mut World<S>, &HookPoint<S>) -> bool,
    tasks: VecDeque<Task<S>>,
    /// `None` between two calls.
    running: Option<Task<S>>,
    has_run: bool,
    /// The stages that have been due since the last [`Task::Turns`].
    turned: Vec<S::Stage>,
    /// The present stage's `run_if`, once it has been tested.
    is_due: Option<bool>,
    /// How many calls of `step_system` it has had.
    pub calls: usize,
}

impl<S: Inspectable> Stepping<S> {
    pub fn latch(&mut self, stage: S::Stage, holds: bool) -> bool {
        match self.running {
            Some(Task::System(running, _)) if running == stage => *self.is_due.get_or_insert(holds),
            _ => holds,
        }
    }

    fn put_first(&mut self, tasks: Vec<Task<S>>) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
    }
}

impl<S: Inspectable> World<S> {
    /// Runs the next system that is due, or the next flush that has commands, and returns which. When the step has no
    /// more of them it ends the step, and returns `None`. The world is then as one [`tick`](Self::tick) would leave it.
    ///
    /// A `tick` in the middle of a step runs the rest of it, and a restore or a load gives it up. A snapshot or
    /// a save is refused there. While the world is recording, this runs a whole step.
    pub fn step_system(&mut self) -> Option<Work<S>> {
        if !self.is_mid_step() {
            if !self.reach(HookPoint::Call(Call::Step)) {
                return None;
            }
            self.begin_step();
            let fixed = S::INFO.stages.iter().filter(|info| info.run == StageRun::Fixed);
            let tasks = [Task::Turns].into_iter().chain(fixed.flat_map(|info| [Task::Stage(info.stage), Task::Turns]));
            let (gate, tasks, turned) = (Self::gate, tasks.collect(), Vec::new());
            let stepping = Stepping { gate, tasks, running: None, has_run: false, turned, is_due: None, calls: 0 };
            self.set_stepping(Some(Box::new(stepping)));
        }
        let give_up = |world: &mut Self| {
            for task in world.monitor.stepping.take().into_iter().flat_map(|stepping| stepping.tasks) {
                if let Task::Stage(stage) = task {
                    world.leave_due(stage);
                }
            }
            world.set_stepping(None);
            world.abandon_work();
        };
        let work = self.on_panic(give_up, Self::run_tasks);
        if work.is_none() {
            self.set_stepping(None);
            self.end_step();
        }
        work
    }

    /// Whether [`step_system`](Self::step_system) has begun a step that has not ended.
    pub fn is_mid_step(&self) -> bool {
        self.monitor.stepping.is_some()
    }

    fn set_stepping(&mut self, stepping: Option<Box<Stepping<S>>>) {
        self.underway.is_stepped = stepping.is_some();
        self.monitor.stepping = stepping;
    }

    fn run_tasks(&mut self) -> Option<Work<S>> {
        self.monitor.stepping.as_mut()?.calls += 1;
        loop {
            let stepping = self.monitor.stepping.as_mut()?;
            let task = stepping.tasks.pop_front()?;
            (stepping.running, stepping.has_run) = (Some(task), false);
            let next = self.run_task(task);
            let stepping = self.monitor.stepping.as_mut()?;
            stepping.running = None;
            stepping.put_first(next);
            match task {
                Task::System(_, system) if stepping.has_run => return Some(Work::System(system)),
                Task::Flush(stage) if stepping.has_run => return Some(Work::Flush(stage)),
                Task::EndStage(_) => stepping.is_due = None,
                _ => {}
            }
        }
    }

    /// Returns the tasks that it stands for.
    fn run_task(&mut self, task: Task<S>) -> Vec<Task<S>> {
        let mut next = Vec::new();
        match task {
            Task::Turns => {
                self.monitor.stepping.iter_mut().for_each(|stepping| stepping.turned.clear());
                next.push(Task::MoreTurns);
            }
            Task::MoreTurns => {
                let mut turned = self.monitor.stepping.as_ref().map_or_else(Vec::new, |it| it.turned.clone());
                next.extend(self.next_turns(&mut turned).iter().copied().map(Task::Stage));
                next.extend((!next.is_empty()).then_some(Task::MoreTurns));
                self.monitor.stepping.iter_mut().for_each(|stepping| stepping.turned.clone_from(&turned));
            }
            Task::Stage(stage) => {
                self.reach(HookPoint::Stage(stage));
                for &system in &S::System::ALL[S::INFO.stages[stage.index()].systems.clone()] {
                    let is_exclusive = matches!(S::SYSTEMS[system.index()].1, Visits::World);
                    next.extend(is_exclusive.then_some(Task::Flush(stage)));
                    next.push(Task::System(stage, system));
                }
                next.extend([Task::Flush(stage), Task::EndStage(stage)]);
            }
            Task::System(stage, _) => S::run_stage(self, stage),
            Task::Flush(stage) => self.flush(stage),
            Task::EndStage(stage) => self.end_stage(stage),
        }
        next
    }

    fn gate(&mut self, point: &HookPoint<S>) -> bool {
        let Some(stepping) = &mut self.monitor.stepping else { return true };
        match (stepping.running, point) {
            (Some(Task::System(stage, system)), &HookPoint::Turn(other)) => {
                return other == system || S::INFO.system(other).stage != Some(stage);
            }
            (Some(Task::System(stage, _)), &HookPoint::Flush(other)) => return other != stage,
            (Some(Task::System(..)), HookPoint::Run(_)) | (Some(Task::Flush(_)), HookPoint::Apply(..)) => {
                stepping.has_run = true;
            }
            (None, HookPoint::Call(Call::Step)) => {
                while self.step_system().is_some() {}
                return false;
            }
            (None, HookPoint::Resumed) => {
                self.set_stepping(None);
                self.systems.iter_mut().for_each(|system| system.abandon_run());
            }
            _ => {}
        }
        true
    }
}
