//! The targets of `pair = "*"`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;

use crate::structure::{Location, Structure, TableSet};

/// With `pair = "*"`, this many sources meet one target before any meets the next.
pub const SOURCE_BLOCK: usize = 256;

/// Whether one entity comes before another in table order.
#[inline(always)]
pub fn is_before(a: Location, b: Location) -> bool {
    a.order() < b.order()
}

/// Every target, in table order. `V` is a tuple of copies.
pub struct Targets<V>(Vec<(Location, V)>);

impl<V> Default for Targets<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Targets<V> {
    /// Lists the entities for which `copy` gives values.
    #[inline]
    pub fn list(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        copy: impl Fn(Location) -> Option<V>,
    ) -> &[(Location, V)] {
        self.0.clear();
        for table in tables.iter() {
            self.0.extend(structure.table(table).locations().filter_map(|at| Some((at, copy(at)?))));
        }
        &self.0
    }
}
