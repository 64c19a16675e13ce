use crate::harness::Suite;
use crate::workloads::particles::{self, *};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    particles::add::<Fountain>(suite, "bevy");
}

struct Fountain {
    expire: QueryState<(Entity, &'static Age, &'static Lifetime, &'static Seed)>,
    wobble: QueryState<(&'static mut Velocity, &'static Age, &'static Phase)>,
    fly: QueryState<(&'static mut Position, &'static mut Velocity)>,
    fade: QueryState<(&'static mut Colour, &'static mut Age, &'static Lifetime)>,
    measure: QueryState<&'static Velocity>,
    dead: Vec<(Entity, u32)>,
    world: World,
}

impl Particles for Fountain {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(particle));
        let (expire, wobble, fly, fade) = (world.query(), world.query(), world.query(), world.query());
        Self { expire, wobble, fly, fade, measure: world.query(), dead: Vec::new(), world }
    }
    fn tick(&mut self) -> f32 {
        let Self { world, dead, .. } = self;
        self.expire.iter(world).for_each(|(entity, age, lifetime, seed)| {
            if expired(age.0, lifetime.0) {
                dead.push((entity, seed.0));
            }
        });
        dead.iter().for_each(|&(entity, _)| assert!(world.despawn(entity)));
        world.spawn_batch(dead.drain(..).map(|(_, seed)| successor(seed)));
        world.clear_trackers();

        for (mut v, age, phase) in self.wobble.contiguous_iter_mut(world).unwrap() {
            let rows = v.bypass_change_detection().iter_mut().zip(age).zip(phase);
            rows.for_each(|((v, age), phase)| wobble(&mut v.0, age.0, phase.0));
        }
        for (mut p, mut v) in self.fly.contiguous_iter_mut(world).unwrap() {
            let rows = p.bypass_change_detection().iter_mut().zip(v.bypass_change_detection());
            rows.for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        }
        for (mut colour, mut age, lifetime) in self.fade.contiguous_iter_mut(world).unwrap() {
            let rows = colour.bypass_change_detection().iter_mut().zip(age.bypass_change_detection()).zip(lifetime);
            rows.for_each(|((colour, age), lifetime)| fade(&mut colour.0, &mut age.0, lifetime.0));
        }
        self.measure.contiguous_iter_mut(world).unwrap().map(total_energy).sum()
    }
    fn inspect(&mut self, audit: &mut Audit) {
        let mut query = self.world.query::<(&Seed, &Position, &Velocity, &Colour, &Age)>();
        query.iter(&self.world).for_each(|(seed, p, v, colour, age)| audit.add(seed.0, p.0, v.0, colour.0, age.0));
    }
}
