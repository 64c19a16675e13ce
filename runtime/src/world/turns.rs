//! The bookkeeping around each run of a system: whether it is due, and what it has yet to read.

use super::World;
use crate::schema::{Kind, Schema, StageRun};
use crate::system::{Parts, Reading, Scratch, Turns};

/// After this many steps with no frame, frame systems stop holding their logs open.
const STEPS_WITHOUT_A_FRAME: u64 = 1024;

impl<S: Schema> World<S> {
    /// Switches a system on or off. While it is off it misses events and removals, but not changes.
    pub fn set_enabled(&mut self, system: S::System, enabled: bool) {
        let state = &mut self.systems[system.index()];
        if core::mem::replace(&mut state.enabled, enabled) == enabled {
            return;
        }
        state.reading = match S::INFO.system(system).run() {
            _ if !enabled => Reading::Closed,
            Some(StageRun::Fixed) => Reading::Open,
            _ => Reading::Provisional,
        };
        self.skip_to_end(system);
    }

    /// Whether a system is switched on.
    pub fn is_enabled(&self, system: S::System) -> bool {
        self.systems[system.index()].enabled
    }

    /// Returns whether the system is due. If it is, the caller runs it and then calls [`end`](Self::end).
    #[doc(hidden)]
    #[inline(always)]
    pub fn begin(&mut self, system: S::System, condition: bool) -> bool {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let mut turn = self.clock.step;
        if info.every > 1 && info.run() != Some(StageRun::Fixed) {
            turn = state.turns;
            state.turns += 1;
        }
        if !state.enabled {
            return false;
        }
        if !info.logs.is_empty() {
            let was_closed = state.reading == Reading::Closed;
            state.reading = if condition { Reading::Open } else { Reading::Resting };
            if was_closed || !condition {
                self.skip_to_end(system);
            }
        }
        if !condition {
            return false;
        }
        if info.every > 1 && !turn.is_multiple_of(info.every.into()) {
            return false;
        }
        if core::mem::replace(&mut self.systems[system.index()].running, true) {
            self.forget_interrupted_run(system);
        }
        if !info.watches.is_empty() {
            self.select_changes(system);
        }
        if let Some(relation) = info.target_rows {
            self.structure.update_target_rows(relation.index(), S::INFO.relation(relation));
        }
        true
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn end(&mut self, system: S::System) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        state.running = false;
        state.runs += 1;
        if !info.logs.is_empty() {
            state.reading = match info.run() {
                _ if !state.enabled => Reading::Closed,
                Some(StageRun::Startup | StageRun::Load) => Reading::Closed,
                Some(_) => Reading::Open,
                None => Reading::Provisional,
            };
            self.skip_to_end(system);
        }
        if info.hides_own_writes {
            for &(subject, reader) in info.watches {
                if let Some(marks) = S::marks(&mut self.stores, subject) {
                    marks.readers[reader].clear();
                }
            }
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn parts(&mut self) -> Parts<'_, S> {
        Parts {
            stores: &mut self.stores,
            resources: &mut self.resources,
            allocator: &mut self.allocator,
            turns: Turns { structure: &self.structure, time: &self.time, seed: self.seed, systems: &mut self.systems },
            #[cfg(feature = "parallel")]
            waves: &mut self.waves,
        }
    }

    /// Rows may have moved since a run that panicked, so what it left by row must go.
    #[cold]
    fn forget_interrupted_run(&mut self, system: S::System) {
        let state = &mut self.systems[system.index()];
        state.selection.clear();
        state.scratch = Scratch::default();
    }

    #[inline(always)]
    fn select_changes(&mut self, system: S::System) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        state.changed_pairs.0.clear();
        for &watch in info.watches {
            if let Some(marks) = S::marks(&mut self.stores, watch.0) {
                state.selection.take_marks(&mut state.changed_pairs, &self.structure, info.tables, marks, watch);
            }
        }
    }

    #[inline]
    pub(crate) fn skip_to_end(&mut self, system: S::System) {
        for (&log, cursor) in S::INFO.system(system).logs.iter().zip(&mut self.systems[system.index()].cursors) {
            *cursor = S::log(&mut self.stores, log).map_or(0, |log| log.end);
        }
    }

    /// Drops what every reader has passed.
    #[inline]
    pub(super) fn trim_logs(&mut self) {
        for (position, readers) in S::INFO.logs.iter().enumerate() {
            if let Some(log) = S::log(&mut self.stores, position).filter(|log| log.start < log.end) {
                let readers = readers.iter().map(|(system, cursor)| (&self.systems[system.index()], *cursor));
                let open = readers.filter(|(state, _)| state.reading != Reading::Closed);
                let oldest = open.map(|(state, cursor)| state.cursors[cursor]).min().unwrap_or(log.end);
                log.drop_before(oldest);
            }
        }
    }

    fn readers() -> impl Iterator<Item = S::System> {
        S::INFO.logs.iter().flat_map(|readers| readers.iter().map(|(system, _)| *system))
    }

    pub(super) fn is_frame_system(system: S::System) -> bool {
        matches!(S::INFO.system(system).run(), Some(StageRun::EarlyFrame | StageRun::Frame))
    }

    /// At the start of a step, lets go of what was kept for readers whose stage may never run.
    #[inline]
    pub(super) fn release_idle_readers(&mut self) {
        let frames_stopped = self.clock.step.abs_diff(self.last_frame) > STEPS_WITHOUT_A_FRAME;
        for system in Self::readers() {
            let reading = &mut self.systems[system.index()].reading;
            let is_idle = match S::INFO.system(system).run() {
                Some(StageRun::Fixed) => false,
                Some(StageRun::EarlyFrame | StageRun::Frame) => frames_stopped && *reading != Reading::Closed,
                _ => *reading == Reading::Resting,
            };
            if is_idle {
                *reading = Reading::Provisional;
            }
            if *reading == Reading::Provisional && self.started {
                self.skip_to_end(system);
            }
        }
        self.trim_logs();
    }

    /// At the end of a step, frame or stage, drops what it sent to those of its systems whose `run_if` was false.
    #[inline]
    pub(super) fn pass_resting_readers(&mut self, took_part: impl Fn(S::System) -> bool) {
        let mut passed = false;
        for system in Self::readers().filter(|&system| took_part(system)) {
            if self.systems[system.index()].reading == Reading::Resting {
                self.skip_to_end(system);
                passed = true;
            }
        }
        if passed {
            self.trim_logs();
        }
    }

    /// At the start of a frame, keeps the logs of its readers through the steps that come first.
    pub(super) fn expect_frame_readers(&mut self) {
        self.last_frame = self.clock.step;
        for system in Self::readers().filter(|&system| Self::is_frame_system(system)) {
            let reading = &mut self.systems[system.index()].reading;
            if *reading == Reading::Provisional {
                *reading = Reading::Open;
            }
        }
    }
}
