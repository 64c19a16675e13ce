//! What `strict = true` under `[world]` turns into errors at build time.
//!
//! A copy of plain data that was only read is a [`Copied`], so a write to it, which would be lost, does not compile. Nor
//! does a command that can never fit its typed handle. If the entity has been converted, pass `id.entity()`.

use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::structure::TableSet;
use crate::world::schema::{ArchetypeIn, Component, Schema};
use crate::{Entity, Id};

/// The commands of a system in a strict world.
pub type Commands<'a, S, G = ()> = super::Commands<'a, S, G, Strict<S>>;

/// A copy of a component, which reads as a reference does. `*copied` is the value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Copied<T>(T);

impl<T> Deref for Copied<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Borrow<T> for Copied<T> {
    #[inline(always)]
    fn borrow(&self) -> &T {
        &self.0
    }
}

impl<T> From<T> for Copied<T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: PartialEq> PartialEq<T> for Copied<T> {
    fn eq(&self, other: &T) -> bool {
        self.0 == *other
    }
}

impl<T: fmt::Debug> fmt::Debug for Copied<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Commands take any handle.
pub enum Lax {}

/// Commands take a typed handle only if some entity of its archetype could take the command, in schema `S`.
pub struct Strict<S>(PhantomData<fn() -> S>);

/// A handle that commands in mode `M` take for `Command`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a handle that this command takes")]
pub trait Fits<M, Command> {
    #[doc(hidden)]
    const TABLES: Option<&'static TableSet> = None;
}

impl<H, Command> Fits<Lax, Command> for H {}

impl<S, Command> Fits<Strict<S>, Command> for Entity {}

impl<S, A: ArchetypeIn<S> + Accepts<S, Command>, Command> Fits<Strict<S>, Command> for Id<A> {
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
