//! What the values in a snapshot own on the heap.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::collections::{HashMap, HashSet};

use crate::world::schema::Probe;
use crate::{Entity, Id};

/// Tells the history what a copy of a type of yours takes. Without it, that is estimated from the type's `Debug`.
pub trait HeapSize {
    /// The bytes that a clone of the value allocates.
    fn heap_bytes(&self) -> usize;
}

/// An allocation, with what an allocator adds to it.
pub(crate) fn block(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { bytes + 16 }
}

fn within<'a, T: HeapSize + 'a>(items: impl IntoIterator<Item = &'a T>) -> usize {
    if core::mem::needs_drop::<T>() { items.into_iter().map(T::heap_bytes).sum() } else { 0 }
}

/// A B-tree's nodes are at least about half full, and have room for 11 entries.
fn tree<Entry>(len: usize) -> usize {
    len.div_ceil(5) * block(11 * size_of::<Entry>() + 32)
}

/// A hash table keeps its capacity in a clone, has a byte besides each entry, and is at most seven eighths full.
fn table<Entry>(capacity: usize) -> usize {
    block((capacity * 8).div_ceil(7) * (size_of::<Entry>() + 1))
}

macro_rules! heap_sizes {
    ($($generics:tt $($type:ty),* => $bytes:expr;)*) => {$($(heap_sizes!(@one $generics $type, $bytes);)*)*};
    (@one [$($generics:tt)*] $type:ty, $bytes:expr) => {
        impl<$($generics)*> HeapSize for $type {
            fn heap_bytes(&self) -> usize {
                let bytes: fn(&Self) -> usize = $bytes;
                bytes(self)
            }
        }
    };
}

heap_sizes! {
    [] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char, str, Entity => |_| 0;
    [A] Id<A> => |_| 0;
    [] String => |text| block(text.len());
    [T: HeapSize] [T], Option<T> => |items| within(items);
    [T: HeapSize, const N: usize] [T; N] => |items| within(items);
    [A: HeapSize, B: HeapSize] (A, B) => |(a, b)| a.heap_bytes() + b.heap_bytes();
    [T: HeapSize + ?Sized] Box<T>, Rc<T>, Arc<T> => |it| block(size_of_val(&**it)) + T::heap_bytes(it);
    [T: HeapSize] Vec<T>, VecDeque<T>, BinaryHeap<T> => |items| block(items.len() * size_of::<T>()) + within(items);
    [T: HeapSize] BTreeSet<T> => |set| tree::<T>(set.len()) + within(set);
    [K: HeapSize, V: HeapSize] BTreeMap<K, V> => |map| tree::<(K, V)>(map.len()) + within(map.keys()) + within(map.values());
    [T: HeapSize, H] HashSet<T, H> => |set| table::<T>(set.capacity()) + within(set);
    [K: HeapSize, V: HeapSize, H] HashMap<K, V, H> =>
        |map| table::<(K, V)>(map.capacity()) + within(map.keys()) + within(map.values());
}

/// A pointer whose clones share what it points to.
#[doc(hidden)]
pub trait Shared: core::ops::Deref {}

impl<T: ?Sized> Shared for Rc<T> {}
impl<T: ?Sized> Shared for Arc<T> {}

/// What the compiler has found out about weighing a type that the schema cannot see into.
pub struct Weighing<T> {
    /// Its `HeapSize`.
    pub exact: Option<fn(&T) -> usize>,
    /// For a shared pointer, where it points.
    pub address: Option<fn(&T) -> usize>,
}

#[doc(hidden)]
impl<T: HeapSize> Probe<T> {
    pub const HEAP_SIZE: Option<fn(&T) -> usize> = Some(T::heap_bytes);
}

#[doc(hidden)]
impl<T: Shared> Probe<T> {
    pub const ADDRESS: Option<fn(&T) -> usize> = Some(|pointer| core::ptr::from_ref(&**pointer).addr());
}

/// Has those constants for any other type.
#[doc(hidden)]
pub trait LacksWeight<T> {
    const HEAP_SIZE: Option<fn(&T) -> usize> = None;
    const ADDRESS: Option<fn(&T) -> usize> = None;
}

impl<T> LacksWeight<T> for Probe<T> {}

/// Adds up the heap of one world, step after step.
#[derive(Default)]
pub(crate) struct Scale {
    /// This step's sum, less the estimates.
    pub bytes: usize,
    /// The sum of the estimates when they were last made.
    estimated: usize,
    /// To format a value is slow, so the larger the estimates, the more steps they serve.
    steps_until_estimate: usize,
    /// No estimate need go beyond this.
    limit: usize,
    /// What shared pointers point to in this step, and did in the one before. Each is counted when it first appears.
    shared: [BTreeSet<usize>; 2],
}

impl Scale {
    /// A step costs the formatting of values of about this size.
    const ESTIMATED_PER_STEP: usize = 512 << 10;

    /// The total of what `add_all` adds.
    pub fn weigh(&mut self, limit: usize, add_all: impl FnOnce(&mut Self)) -> usize {
        self.bytes = 0;
        self.limit = limit;
        self.shared = [BTreeSet::new(), core::mem::take(&mut self.shared[0])];
        if self.steps_until_estimate == 0 {
            self.estimated = 0;
        }
        add_all(self);
        self.steps_until_estimate =
            self.steps_until_estimate.checked_sub(1).unwrap_or(self.estimated / Self::ESTIMATED_PER_STEP);
        self.bytes.saturating_add(self.estimated)
    }

    pub fn add_opaque<T>(&mut self, value: &T, weighing: &Weighing<T>, shown: Option<impl fmt::Display>) {
        let address = weighing.address.map(|address| address(value));
        if address.is_some_and(|address| !self.shared[0].insert(address) || self.shared[1].contains(&address)) {
            return;
        }
        match (weighing.exact, shown) {
            (Some(exact), _) => self.bytes += exact(value),
            (None, Some(shown)) if address.is_some() => self.bytes += estimate(shown, self.limit),
            (None, Some(shown)) if self.steps_until_estimate == 0 => {
                self.estimated += estimate(shown, self.limit.saturating_sub(self.estimated));
            }
            _ => {}
        }
    }
}

/// Takes each item of a `Debug` text for a word, and each list and quoted text for an allocation.
fn estimate(shown: impl fmt::Display, limit: usize) -> usize {
    struct Estimate {
        bytes: usize,
        limit: usize,
        is_quoted: bool,
    }

    impl fmt::Write for Estimate {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.is_quoted ^= text == "\"";
            self.bytes += match text {
                "\"" => block(size_of::<String>()) / 2,
                _ if self.is_quoted => text.len(),
                "[" | "{" => block(size_of::<Vec<u8>>()),
                ", " => size_of::<u64>(),
                _ => 0,
            };
            if self.bytes > self.limit { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut estimate = Estimate { bytes: 0, limit, is_quoted: false };
    _ = fmt::write(&mut estimate, format_args!("{shown}"));
    estimate.bytes
}
