//! What the code of a module uses. It is generic over the schemas that list the module, so it cannot name a field of
//! their resources, or know which schema an archetype is to be spawned in.

pub(crate) mod bounds;

use crate::strict::{Accepts, Fits};
use crate::world::schema::Schema;
use crate::{Handle, Id, InState, Linked, With, World};

/// A resource that schema `S` has from a module.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource of one of this schema's modules",
    note = "a game's resources are the fields of `world.resources`"
)]
pub trait ReadableResource<S: Schema> {
    #[doc(hidden)]
    const FIELD: fn(&S::Resources) -> &Self;
}

/// A resource that schema `S` has from a module, and that is not `constant`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is `constant`, or is not a resource of one of this schema's modules",
    note = "a game's resources are the fields of `world.resources`"
)]
pub trait Resource<S: Schema>: ReadableResource<S> {
    #[doc(hidden)]
    const FIELD_MUT: fn(&mut S::Resources) -> &mut Self;
}

impl<S: Schema> World<S> {
    /// A module's resource, for code that does not know the world's [`resources`](Self::resources).
    #[inline]
    pub fn module_resource<R: ReadableResource<S>>(&self) -> &R {
        R::FIELD(&self.resources)
    }

    /// A module's resource, to write.
    #[inline]
    pub fn module_resource_mut<R: Resource<S>>(&mut self) -> &mut R {
        R::FIELD_MUT(&mut self.resources)
    }
}

/// The methods of [`Blueprint`](crate::Blueprint), for an archetype that a module declares.
pub trait Blueprint: Sized {
    /// Starts it in this state rather than the partition's first.
    #[must_use]
    fn in_state<P>(self, state: P) -> InState<Self, P> {
        InState(self, state)
    }

    /// Starts it with a component or tag that its archetype has as optional.
    #[must_use]
    fn with<C>(self, component: C) -> With<Self, C> {
        With(self, component)
    }

    /// Starts it as a source of a relation.
    #[must_use]
    fn linked<R>(self, payload: R, target: impl Handle) -> Linked<Self, R> {
        Linked(self, payload, target.into())
    }
}

impl<B: Blueprint, P> Blueprint for InState<B, P> {}

impl<B: Blueprint, C> Blueprint for With<B, C> {}

impl<B: Blueprint, R> Blueprint for Linked<B, R> {}

/// The commands of a module's system. They take a typed handle only if the module's own schema says that it fits.
pub type Commands<'a, S, G = ()> = crate::Commands<'a, S, G, Declared>;

/// Stands for what a module's schema declares, whatever a game adds to it.
pub enum Declared {}

impl<A: Accepts<Declared, Command>, Command> Fits<Declared, Command> for Id<A> {}
