//! Fitting `transient` and `derived` state to another set of entities.

use alloc::vec::Vec;

use crate::Entity;
use crate::holder::default_value;
use crate::schema::{Component, Kind, Relation, RelationOp, Schema, StoreOp, from_value};
use crate::storage::{Column, Store};
use crate::structure::{Holders, Links, Location, Structure, TableId};

use super::Resumable;

/// Rearranges the unsaved values in `stores` from the rows of `old` to those of `new`. An entity that is in both keeps
/// its transient values and pairs, whose holders and links are left in `old`. The caller sees to the marks.
pub(crate) fn carry_over<S: Resumable>(stores: &mut S::Stores, old: &mut Structure, new: &Structure) {
    for (components, keeps) in [(S::TRANSIENT, true), (S::DERIVED, false)] {
        for &component in components {
            S::with_store(component, stores, &mut CarryValues { old, new, keeps });
        }
    }
    for &relation in S::TRANSIENT_RELATIONS {
        S::with_relation(relation, CarryPairs { stores, old, new });
    }
}

/// Where an entity of `old` is in `new`.
#[inline]
fn survivor(old: &Structure, new: &Structure, index: u32) -> Option<Location> {
    new.locate(old.slots.entity(index))
}

struct CarryValues<'a> {
    old: &'a mut Structure,
    new: &'a Structure,
    keeps: bool,
}

impl<S: Schema> StoreOp<S> for CarryValues<'_> {
    type Output = ();

    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
        let (old, new, keeps) = (&*self.old, self.new, self.keeps);
        let stays = |table: &TableId| {
            let rows = old.rows(*table);
            keeps && rows == new.rows(*table) && rows.iter().all(|&index| survivor(old, new, index).is_some())
        };
        let changed: Vec<_> = C::REQUIRED_IN.iter().filter(|table| !stays(table)).collect();

        // By entity index.
        let mut kept: Vec<Option<C>> = Vec::new();
        let mut empty = |column: &mut C::Column, indices: &[u32]| {
            for (row, &index) in indices.iter().enumerate().rev() {
                let value = column.swap_remove(row);
                if keeps && survivor(old, new, index).is_some() {
                    kept.resize_with(new.slots.0.len(), || None);
                    kept[index as usize] = Some(value);
                }
            }
        };
        changed.iter().for_each(|&table| empty(&mut store.columns[table.index()], old.rows(table)));
        if !C::OPTIONAL_IN.is_empty() {
            empty(&mut store.columns[Store::<S, C>::HOLDERS], &old.holders[C::KIND.index()].entities);
        }

        for table in changed {
            let default = || default_value::<S>(S::INFO.archetype_at(table), C::KIND).and_then(from_value::<S, C>);
            for &index in new.rows(table) {
                let value = kept.get_mut(index as usize).and_then(Option::take).or_else(default);
                store.columns[table.index()].push(value.expect("generated code checks that it has a default"));
            }
        }
        let mut holders = Holders::default();
        for (index, value) in (0..).zip(kept) {
            if let Some(value) = value.filter(|_| C::OPTIONAL_IN.contains(new.slots.at(index).table)) {
                holders.push(index);
                store.columns[Store::<S, C>::HOLDERS].push(value);
            }
        }
        self.old.holders[C::KIND.index()] = holders;
    }
}

struct CarryPairs<'a, Stores> {
    stores: &'a mut Stores,
    old: &'a mut Structure,
    new: &'a Structure,
}

impl<S: Schema> RelationOp<S> for CarryPairs<'_, S::Stores> {
    type Output = ();

    fn apply<R: Relation<S>>(self) {
        let (old, new, info) = (&*self.old, self.new, S::INFO.relation(R::KIND));
        let (before, payloads) = (old.links::<S, R>(), R::payloads_mut(self.stores));
        let mut values = core::mem::take(&mut payloads.values);
        let mut links = Links { many_to_many: before.many_to_many, ..Links::default() };
        let is_dead = |entity: &Entity| new.locate(*entity).is_none();
        for key in before.in_link_order() {
            let source = survivor(old, new, before.source(key)).filter(|at| info.sources.contains(at.table));
            let Some((source, payload)) = source.zip(values[key.0 as usize].take()) else { continue };
            let target = before.target(key).and_then(|target| survivor(old, new, target));
            if let Some(target) = target.filter(|at| info.targets.contains(at.table)) {
                payloads.insert(links.insert(source.index, target.index), payload);
            } else if let Some(lost) = before.lost_target(key).filter(is_dead) {
                links.orphan(source.index, lost);
                payloads.insert(key, payload);
            }
        }
        self.old.links[R::KIND.index()] = links;
    }
}
