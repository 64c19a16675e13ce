use crate::workloads::particles::{self as game, Audit, Particles};
use ecs::*;
use ecsgen_runtime::math;

mod ecs {
    ecsgen_runtime::include_schema!("particles");
}

#[inline(always)]
pub fn expire(mut e: expire::Row, cx: &mut expire::Context) {
    if game::expired(e.age.0, e.lifetime.0) {
        cx.commands.spawn(particle(game::successor(e.seed.0)));
        e.despawn();
    }
}

#[inline(always)]
pub fn wobble(e: wobble::Row, _: &mut wobble::Context) {
    game::wobble_by(math::sin, &mut e.velocity.0, e.age.0, e.phase.0);
}

#[inline(always)]
pub fn fly(e: fly::Row, _: &mut fly::Context) {
    game::fly(&mut e.position.0, &mut e.velocity.0);
}

#[inline(always)]
pub fn fade(e: fade::Row, _: &mut fade::Context) {
    game::fade(&mut e.colour.0, &mut e.age.0, e.lifetime.0);
}

#[inline(always)]
pub fn measure(e: measure::Row, cx: &mut measure::Context) {
    cx.energy.0 += game::energy(e.velocity.0);
}

fn particle((position, velocity, colour, age, lifetime, phase, seed): game::Particle) -> Particle {
    Particle {
        position: Position(position.0),
        velocity: Velocity(velocity.0),
        colour: Colour(colour.0),
        age: Age(age.0),
        lifetime: Lifetime(lifetime.0),
        phase: Phase(phase.0),
        seed: Seed(seed.0),
    }
}

pub struct Engine(World);

impl Particles for Engine {
    fn new() -> Self {
        let mut world = World::default();
        world.spawn_batch((0..game::COUNT).map(game::particle).map(particle));
        Self(world)
    }
    fn tick(&mut self) -> f32 {
        self.0.resources.energy.0 = 0.0;
        self.0.tick();
        self.0.resources.energy.0
    }
    fn inspect(&mut self, audit: &mut Audit) {
        let world = &self.0;
        for (e, seed) in world.each::<Seed>() {
            let (position, velocity) = (world.get::<Position>(e).unwrap(), world.get::<Velocity>(e).unwrap());
            let (colour, age) = (world.get::<Colour>(e).unwrap(), world.get::<Age>(e).unwrap());
            audit.add(seed.0, position.0, velocity.0, colour.0, age.0);
        }
    }
}
