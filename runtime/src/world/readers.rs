//! How long each log is kept for the systems that read it.

use super::schema::{Hook, HookPoint, Schema, StageRun};
use super::{Rules, World};
use crate::Kind;
use crate::system::Reading;

/// After this many steps with no frame, frame systems stop holding their logs open.
const STEPS_WITHOUT_A_FRAME: u64 = 1024;

/// Where no step comes to release an idle reader, it keeps only this many items of a log, once it has been further
/// behind for this many manual stages and frames.
const IDLE_ITEMS: u64 = 1 << 16;
const IDLE_ROUNDS: u64 = 1024;

impl<S: Schema> World<S> {
    /// Switches a system on or off. While it is off it misses events and removals, but not changes.
    pub fn set_enabled(&mut self, system: S::System, enabled: bool) {
        if core::mem::replace(&mut self.systems[system.index()].enabled, enabled) != enabled {
            self.restart_reading(system);
        }
    }

    /// For a system that has been switched on or off.
    pub(crate) fn restart_reading(&mut self, system: S::System) {
        let state = &mut self.systems[system.index()];
        state.reading = match S::INFO.system(system).run() {
            _ if !state.is_on() => Reading::Closed,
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
        let state = &mut self.systems[system.index()];
        for (&log, cursor) in S::INFO.system(system).logs.iter().zip(&mut state.cursors) {
            *cursor = S::log(&mut self.stores, log).map_or(0, |log| log.end);
        }
        state.stale.fill(0);
        state.rounds_behind = 0;
    }

    /// Passes what was unread when the last step began, and notes what is unread now.
    fn skip_stale(&mut self, system: S::System) {
        let state = &mut self.systems[system.index()];
        for ((&log, cursor), stale) in S::INFO.system(system).logs.iter().zip(&mut state.cursors).zip(&mut state.stale)
        {
            let end = S::log(&mut self.stores, log).map_or(0, |log| log.end);
            *cursor = cursor.saturating_add(*stale).min(end);
            *stale = end - *cursor;
        }
        state.rounds_behind = 0;
    }

    /// Hands the outgoing events that are new to their outboxes.
    #[inline(always)]
    pub(crate) fn collect_outgoing(&mut self, by: Option<StageRun>) {
        self.reach(HookPoint::Sent(by));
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

    /// Each system that reads a log, once.
    fn readers() -> impl Iterator<Item = S::System> {
        let firsts = S::INFO.logs.iter().flat_map(|log| log.readers).filter(|(_, cursor)| *cursor == 0);
        firsts.map(|(system, _)| *system)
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
            match S::INFO.system(system).run() {
                _ if *reading != Reading::Provisional => {}
                _ if self.rules == Rules::OfVersion2 => self.skip_to_end(system),
                // The event that makes a condition turn is often of the step before.
                Some(StageRun::Enter | StageRun::Exit) => self.skip_stale(system),
                // What came before the first step is kept through it, whenever the startup stages ran.
                _ if self.clock.step == 0 => {}
                _ => self.skip_to_end(system),
            }
        }
        self.trim_logs();
    }

    /// After a manual stage or a frame with no step, bounds what is kept for those of the readers that are idle.
    #[inline]
    pub(super) fn limit_idle_readers(&mut self, among: impl Fn(S::System) -> bool) {
        for system in Self::readers().filter(|&system| among(system)) {
            let logs = S::INFO.system(system).logs;
            let state = &mut self.systems[system.index()];
            let is_idle = match state.reading {
                Reading::Open => Self::is_frame_system(system),
                Reading::Provisional | Reading::Resting => true,
                Reading::Closed => false,
            };
            if !is_idle {
                continue;
            }
            let mut is_behind = false;
            for (&log, cursor) in logs.iter().zip(&mut state.cursors) {
                let oldest_kept = S::log(&mut self.stores, log).map_or(0, |log| log.end).saturating_sub(IDLE_ITEMS);
                is_behind |= *cursor < oldest_kept;
                if state.rounds_behind >= IDLE_ROUNDS {
                    *cursor = oldest_kept.max(*cursor);
                }
            }
            // Counting anew lets the log be trimmed in batches.
            let is_counting = is_behind && state.rounds_behind < IDLE_ROUNDS;
            state.rounds_behind = if is_counting { state.rounds_behind + 1 } else { 0 };
        }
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
