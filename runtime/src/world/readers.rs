//! How long each log is kept for the systems that read it.

use super::World;
use super::schema::{Extension, Notice, Schema, StageRun};
use crate::Kind;
use crate::system::Reading;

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

    #[inline]
    pub(crate) fn skip_to_end(&mut self, system: S::System) {
        for (&log, cursor) in S::INFO.system(system).logs.iter().zip(&mut self.systems[system.index()].cursors) {
            *cursor = S::log(&mut self.stores, log).map_or(0, |log| log.end);
        }
    }

    /// Hands the outgoing events that are new to their outboxes.
    #[inline(always)]
    pub(crate) fn collect_outgoing(&mut self, by: Option<StageRun>) {
        S::tell_outboxes(&mut self.stores, Notice::Sent { step: self.clock.step, by });
    }

    /// Drops what every reader has passed.
    #[inline]
    pub(super) fn trim_logs(&mut self) {
        self.collect_outgoing(None);
        for (position, info) in S::INFO.logs.iter().enumerate() {
            if let Some(log) = S::log(&mut self.stores, position).filter(|log| log.start < log.end) {
                let readers = info.readers.iter().map(|(system, cursor)| (&self.systems[system.index()], *cursor));
                let open = readers.filter(|(state, _)| state.reading != Reading::Closed);
                let cursors = open.map(|(state, cursor)| state.cursors[cursor]).chain(self.extension.cursor(position));
                let oldest = cursors.min().unwrap_or(log.end);
                log.drop_before(oldest);
            }
        }
    }

    fn readers() -> impl Iterator<Item = S::System> {
        S::INFO.logs.iter().flat_map(|log| log.readers.iter().map(|(system, _)| *system))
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
        self.collect_outgoing(None);
        for system in Self::readers().filter(|&system| Self::is_frame_system(system)) {
            let reading = &mut self.systems[system.index()].reading;
            if *reading == Reading::Provisional {
                *reading = Reading::Open;
            }
        }
    }
}
