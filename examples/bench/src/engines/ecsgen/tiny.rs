use crate::rng::Digest;
use crate::workloads::tiny::{self, PER_ARCHETYPE, Tiny};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("tiny");
}

macro_rules! systems {
    ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {$(
        #[inline(always)]
        pub fn $system(e: $system::Row, _: &mut $system::Context) {
            tiny::nudge(&mut e.$written.0, e.$read.0, $sign);
        }
    )*};
}
tiny::with_systems!(systems);

pub struct Engine(World);

impl Tiny for Engine {
    fn new() -> Self {
        let mut world = World::default();
        macro_rules! fill {
            ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {$(
                world.spawn_batch((0..PER_ARCHETYPE).map(|i| $A { $($field: $C(tiny::value(i, stringify!($C)))),* }));
            )*};
        }
        tiny::with_archetypes!(fill);
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        macro_rules! add {
            ($C:ident) => {
                self.0.each::<$C>().for_each(|(_, value)| digest.add(0, &[value.0]))
            };
        }
        tiny::for_each_component!(add);
        digest.0
    }
}
