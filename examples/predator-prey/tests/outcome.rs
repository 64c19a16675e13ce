//! What holds in the arena, tick after tick.

use std::collections::BTreeSet;

use predator_prey::ecs::*;
use predator_prey::{new_world, set_population};
use test_support::{Program, allocations_in};

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_predator-prey"));

fn assert_hunts_add_up(world: &World) {
    let counters = world.resources.counters;
    let live = world.pairs::<Hunting>().count();
    assert_eq!(live, world.relation::<Hunting>().len());
    assert_eq!(counters.hunts_begun, counters.hunts_ended + live as u64);
    for (predator, prey, hunt) in world.pairs::<Hunting>() {
        assert!(world.contains(predator) && world.contains(prey));
        assert!(world.sources::<Hunting>(prey).any(|source| source == predator));
        assert_eq!(hunt.ticks_left, 3);
    }
}

#[test]
fn predators_start_in_a_corner_and_prey_all_over() {
    let world = new_world(1);
    let reach = |animal: Entity| world.get::<Position>(animal).map(|at| at.x.max(at.y)).unwrap();
    assert_eq!((world.count::<Predator>(), world.count::<Prey>()), (500, 2000));
    assert!(world.ids::<Predator>().all(|id| reach(id.into()) <= 2.0));
    let farthest = world.ids::<Prey>().map(|id| reach(id.into())).fold(0.0, f32::max);
    assert!((19.0..=20.0).contains(&farthest));
}

#[test]
fn hunts_and_catches_add_up_on_every_tick() {
    let mut world = new_world(2);
    for _ in 0..250 {
        let (prey, before) = (BTreeSet::from_iter(world.ids::<Prey>()), world.resources.counters);
        let pairs = world.relation::<Hunting>().len() as u64;
        world.tick();
        let (gone, after) = (prey.iter().filter(|&&id| !world.contains(id)).count(), world.resources.counters);
        assert_eq!(after.catches - before.catches, gone as u64);
        assert_eq!(after.pursuit_calls - before.pursuit_calls, pairs);
        assert_eq!(after.hunts_begun - before.hunts_begun, 500 - pairs);
        assert_eq!(world.count::<Prey>(), 2000);
        assert_hunts_add_up(&world);
    }
    assert!(world.resources.counters.catches > 500);
    assert!(System::ALL.iter().all(|&system| world.skipped(system).count == 0));
}

#[test]
fn two_predators_close_in_and_catch_one_prey_once() {
    let mut world = World::default();
    world.resources.config.prey_count = 0;
    let prey = world.spawn(Prey { position: Position { x: 1.05, y: 0.0 }, ..Prey::default() });
    let predators = world.spawn_batch([Predator::default(); 2]);
    // One tick to choose, one to turn, and five that leave a gap of 0.55.
    (0..7).for_each(|_| world.tick());
    assert_eq!(world.get::<Velocity>(predators[0]).as_deref().copied(), Some(Velocity { dx: 0.1, dy: 0.0 }));
    assert_eq!(Vec::from_iter(world.sources::<Hunting>(prey)), predators);
    world.tick();
    assert!(!world.contains(prey));
    assert_eq!((world.resources.counters.catches, world.resources.counters.hunts_ended), (1, 2));
    assert_eq!(world.resources.last_hunt, LastHunt { predator: Some(predators[1]), prey: Some(prey), ticks_left: 3 });
}

#[test]
fn changing_the_population_ends_hunts_cleanly() {
    let mut world = new_world(3);
    for (predators, prey) in [(500, 2000), (100, 10), (800, 0), (0, 50), (300, 4000)] {
        set_population(&mut world, predators, prey);
        (0..5).for_each(|_| world.tick());
        assert_eq!((world.count::<Predator>(), world.count::<Prey>()), (predators as usize, prey as usize));
        assert_hunts_add_up(&world);
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut world = new_world(4);
    assert_ne!(allocations_in(|| (0..1000).for_each(|_| world.tick())), 0);
    let catches = world.resources.counters.catches;
    assert_eq!(allocations_in(|| (0..300).for_each(|_| world.tick())), 0);
    assert!(world.resources.counters.catches > catches + 300);
}

#[test]
fn the_program_ends_on_the_worlds_checksum_at_every_vector_level() {
    PROGRAM.assert_conventions();
    let mut world = new_world(5);
    (0..20).for_each(|_| world.tick());
    assert_eq!(PROGRAM.checksum(&["--ticks", "20", "--seed", "5"]), world.checksum());
}
