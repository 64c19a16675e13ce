//! The payloads of one relation.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

use super::{Log, Marks, RemovedPair, Tracked};
use crate::schema::{Relation, Schema, Watch};
use crate::structure::{PairKey, grown_with};
use crate::{Entity, Handle};

pub struct Payloads<S: Schema, R: Relation<S>> {
    /// By key.
    pub(crate) values: Vec<Option<R>>,
    pub marks: Marks,
    pub removed: Log<RemovedPair<R, R::Source, R::Target>>,
}

impl<S: Schema, R: Relation<S>> Default for Payloads<S, R> {
    fn default() -> Self {
        Self { values: Vec::new(), marks: Marks::new(R::WATCHERS, 0), removed: Log::default() }
    }
}

impl<S: Schema, R: Relation<S>> Payloads<S, R> {
    const WATCHED: bool = !R::WATCHERS.is_empty();

    #[inline(always)]
    pub fn get(&self, key: PairKey) -> Option<&R> {
        let values = self.values.as_slice();
        if (key.0 as usize) < values.len() { values[key.0 as usize].as_ref() } else { None }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: PairKey) -> Option<PayloadMut<'_, S, R>> {
        let value = self.values.get_mut(key.0 as usize)?.as_mut()?;
        let before = R::SAME_BITS.and(R::abilities().clone).map(|clone| clone(value));
        Some(PayloadMut {
            value,
            before,
            touched: false,
            marks: &mut self.marks,
            key,
            schema: core::marker::PhantomData,
        })
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: PairKey, payload: R) {
        *grown_with(&mut self.values, key.0, || None) = Some(payload);
        if Self::WATCHED {
            self.marks.mark_beside(R::WATCHERS, Watch::Added, key.0);
        }
    }

    /// Takes a payload out for good. It comes back, to be dropped, unless the log of removals keeps it.
    #[inline(always)]
    pub(crate) fn discard(&mut self, key: PairKey, ends: impl FnOnce() -> (Entity, Entity)) -> Option<R> {
        if Self::WATCHED {
            self.marks.forget_beside(key.0);
        }
        let payload = self.values[key.0 as usize].take()?;
        if !R::LOGS_REMOVALS {
            return Some(payload);
        }
        let (source, target) = ends();
        self.removed.push(RemovedPair { source: Handle::assume(source), target: Handle::assume(target), payload });
        None
    }
}

/// Mutable access to a pair's payload. A change is recorded when the guard is dropped.
pub struct PayloadMut<'a, S: Schema, R: Relation<S>> {
    value: &'a mut R,
    /// Kept for watched plain data.
    before: Option<R>,
    touched: bool,
    marks: &'a mut Marks,
    key: PairKey,
    schema: core::marker::PhantomData<fn() -> S>,
}

impl<S: Schema, R: Relation<S>> PayloadMut<'_, S, R> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn tracked(guard: &mut Self) -> Tracked<'_, R> {
        Tracked::wrap(guard.value, &mut guard.touched)
    }
}

impl<S: Schema, R: Relation<S>> Deref for PayloadMut<'_, S, R> {
    type Target = R;

    #[inline(always)]
    fn deref(&self) -> &R {
        self.value
    }
}

impl<S: Schema, R: Relation<S>> DerefMut for PayloadMut<'_, S, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R {
        self.touched = true;
        self.value
    }
}

impl<S: Schema, R: Relation<S>> Drop for PayloadMut<'_, S, R> {
    #[inline(always)]
    fn drop(&mut self) {
        let unchanged =
            || R::SAME_BITS.zip(self.before.as_ref()).is_some_and(|(same, before)| same(before, self.value));
        if Payloads::<S, R>::WATCHED && self.touched && !unchanged() {
            self.marks.mark_beside(R::WATCHERS, Watch::Changed, self.key.0);
        }
    }
}

impl<S: Schema, R: Relation<S> + fmt::Debug> fmt::Debug for PayloadMut<'_, S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
