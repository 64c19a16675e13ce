//! Finding the handles within values, so that copies of entities can point at each other.

mod inside;
mod standard;

pub use inside::{Closed, Handles, Inside};

use crate::structure::TableSet;
use crate::world::schema::ArchetypeIn;
use crate::{Entity, Handle, Id};

/// Shows the handles in a type of yours, so that a clone or a transfer can replace them. A type that holds none has an
/// empty function. The types that a schema declares need nothing.
///
/// ```
/// # use ecsgen_runtime::{Entity, HandleMap, MapHandles};
/// # struct Memory { last_met: Entity }
/// impl MapHandles for Memory {
///     fn map_handles(&mut self, map: &mut HandleMap<'_>) {
///         map.apply(&mut self.last_met);
///     }
/// }
/// ```
///
/// The standard collections, cells, locks and pointers implement it, as does `Holder`. What is behind an `Rc` or `Arc`
/// must be `Clone`, and stays shared unless a handle in it changes.
///
/// A game that clones a batch or a tree, or transfers, does not build while a component or payload could hide a handle.
/// `cargo build` reports that, and `cargo check` does not.
///
/// - For another crate's type without handles, give the component or relation `no_hidden_handles = true`.
/// - For a `Box<dyn Brain>`, write `trait Brain: MapHandles`, or use that key.
/// - A type with no heap and no 8-byte field, such as a colour, needs nothing.
/// - The compiler cannot tell a handle that is kept as its bits or in a `repr(packed)` struct, so implement this there.
pub trait MapHandles {
    /// Passes each of its handles to [`HandleMap::apply`].
    fn map_handles(&mut self, map: &mut HandleMap<'_>);
}

impl MapHandles for Entity {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        map.apply(self);
    }
}

impl<A: 'static> MapHandles for Id<A> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        map.apply(self);
    }
}

/// Gives a handle's replacement. With a typed handle come the tables that its entity must be in.
type Translate<'a> = &'a mut dyn FnMut(Entity, Option<&'static TableSet>) -> Entity;

/// Leads from the handles of entities to those of their copies.
pub struct HandleMap<'a> {
    translate: Translate<'a>,
    /// How many handles it has changed.
    changes: usize,
}

impl<'a> HandleMap<'a> {
    pub(crate) fn new(translate: Translate<'a>) -> Self {
        Self { translate, changes: 0 }
    }

    fn replace<H: Handle>(&mut self, handle: &mut H, tables: Option<&'static TableSet>) {
        let old = (*handle).into();
        let new = (self.translate)(old, tables);
        self.changes += usize::from(new != old);
        *handle = H::assume(new);
    }

    /// Replaces an [`Entity`] or an [`Id`].
    pub fn apply<H: Handle>(&mut self, handle: &mut H) {
        self.replace(handle, None);
    }

    /// Replaces a typed handle, and tells which tables its entity must be in.
    pub(crate) fn apply_typed<S, A: ArchetypeIn<S>>(&mut self, id: &mut Id<A>) {
        self.replace(id, Some(A::TABLES));
    }
}

impl core::fmt::Debug for HandleMap<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("HandleMap").finish_non_exhaustive()
    }
}
