//! Recent events, and commands that were skipped.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Datum, Inspectable};
use crate::world::schema::{Call, HookPoint};
use crate::{Error, Kind, World};

/// How many entries are kept of each event, and of skipped commands.
const ENTRIES: usize = 64;

/// An event that was sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SentEvent {
    /// How many steps were complete.
    pub step: u64,
    /// Its data.
    pub value: Datum,
}

/// The commands of one system that one flush could not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedCommands<S: Inspectable> {
    /// How many steps were complete.
    pub step: u64,
    /// The system that gave them.
    pub system: S::System,
    /// How many there were.
    pub count: u64,
    /// Why the last of them could not apply.
    pub reason: Error,
}

struct EventLog {
    name: &'static str,
    cursor: u64,
    recent: VecDeque<SentEvent>,
}

/// The last 64 events of each type, and the last 64 times that commands were skipped.
pub struct Journal<S: Inspectable> {
    events: Vec<EventLog>,
    skipped: VecDeque<SkippedCommands<S>>,
    /// By system: how many of its skipped commands have been entered.
    counts: Vec<u64>,
}

impl<S: Inspectable> Journal<S> {
    /// The name of each type of event, and those that were sent, oldest first.
    pub fn events(&self) -> impl Iterator<Item = (&'static str, &VecDeque<SentEvent>)> {
        self.events.iter().map(|log| (log.name, &log.recent))
    }

    /// Oldest first.
    pub fn skipped(&self) -> &VecDeque<SkippedCommands<S>> {
        &self.skipped
    }
}

fn append<T>(recent: &mut VecDeque<T>, new: impl IntoIterator<Item = T>) {
    recent.extend(new);
    recent.drain(..recent.len().saturating_sub(ENTRIES));
}

impl<S: Inspectable> World<S> {
    /// Notes events and skipped commands from here on. It holds no log open, so no system can tell.
    pub fn start_journal(&mut self) {
        let events =
            self.catalog().events.iter().map(|(name, _)| EventLog { name, cursor: 0, recent: VecDeque::new() });
        let journal =
            Journal { events: events.collect(), skipped: VecDeque::new(), counts: alloc::vec![0; self.systems.len()] };
        self.monitor.journal = Some(Box::new(journal));
        self.start_listening();
    }

    /// What has been noted, up to the last flush.
    pub fn journal(&self) -> Option<&Journal<S>> {
        self.monitor.journal.as_deref()
    }

    pub(super) fn write_journal(&mut self, point: &HookPoint<S>) {
        // Logs are trimmed only after a flush, and when a step starts.
        let most = match point {
            HookPoint::Call(Call::Step) | HookPoint::Flushed(_) => ENTRIES,
            HookPoint::Resumed => 0,
            _ => return,
        };
        let Some(mut journal) = self.monitor.journal.take() else { return };
        let (catalog, step) = (self.catalog().clone(), self.clock.step);
        for (log, (_, read)) in journal.events.iter_mut().zip(&catalog.events) {
            let (values, end) = read(self, log.cursor, most);
            append(&mut log.recent, values.into_iter().map(|value| SentEvent { step, value }));
            log.cursor = end;
        }
        for (&system, entered) in S::System::ALL.iter().zip(&mut journal.counts) {
            let skipped = self.skipped(system);
            let count = skipped.count.saturating_sub(core::mem::replace(entered, skipped.count));
            let reason = skipped.last.filter(|_| count > 0);
            append(&mut journal.skipped, reason.map(|reason| SkippedCommands { step, system, count, reason }));
        }
        self.monitor.journal = Some(journal);
    }
}
