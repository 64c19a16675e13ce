//! The marks of systems with `changed` or `added`, seen by entity rather than by row.

use alloc::vec::Vec;

use super::{Resumable, is_simulated};
use crate::Entity;
use crate::schema::{Component, Kind, Relation, RelationOp, Schema, Subject, TypeOp};
use crate::storage::{Bits, Marks, Reader};
use crate::structure::{Location, PairKey, Structure};

/// One system's watch on one component or relation.
pub(crate) struct Watcher<S: Schema> {
    pub system: S::System,
    pub subject: Subject<S>,
    position: usize,
}

pub(crate) fn watchers<S: Schema>() -> impl Iterator<Item = Watcher<S>> {
    S::System::ALL.iter().flat_map(|&system| {
        S::INFO.system(system).watches.iter().map(move |&(subject, position)| Watcher { system, subject, position })
    })
}

impl<S: Resumable> Watcher<S> {
    /// Whether its marks are part of the simulation.
    pub fn is_kept(&self) -> bool {
        is_simulated::<S>(self.system)
            && match self.subject {
                Subject::Component(component) => !S::TRANSIENT.contains(&component),
                Subject::Relation(relation) => !S::TRANSIENT_RELATIONS.contains(&relation),
            }
    }

    pub fn watches_derived(&self) -> bool {
        matches!(self.subject, Subject::Component(component) if S::DERIVED.contains(&component))
    }

    pub fn reader<'a>(&self, stores: &'a S::Stores) -> &'a Reader {
        let marks = match self.subject {
            Subject::Component(component) => S::with_type(component, MarksIn(stores)),
            Subject::Relation(relation) => S::with_relation(relation, MarksIn(stores)),
        };
        &marks.readers[self.position]
    }

    pub fn reader_mut<'a>(&self, stores: &'a mut S::Stores) -> &'a mut Reader {
        &mut S::marks(stores, self.subject).expect("a watched subject has marks").readers[self.position]
    }

    pub fn mark_all(&self, structure: &Structure, stores: &mut S::Stores) {
        let reader = self.reader_mut(stores);
        reader.clear();
        match self.subject {
            Subject::Component(component) => {
                for (table, bits) in reader.rows.iter_mut().enumerate() {
                    if S::INFO.archetype(S::INFO.tables[table]).required.contains(&component) {
                        bits.set_range(0, structure.tables[table].entities.len());
                    }
                }
                structure.holders[component.index()]
                    .entities
                    .iter()
                    .for_each(|&index| reader.beside.set(index as usize));
            }
            Subject::Relation(relation) => {
                let links = &structure.links[relation.index()];
                let used = (0..links.targets.len()).filter(|&key| links.is_used(PairKey(key as u32)));
                used.for_each(|key| reader.beside.set(key));
            }
        }
    }

    /// Leaves marks on those of the entities that have the component, and on no others.
    pub fn mark_only(&self, structure: &Structure, stores: &mut S::Stores, entities: Vec<Entity>) {
        self.reader_mut(stores).clear();
        self.put_marks(structure, stores, entities, true);
    }

    pub fn put_marks(&self, structure: &Structure, stores: &mut S::Stores, entities: Vec<Entity>, marked: bool) {
        let reader = self.reader_mut(stores);
        for at in entities.into_iter().filter_map(|entity| structure.locate(entity)) {
            if let Some((bits, bit)) = self.mark_of(structure, reader, at) {
                bits.put(bit, marked);
            }
        }
    }

    /// The entities that have the component and no mark.
    pub fn seen(&self, structure: &Structure, stores: &mut S::Stores) -> Vec<Entity> {
        let reader = self.reader_mut(stores);
        let rows = structure.scan(S::INFO.system(self.system).tables);
        let seen = rows.filter(|&at| self.mark_of(structure, reader, at).is_some_and(|(bits, bit)| !bits.get(bit)));
        seen.map(|at| structure.entity(at)).collect()
    }

    fn mark_of<'a>(
        &self,
        structure: &Structure,
        reader: &'a mut Reader,
        at: Location,
    ) -> Option<(&'a mut Bits, usize)> {
        let Subject::Component(component) = self.subject else { return None };
        if structure.holders[component.index()].row(at.index).is_some() {
            return Some((&mut reader.beside, at.index as usize));
        }
        let is_required = S::INFO.archetype(S::INFO.archetype_at(at.table)).required.contains(&component);
        is_required.then(|| (&mut reader.rows[at.table.index()], at.row as usize))
    }
}

/// The entities that a reader of a component has marks for.
pub(crate) fn marked_entities(structure: &Structure, reader: &Reader) -> Vec<Entity> {
    let tables = reader.rows.iter().zip(&structure.tables);
    let in_rows = tables.flat_map(|(bits, table)| bits.iter().filter_map(|row| table.entities.get(row).copied()));
    let indices = in_rows.chain(reader.beside.iter().map(|index| index as u32));
    indices.map(|index| structure.slots.entity(index)).collect()
}

struct MarksIn<'a, Stores>(&'a Stores);

impl<'a, S: Schema> TypeOp<S> for MarksIn<'a, S::Stores> {
    type Output = &'a Marks;

    fn apply<C: Component<S>>(self) -> &'a Marks {
        &C::store(self.0).marks
    }
}

impl<'a, S: Schema> RelationOp<S> for MarksIn<'a, S::Stores> {
    type Output = &'a Marks;

    fn apply<R: Relation<S>>(self) -> &'a Marks {
        &R::payloads(self.0).marks
    }
}
