//! The handles within the standard library's types.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell, RefCell};
use core::cmp::Reverse;
use core::ops::Range;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};
#[cfg(feature = "std")]
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use super::{HandleMap, MapHandles};

/// A standard container.
pub trait Contents {
    /// For a map, a key and its value.
    type Item;

    /// Calls `edit` on each item, and hands it `map`.
    fn edit_each(&mut self, map: &mut HandleMap<'_>, edit: impl FnMut(&mut Self::Item, &mut HandleMap<'_>));
}

/// Gives each type `Contents`, by a function of the container and of what edits an item.
macro_rules! contents {
    ($($(#[$meta:meta])* [$($generics:tt)*] $type:ty, $item:ty => $open:expr;)*) => {$(
        $(#[$meta])*
        impl<$($generics)*> Contents for $type {
            type Item = $item;

            fn edit_each(&mut self, map: &mut HandleMap<'_>, mut edit: impl FnMut(&mut $item, &mut HandleMap<'_>)) {
                let open: fn(&mut Self, &mut dyn FnMut(&mut $item)) = $open;
                open(self, &mut |item| edit(item, map));
            }
        }
    )*};
}

/// Gives each type `Contents` and `MapHandles`, for a type of the game's that is an alias of a container or has one as
/// a field.
macro_rules! containers {
    ($($(#[$meta:meta])* [$($generics:tt)*] $type:ty, $item:ty => $open:expr;)*) => {$(
        contents! { $(#[$meta])* [$($generics)*] $type, $item => $open; }

        $(#[$meta])*
        impl<$($generics)*> MapHandles for $type
        where
            $item: MapHandles,
        {
            fn map_handles(&mut self, map: &mut HandleMap<'_>) {
                self.edit_each(map, MapHandles::map_handles);
            }
        }
    )*};
}

contents! {
    [T] Box<T>, T => |boxed, edit| edit(boxed);
    [T] Box<[T]>, T => |items, edit| items.iter_mut().for_each(edit);
    [T: Clone] Cow<'static, [T]>, T => |items, edit| items.to_mut().iter_mut().for_each(edit);
}

containers! {
    [T] [T], T => |items, edit| items.iter_mut().for_each(edit);
    [T, const N: usize] [T; N], T => |items, edit| items.iter_mut().for_each(edit);
    [T] Vec<T>, T => |items, edit| items.iter_mut().for_each(edit);
    [T] VecDeque<T>, T => |items, edit| items.iter_mut().for_each(edit);
    [T] LinkedList<T>, T => |items, edit| items.iter_mut().for_each(edit);
    [T] Option<T>, T => |item, edit| item.iter_mut().for_each(edit);
    [T] Reverse<T>, T => |item, edit| edit(&mut item.0);
    [T] Range<T>, T => |range, edit| [&mut range.start, &mut range.end].into_iter().for_each(edit);
    [T] Cell<T>, T => |cell, edit| edit(cell.get_mut());
    [T] RefCell<T>, T => |cell, edit| edit(cell.get_mut());
    [T] OnceCell<T>, T => |cell, edit| cell.get_mut().into_iter().for_each(edit);
    [T: Ord] BinaryHeap<T>, T => rebuild;
    [T: Ord] BTreeSet<T>, T => rebuild;
    [K: Ord, V] BTreeMap<K, V>, (K, V) => rebuild;
    #[cfg(feature = "std")]
    [T: Eq + core::hash::Hash, H: core::hash::BuildHasher + Default] HashSet<T, H>, T => rebuild;
    #[cfg(feature = "std")]
    [K: Eq + core::hash::Hash, V, H: core::hash::BuildHasher + Default] HashMap<K, V, H>, (K, V) => rebuild;
    #[cfg(feature = "std")]
    [T] OnceLock<T>, T => |cell, edit| cell.get_mut().into_iter().for_each(edit);
    #[cfg(feature = "std")]
    [T] Mutex<T>, T => |lock, edit| edit(lock.get_mut().unwrap_or_else(PoisonError::into_inner));
    #[cfg(feature = "std")]
    [T] RwLock<T>, T => |lock, edit| edit(lock.get_mut().unwrap_or_else(PoisonError::into_inner));
}

/// A set, a map or a heap is built anew, since its order may change.
fn rebuild<C: Default + IntoIterator + FromIterator<C::Item>>(collection: &mut C, edit: &mut dyn FnMut(&mut C::Item)) {
    let items = core::mem::take(collection).into_iter().map(|mut item| {
        edit(&mut item);
        item
    });
    *collection = items.collect();
}

/// What is behind a shared pointer is edited in a copy, and stays shared unless a handle in it changes.
macro_rules! shared {
    ($($(#[$meta:meta])* $type:ty => $copy:ty;)*) => {$(
        $(#[$meta])*
        impl<T: Clone> Contents for $type {
            type Item = T;

            fn edit_each(&mut self, map: &mut HandleMap<'_>, edit: impl FnMut(&mut T, &mut HandleMap<'_>)) {
                let changes = map.changes;
                let mut copy = <$copy>::from(alloc::borrow::ToOwned::to_owned(&**self));
                copy.edit_each(map, edit);
                if map.changes != changes {
                    *self = copy.into();
                }
            }
        }

        $(#[$meta])*
        impl<T: Clone + MapHandles> MapHandles for $type {
            fn map_handles(&mut self, map: &mut HandleMap<'_>) {
                self.edit_each(map, T::map_handles);
            }
        }
    )*};
}

shared! {
    Rc<T> => Box<T>;
    Rc<[T]> => Box<[T]>;
    #[cfg(target_has_atomic = "ptr")]
    Arc<T> => Box<T>;
    #[cfg(target_has_atomic = "ptr")]
    Arc<[T]> => Box<[T]>;
}

impl<T: MapHandles + ?Sized> MapHandles for Box<T> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        T::map_handles(self, map);
    }
}

impl<T: MapHandles, E: MapHandles> MapHandles for Result<T, E> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        match self {
            Ok(value) => value.map_handles(map),
            Err(error) => error.map_handles(map),
        }
    }
}

macro_rules! tuples {
    ($(($($member:ident $position:tt),*))*) => {$(
        impl<$($member: MapHandles),*> MapHandles for ($($member,)*) {
            fn map_handles(&mut self, map: &mut HandleMap<'_>) {
                $(self.$position.map_handles(map);)*
            }
        }
    )*};
}

tuples!((A 0, B 1)(A 0, B 1, C 2)(A 0, B 1, C 2, D 3));

macro_rules! without_handles {
    ($($type:ty),*) => {$(
        impl MapHandles for $type {
            fn map_handles(&mut self, _: &mut HandleMap<'_>) {}
        }
    )*};
}

without_handles!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
without_handles!((), bool, char, str, &'static str, String, crate::Rng);
