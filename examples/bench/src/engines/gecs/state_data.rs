use crate::harness::Suite;
use crate::workloads::state_data::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    state_data::add::<Respawning>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Enemies);
    ecs_archetype!(Roaming, dyn, Position, Seed, Roam);
    ecs_archetype!(Charging, dyn, Position, Seed, Charge);
    ecs_archetype!(Stunned, dyn, Position, Seed, Stun);
}

/// An entity cannot change archetype, so a move destroys it and creates another, with a new handle.
#[derive(Default)]
struct Respawning(Enemies, Moves<Entity<Roaming>, Entity<Charging>, Entity<Stunned>>);

impl StateData for Respawning {
    fn new() -> Self {
        let mut this = Self::default();
        for (position, seed, mode) in (0..COUNT).map(enemy) {
            match mode {
                Mode::Roaming(aim) => _ = this.0.roaming.create((position, seed, Roam(aim))),
                Mode::Charging(aim) => _ = this.0.charging.create((position, seed, Charge(aim))),
                Mode::Stunned(left) => _ = this.0.stunned.create((position, seed, Stun(left))),
            }
        }
        this
    }
    fn tick(&mut self) {
        let Self(world, Moves { charges, stuns, roams }) = self;
        ecs_iter!(world, |e: &Entity<Roaming>, p: &mut Position, seed: &Seed, data: &mut Roam| {
            charges.extend(roam(&mut p.0, seed.0, data.0.0, &mut data.0.1).map(|it| (*e, it)))
        });
        ecs_iter!(world, |e: &Entity<Charging>, p: &mut Position, seed: &Seed, data: &mut Charge| {
            stuns.extend(charge(&mut p.0, seed.0, data.0.0, &mut data.0.1).map(|it| (*e, it)))
        });
        ecs_iter!(world, |e: &Entity<Stunned>, seed: &Seed, data: &mut Stun| {
            roams.extend(recover(seed.0, &mut data.0).map(|it| (*e, it)))
        });
        for (e, aim) in charges.drain(..) {
            let (position, seed, _) = world.roaming.destroy(e).unwrap();
            world.charging.create((position, seed, Charge(aim)));
        }
        for (e, left) in stuns.drain(..) {
            let (position, seed, _) = world.charging.destroy(e).unwrap();
            world.stunned.create((position, seed, Stun(left)));
        }
        for (e, aim) in roams.drain(..) {
            let (position, seed, _) = world.stunned.destroy(e).unwrap();
            world.roaming.create((position, seed, Roam(aim)));
        }
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        let world = &mut self.0;
        ecs_iter!(world, |seed: &Seed, p: &Position, data: &Roam| see(seed.0, p.0, Mode::Roaming(data.0)));
        ecs_iter!(world, |seed: &Seed, p: &Position, data: &Charge| see(seed.0, p.0, Mode::Charging(data.0)));
        ecs_iter!(world, |seed: &Seed, p: &Position, data: &Stun| see(seed.0, p.0, Mode::Stunned(data.0)));
    }
}
