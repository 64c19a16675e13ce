//! A pair loop that fetches ahead reads the right targets, however rows and links have changed since it last ran.

use ecs::*;
use ecsgen_runtime::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("gather");
}

const DOOMED: f32 = -1.0;

#[inline(always)]
pub fn watch_prey(mut e: watch_prey::Pair, _: &mut watch_prey::Context) {
    e.source.seen.prey = e.target.position.x + e.payload.0 + e.target.entity().index() as f32;
    if e.target.position.y == DOOMED {
        e.source.move_to(Mood::Wild);
        e.target.despawn();
    }
}

#[inline(always)]
pub fn watch_den(e: watch_den::Pair, _: &mut watch_den::Context) {
    e.source.seen.den = e.target.position.x;
}

fn churn(world: &mut World, rng: &mut Rng) {
    let (wolves, sheep, dens): (Vec<_>, Vec<_>, Vec<_>) =
        (world.ids::<Wolf>().collect(), world.ids::<Sheep>().collect(), world.ids::<Den>().collect());
    let position = Position { x: 1.0 + rng.below(1000) as f32, y: if rng.chance(0.05) { DOOMED } else { 0.0 } };
    let mood = if rng.chance(0.5) { Mood::Calm } else { Mood::Wild };
    match (rng.below(16), rng.pick(&wolves), rng.pick(&sheep), rng.pick(&dens)) {
        (0..=2, ..) => _ = world.spawn(Wolf::default().in_state(mood)),
        (3 | 4, ..) => _ = world.spawn(Sheep { position }),
        (5, .., den) if den.is_none() || dens.len() < 5 => _ = world.spawn(Den { position }.in_state(mood)),
        (6, Some(&wolf), ..) => world.despawn(wolf).unwrap(),
        (7, _, Some(&prey), _) => world.despawn(prey).unwrap(),
        (8, Some(&wolf), ..) => world.move_to(wolf, mood).unwrap(),
        (9, Some(&wolf), ..) => _ = world.unlink_all::<Hunts>(wolf).unwrap(),
        (10, Some(&wolf), _, Some(&den)) => world.link(wolf, LivesIn, den).unwrap(),
        (11, _, Some(&prey), _) => _ = world.convert::<Wolf>(prey).unwrap(),
        (_, Some(&wolf), Some(&prey), _) => world.link(wolf, Hunts(rng.below(9) as f32), prey).unwrap(),
        _ => {}
    }
}

#[test]
fn gathered_targets_are_the_linked_ones() {
    let (mut world, mut rng) = (World::default(), Rng::new(3));
    let (mut snapshot, mut most_pairs) = (world.snapshot(), 0);
    for step in 0..400 {
        for _ in 0..if step % 50 == 0 { 1500 } else { rng.below(8) } {
            churn(&mut world, &mut rng);
        }
        match step % 30 {
            10 => world.snapshot_into(&mut snapshot),
            15 => world.restore(&snapshot),
            _ => {}
        }
        world.each_mut::<Seen>().for_each(|(_, mut seen)| *seen = Seen::default());
        let position = |entity: Entity| world.get::<Position>(entity).unwrap();
        let expected = world.ids::<Wolf>().map(|wolf| {
            let hunt = world.target::<Hunts>(wolf).zip(world.relation::<Hunts>().payload(wolf));
            let den = world.target::<LivesIn>(wolf).filter(|&den| world.state(den) == Some(Mood::Calm));
            let seen = Seen {
                prey: hunt.map_or(0.0, |(prey, bonus)| position(prey.into()).x + bonus.0 + prey.index() as f32),
                den: den.map_or(0.0, |den| position(den.into()).x),
            };
            (wolf, seen, hunt.map(|(prey, _)| (prey, position(prey.into()).y == DOOMED)))
        });
        let expected: Vec<_> = expected.collect();

        most_pairs = most_pairs.max(world.relation::<Hunts>().len());
        world.tick();
        for (wolf, seen, hunt) in expected {
            assert_eq!(world.get::<Seen>(wolf).as_deref().copied(), Some(seen), "step {step}");
            if let Some((prey, doomed)) = hunt {
                assert_eq!(world.contains(prey), !doomed);
                assert!(!doomed || world.state(wolf) == Some(Mood::Wild));
            }
        }
    }
    assert!(most_pairs > 128, "the pairs fill more than one block");
}
