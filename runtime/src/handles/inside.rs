//! What the compiler finds out for generated code about a type that the schema cannot see into.

use core::marker::PhantomData;

use super::standard::Contents;
use super::{HandleMap, MapHandles};
use crate::Entity;

/// The handles that a type may hold.
#[derive(Clone, Copy)]
pub struct Handles {
    /// Whether it may hold some that can be replaced.
    pub any_shown: bool,
    any_hidden: bool,
}

impl Handles {
    /// What a type has that is itself a handle.
    pub const SHOWN: Self = Self { any_shown: true, any_hidden: false };

    /// The handles of a type with these two parts.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self { any_shown: self.any_shown || other.any_shown, any_hidden: self.any_hidden || other.any_hidden }
    }

    /// The handles of a container of the type, given whether its contents can be edited.
    #[must_use]
    pub const fn within(self, opens: bool) -> Self {
        if opens { self } else { Self { any_shown: false, any_hidden: self.any_shown || self.any_hidden } }
    }

    /// Stops the build if any is hidden. `Caller` puts that off until a function that uses it is compiled.
    #[track_caller]
    pub const fn refuse_hidden<Caller>(self, message: &str) {
        assert!(!self.any_hidden, "{}", message);
    }
}

/// Its inherent items exist only for a type that can be looked into; otherwise those of [`Closed`] stand in.
pub struct Inside<T>(PhantomData<T>);

impl<T: MapHandles> Inside<T> {
    /// For a user's type.
    pub const HANDLES: Handles = Handles::SHOWN;
    /// Whether `map` does anything.
    pub const MAPS: bool = true;

    /// For a user's type.
    pub fn map(value: &mut T, map: &mut HandleMap<'_>) {
        value.map_handles(map);
    }
}

impl<T: Contents> Inside<T> {
    /// Whether `each` does anything.
    pub const OPENS: bool = true;

    /// For a container.
    pub fn each(container: &mut T, map: &mut HandleMap<'_>, edit: impl FnMut(&mut T::Item, &mut HandleMap<'_>)) {
        container.edit_each(map, edit);
    }
}

/// Leaves a value as it is.
#[doc(hidden)]
pub trait Closed<T> {
    /// A type with a handle in it is aligned as a handle is, and one that owns a handle on the heap needs dropping.
    const HANDLES: Handles = Handles {
        any_shown: false,
        any_hidden: core::mem::needs_drop::<T>()
            || align_of::<T>() >= align_of::<Entity>() && size_of::<T>() >= size_of::<Entity>(),
    };
    const MAPS: bool = false;
    const OPENS: bool = false;

    fn map(_: &mut T, _: &mut HandleMap<'_>) {}
    fn each<I>(_: &mut T, _: &mut HandleMap<'_>, _: impl FnMut(&mut I, &mut HandleMap<'_>)) {}
}

impl<T> Closed<T> for Inside<T> {}
