//! The methods that add to a blueprint, each checked against the schema of its archetype.

use alloc::vec::Vec;

use super::blueprint::{BlueprintIn, Fit, InState, Linked, With};
use super::schema::{Bundle, Component, HasPartition, IntoState, Relation, Schema, TakesSource, TakesTarget};
use crate::{Error, Handle, Id};

type One<B> = Id<<B as Blueprint>::Archetype>;

/// The description of one new entity, of an archetype that a game declares.
pub trait Blueprint:
    BlueprintIn<Self::Schema, Bundle = Self::Archetype, Checked<One<Self>> = Self::Outcome<One<Self>>>
    + BlueprintIn<Self::Schema, Checked<Vec<One<Self>>> = Self::Outcome<Vec<One<Self>>>>
{
    /// The schema that it belongs to.
    type Schema: Schema;
    /// The archetype of the entity.
    type Archetype: Bundle<Schema = Self::Schema>;
    /// What spawning it returns: `T`, or `Result<T, Error>` if it has links, which can be refused.
    type Outcome<T>;

    /// Starts it in this state rather than the partition's first. The state's data has the values that come with it,
    /// or else its defaults.
    #[must_use]
    fn in_state<P>(self, state: P) -> InState<Self, P>
    where
        P: IntoState<Self::Schema>,
        Self::Archetype: HasPartition<P::State>,
    {
        InState(self, state)
    }

    /// Starts it with a component or tag that its archetype has as optional. Any other does not build.
    #[must_use]
    fn with<C: Component<Self::Schema>>(self, component: C) -> With<Self, C> {
        let () = Fit::<Self::Schema, Self::Archetype, C>::IS_OPTIONAL;
        With(self, component)
    }

    /// Starts it as a source of a relation.
    #[must_use]
    fn linked<R, T: Handle>(self, payload: R, target: T) -> Linked<Self, R>
    where
        R: Relation<Self::Schema> + TakesSource<Self::Schema, Id<Self::Archetype>> + TakesTarget<Self::Schema, T>,
    {
        Linked(self, payload, target.into())
    }
}

impl<A: Bundle> Blueprint for A {
    type Schema = A::Schema;
    type Archetype = A;
    type Outcome<T> = T;
}

impl<B: Blueprint, P: IntoState<B::Schema>> Blueprint for InState<B, P> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = B::Outcome<T>;
}

impl<B: Blueprint, C: Component<B::Schema>> Blueprint for With<B, C> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = B::Outcome<T>;
}

impl<B: Blueprint, R: Relation<B::Schema>> Blueprint for Linked<B, R> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = Result<T, Error>;
}
