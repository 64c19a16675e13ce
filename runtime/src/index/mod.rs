//! The indexes of named queries, and the methods that they give to [`Query`](crate::Query) and
//! [`QueryMut`](crate::QueryMut).
//!
//! An index watches its component as a system does, lives in that component's store, and catches up when it is asked.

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
