//! Finding the handles within values, so that copies of entities can point at each other.

mod inside;
mod standard;

use core::any::Any;

pub use inside::{Closed, Handles, Inside};

use crate::structure::TableSet;
use crate::world::schema::{ArchetypeIn, Component, ComponentOp, Schema};
use crate::{Entity, Handle, Holder, Id};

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

impl<S: FindsHandles> MapHandles for Holder<S> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        self.values.iter_mut().for_each(|value| map.apply_to_value::<S>(value));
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

    /// The same, with the tables that the entity must be in.
    #[doc(hidden)]
    pub fn apply_typed<S, A: ArchetypeIn<S>>(&mut self, id: &mut Id<A>) {
        self.replace(id, Some(A::TABLES));
    }

    pub(crate) fn apply_to_value<S: FindsHandles>(&mut self, value: &mut S::Value) {
        struct AsAny<'a, V>(&'a mut V);

        impl<'a, S: Schema> ComponentOp<S> for AsAny<'a, S::Value> {
            type Output = Option<&'a mut dyn Any>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                Some(C::in_value_mut(self.0)?)
            }
        }

        if let Some(component) = S::with_component(S::kind_of(value), AsAny(value)) {
            S::map_handles(component, self);
        }
    }
}

impl core::fmt::Debug for HandleMap<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("HandleMap").finish_non_exhaustive()
    }
}

/// Every generated schema is one. It knows where the handles are in its components, payloads and resources.
pub trait FindsHandles: Schema {
    #[doc(hidden)]
    fn map_handles(_item: &mut dyn Any, _map: &mut HandleMap<'_>) {}

    /// Fails to build if a component or payload may hold a handle that `map_handles` misses. The function is generic so
    /// that only a game that calls it is refused.
    #[doc(hidden)]
    fn refuse_hidden_handles<Caller>() {}
}
