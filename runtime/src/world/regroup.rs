//! Sorting the rows of `grouped` relations.

use super::World;
use super::schema::{Component, ComponentOp, Schema};
use crate::Kind;
use crate::structure::TableId;

impl<S: Schema> World<S> {
    /// Sorts the sources of every `grouped` relation so that those of one target are adjacent rows. A flush does
    /// this too, except that of a load stage, or of a frame stage in a deterministic world.
    ///
    /// If one has changed, this reads all its sources and moves those that are out of place.
    #[inline(always)]
    pub fn regroup(&mut self) {
        for info in S::INFO.relations {
            if info.grouped && !self.structure.is_grouped(info.relation.index()) {
                self.regroup_relation(info.relation);
            }
        }
    }

    #[inline(never)]
    pub(crate) fn regroup_relation(&mut self, relation: S::Relation) {
        struct SwapRows<'a, Stores>(&'a mut Stores, TableId, &'a [(u32, u32)]);

        impl<S: Schema> ComponentOp<S> for SwapRows<'_, S::Stores> {
            type Output = ();

            fn apply<C: Component<S>>(self) {
                C::store_mut(self.0).swap_rows(self.1, self.2);
            }
        }

        let sources = S::INFO.relation(relation).sources;
        self.structure.regroup(relation.index(), sources, &mut self.work.sorter, |table, swaps| {
            for component in S::INFO.columns(table) {
                S::with_component(component, SwapRows(&mut *self.stores, table, swaps));
            }
        });
    }
}
