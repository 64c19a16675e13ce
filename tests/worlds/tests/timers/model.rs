//! Random calls, against countdowns that are polled.

use std::collections::BTreeMap;
use std::mem::take;

use ecsgen_runtime::{Entity, Rng};

use crate::game::*;

/// What the rules say of an entity that has a `Cooldown`.
#[derive(Clone, Default)]
struct Countdown {
    /// `None` if it is stopped or has run out.
    left: Option<u32>,
    /// Whether `fire`, `hear` and `lead` have yet to visit it.
    awaited: [bool; 3],
}

type Countdowns = BTreeMap<Entity, Countdown>;

fn ring(countdowns: &mut Countdowns, passed: u32) {
    for countdown in countdowns.values_mut() {
        countdown.left = countdown.left.map(|left| left - passed);
        if countdown.left == Some(0) {
            *countdown = Countdown { left: None, awaited: [true; 3] };
        }
    }
}

fn step(world: &mut World, countdowns: &mut Countdowns, seed: u64) {
    ring(countdowns, 0);
    let (now, order) = (world.time().step, Vec::from_iter(world.entities()));
    let runs = [world.is_enabled(System::Fire), world.resources.open.0 && now % 3 == 0, true];
    world.tick();
    let resources = &mut world.resources;
    let visits = [&mut resources.fired.0, &mut resources.heard.0, &mut resources.led.0].map(take);
    for (reader, visits) in visits.into_iter().enumerate() {
        let mut expected = order.clone();
        expected.retain(|it| runs[reader] && countdowns.get_mut(it).is_some_and(|it| take(&mut it.awaited[reader])));
        expected.retain(|&it| reader < 2 || world.relation::<Follows>().target(it).is_some());
        assert_eq!(visits, expected, "seed {seed}, step {now}, reader {reader}");
    }
    ring(countdowns, 1);
    for (&entity, countdown) in countdowns.iter() {
        assert_eq!(world.get::<Cooldown>(entity).unwrap().steps_left(world.time()), countdown.left.unwrap_or(0));
    }
}

fn change(world: &mut World, countdowns: &mut Countdowns, rng: &mut Rng) {
    let entities = Vec::from_iter(world.entities());
    let reach = [3, 12, 12, 3000][rng.below(4)];
    let steps = rng.below(reach) as u32;
    let (timer, new) = (Cooldown::steps(steps), Countdown { left: Some(steps), awaited: [false; 3] });
    if entities.len() < 20 + rng.below(60) {
        match rng.below(3) {
            0 => drop(world.spawn(Mine::default())),
            _ => drop(countdowns.insert(unit(world, timer), new)),
        }
        return;
    }
    let [entity, other] = [(); 2].map(|()| entities[rng.below(entities.len())]);
    match (rng.below(12), countdowns.get_mut(&entity)) {
        (0..=2, Some(countdown)) => {
            world.get_mut::<Cooldown>(entity).unwrap().start_steps(steps);
            countdown.left = Some(steps);
        }
        (3, Some(countdown)) => {
            world.get_mut::<Cooldown>(entity).unwrap().stop();
            countdown.left = None;
        }
        (0..=4, _) => {
            world.insert(entity, timer).unwrap();
            countdowns.insert(entity, new);
        }
        (5, _) if world.remove::<Cooldown>(entity).is_ok() => drop(countdowns.remove(&entity)),
        (6, _) => {
            world.despawn(entity).unwrap();
            countdowns.remove(&entity);
        }
        (7, _) => drop(world.move_to(entity, mode::Stunned { stun: Stun::STOPPED })),
        (8, _) => drop(world.move_to(entity, Mode::Calm)),
        (9, Some(_)) if world.id::<Unit>(entity).is_some() => drop(world.convert::<Mine>(entity).unwrap()),
        (9, Some(_)) => drop(world.convert::<Unit>(entity).unwrap()),
        _ => drop(world.link(entity, Follows, other)),
    }
    // The order of entities is then the same in all of the next step.
    world.regroup();
}

#[test]
fn visits_are_those_of_countdowns_across_moves_restores_and_loads() {
    for seed in 0..4 {
        let (mut rng, mut world, mut countdowns) = (Rng::new(seed), World::default(), Countdowns::new());
        let mut kept = (world.snapshot(), world.checksum(), countdowns.clone());
        for round in 0..4000 {
            // Long timers need quiet to run out in.
            let changes = if seed == 0 && round > 300 { 0 } else { rng.below(6) };
            (0..changes).for_each(|_| change(&mut world, &mut countdowns, &mut rng));
            match rng.below(if changes == 0 { 3000 } else { 100 }) {
                0..=5 => world.resources.open.0 ^= true,
                6..=8 => world.set_enabled(System::Fire, !world.is_enabled(System::Fire)),
                9..=14 => kept = (world.snapshot(), world.checksum(), countdowns.clone()),
                15 | 16 => {
                    world.restore(&kept.0);
                    assert_eq!(world.checksum(), kept.1);
                    countdowns = kept.2.clone();
                }
                form @ (17 | 18) => {
                    let save = if form == 17 { world.save().unwrap() } else { world.save_json().unwrap().into() };
                    let checksum = take(&mut world).checksum();
                    world.load(&save).unwrap();
                    assert_eq!(world.checksum(), checksum);
                }
                _ => {}
            }
            world.resources.blown.clear();
            step(&mut world, &mut countdowns, seed);
        }
    }
}
