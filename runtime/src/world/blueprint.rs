//! What to spawn: an archetype's struct, with states, optional components and links added to it.

use alloc::vec::Vec;

use super::World;
use super::carry::InTransit;
use super::checks::Claims;
use super::schema::{ArchetypeIn, BundleIn, Component, Gives, IntoState, IsArchetype, Relation, Schema, StateIn};
use crate::structure::{Location, Structure, TableId};
use crate::system::Skipped;
use crate::{Entity, Error, Id, Kind};

/// The description of one new entity in a world of schema `S`. [`Blueprint`](crate::Blueprint) has the methods that
/// add to one.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype that can be spawned")]
pub trait BlueprintIn<S: Schema>: Sized + 'static {
    /// The archetype of the entity.
    type Bundle: BundleIn<S>;
    /// What spawning it returns: `T`, or `Result<T, Error>` if it has links, which can be refused.
    type Checked<T>;

    #[doc(hidden)]
    const CAN_FAIL: bool;
    #[doc(hidden)]
    const MAY_QUEUE: bool;
    #[doc(hidden)]
    fn outcome<T>(result: Result<T, Error>) -> Self::Checked<T>;
    #[doc(hidden)]
    fn check(&self, structure: &Structure, claims: &mut Claims) -> Result<(), Error>;
    #[doc(hidden)]
    fn table(&self) -> TableId;
    /// Its state in a partition, and what it gives for that state's data.
    #[doc(hidden)]
    #[inline(always)]
    fn state_in(_blueprint: &Self, _partition: S::Partition) -> (u8, Gives) {
        (0, Gives::Nothing)
    }
    /// Gives a new row its values. A command has not been through `check`, so it passes the count of what is skipped.
    #[doc(hidden)]
    fn fill(self, world: &mut World<S>, at: Location, skipped: Option<&mut Skipped>);
    #[doc(hidden)]
    #[inline(always)]
    fn spawn_all(world: &mut World<S>, batch: impl Iterator<Item = Self>) -> Vec<Id<Self::Bundle>> {
        world.build_all(batch)
    }
}

impl<S: Schema, A: IsArchetype + BundleIn<S>> BlueprintIn<S> for A {
    type Bundle = A;
    type Checked<T> = T;

    const CAN_FAIL: bool = false;
    const MAY_QUEUE: bool = <A as BundleIn<S>>::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| unreachable!("a blueprint with no links was refused: {error}"))
    }

    #[inline(always)]
    fn check(&self, _: &Structure, _: &mut Claims) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        S::INFO.archetype(A::ARCHETYPE).tables.first()
    }

    #[inline(always)]
    fn fill(self, world: &mut World<S>, at: Location, _: Option<&mut Skipped>) {
        A::push_row(&mut world.stores, at.into(), self);
        world.carry_state_data(world.structure.entity(at.index), None, at);
    }

    #[inline(always)]
    fn spawn_all(world: &mut World<S>, batch: impl Iterator<Item = A>) -> Vec<Id<A>> {
        world.build_bundles(batch)
    }
}

/// See [`Blueprint::in_state`](crate::Blueprint::in_state).
#[derive(Clone, Copy, Debug)]
pub struct InState<B, P>(pub(crate) B, pub(crate) P);

impl<S: Schema, B: BlueprintIn<S>, P: IntoState<S>> BlueprintIn<S> for InState<B, P> {
    type Bundle = B::Bundle;
    type Checked<T> = B::Checked<T>;

    const CAN_FAIL: bool = B::CAN_FAIL;
    const MAY_QUEUE: bool = B::MAY_QUEUE && P::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> B::Checked<T> {
        B::outcome(result)
    }

    #[inline(always)]
    fn check(&self, structure: &Structure, claims: &mut Claims) -> Result<(), Error> {
        self.0.check(structure, claims)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        let (partition, state) = (P::State::KIND, self.1.state().index() as u8);
        S::INFO.archetype(B::Bundle::ARCHETYPE).table_with(self.0.table(), partition, state)
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: S::Partition) -> (u8, Gives) {
        if partition == P::State::KIND {
            (blueprint.1.state().index() as u8, P::GIVES)
        } else {
            B::state_in(&blueprint.0, partition)
        }
    }

    #[inline(always)]
    fn fill(self, world: &mut World<S>, at: Location, skipped: Option<&mut Skipped>) {
        let state = self.1.state().index() as u8;
        self.1.unpack(&mut InTransit(&mut *world.stores));
        self.0.fill(world, at, skipped);
        world.structure.set_flag(at, P::State::KIND.index(), state);
    }
}

/// See [`Blueprint::with`](crate::Blueprint::with).
#[derive(Clone, Copy, Debug)]
pub struct With<B, C>(pub(crate) B, pub(crate) C);

impl<S: Schema, B: BlueprintIn<S>, C: Component<S>> BlueprintIn<S> for With<B, C> {
    type Bundle = B::Bundle;
    type Checked<T> = B::Checked<T>;

    const CAN_FAIL: bool = B::CAN_FAIL;
    const MAY_QUEUE: bool = B::MAY_QUEUE && C::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> B::Checked<T> {
        B::outcome(result)
    }

    #[inline(always)]
    fn check(&self, structure: &Structure, claims: &mut Claims) -> Result<(), Error> {
        self.0.check(structure, claims)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        self.0.table()
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: S::Partition) -> (u8, Gives) {
        B::state_in(&blueprint.0, partition)
    }

    #[inline(always)]
    fn fill(self, world: &mut World<S>, at: Location, mut skipped: Option<&mut Skipped>) {
        let () = Fit::<S, B::Bundle, C>::IS_OPTIONAL;
        self.0.fill(world, at, skipped.as_deref_mut());
        // `with` lets through what only an archetype that extends this one has.
        match (world.structure.check_fits::<S, C>(at), skipped) {
            (Ok(()), _) => world.put(at, self.1),
            (misfit, Some(skipped)) => skipped.note(misfit),
            (Err(misfit), None) => panic!("{misfit}"),
        }
    }
}

pub(super) struct Fit<S, A, C>(S, A, C);

impl<S: Schema, A: ArchetypeIn<S>, C: Component<S>> Fit<S, A, C> {
    pub const IS_OPTIONAL: () = {
        let fits = C::OPTIONAL_IN.overlaps(A::TABLES) && !A::TABLES.is_within(C::BY_STATE);
        assert!(fits, "`with` takes only what the archetype lists under `optional`");
    };
}

/// See [`Blueprint::linked`](crate::Blueprint::linked).
#[derive(Clone, Copy, Debug)]
pub struct Linked<B, R>(pub(crate) B, pub(crate) R, pub(crate) Entity);

impl<S: Schema, B: BlueprintIn<S>, R: Relation<S>> BlueprintIn<S> for Linked<B, R> {
    type Bundle = B::Bundle;
    type Checked<T> = Result<T, Error>;

    const CAN_FAIL: bool = true;
    const MAY_QUEUE: bool = B::MAY_QUEUE && R::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> Result<T, Error> {
        result
    }

    #[inline(always)]
    fn check(&self, structure: &Structure, claims: &mut Claims) -> Result<(), Error> {
        self.0.check(structure, claims)?;
        structure.check_target::<S, R>(self.2)?;
        claims.check::<S, R>(structure, self.2)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        self.0.table()
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: S::Partition) -> (u8, Gives) {
        B::state_in(&blueprint.0, partition)
    }

    #[inline(always)]
    fn fill(self, world: &mut World<S>, at: Location, mut skipped: Option<&mut Skipped>) {
        self.0.fill(world, at, skipped.as_deref_mut());
        match skipped {
            Some(skipped) => skipped.note(world.apply_link(world.structure.entity(at.index), self.1, self.2)),
            None => world.put_link(at.index, self.1, self.2.index),
        }
    }
}
