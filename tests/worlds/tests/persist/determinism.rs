//! A deterministic world's future depends on its steps and inputs alone.

use std::time::Duration;

use ecsgen_runtime::Rng;

use crate::kept_state::*;

const STEPS: u64 = 60;

/// A level made by direct calls, so that its grouped rows are out of order when the first frame comes.
fn level(seed: u64) -> World {
    let mut world = new_colony(seed, 0);
    world.start();
    let nests = Vec::from_iter(world.ids::<Nest>());
    for number in 0..12 {
        world.spawn(ant().linked(Home, nests[(number + 1) % nests.len()])).unwrap();
    }
    world
}

fn state(world: &World) -> (u64, Vec<Entity>) {
    (world.checksum(), world.entities().collect())
}

#[test]
fn frames_cut_at_random_with_restores_and_loads_between_give_the_same_steps() {
    for seed in 0..12 {
        let mut steady = level(seed);
        let expected = [vec![state(&steady)], future(&mut steady, STEPS as u32 + 8)].concat();

        let (mut world, mut rng) = (level(seed), Rng::new(seed));
        let (mut snapshot, mut save) = (world.snapshot(), world.save().unwrap());
        while world.time().step < STEPS {
            match rng.below(16) {
                0 | 1 => world.snapshot_into(&mut snapshot),
                2 | 3 => save = world.save().unwrap(),
                4 => world.restore(&snapshot),
                5 => _ = world.load(&save).unwrap(),
                6 => {
                    let save = world.save().unwrap();
                    world = World::default();
                    world.load(&save).unwrap();
                }
                7 => world.frame(Duration::from_millis(3)),
                8 => world.tick(),
                _ => _ = world.update(Duration::from_micros(rng.below(50_000) as u64)),
            }
            let step = world.time().step;
            assert_eq!(state(&world), expected[step as usize], "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_recording_made_at_any_frame_rate_replays() {
    for milliseconds in [3, 7, 17, 40] {
        let mut world = level(milliseconds);
        world.start_recording().unwrap();
        (0..20).for_each(|_| _ = world.update(Duration::from_millis(milliseconds)));
        let mut watcher = World::default();
        watcher.replay(&world.finish_recording().unwrap()).unwrap();
        assert_eq!(state(&watcher), state(&world));
    }
}
