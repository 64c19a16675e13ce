//! The targets of `pair = "*"`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;

use crate::structure::{Location, Run};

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
    /// Starts a new list.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Lists the rows of a run for which `copy` gives values.
    #[inline(always)]
    pub fn extend(&mut self, run: Run<'_>, copy: impl Fn(usize) -> Option<V>) {
        self.0.extend((0..run.indices.len()).filter_map(|row| Some((run.at(row), copy(row)?))));
    }

    /// The list.
    #[inline(always)]
    pub fn finish(&self) -> &[(Location, V)] {
        &self.0
    }
}
