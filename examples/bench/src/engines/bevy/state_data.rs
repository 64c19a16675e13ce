use crate::harness::Suite;
use crate::workloads::state_data::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    state_data::add::<Exchanging>(suite, "bevy");
    state_data::add::<Matching>(suite, "bevy:enum");
}

struct Exchanging {
    roaming: QueryState<(Entity, &'static mut Position, &'static Seed, &'static mut Roam)>,
    charging: QueryState<(Entity, &'static mut Position, &'static Seed, &'static mut Charge)>,
    stunned: QueryState<(Entity, &'static Seed, &'static mut Stun)>,
    moves: Moves<Entity>,
    world: World,
}

impl StateData for Exchanging {
    fn new() -> Self {
        let mut world = World::new();
        for (position, seed, mode) in (0..COUNT).map(enemy) {
            match mode {
                Mode::Roaming(aim) => world.spawn((position, seed, Roam(aim))),
                Mode::Charging(aim) => world.spawn((position, seed, Charge(aim))),
                Mode::Stunned(left) => world.spawn((position, seed, Stun(left))),
            };
        }
        Self { roaming: world.query(), charging: world.query(), stunned: world.query(), moves: Moves::default(), world }
    }
    fn tick(&mut self) {
        let Self { world, moves: Moves { charges, stuns, roams }, .. } = self;
        self.roaming.iter_mut(world).for_each(|(e, mut p, seed, mut data)| {
            let Roam((heading, left)) = data.bypass_change_detection();
            charges.extend(roam(&mut p.bypass_change_detection().0, seed.0, *heading, left).map(|it| (e, it)));
        });
        self.charging.iter_mut(world).for_each(|(e, mut p, seed, mut data)| {
            let Charge((at, left)) = data.bypass_change_detection();
            stuns.extend(charge(&mut p.bypass_change_detection().0, seed.0, *at, left).map(|it| (e, it)));
        });
        self.stunned.iter_mut(world).for_each(|(e, seed, mut data)| {
            roams.extend(recover(seed.0, &mut data.bypass_change_detection().0).map(|it| (e, it)));
        });
        charges.drain(..).for_each(|(e, aim)| _ = world.entity_mut(e).remove::<Roam>().insert(Charge(aim)));
        stuns.drain(..).for_each(|(e, left)| _ = world.entity_mut(e).remove::<Charge>().insert(Stun(left)));
        roams.drain(..).for_each(|(e, aim)| _ = world.entity_mut(e).remove::<Stun>().insert(Roam(aim)));
        world.clear_trackers();
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        let mut query = self.world.query::<(&Seed, &Position, Option<&Roam>, Option<&Charge>, Option<&Stun>)>();
        query.iter(&self.world).for_each(|(seed, p, roam, charge, stun)| see(seed.0, p.0, mode_of(roam, charge, stun)));
    }
}

struct Matching(QueryState<(&'static mut Position, &'static Seed, &'static mut Brain)>, World);

impl StateData for Matching {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(enemy).map(|(position, seed, mode)| (position, seed, Brain(mode))));
        Self(world.query(), world)
    }
    fn tick(&mut self) {
        for (mut p, seed, mut brain) in self.0.contiguous_iter_mut(&mut self.1).unwrap() {
            let rows = p.bypass_change_detection().iter_mut().zip(seed).zip(brain.bypass_change_detection());
            rows.for_each(|((p, seed), brain)| think(&mut p.0, seed.0, &mut brain.0));
        }
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        self.0.iter(&self.1).for_each(|(p, seed, brain)| see(seed.0, p.0, brain.0));
    }
}
