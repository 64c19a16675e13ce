//! A value that a search holds, and that the other searches of its world may hold too.
//!
//! Searches share their sortings this way. A search compares its points with those of each sorting, so sharing needs no
//! record of writes, and is right after a restore too.

pub(super) use pooled::Pooled;

#[cfg(target_has_atomic = "ptr")]
mod pooled {
    use alloc::sync::Arc;
    use core::any::Any;

    use crate::structure::Structure;

    /// A new value is made only if all of its type are held, so a pool has no more of them than it has had holders.
    pub type Pooled<T> = super::Holder<Arc<T>>;

    impl<T: Any + Default + Send + Sync> Pooled<T> {
        /// Holds a value that fits, if the pool has one.
        pub fn find(&mut self, structure: &Structure, fits: impl Fn(&T) -> bool) -> bool {
            let found =
                structure.sortings.read(|all| all.iter().find(|it| it.downcast_ref().is_some_and(&fits)).cloned());
            found.and_then(|found| found.downcast().ok()).map(|found| self.0 = found).is_some()
        }

        /// Holds what `make` makes of a value that no other search holds.
        pub fn remake(&mut self, structure: &Structure, make: impl FnOnce(&mut T)) {
            let spare = structure.sortings.write(|all| {
                let is_own = |it: &Arc<_>| core::ptr::addr_eq(Arc::as_ptr(it), Arc::as_ptr(&self.0));
                let own = all.iter().position(|it| is_own(it) && Arc::strong_count(it) == 2);
                let position = own.or_else(|| all.iter().position(|it| it.is::<T>() && Arc::strong_count(it) == 1))?;
                all.swap_remove(position).downcast().ok()
            });
            self.0 = spare.unwrap_or_default();
            make(Arc::get_mut(&mut self.0).expect("it is out of the pool, and had no other holder"));
            structure.sortings.write(|all| all.push(self.0.clone()));
        }
    }
}

/// Without atomics, each search has its own.
#[cfg(not(target_has_atomic = "ptr"))]
mod pooled {
    use crate::structure::Structure;

    pub type Pooled<T> = super::Holder<alloc::boxed::Box<T>>;

    impl<T> Pooled<T> {
        pub fn find(&mut self, _: &Structure, fits: impl Fn(&T) -> bool) -> bool {
            fits(&self.0)
        }

        pub fn remake(&mut self, _: &Structure, make: impl FnOnce(&mut T)) {
            make(&mut self.0);
        }
    }
}

#[derive(Default)]
pub struct Holder<P>(P);

impl<P: core::ops::Deref> core::ops::Deref for Holder<P> {
    type Target = P::Target;

    #[inline(always)]
    fn deref(&self) -> &P::Target {
        &self.0
    }
}
