//! The contract between generated code and the runtime.

mod hook;
mod impls;
mod info;
mod items;
mod lookup;
mod probe;

pub use hook::*;
pub use info::*;
pub use items::*;
pub use probe::*;

use super::{Observed, World};
use crate::Kind;
use crate::storage::{Departure, LogControl, Marks, Touched};
use crate::structure::{Location, Structure, TableId};
use crate::system::{Partitions, Words};

/// One schema. Generated code implements this; its hidden members change between versions.
pub trait Schema: Sized + 'static {
    /// The struct with a field for each resource.
    type Resources;
    /// The enum of components and tags.
    type Component: Kind;
    /// The enum of the archetypes that are not abstract.
    type Archetype: Kind;
    /// The enum of partitions.
    type Partition: Partitions;
    /// The enum of relations.
    type Relation: Kind;
    /// The enum of stages.
    type Stage: Kind;
    /// The enum of systems.
    type System: Kind;
    /// The enum that holds a value of any component or tag.
    type Value;

    #[doc(hidden)]
    type Stores: Default;
    #[doc(hidden)]
    type Extension: Hook<Self>;
    #[doc(hidden)]
    type Monitor: Hook<Self>;
    #[doc(hidden)]
    type Outboxes: Hook<Self>;
    #[doc(hidden)]
    type Timers: Hook<Self>;
    #[doc(hidden)]
    const INFO: &'static Info<Self>;
    /// The components with `timer = true`.
    #[doc(hidden)]
    const TIMERS: &'static [Self::Component] = &[];
    /// False if systems may run on other threads, and some component is not `Send`.
    #[doc(hidden)]
    const VALUES_MAY_QUEUE: bool = true;
    /// Whether [`touched`](Self::touched) gives anything.
    #[doc(hidden)]
    const HAS_FEED: bool = false;
    /// The pairs that states need.
    #[doc(hidden)]
    const NEEDS: &'static [Need<Self>] = &[];
    /// The names of the `constant` resources.
    #[doc(hidden)]
    const CONSTANTS: &'static [&'static str] = &[];

    #[doc(hidden)]
    fn with_component<O: ComponentOp<Self>>(component: Self::Component, op: O) -> O::Output;
    #[doc(hidden)]
    fn with_archetype<O: ArchetypeOp<Self>>(archetype: Self::Archetype, op: O) -> O::Output;
    #[doc(hidden)]
    fn with_relation<O: RelationOp<Self>>(relation: Self::Relation, op: O) -> O::Output;
    #[doc(hidden)]
    fn kind_of(value: &Self::Value) -> Self::Component;

    /// Compares committed output with those of its schema's files that the compiler could not be given.
    #[doc(hidden)]
    #[inline(always)]
    fn check_files() {}

    /// A default that the schema gives and the type's `Default` does not: an archetype's, or an `extern` component's.
    #[doc(hidden)]
    fn declared_default(_archetype: Option<Self::Archetype>, _component: Self::Component) -> Option<Self::Value> {
        None
    }

    /// The log at this position of [`Info::logs`].
    #[doc(hidden)]
    fn log(_stores: &mut Self::Stores, _log: usize) -> Option<LogControl<'_>> {
        None
    }

    /// Logs an entity that is no longer of some archetype. `to` is its new table, if it is still alive.
    #[doc(hidden)]
    fn log_departure(_stores: &mut Self::Stores, _departure: Departure, _from: TableId, _to: Option<TableId>) {}

    /// The marks of a partition that is watched.
    #[doc(hidden)]
    fn state_marks(_stores: &Self::Stores, _partition: Self::Partition) -> Option<&Marks> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn state_marks_mut(_stores: &mut Self::Stores, _partition: Self::Partition) -> Option<&mut Marks> {
        None
    }

    /// Where changes of structure are noted for the feed of changes.
    #[doc(hidden)]
    #[inline(always)]
    fn touched(_stores: &mut Self::Stores) -> Option<&mut Touched> {
        None
    }

    /// Passes on the values that a request has for a state.
    #[doc(hidden)]
    #[inline(always)]
    fn read_request(_partition: Self::Partition, _state: u8, _from: &mut Words<'_>, _to: &mut impl Visitor<Self>) {}

    /// Copies the pairs of an entity that is about to die, for despawn observers.
    #[doc(hidden)]
    #[inline(always)]
    fn note_pairs(_stores: &mut Self::Stores, _structure: &Structure, _at: Location) {}

    /// Drops those copies, once a despawn and its cascade are over.
    #[doc(hidden)]
    #[inline(always)]
    fn forget_pairs(_stores: &mut Self::Stores) {}

    #[doc(hidden)]
    fn run_stage(world: &mut World<Self>, stage: Self::Stage);

    /// Whether the `when` conditions of an enter or exit stage hold now.
    #[doc(hidden)]
    fn holds(_world: &World<Self>, _stage: Self::Stage) -> bool {
        false
    }

    #[doc(hidden)]
    fn observes(_observer: Self::System, _structure: &Structure, _at: Location) -> bool {
        false
    }

    #[doc(hidden)]
    fn run_observer(_world: &mut World<Self>, _observer: Self::System, _observed: Observed) {}
}

/// An operation on a component that is known only at run time.
pub trait ComponentOp<S: Schema> {
    /// Its result.
    type Output;
    /// Does it.
    fn apply<C: Component<S>>(self) -> Self::Output;
}

/// An operation that is generic over an archetype.
pub trait ArchetypeOp<S: Schema> {
    /// Its result.
    type Output;
    /// Does it.
    fn apply<A: BundleIn<S>>(self) -> Self::Output;
}

/// An operation that is generic over a relation.
pub trait RelationOp<S: Schema> {
    /// Its result.
    type Output;
    /// Does it.
    fn apply<R: Relation<S>>(self) -> Self::Output;
}

/// Takes each of a bundle's values.
pub trait Visitor<S: Schema> {
    /// Gives back what it does not keep. That is dropped only after the last value, since a `Drop` may panic.
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C>;
}

/// Gives a [`Schema`] the generated types that always have the same names, and the methods that go from each of its
/// enums to the types behind it.
#[doc(hidden)]
#[macro_export]
macro_rules! __dispatch {
    (
        components { $($component:ident),* $(,)? }
        archetypes { $($archetype:ident),* $(,)? }
        relations { $($relation:ident),* $(,)? }
    ) => {
        type Resources = Resources;
        type Component = Component;
        type Archetype = Archetype;
        type Partition = Partition;
        type Relation = Relation;
        type Stage = Stage;
        type System = System;
        type Value = Value;
        type Stores = Stores;
        type Monitor = $crate::internal::monitor!();

        #[inline]
        fn with_component<O: $crate::internal::ComponentOp<Self>>(component: Component, _op: O) -> O::Output {
            match component { $(Component::$component => _op.apply::<data::$component>(),)* }
        }

        #[inline]
        fn with_archetype<O: $crate::internal::ArchetypeOp<Self>>(archetype: Archetype, _op: O) -> O::Output {
            match archetype { $(Archetype::$archetype => _op.apply::<data::$archetype>(),)* }
        }

        #[inline]
        fn with_relation<O: $crate::internal::RelationOp<Self>>(relation: Relation, _op: O) -> O::Output {
            match relation { $(Relation::$relation => _op.apply::<data::$relation>(),)* }
        }

        #[inline]
        fn kind_of(value: &Value) -> Component {
            match *value { $(Value::$component(_) => Component::$component,)* }
        }
    };
}
