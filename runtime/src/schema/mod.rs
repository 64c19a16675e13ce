//! The contract between generated code and the runtime.

mod info;
mod items;
mod probe;

use core::fmt;

pub use info::*;
pub use items::*;
pub use probe::*;

use crate::storage::{LogControl, Marks, Store};
use crate::structure::{Location, Structure, TableId};
use crate::system::Observed;
use crate::{Entity, Reason, World};

/// A generated enum that lists a schema's items of one kind.
pub trait Kind: Copy + Eq + fmt::Debug + Send + Sync + 'static {
    /// Every one of them.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    /// Its position in [`ALL`](Self::ALL).
    fn index(self) -> usize;

    /// Its name in the schema.
    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// The one with this name in the schema.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.name() == name)
    }
}

/// One schema. Generated code implements this; its hidden members change between versions.
pub trait Schema: Sized + 'static {
    /// The struct with a field for each resource.
    type Resources;
    /// The enum of components and tags.
    type Component: Kind;
    /// The enum of the archetypes that are not abstract.
    type Archetype: Kind;
    /// The enum of partitions.
    type Partition: Kind;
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
    type Bundle;
    #[doc(hidden)]
    type Payload;

    #[doc(hidden)]
    const INFO: &'static Info<Self>;

    /// Applies `op` to the store of each component that the archetype requires.
    #[doc(hidden)]
    fn each_required(archetype: Self::Archetype, stores: &mut Self::Stores, op: &mut impl StoreOp<Self>);

    /// Takes the row out of every column before it drops any value, so that a panic in `Drop` leaves them in step.
    #[doc(hidden)]
    fn discard_row(archetype: Self::Archetype, stores: &mut Self::Stores, at: Location, entity: Entity);

    #[doc(hidden)]
    fn with_store<O: StoreOp<Self>>(component: Self::Component, stores: &mut Self::Stores, op: &mut O) -> O::Output;

    #[doc(hidden)]
    fn with_type<O: TypeOp<Self>>(component: Self::Component, op: O) -> O::Output;

    #[doc(hidden)]
    fn with_value<O: ValueOp<Self>>(value: Self::Value, op: O) -> O::Output;

    #[doc(hidden)]
    fn kind_of(value: &Self::Value) -> Self::Component;

    /// The archetype's own default for a component, if its `defaults` give one.
    #[doc(hidden)]
    fn default_in(_archetype: Self::Archetype, _component: Self::Component) -> Option<Self::Value> {
        None
    }

    #[doc(hidden)]
    fn with_bundle<O: BundleOp<Self>>(bundle: Self::Bundle, op: O) -> O::Output;

    #[doc(hidden)]
    fn with_relation<O: RelationOp<Self>>(relation: Self::Relation, op: O) -> O::Output;

    #[doc(hidden)]
    fn with_payload<O: PayloadOp<Self>>(payload: Self::Payload, op: O) -> O::Output;

    /// `None` unless some system watches the subject.
    #[doc(hidden)]
    fn marks(_stores: &mut Self::Stores, _subject: Subject<Self>) -> Option<&mut Marks> {
        None
    }

    /// The log at this position of [`Info::logs`].
    #[doc(hidden)]
    fn log(_stores: &mut Self::Stores, _log: usize) -> Option<LogControl<'_>> {
        None
    }

    /// Logs an entity that is no longer of some archetype. `to` is its new table, if it is still alive.
    #[doc(hidden)]
    fn log_departure(_stores: &mut Self::Stores, _entity: Entity, _from: TableId, _to: Option<TableId>, _why: Reason) {}

    #[doc(hidden)]
    fn run_stage(world: &mut World<Self>, stage: Self::Stage);

    #[doc(hidden)]
    fn observes(_observer: Self::System, _structure: &Structure, _at: Location) -> bool {
        false
    }

    #[doc(hidden)]
    fn run_observer(_world: &mut World<Self>, _observer: Self::System, _observed: Observed<'_, Self>) {}
}

/// An operation on the store of a component that is known only at run time.
pub trait StoreOp<S: Schema> {
    type Output;
    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) -> Self::Output;
}

/// An operation on the type of such a component.
pub trait TypeOp<S: Schema> {
    type Output;
    fn apply<C: Component<S>>(self) -> Self::Output;
}

pub trait ValueOp<S: Schema> {
    type Output;
    fn apply<C: Component<S>>(self, value: C) -> Self::Output;
}

pub trait BundleOp<S: Schema> {
    type Output;
    fn apply<A: Bundle<Schema = S>>(self, bundle: A) -> Self::Output;
}

pub trait RelationOp<S: Schema> {
    type Output;
    fn apply<R: Relation<S>>(self) -> Self::Output;
}

pub trait PayloadOp<S: Schema> {
    type Output;
    fn apply<R: Relation<S>>(self, payload: R) -> Self::Output;
}
