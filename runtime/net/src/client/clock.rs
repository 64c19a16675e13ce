//! A client's two clocks, which both follow the server's. All times are in steps.
//!
//! ```text
//!        playback          newest                 the server now           position
//!   --------|----------------|--------------------------|----------------------|-------->
//!    what is shown of    the last packet                          the client's own entities: an input
//!    others' entities                                             sent now arrives in time for this step
//! ```

use crate::limits::MOST_STEPS_AHEAD;
use crate::packet::{CLOCK_PARTS, Update};

/// How long before its step an input should arrive. It allows for the wait for the next report, and for losing one.
const MARGIN: f64 = 2.5;

/// A clock that is further out than this is set, and not steered.
const FAR_OUT: f64 = 16.0;

/// The most by which a clock runs fast or slow.
const STEERING: f64 = 0.1;

#[derive(Default)]
pub(super) struct Clock {
    /// The time since the client was made.
    pub local: f64,
    /// The server's step when a report arrives, less the local time at which that was sent.
    offset: Option<f64>,
    /// The step of the newest packet, and the local time at which that step was first heard of.
    newest: Option<(u64, f64)>,
    /// The usual number of steps from one packet that arrives to the next.
    interval: f64,
    pub is_paused: bool,
    pub position: Option<f64>,
    playback: f64,
}

/// Moves `value` towards `sample`: quickly up, since too little is what a player notices, and slowly down.
fn follow(value: f64, sample: f64) -> f64 {
    value + (sample - value) * if sample > value { 0.25 } else { 0.02 }
}

fn steer(error: f64) -> f64 {
    1.0 + (error * 0.05).clamp(-STEERING, STEERING)
}

impl Clock {
    pub fn hear(&mut self, update: &Update) {
        if self.newest.is_none_or(|(step, _)| step != update.step) {
            let gap = self.newest.map_or(1, |(step, _)| update.step.saturating_sub(step));
            self.interval = follow(self.interval.max(1.0), (gap as f64).min(FAR_OUT));
            self.newest = Some((update.step, self.local));
        }
        let Some(lead) = update.lead else { return };
        if core::mem::replace(&mut self.is_paused, lead.is_paused) {
            self.offset = None;
        }
        if let Some(sample) = lead.offset.map(|offset| offset as f64 / CLOCK_PARTS) {
            let near = self.offset.filter(|offset| (offset - sample).abs() < FAR_OUT);
            self.offset = Some(near.map_or(sample, |offset| follow(offset, sample)));
        }
    }

    pub fn newest(&self) -> Option<u64> {
        self.newest.map(|(step, _)| step)
    }

    /// Takes in a frame, and returns whether the position had to be set.
    pub fn advance(&mut self, elapsed: f64) -> bool {
        self.local += elapsed;
        let Some(newest) = self.newest().map(|step| step as f64) else { return false };
        let latest = newest + MOST_STEPS_AHEAD as f64;
        let goal = self.offset.map_or(newest, |offset| (self.local + offset + MARGIN).clamp(newest, latest));
        let next = self.position.map(|it| (it + elapsed * steer(goal - it - elapsed)).min(latest));
        let steered = match next {
            _ if self.is_paused => self.position.filter(|&position| position == newest),
            Some(next) if self.offset.is_some() && (goal - next).abs() > FAR_OUT => None,
            next => next.filter(|&next| next >= newest && Some(next) >= self.position),
        };
        self.position = Some(steered.unwrap_or(if self.is_paused { newest } else { goal }));
        steered.is_none()
    }

    /// Moves the playback on by a step, and returns where it was and is.
    pub fn play(&mut self) -> [f64; 2] {
        let Some((newest, heard)) = self.newest.map(|(step, heard)| (step as f64, heard)) else { return [0.0; 2] };
        // With two packets in hand, the loss of one does not show.
        let goal = (newest + (self.local - heard) - 2.0 * self.interval - 1.0).min(newest);
        let error = goal - self.playback - 1.0;
        let from = if error.abs() > FAR_OUT || self.playback > newest { goal - 1.0 } else { self.playback };
        self.playback = (from + steer(error)).min(newest);
        [from, self.playback]
    }
}
