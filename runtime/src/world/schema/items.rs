//! What generated code says about each item. The traits take the schema as a parameter, so that a type of the user's or
//! of a module's can implement them and one type can serve two schemas.

use super::{Abilities, Schema, Visitor};
use crate::storage::{
    Access, Gap, Log, Moves, NewRow, Payload, Payloads, Read, Removed, RemovedPair, Store, Stored, Write,
};
use crate::structure::{Run, TableSet};
use crate::system::Words;
use crate::{Handle, Kind};

/// A component or tag of schema `S`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component or tag of this schema")]
pub trait Component<S: Schema>: Stored<S> {
    /// Its variant in the enum of components.
    const KIND: S::Component;

    #[doc(hidden)]
    const ABILITIES: Abilities<Self>;
    #[doc(hidden)]
    const REMOVALS: Option<StoreField<S, Log<Removed<Self>>>> = None;

    #[doc(hidden)]
    fn store(stores: &S::Stores) -> &Store<S, Self>;
    #[doc(hidden)]
    fn store_mut(stores: &mut S::Stores) -> &mut Store<S, Self>;
    #[doc(hidden)]
    fn into_value(self) -> S::Value;
    #[doc(hidden)]
    fn from_value(value: S::Value) -> Option<Self>;
    #[doc(hidden)]
    fn in_value(value: &S::Value) -> Option<&Self>;
    #[doc(hidden)]
    fn in_value_mut(value: &mut S::Value) -> Option<&mut Self>;
}

/// The way to one field of the stores.
pub type StoreField<S, T> = fn(&mut <S as Schema>::Stores) -> &mut T;

/// Implements [`Component`], given the field of its store and that of its log of removals, if it has one.
#[doc(hidden)]
#[macro_export]
macro_rules! __component {
    ($name:ident in $field:ident $(, removals in $log:ident)? $(; copied by $copy:path)?) => {
        #[allow(unreachable_patterns)]
        impl $crate::Component<Schema> for data::$name {
            const KIND: Component = Component::$name;
            const ABILITIES: $crate::internal::Abilities<Self> =
                $crate::internal::Abilities { $(clone: Some($copy),)? ..$crate::internal::abilities!(data::$name) };
            $(const REMOVALS: Option<fn(&mut Stores) -> &mut $crate::internal::Log<$crate::Removed<Self>>> =
                Some(|stores| &mut stores.$log);)?

            #[inline(always)]
            fn store(stores: &Stores) -> &Store<Self> {
                &stores.$field
            }

            #[inline(always)]
            fn store_mut(stores: &mut Stores) -> &mut Store<Self> {
                &mut stores.$field
            }

            #[inline]
            fn into_value(self) -> Value {
                Value::$name(self)
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                match value { Value::$name(value) => Some(value), _ => None }
            }

            #[inline]
            fn in_value(value: &Value) -> Option<&Self> {
                match value { Value::$name(value) => Some(value), _ => None }
            }

            #[inline]
            fn in_value_mut(value: &mut Value) -> Option<&mut Self> {
                match value { Value::$name(value) => Some(value), _ => None }
            }
        }
    };
}

/// A component with `interpolate = true`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have `interpolate = true` in the schema")]
pub trait Interpolated<S: Schema>: Component<S> + Copy {
    #[doc(hidden)]
    fn blend(from: &Self, to: &Self, alpha: f32) -> Self;
}

/// An archetype of schema `S`, abstract or not.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype of this schema")]
pub trait ArchetypeIn<S>: Sized + 'static {
    #[doc(hidden)]
    const TABLES: &'static TableSet;
}

/// An archetype that a game declares, and which so belongs to one schema.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype")]
pub trait Archetype: ArchetypeIn<Self::Schema> {
    /// The schema that declares it.
    type Schema: Schema;
}

/// Such an archetype that is not abstract.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype that can be spawned")]
pub trait Bundle: Archetype + BundleIn<Self::Schema> {
    /// Its variant in the enum of archetypes.
    const KIND: <Self::Schema as Schema>::Archetype = Self::ARCHETYPE;
}

#[diagnostic::do_not_recommend]
impl<A: Archetype + BundleIn<A::Schema>> Bundle for A {}

/// The type of an archetype. Having no parameter, it lets the compiler tell blanket impls apart.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype")]
pub trait IsArchetype {}

#[diagnostic::do_not_recommend]
impl<A: Archetype> IsArchetype for A {}

/// An archetype of schema `S` that is not abstract. Its struct holds the components of one new entity.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an archetype that can be spawned")]
pub trait BundleIn<S: Schema>: ArchetypeIn<S> + IsArchetype {
    /// Its variant in the enum of archetypes.
    const ARCHETYPE: S::Archetype;

    /// The columns of one of its tables. See [`World::tables_of`](crate::World::tables_of).
    type Table<'a, Lent: Access>;

    /// False if systems may run on other threads, and it is not `Send`.
    #[doc(hidden)]
    const MAY_QUEUE: bool = true;

    #[doc(hidden)]
    fn push_row(stores: &mut S::Stores, row: NewRow, bundle: Self);
    #[doc(hidden)]
    fn swap_remove_row(stores: &mut S::Stores, gap: Gap) -> Self;
    /// Only an archetype with several tables has moves.
    #[doc(hidden)]
    fn move_rows(_stores: &mut S::Stores, _moves: Moves<'_>) {}
    #[doc(hidden)]
    fn unpack(self, visitor: &mut impl Visitor<S>);
    #[doc(hidden)]
    fn read_table<'a>(stores: &'a S::Stores, run: Run<'_>) -> Self::Table<'a, Read>;
    #[doc(hidden)]
    fn write_table<'a>(stores: &'a mut S::Stores, run: Run<'_>) -> Self::Table<'a, Write>;
}

/// The enum of a partition that a game declares.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a partition")]
pub trait State: StateIn<Self::Schema> {
    /// The schema that declares it.
    type Schema: Schema;
    /// Its variant in the enum of partitions.
    const PARTITION: <Self::Schema as Schema>::Partition = Self::KIND;
}

/// The enum of the states of one of schema `S`'s partitions.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a partition of this schema")]
pub trait StateIn<S: Schema>: Kind {
    /// Its variant in the enum of partitions.
    const KIND: S::Partition;
    /// Says which state has data without a default, if one has.
    #[doc(hidden)]
    const NEEDS_VALUES: Option<&'static str> = None;
}

/// Where a move or a spawn takes an entity: a state, as in `Mode::Idle`, or a state with the values of its components,
/// as in `mode::Charging { charge_at }`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a partition, or a state with its values")]
pub trait IntoState<S: Schema>: Sized + 'static {
    /// The enum of the partition's states.
    type State: StateIn<S>;

    /// The state.
    fn state(&self) -> Self::State;

    #[doc(hidden)]
    const GIVES: Gives;
    #[doc(hidden)]
    const MAY_QUEUE: bool = true;
    #[doc(hidden)]
    #[inline(always)]
    fn unpack(self, _to: &mut impl Visitor<S>) {}
    #[doc(hidden)]
    #[inline(always)]
    fn write(self, _to: &mut Words<'_>) {}
}

/// What an [`IntoState`] has of its state's values.
#[derive(Clone, Copy)]
pub enum Gives {
    /// None, so those that an entity lacks take their defaults.
    Nothing,
    /// All, and they fit in the words of a request.
    Words,
    /// All, and they do not.
    Values,
}

impl<S: Schema, P: StateIn<S>> IntoState<S> for P {
    type State = P;

    const GIVES: Gives = match P::NEEDS_VALUES {
        Some(why) => panic!("{}", why),
        None => Gives::Nothing,
    };

    #[inline(always)]
    fn state(&self) -> P {
        *self
    }
}

/// An archetype, or a system's row, whose entities can be in the states of partition `P`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have the partition `{P}`")]
pub trait HasPartition<P> {}

/// The end of a pair of `R`, as its log holds it.
pub type Unlinked<S, R> = RemovedPair<R, <R as Relation<S>>::Source, <R as Relation<S>>::Target>;

/// A relation of schema `S`. The type is also its payload.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a relation of this schema")]
pub trait Relation<S: Schema>: Payload<S> {
    /// Its variant in the enum of relations.
    const KIND: S::Relation;
    /// The handle of a source: an `Id` if the schema names one archetype.
    type Source: Handle;
    /// The handle of a target.
    type Target: Handle;

    #[doc(hidden)]
    const ABILITIES: Abilities<Self>;
    #[doc(hidden)]
    const REMOVALS: Option<StoreField<S, Log<Unlinked<S, Self>>>> = None;

    #[doc(hidden)]
    fn payloads(stores: &S::Stores) -> &Payloads<S, Self>;
    #[doc(hidden)]
    fn payloads_mut(stores: &mut S::Stores) -> &mut Payloads<S, Self>;
}

/// Implements [`Relation`], given its fields as for a component, and the handles of its ends.
#[doc(hidden)]
#[macro_export]
macro_rules! __relation {
    ($name:ident in $field:ident $(, removals in $log:ident)?; $source:ty => $target:ty) => {
        impl $crate::Relation<Schema> for data::$name {
            type Source = $source;
            type Target = $target;

            const KIND: Relation = Relation::$name;
            const ABILITIES: $crate::internal::Abilities<Self> = $crate::internal::abilities!(data::$name);
            $(const REMOVALS: Option<fn(&mut Stores) -> &mut $crate::internal::Log<$crate::internal::Unlinked<Schema, Self>>> =
                Some(|stores| &mut stores.$log);)?

            #[inline(always)]
            fn payloads(stores: &Stores) -> &Payloads<Self> {
                &stores.$field
            }

            #[inline(always)]
            fn payloads_mut(stores: &mut Stores) -> &mut Payloads<Self> {
                &mut stores.$field
            }
        }
    };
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
    #[doc(hidden)]
    const LOG: StoreField<S, Log<Self>>;
    /// The position of its log, among all logs.
    #[doc(hidden)]
    const POSITION: usize;
}
