//! The entities that pass a filter, in a form that a list of a million can scroll through.

use alloc::vec::Vec;

use super::Inspectable;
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
