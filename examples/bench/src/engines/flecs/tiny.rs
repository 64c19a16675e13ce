use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::tiny::{self, *};
use flecs_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    tiny::add::<Game>(suite, "flecs");
}

macro_rules! queries {
    ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {
        struct Queries {
            $($system: Query<(&'static mut $W, &'static $R)>,)*
        }

        impl Queries {
            fn new(world: &World) -> Self {
                Self { $($system: world.query().set_cached().build(),)* }
            }
        }
    };
}
with_systems!(queries);

struct Game(Queries, World);

impl Tiny for Game {
    fn new() -> Self {
        let world = World::new();
        macro_rules! fill {
            ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {$(
                for i in 0..PER_ARCHETYPE {
                    world.entity()$(.set($C(value(i, stringify!($C)))))*;
                }
            )*};
        }
        with_archetypes!(fill);
        Self(Queries::new(&world), world)
    }
    fn tick(&mut self) {
        macro_rules! run {
            ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {$(
                self.0.$system.each(|(w, r)| nudge(&mut w.0, r.0, $sign));
            )*};
        }
        with_systems!(run);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        macro_rules! add {
            ($C:ident) => {
                self.1.each::<&$C>(|value| digest.add(0, &[value.0]))
            };
        }
        for_each_component!(add);
        digest.0
    }
}
