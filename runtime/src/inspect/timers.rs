//! The values of a timer component, which are read and edited by the world's clock.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::borrow::Borrow;

use super::catalog::Values;
use super::{Datum, Edit, EditError, Inspectable, Item, Key};
use crate::reflection::Comparison;
use crate::reflection::heap::Scale;
use crate::timer::Timing;
use crate::world::schema::Component;
use crate::{Timer, World};

pub(super) struct TimerValues<S: Inspectable, C> {
    pub timing: Timing<C>,
    /// The same values as they are stored.
    pub stored: Box<dyn Values<S>>,
}

impl<S: Inspectable, C: Component<S>> TimerValues<S, C> {
    fn get(&self, world: &World<S>, item: Item<S>) -> Option<Timer> {
        Some((self.timing.read)(world.get::<C>(item.entity()?)?.borrow()))
    }
}

impl<S: Inspectable, C: Component<S>> Values<S> for TimerValues<S, C> {
    fn read(&self, world: &World<S>, item: Item<S>, path: &[Key], _: usize) -> Option<Datum> {
        self.get(world, item)?.datum(world.clock.in_step(), path)
    }

    fn compare(&self, worlds: [&World<S>; 2], item: Item<S>, comparison: &mut Comparison) {
        self.stored.compare(worlds, item, comparison);
    }

    fn edit(&self, world: &mut World<S>, item: Item<S>, path: &[Key], edit: &Edit) -> Result<(), EditError> {
        let (entity, timer) = item.entity().zip(self.get(world, item)).ok_or(EditError::Absent)?;
        let edited = timer.edited(world.clock.in_step(), path, edit)?;
        world.set(entity, (self.timing.wrap)(edited)).map_err(EditError::Refused)
    }

    fn weigh(&self, _: &World<S>, _: &mut Scale) {}

    fn timeless(&self, world: &World<S>, item: Item<S>) -> Option<String> {
        Some(format!("{:?}", self.get(world, item)?.anchored(world.clock.in_step())))
    }
}
