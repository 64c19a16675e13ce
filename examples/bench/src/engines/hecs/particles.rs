use crate::harness::Suite;
use crate::workloads::particles::{self, *};
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    particles::add::<Fountain>(suite, "hecs");
}

#[derive(Default)]
struct Fountain(World, Vec<(Entity, u32)>);

impl Particles for Fountain {
    fn new() -> Self {
        let mut this = Self::default();
        this.0.spawn_batch((0..COUNT).map(particle));
        this
    }
    fn tick(&mut self) -> f32 {
        let Self(world, dead) = self;
        world.query_mut::<(Entity, &Age, &Lifetime, &Seed)>().into_iter().for_each(|(entity, age, lifetime, seed)| {
            if expired(age.0, lifetime.0) {
                dead.push((entity, seed.0));
            }
        });
        dead.iter().for_each(|&(entity, _)| world.despawn(entity).unwrap());
        world.spawn_batch(dead.drain(..).map(|(_, seed)| successor(seed)));

        let rows = world.query_mut::<(&mut Velocity, &Age, &Phase)>();
        rows.into_iter().for_each(|(v, age, phase)| wobble(&mut v.0, age.0, phase.0));
        world.query_mut::<(&mut Position, &mut Velocity)>().into_iter().for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        let rows = world.query_mut::<(&mut Colour, &mut Age, &Lifetime)>();
        rows.into_iter().for_each(|(colour, age, lifetime)| fade(&mut colour.0, &mut age.0, lifetime.0));
        world.archetypes().filter_map(|table| table.get::<&Velocity>()).map(|column| total_energy(&column)).sum()
    }
    fn inspect(&mut self, audit: &mut Audit) {
        for (seed, p, v, colour, age) in self.0.query_mut::<(&Seed, &Position, &Velocity, &Colour, &Age)>() {
            audit.add(seed.0, p.0, v.0, colour.0, age.0);
        }
    }
}
