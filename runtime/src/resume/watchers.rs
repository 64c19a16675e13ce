//! The marks of systems with `changed` or `added`, seen by entity rather than by row.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::Resumable;
use crate::Entity;
use crate::Kind;
use crate::storage::{Bits, Marks, Unseen, Watch};
use crate::structure::{Location, Structure};
use crate::world::schema::{Component, ComponentOp, Relation, RelationOp, Schema, Subject, WatchedFollow};
use crate::world::timer_of;

/// One system's watch on one component or relation.
pub(crate) struct Watcher<S: Schema> {
    pub system: S::System,
    pub subject: Subject<S>,
    position: usize,
    /// The handle behind which it watches the component, if it does.
    pub follow: Option<&'static WatchedFollow<S>>,
}

pub(crate) fn watchers<S: Schema>() -> impl Iterator<Item = Watcher<S>> {
    S::System::ALL.iter().flat_map(|&system| {
        let info = S::INFO.system(system);
        let own =
            info.watches.iter().map(move |&(subject, position)| Watcher { system, subject, position, follow: None });
        own.chain(info.follows.iter().map(
            move |follow @ &WatchedFollow { component: (component, position), .. }| Watcher {
                system,
                subject: Subject::Component(component),
                position,
                follow: Some(follow),
            },
        ))
    })
}

impl<S: Resumable> WatchedFollow<S> {
    /// Whether the load stages rebuild the handle or the value behind it.
    pub(crate) fn is_derived(&self) -> bool {
        S::DERIVED.contains(&self.holder.0) || S::DERIVED.contains(&self.component.0)
    }
}

impl<S: Resumable> Watcher<S> {
    /// Whether its marks are part of the simulation.
    pub fn is_kept(&self) -> bool {
        S::INFO.system(self.system).is_simulated()
            && self.follow.is_none_or(|follow| !S::TRANSIENT.contains(&follow.holder.0))
            && match self.subject {
                Subject::Component(component) => !S::TRANSIENT.contains(&component),
                Subject::Relation(relation) => !S::TRANSIENT_RELATIONS.contains(&relation),
                Subject::Partition(_) => true,
            }
    }

    /// The same system's watch on the component that holds the handle.
    pub fn of_handles(&self, &WatchedFollow { holder: (holder, position), .. }: &WatchedFollow<S>) -> Self {
        Self { system: self.system, subject: Subject::Component(holder), position, follow: None }
    }

    pub fn watches_derived(&self) -> bool {
        matches!(self.subject, Subject::Component(component) if S::DERIVED.contains(&component))
    }

    pub fn unseen<'a>(&self, stores: &'a S::Stores) -> &'a Unseen {
        let marks = match self.subject {
            Subject::Component(component) => S::with_component(component, MarksIn(stores)),
            Subject::Relation(relation) => S::with_relation(relation, MarksIn(stores)),
            Subject::Partition(partition) => S::state_marks(stores, partition).expect("it is watched"),
        };
        &marks.unseen[self.position]
    }

    pub fn unseen_mut<'a>(&self, stores: &'a mut S::Stores) -> &'a mut Unseen {
        &mut self.subject.marks(stores).unseen[self.position]
    }

    pub fn mark_all(&self, structure: &Structure, stores: &mut S::Stores) {
        if let Some(follow) = self.follow {
            self.unseen_mut(stores).clear();
            follow.handles(stores).clear();
            return follow.handles(stores).followers.get_or_insert_default().forget();
        }
        let unseen = self.unseen_mut(stores);
        unseen.clear();
        match self.subject {
            Subject::Component(component) => {
                for (table, bits) in structure.tables().zip(&mut unseen.rows) {
                    if S::INFO.columns(table).any(|column| column == component) {
                        bits.set_range(0, structure.rows(table).len());
                    }
                }
                structure
                    .optional(component.index())
                    .entities()
                    .iter()
                    .for_each(|&index| unseen.by_key.set(index as usize));
            }
            Subject::Relation(relation) => {
                structure.graph(relation.index()).keys().for_each(|key| unseen.by_key.set(key.0 as usize));
            }
            Subject::Partition(partition) => {
                let tables =
                    structure.tables().filter(|&table| S::INFO.owner_of(table).storage_of(partition).is_some());
                tables.flat_map(|table| structure.rows(table)).for_each(|&index| unseen.by_key.set(index as usize));
            }
        }
    }

    pub fn is_due(&self, stores: &S::Stores) -> bool {
        !S::TIMERS.is_empty() && self.unseen(stores).watch == Watch::Due
    }

    /// For a watcher with `due`: adds a mark for each timer that has run out, or will, at one of these steps.
    pub fn mark_due_in(&self, structure: &Structure, stores: &mut S::Stores, steps: RangeInclusive<u64>) {
        let rows = structure.scan(S::INFO.system(self.system).tables);
        let due = rows.filter(|&at| self.due_at(structure, stores, at).is_some_and(|due| steps.contains(&due)));
        let entities = due.map(|at| structure.entity(at.index)).collect();
        self.put_marks(structure, stores, entities, true);
    }

    /// For a watcher with `due` whose marks no snapshot holds, after a restore from step `from` to step `to`. It goes
    /// on waiting for those of `waiting` that have still run out, and gains the transient timers that the jump passed.
    pub fn carry_due(
        &self,
        structure: &Structure,
        stores: &mut S::Stores,
        mut waiting: Vec<Entity>,
        [from, to]: [u64; 2],
    ) {
        let due_of = |entity| self.due_at(structure, stores, structure.locate(entity)?);
        waiting.retain(|&entity| due_of(entity).is_some_and(|due| due <= to));
        self.mark_only(structure, stores, waiting);
        if from < to && matches!(self.subject, Subject::Component(component) if S::TRANSIENT.contains(&component)) {
            self.mark_due_in(structure, stores, from + 1..=to);
        }
    }

    fn due_at(&self, structure: &Structure, stores: &S::Stores, at: Location) -> Option<u64> {
        let Subject::Component(component) = self.subject else { return None };
        timer_of::<S>(structure, stores, component, at)?.due()
    }

    /// Leaves marks on those of the entities that have the component, and on no others.
    pub fn mark_only(&self, structure: &Structure, stores: &mut S::Stores, entities: Vec<Entity>) {
        if let Some(follow) = self.follow {
            follow.handles(stores).followers.get_or_insert_default().is_unchecked = true;
        }
        self.unseen_mut(stores).clear();
        self.put_marks(structure, stores, entities, true);
    }

    pub fn put_marks(&self, structure: &Structure, stores: &mut S::Stores, entities: Vec<Entity>, marked: bool) {
        let unseen = self.unseen_mut(stores);
        for at in entities.into_iter().filter_map(|entity| structure.locate(entity)) {
            if let Some((bits, bit)) = self.mark_of(structure, unseen, at) {
                bits.put(bit, marked);
            }
        }
    }

    /// The entities that have the component and no mark.
    pub fn seen(&self, structure: &Structure, stores: &mut S::Stores) -> Vec<Entity> {
        let unseen = self.unseen_mut(stores);
        let rows = structure.scan(S::INFO.system(self.system).tables);
        let seen = rows.filter(|&at| self.mark_of(structure, unseen, at).is_some_and(|(bits, bit)| !bits.get(bit)));
        seen.map(|at| structure.entity(at.index)).collect()
    }

    fn mark_of<'a>(
        &self,
        structure: &Structure,
        unseen: &'a mut Unseen,
        at: Location,
    ) -> Option<(&'a mut Bits, usize)> {
        let component = match self.subject {
            Subject::Component(component) => component,
            Subject::Relation(_) => return None,
            Subject::Partition(partition) => {
                return structure.state::<S>(at, partition).map(|_| (&mut unseen.by_key, at.index as usize));
            }
        };
        if structure.optional(component.index()).row(at.index).is_some() {
            return Some((&mut unseen.by_key, at.index as usize));
        }
        let is_column = S::INFO.columns(at.table).any(|column| column == component);
        is_column.then(|| (&mut unseen.rows[at.table.index()], at.row as usize))
    }
}

/// The entities that a watcher of a component has marks for.
pub(crate) fn marked_entities(structure: &Structure, unseen: &Unseen) -> Vec<Entity> {
    let tables = unseen.rows.iter().zip(structure.tables());
    let in_rows =
        tables.flat_map(|(bits, table)| bits.iter().filter_map(move |row| structure.rows(table).get(row).copied()));
    let indices = in_rows.chain(unseen.by_key.iter().map(|index| index as u32));
    indices.map(|index| structure.entity(index)).collect()
}

struct MarksIn<'a, Stores>(&'a Stores);

impl<'a, S: Schema> ComponentOp<S> for MarksIn<'a, S::Stores> {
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
