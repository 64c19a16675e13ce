//! What a change has yet to do, and giving that up when the game's code panics.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::World;
use super::schema::{Component, ComponentOp, Schema};
use crate::structure::{PairKey, Sorter};
use crate::{Entity, Error, Kind, Site};

/// Lists that are empty between calls, kept for their memory.
pub(super) struct Work<S: Schema> {
    /// The entities that a cascade has reached, in order.
    pub cascade: Vec<Entity>,
    /// The entities that have lost a pair which some state needs, in order.
    pub unpaired: Vec<Entity>,
    /// Observers that have commands waiting, and how many each run made.
    pub pending: VecDeque<(S::System, usize)>,
    pub observers: Vec<S::System>,
    pub entities: Vec<Entity>,
    pub keys: Vec<PairKey>,
    pub rows: Vec<u32>,
    pub sorter: Sorter,
    /// Who is making changes now. Only debug builds keep it up.
    pub site: Option<Site>,
}

impl<S: Schema> Default for Work<S> {
    fn default() -> Self {
        Self {
            cascade: Vec::new(),
            unpaired: Vec::new(),
            pending: VecDeque::new(),
            observers: Vec::new(),
            entities: Vec::new(),
            keys: Vec::new(),
            rows: Vec::new(),
            sorter: Sorter::default(),
            site: None,
        }
    }
}

impl<S: Schema> World<S> {
    /// Makes a change, and then ends the states that have lost their pairs and applies the commands of observers.
    #[inline(always)]
    pub(crate) fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.on_panic(
            Self::abandon_work,
            #[inline(always)]
            |world| {
                let result = change(world);
                world.end_unpaired_states();
                world.flush_observers();
                result
            },
        )
    }

    /// Runs `apply` on a batch that has passed `check` in full.
    #[inline(always)]
    pub(super) fn batch(
        &mut self,
        entities: impl IntoIterator<Item: Into<Entity>>,
        mut check: impl FnMut(&Self, Entity) -> Result<(), Error>,
        apply: impl FnOnce(&mut Self, &[Entity]),
    ) -> Result<(), Error> {
        let mut batch = core::mem::take(&mut self.work.entities);
        batch.extend(entities.into_iter().map(Into::into));
        let checked = batch.iter().try_for_each(|&entity| check(self, entity));
        if checked.is_ok() {
            self.change(|world| apply(world, &batch));
        }
        batch.clear();
        self.work.entities = batch;
        checked
    }

    /// Runs `body`, and `recover` as well if that panics.
    #[inline(always)]
    pub(crate) fn on_panic<T>(&mut self, recover: fn(&mut Self), body: impl FnOnce(&mut Self) -> T) -> T {
        struct Unwinding<'a, W>(&'a mut W, fn(&mut W));

        impl<W> Drop for Unwinding<'_, W> {
            #[inline(always)]
            fn drop(&mut self) {
                self.1(self.0);
            }
        }

        let guard = Unwinding(self, recover);
        let result = body(guard.0);
        core::mem::forget(guard);
        result
    }

    /// Drops all that is waiting, so that none of it happens in some later call.
    #[cold]
    #[inline(never)]
    pub(crate) fn abandon_work(&mut self) {
        self.work.cascade.clear();
        self.work.unpaired.clear();
        self.work.pending.clear();
        S::forget_pairs(&mut self.stores);
        self.allocator.release_reserved(&mut self.structure);
        self.systems.iter_mut().for_each(|system| system.abandon_run());
        self.drop_in_transit(S::Component::ALL.iter().copied());
    }

    #[inline(always)]
    pub(super) fn drop_in_transit(&mut self, components: impl Iterator<Item = S::Component>) {
        struct DropInTransit<'a, Stores>(&'a mut Stores);

        impl<S: Schema> ComponentOp<S> for DropInTransit<'_, S::Stores> {
            type Output = ();

            #[inline]
            fn apply<C: Component<S>>(self) {
                C::store_mut(self.0).in_transit.clear();
            }
        }

        components.for_each(|component| S::with_component(component, DropInTransit(&mut *self.stores)));
    }
}
