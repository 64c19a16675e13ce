//! What a module's `Host` trait is made of.
//!
//! `where Speed: Component<Self>` on a trait would have to be repeated by every function that names the trait. A bound
//! on a supertrait's associated type is implied, so `Host` has `Has<Speed, Is: Component<Self>>` instead.

use crate::storage::{Copied, Stored};
use crate::world::schema::{Component, Schema};

/// Gives every type `T` as an associated type.
pub trait Names<T> {
    /// `T`.
    type Is;
}

impl<S, T> Names<T> for S {
    type Is = T;
}

/// Tells the compiler that the two are the same.
pub trait Has<T>: Names<T, Is = T> {}

impl<S, T> Has<T> for S {}

/// A component that is read as a copy.
pub trait PlainComponent<S: Schema>: Component<S> + for<'a> Stored<S, Ref<'a> = Copied<Self>> {}

impl<S: Schema, C: Component<S> + for<'a> Stored<S, Ref<'a> = Copied<C>>> PlainComponent<S> for C {}

/// One that is read by reference.
pub trait OtherComponent<S: Schema>: Component<S> + for<'a> Stored<S, Ref<'a> = &'a Self> {}

impl<S: Schema, C: Component<S> + for<'a> Stored<S, Ref<'a> = &'a C>> OtherComponent<S> for C {}

pub use super::{
    Blueprint as ModuleBlueprint, Commands as ModuleCommands, Declared, ReadableResource, Resource as ModuleResource,
};
