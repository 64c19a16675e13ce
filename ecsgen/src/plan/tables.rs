//! What each archetype's tables keep besides their columns, and which commands its entities can take.

use crate::collections::Set;
use crate::model::{
    Archetype, ArchetypeId, ComponentId, End, Model, PartitionId, PartitionStorage, Relation, RelationId,
};

pub struct Tables {
    /// For each partition, how many tables apart its states are; `None` for a flag.
    pub strides: Vec<(PartitionId, Option<usize>)>,
    /// The relations that it can be an end of.
    pub relations: Vec<RelationId>,
    /// The relation that orders its rows.
    pub grouped_by: Option<RelationId>,
}

impl Tables {
    pub fn new(model: &Model, archetype: &Archetype) -> Self {
        let mut stride = archetype.own_tables.len();
        let strides = archetype.partitions.iter().map(|&id| {
            let partition = &model.partitions[id];
            let is_tables = partition.storage == PartitionStorage::Tables;
            stride /= if is_tables { partition.states.len() } else { 1 };
            (id, is_tables.then_some(stride))
        });
        let is_end = |end: &End| !end.tables.is_disjoint(&archetype.own_tables);
        let relations = model.relations.iter().filter(|(_, it)| is_end(&it.source) || is_end(&it.target));
        Self {
            strides: strides.collect(),
            relations: relations.map(|(id, _)| id).collect(),
            grouped_by: model.relations.iter().find(|(_, it)| it.grouped && is_end(&it.source)).map(|(id, _)| id),
        }
    }
}

/// What some entity behind an `Id` of the archetype can take.
#[derive(Default)]
pub struct Accepted {
    pub inserts: Set<ComponentId>,
    pub removals: Set<ComponentId>,
    pub moves: Set<PartitionId>,
    pub as_source: Set<RelationId>,
    pub as_target: Set<RelationId>,
}

impl Accepted {
    pub fn new(model: &Model, id: ArchetypeId) -> Self {
        let (tables, mut accepted) = (&model.archetypes[id].tables, Self::default());
        // Whatever extends a module's archetype is yet to come.
        let is_it = |other| other == id && model.world.is_module;
        for (_, archetype) in
            model.archetypes.iter().filter(|(other, it)| is_it(*other) || !it.own_tables.is_disjoint(tables))
        {
            accepted
                .inserts
                .extend(archetype.components.iter().chain(archetype.of_states.keys()).chain(&archetype.optional));
            accepted.removals.extend(&archetype.optional);
            accepted.moves.extend(&archetype.partitions);
        }
        for (relation, Relation { source, target, .. }) in model.relations.iter() {
            accepted.as_source.extend(source.takes(model, id).then_some(relation));
            accepted.as_target.extend(target.takes(model, id).then_some(relation));
        }
        accepted
    }
}
