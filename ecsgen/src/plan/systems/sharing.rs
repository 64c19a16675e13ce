//! Components that a system reaches in more than one way, and how those ways are kept apart.

use super::searches::listed;
use crate::collections::Set;
use crate::model::{Access, ComponentId, Model, PairOrder, Pairs, Query, System, SystemKind};

pub struct Sharing {
    /// More than one of its sides and queries name these, and at least one writes. They are reached through views.
    pub shared: Set<ComponentId>,
    /// The column of a run leaves its store, so that the system can reach those of other tables.
    pub detached: Set<ComponentId>,
    /// The list of targets has copies of these.
    pub listed: Set<ComponentId>,
}

impl Sharing {
    pub fn new(model: &Model, system: &System) -> Self {
        let listed = listed(model, system);
        let own = system.own_queries().filter(|_| !system.observes_despawns());
        let queries = own.chain(system.queries.iter().map(|&id| &model.queries[id].query));
        let terms = Vec::from_iter(queries.flat_map(|query| &query.terms));
        let uses = |id| terms.iter().filter(|term| term.component == id).count() - usize::from(listed.contains(&id));
        let written = terms.iter().filter(|term| term.access == Access::Write).map(|term| term.component);
        let mut shared: Set<_> = written.filter(|&id| uses(id) > 1).collect();
        let detached: Set<_> = shared.iter().copied().filter(|&id| can_detach(model, system, id)).collect();
        // A chunk's queries may still share what is left.
        shared.retain(|id| system.is_chunk() || !detached.contains(id));
        Self { shared, detached, listed }
    }
}

/// Whether the system's own rows have a shared component in tables where nothing else of the system reaches it.
fn can_detach(model: &Model, system: &System, id: ComponentId) -> bool {
    let access = |query: &Query| query.terms.iter().find(|term| term.component == id).map(|term| term.access);
    match &system.kind {
        SystemKind::Chunk(own) => access(own).is_some(),
        SystemKind::Pair { pairs: Pairs::Linked(_), source, target, order: PairOrder::Sources } => {
            (access(source), access(target)) == (Some(Access::Write), Some(Access::Read))
                && source.tables.is_disjoint(&target.tables)
                && source.tables.is_subset(&model.components[id].required_in)
                && system.queries.iter().all(|&query| access(&model.queries[query].query).is_none())
        }
        SystemKind::Each(own) => {
            let queries = system.queries.iter().map(|&query| &model.queries[query].query);
            let naming = Vec::from_iter(queries.filter(|query| access(query).is_some()));
            let component = &model.components[id];
            access(own).is_some()
                && own.tables.is_subset(&component.required_in)
                // A blended value is read through the store.
                && !(system.blends && component.interpolate)
                && naming.iter().all(|query| query.tables.is_disjoint(&own.tables))
                && (naming.len() == 1 || naming.iter().all(|query| access(query) == Some(Access::Read)))
                // That key would make the loop a vector loop, and so split the component.
                && system.vectorize != Some(true)
        }
        _ => false,
    }
}
