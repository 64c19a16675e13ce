use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::tiny::{self, *};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    tiny::add::<Game<true>>(suite, "bevy");
    tiny::add::<Game<false>>(suite, "bevy:iter_mut");
}

macro_rules! queries {
    ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {
        struct Queries {
            $($system: QueryState<(&'static mut $W, &'static $R)>,)*
        }

        impl Queries {
            fn new(world: &mut World) -> Self {
                Self { $($system: world.query(),)* }
            }
        }
    };
}
with_systems!(queries);

/// The queries are run directly, which saves the cost of a schedule.
struct Game<const SLICES: bool>(Queries, World);

impl<const SLICES: bool> Tiny for Game<SLICES> {
    fn new() -> Self {
        let mut world = World::new();
        macro_rules! fill {
            ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {$(
                for i in 0..PER_ARCHETYPE {
                    world.spawn(($($C(value(i, stringify!($C))),)*));
                }
            )*};
        }
        with_archetypes!(fill);
        Self(Queries::new(&mut world), world)
    }
    fn tick(&mut self) {
        macro_rules! run {
            ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {$(
                if SLICES {
                    for (mut w, r) in self.0.$system.contiguous_iter_mut(&mut self.1).unwrap() {
                        w.bypass_change_detection().iter_mut().zip(r).for_each(|(w, r)| nudge(&mut w.0, r.0, $sign));
                    }
                } else {
                    let rows = self.0.$system.iter_mut(&mut self.1);
                    rows.for_each(|(mut w, r)| nudge(&mut w.bypass_change_detection().0, r.0, $sign));
                }
            )*};
        }
        with_systems!(run);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        macro_rules! add {
            ($C:ident) => {
                self.1.query::<&$C>().iter(&self.1).for_each(|value| digest.add(0, &[value.0]))
            };
        }
        for_each_component!(add);
        digest.0
    }
}
