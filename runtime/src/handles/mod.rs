//! Finding the handles within values, so that copies of entities can point at each other.

mod inside;
mod standard;

pub use inside::{Closed, Handles, Inside};

use crate::structure::TableSet;
use crate::world::schema::ArchetypeIn;
use crate::{Entity, Handle, Id};

/// Shows the handles in a type of yours, so that a clone or a transfer can replace them. A type that holds none has an
/// empty function. The types that a schema declares need nothing.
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
