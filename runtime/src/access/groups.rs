//! A target's sources as runs of adjacent rows.

use core::marker::PhantomData;

use crate::storage::{Column, Ref};
use crate::structure::Run;
use crate::world::World;
use crate::world::schema::{Component, Relation, Schema};
use crate::{Entity, Handle, Kind};

/// Adjacent rows whose entities all have one target.
pub struct Group<'a, S: Schema, R> {
    stores: &'a S::Stores,
    rows: Run<'a>,
    relation: PhantomData<fn() -> R>,
}

impl<'a, S: Schema, R: Relation<S>> Group<'a, S, R> {
    /// The number of rows, which is never zero.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.rows.indices.len()
    }

    /// The entities, in row order.
    pub fn sources(&self) -> impl Iterator<Item = R::Source> + use<'a, S, R> {
        self.rows.entities().map(Handle::assume)
    }

    /// The values of a component, whatever its layout; none unless the rows' archetype requires it.
    ///
    /// It lacks the data of states that have `storage = "flag"`.
    #[inline(always)]
    pub fn values<C: Component<S>>(&self) -> impl Iterator<Item = Ref<'a, S, C>> + use<'a, S, R, C> {
        let (Run { table, start, .. }, len) = (self.rows, self.len());
        let column = C::REQUIRED_IN.contains(table).then(|| &C::store(self.stores).columns[table.index()]);
        column.into_iter().flat_map(move |column| column.range(start, len))
    }

    /// The component's columns, if the rows' archetype requires it: a slice of values if its layout is whole, and a
    /// tuple with a slice for each field if it is split. Give the component a `layout` before relying on either.
    #[inline(always)]
    pub fn columns<C: Component<S>>(&self) -> Option<<C::Column as Column>::Slices<'a>> {
        C::REQUIRED_IN.contains(self.rows.table).then(|| C::store(self.stores).slices(self.rows))
    }
}

impl<S: Schema> World<S> {
    /// The target's sources as groups of adjacent rows.
    ///
    /// A `grouped` relation has one group per table after a flush that sorts it and after [`regroup`](Self::regroup). Between
    /// a change and then, and for any other relation, each source is a group of its own.
    #[inline(always)]
    pub fn groups<R: Relation<S>>(&self, target: impl Into<Entity>) -> impl Iterator<Item = Group<'_, S, R>> {
        let (target, structure) = (target.into(), &self.structure);
        let is_grouped = S::INFO.relation(R::KIND).grouped && structure.is_grouped(R::KIND.index());
        let mut groups = (is_grouped && self.contains(target)).then(|| structure.groups(R::KIND.index(), target.index));
        let mut singles = (!is_grouped).then(|| structure.sources_of::<S, R>(target));
        core::iter::from_fn(move || {
            let rows = match &mut singles {
                None => groups.as_mut()?.next()?,
                Some(singles) => {
                    let at = structure.at(singles.next()?);
                    structure.table(at.table).piece(at.row as usize, 1)
                }
            };
            Some(Group { stores: &*self.stores, rows, relation: PhantomData })
        })
        .fuse()
    }
}
