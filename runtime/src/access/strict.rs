//! The types that turn two silent mistakes into errors at build time.
//!
//! A copy of plain data that was only read is a [`Copied`], so a write to it, which would be lost, does not compile. Nor
//! does a command that can never fit its typed handle. If the entity has been converted, pass `id.entity()`.

use core::marker::PhantomData;

use crate::structure::TableSet;
use crate::world::schema::{ArchetypeIn, Component, Schema};
use crate::{Entity, Id};

#[doc(no_inline)]
pub use super::Commands;
#[doc(no_inline)]
pub use crate::storage::Copied;

/// A handle that fits `Command`: any `Entity`, or an `Id` of an archetype that can take the command.
///
/// `M` is the schema that decides, or [`Declared`](crate::module::Declared) in a module.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a handle that this command takes")]
pub trait Fits<M, Command> {
    #[doc(hidden)]
    const TABLES: Option<&'static TableSet> = None;
}

impl<M, Command> Fits<M, Command> for Entity {}

impl<S: Schema, A: ArchetypeIn<S> + Accepts<S, Command>, Command> Fits<S, Command> for Id<A> {
    const TABLES: Option<&'static TableSet> = Some(A::TABLES);
}

/// An archetype some of whose entities can take `Command`.
#[diagnostic::on_unimplemented(
    message = "no `{Self}` can ever take the command `{Command}`",
    note = "give the archetype a place for it in the schema or, if the entity has been converted, pass `id.entity()`"
)]
pub trait Accepts<S, Command> {}

/// Inserting a `C`.
pub struct Insert<C>(PhantomData<C>);
/// Removing one.
pub struct Remove<C>(PhantomData<C>);
/// Moving to a state of partition `P`.
pub struct MoveTo<P>(PhantomData<P>);
/// Being a source of relation `R`.
pub struct SourceOf<R>(PhantomData<R>);
/// Being a target of it.
pub struct TargetOf<R>(PhantomData<R>);

/// For `exchange`, whose signature cannot name the new component.
pub(super) const fn check_insert<S: Schema, C: Component<S>>(tables: Option<&TableSet>) {
    if let Some(tables) = tables {
        let fits = tables.overlaps(C::REQUIRED_IN) || tables.overlaps(C::OPTIONAL_IN);
        assert!(fits, "the archetype of the handle given to `exchange` has no place for the new component");
    }
}

/// Implements [`Accepts`] for an archetype.
#[doc(hidden)]
#[macro_export]
macro_rules! __accepts {
    ($archetype:ident in $schema:ty: $($command:ident { $($item:ident),* $(,)? })*) => {
        $($(impl $crate::strict::Accepts<$schema, $crate::strict::$command<data::$item>> for data::$archetype {})*)*
    };
}
