//! The indexes of named queries, and the methods that they give to [`Query`](crate::Query) and
//! [`QueryMut`](crate::QueryMut).
//!
//! An index watches its component as a system does, lives in that component's store, and catches up when it is asked.
//!
//! Indexes are not saved, copied or checksummed. They need atomic compare-and-swap, which a few embedded targets lack.
//!
//! # Values
//!
//! Fields compare in declared order, and an enum by its variant first. The two zeros of a float are equal, as are all
//! NaNs, which sort last. A newtype has the fields of what it wraps, and the members of a tuple or an array go by
//! number.
//!
//! Two points are within `r` if `dx * dx + dy * dy <= r * r`. Floats compute that in their own type, scaled so that it
//! cannot overflow or underflow. Nothing is within a negative or NaN radius.
//!
//! `cell` changes only speed and the order of the `for_each_` methods, whose cells are those of a pair system with
//! `cell` for `within`. That order is the same after a restore or a load. With `wrap`, distances go the short way and a
//! box may reach over an edge; a system reads the size when it starts.
//!
//! # Costs
//!
//! - A write to an indexed component costs a comparison and a bit.
//! - The first answer after writes costs what changed, or a rebuild if that is more than about a sixth of the index.
//! - An answer costs what it holds, and an allocation above four rows, or above 128 for the `for_each_` methods. Those
//!   sort only if some rows in the answer have moved since the last rebuild, and at times for a shape of over four
//!   cells a side. A radius of many cells costs at most a scan.
//! - `with_key` looks in an array if the value is up to three integers, `bool`s or enums without fields, and the values
//!   lie in a box of at most 16,384 cells plus eight for each entity, or a smaller one below 128 entities. Otherwise it
//!   looks in a hash table.
//! - In a crowd, far from everyone, or where few entities match, the first calls of `nearest` and `k_nearest` cost up
//!   to a scan each, until they have paid for a k-d tree. The tree lasts until a rebuild, or a change to any entity's
//!   row, optional components, states or links.

mod buckets;
mod chains;
mod direct;
mod found;
mod kd_tree;
mod key;
mod listed;
mod near;
mod nearest;
mod points;
mod shortlist;
mod sort;
mod upkeep;
mod values;

pub use found::Found;
pub use sort::Sorted;
#[doc(hidden)]
pub use values::{Ordered, own_key};

use crate::NamedQuery;
use crate::storage::{Stored, View};

/// Stands for a query's `near`.
pub enum Near {}
/// Stands for its `key`.
pub enum Key {}
/// Stands for its `sort`.
pub enum Sort {}

/// A named query with an index of kind `K`: [`Near`], [`Key`] or [`Sort`].
#[diagnostic::on_unimplemented(
    message = "the query `{Self}` has no index of this kind",
    note = "give it `near`, `key` or `sort` in the schema"
)]
pub trait Indexed<K>: NamedQuery {
    /// What it is indexed by: a component, or a field of one.
    type Value;

    #[doc(hidden)]
    type Component: Stored<Self::Schema>;
    #[doc(hidden)]
    type Key: Send + Sync + 'static;
    /// Among the indexes of the component.
    #[doc(hidden)]
    const POSITION: usize;
    #[doc(hidden)]
    const CELL: f64 = 1.0;
    /// How many integers the value is, if it is nothing else and they are at most three.
    #[doc(hidden)]
    const AXES: usize = 0;

    #[doc(hidden)]
    fn view<'a>(views: &'a Self::Views<'_>) -> View<'a, Self::Schema, Self::Component>;
    #[doc(hidden)]
    fn value(component: &Self::Component) -> &Self::Value;
    #[doc(hidden)]
    fn key(value: &Self::Value) -> Self::Key;
    #[doc(hidden)]
    fn integers(_value: &Self::Value) -> [i64; 3] {
        [0; 3]
    }
}
