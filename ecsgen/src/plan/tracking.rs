//! Who watches what. What is not listed here has no tracking in the generated code.

use super::{Borrowed, Borrows};
use crate::collections::{Map, Set};
use crate::model::{
    Access, ComponentId, EventId, Header, Model, PartitionId, QueryId, RelationId, Removable, System, SystemId,
    TableSet, Watch, WatchKind, Watched,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogSubject {
    Event(EventId),
    Removals(Removable),
}

impl LogSubject {
    /// The header of the item whose log this is.
    pub fn owner(self, model: &Model) -> &Header {
        match self {
            Self::Event(id) => &model.events[id].header,
            Self::Removals(Removable::Component(id)) => &model.components[id].header,
            Self::Removals(Removable::Relation(id)) => &model.relations[id].header,
            Self::Removals(Removable::Archetype(id)) => &model.archetypes[id].header,
        }
    }
}

pub struct Tracking {
    /// The readers of each subject's marks, in order.
    pub watchers: Map<Watched, Vec<(SystemId, WatchKind)>>,
    /// What the feed of changes watches, after those systems.
    fed: Set<Watched>,
    /// The indexes of each component, in order: a query, and a position among its own.
    pub indexes: Map<ComponentId, Vec<(QueryId, usize)>>,
    /// The timers. The wheel of each watches it too, after the systems and the feed.
    pub timers: Set<ComponentId>,
    /// The readers of each log. Every event has one.
    pub logs: Map<LogSubject, Vec<SystemId>>,
    /// The relations whose former pairs despawn observers read, with the tables that those observe.
    pub former_pairs: Map<RelationId, TableSet>,
}

impl Tracking {
    pub fn new(model: &Model) -> Self {
        let mut watchers: Map<_, Vec<_>> = Map::new();
        let mut logs: Map<_, _> = model.events.ids().map(|event| (LogSubject::Event(event), Vec::new())).collect();
        for (id, system) in model.systems.iter() {
            system.watches.iter().for_each(|watch| watchers.get_or_default(watch.subject).push((id, watch.kind)));
            Self::logs_of(system).for_each(|log| logs.get_or_default(log).push(id));
        }
        let mut indexes: Map<_, Vec<_>> = Map::new();
        for (id, named) in model.queries.iter() {
            named
                .indexes
                .iter()
                .zip(0..)
                .for_each(|(index, own)| indexes.get_or_default(index.by.item).push((id, own)));
        }
        let mut former_pairs: Map<_, TableSet> = Map::new();
        for system in model.systems.values() {
            for &id in &system.former_pairs {
                former_pairs.get_or_default(id).extend(system.own_queries().flat_map(|query| &query.tables));
            }
        }
        let timers = model.components.iter().filter(|(_, it)| it.data.body.is_timer()).map(|(id, _)| id).collect();
        let components = model.components.iter().filter(|(_, it)| it.is_fed).map(|(id, _)| Watched::Component(id));
        let relations = model.relations.ids().filter(|_| model.world.features.has_feed()).map(Watched::Relation);
        Self { watchers, fed: components.chain(relations).collect(), indexes, timers, logs, former_pairs }
    }

    /// The logs that a system reads, in the order of its cursors.
    pub fn logs_of(system: &System) -> impl Iterator<Item = LogSubject> {
        let events = system.receives.iter().copied().map(LogSubject::Event);
        events.chain(system.removed.iter().copied().map(LogSubject::Removals))
    }

    pub fn cursor(system: &System, log: LogSubject) -> usize {
        Self::logs_of(system).take_while(|&other| other != log).count()
    }

    /// Its position among the logs.
    pub fn position(&self, log: LogSubject) -> usize {
        self.logs.rank(&log)
    }

    /// The system's position among the watchers of the subject.
    pub fn watcher(&self, system: SystemId, watch: Watch) -> usize {
        self.watchers[&watch.subject].iter().take_while(|&&watcher| watcher != (system, watch.kind)).count()
    }

    /// The position of the feed of changes among the watchers of the subject, if it is one.
    pub fn feed_watcher(&self, subject: Watched) -> Option<usize> {
        self.fed.contains(&subject).then(|| self.watchers.get(&subject).map_or(0, Vec::len))
    }

    /// The position of a timer's wheel among its watchers.
    pub fn wheel(&self, id: ComponentId) -> Option<usize> {
        let subject = Watched::Component(id);
        let before = self.watchers.get(&subject).map_or(0, Vec::len) + usize::from(self.fed.contains(&subject));
        self.timers.contains(&id).then_some(before)
    }

    /// Whether a system writes something that it watches. It is not shown those writes.
    pub fn hides_own_writes(system: &System, loans: &Borrows) -> bool {
        let of_writes = system.watches.iter().filter(|watch| watch.is_direct() && watch.kind != WatchKind::Due);
        let watched = of_writes.filter_map(|watch| Borrowed::watched(watch.subject));
        let mut watched = watched.chain(system.watched_resources.iter().copied().map(Borrowed::Resource));
        watched.any(|item| loans.get(&item) == Some(&Access::Write))
    }

    /// Whether a system watches the partition, or an enter or exit observer is for one of its states.
    pub fn watches_partition(&self, model: &Model, id: PartitionId) -> bool {
        self.watchers.contains_key(&Watched::Partition(id))
            || model.systems.values().flat_map(System::observed_partitions).any(|observed| observed == id)
    }

    /// Whether writes must be compared and marked.
    pub fn tracks_writes(&self, subject: Watched) -> bool {
        self.watchers.get(&subject).is_some_and(|readers| readers.iter().any(|(_, kind)| *kind != WatchKind::Added))
            || self.fed.contains(&subject)
            || matches!(subject, Watched::Component(id) if self.indexes.contains_key(&id) || self.timers.contains(&id))
    }
}
