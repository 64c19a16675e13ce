//! The feed of changes, against a mirror that is kept by brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ecsgen_runtime::{Changes, Cursor, Rng};

mod ecs {
    ecsgen_runtime::include_schema!("feed");
}

use ecs::*;

#[inline(always)]
pub fn wander(e: wander::Row, cx: &mut wander::Context) {
    e.place.x += if cx.rng.chance(0.2) { 1.0 } else { 0.0 };
}

#[inline(always)]
pub fn count_moves(e: count_moves::Row, _: &mut count_moves::Context) {
    e.noise.0 += 1;
}

#[inline(always)]
pub fn recover(mut e: recover::Row, _: &mut recover::Context) {
    e.stun.0 += 1;
    match e.stun.0 {
        3 => e.move_to(Mode::Idle),
        7 => e.despawn(),
        _ => {}
    }
}

/// What is known of one entity, as text, by the name of the part.
type Parts = BTreeMap<&'static str, String>;

fn kind(world: &World, entity: Entity) -> String {
    format!("{:?}", (world.archetype_of(entity), world.state::<Mode>(entity), world.state::<Diet>(entity)))
}

/// The lines of a dump that are the entity's pairs as a source.
fn pairs(world: &World, entity: Entity, relation: &str) -> Option<String> {
    let dump = world.dump(entity).to_string();
    let lines = dump.lines().filter(|line| line.trim().starts_with(relation) && line.contains("->"));
    Some(String::from_iter(lines)).filter(|text| !text.is_empty())
}

macro_rules! mirror {
    ($($component:ident)*; $($relation:ident)*) => {
        fn look(world: &World, entity: Entity) -> Parts {
            let mut parts = Parts::from([("kind", kind(world, entity))]);
            $(parts.extend(world.get::<$component>(entity).map(|value| (stringify!($component), format!("{value:?}"))));)*
            $(parts.extend(pairs(world, entity, stringify!($relation)).map(|text| (stringify!($relation), text)));)*
            parts
        }

        fn follow(mirror: &mut BTreeMap<Entity, Parts>, changes: &Changes<Schema>) {
            let world = changes.world();
            changes.gone().iter().for_each(|entity| assert!(mirror.remove(entity).is_some()));
            changes.appeared().iter().for_each(|&entity| assert!(mirror.insert(entity, Parts::new()).is_none()));
            let mut told = BTreeSet::new();
            let mut put = |entity, part, text: Option<String>| {
                assert!(told.insert((entity, part)), "{part} of {entity} is listed twice");
                let parts = mirror.get_mut(&entity).unwrap();
                parts.remove(part);
                parts.extend(text.map(|text| (part, text)));
            };
            for entity in changes.moved().chain(changes.appeared().iter().copied()) {
                put(entity, "kind", Some(kind(world, entity)));
            }
            $(
                let part = stringify!($component);
                changes.changed::<$component>().for_each(|(entity, value)| put(entity, part, Some(format!("{value:?}"))));
                changes.removed::<$component>().for_each(|entity| put(entity, part, None));
            )*
            $(
                let part = stringify!($relation);
                changes.relinked::<$relation>().for_each(|entity| put(entity, part, pairs(world, entity, part)));
            )*
        }
    };
}

mirror!(Place Name Shield Stun Hunger Lit Fuse; Follows Rides Knows);

#[derive(Default)]
struct Game {
    world: World,
    snapshot: Option<Snapshot>,
    save: Option<Vec<u8>>,
}

impl Game {
    fn act(&mut self, rng: &mut Rng) {
        let world = &mut self.world;
        let all = Vec::from_iter(world.entities());
        let (Some(&a), Some(&b)) = (rng.pick(&all), rng.pick(&all)) else {
            return drop(world.spawn_batch([Sheep::default(), Sheep::default()]));
        };
        let number = rng.below(6) as u8;
        match rng.below(33) {
            0 | 1 => _ = world.spawn(Sheep::default()),
            2 => _ = world.spawn_batch([Rock::default(); 2]),
            3 => _ = world.spawn(Ghost::default()),
            4..=6 => _ = world.despawn(a),
            7 => _ = world.insert(a, Shield(number)),
            8 => _ = world.remove::<Shield>(a),
            9 => _ = world.insert(a, Lit),
            10 => _ = world.remove::<Lit>(a),
            11 => _ = world.modify(a, |name: &mut Name| name.push('a')),
            12 => _ = world.move_to(a, mode::Stunned { stun: Stun(number) }),
            13 => _ = world.move_batch([a, b], *rng.pick(Mode::ALL).unwrap()),
            14 | 15 => _ = world.move_to(a, *rng.pick(Diet::ALL).unwrap()),
            16 => _ = world.convert::<Rock>(a),
            17 => _ = world.convert::<Sheep>(a),
            18 => _ = world.link(a, Follows(number), b),
            19 => _ = world.link(a, Rides, b),
            20 | 21 => _ = world.link(a, Knows(number), b),
            22 => _ = (world.unlink_all::<Knows>(a), world.unlink_all::<Follows>(b)),
            23 => _ = world.take(a).map(|holder| world.add(holder, Reason::Loaded)),
            24 => _ = (world.clone_tree::<Rides>(a), world.remove::<Noise>(b)),
            25 => _ = world.insert(a, Noise(1)),
            26 if number == 0 => self.snapshot = Some(world.snapshot()),
            26 if number < 3 => self.snapshot.iter().for_each(|snapshot| world.restore(snapshot)),
            27 if number == 0 => self.save = Some(world.save().unwrap()),
            27 if number == 1 => self.save.iter().for_each(|save| _ = world.load(save).unwrap()),
            28 => world.tables_of_mut::<Rock>().for_each(|_, rocks| rocks.shield[0].0 = number),
            32 => _ = world.insert(a, Fuse(ecsgen_runtime::Timer::steps(2))),
            _ => world.tick(),
        }
    }
}

#[test]
fn each_cursor_keeps_a_mirror_right_and_the_world_as_it_would_be() {
    for seed in 0..12 {
        let (mut game, mut twin, mut rng) = (Game::default(), Game::default(), Rng::new(seed));
        let mut readers = Vec::new();
        for round in 0..500 {
            twin.act(&mut rng.clone());
            game.act(&mut rng);
            if round % 80 == 0 {
                let is_filtered = readers.len() % 2 == 1;
                readers.push((if is_filtered { Cursor::of::<Shown>() } else { Cursor::new() }, BTreeMap::new()));
            }
            for (number, (cursor, mirror)) in readers.iter_mut().enumerate() {
                if rng.below(2 + number * number) > 0 {
                    continue;
                }
                follow(mirror, &game.world.changes(cursor));
                let world = &game.world;
                let covered = world.entities().filter(|&it| number % 2 == 0 || world.query::<Shown>().contains(it));
                let expected = BTreeMap::from_iter(covered.map(|entity| (entity, look(world, entity))));
                assert_eq!(*mirror, expected, "seed {seed}, round {round}, reader {number}");
            }
        }
        assert_eq!(game.world.save().unwrap(), twin.world.save().unwrap());
    }
}

#[test]
fn blended_values_keep_a_scene_where_frames_show_each_entity() {
    for seed in 0..12 {
        let (mut game, mut rng) = (Game::default(), Rng::new(seed));
        let (mut cursor, mut scene) = (Cursor::of::<Shown>(), BTreeMap::new());
        for round in 0..500 {
            game.act(&mut rng);
            let world = &mut game.world;
            let someone = rng.pick(&Vec::from_iter(world.entities())).copied();
            match (rng.below(12), someone) {
                (0 | 1, Some(entity)) => _ = world.set(entity, Place { x: rng.below(3) as f32, y: 0.0 }),
                (2, Some(entity)) => _ = world.skip_blending(entity),
                (3, _) => world.set_paused(rng.chance(0.3)),
                (4, _) => continue,
                _ => _ = world.update(Duration::from_millis(rng.below(30) as u64)),
            }
            let mut changes = world.changes(&mut cursor);
            changes.gone().iter().for_each(|entity| _ = scene.remove(entity));
            if rng.chance(0.2) {
                continue;
            }
            scene.extend(changes.blended::<Place>());
            let shown = world.entities().filter(|&entity| world.query::<Shown>().contains(entity));
            let expected = BTreeMap::from_iter(shown.map(|entity| (entity, world.blended::<Place>(entity).unwrap())));
            assert_eq!(scene, expected, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_blended_value_is_listed_until_it_is_shown_at_rest() {
    let (mut world, mut cursor) = (World::default(), Cursor::new());
    world.set_enabled(System::Wander, false);
    let rocks = world.spawn_batch([Rock::default(); 100]);
    world.tick();
    assert_eq!(world.changes(&mut cursor).blended::<Place>().count(), 100);

    world.set(rocks[3], Place { x: 8.0, y: 0.0 }).unwrap();
    let listed = [(); 6].map(|()| {
        world.update(Duration::from_secs(1) / 120 + Duration::from_nanos(1));
        Vec::from_iter(world.changes(&mut cursor).blended::<Place>().map(|(_, place)| place.x.round()))
    });
    assert_eq!(listed, [&[0.0][..], &[0.0], &[4.0], &[8.0], &[], &[]]);
}

#[test]
fn only_what_has_changed_is_listed() {
    let (mut world, mut cursor) = (World::default(), Cursor::new());
    let sheep = world.spawn_batch(vec![Sheep::default(); 100]);
    assert_eq!(world.changes(&mut cursor).changed::<Place>().count(), 100);

    world.set(sheep[3], Place { x: 1.0, y: 0.0 }).unwrap();
    world.set(sheep[4], Place::default()).unwrap();
    world.skip_blending(sheep[3]).unwrap();
    world.move_to(sheep[5], Mode::Idle).unwrap();
    world.move_to(sheep[6], Mode::Stunned).unwrap();
    world.despawn(sheep[7]).unwrap();
    let brief = world.spawn(Rock::default());
    world.despawn(brief).unwrap();

    let changes = world.changes(&mut cursor);
    assert_eq!((changes.appeared(), changes.gone()), (&[][..], &[sheep[7].entity()][..]));
    assert_eq!(Vec::from_iter(changes.changed::<Place>().map(|(entity, _)| entity)), [sheep[3]]);
    assert_eq!(Vec::from_iter(changes.teleported()), [sheep[3]]);
    assert_eq!(Vec::from_iter(changes.moved()), [sheep[6]]);
    assert_eq!(changes.changed::<Name>().count() + changes.removed::<Shield>().count(), 0);
    assert_eq!(world.changes(&mut cursor).changed::<Place>().count(), 0);
}

#[test]
fn a_handle_that_a_restore_gives_out_again_is_another_entity() {
    let (mut world, mut cursor) = (World::default(), Cursor::new());
    let stays = world.spawn(Sheep::default()).entity();
    let snapshot = world.snapshot();
    let undone = world.spawn(Sheep::default()).entity();
    assert_eq!(world.changes(&mut cursor).appeared(), [stays, undone]);

    world.restore(&snapshot);
    assert_eq!(world.spawn(Sheep::default()), undone);
    let changes = world.changes(&mut cursor);
    assert_eq!((changes.gone(), changes.appeared()), (&[undone][..], &[undone][..]));

    let mut other = World::default();
    let stranger = other.spawn(Rock::default()).entity();
    let changes = other.changes(&mut cursor);
    assert_eq!((changes.gone(), changes.appeared()), (&[stays, undone][..], &[stranger][..]));

    // The first entity of each world has the same handle.
    other.restore(&snapshot);
    let changes = other.changes(&mut cursor);
    assert_eq!((changes.gone(), changes.appeared()), (&[stranger][..], &[stranger][..]));
}
