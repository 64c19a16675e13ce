//! What keeps a loop from being built to vectorise.

use super::loops::{Side, can_fetch};
use super::searches::is_copied;
use super::{Loop, Route};
use crate::collections::Set;
use crate::model::{
    Access, Cardinality, ComponentId, Filter, Model, PairOrder, Pairs, RelationId, ResourceId, System, SystemKind, Term,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoLoop,
    Declared,
    NoColumns,
    NotPlain(ComponentId),
    LookedUp(ComponentId),
    RowFilter(Filter),
    /// It has queries or relations.
    Lookups,
    /// It has events to send or `spawn`, and not `rare_effects`.
    Effects,
    /// It would run dry, and writes the resource.
    CannotUndo(ResourceId),
    /// It would run dry, and has local state.
    Local,
    /// It is read through a handle, and is more than a few numbers.
    LargeFollowed(ComponentId),
    /// A pack of sources would have to copy it, and it is large or blended.
    Unpacked(ComponentId),
    // The rest keep a pair loop from fetching a block of targets ahead of its arithmetic.
    ManyToMany(RelationId),
    Ordered,
    Queries,
    WritesPayload(RelationId),
    LargePayload(RelationId),
    WritesTarget(ComponentId),
    MaybeInTarget(ComponentId),
    LargeTarget(ComponentId),
    /// It is blended, or too large to copy for every target.
    UnlistedTarget(ComponentId),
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
            Self::NoColumns => "it names no component that all its entities have".into(),
            Self::NotPlain(id) => format!("`{}` is not plain data", name(id)),
            Self::LookedUp(id) if its_loop.shared.contains(&id) => format!("it shares `{}` with a query", name(id)),
            Self::LookedUp(id) => format!("`{}` is not a column of every table that it matches", name(id)),
            Self::RowFilter(filter) => format!("each row is tested for `{}`", model.filter_name(filter)),
            Self::Lookups => "it has queries or relations".into(),
            Self::Effects => "it has events to send or `spawn`, and not `rare_effects = true`".into(),
            Self::CannotUndo(id) => {
                format!("it writes `{}` other than by `sum`, `min` or `max`", model.resources[id].header.name)
            }
            Self::Local => "it has `local` state".into(),
            Self::LargeFollowed(id) => {
                format!("`{}`, which it follows a handle to, is more than a few numbers", name(id))
            }
            Self::Unpacked(id) => format!("`{}` of its sources is large, blended or not plain data", name(id)),
            Self::ManyToMany(id) => format!("`{}` is many-to-many", relation(id)),
            Self::Ordered => "it has an `order`".into(),
            Self::Queries => "it has `queries`".into(),
            Self::WritesPayload(id) => format!("it writes the payload of `{}`", relation(id)),
            Self::LargePayload(id) => format!("the payload of `{}` is more than a few numbers", relation(id)),
            Self::WritesTarget(id) => format!("it writes `{}` of its targets", name(id)),
            Self::MaybeInTarget(id) => format!("its targets may lack `{}`", name(id)),
            Self::LargeTarget(id) => format!("`{}` of its targets is more than a few numbers", name(id)),
            Self::UnlistedTarget(id) => format!("`{}` of its targets is looked up for each pair", name(id)),
            Self::AtBothEnds(id) => {
                format!("it writes `{}` of its sources and reads it of its targets, which can be sources", name(id))
            }
        })
    }
}

pub fn obstacle(model: &Model, system: &System, shared: &Set<ComponentId>, sides: &[Side]) -> Option<Obstacle> {
    let (Some(own), false) = (sides.first(), matches!(system.kind, SystemKind::Observer(..))) else {
        return Some(Obstacle::NoLoop);
    };
    if system.vectorize == Some(false) {
        return Some(Obstacle::Declared);
    }
    let mut looked_up = own.terms.iter().filter(|it| it.1 != Route::Sliced && !can_fetch(model, shared, it));
    let looked_up = looked_up.next().map(|(term, _)| Obstacle::LookedUp(term.component));
    if sides.len() == 2
        && let Some(obstacle) =
            obstacle_to_gathering(model, system, sides).or(obstacle_to_search(model, system, sides)).or(looked_up)
    {
        return Some(obstacle);
    }
    // A dry run must be able to undo a row, which the key cannot override.
    if system.vectorize == Some(true) && !system.may_run_dry() {
        return None;
    }
    let mut components = own.terms.iter().map(|(term, _)| term.component);
    let not_plain = components.find(|&id| !model.is_plain(&model.components[id].data.body)).map(Obstacle::NotPlain);
    let no_columns = own.terms.iter().all(|(_, route)| *route != Route::Sliced).then_some(Obstacle::NoColumns);
    // Other pairs' tests are made while gathering or packing, and a chunk's between its runs.
    let tests_in_loop =
        (matches!(system.kind, SystemKind::Each(_)) || system.pairs_all()) && !own.tests.are_flags(model, own.query);
    let filter = own.tests.filters().next().filter(|_| tests_in_loop).map(Obstacle::RowFilter);
    let mut followed = system.follows.iter().map(|follow| follow.component);
    let large = followed.find(|&id| !model.is_numbers(&model.components[id].data.body)).map(Obstacle::LargeFollowed);
    not_plain.or(large).or(looked_up).or(no_columns).or(filter).or_else(|| obstacle_in_context(system))
}

fn obstacle_in_context(system: &System) -> Option<Obstacle> {
    let written = system.resources.iter().find(|(_, access)| *access == Access::Write);
    if system.is_chunk() {
        None
    } else if !(system.queries.is_empty() && system.relations.is_empty()) {
        Some(Obstacle::Lookups)
    } else if system.may_run_dry() {
        written.map(|&(id, _)| Obstacle::CannotUndo(id)).or(system.locals.first().map(|_| Obstacle::Local))
    } else {
        (system.spawns || !system.sends.is_empty()).then_some(Obstacle::Effects)
    }
}

/// A block of sources can meet one target together only if that is a copy.
fn obstacle_to_search(model: &Model, system: &System, sides: &[Side]) -> Option<Obstacle> {
    let (search, [source, target]) = (system.search()?, sides) else { return None };
    let unlisted = target.terms.iter().find(|(_, route)| *route != Route::Listed).map(|&(term, _)| {
        let writes_it = |(own, _): &(Term, _)| own.component == term.component && own.access == Access::Write;
        match term.component {
            id if term.access == Access::Write => Obstacle::WritesTarget(id),
            id if source.terms.iter().any(writes_it) => Obstacle::AtBothEnds(id),
            id if !model.is_numbers(&model.components[id].data.body) => Obstacle::LargeTarget(id),
            id => Obstacle::UnlistedTarget(id),
        }
    });

    let mut packed = source.terms.iter().map(|(term, _)| term.component).filter(|_| search.near.is_some());
    let unpacked = packed.find(|&id| !is_copied(model, system, id)).map(Obstacle::Unpacked);
    (!system.queries.is_empty()).then_some(Obstacle::Queries).or(unlisted).or(unpacked)
}

/// The targets' values can be fetched ahead only if no pair can see another's writes.
fn obstacle_to_gathering(model: &Model, system: &System, sides: &[Side]) -> Option<Obstacle> {
    let (&SystemKind::Pair { pairs: Pairs::Linked(relation), order, .. }, [source, target]) = (&system.kind, sides)
    else {
        return None;
    };
    let of_system = [
        (model.relations[relation].cardinality == Cardinality::ManyToMany, Obstacle::ManyToMany(relation)),
        (order != PairOrder::Sources, Obstacle::Ordered),
        (!system.queries.is_empty(), Obstacle::Queries),
        (system.relations.contains(&(relation, Access::Write)), Obstacle::WritesPayload(relation)),
        (!model.is_numbers(&model.relations[relation].data.body), Obstacle::LargePayload(relation)),
    ];
    // A fetched value is not blended, and a module's rows are the same in every game.
    let must_blend = system.blends && model.is_of_module(&system.header);
    let of_target = target.terms.iter().flat_map(|&(Term { component, access, maybe }, _)| {
        [
            (access == Access::Write, Obstacle::WritesTarget(component)),
            (maybe, Obstacle::MaybeInTarget(component)),
            (must_blend && model.components[component].interpolate, Obstacle::UnlistedTarget(component)),
            (!model.is_numbers(&model.components[component].data.body), Obstacle::LargeTarget(component)),
        ]
    });
    let of_source = source.terms.iter().map(|&(Term { component, access, .. }, route)| {
        let is_read_of_target = target.terms.iter().any(|(term, _)| term.component == component);
        (access == Access::Write && is_read_of_target && route != Route::Sliced, Obstacle::AtBothEnds(component))
    });
    of_system.into_iter().chain(of_target).chain(of_source).find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle)
}
