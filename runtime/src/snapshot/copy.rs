//! Copying one world's saved state over another's, into the memory that the other already has.

use super::Snapshots;
use crate::resume::watchers;
use crate::schema::{Component, Kind, Relation, Schema};
use crate::storage::{Bits, Log, copy_vec};
use crate::structure::{Links, Structure};

/// A copy in progress. Generated code calls a method for each saved item.
pub struct Copying<'a, S: Schema> {
    from: &'a Structure,
    to: &'a mut Structure,
    pub from_stores: &'a S::Stores,
    pub to_stores: &'a mut S::Stores,
}

pub(super) fn copy<S: Snapshots>(
    (from, from_stores): (&Structure, &S::Stores),
    (to, to_stores): (&mut Structure, &mut S::Stores),
) {
    copy_vec(&mut to.slots.0, &from.slots.0);
    to.links.iter_mut().for_each(|links| links.target_rows.invalidate());
    for (to, from) in to.tables.iter_mut().zip(&from.tables) {
        copy_vec(&mut to.entities, &from.entities);
        to.flags.iter_mut().zip(&from.flags).for_each(|(to, from)| to.states.clone_from(&from.states));
    }
    for watcher in watchers::<S>().filter(|watcher| watcher.is_kept()) {
        let (to, from) = (watcher.reader_mut(to_stores), watcher.reader(from_stores));
        to.rows.iter_mut().zip(&from.rows).for_each(|(to, from)| copy_bits(to, from));
        copy_bits(&mut to.beside, &from.beside);
    }
    S::copy(&mut Copying { from, to, from_stores, to_stores });
}

impl<S: Schema> Copying<'_, S> {
    pub fn component<C: Component<S, Column: Clone>>(&mut self) {
        C::store_mut(self.to_stores).columns.clone_from_slice(&C::store(self.from_stores).columns);
        let (to, from) = (&mut self.to.holders[C::KIND.index()], &self.from.holders[C::KIND.index()]);
        to.rows.clone_from(&from.rows);
        to.entities.clone_from(&from.entities);
    }

    pub fn relation<R: Relation<S> + Clone>(&mut self) {
        R::payloads_mut(self.to_stores).values.clone_from(&R::payloads(self.from_stores).values);
        copy_links(&mut self.to.links[R::KIND.index()], self.from.links::<S, R>());
    }
}

impl<T: Clone> Log<T> {
    pub fn copy_from(&mut self, from: &Self) {
        self.items.clone_from(&from.items);
        self.dropped = from.dropped;
    }
}

fn copy_bits(to: &mut Bits, from: &Bits) {
    to.words.clone_from(&from.words);
    to.summary.clone_from(&from.summary);
}

fn copy_links(to: &mut Links, from: &Links) {
    let Links {
        many_to_many: _,
        len,
        targets,
        by_target,
        sources,
        by_source,
        free_keys,
        lost,
        groups,
        first_group,
        tidy,
        target_rows: _,
    } = from;
    (to.len, to.tidy) = (*len, *tidy);
    to.targets.clone_from(targets);
    to.sources.clone_from(sources);
    to.free_keys.clone_from(free_keys);
    to.lost.clone_from(lost);
    to.groups.clone_from(groups);
    to.first_group.clone_from(first_group);
    for (to, from) in [(&mut to.by_target, by_target), (&mut to.by_source, by_source)] {
        to.heads.clone_from(&from.heads);
        to.pool.clone_from(&from.pool);
        to.free = from.free;
    }
}
