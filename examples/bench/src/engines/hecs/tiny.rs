use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::tiny::{self, *};
use hecs::{PreparedQuery, World};

pub fn register(suite: &mut Suite) {
    tiny::add::<Game<true>>(suite, "hecs");
    tiny::add::<Game<false>>(suite, "hecs:query_mut");
}

macro_rules! queries {
    ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {
        #[derive(Default)]
        struct Queries {
            $($system: PreparedQuery<(&'static mut $W, &'static $R)>,)*
        }
    };
}
with_systems!(queries);

struct Game<const PREPARED: bool>(World, Queries);

impl<const PREPARED: bool> Tiny for Game<PREPARED> {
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
        Self(world, Queries::default())
    }
    fn tick(&mut self) {
        macro_rules! run {
            ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {$(
                if PREPARED {
                    self.1.$system.query_mut(&mut self.0).for_each(|(w, r)| nudge(&mut w.0, r.0, $sign));
                } else {
                    self.0.query_mut::<(&mut $W, &$R)>().into_iter().for_each(|(w, r)| nudge(&mut w.0, r.0, $sign));
                }
            )*};
        }
        with_systems!(run);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        macro_rules! add {
            ($C:ident) => {
                self.0.query_mut::<&$C>().into_iter().for_each(|value| digest.add(0, &[value.0]))
            };
        }
        for_each_component!(add);
        digest.0
    }
}
