//! The entities that pass a filter, in a form that a list of a million can scroll through.

use alloc::vec::Vec;

use super::{Inspectable, Item};
use crate::structure::{Location, TableId};
use crate::world::schema::StateStorage;
use crate::{Entity, Kind, World};

/// The names of a partition's states.
pub fn state_names<S: Inspectable>(partition: S::Partition) -> &'static [&'static str] {
    S::INFO.states[partition.index()]
}

/// Which entities to list. All that is given must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter<S: Inspectable> {
    /// They are of exactly this archetype.
    pub archetype: Option<S::Archetype>,
    /// They are in the state with this name.
    pub state: Option<(S::Partition, &'static str)>,
    /// They have this component or tag.
    pub component: Option<S::Component>,
}

impl<S: Inspectable> Default for Filter<S> {
    fn default() -> Self {
        Self { archetype: None, state: None, component: None }
    }
}

/// Something that entities can have, and so a heading in a table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute<S: Inspectable> {
    /// A state in this partition.
    State(S::Partition),
    /// This component or tag.
    Component(S::Component),
    /// Targets in this relation.
    Targets(S::Relation),
}

impl<S: Inspectable> Attribute<S> {
    /// Its name in the schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::State(partition) => partition.name(),
            Self::Component(component) => component.name(),
            Self::Targets(relation) => relation.name(),
        }
    }

    /// What one entity has of it.
    pub fn of(self, entity: Entity) -> Item<S> {
        match self {
            Self::State(partition) => Item::State(entity, partition),
            Self::Component(component) => Item::Component(entity, component),
            Self::Targets(relation) => Item::Targets(entity, relation),
        }
    }
}

/// The entities that passed a filter, in table order. A table that passes whole costs nothing for each row.
#[derive(Clone, Default)]
pub struct Listing {
    /// Each with the position after its last entity.
    stretches: Vec<(usize, Stretch)>,
    rows_tested: usize,
}

#[derive(Clone)]
enum Stretch {
    Table(TableId),
    Entities(Vec<Entity>),
}

impl Listing {
    /// How many passed.
    pub fn len(&self) -> usize {
        self.stretches.last().map_or(0, |(end, _)| *end)
    }

    /// Whether none did.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many rows had to be tested one by one, for an optional component or a state that is stored as a flag.
    pub fn rows_tested(&self) -> usize {
        self.rows_tested
    }

    /// The entity at a position. If the world has changed since it was listed, there may be another or none.
    pub fn get<S: Inspectable>(&self, world: &World<S>, position: usize) -> Option<Entity> {
        let stretch = self.stretches.partition_point(|(end, _)| *end <= position);
        let offset = position - stretch.checked_sub(1).map_or(0, |before| self.stretches[before].0);
        match &self.stretches.get(stretch)?.1 {
            Stretch::Table(table) => world.structure.rows(*table).get(offset).map(|&it| world.structure.entity(it)),
            Stretch::Entities(entities) => entities.get(offset).copied(),
        }
    }
}

impl<S: Inspectable> World<S> {
    /// The entities that pass the filter.
    pub fn list_entities(&self, filter: Filter<S>) -> Listing {
        let (structure, mut listing) = (&self.structure, Listing::default());
        for table in structure.tables() {
            let Some(RowTests { flag, optional }) = self.row_tests(filter, table) else { continue };
            let run = structure.table(table);
            let (len, stretch) = if flag.is_none() && optional.is_none() {
                (run.indices.len(), Stretch::Table(table))
            } else {
                let passes = |at: &Location| {
                    flag.is_none_or(|(states, state)| states[at.row as usize] == state)
                        && optional.is_none_or(|it| structure.optional(it.index()).row(at.index).is_some())
                };
                let entities = Vec::from_iter(run.locations().filter(passes).map(|at| structure.entity(at.index)));
                listing.rows_tested += run.indices.len();
                (entities.len(), Stretch::Entities(entities))
            };
            listing.stretches.push((listing.len() + len, stretch));
        }
        listing
    }

    /// All that an entity which passes the filter can have. What more archetypes share comes first.
    pub fn attributes(&self, filter: Filter<S>) -> Vec<Attribute<S>> {
        let mut counts = Vec::<(Attribute<S>, usize)>::new();
        for info in S::INFO.archetypes {
            if info.tables.iter().all(|table| self.row_tests(filter, table).is_none()) {
                continue;
            }
            let states = info.partitions.iter().map(|&(partition, _)| Attribute::State(partition));
            let relations = S::INFO.relations.iter().filter(|it| it.sources.contains(info.tables.first()));
            let relations = relations.map(|it| Attribute::Targets(it.relation));
            for attribute in states.chain(info.components().map(Attribute::Component)).chain(relations) {
                match counts.iter_mut().find(|(known, _)| *known == attribute) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((attribute, 1)),
                }
            }
        }
        counts.sort_by_key(|&(_, count)| core::cmp::Reverse(count));
        counts.into_iter().map(|(attribute, _)| attribute).collect()
    }

    /// Some entity that has the component, found without a pass over rows.
    pub fn any_entity_with(&self, component: S::Component) -> Option<Entity> {
        let structure = &self.structure;
        let rows = self.catalog().required_in[component.index()].iter().map(|table| structure.rows(table));
        let index = rows.flatten().chain(structure.optional(component.index()).entities()).next()?;
        Some(structure.entity(*index))
    }

    /// `None` if no row of the table can pass.
    fn row_tests(&self, filter: Filter<S>, table: TableId) -> Option<RowTests<'_, S>> {
        let (info, mut flag) = (S::INFO.owner_of(table), None);
        if let Some((partition, name)) = filter.state {
            let state = state_names::<S>(partition).iter().position(|state| *state == name)? as u8;
            match info.storage_of(partition)? {
                StateStorage::Tables { stride } if info.state_in(table, partition, stride) != state => return None,
                StateStorage::Tables { .. } => {}
                StateStorage::Flag => flag = Some((self.structure.flag(table, partition.index()), state)),
            }
        }
        let optional = filter.component.filter(|it| !self.catalog().required_in[it.index()].contains(table));
        let passes = filter.archetype.is_none_or(|it| it == info.archetype)
            && optional.is_none_or(|it| self.catalog().optional_in[it.index()].contains(table));
        passes.then_some(RowTests { flag, optional })
    }
}

struct RowTests<'a, S: Inspectable> {
    /// Each row's state, and the one that is wanted.
    flag: Option<(&'a [u8], u8)>,
    optional: Option<S::Component>,
}
