#![allow(clippy::too_many_arguments, reason = "gecs generates a constructor with an argument for each archetype")]

use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::tiny::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    tiny::add::<Game>(suite, "gecs");
}

macro_rules! world {
    ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {
        ecs_world! {
            ecs_name!(Game);
            $(ecs_archetype!($A, dyn, $($C),*);)*
        }
    };
}
with_archetypes!(world);

impl Tiny for Game {
    fn new() -> Self {
        let mut world = Self::default();
        macro_rules! fill {
            ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {$(
                for i in 0..PER_ARCHETYPE {
                    world.$name.create(($($C(value(i, stringify!($C))),)*));
                }
            )*};
        }
        with_archetypes!(fill);
        world
    }
    fn tick(&mut self) {
        macro_rules! run {
            ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {$(
                ecs_iter!(self, |w: &mut $W, r: &$R| nudge(&mut w.0, r.0, $sign));
            )*};
        }
        with_systems!(run);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        macro_rules! add {
            ($C:ident) => {
                ecs_iter!(self, |value: &$C| digest.add(0, &[value.0]))
            };
        }
        for_each_component!(add);
        digest.0
    }
}
