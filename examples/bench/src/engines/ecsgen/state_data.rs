use crate::workloads::state_data::{self as game, StateData};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("state_data");
}

#[inline(always)]
pub fn roam(mut e: roam::Row, _: &mut roam::Context) {
    if let Some((at, left)) = game::roam(&mut e.position.0, e.seed.0, e.roam.heading, &mut e.roam.left) {
        e.move_to(mode::Charging { charge: Charge { at, left } });
    }
}

#[inline(always)]
pub fn charge(mut e: charge::Row, _: &mut charge::Context) {
    if let Some(left) = game::charge(&mut e.position.0, e.seed.0, e.charge.at, &mut e.charge.left) {
        e.move_to(mode::Stunned { stun: Stun { left } });
    }
}

#[inline(always)]
pub fn recover(mut e: recover::Row, _: &mut recover::Context) {
    if let Some((heading, left)) = game::recover(e.seed.0, &mut e.stun.left) {
        e.move_to(mode::Roaming { roam: Roam { heading, left } });
    }
}

pub struct Engine(World);

impl StateData for Engine {
    fn new() -> Self {
        let mut world = World::default();
        for (position, seed, start) in (0..game::COUNT).map(game::enemy) {
            let enemy = Enemy { position: Position(position.0), seed: Seed(seed.0) };
            match start {
                game::Mode::Roaming((heading, left)) => {
                    world.spawn(enemy.in_state(mode::Roaming { roam: Roam { heading, left } }))
                }
                game::Mode::Charging((at, left)) => {
                    world.spawn(enemy.in_state(mode::Charging { charge: Charge { at, left } }))
                }
                game::Mode::Stunned(left) => world.spawn(enemy.in_state(mode::Stunned { stun: Stun { left } })),
            };
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, game::Mode)) {
        let world = &self.0;
        let mut see = |e, mode| see(world.get::<Seed>(e).unwrap().0, world.get::<Position>(e).unwrap().0, mode);
        world.each::<Roam>().for_each(|(e, it)| see(e, game::Mode::Roaming((it.heading, it.left))));
        world.each::<Charge>().for_each(|(e, it)| see(e, game::Mode::Charging((it.at, it.left))));
        world.each::<Stun>().for_each(|(e, it)| see(e, game::Mode::Stunned(it.left)));
    }
}
