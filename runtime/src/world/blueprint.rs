//! What to spawn: an archetype's struct, with states, optional components and links added to it.

use alloc::vec::Vec;

use super::World;
use super::carry::InTransit;
use super::schema::{
    Archetype, Bundle, Component, Gives, HasPartition, IntoState, Relation, Schema, State, TakesSource, TakesTarget,
};
use crate::structure::{Location, Structure, TableId};
use crate::system::Skipped;
use crate::{Entity, Error, Handle, Id, Kind};

type PartitionOf<B> = <<B as Blueprint>::Schema as Schema>::Partition;

/// The description of one new entity.
pub trait Blueprint: Sized + 'static {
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
        const {
            let own = <Self::Archetype as Archetype>::TABLES;
            let fits = C::OPTIONAL_IN.overlaps(own) && !own.is_within(C::BY_STATE);
            assert!(fits, "`with` takes only what the archetype lists under `optional`");
        }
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

    #[doc(hidden)]
    const CAN_FAIL: bool;
    #[doc(hidden)]
    const MAY_QUEUE: bool;
    #[doc(hidden)]
    fn outcome<T>(result: Result<T, Error>) -> Self::Outcome<T>;
    #[doc(hidden)]
    fn check(&self, structure: &Structure) -> Result<(), Error>;
    #[doc(hidden)]
    fn table(&self) -> TableId;
    /// Its state in a partition, and what it gives for that state's data.
    #[doc(hidden)]
    #[inline(always)]
    fn state_in(_blueprint: &Self, _partition: PartitionOf<Self>) -> (u8, Gives) {
        (0, Gives::Nothing)
    }
    /// Gives a new row its values. A command has not been through `check`, so it passes the count of what is skipped.
    #[doc(hidden)]
    fn fill(self, world: &mut World<Self::Schema>, at: Location, skipped: Option<&mut Skipped>);
    #[doc(hidden)]
    #[inline(always)]
    fn spawn_all(world: &mut World<Self::Schema>, batch: impl Iterator<Item = Self>) -> Vec<Id<Self::Archetype>> {
        world.build_all(batch)
    }
}

impl<A: Bundle> Blueprint for A {
    type Schema = A::Schema;
    type Archetype = A;
    type Outcome<T> = T;

    const CAN_FAIL: bool = false;
    const MAY_QUEUE: bool = <A as Bundle>::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| unreachable!("a blueprint with no links was refused: {error}"))
    }

    #[inline(always)]
    fn check(&self, _: &Structure) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        A::Schema::INFO.archetype(A::KIND).tables.first()
    }

    #[inline(always)]
    fn fill(self, world: &mut World<A::Schema>, at: Location, _: Option<&mut Skipped>) {
        A::push_row(&mut world.stores, at.into(), self);
        world.carry_state_data(world.structure.entity(at.index), None, at);
    }

    #[inline(always)]
    fn spawn_all(world: &mut World<A::Schema>, batch: impl Iterator<Item = A>) -> Vec<Id<A>> {
        world.build_bundles(batch)
    }
}

/// See [`Blueprint::in_state`].
#[derive(Clone, Copy, Debug)]
pub struct InState<B, P>(B, P);

impl<B: Blueprint, P: IntoState<B::Schema>> Blueprint for InState<B, P> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = B::Outcome<T>;

    const CAN_FAIL: bool = B::CAN_FAIL;
    const MAY_QUEUE: bool = B::MAY_QUEUE && P::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> B::Outcome<T> {
        B::outcome(result)
    }

    #[inline(always)]
    fn check(&self, structure: &Structure) -> Result<(), Error> {
        self.0.check(structure)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        let (partition, state) = (P::State::PARTITION, self.1.state().index() as u8);
        B::Schema::INFO.archetype(B::Archetype::KIND).table_with(self.0.table(), partition, state)
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: PartitionOf<Self>) -> (u8, Gives) {
        if partition == P::State::PARTITION {
            (blueprint.1.state().index() as u8, P::GIVES)
        } else {
            B::state_in(&blueprint.0, partition)
        }
    }

    #[inline(always)]
    fn fill(self, world: &mut World<B::Schema>, at: Location, skipped: Option<&mut Skipped>) {
        let state = self.1.state().index() as u8;
        self.1.unpack(&mut InTransit(&mut *world.stores));
        self.0.fill(world, at, skipped);
        world.structure.set_flag(at, P::State::PARTITION.index(), state);
    }
}

/// See [`Blueprint::with`].
#[derive(Clone, Copy, Debug)]
pub struct With<B, C>(B, C);

impl<B: Blueprint, C: Component<B::Schema>> Blueprint for With<B, C> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = B::Outcome<T>;

    const CAN_FAIL: bool = B::CAN_FAIL;
    const MAY_QUEUE: bool = B::MAY_QUEUE && C::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> B::Outcome<T> {
        B::outcome(result)
    }

    #[inline(always)]
    fn check(&self, structure: &Structure) -> Result<(), Error> {
        self.0.check(structure)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        self.0.table()
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: PartitionOf<Self>) -> (u8, Gives) {
        B::state_in(&blueprint.0, partition)
    }

    #[inline(always)]
    fn fill(self, world: &mut World<B::Schema>, at: Location, mut skipped: Option<&mut Skipped>) {
        self.0.fill(world, at, skipped.as_deref_mut());
        // `with` lets through what only an archetype that extends this one has.
        match (world.structure.check_fits::<B::Schema, C>(at), skipped) {
            (Ok(()), _) => world.put(at, self.1),
            (misfit, Some(skipped)) => skipped.note(misfit),
            (Err(misfit), None) => panic!("{misfit}"),
        }
    }
}

/// See [`Blueprint::linked`].
#[derive(Clone, Copy, Debug)]
pub struct Linked<B, R>(B, R, Entity);

impl<B: Blueprint, R: Relation<B::Schema>> Blueprint for Linked<B, R> {
    type Schema = B::Schema;
    type Archetype = B::Archetype;
    type Outcome<T> = Result<T, Error>;

    const CAN_FAIL: bool = true;
    const MAY_QUEUE: bool = B::MAY_QUEUE && R::MAY_QUEUE;

    #[inline(always)]
    fn outcome<T>(result: Result<T, Error>) -> Result<T, Error> {
        result
    }

    #[inline(always)]
    fn check(&self, structure: &Structure) -> Result<(), Error> {
        self.0.check(structure)?;
        structure.check_target::<B::Schema, R>(self.2)
    }

    #[inline(always)]
    fn table(&self) -> TableId {
        self.0.table()
    }

    #[inline(always)]
    fn state_in(blueprint: &Self, partition: PartitionOf<Self>) -> (u8, Gives) {
        B::state_in(&blueprint.0, partition)
    }

    #[inline(always)]
    fn fill(self, world: &mut World<B::Schema>, at: Location, mut skipped: Option<&mut Skipped>) {
        self.0.fill(world, at, skipped.as_deref_mut());
        match skipped {
            Some(skipped) => skipped.note(world.apply_link(world.structure.entity(at.index), self.1, self.2)),
            None => world.put_link(at.index, self.1, self.2.index),
        }
    }
}
