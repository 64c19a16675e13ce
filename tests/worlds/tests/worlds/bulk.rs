//! Work on many rows at once gives what work on one at a time would.

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("bulk");
}

pub fn greet(e: greet::Row, cx: &mut greet::Context) {
    cx.added.push(e.number.0);
}

/// Bees that are numbered from 1000 ask for something.
#[inline(always)]
pub fn measure(mut e: measure::Pair, _: &mut measure::Context) {
    e.source.reach.0 = e.target.position.x;
    match e.source.number.0 {
        1000.. if e.source.number.0.is_multiple_of(31) => e.source.despawn(),
        1000.. if e.source.number.0.is_multiple_of(37) => e.source.move_to(Job::Busy),
        _ => {}
    }
}

fn bee(number: u32) -> Bee {
    let position = Position { x: number as f32, y: 1.0 };
    let load = Load { pollen: number * 2, nectar: 0.5 };
    Bee { position, load, number: Number(number), name: Name(number.to_string()), reach: Reach(-1.0) }
}

fn hive(number: u32) -> Hive {
    Hive { position: Position { x: number as f32, y: 0.0 } }
}

/// Bees from 100 on, with a `size_hint` that may be wrong.
struct Claiming(std::ops::Range<u32>, usize);

impl Iterator for Claiming {
    type Item = Bee;

    fn next(&mut self) -> Option<Bee> {
        self.0.next().map(bee)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, None)
    }
}

/// It has free handles, and rows that held a bee with a hive when `measure` last ran.
fn used_world() -> World {
    let mut world = World::default();
    let home = world.spawn(hive(5));
    let bees = Vec::from_iter((0..20).map(|number| world.spawn(bee(number).linked(LivesIn, home)).unwrap()));
    world.tick();
    world.despawn_batch(bees.into_iter().step_by(3)).unwrap();
    world
}

#[test]
fn a_batch_of_spawns_ends_as_single_spawns_do_whatever_its_size_hint() {
    for (count, claimed) in [(0, 0), (3, 3), (7, 7), (300, 300), (30, 0), (30, 10), (4, 50), (30, 50)] {
        let (mut batched, mut single) = (used_world(), used_world());
        let ids = batched.spawn_batch(Claiming(100..100 + count, claimed));
        assert_eq!(ids, Vec::from_iter((100..100 + count).map(|number| single.spawn(bee(number)))));
        for (&id, number) in ids.iter().zip(100..) {
            assert_eq!(batched.blended::<Position>(id), Some(bee(number).position));
        }
        for world in [&mut batched, &mut single] {
            world.spawn(bee(99).in_state(Mood::Wild));
            world.tick();
        }
        assert!(batched.entities().eq(single.entities()));
        assert_eq!(batched.resources.added, single.resources.added);
        assert_eq!(batched.checksum(), single.checksum(), "{count} claiming to be {claimed}");
        assert!(
            ids.iter().all(|&id| batched.get::<Reach>(id).as_deref().copied() == Some(Reach(-1.0))),
            "none of them has a hive"
        );
    }
}

#[test]
fn every_target_has_its_own_groups_whether_targets_are_dense_or_sparse() {
    for (hives, bees) in [(3, 500), (200, 500), (5000, 40)] {
        let mut world = World::default();
        let mut rng = world.rng();
        let hives = world.spawn_batch((0..hives).map(hive));
        let bees = world.spawn_batch((0..bees).map(bee));
        for _ in 0..6 {
            for &bee in &bees {
                match rng.below(6) {
                    0 => _ = world.unlink_all::<LivesIn>(bee).unwrap(),
                    1 => world.move_to(bee, Job::ALL[rng.below(2)]).unwrap(),
                    2 | 3 => world.link(bee, LivesIn, hives[rng.below(hives.len())]).unwrap(),
                    _ => {}
                }
            }
            world.regroup();
            for &hive in &hives {
                let groups = Vec::from_iter(world.groups::<LivesIn>(hive));
                let numbers = groups.iter().flat_map(|group| group.values::<Number>());
                let mut members = Vec::from_iter(numbers.map(|number| bees[number.0 as usize]));
                assert!(groups.len() <= 2, "one for each table");
                assert!(groups.iter().flat_map(|group| group.sources()).eq(members.iter().copied()));
                let mut sources = Vec::from_iter(world.sources::<LivesIn>(hive));
                members.sort();
                sources.sort();
                assert_eq!(members, sources);
            }
        }
    }
}

#[test]
fn a_group_gives_its_columns_as_slices() {
    let mut world = World::default();
    let hives = world.spawn_batch((0..2).map(hive));
    world.spawn_batch((0..6).map(|number| bee(number).linked(LivesIn, hives[number as usize % 2]))).unwrap();
    world.regroup();
    let [group] = &Vec::from_iter(world.groups::<LivesIn>(hives[1]))[..] else { panic!("not one group") };
    // Bees 3 and 5 were in place, and 1 took the row that 4 left.
    assert_eq!(group.columns::<Number>().unwrap(), [3, 1, 5].map(Number).as_slice());
    assert_eq!(group.columns::<Load>(), Some((&[6, 2, 10][..], &[0.5; 3][..])));
}

#[test]
fn a_vector_loop_passes_on_every_request_and_keeps_none() {
    let mut world = World::default();
    let home = world.spawn(hive(5));
    let numbers = 1000..10_001;
    let bees = world.spawn_batch(numbers.clone().map(|number| bee(number).linked(LivesIn, home))).unwrap();
    for _ in 0..2 {
        world.tick();
        for (&id, number) in bees.iter().zip(numbers.clone()) {
            let job = if number % 37 == 0 { Job::Busy } else { Job::Idle };
            assert_eq!(world.state::<Job>(id), (number % 31 != 0).then_some(job), "bee {number}");
        }
    }
}
