use crate::harness::Suite;
use crate::workloads::state_data::{self, *};
use glam::Vec2;
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    state_data::add::<Exchanging>(suite, "hecs");
    state_data::add::<Matching>(suite, "hecs:enum");
}

struct Exchanging(World, Moves<Entity>);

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
        Self(world, Moves::default())
    }
    fn tick(&mut self) {
        let Self(world, Moves { charges, stuns, roams }) = self;
        let rows = world.query_mut::<(Entity, &mut Position, &Seed, &mut Roam)>().into_iter();
        rows.for_each(|(e, p, seed, Roam((to, left)))| {
            charges.extend(roam(&mut p.0, seed.0, *to, left).map(|it| (e, it)))
        });
        let rows = world.query_mut::<(Entity, &mut Position, &Seed, &mut Charge)>().into_iter();
        rows.for_each(|(e, p, seed, Charge((at, left)))| {
            stuns.extend(charge(&mut p.0, seed.0, *at, left).map(|it| (e, it)))
        });
        let rows = world.query_mut::<(Entity, &Seed, &mut Stun)>().into_iter();
        rows.for_each(|(e, seed, Stun(left))| roams.extend(recover(seed.0, left).map(|it| (e, it))));
        charges.drain(..).for_each(|(e, aim)| _ = world.exchange_one::<Roam, _>(e, Charge(aim)).unwrap());
        stuns.drain(..).for_each(|(e, left)| _ = world.exchange_one::<Charge, _>(e, Stun(left)).unwrap());
        roams.drain(..).for_each(|(e, aim)| _ = world.exchange_one::<Stun, _>(e, Roam(aim)).unwrap());
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        for (seed, p, roam, charge, stun) in
            self.0.query_mut::<(&Seed, &Position, Option<&Roam>, Option<&Charge>, Option<&Stun>)>()
        {
            see(seed.0, p.0, mode_of(roam, charge, stun));
        }
    }
}

struct Matching(World);

impl StateData for Matching {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(enemy).map(|(position, seed, mode)| (position, seed, Brain(mode))));
        Self(world)
    }
    fn tick(&mut self) {
        let rows = self.0.query_mut::<(&mut Position, &Seed, &mut Brain)>().into_iter();
        rows.for_each(|(p, seed, brain)| think(&mut p.0, seed.0, &mut brain.0));
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        self.0
            .query_mut::<(&Seed, &Position, &Brain)>()
            .into_iter()
            .for_each(|(seed, p, brain)| see(seed.0, p.0, brain.0));
    }
}
