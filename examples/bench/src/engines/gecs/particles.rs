use crate::harness::Suite;
use crate::workloads::particles::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    particles::add::<Fountain>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Sparks);
    ecs_archetype!(Spark, dyn, Position, Velocity, Colour, Age, Lifetime, Phase, Seed);
}

#[derive(Default)]
struct Fountain(Sparks, Vec<Entity<Spark>>);

impl Particles for Fountain {
    fn new() -> Self {
        let mut this = Self::default();
        (0..COUNT).for_each(|seed| _ = this.0.spark.create(particle(seed)));
        this
    }
    fn tick(&mut self) -> f32 {
        let Self(world, dead) = self;
        ecs_iter!(world, |entity: &Entity<Spark>, age: &Age, lifetime: &Lifetime| if expired(age.0, lifetime.0) {
            dead.push(*entity)
        });
        for entity in dead.drain(..) {
            let (.., seed) = world.spark.destroy(entity).unwrap();
            world.spark.create(successor(seed.0));
        }

        let all = world.spark.get_all_slices_mut();
        let rows = all.velocity.iter_mut().zip(&*all.age).zip(&*all.phase);
        rows.for_each(|((v, age), phase)| wobble(&mut v.0, age.0, phase.0));
        all.position.iter_mut().zip(&mut *all.velocity).for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        let rows = all.colour.iter_mut().zip(all.age).zip(&*all.lifetime);
        rows.for_each(|((colour, age), lifetime)| fade(&mut colour.0, &mut age.0, lifetime.0));
        total_energy(all.velocity)
    }
    fn inspect(&mut self, audit: &mut Audit) {
        let world = &mut self.0;
        ecs_iter!(world, |seed: &Seed, p: &Position, v: &Velocity, colour: &Colour, age: &Age| {
            audit.add(seed.0, p.0, v.0, colour.0, age.0)
        });
    }
}
