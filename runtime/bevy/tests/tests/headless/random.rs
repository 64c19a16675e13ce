//! After any operations, Bevy has what a scan of the world finds.

use bevy_time::{Time, Virtual};
use bevy_transform::components::Transform;
use ecsgen_runtime::Rng;

use crate::pond::*;

#[derive(Default)]
struct Kept {
    snapshot: Option<Snapshot>,
    save: Option<Vec<u8>>,
}

fn act(pond: &mut Pond, kept: &mut Kept, rng: &mut Rng) {
    let number = rng.below(4) as u8;
    let Some(&entity) = rng.pick(&Vec::from_iter(pond.world().entities())) else {
        return drop(pond.world().spawn_batch([Stone::default(); 2]));
    };
    let mirror = pond.mirror(entity);
    let world = pond.world();
    match rng.below(26) {
        0..=3 => _ = world.spawn(frog(rng.f32(), number.into())),
        4 | 5 => _ = world.despawn(entity),
        6 => _ = world.set(entity, Place { x: rng.f32(), y: rng.f32() }),
        7 => _ = world.skip_blending(entity),
        8 => _ = world.set(entity, Pace(f32::from(number / 2))),
        9 => _ = world.modify(entity, |name: &mut Name| name.push('a')),
        10 => _ = world.move_to(entity, mood::Asleep { dream: Dream(number) }),
        11 | 12 => _ = world.move_to(entity, *rng.pick(Mood::ALL).unwrap()),
        13 => _ = world.insert(entity, Crowned),
        14 => _ = world.remove::<Crowned>(entity),
        15 => world.set_paused(number == 0),
        16 if number == 0 && !world.is_mid_step() => kept.snapshot = Some(world.snapshot()),
        16 => kept.snapshot.iter().for_each(|snapshot| world.restore(snapshot)),
        17 if number == 0 && !world.is_mid_step() => kept.save = Some(world.save().unwrap()),
        17 if number == 1 => kept.save.iter().for_each(|save| _ = world.load(save).unwrap()),
        18 if number == 0 && rng.chance(0.3) => *world = World::default(),
        19 => mirror.into_iter().for_each(|mirror| _ = pond.0.world_mut().despawn(mirror)),
        20 if number == 0 => _ = world.convert::<Stone>(entity),
        20 => _ = world.convert::<Frog>(entity),
        21 => _ = world.clone_entity(entity),
        22 => _ = world.step_system(),
        23 if number == 0 => world.keep_history(Default::default()).unwrap(),
        23 => _ = world.go_to_step(world.time().step.saturating_sub(number.into())),
        24 if number == 0 => pond.0.world_mut().resource_mut::<Time<Virtual>>().pause(),
        24 => pond.0.world_mut().resource_mut::<Time<Virtual>>().unpause(),
        _ => world.tick(),
    }
}

fn check(pond: &mut Pond) {
    let mirrored = pond.mirrored();
    let world = pond.0.world().non_send::<World>();
    let drawn = Vec::from_iter(world.entities().filter(|&entity| world.query::<Drawn>().contains(entity)));
    let mut expected = Vec::from_iter(world.entities().filter(|&it| world.has::<Crowned>(it)).chain(drawn.clone()));
    expected.sort();
    assert_eq!(mirrored, expected);
    for entity in drawn {
        let Place { x, y } = world.blended(entity).unwrap();
        assert_eq!(pond.drawn(entity), Some(&Transform::from_xyz(x, y, DEPTH)));
        assert_eq!(pond.drawn::<Label>(entity).map(|it| &it.0), world.get::<Name>(entity).map(|it| &it.0));
        assert_eq!(pond.drawn::<Bubble>(entity).map(|it| it.0), world.get::<Dream>(entity).map(|it| it.0));
        assert_eq!(pond.drawn::<Halo>(entity).is_some(), world.has::<Crowned>(entity));
        assert_eq!(pond.drawn(entity), Some(&Shines(world.has::<Crowned>(entity))));
        assert_eq!(pond.drawn(entity), Some(&Picture(world.archetype_of(entity))));
        assert_eq!(pond.drawn::<Pose>(entity).and_then(|pose| pose.0), world.state::<Mood>(entity));
    }
}

#[test]
fn the_mirrors_agree_with_the_world_after_every_frame() {
    for seed in 0..20 {
        let (mut pond, mut kept, mut rng) = (Pond::new(), Kept::default(), Rng::new(seed));
        println!("seed {seed}");
        for _ in 0..200 {
            (0..rng.below(4)).for_each(|_| act(&mut pond, &mut kept, &mut rng));
            pond.frame(rng.below(2 * STEP as usize) as u64);
            check(&mut pond);
        }
    }
}
