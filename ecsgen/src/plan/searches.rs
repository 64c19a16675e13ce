//! Pair systems without a relation: what is copied of their targets, and what is tested for each pair.

use super::Side;
use crate::collections::Set;
use crate::model::{Access, ComponentId, Model, Query, System, SystemKind};

/// A larger value is looked up for each pair, which copies less if pairs are few.
const LISTED_BYTES: usize = 64;

/// How a system with `unordered` tells whether a pair could also come the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// It never could, or the system wants both.
    Never,
    /// The two ends match the same entities.
    Always,
    /// If the source passes as a target, and the target as a source.
    Tested,
}

impl Mirror {
    pub fn new(system: &System, sides: &[Side]) -> Self {
        let (Some(true), [source, target]) = (system.search().map(|search| search.unordered), sides) else {
            return Self::Never;
        };
        match (&source.query.tables, &target.query.tables) {
            (sources, targets) if sources.is_disjoint(targets) => Self::Never,
            (sources, targets) if sources == targets && source.tests == target.tests => Self::Always,
            _ => Self::Tested,
        }
    }
}

/// The components of which the list of targets has copies: small, and not written where a target has them.
pub fn listed(model: &Model, system: &System) -> Set<ComponentId> {
    let (Some(_), SystemKind::Pair { source, target, .. }) = (system.search(), &system.kind) else {
        return Set::new();
    };

    let can_copy = |&id: &ComponentId| {
        is_copied(model, system, id)
            && !is_written(id, target, [source, target].into_iter().chain(queries(model, system)))
    };
    // A target that matches no table writes nowhere, but its row must still be able to.
    let read = target.terms.iter().filter(|term| term.access == Access::Read);
    read.map(|term| term.component).filter(can_copy).collect()
}

/// Whether a search can work on copies of a component.
pub fn is_copied(model: &Model, system: &System, id: ComponentId) -> bool {
    let component = &model.components[id];
    model.is_plain(&component.data.body)
        && model.body_bytes(&component.data.body).is_some_and(|bytes| bytes <= LISTED_BYTES)
        && !(system.blends && component.interpolate)
}

/// Whether a source can be moved ahead of its turn, as a target or through a query.
pub fn moves_sources(model: &Model, system: &System) -> bool {
    let (Some(near), SystemKind::Pair { source, target, .. }) = (system.nearness(), &system.kind) else { return false };
    is_written(near.by.item, source, queries(model, system).chain([target]))
}

fn queries<'m>(model: &'m Model, system: &'m System) -> impl Iterator<Item = &'m Query> {
    system.queries.iter().map(|&id| &model.queries[id].query)
}

fn is_written<'m>(id: ComponentId, of: &Query, mut by: impl Iterator<Item = &'m Query>) -> bool {
    by.any(|writer| {
        let writes = writer.terms.iter().any(|term| term.component == id && term.access == Access::Write);
        writes && !writer.tables.is_disjoint(&of.tables)
    })
}
