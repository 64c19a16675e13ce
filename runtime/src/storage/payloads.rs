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
    /// Whether a pair has a key for each of its two halves, which share one payload.
    const SYMMETRIC: bool = false;
}

/// A function that copies a value, and one that tells whether two are the same.
pub type Comparison<T> = (fn(&T) -> T, fn(&T, &T) -> bool);

const NO_MIRROR: u32 = u32::MAX;

/// The payload of each pair, and which have changed.
pub struct Payloads<S, R: Payload<S>> {
    /// By key; for a symmetric pair, by the lower of its two.
    pub(crate) values: Vec<Option<R>>,
    /// By key, in a symmetric relation: the key of the pair's other half.
    pub(crate) mirrors: Vec<u32>,
    pub(crate) marks: Marks,
    schema: PhantomData<fn() -> S>,
}

impl<S, R: Payload<S>> Default for Payloads<S, R> {
    fn default() -> Self {
        Self { values: Vec::new(), mirrors: Vec::new(), marks: Marks::new(R::WATCHERS, 0), schema: PhantomData }
    }
}

impl<S, R: Payload<S>> Payloads<S, R> {
    const WATCHED: bool = !R::WATCHERS.is_empty();

    #[inline(always)]
    fn mirror(&self, key: PairKey) -> u32 {
        if R::SYMMETRIC { self.mirrors.get(key.0 as usize).copied().unwrap_or(NO_MIRROR) } else { NO_MIRROR }
    }

    /// Where in `values` the payload is.
    #[inline(always)]
    fn home(&self, key: PairKey) -> usize {
        (if R::SYMMETRIC { key.0.min(self.mirror(key)) } else { key.0 }) as usize
    }

    /// The payload of a pair or an orphan.
    #[inline(always)]
    pub fn get(&self, key: PairKey) -> Option<&R> {
        let (values, home) = (self.values.as_slice(), self.home(key));
        if home < values.len() { values[home].as_ref() } else { None }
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
        let (home, keys) = (self.home(key), [key.0, self.mirror(key)]);
        let value = self.values.get_mut(home)?.as_mut()?;
        let before = R::COMPARE.map(|(copy, _)| copy(value));
        Some(PayloadMut { value, before, touched: false, marks: &mut self.marks, keys, schema: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: PairKey, payload: R) {
        let (home, keys) = (self.home(key), [key.0, self.mirror(key)]);
        *grown(&mut self.values, home as u32, || None) = Some(payload);
        if Self::WATCHED {
            Self::mark(&mut self.marks, Watch::Added, keys);
        }
    }

    /// Has the halves of a symmetric pair share the payload that is inserted next, and returns a key for that.
    #[inline]
    pub(crate) fn join(&mut self, [first, second]: [PairKey; 2]) -> PairKey {
        *grown(&mut self.mirrors, first.0, || NO_MIRROR) = second.0;
        *grown(&mut self.mirrors, second.0, || NO_MIRROR) = first.0;
        first
    }

    /// Leaves a symmetric pair's payload to its other half, which becomes an orphan.
    pub(crate) fn bequeath(&mut self, key: PairKey) {
        let (home, heir) = (self.home(key), self.mirror(key));
        let payload = self.values[home].take();
        (self.mirrors[key.0 as usize], self.mirrors[heir as usize]) = (NO_MIRROR, NO_MIRROR);
        *grown(&mut self.values, heir, || None) = payload;
        self.marks.transfer(Mark::Key(key.0), None);
        Self::mark(&mut self.marks, Watch::Changed, [heir, NO_MIRROR]);
    }

    #[inline(always)]
    fn mark(marks: &mut Marks, event: Watch, [key, mirror]: [u32; 2]) {
        marks.mark(R::WATCHERS, event, Mark::Key(key));
        if R::SYMMETRIC && mirror != NO_MIRROR {
            marks.mark(R::WATCHERS, event, Mark::Key(mirror));
        }
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, key: PairKey) -> Option<R> {
        let (home, mirror) = (self.home(key), self.mirror(key));
        if Self::WATCHED {
            self.marks.transfer(Mark::Key(key.0), None);
        }
        if R::SYMMETRIC && mirror != NO_MIRROR {
            (self.mirrors[key.0 as usize], self.mirrors[mirror as usize]) = (NO_MIRROR, NO_MIRROR);
            self.marks.transfer(Mark::Key(mirror), None);
        }
        self.values.get_mut(home)?.take()
    }
}

/// Mutable access to a pair's payload. A change is recorded when the guard is dropped.
pub struct PayloadMut<'a, S, R: Payload<S>> {
    value: &'a mut R,
    /// Kept for watched plain data.
    before: Option<R>,
    touched: bool,
    marks: &'a mut Marks,
    /// Its own, and that of its other half.
    keys: [u32; 2],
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
            Payloads::<S, R>::mark(self.marks, Watch::Changed, self.keys);
        }
    }
}

impl<S, R: Payload<S> + fmt::Debug> fmt::Debug for PayloadMut<'_, S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
