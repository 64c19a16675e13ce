//! Whether an item is part of the simulation's state, and how a snapshot copies it.

use alloc::vec::Vec;

use crate::storage::Removed;

/// What becomes of an item in a restore or a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is in checksums, snapshots and saves.
    Saved,
    /// It stays as it is in a restore, and takes its default in a load.
    Transient,
    /// It takes its default in both.
    Derived,
}

/// How the simulation keeps an item whose values are `T`. Only a snapshot copies values, so only the keepings that a
/// schema with snapshots gives its saved items can copy.
pub trait Keeping<T> {
    /// The item's role.
    const ROLE: Role = Role::Saved;
    /// Whether the role is `Saved`.
    const IS_SAVED: bool = matches!(Self::ROLE, Role::Saved);

    /// A new copy of a value.
    fn copy(&self, _from: &T) -> T {
        unreachable!("no snapshot holds this item")
    }

    /// Copies one value over another.
    #[inline]
    fn copy_over(&self, to: &mut T, from: &T) {
        *to = self.copy(from);
    }

    /// Copies a column or a log over another.
    #[allow(clippy::ptr_arg, reason = "`Vec::clone_from` takes no slice")]
    fn copy_all(&self, to: &mut Vec<T>, from: &Vec<T>) {
        to.clear();
        to.extend(from.iter().map(|value| self.copy(value)));
    }

    /// Copies the payloads of a relation over others.
    #[allow(clippy::ptr_arg, reason = "`Vec::clone_from` takes no slice")]
    fn copy_payloads(&self, to: &mut Vec<Option<T>>, from: &Vec<Option<T>>) {
        to.clear();
        to.extend(from.iter().map(|payload| payload.as_ref().map(|value| self.copy(value))));
    }
}

/// The keeping of a saved item in a schema without snapshots.
pub struct Saved;

impl<T> Keeping<T> for Saved {}

/// The keeping of an item with `transient = true`.
pub struct Transient;

impl<T> Keeping<T> for Transient {
    const ROLE: Role = Role::Transient;
}

/// The keeping of an item with `derived = true`.
pub struct Derived;

impl<T> Keeping<T> for Derived {
    const ROLE: Role = Role::Derived;
}

/// `Clone`, under a name of its own so that a type without it gets one error, with a remedy.
#[diagnostic::on_unimplemented(
    message = "a snapshot copies `{Self}`, which is not `Clone`",
    note = "derive `Clone` for your type, name a function under `copy`, or keep the item out of snapshots with `transient = true` in the schema"
)]
pub trait Copyable: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone> Copyable for T {}

/// The keeping of a saved item that snapshots clone, into the memory that they already have.
pub struct Cloned;

impl<T: Copyable> Keeping<T> for Cloned {
    #[inline]
    fn copy(&self, from: &T) -> T {
        from.clone()
    }

    #[inline]
    fn copy_over(&self, to: &mut T, from: &T) {
        to.clone_from(from);
    }

    #[inline]
    fn copy_all(&self, to: &mut Vec<T>, from: &Vec<T>) {
        to.clone_from(from);
    }

    #[inline]
    fn copy_payloads(&self, to: &mut Vec<Option<T>>, from: &Vec<Option<T>>) {
        to.clone_from(from);
    }
}

/// The keeping of a saved item with `copy`, and of the log of its removals.
pub struct CopiedBy<T>(pub fn(&T) -> T);

impl<T> Keeping<T> for CopiedBy<T> {
    #[inline]
    fn copy(&self, from: &T) -> T {
        self.0(from)
    }
}

impl<T> Keeping<Removed<T>> for CopiedBy<T> {
    fn copy(&self, from: &Removed<T>) -> Removed<T> {
        Removed { entity: from.entity, value: self.0(&from.value) }
    }
}
