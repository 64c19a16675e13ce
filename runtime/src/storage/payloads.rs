//! The payloads of one relation.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::{Block, Full, Mark, Marks, Tracked, Watch};
use crate::structure::{PairKey, Run, grown};

/// What the storage of schema `S` knows of a relation.
pub trait Payload<S>: Sized + 'static {
    /// What each system that watches it looks for.
    const WATCHERS: &'static [Watch] = &[];
    /// For watched plain data: how to copy a payload, and whether two are the same.
    const COMPARE: Option<Comparison<Self>> = None;
    /// False if systems may run on other threads, and it is not `Send`.
    const MAY_QUEUE: bool = true;
}

/// A function that copies a value, and one that tells whether two are the same.
pub type Comparison<T> = (fn(&T) -> T, fn(&T, &T) -> bool);

/// The payload of each pair, and which have changed.
pub struct Payloads<S, R: Payload<S>> {
    /// By key.
    pub(crate) values: Vec<Option<R>>,
    pub(crate) marks: Marks,
    schema: PhantomData<fn() -> S>,
}

impl<S, R: Payload<S>> Default for Payloads<S, R> {
    fn default() -> Self {
        Self { values: Vec::new(), marks: Marks::new(R::WATCHERS, 0), schema: PhantomData }
    }
}

impl<S, R: Payload<S>> Payloads<S, R> {
    const WATCHED: bool = !R::WATCHERS.is_empty();

    /// The payload of a pair or an orphan.
    #[inline(always)]
    pub fn get(&self, key: PairKey) -> Option<&R> {
        let values = self.values.as_slice();
        if (key.0 as usize) < values.len() { values[key.0 as usize].as_ref() } else { None }
    }

    /// Copies the payloads of a run of to-one sources into a block, as [`Store::fetch_full`](super::Store::fetch_full)
    /// does values. The compiler removes the copying if the system's function does not use them.
    #[inline(always)]
    pub fn fetch_full<'a, const N: usize>(&self, run: Run<'_>, block: &'a mut Block<R, N>) -> Option<Full<'a, R, N>>
    where
        R: Copy,
    {
        let filler = *run.indices.iter().find_map(|&source| self.get(PairKey(source)))?;
        Some(block.fill(
            run.indices.len(),
            #[inline(always)]
            |row| self.get(PairKey(run.indices[row])).map_or(filler, |&payload| payload),
        ))
    }

    /// The payload of a pair, to write.
    #[inline(always)]
    pub fn get_mut(&mut self, key: PairKey) -> Option<PayloadMut<'_, S, R>> {
        let value = self.values.get_mut(key.0 as usize)?.as_mut()?;
        let before = R::COMPARE.map(|(copy, _)| copy(value));
        Some(PayloadMut { value, before, touched: false, marks: &mut self.marks, key, schema: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: PairKey, payload: R) {
        *grown(&mut self.values, key.0, || None) = Some(payload);
        if Self::WATCHED {
            self.marks.mark(R::WATCHERS, Watch::Added, Mark::Key(key.0));
        }
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, key: PairKey) -> Option<R> {
        if Self::WATCHED {
            self.marks.transfer(Mark::Key(key.0), None);
        }
        self.values[key.0 as usize].take()
    }
}

/// Mutable access to a pair's payload. A change is recorded when the guard is dropped.
pub struct PayloadMut<'a, S, R: Payload<S>> {
    value: &'a mut R,
    /// Kept for watched plain data.
    before: Option<R>,
    touched: bool,
    marks: &'a mut Marks,
    key: PairKey,
    schema: PhantomData<fn() -> S>,
}

impl<S, R: Payload<S>> PayloadMut<'_, S, R> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn tracked(guard: &mut Self) -> Tracked<'_, R> {
        Tracked::wrap(guard.value, &mut guard.touched)
    }
}

impl<S, R: Payload<S>> Deref for PayloadMut<'_, S, R> {
    type Target = R;

    #[inline(always)]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<S, R: Payload<S>> DerefMut for PayloadMut<'_, S, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R {
        self.touched = true;
        self.value
    }
}

impl<S, R: Payload<S>> Drop for PayloadMut<'_, S, R> {
    #[inline(always)]
    fn drop(&mut self) {
        let unchanged =
            || R::COMPARE.zip(self.before.as_ref()).is_some_and(|((_, same), before)| same(before, self.value));
        if Payloads::<S, R>::WATCHED && self.touched && !unchanged() {
            self.marks.mark(R::WATCHERS, Watch::Changed, Mark::Key(self.key.0));
        }
    }
}

impl<S, R: Payload<S> + fmt::Debug> fmt::Debug for PayloadMut<'_, S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
