//! What keeps a loop from being built to vectorise.

use super::loops::Side;
use super::{Loop, Route, Split};
use crate::model::{Access, Cardinality, ComponentId, Filter, Model, PairOrder, RelationId, System, SystemKind, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoLoop,
    Declared,
    NoColumns,
    NotPlain(ComponentId),
    LookedUp(ComponentId),
    RowFilter(Filter),
    /// It has queries, relations, events to send, or `spawn`.
    Lookups,
    // The rest keep a pair loop from fetching a block of targets ahead of its arithmetic.
    ManyToMany(RelationId),
    Ordered,
    Queries,
    WritesPayload(RelationId),
    LargePayload(RelationId),
    WritesTarget(ComponentId),
    MaybeInTarget(ComponentId),
    LargeTarget(ComponentId),
    /// It is written of the sources and read of the targets.
    AtBothEnds(ComponentId),
}

impl Obstacle {
    /// A clause for the user; `None` if there is no loop.
    pub fn reason(self, model: &Model, its_loop: &Loop) -> Option<String> {
        let name = |id: ComponentId| &model.components[id].header.name;
        let relation = |id: RelationId| &model.relations[id].header.name;
        Some(match self {
            Self::NoLoop => return None,
            Self::Declared => "it has `vectorize = false`".into(),
            Self::NoColumns => "it names no component".into(),
            Self::NotPlain(id) => format!("`{}` is not plain data", name(id)),
            Self::LookedUp(id) if its_loop.shared.contains(&id) => format!("it shares `{}` with a query", name(id)),
            Self::LookedUp(id) => format!("`{}` is not a column of every table that it matches", name(id)),
            Self::RowFilter(filter) => format!("each row is tested for `{}`", model.filter_name(filter)),
            Self::Lookups => "it has queries, relations, events to send or `spawn`".into(),
            Self::ManyToMany(id) => format!("`{}` is many-to-many", relation(id)),
            Self::Ordered => "it has an `order`".into(),
            Self::Queries => "it has `queries`".into(),
            Self::WritesPayload(id) => format!("it writes the payload of `{}`", relation(id)),
            Self::LargePayload(id) => format!("the payload of `{}` is more than a few numbers", relation(id)),
            Self::WritesTarget(id) => format!("it writes `{}` of its targets", name(id)),
            Self::MaybeInTarget(id) => format!("its targets may lack `{}`", name(id)),
            Self::LargeTarget(id) => format!("`{}` of its targets is more than a few numbers", name(id)),
            Self::AtBothEnds(id) => format!("it writes `{}` of its sources and reads it of its targets", name(id)),
        })
    }
}

pub fn obstacle(model: &Model, system: &System, sides: &[Side]) -> Option<Obstacle> {
    let (Some(own), false) = (sides.first(), matches!(system.kind, SystemKind::Observer(..))) else {
        return Some(Obstacle::NoLoop);
    };
    if system.vectorize == Some(false) {
        return Some(Obstacle::Declared);
    }
    if let Some(obstacle) = obstacle_to_gathering(model, system, sides) {
        return Some(obstacle);
    }
    if system.vectorize == Some(true) {
        return None;
    }
    for (term, route) in &own.terms {
        if !model.is_plain(&model.components[term.component].data.body) {
            return Some(Obstacle::NotPlain(term.component));
        } else if *route != Route::Sliced {
            return Some(Obstacle::LookedUp(term.component));
        }
    }
    // A pair's tests are made while gathering, and a chunk's between its runs.
    let tests_in_loop = matches!(system.kind, SystemKind::Each(_)) && !own.tests.are_flags(model, own.query);
    let has_lookups = !(system.queries.is_empty()
        && system.relations.is_empty()
        && system.sends.is_empty()
        && system.spawn.is_empty());
    if own.terms.is_empty() {
        Some(Obstacle::NoColumns)
    } else if tests_in_loop {
        own.tests.filters().next().map(Obstacle::RowFilter)
    } else {
        (has_lookups && !matches!(system.kind, SystemKind::Chunk(_))).then_some(Obstacle::Lookups)
    }
}

/// The targets' values can be fetched ahead only if no pair can see another's writes.
fn obstacle_to_gathering(model: &Model, system: &System, sides: &[Side]) -> Option<Obstacle> {
    let (&SystemKind::Pair { relation, order, .. }, [source, target]) = (&system.kind, sides) else { return None };
    let is_numbers = |body| model.is_plain(body) && Split::of(model, body).is_none_or(|shape| shape.is_numbers());
    let of_system = [
        (model.relations[relation].cardinality == Cardinality::ManyToMany, Obstacle::ManyToMany(relation)),
        (order != PairOrder::Sources, Obstacle::Ordered),
        (!system.queries.is_empty(), Obstacle::Queries),
        (system.relations.contains(&(relation, Access::Write)), Obstacle::WritesPayload(relation)),
        (!is_numbers(&model.relations[relation].data.body), Obstacle::LargePayload(relation)),
    ];
    let of_target = target.terms.iter().flat_map(|&(Term { component, access, maybe }, _)| {
        [
            (access == Access::Write, Obstacle::WritesTarget(component)),
            (maybe, Obstacle::MaybeInTarget(component)),
            (!is_numbers(&model.components[component].data.body), Obstacle::LargeTarget(component)),
        ]
    });
    let of_source = source.terms.iter().flat_map(|&(Term { component, access, .. }, route)| {
        let is_read_of_target = target.terms.iter().any(|(term, _)| term.component == component);
        [
            (access == Access::Write && is_read_of_target, Obstacle::AtBothEnds(component)),
            (route != Route::Sliced, Obstacle::LookedUp(component)),
        ]
    });
    of_system.into_iter().chain(of_target).chain(of_source).find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle)
}
