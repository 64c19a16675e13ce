//! Timers that leave a world. A holder keeps what each has left, so that it goes on in any world at any step.

use alloc::vec::Vec;

use super::World;
use super::schema::{Component, ComponentOp, Schema, Subject};
use crate::storage::Watch;
use crate::structure::{Location, Structure};
use crate::{Time, Timer};

impl<S: Schema> World<S> {
    /// The timers of an entity that have run out, and for which a system of the simulation has yet to visit it.
    pub(super) fn awaited_timers(&self, at: Location) -> Vec<S::Component> {
        struct IsAwaited<'a, S: Schema>(&'a World<S>, Location, usize);

        impl<S: Schema> ComponentOp<S> for IsAwaited<'_, S> {
            type Output = bool;

            fn apply<C: Component<S>>(self) -> bool {
                let Self(world, at, watcher) = self;
                C::WATCHERS[watcher] == Watch::Due && C::store(&world.stores).is_unseen(watcher, &world.structure, at)
            }
        }

        if const { S::TIMERS.is_empty() } {
            return Vec::new();
        }
        let readers = S::INFO.systems.iter().filter(|info| info.is_simulated() && info.tables.contains(at.table));
        let watches = readers.flat_map(|info| info.watches).filter_map(|&(subject, watcher)| match subject {
            Subject::Component(it) => S::with_component(it, IsAwaited(self, at, watcher)).then_some(it),
            _ => None,
        });
        watches.collect()
    }

    /// Makes the timers among an entity's values fit for a holder.
    pub(super) fn lift_timers(&self, values: &mut [S::Value], awaited: &[S::Component]) {
        struct Lift<'a, V>(&'a mut V, Time, bool);

        impl<S: Schema> ComponentOp<S> for Lift<'_, S::Value> {
            type Output = ();

            fn apply<C: Component<S>>(self) {
                if let Some((timing, value)) = C::TIMER.zip(C::in_value_mut(self.0)) {
                    *value = (timing.wrap)((timing.read)(value).lifted(self.1, self.2));
                }
            }
        }

        if const { !S::TIMERS.is_empty() } {
            for value in values {
                let component = S::kind_of(value);
                S::with_component(component, Lift(value, self.clock.in_step(), awaited.contains(&component)));
            }
        }
    }
}

/// `None` unless the component is a timer, and the entity has it.
pub(crate) fn timer_of<S: Schema>(
    structure: &Structure,
    stores: &S::Stores,
    component: S::Component,
    at: Location,
) -> Option<Timer> {
    struct Read<'a, Stores>(&'a Structure, &'a Stores, Location);

    impl<S: Schema> ComponentOp<S> for Read<'_, S::Stores> {
        type Output = Option<Timer>;

        fn apply<C: Component<S>>(self) -> Option<Timer> {
            if const { C::TIMER.is_some() } { C::store(self.1).timer(self.0, self.2) } else { None }
        }
    }

    S::with_component(component, Read(structure, stores, at))
}
