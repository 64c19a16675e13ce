//! What generated code says about each item. The traits take the schema as a parameter where the type may be the
//! user's own, so that a foreign type can implement them and one type can serve two schemas.

use core::fmt;

use super::{Kind, Schema, ValueOp, Watch};
use crate::Handle;
use crate::storage::{Column, Columns, Log, Payloads, Store};
use crate::structure::{TableId, TableSet};

/// A component or tag of schema `S`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component or tag of this schema")]
pub trait Component<S: Schema>: Sized + 'static {
    /// Its variant in the enum of components.
    const KIND: S::Component;

    #[doc(hidden)]
    type Column: Column<Item = Self>;
    #[doc(hidden)]
    type Columns: Columns<Self::Column>;
    #[doc(hidden)]
    const REQUIRED_IN: &'static TableSet = &TableSet::new(&[]);
    #[doc(hidden)]
    const OPTIONAL_IN: &'static TableSet = &TableSet::new(&[]);
    #[doc(hidden)]
    const WATCHERS: &'static [Watch] = &[];
    #[doc(hidden)]
    const LOGS_REMOVALS: bool = false;
    #[doc(hidden)]
    const INTERPOLATED: bool = false;

    #[doc(hidden)]
    fn store(stores: &S::Stores) -> &Store<S, Self>;
    #[doc(hidden)]
    fn store_mut(stores: &mut S::Stores) -> &mut Store<S, Self>;
    #[doc(hidden)]
    fn into_value(self) -> S::Value;
    #[doc(hidden)]
    fn in_value(value: &S::Value) -> Option<&Self>;
    #[doc(hidden)]
    fn in_value_mut(value: &mut S::Value) -> Option<&mut Self>;
    #[doc(hidden)]
    fn abilities() -> Abilities<Self>;

    /// Generated for watched plain data only.
    #[doc(hidden)]
    fn same_bits(&self, _other: &Self) -> bool {
        false
    }
}

/// What reading a component gives: its value if it is plain data, and a reference otherwise.
pub type Ref<'a, S, C> = <<C as Component<S>>::Column as Column>::Ref<'a>;

#[inline(always)]
pub fn same_bits<S: Schema, C: Component<S>>(a: &C, b: &C) -> bool {
    a.same_bits(b)
}

/// The traits that a type happens to have. A user's type need have none of them.
pub struct Abilities<T> {
    pub clone: Option<fn(&T) -> T>,
    pub default: Option<fn() -> T>,
    pub debug: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>,
}

impl<T: Clone + fmt::Debug> Abilities<T> {
    pub const WITHOUT_DEFAULT: Self = Self { clone: Some(T::clone), default: None, debug: Some(T::fmt) };
}

impl<T: Clone + fmt::Debug + Default> Abilities<T> {
    pub const ALL: Self = Self { default: Some(T::default), ..Self::WITHOUT_DEFAULT };
}

/// A component with `interpolate = true`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have `interpolate = true` in the schema")]
pub trait Interpolated<S: Schema>: Component<S> + Copy {
    #[doc(hidden)]
    fn blend(from: &Self, to: &Self, alpha: f32) -> Self;
}

/// An archetype, abstract or not.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype")]
pub trait Archetype: Sized + 'static {
    /// The schema that declares it.
    type Schema: Schema;

    #[doc(hidden)]
    const TABLES: &'static TableSet;
}

/// An archetype that is not abstract. Its struct holds the components of one new entity.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype that can be spawned")]
pub trait Bundle: Archetype {
    /// Its variant in the enum of archetypes.
    const KIND: <Self::Schema as Schema>::Archetype;

    #[doc(hidden)]
    fn push(self, stores: &mut <Self::Schema as Schema>::Stores, table: TableId);
    /// [`push`](Self::push) for each, into columns that have room.
    #[doc(hidden)]
    fn append(stores: &mut <Self::Schema as Schema>::Stores, table: TableId, bundles: impl Iterator<Item = Self>);
    #[doc(hidden)]
    fn unpack(self, values: &mut alloc::vec::Vec<<Self::Schema as Schema>::Value>);
    #[doc(hidden)]
    fn into_any(self) -> <Self::Schema as Schema>::Bundle;
}

/// The enum of one partition's states.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a partition")]
pub trait State: Kind {
    /// The schema that declares it.
    type Schema: Schema;
    /// Its variant in the enum of partitions.
    const PARTITION: <Self::Schema as Schema>::Partition;
}

/// An archetype, or a system's row, whose entities can be in the states of partition `P`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have the partition `{P}`")]
pub trait HasPartition<P> {}

/// A relation of schema `S`. The type is also its payload.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a relation of this schema")]
pub trait Relation<S: Schema>: Sized + 'static {
    /// Its variant in the enum of relations.
    const KIND: S::Relation;
    /// The handle of a source: an `Id` if the schema names one archetype.
    type Source: Handle;
    /// The handle of a target.
    type Target: Handle;

    #[doc(hidden)]
    const WATCHERS: &'static [Watch] = &[];
    #[doc(hidden)]
    const LOGS_REMOVALS: bool = false;

    #[doc(hidden)]
    fn payloads(stores: &S::Stores) -> &Payloads<S, Self>;
    #[doc(hidden)]
    fn payloads_mut(stores: &mut S::Stores) -> &mut Payloads<S, Self>;
    #[doc(hidden)]
    fn into_any(self) -> S::Payload;
    #[doc(hidden)]
    fn abilities() -> Abilities<Self>;

    /// Generated for watched plain data only.
    #[doc(hidden)]
    const SAME_BITS: Option<fn(&Self, &Self) -> bool> = None;
}

/// A relation whose sources have at most one target.
#[diagnostic::on_unimplemented(message = "`{Self}` is many-to-many, so a source may have several targets")]
pub trait ToOne<S: Schema>: Relation<S> {}

/// A relation that takes handle `H` as a source.
#[diagnostic::on_unimplemented(message = "an `{H}` cannot be a source of `{Self}`")]
pub trait TakesSource<S, H> {}

/// A relation that takes handle `H` as a target.
#[diagnostic::on_unimplemented(message = "an `{H}` cannot be a target of `{Self}`")]
pub trait TakesTarget<S, H> {}

/// An event of schema `S`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an event of this schema")]
pub trait Event<S: Schema>: Sized + 'static {
    /// `None` if no system reads it.
    #[doc(hidden)]
    fn log(stores: &mut S::Stores) -> Option<&mut Log<Self>>;
}

/// Takes a component back out of the enum of values.
pub(crate) fn from_value<S: Schema, C: Component<S>>(value: S::Value) -> Option<C> {
    struct Extract<C>(core::marker::PhantomData<C>);

    impl<S: Schema, C: 'static> ValueOp<S> for Extract<C> {
        type Output = Option<C>;

        fn apply<Held: Component<S>>(self, value: Held) -> Option<C> {
            (&mut Some(value) as &mut dyn core::any::Any).downcast_mut::<Option<C>>()?.take()
        }
    }

    S::with_value(value, Extract(core::marker::PhantomData))
}
