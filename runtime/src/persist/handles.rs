//! Finding the handles within values, so that copies of entities can point at each other.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use core::any::Any;
use core::marker::PhantomData;

use crate::structure::TableSet;
use crate::world::schema::{ArchetypeIn, Component, ComponentOp, Schema};
use crate::{Entity, Handle, Id};

/// For a type of yours that holds handles. Without it, they stay as they are when entities are cloned or transferred
/// together. The types that a schema declares need nothing.
pub trait MapHandles {
    /// Passes each of its handles to [`HandleMap::apply`].
    fn map_handles(&mut self, map: &mut HandleMap<'_>);
}

impl<T: MapHandles + ?Sized> MapHandles for Box<T> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        T::map_handles(self, map);
    }
}

/// Leads from the handles of entities to those of their copies.
pub struct HandleMap<'a>(pub(crate) &'a mut dyn FnMut(Entity, Option<&'static TableSet>) -> Entity);

impl HandleMap<'_> {
    /// Replaces an [`Entity`] or an [`Id`].
    pub fn apply<H: Handle>(&mut self, handle: &mut H) {
        *handle = H::assume(self.0((*handle).into(), None));
    }

    /// The same, with the tables that the entity must be in.
    #[doc(hidden)]
    pub fn apply_typed<S, A: ArchetypeIn<S>>(&mut self, id: &mut Id<A>) {
        *id = Id::assume(self.0(id.entity(), Some(A::TABLES)));
    }

    pub(crate) fn apply_to_value<S: FindsHandles>(&mut self, value: &mut S::Value) {
        struct AsAny<'a, V>(&'a mut V);

        impl<'a, S: Schema> ComponentOp<S> for AsAny<'a, S::Value> {
            type Output = Option<&'a mut dyn Any>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                Some(C::in_value_mut(self.0)?)
            }
        }

        if let Some(component) = S::with_component(S::kind_of(value), AsAny(value)) {
            S::map_handles(component, self);
        }
    }
}

impl core::fmt::Debug for HandleMap<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("HandleMap").finish_non_exhaustive()
    }
}

/// Every generated schema is one. It knows where the handles are in its components, payloads and resources.
pub trait FindsHandles: Schema {
    #[doc(hidden)]
    fn map_handles(_item: &mut dyn Any, _map: &mut HandleMap<'_>) {}
}

/// A standard container.
pub trait Contents {
    /// For a map, a key and its value.
    type Item;
    /// A set or a map is built anew, since its keys may change.
    fn edit_each(&mut self, edit: impl FnMut(&mut Self::Item));
}

macro_rules! collections {
    ($($(#[$meta:meta])* $type:ty [$($parameter:ident),*];)*) => {$(
        $(#[$meta])*
        impl<$($parameter),*> Contents for $type
        where
            Self: Default + IntoIterator + FromIterator<<Self as IntoIterator>::Item>,
        {
            type Item = <Self as IntoIterator>::Item;

            fn edit_each(&mut self, edit: impl FnMut(&mut <Self as IntoIterator>::Item)) {
                rebuild(self, edit);
            }
        }
    )*};
}

collections! {
    VecDeque<T> [T];
    LinkedList<T> [T];
    BinaryHeap<T> [T];
    BTreeSet<T> [T];
    Box<[T]> [T];
    BTreeMap<K, V> [K, V];
    #[cfg(feature = "std")]
    std::collections::HashSet<T, H> [T, H];
    #[cfg(feature = "std")]
    std::collections::HashMap<K, V, H> [K, V, H];
}

fn rebuild<C: Default + IntoIterator + FromIterator<C::Item>>(collection: &mut C, mut edit: impl FnMut(&mut C::Item)) {
    let items = core::mem::take(collection).into_iter().map(|mut item| {
        edit(&mut item);
        item
    });
    *collection = items.collect();
}

macro_rules! pointers {
    ($($(#[$meta:meta])* $type:ty where [$($bound:tt)*] => $open:path;)*) => {$(
        $(#[$meta])*
        impl<T: $($bound)*> Contents for $type {
            type Item = T;

            fn edit_each(&mut self, mut edit: impl FnMut(&mut T)) {
                edit($open(self));
            }
        }
    )*};
}

pointers! {
    Box<T> where [Sized] => Box::as_mut;
    Rc<T> where [Clone] => Rc::make_mut;
    #[cfg(target_has_atomic = "ptr")]
    alloc::sync::Arc<T> where [Clone] => alloc::sync::Arc::make_mut;
}

macro_rules! shared_slices {
    ($($(#[$meta:meta])* $type:ty;)*) => {$(
        $(#[$meta])*
        impl<T: Clone> Contents for $type {
            type Item = T;

            fn edit_each(&mut self, edit: impl FnMut(&mut T)) {
                <$type>::make_mut(self).iter_mut().for_each(edit);
            }
        }
    )*};
}

shared_slices! {
    Rc<[T]>;
    #[cfg(target_has_atomic = "ptr")]
    alloc::sync::Arc<[T]>;
}

/// Its inherent functions exist only for a type that can be looked into; otherwise those of [`Closed`] stand in.
pub struct Inside<T>(PhantomData<T>);

impl<T: MapHandles> Inside<T> {
    /// For a user's type.
    pub fn map(value: &mut T, map: &mut HandleMap<'_>) {
        value.map_handles(map);
    }
}

impl<T: Contents> Inside<T> {
    /// For a container.
    pub fn each(container: &mut T, edit: impl FnMut(&mut T::Item)) {
        container.edit_each(edit);
    }
}

/// Leaves a value as it is.
#[doc(hidden)]
pub trait Closed<T> {
    fn map(_: &mut T, _: &mut HandleMap<'_>) {}
    fn each<I>(_: &mut T, _: impl FnMut(&mut I)) {}
}

impl<T> Closed<T> for Inside<T> {}
