//! Putting the data of flag states in the order of rows, for a chunk system.
//!
//! A chunk ends where that data stops being adjacent. Unsorted, its order tells when each entity got it, which is no
//! part of a world's state: equal worlds would get other chunks, and so other random numbers and other sums.

use alloc::vec::Vec;

use super::World;
use super::schema::{Component, ComponentOp, Schema};
use crate::Entity;
use crate::structure::Structure;

impl<S: Schema> World<S> {
    #[inline(never)]
    pub(super) fn sort_optional(&mut self, component: S::Component) {
        S::with_component(component, Sort(&mut self.structure, &mut *self.stores, &mut self.work.entities));
    }
}

struct Sort<'a, Stores>(&'a mut Structure, &'a mut Stores, &'a mut Vec<Entity>);

impl<S: Schema> ComponentOp<S> for Sort<'_, S::Stores> {
    type Output = ();

    fn apply<C: Component<S>>(self) {
        let Self(structure, stores, sorted) = self;
        let place = |index: u32| {
            let at = structure.at(index);
            (at.table, at.row)
        };
        let holders = structure.optional(C::INDEX).entities();
        if holders.is_sorted_by_key(|&index| place(index)) {
            return;
        }
        sorted.extend(holders.iter().map(|&index| structure.entity(index)));
        // Most are still in order from the last run, which this sort makes use of.
        sorted.sort_by_key(|entity| place(entity.index()));
        for (row, entity) in sorted.drain(..).enumerate() {
            let former = structure.optional_mut(C::INDEX).swap_into(entity.index(), row);
            C::store_mut(stores).swap_optional(former, row);
        }
    }
}
