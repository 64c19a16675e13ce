use crate::harness::Suite;
use crate::workloads::particles::{self, *};
use flecs_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    particles::add::<Fountain>(suite, "flecs");
}

type Staging = (Vec<Position>, Vec<Velocity>, Vec<Colour>, Vec<Age>, Vec<Lifetime>, Vec<Phase>, Vec<Seed>);

struct Fountain {
    expire: Query<(&'static Age, &'static Lifetime, &'static Seed)>,
    wobble: Query<(&'static mut Velocity, &'static Age, &'static Phase)>,
    fly: Query<(&'static mut Position, &'static mut Velocity)>,
    fade: Query<(&'static mut Colour, &'static mut Age, &'static Lifetime)>,
    measure: Query<&'static Velocity>,
    dead: Vec<(Entity, u32)>,
    world: World,
}

/// In bulk, because an entity that is built one component at a time passes through seven tables.
fn spawn(world: &World, particles: impl Iterator<Item = Particle>) {
    let (a, b, c, d, e, f, g): Staging = particles.collect();
    if !a.is_empty() {
        world.entity_bulk(a.len() as u32).set(&a).set(&b).set(&c).set(&d).set(&e).set(&f).set(&g).build();
    }
}

impl Particles for Fountain {
    fn new() -> Self {
        let world = World::new();
        spawn(&world, (0..COUNT).map(particle));
        Self {
            expire: world.query().set_cached().build(),
            wobble: world.query().set_cached().build(),
            fly: world.query().set_cached().build(),
            fade: world.query().set_cached().build(),
            measure: world.query().set_cached().build(),
            dead: Vec::new(),
            world,
        }
    }
    fn tick(&mut self) -> f32 {
        let Self { world, dead, .. } = self;
        self.expire.each_entity(|entity, (age, lifetime, seed)| {
            if expired(age.0, lifetime.0) {
                dead.push((entity.id(), seed.0));
            }
        });
        dead.iter().for_each(|&(entity, _)| world.entity_from_id(entity).destruct());
        spawn(world, dead.drain(..).map(|(_, seed)| successor(seed)));

        self.wobble.each(|(v, age, phase)| wobble(&mut v.0, age.0, phase.0));
        self.fly.each(|(p, v)| fly(&mut p.0, &mut v.0));
        self.fade.each(|(colour, age, lifetime)| fade(&mut colour.0, &mut age.0, lifetime.0));
        let mut sum = 0.0;
        self.measure.run(|mut it| {
            while it.next() {
                sum += total_energy(it.field::<Velocity>(0).as_slice());
            }
        });
        sum
    }
    fn inspect(&mut self, audit: &mut Audit) {
        self.world.each::<(&Seed, &Position, &Velocity, &Colour, &Age)>(|(seed, p, v, colour, age)| {
            audit.add(seed.0, p.0, v.0, colour.0, age.0);
        });
    }
}
