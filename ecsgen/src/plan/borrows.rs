//! What a system reads and writes. The waves and the parameters of its `run` both come from this one list.

use super::LogSubject;
use crate::collections::{Map, sort_by};
use crate::model::{
    Access, ComponentId, EventId, Header, LocalId, Model, Nearness, Pairs, PartitionId, Query, RelationId, Removable,
    ResourceId, Search, System, SystemKind, TableSet, Trigger, Watched,
};

/// Something that systems borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Borrowed {
    Component(ComponentId),
    Relation(RelationId),
    Resource(ResourceId),
    Event(EventId),
    /// A log that only a flush writes.
    Removals(Removable),
    /// The copies of pairs that despawn observers read.
    FormerPairs(RelationId),
    Local(LocalId),
}

pub type Borrows = Map<Borrowed, Access>;

impl System {
    /// All that the system reads or writes, with the stronger access where it does both.
    pub fn borrows(&self, model: &Model) -> Borrows {
        // The world reads these for it, before it runs.
        let condition = self.run_if.iter().map(|condition| Borrowed::Resource(condition.resource));
        let watched = self.watches.iter().filter_map(|watch| Borrowed::watched(watch.subject));
        let ahead = condition.chain(watched).chain(self.watched_resources.iter().copied().map(Borrowed::Resource));
        strongest(self.uses(model).chain(ahead.map(|item| (item, Access::Read))))
    }

    /// What its `run` is lent. A despawn observer takes the values that it is shown out of their stores.
    pub fn loans(&self, model: &Model) -> Borrows {
        let shown = self.own_queries().filter(|_| self.observes_despawns()).flat_map(|query| &query.terms);
        strongest(self.uses(model).chain(shown.map(|term| (Borrowed::Component(term.component), Access::Write))))
    }

    fn uses(&self, model: &Model) -> impl Iterator<Item = (Borrowed, Access)> + use<> {
        let queries = self.own_queries().chain(self.queries.iter().map(|&id| &model.queries[id].query));
        let terms = queries.flat_map(|query| &query.terms);
        let mut uses: Vec<_> = terms.map(|term| (Borrowed::Component(term.component), term.access)).collect();
        uses.extend(self.follows.iter().map(|follow| (Borrowed::Component(follow.component), Access::Read)));
        uses.extend(self.resources.iter().map(|&(id, access)| (Borrowed::Resource(id), access)));
        let searched = self.nearness().into_iter().flat_map(Nearness::resources);
        let sizes = self.queries.iter().filter_map(|&id| model.queries[id].wrap()?.0.resource());
        uses.extend(searched.chain(sizes).map(|id| (Borrowed::Resource(id), Access::Read)));
        uses.extend(self.folds.iter().map(|&(id, _)| (Borrowed::Resource(id), Access::Write)));
        uses.extend(self.relations.iter().map(|&(id, access)| (Borrowed::Relation(id), access)));
        uses.extend(self.pair_relation().map(|id| (Borrowed::Relation(id), Access::Read)));
        uses.extend(self.receives.iter().map(|&id| (Borrowed::Event(id), Access::Read)));
        uses.extend(self.sends.iter().map(|&id| (Borrowed::Event(id), Access::Write)));
        uses.extend(self.removed.iter().map(|&removable| (Borrowed::Removals(removable), Access::Read)));
        uses.extend(self.former_pairs.iter().map(|&id| (Borrowed::FormerPairs(id), Access::Read)));
        uses.extend(self.locals.iter().map(|&id| (Borrowed::Local(id), Access::Write)));
        uses.into_iter()
    }

    /// The tables whose columns of a component are all that it reaches of it. `None` if it may reach others.
    pub fn tables_reached(&self, model: &Model, id: ComponentId) -> Option<TableSet> {
        let queries = self.own_queries().chain(self.queries.iter().map(|&id| &model.queries[id].query));
        let naming = queries.filter(|query| query.terms.iter().any(|term| term.component == id));
        let tables: TableSet = naming.flat_map(|query| query.tables.iter().copied()).collect();
        let reaches_any = self.watches.iter().any(|watch| watch.subject == Watched::Component(id))
            || self.follows.iter().any(|follow| follow.component == id)
            || self.queries.iter().any(|&query| model.queries[query].indexes.iter().any(|index| index.by.item == id));
        let component = &model.components[id];
        (!reaches_any && tables.is_disjoint(&component.optional_in)).then(|| &tables & &component.required_in)
    }

    /// The query of its rows; for a pair system, the source's and then the target's.
    pub fn own_queries(&self) -> impl Iterator<Item = &Query> {
        let queries = match &self.kind {
            SystemKind::Once | SystemKind::Exclusive => [None, None],
            SystemKind::Each(query) | SystemKind::Chunk(query) | SystemKind::Observer(_, query) => [Some(query), None],
            SystemKind::Pair { source, target, .. } => [Some(source), Some(target)],
        };
        queries.into_iter().flatten()
    }

    pub fn pair_relation(&self) -> Option<RelationId> {
        if let SystemKind::Pair { pairs: Pairs::Linked(id), .. } = self.kind { Some(id) } else { None }
    }

    pub fn search(&self) -> Option<&Search> {
        if let SystemKind::Pair { pairs: Pairs::Searched(search), .. } = &self.kind { Some(search) } else { None }
    }

    /// Whether its pairs are found in a world that wraps, and so are given their offset.
    pub fn wraps(&self) -> bool {
        self.nearness().is_some_and(|nearness| nearness.wrap.is_some())
    }

    pub fn nearness(&self) -> Option<&Nearness> {
        self.search()?.near.as_ref()
    }

    /// Whether it has `pair = "*"`.
    pub fn pairs_all(&self) -> bool {
        self.search().is_some_and(|search| search.near.is_none())
    }

    pub fn is_chunk(&self) -> bool {
        matches!(self.kind, SystemKind::Chunk(_))
    }

    /// For an enter or exit observer, those of the states that it is called for.
    pub fn observed_partitions(&self) -> impl Iterator<Item = PartitionId> {
        let is_for_states = matches!(self.kind, SystemKind::Observer(Trigger::Enter | Trigger::Exit, _));
        self.own_queries().filter(move |_| is_for_states).flat_map(Query::partitions_named)
    }

    pub fn observes_despawns(&self) -> bool {
        matches!(self.kind, SystemKind::Observer(Trigger::Despawn, _))
    }
}

/// Of two entries for one key the later wins, and writes sort last.
fn strongest(uses: impl Iterator<Item = (Borrowed, Access)>) -> Borrows {
    let mut uses = Vec::from_iter(uses);
    sort_by(&mut uses, Ord::cmp);
    uses.into_iter().collect()
}

impl Borrowed {
    /// `None` for a partition, which no system holds.
    pub fn watched(subject: Watched) -> Option<Self> {
        match subject {
            Watched::Component(id) => Some(Self::Component(id)),
            Watched::Relation(id) => Some(Self::Relation(id)),
            Watched::Partition(_) => None,
        }
    }

    pub fn header(self, model: &Model) -> &Header {
        match self {
            Self::Component(id) => &model.components[id].header,
            Self::Relation(id) | Self::FormerPairs(id) => &model.relations[id].header,
            Self::Resource(id) => &model.resources[id].header,
            Self::Event(id) => &model.events[id].header,
            Self::Removals(removable) => LogSubject::Removals(removable).owner(model),
            Self::Local(id) => &model.locals[id].header,
        }
    }
}
