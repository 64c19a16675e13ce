//! Loading the handles, and the row of each entity.

use alloc::format;
use alloc::vec::Vec;

use super::{Loader, require};
use crate::Kind;
use crate::codec::{Fault, excerpt};
use crate::renames::{Namespace, item_named, state_named};
use crate::save::document::{Population, States};
use crate::save::{LoadError, Saves};
use crate::structure::{Allocator, Location};
use crate::{Entity, MAX_ENTITIES};

impl<S: Saves> Loader<'_, '_, S> {
    pub(super) fn place_entities(&mut self) -> Result<(), LoadError> {
        let document = self.document;
        require(document.generations.len() <= MAX_ENTITIES, "it has too many entities")?;
        let handles =
            (0..).zip(&document.generations).map(|(index, &generation)| Entity::from_parts(index, generation));
        let handles = handles.collect::<Option<Vec<_>>>().ok_or_else(|| LoadError::corrupt("a handle is not valid"))?;
        let mut claim =
            |index: &u32| self.is_saved.get_mut(*index as usize).is_some_and(|used| !core::mem::replace(used, true));
        let mut listed = document.archetypes.iter().flat_map(|population| &population.entities).chain(&document.free);
        require(listed.all(&mut claim), "an entity is listed twice, or has no handle")?;
        document.free.iter().for_each(|&index| self.is_saved[index as usize] = false);
        self.allocator = Allocator::of(&mut self.structure, &handles, &document.free);

        for population in document.archetypes.iter().filter(|population| !population.entities.is_empty()) {
            if let Some(archetype) = item_named::<S, _>(Namespace::Archetype, &population.name) {
                self.place_population(archetype, population)?;
                continue;
            }
            self.migration.notes.dropped.insert(excerpt(&population.name));
            // As if despawned, so that the handles to them that components hold stay dead.
            for &index in &population.entities {
                let entity = self.structure.entity(index);
                self.allocator.release(&mut self.structure, entity);
            }
        }
        Ok(())
    }

    /// Moves each entity whose state lacks the pair that it needs. No entity has values yet.
    pub(super) fn end_unpaired_states(&mut self) {
        let indices = if S::NEEDS.is_empty() { 0..0 } else { 0..self.is_saved.len() as u32 };
        for index in indices {
            let Some(mut at) = self.place_of(index) else { continue };
            let info = S::INFO.owner_of(at.table);
            for &(partition, _) in info.partitions {
                let states = self.structure.fallback::<S>(at, partition).zip(self.structure.state::<S>(at, partition));
                let Some((state, saved)) = states else { continue };
                let saved = S::INFO.state_name(partition, saved);
                self.migration.notes.dropped.insert(format!("{}.{saved}", partition.name()));
                let table = info.table_with(at.table, partition, state);
                if table != at.table {
                    at = self.structure.move_row(at, table, info.bookkeeping);
                }
                self.structure.set_flag(at, partition.index(), state);
            }
        }
    }

    /// `None` unless an entity has been placed at that index.
    pub(super) fn place_of(&self, index: u32) -> Option<Location> {
        self.structure.locate(self.structure.entity(index))
    }

    fn place_population(&mut self, archetype: S::Archetype, population: &Population) -> Result<(), LoadError> {
        let info = S::INFO.archetype(archetype);
        let mut partitions: Vec<(S::Partition, Vec<u8>)> = Vec::new();
        for saved in &population.partitions {
            require(saved.states.0.len() == population.entities.len(), "a partition has the wrong number of states")?;
            let partition = item_named::<S, _>(Namespace::Partition, &saved.name).filter(|&partition| {
                info.storage_of(partition).is_some() && partitions.iter().all(|(taken, _)| *taken != partition)
            });
            match partition {
                Some(partition) => partitions.push((partition, self.states(partition, saved)?)),
                None => {
                    _ = self.migration.notes.dropped.insert(format!("{}.{}", archetype.name(), excerpt(&saved.name)))
                }
            }
        }
        for (partition, _) in info.partitions {
            if partitions.iter().all(|(saved, _)| saved != partition) {
                self.migration.notes.defaulted.insert(format!("{}.{}", archetype.name(), partition.name()));
            }
        }

        for (position, &index) in population.entities.iter().enumerate() {
            let states = partitions.iter().map(|(partition, states)| (*partition, states[position]));
            let table = info.table_for(states.clone());
            let at = self.structure.place(self.structure.entity(index), table, S::INFO.owner_of(table).bookkeeping);
            states.for_each(|(partition, state)| self.structure.set_flag(at, partition.index(), state));
        }
        Ok(())
    }

    /// The present number of each entity's state. One whose state is gone starts in the first.
    fn states(&mut self, partition: S::Partition, saved: &States) -> Result<Vec<u8>, LoadError> {
        let present: Vec<_> = saved.names.iter().map(|name| state_named::<S>(partition, name)).collect();
        let translate = |&state: &u8| match present.get(usize::from(state)) {
            Some(Some(state)) => Ok(*state),
            Some(None) => {
                let name = excerpt(&saved.names[usize::from(state)]);
                self.migration.notes.dropped.insert(format!("{}.{name}", partition.name()));
                Ok(0)
            }
            None => Err(LoadError::corrupt(Fault::new("an entity is in an unknown state").at(partition.name()))),
        };
        saved.states.0.iter().map(translate).collect()
    }
}
