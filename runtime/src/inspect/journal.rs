//! Recent events, and commands that were skipped.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Datum, Inspectable};
use crate::world::schema::{Call, HookPoint};
use crate::{Error, Kind, World};

/// How many entries are kept of each event, and of skipped commands.
const ENTRIES: usize = 64;
/// The most of each that are kept besides, for the steps of the history.
const EARLIER_ENTRIES: usize = 1 << 15;

/// An event that was sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SentEvent {
    /// How many steps were complete.
    pub step: u64,
    /// Its data.
    pub value: Datum,
    /// Whether it was sent before that step began, so that the step's snapshot may hold it.
    is_early: bool,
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

trait Entry {
    fn step(&self) -> u64;
}

impl Entry for SentEvent {
    fn step(&self) -> u64 {
        self.step
    }
}

impl<S: Inspectable> Entry for SkippedCommands<S> {
    fn step(&self) -> u64 {
        self.step
    }
}

/// Entries in the order of time, split where the world stands.
struct Timeline<T> {
    /// What would be recent at an earlier step of the history.
    earlier: VecDeque<T>,
    recent: VecDeque<T>,
    /// Of the steps that the world has gone back from.
    later: VecDeque<T>,
}

impl<T: Entry> Timeline<T> {
    fn new() -> Self {
        Self { earlier: VecDeque::new(), recent: VecDeque::new(), later: VecDeque::new() }
    }

    fn extend(&mut self, new: impl IntoIterator<Item = T>) {
        self.recent.extend(new);
        for entry in self.recent.drain(..self.recent.len().saturating_sub(ENTRIES)) {
            // No more of one step can ever be recent.
            if let Some(oldest) = self.earlier.len().checked_sub(ENTRIES)
                && self.earlier[oldest].step() == entry.step()
            {
                self.earlier.remove(oldest);
            }
            self.earlier.push_back(entry);
        }
    }

    /// Keeps only what going back as far as the step `first` can show.
    fn trim(&mut self, first: u64) {
        let unreachable = self.earlier.partition_point(|entry| entry.step() < first).saturating_sub(ENTRIES);
        self.earlier.drain(..unreachable.max(self.earlier.len().saturating_sub(EARLIER_ENTRIES)));
        self.later.clear();
    }

    fn resume(&mut self, is_past: impl Fn(&T) -> bool) {
        self.earlier.append(&mut self.recent);
        self.earlier.append(&mut self.later);
        self.later = self.earlier.split_off(self.earlier.iter().take_while(|entry| is_past(entry)).count());
        self.recent = self.earlier.split_off(self.earlier.len().saturating_sub(ENTRIES));
    }
}

struct EventLog {
    name: &'static str,
    cursor: u64,
    sent: Timeline<SentEvent>,
}

/// The last 64 events of each type, and the last 64 times that commands were skipped, up to the step at which the
/// world stands.
pub struct Journal<S: Inspectable> {
    events: Vec<EventLog>,
    skipped: Timeline<SkippedCommands<S>>,
    /// By system: how many of its skipped commands have been entered.
    counts: Vec<u64>,
}

impl<S: Inspectable> Journal<S> {
    /// The name of each type of event, and those that were sent, oldest first.
    pub fn events(&self) -> impl Iterator<Item = (&'static str, &VecDeque<SentEvent>)> {
        self.events.iter().map(|log| (log.name, &log.sent.recent))
    }

    /// Oldest first.
    pub fn skipped(&self) -> &VecDeque<SkippedCommands<S>> {
        &self.skipped.recent
    }
}

impl<S: Inspectable> World<S> {
    /// Notes events and skipped commands from here on. It holds no log open, so no system can tell.
    pub fn start_journal(&mut self) {
        let events = self.catalog().events.iter().map(|(name, _)| EventLog { name, cursor: 0, sent: Timeline::new() });
        let journal =
            Journal { events: events.collect(), skipped: Timeline::new(), counts: alloc::vec![0; self.systems.len()] };
        self.monitor.journal = Some(Box::new(journal));
        self.start_listening();
    }

    /// What has been noted, up to the last flush.
    pub fn journal(&self) -> Option<&Journal<S>> {
        self.monitor.journal.as_deref()
    }

    pub(super) fn write_journal(&mut self, point: &HookPoint<S>) {
        // Logs are trimmed only after a flush, and when a step starts.
        if !matches!(point, HookPoint::Call(Call::Step) | HookPoint::Flushed(_) | HookPoint::Resumed) {
            return;
        }
        let Some(mut journal) = self.monitor.journal.take() else { return };
        match point {
            HookPoint::Resumed => self.resume_journal(&mut journal),
            _ => self.add_to_journal(&mut journal),
        }
        if let HookPoint::Call(_) = point {
            let first = self.history_steps().map_or(u64::MAX, |steps| *steps.start());
            journal.events.iter_mut().for_each(|log| log.sent.trim(first));
            journal.skipped.trim(first);
        }
        self.monitor.journal = Some(journal);
    }

    fn add_to_journal(&mut self, journal: &mut Journal<S>) {
        let (catalog, step, is_early) = (self.catalog().clone(), self.clock.step, self.is_between_steps());
        for (log, (_, read)) in journal.events.iter_mut().zip(&catalog.events) {
            let (values, end) = read(self, log.cursor, ENTRIES);
            log.sent.extend(values.into_iter().map(|value| SentEvent { step, value, is_early }));
            log.cursor = end;
        }
        for (&system, entered) in S::System::ALL.iter().zip(&mut journal.counts) {
            let skipped = self.skipped(system);
            let count = skipped.count.saturating_sub(core::mem::replace(entered, skipped.count));
            let reason = skipped.last.filter(|_| count > 0);
            journal.skipped.extend(reason.map(|reason| SkippedCommands { step, system, count, reason }));
        }
    }

    fn resume_journal(&mut self, journal: &mut Journal<S>) {
        let (catalog, now) = (self.catalog().clone(), self.clock.step);
        for (log, (_, read)) in journal.events.iter_mut().zip(&catalog.events) {
            // An input for this step has been sent only if it came back with the world. Otherwise the game sends it again.
            let (waiting, end) = read(self, 0, ENTRIES);
            log.sent.resume(|it| it.step < now || it.step == now && it.is_early && waiting.contains(&it.value));
            log.cursor = end;
        }
        journal.skipped.resume(|it| it.step < now);
        journal.counts = S::System::ALL.iter().map(|&system| self.skipped(system).count).collect();
    }
}
