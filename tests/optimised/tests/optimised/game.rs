//! Fills and plays one twin.

use std::time::Duration;

use ecsgen_runtime::{Kind, Threading};
use fastrand::Rng;

use super::ecs::*;
use crate::{Moment, Population};

fn ship(rng: &mut Rng, position: Position, others: &[Entity]) -> Ship {
    Ship {
        position,
        velocity: Velocity { x: rng.f32() - 0.5, y: rng.f32() - 0.5 },
        life: Life(rng.f32()),
        count: Count(rng.u64(..)),
        whole: Whole { whole: rng.i32(..), part: rng.f32() },
        odd: Odd(if rng.u8(..) < 20 { f32::NAN } else { rng.f32() - 0.5 }),
        quarry: Quarry(rng.choice(others).copied().filter(|_| rng.u8(..) < 200)),
        ..Ship::default()
    }
}

fn populate(population: &Population, seed: u64) -> World {
    let mut world = World::default();
    let mut rng = Rng::with_seed(seed);
    world.set_seed(seed);
    world.resources.wind = Wind { x: 0.01, y: -0.02 };

    // The square of the draw crowds one corner and leaves the other sparse.
    let width = 4.0 + (population.boids[0] as f32).sqrt() * 2.0;
    let position = |rng: &mut Rng| Position { x: rng.f32().powi(2) * width, y: rng.f32().powi(2) * width };
    let mode = |rng: &mut Rng| [Mode::Awake, Mode::Awake, Mode::Asleep, Mode::Dazed][rng.usize(..4)];

    let stars = Vec::from_iter(
        (0..population.stars).map(|_| world.spawn(Star { position: position(&mut rng) }.in_state(mode(&mut rng)))),
    );
    let mut others = Vec::from_iter(stars.iter().map(|star| star.entity()));
    for (age, count) in [Age::Young, Age::Old].into_iter().zip(population.boids) {
        for _ in 0..count {
            let boid = Boid { position: position(&mut rng), heat: Heat(rng.f32()), ..Boid::default() };
            others.push(world.spawn(boid.in_state(age).in_state(mode(&mut rng))).entity());
        }
    }
    let prey = others.len();

    let duties = [Duty::Idle, Duty::Stunned, Duty::Charging, Duty::Talking];
    let tables = [Age::Young, Age::Old].into_iter().flat_map(|age| duties.map(|duty| (age, duty)));
    for ((age, duty), count) in tables.zip(population.ships) {
        for _ in 0..count {
            let position = position(&mut rng);
            let ship = ship(&mut rng, position, &others).in_state(age).in_state(duty).in_state(mode(&mut rng));
            let ship = world.spawn(ship);
            others.push(ship.entity());
            if rng.u8(..) < 80 {
                world.insert(ship, Shield { hits: rng.u16(..5), strength: rng.f32() }).unwrap();
            }
            if rng.u8(..) < 80 {
                world.insert(ship, Frozen).unwrap();
            }
            if rng.f32() < population.linked {
                world.link(ship, Orbits(rng.f32()), stars[rng.usize(..stars.len())]).unwrap();
                world.link(ship, Hunts, others[rng.usize(..prey)]).unwrap();
            }
        }
    }
    if population.linked < 1.0 {
        // This leaves orphans, and handles to the dead.
        world.despawn(stars[0]).unwrap();
    }
    world
}

/// The world at the start, after each system on its own, and after whole frames.
pub fn play(population: &Population, seed: u64, threading: Threading) -> Vec<Moment> {
    let mut world = populate(population, seed);
    world.set_threading(threading);
    let mut moments = vec![Moment { after: "the spawns", checksums: world.checksums() }];
    for _ in 0..2 {
        for &system in System::ALL {
            // A large total would round a small difference away.
            world.resources.total = Total::default();
            moments.push(Moment { after: "a reset", checksums: world.checksums() });
            world.run_alone(system);
            moments.push(Moment { after: system.name(), checksums: world.checksums() });
        }
        world.update(Duration::from_millis(41));
        moments.push(Moment { after: "a frame", checksums: world.checksums() });
    }
    moments
}
