//! Plays a random game in each way that must make no difference.

use std::time::Duration;

use ecsgen_runtime::simd::{self, Level};
use ecsgen_runtime::{Checksummed, Checksums, Entity, Holder, Kind, Reason, Saves, Snapshots, Threading, World};

use crate::dice::Dice;

/// The direct calls that only code for one schema can make.
pub struct Calls<S: Saves> {
    /// Gives an entity new values, states and links.
    pub edit: fn(&mut World<S>, &mut Dice, Entity),
    /// Sets the input resources, sends input events, and may run the manual stage.
    pub input: fn(&mut World<S>, &mut Dice),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Tick,
    Update,
    Threads,
    BinarySaves,
    JsonSaves,
    Restores,
}

/// A game's checksums after each round, given a way and a seed.
pub type Player = fn(Way, u64) -> Vec<Checksums>;

const ROUNDS: u64 = 8;
const STEPS_IN_A_ROUND: u64 = 3;
/// By world seed. Most tables of the first world are empty.
const POPULATIONS: [usize; 3] = [1, 12, 40];

/// Brings the number of entities to `count`, and edits the new ones.
pub fn populate<S: Saves>(world: &mut World<S>, dice: &mut Dice, count: usize, calls: &Calls<S>) {
    for entity in Vec::from_iter(world.entities()) {
        if dice.below(world.len().max(1)) >= count {
            _ = world.despawn(entity);
        }
    }
    let mut entities = Vec::from_iter(world.entities());
    for _ in world.len()..count {
        let archetype = S::Archetype::ALL[dice.below(S::Archetype::ALL.len())];
        entities.extend(world.add(Holder::of(archetype), Reason::Spawned));
        if let Some(&entity) = entities.last() {
            dice.other = entities[dice.below(entities.len())];
            (calls.edit)(world, dice, entity);
        }
    }
}

pub fn play<S>(way: Way, seed: u64, calls: &Calls<S>) -> Vec<Checksums>
where
    S: Saves<Resources: Default> + Snapshots + Checksummed,
{
    let mut world = World::<S>::default();
    world.set_seed(seed);
    world.set_threading(if way == Way::Threads { Threading::Always } else { Threading::Never });
    simd::cap(if way == Way::Threads { Level::Baseline } else { Level::Avx512 });
    // What the game gets comes from `dice`, and is the same in every way.
    let mut dice = Dice::new(seed);
    let mut timing = Dice::new(!seed);
    let mut checksums = Vec::new();
    for round in 1..=ROUNDS {
        populate(&mut world, &mut dice, POPULATIONS[seed as usize], calls);
        (calls.input)(&mut world, &mut dice);
        while let steps @ 1.. = round * STEPS_IN_A_ROUND - world.time().step {
            if timing.one_in(3) {
                interrupt(&mut world, way, &mut timing, calls);
            }
            if way == Way::Update {
                world.update(Duration::from_millis(timing.roll() % (16 * steps)));
            } else {
                world.tick();
            }
        }
        checksums.push(world.checksums());
    }
    checksums
}

fn interrupt<S>(world: &mut World<S>, way: Way, dice: &mut Dice, calls: &Calls<S>)
where
    S: Saves<Resources: Default> + Snapshots,
{
    let play_on = |world: &mut World<S>, dice: &mut Dice| {
        populate(world, dice, world.len() + 5, calls);
        (calls.input)(world, dice);
        world.tick();
    };
    match way {
        Way::Tick | Way::Update | Way::Threads => {}
        Way::BinarySaves | Way::JsonSaves => {
            let save = if way == Way::JsonSaves { world.save_json().map(Into::into) } else { world.save() }.unwrap();
            if dice.one_in(2) {
                *world = World::default()
            } else {
                play_on(world, dice)
            }
            assert_eq!(world.load(&save).unwrap(), Default::default());
        }
        Way::Restores => {
            let snapshot = world.snapshot();
            if dice.one_in(4) {
                *world = World::default()
            } else {
                play_on(world, dice)
            }
            world.restore(&snapshot);
        }
    }
}

/// Prints each twin and way that differs from the first twin under `tick`, and tells whether all agree.
pub fn agree(twins: &[(&str, Player)]) -> bool {
    let mut agree = true;
    for seed in 0..POPULATIONS.len() as u64 {
        let Ok(expected) = std::panic::catch_unwind(|| twins[0].1(Way::Tick, seed)) else {
            println!("{} panics under Tick, with world seed {seed}", twins[0].0);
            agree = false;
            continue;
        };
        for (name, play) in twins {
            for way in [Way::Tick, Way::Update, Way::Threads, Way::BinarySaves, Way::JsonSaves, Way::Restores] {
                let difference = match std::panic::catch_unwind(|| play(way, seed)) {
                    Ok(actual) => (1..).zip(actual.iter().zip(&expected)).find_map(|(round, (actual, expected))| {
                        Some(format!("differs in `{}` after round {round}", actual.first_difference(expected)?))
                    }),
                    Err(_) => Some("panics".into()),
                };
                if let Some(difference) = difference {
                    println!("{name} {difference} under {way:?}, with world seed {seed}");
                    agree = false;
                }
            }
        }
    }
    agree
}
