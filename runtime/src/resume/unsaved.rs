//! Fitting `transient` and `derived` state to another set of entities.

use alloc::vec::Vec;

use super::Resumable;
use crate::items::{Description, ItemList, Items, Keeping, Resource, Role};
use crate::storage::{Column, Payloads, Store};
use crate::structure::link_order::in_link_order;
use crate::structure::{Graph, Location, SparseSet, Structure, TableId};
use crate::world::default_of;
use crate::world::schema::{Component, ComponentOp, Relation, RelationOp, Schema};
use crate::{Entity, Kind};

/// Rearranges the unsaved values in `stores` from the rows of `old` to those of `new`. An entity that is in both, and
/// passes `is_same`, keeps its transient values and pairs, whose sets and graphs are left in `old`. The caller sees to
/// the marks.
pub(crate) fn carry_over<S: Resumable>(
    stores: &mut S::Stores,
    old: &mut Structure,
    new: &Structure,
    is_same: &dyn Fn(Entity) -> bool,
) {
    if const { S::TRANSIENT.len() + S::DERIVED.len() > 0 } {
        for &component in S::TRANSIENT {
            S::with_component(component, Carry { stores: &mut *stores, old, new, is_same });
        }
        for &component in S::DERIVED {
            S::with_component(component, Carry { stores: &mut *stores, old, new, is_same: &|_| false });
        }
    }
    for &relation in S::TRANSIENT_RELATIONS {
        S::with_relation(relation, Carry { stores: &mut *stores, old, new, is_same });
    }
}

struct Carry<'a, Stores> {
    stores: &'a mut Stores,
    old: &'a mut Structure,
    new: &'a Structure,
    is_same: &'a dyn Fn(Entity) -> bool,
}

impl<S: Schema> ComponentOp<S> for Carry<'_, S::Stores> {
    type Output = ();

    fn apply<C: Component<S>>(self) {
        let Self { stores, old, new, is_same } = self;
        let (columns, survives) =
            (&mut C::store_mut(stores).columns, |&index: &u32| survivor(old, new, is_same, index).is_some());
        let stays = |&table: &TableId| old.rows(table) == new.rows(table) && old.rows(table).iter().all(survives);
        let changed: Vec<_> = C::REQUIRED_IN.iter().filter(|table| !stays(table)).collect();

        // By entity index.
        let mut kept: Vec<Option<C>> = Vec::new();
        let optional =
            Store::<S, C>::OPTIONAL.then(|| (Store::<S, C>::OPTIONAL_COLUMN, old.optional(C::INDEX).entities()));
        for (column, indices) in changed.iter().map(|&table| (table.index(), old.rows(table))).chain(optional) {
            for (row, index) in indices.iter().enumerate().rev() {
                let value = columns[column].swap_remove(row, row);
                if survives(index) {
                    kept.resize_with(new.slot_count(), || None);
                    kept[*index as usize] = Some(value);
                }
            }
        }

        let mut kept_or_default = |at: Location| {
            let default = || default_of::<S, C>(Some(S::INFO.archetype_at(at.table)));
            let value = kept.get_mut(at.index as usize).and_then(Option::take).or_else(default);
            value.expect("generated code checks that it has a default")
        };
        for at in changed.into_iter().flat_map(|table| new.table(table).locations()) {
            columns[at.table.index()].push(at.row as usize, kept_or_default(at));
        }
        let mut set = SparseSet::default();
        for at in new.flagged_for::<S, C>() {
            columns[Store::<S, C>::OPTIONAL_COLUMN].push(set.insert(at.index).0, kept_or_default(at));
        }
        for (index, value) in (0..).zip(kept) {
            let is_optional = |table| C::OPTIONAL_IN.contains(table) && !C::BY_STATE.contains(table);
            if let Some(value) = value.filter(|_| is_optional(new.at(index).table)) {
                columns[Store::<S, C>::OPTIONAL_COLUMN].push(set.insert(index).0, value);
            }
        }
        *old.optional_mut(C::INDEX) = set;
    }
}

impl<S: Schema> RelationOp<S> for Carry<'_, S::Stores> {
    type Output = ();

    fn apply<R: Relation<S>>(self) {
        let (Self { stores, old, new, is_same }, info) = (self, S::INFO.relation(R::KIND));
        let (before, payloads) = (old.graph_of::<S, R>(), R::payloads_mut(stores));
        let (mut former, mut graph) = (Payloads::<S, R>::default(), Graph::new(before.many_to_many));
        core::mem::swap(&mut former.values, &mut payloads.values);
        core::mem::swap(&mut former.mirrors, &mut payloads.mirrors);
        let is_dead = |entity: &Entity| new.locate(*entity).is_none();
        for key in in_link_order(before, old.slot_count()) {
            let source = survivor(old, new, is_same, before.source(key)).filter(|at| info.sources.contains(at.table));
            let Some((source, payload)) = source.zip(former.take(key)) else { continue };
            let target = before.target(key).and_then(|target| survivor(old, new, is_same, target));
            if let Some(target) = target.filter(|at| info.targets.contains(at.table)) {
                let key = if R::SYMMETRIC {
                    payloads.join(graph.insert_halves(source.index, target.index))
                } else {
                    graph.insert(source.index, target.index)
                };
                payloads.insert(key, payload);
            } else if let Some(lost) = before.lost_target(key).filter(is_dead) {
                graph.orphan(source.index, lost);
                payloads.insert(key, payload);
            }
        }
        old.set_graph(R::KIND.index(), graph);
    }
}

/// Where an entity of `old` is in `new`.
#[inline]
fn survivor(old: &Structure, new: &Structure, is_same: &dyn Fn(Entity) -> bool, index: u32) -> Option<Location> {
    new.locate(old.entity(index)).filter(|_| is_same(old.entity(index)))
}

/// Gives its default to each `transient`, or each `derived`, resource that has one.
pub(crate) fn reset_resources<S: Items>(resources: &mut S::Resources, role: Role) {
    S::list(&mut Reset { resources, role });
}

struct Reset<'a, Resources> {
    resources: &'a mut Resources,
    role: Role,
}

impl<S: Items> ItemList<S> for Reset<'_, S::Resources> {
    #[inline]
    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        if !R::IS_SAVED
            && let Some(default) = member.default.filter(|_| R::ROLE == self.role)
        {
            *member.field.1(self.resources) = default();
        }
    }
}
