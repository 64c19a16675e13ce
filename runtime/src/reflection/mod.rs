//! Reading, comparing and editing values of one type. A type's description builds its reflection out of those of its
//! parts.

mod datum;
pub(crate) mod heap;
mod leaves;
mod lists;
mod records;
mod timer;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) use datum::or_nothing;
pub use datum::{Datum, Edit, EditError, Key};
use heap::Scale;
pub use leaves::LacksEq;
pub use records::{Choice, Fields};

use crate::structure::Structure;

/// How many items of a list are read, where not all are needed.
pub(crate) const EXCERPT: usize = 16;

/// Knows the parts of a `T`.
pub struct Reflection<T>(pub(crate) Arc<dyn Reflect<T>>);

impl<T> Reflection<T> {
    fn new(reflect: impl Reflect<T> + 'static) -> Self {
        Self(Arc::new(reflect))
    }

    /// Adds what these values own on the heap.
    pub(crate) fn weigh(&self, values: impl IntoIterator<Item: core::borrow::Borrow<T>>, scale: &mut Scale) {
        if core::mem::needs_drop::<T>() {
            values.into_iter().for_each(|value| self.0.weigh(core::borrow::Borrow::borrow(&value), scale));
        }
    }
}

/// An edit that has been checked, and cannot fail. So a refused one never borrows a watched value mutably.
pub(crate) type Checked<T> = Box<dyn FnOnce(&mut T)>;

pub(crate) trait Reflect<T>: Send + Sync {
    /// The part at `path`, with at most `limit` items of each list.
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum>;

    /// Reports the smallest parts that differ.
    fn compare(&self, values: [&T; 2], comparison: &mut Comparison);

    /// Adds what the value owns on the heap.
    fn weigh(&self, value: &T, scale: &mut Scale);

    fn check(&self, value: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError>;

    fn parse(&self, _text: &str, _structure: &Structure) -> Result<T, EditError> {
        Err(EditError::Unsupported)
    }
}

/// A comparison of two values that is under way.
pub(crate) struct Comparison {
    path: Vec<Key>,
    pub found: Vec<(Vec<Key>, [Option<Datum>; 2])>,
    /// How many differences are wanted.
    pub limit: usize,
}

impl Comparison {
    pub fn new(limit: usize) -> Self {
        Self { path: Vec::new(), found: Vec::new(), limit }
    }

    fn within<T>(&mut self, key: Key, reflection: &Reflection<T>, values: [Option<&T>; 2]) {
        self.path.push(key);
        self.of(reflection, values);
        self.path.pop();
    }

    /// Compares two values, either of which may be absent.
    pub fn of<T>(&mut self, reflection: &Reflection<T>, values: [Option<&T>; 2]) {
        match values {
            [Some(ours), Some(theirs)] => reflection.0.compare([ours, theirs], self),
            [None, None] => {}
            _ => self.report(&*reflection.0, values),
        }
    }

    fn report<T>(&mut self, reflection: &dyn Reflect<T>, values: [Option<&T>; 2]) {
        if self.found.len() < self.limit {
            self.found.push((self.path.clone(), values.map(|value| reflection.read(value?, &[], EXCERPT))));
        }
    }
}

fn replace_with<T: 'static>(new: T) -> Checked<T> {
    Box::new(move |value| *value = new)
}
