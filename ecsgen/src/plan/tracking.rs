//! Who watches what. What is not listed here has no tracking in the generated code.

use std::collections::BTreeMap;

use crate::model::{EventId, Model, Removable, System, SystemId, WatchKind, Watched};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogSubject {
    Event(EventId),
    Removals(Removable),
}

pub struct Tracking {
    /// The readers of each subject's marks, in order.
    pub watchers: BTreeMap<Watched, Vec<(SystemId, WatchKind)>>,
    /// The readers of each log. Every event has one.
    pub logs: BTreeMap<LogSubject, Vec<SystemId>>,
}

impl Tracking {
    pub fn new(model: &Model) -> Self {
        let mut watchers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut logs: BTreeMap<_, _> = model.events.ids().map(|event| (LogSubject::Event(event), Vec::new())).collect();
        for (id, system) in model.systems.iter() {
            system.watches.iter().for_each(|watch| watchers.entry(watch.subject).or_default().push((id, watch.kind)));
            Self::logs_of(system).for_each(|log| logs.entry(log).or_default().push(id));
        }
        Self { watchers, logs }
    }

    /// The logs that a system reads, in the order of its cursors.
    pub fn logs_of(system: &System) -> impl Iterator<Item = LogSubject> {
        let events = system.receives.iter().copied().map(LogSubject::Event);
        events.chain(system.removed.iter().copied().map(LogSubject::Removals))
    }

    pub fn cursor(system: &System, log: LogSubject) -> usize {
        Self::logs_of(system).take_while(|&other| other != log).count()
    }

    /// Whether writes must be compared and marked.
    pub fn tracks_writes(&self, subject: Watched) -> bool {
        self.watchers.get(&subject).is_some_and(|readers| readers.iter().any(|(_, kind)| *kind == WatchKind::Changed))
    }

    pub fn logs_removals(&self, subject: Removable) -> bool {
        self.logs.contains_key(&LogSubject::Removals(subject))
    }
}
