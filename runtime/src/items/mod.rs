//! The one list of a schema's items, and the one description of each type.
//!
//! Generated code implements [`Items::list`], which names each item to an [`ItemList`]. A checksum, a snapshot, a save,
//! a level, a copy of a tree and the inspector are each an `ItemList`, and another crate can write one more.
//!
//! ```text
//! list.resource::<data::Config, _>(rt::Cloned, rt::member!("Config", Resources.config));
//!                 Description      Keeping     Member
//! ```

mod description;
mod keeping;
mod macros;
#[cfg(any(feature = "snapshot", feature = "save"))]
mod removals;
mod standard;

pub use description::*;
pub use keeping::{Cloned, CopiedBy, Derived, Keeping, Role, Saved, Transient};
#[cfg(any(feature = "snapshot", feature = "save"))]
pub use removals::{PairRemoval, Removal};

use crate::Constant;
use crate::accessor::Accessor;
use crate::storage::Log;
use crate::world::schema::{Component, Event, Relation, Schema};

/// Every generated schema is one.
pub trait Items: Schema {
    /// A struct with an `Option` of each resource that a snapshot holds.
    type SavedResources: Default;

    /// Calls the methods of `list` in the order of their declarations: all components first, and so on. Items of one
    /// kind come in the order of the schema's enum of them, if it has one.
    fn list(list: &mut impl ItemList<Self>);

    /// Fails to build if a component or payload may hold a handle that its description misses. The function is generic
    /// so that only a game that calls it is refused.
    fn refuse_hidden_handles<Caller>() {}
}

/// Is told of each item of a schema. `K` describes the item's type, and `R` says how the simulation keeps the item.
///
/// Every method is compiled for every item. So test a constant of `K` or `R` first, and the rest is compiled only for
/// the items that pass.
#[allow(unused_variables)]
pub trait ItemList<S: Items> {
    /// A component or a tag.
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, keeping: R) {}

    /// A relation. Its default payload is given if the schema has prefabs.
    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        default: Option<fn() -> K::Value>,
    ) {
    }

    /// A resource that is not `constant`.
    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, keeping: R, member: Resource<S, K::Value>) {}

    /// A `constant` resource, which is no part of the simulation's state.
    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {}

    /// The `local` state of a system, under the name `system.Type`.
    fn local<K: Description<S>, R: Keeping<K::Value>>(&mut self, keeping: R, member: Member<S::Stores, K::Value>) {}

    /// An event. Its log is `Transient` unless the simulation reads the event.
    fn event<K: Description<S, Value: Event<S>>, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
    }

    /// A log of removals that snapshots and saves hold, with its position among all logs.
    fn removals<K: Codec, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        position: usize,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
    }
}

/// The [`Member`] that is a resource.
pub type Resource<S, T> = Member<<S as Schema>::Resources, T, <S as Items>::SavedResources>;

/// An item that is one field of a `Whole`: a resource, the local state of a system, or a log.
pub struct Member<Whole, T, Copies = ()> {
    /// Its name in the schema.
    pub name: &'static str,
    /// Its field.
    pub field: Accessor<Whole, T>,
    /// Its default, if it has one that a load or a restore can need.
    pub default: Option<fn() -> T>,
    /// Whether the schema gives it `input = true`.
    pub is_input: bool,
    /// Where a snapshot has it, for a resource.
    pub copy: Option<Accessor<Copies, Option<T>>>,
}

impl<Whole, T, Copies> Member<Whole, T, Copies> {
    /// A member that is no input, and has no default and no copy.
    #[inline(always)]
    pub fn new(name: &'static str, field: Accessor<Whole, T>) -> Self {
        Self { name, field, default: None, is_input: false, copy: None }
    }

    /// Sets `default`.
    #[inline(always)]
    #[must_use]
    pub fn or(self, default: Option<fn() -> T>) -> Self {
        Self { default, ..self }
    }

    /// Sets `is_input`.
    #[inline(always)]
    #[must_use]
    pub fn input(self) -> Self {
        Self { is_input: true, ..self }
    }

    /// Sets `copy`.
    #[inline(always)]
    #[must_use]
    pub fn copied_to(self, copy: Accessor<Copies, Option<T>>) -> Self {
        Self { copy: Some(copy), ..self }
    }
}

/// The [`Member`] with this name and field.
#[doc(hidden)]
#[macro_export]
macro_rules! __member {
    ($name:literal, $($field:tt)+) => {
        $crate::internal::Member::new($name, $crate::internal::field!($($field)+))
    };
}
