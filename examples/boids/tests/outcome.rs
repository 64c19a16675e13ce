//! The boids come to fly together, and the hawks catch some.

use boids::ecs::*;
use test_support::{Program, allocations_in};

/// From -1 to 1: how far each boid flies as its nearest flockmate does.
fn alignment(world: &World) -> f32 {
    let (prey, heading) = (world.query::<Prey>(), |boid| world.get::<Velocity>(boid).unwrap().normalize());
    let with_mate = |boid: queries::prey::Row| {
        let mate = prey.k_nearest(boid.position, 2).next_back().unwrap();
        heading(boid.id()).dot(heading(mate.id()))
    };
    prey.iter().map(with_mate).sum::<f32>() / prey.len() as f32
}

#[test]
fn a_flock_forms_stays_in_its_sky_and_is_hunted() {
    let mut world = boids::new_world(1, 300);
    assert!(alignment(&world) < 0.2);
    (0..600).for_each(|_| world.tick());
    assert!(alignment(&world) > 0.7, "{}", alignment(&world));
    let (size, caught) = (world.resources.sky.size, world.resources.caught.0);
    assert!(caught > 0 && world.count::<Boid>() as u32 >= 300 - caught);
    assert_eq!(world.query::<Prey>().in_box(Position(-size / 2.0), Position(size * 1.5)).len(), world.count::<Boid>());
}

#[test]
fn flocking_allocates_only_its_list_of_hits() {
    let mut world = boids::new_world(1, 300);
    world.set_enabled(System::Hunt, false);
    // The lists that it keeps grow to fit in the first ticks.
    (0..5).for_each(|_| world.tick());
    assert!((0..10).all(|_| allocations_in(|| world.tick()) <= 1));
}

#[test]
fn the_program_keeps_the_conventions() {
    Program(env!("CARGO_BIN_EXE_boids")).assert_conventions();
}
