//! Timing a system that runs side by side with others, on whichever thread it gets.

use alloc::sync::Arc;
use core::time::Duration;
use std::sync::Mutex;

#[derive(Clone)]
pub(crate) struct Stopwatch {
    clock: fn() -> Duration,
    reading: Arc<Mutex<Option<Duration>>>,
}

/// Leaves a reading when it is dropped.
pub(crate) struct Lap(Stopwatch, Duration);

impl Stopwatch {
    pub fn new(clock: fn() -> Duration) -> Self {
        Self { clock, reading: Arc::default() }
    }

    pub fn lap(&self) -> Lap {
        Lap(self.clone(), (self.clock)())
    }

    pub fn take_reading(&self) -> Option<Duration> {
        self.reading.lock().ok()?.take()
    }
}

impl Drop for Lap {
    fn drop(&mut self) {
        let Self(Stopwatch { clock, reading }, start) = self;
        if let Ok(mut reading) = reading.lock() {
            *reading = Some(clock().saturating_sub(*start));
        }
    }
}
