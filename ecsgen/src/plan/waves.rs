//! Which systems of a stage may run side by side.

use std::collections::BTreeMap;

use crate::model::{
    Access, ComponentId, EventId, Model, RelationId, Removable, ResourceId, StageId, System, SystemId, SystemKind,
    Watched,
};

/// Something that systems borrow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Borrowed {
    Component(ComponentId),
    Relation(RelationId),
    Resource(ResourceId),
    Event(EventId),
}

/// Why one system must finish before a later one starts.
#[derive(Clone, Copy)]
pub enum Conflict {
    Exclusive,
    Ordered,
    BothSpawn,
    /// At least one of them writes it.
    Over(Borrowed),
}

impl System {
    /// All that the system reads or writes, with the stronger access where it does both.
    pub fn borrows(&self, model: &Model) -> BTreeMap<Borrowed, Access> {
        let queries = self.own_queries().chain(self.queries.iter().map(|&id| &model.queries[id].query));
        let terms =
            queries.flat_map(|query| &query.terms).map(|term| (Borrowed::Component(term.component), term.access));
        let mut uses: Vec<_> = terms.collect();
        uses.extend(self.resources.iter().map(|&(id, access)| (Borrowed::Resource(id), access)));
        uses.extend(self.run_if.iter().map(|condition| (Borrowed::Resource(condition.resource), Access::Read)));
        uses.extend(self.relations.iter().map(|&(id, access)| (Borrowed::Relation(id), access)));
        uses.extend(self.receives.iter().map(|&id| (Borrowed::Event(id), Access::Read)));
        uses.extend(self.sends.iter().map(|&id| (Borrowed::Event(id), Access::Write)));
        if let SystemKind::Pair { relation, .. } = self.kind {
            uses.push((Borrowed::Relation(relation), Access::Read));
        }
        uses.extend(self.watches.iter().map(|watch| (watch.subject.into(), Access::Read)));
        uses.extend(self.removed.iter().filter_map(|removable| match *removable {
            Removable::Component(id) => Some((Borrowed::Component(id), Access::Read)),
            Removable::Relation(id) => Some((Borrowed::Relation(id), Access::Read)),
            Removable::Archetype(_) => None,
        }));
        // Of two entries for one key the later wins, and writes sort last.
        uses.sort();
        uses.into_iter().collect()
    }

    /// The query of its rows; for a pair system, the source's and then the target's.
    pub fn own_queries(&self) -> impl Iterator<Item = &crate::model::Query> {
        let queries = match &self.kind {
            SystemKind::Once | SystemKind::Exclusive => [None, None],
            SystemKind::Each(query) | SystemKind::Chunk(query) | SystemKind::Observer(_, query) => [Some(query), None],
            SystemKind::Pair { source, target, .. } => [Some(source), Some(target)],
        };
        queries.into_iter().flatten()
    }
}

type Borrower<'a> = (SystemId, &'a BTreeMap<Borrowed, Access>);

pub fn conflict(model: &Model, (earlier, first): Borrower, (later, second): Borrower) -> Option<Conflict> {
    let systems = [&model.systems[earlier], &model.systems[later]];
    let clashes = |(item, access): &(&Borrowed, &Access)| {
        second.get(item).is_some_and(|other| other.max(access) == &Access::Write)
    };
    if systems.iter().any(|system| matches!(system.kind, SystemKind::Exclusive)) {
        Some(Conflict::Exclusive)
    } else if let Some((item, _)) = first.iter().find(clashes) {
        Some(Conflict::Over(*item))
    } else if systems.iter().all(|system| !system.spawn.is_empty()) {
        Some(Conflict::BothSpawn)
    } else {
        systems[1].after.contains(&earlier).then_some(Conflict::Ordered)
    }
}

/// A system joins the first wave after all those that hold an earlier system it conflicts with. Passing a system that
/// it does not conflict with changes nothing, since commands still apply in the stage's order.
pub fn waves(model: &Model, stage: StageId) -> Vec<Vec<SystemId>> {
    let systems = model.systems.iter().filter(|(_, system)| system.stage == Some(stage));
    if !model.world.features.parallel {
        return systems.map(|(id, _)| vec![id]).collect();
    }
    let borrows: BTreeMap<_, _> = systems.map(|(id, system)| (id, system.borrows(model))).collect();
    let mut waves: Vec<Vec<SystemId>> = Vec::new();
    for (&id, own) in &borrows {
        let blocks =
            |wave: &Vec<_>| wave.iter().any(|other| conflict(model, (*other, &borrows[other]), (id, own)).is_some());
        let first_free = waves.iter().rposition(blocks).map_or(0, |last| last + 1);
        match waves.get_mut(first_free) {
            Some(wave) => wave.push(id),
            None => waves.push(vec![id]),
        }
    }
    waves
}

impl From<Watched> for Borrowed {
    fn from(subject: Watched) -> Self {
        match subject {
            Watched::Component(id) => Self::Component(id),
            Watched::Relation(id) => Self::Relation(id),
        }
    }
}
