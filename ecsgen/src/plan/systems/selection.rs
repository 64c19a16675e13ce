//! Which of its rows and pairs a system looks at, and in which order.

use super::Outline;
use crate::model::{Access, Cardinality, ComponentId, Filter, PairOrder, Pairs, SystemKind, WatchKind, Watched};

#[derive(Debug, PartialEq)]
pub enum Selection {
    All,
    /// Those that the world has selected for it: where what it watches has changed, or what a client owns.
    Changed,
    /// The entities that have whichever of these optional components is the rarest.
    RarestOf(Vec<ComponentId>),
    AnyOf(Vec<ComponentId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    BreadthFirst,
    /// Quicker, where nothing but the order of its commands could tell.
    ByRow,
}

impl Outline<'_> {
    pub(super) fn selection(&self) -> Selection {
        let components = |filters: &[Filter]| -> Vec<_> {
            filters.iter().filter_map(|it| if let Filter::Component(id) = it { Some(*id) } else { None }).collect()
        };
        let Some(tests) = self.sides.first().map(|side| &side.tests) else { return Selection::All };
        let (required, any) = (components(&tests.with), components(&tests.any));
        match self.system.kind {
            _ if !self.system.watches.is_empty() || self.system.visits_owned() => Selection::Changed,
            SystemKind::Observer(..) | SystemKind::Pair { order: PairOrder::TargetsFirst, .. } => Selection::All,
            _ if !required.is_empty() => Selection::RarestOf(required),
            _ if !any.is_empty() && any.len() == tests.any.len() => Selection::AnyOf(any),
            _ => Selection::All,
        }
    }

    /// Whether the rows that have changed are tested ahead of the loop. That cuts its runs, which only a fold, a chunk or
    /// the order of some pairs could tell.
    pub(super) fn tests_ahead(&self) -> bool {
        let is_each = matches!(self.system.kind, SystemKind::Each(_)) && self.system.folds.is_empty();
        is_each && self.selection() == Selection::Changed && !self.sides[0].tests.is_empty()
    }

    /// Whether marks select its rows, and nothing shows where a run of them ends, as a fold, a chunk or a search would.
    pub(super) fn can_take_picks(&self) -> bool {
        let is_by_row =
            matches!(self.system.kind, SystemKind::Each(_) | SystemKind::Pair { pairs: Pairs::Linked(_), .. });
        is_by_row && self.system.folds.is_empty() && self.selection() == Selection::Changed
    }

    /// Whether it waits for timers or behind handles, and so for rows that are seldom adjacent.
    pub(super) fn is_scattered(&self) -> bool {
        let waits = self.system.watches.iter().any(|watch| watch.kind == WatchKind::Due || !watch.is_direct());
        waits && self.can_take_picks() && !(self.system.parallel || self.system.rare_effects)
    }

    pub(super) fn order(&self) -> Option<Order> {
        let Self { model, system, .. } = self;
        let SystemKind::Pair { pairs: Pairs::Linked(relation), target, order: PairOrder::TargetsFirst, .. } =
            &system.kind
        else {
            return None;
        };
        let queries = system.queries.iter().flat_map(|&id| &model.queries[id].query.terms);
        let writes_only_its_own = target.terms.iter().all(|term| term.access == Access::Read)
            && system.resources.iter().all(|(_, access)| *access == Access::Read)
            && system.locals.is_empty()
            && system.relations.iter().all(|(id, access)| id == relation || *access == Access::Read);
        let can_tell = !writes_only_its_own
            || model.relations[*relation].cardinality == Cardinality::ManyToMany
            || queries.count() + system.sends.len() + system.spawn.len() > 0;
        Some(if can_tell { Order::BreadthFirst } else { Order::ByRow })
    }

    pub(super) fn selects_pairs(&self) -> bool {
        let (SystemKind::Pair { pairs: Pairs::Linked(_), order, .. }, [first, others @ ..]) =
            (&self.system.kind, &self.system.watches[..])
        else {
            return false;
        };
        *order != PairOrder::Sources
            || first.ends[1]
            || others.iter().any(|watch| watch.ends[1] || self.watches_its_relation())
    }

    pub(super) fn watches_its_relation(&self) -> bool {
        let relation = self.system.pair_relation().map(Watched::Relation);
        self.system.watches.iter().any(|watch| Some(watch.subject) == relation)
    }
}
