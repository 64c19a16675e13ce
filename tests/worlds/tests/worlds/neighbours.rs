//! Pair systems without a relation visit the pairs that a double loop finds, in the order that the rules give.

use std::collections::{HashMap, HashSet};

use ecs::*;
use ecsgen_runtime::{Rng, Threading};
use glam::{IVec3, Vec2};

use crate::places::{SCATTERS, is_near, place, radius};

mod ecs {
    ecsgen_runtime::include_schema!("neighbours");
}

#[inline(always)]
pub fn flock(e: flock::Pair, cx: &mut flock::Context) {
    e.source.pull.x = e.source.pull.x * 0.5 + e.target.mass.0;
    cx.total.0 += 1;
    cx.met.send(Met { source: e.source.entity(), target: e.target.entity(), charm: e.target.charm.map(|it| it.0) });
}

pub fn hear(cx: &mut hear::Context) {
    assert!(cx.met.iter().all(|met| met.charm == Some(met.target.index()).filter(|index| index % 3 == 0)));
    cx.log.extend(cx.met.iter().map(|met| (met.source, met.target)));
}

#[inline(always)]
pub fn huddle(mut e: huddle::Pair, cx: &mut huddle::Context) {
    e.source.pull.y = e.source.pull.y * 0.5 + e.target.mass.0 + e.source.charm.map_or(0.0, |charm| charm.0 as f32);
    cx.total.0 += 1;
    if is_rare(e.source.entity(), e.target.entity()) {
        cx.met.send(Met { source: e.source.entity(), target: e.target.entity(), charm: None });
    }
    if is_rare(e.target.entity(), e.source.entity()) {
        e.target.move_to(Heat::Warm);
    }
}

#[inline(always)]
fn is_rare(a: Entity, b: Entity) -> bool {
    a.index().is_multiple_of(13) && b.index().is_multiple_of(7)
}

#[inline(always)]
pub fn tally(_: tally::Pair, cx: &mut tally::Context) {
    cx.count.0 += 1;
}

pub fn overhear(cx: &mut overhear::Context) {
    cx.log.extend(cx.met.iter().map(|met| (met.source, met.target)));
}

#[inline(always)]
pub fn feel(e: feel::Row, cx: &mut feel::Context) {
    cx.felt.push(e.entity());
}

pub fn meet(mut e: meet::Pair, cx: &mut meet::Context) {
    e.source.diary.push('s');
    e.target.diary.push('t');
    cx.log.push((e.source.entity(), e.target.entity()));
}

pub fn shove(e: shove::Pair, cx: &mut shove::Context) {
    e.source.position.x -= 100.0;
    e.target.position.x += 100.0;
    cx.log.push((e.source.entity(), e.target.entity()));
}

pub fn shoot(mut e: shoot::Pair, _: &mut shoot::Context) {
    e.source.position.x += 50.0;
    e.source.despawn();
    e.target.mass.0 -= 1.0;
    e.target.move_to(Heat::Hot);
}

#[inline(always)]
fn gravity(from: Vec2, to: Vec2, mass: f32) -> Vec2 {
    (to - from) * (mass / (from.distance_squared(to) + 0.1).sqrt())
}

#[inline(always)]
pub fn attract(e: attract::Pair, _: &mut attract::Context) {
    let pull = gravity(e.source.position.0, e.target.position.0, e.target.mass.0);
    e.source.pull.x += pull.x;
    e.source.pull.y += pull.y;
}

pub fn greet(mut e: greet::Pair, cx: &mut greet::Context) {
    assert!(!cx.posts.contains(e.source.entity()));
    e.source.diary.push('s');
    e.target.diary.push('t');
    cx.log.push((e.source.entity(), e.target.entity()));
}

#[inline(always)]
pub fn ignite(mut e: ignite::Pair, _: &mut ignite::Context) {
    if e.source.position.x > e.target.position.x {
        e.source.move_to(if e.target.mass.0 > 1.0 { Heat::Hot } else { Heat::Warm });
    }
    if e.source.position.y > e.target.position.y {
        e.target.despawn();
    }
}

pub fn adjoin(e: adjoin::Pair, cx: &mut adjoin::Context) {
    cx.log.push((e.source.entity(), e.target.entity()));
}

pub fn notice(e: notice::Pair, cx: &mut notice::Context) {
    cx.log.push((e.source.entity(), e.target.entity()));
}

type Pairs = Vec<(Entity, Entity)>;

fn aviary(rng: &mut Rng, scatter: usize, count: usize) -> World {
    let mut world = World::default();
    for _ in 0..count {
        let (position, mass) = (Position(place(rng, scatter)), Mass(rng.range(1.0..9.0)));
        let entity = match rng.below(4) {
            0 => world.spawn(Dart { position, ..Dart::default() }).entity(),
            1 => world.spawn(Post { position, mass, ..Post::default() }).entity(),
            _ => world.spawn(Bird { position, mass, ..Bird::default() }).entity(),
        };
        _ = rng.chance(0.2).then(|| world.insert(entity, Shy));
        _ = rng.chance(0.2).then(|| world.move_to(entity, Heat::Hot));
    }
    Vec::from_iter(world.entities()).into_iter().step_by(11).for_each(|entity| world.despawn(entity).unwrap());
    world
}

fn position(world: &World, entity: Entity) -> Vec2 {
    world.get::<Position>(entity).unwrap().0
}

/// By source in table order, and then by the target's cell and table order.
fn near_pairs(world: &World, within: f32, is_pair: impl Fn(Entity, Entity) -> bool) -> Pairs {
    let per_unit = if within > 0.0 { (1.0 / f64::from(within)).max(f64::MIN_POSITIVE) } else { 1.0 };
    let cell = |it: f32| (f64::from(it) * per_unit).clamp(-2_f64.powi(50), 2_f64.powi(50)).round_ties_even() as i64;
    let sources = Vec::from_iter(world.each::<Position>().map(|(entity, at)| (entity, at.0)));
    let mut targets = sources.clone();
    targets.sort_by_key(|(_, at)| (cell(at.y), cell(at.x)));
    let pairs = sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)));
    let near = pairs.filter(|(a, b)| a.0 != b.0 && is_near(a.1, b.1, within) && is_pair(a.0, b.0));
    near.map(|(source, target)| (source.0, target.0)).collect()
}

fn is_greeting(world: &World, source: Entity, target: Entity) -> bool {
    world.has::<Diary>(source) && !world.has::<Shy>(source) && world.id::<Bird>(target).is_some()
}

/// Leaves out the later of two pairs that mirror each other.
fn once(world: &World, is_pair: impl Fn(Entity, Entity) -> bool) -> impl Fn(Entity, Entity) -> bool {
    let ranks = HashMap::<_, _>::from_iter(world.entities().zip(0..));
    move |source, target| is_pair(source, target) && (ranks[&source] < ranks[&target] || !is_pair(target, source))
}

fn run(world: &mut World, stage: Stage) -> Pairs {
    world.run_stage(stage);
    std::mem::take(&mut world.resources.log.0)
}

fn assert_diaries(world: &World, pairs: &Pairs) {
    for (entity, diary) in world.each::<Diary>() {
        let parts = pairs.iter().flat_map(|&(source, target)| [(source, 's'), (target, 't')]);
        assert_eq!(diary.0, String::from_iter(parts.filter(|part| part.0 == entity).map(|part| part.1)));
    }
}

#[test]
fn near_pairs_are_those_of_a_double_loop() {
    let (mut rng, mut total) = (Rng::new(1), 0);
    for round in 0..12 * SCATTERS {
        let mut world = aviary(&mut rng, round % SCATTERS, [0, 3, 60, 150][round % 4]);
        world.set_threading(if round % 2 == 0 { Threading::Never } else { Threading::Always });
        let charmed = Vec::from_iter(world.entities().filter(|entity| entity.index() % 3 == 0));
        charmed.into_iter().for_each(|it| _ = world.insert(it, Charm(it.index())).or_else(|_| world.despawn(it)));
        let within = radius(&mut rng);
        world.resources.settings.sight = within;

        let is_pair = |a, b| world.has::<Pull>(a) && world.has::<Mass>(b) && !world.has::<Shy>(b);
        let expected = near_pairs(&world, within, is_pair);
        assert_eq!(run(&mut world, Stage::Flock), expected, "round {round}, within {within}");
        assert_eq!(world.resources.total.0, expected.len() as u64);
        for (entity, pull) in world.each::<Pull>() {
            let masses = expected.iter().filter(|pair| pair.0 == entity).map(|it| world.get::<Mass>(it.1).unwrap().0);
            assert_eq!(pull.x, masses.fold(0.0, |pull, mass| pull * 0.5 + mass));
        }

        let expected = near_pairs(&world, within, once(&world, |a, b| is_greeting(&world, a, b)));
        assert_eq!(run(&mut world, Stage::Meet), expected);
        assert_diaries(&world, &expected);

        // The pairs are those of the places at the start, though each pair moves both its ends away.
        let expected = near_pairs(&world, 2.0, once(&world, |_, _| true));
        assert_eq!(run(&mut world, Stage::Shove), expected);
        total += expected.len();
    }
    assert!(total > 10_000);
}

#[test]
fn packs_of_sources_change_nothing_but_speed() {
    let mut rng = Rng::new(6);
    for round in 0..2 * SCATTERS {
        let mut world = aviary(&mut rng, round % SCATTERS, 400);
        world.set_threading(if round < SCATTERS { Threading::Never } else { Threading::Always });
        Vec::from_iter(world.ids::<Bird>().step_by(3)).into_iter().for_each(|it| world.insert(it, Charm(2)).unwrap());
        world.resources.settings.sight = -1.0;
        world.run_stage(Stage::Huddle);
        let within = [3.0, 70.0][round % 2];
        (world.resources.settings.sight, world.resources.felt.0) = (within, Vec::new());

        let is_source = |it| world.has::<Pull>(it) && world.state::<Heat>(it) != Some(Heat::Hot);
        let pairs = near_pairs(&world, within, |a, b| is_source(a) && world.id::<Bird>(b).is_some());
        let count = near_pairs(&world, within, |_, _| true).len() / 2;
        let heard = run(&mut world, Stage::Huddle);
        assert!(heard.iter().eq(pairs.iter().filter(|pair| is_rare(pair.0, pair.1))));
        assert_eq!((world.resources.total.0 as usize, world.resources.count.0 as usize), (pairs.len(), count));
        let mut sources = Vec::new();
        for own in pairs.chunk_by(|a, b| a.0 == b.0) {
            let charm = world.get::<Charm>(own[0].0).map_or(0.0, |charm| charm.0 as f32);
            let masses = own.iter().map(|pair| world.get::<Mass>(pair.1).unwrap().0);
            let pull = masses.fold(0.0, |pull, mass| pull * 0.5 + mass + charm);
            assert_eq!(world.get::<Pull>(own[0].0).unwrap().y, pull);
            sources.push(own[0].0);
        }
        assert_eq!(world.resources.felt.0, sources);
        let warmed = HashSet::from_iter(pairs.iter().filter(|it| is_rare(it.1, it.0)).map(|it| it.1));
        assert_eq!(warmed, world.entities().filter(|&it| world.state(it) == Some(Heat::Warm)).collect::<HashSet<_>>());
    }
}

#[test]
fn a_dart_hits_all_in_reach_and_is_despawned_once() {
    let mut world = World::default();
    let at = |x| Position(Vec2::new(x, 0.0));
    let birds = [-1.0, 0.5, 1.5].map(|x| world.spawn(Bird { position: at(x), mass: Mass(5.0), ..Bird::default() }));
    let darts = [0.0, 0.25, 9.0].map(|x| world.spawn(Dart { position: at(x), ..Dart::default() }));
    world.run_stage(Stage::Shoot);
    assert_eq!(birds.map(|bird| world.get::<Mass>(bird).unwrap().0), [4.0, 3.0, 5.0]);
    assert_eq!(birds.map(|bird| world.state::<Heat>(bird) == Some(Heat::Hot)), [true, true, false]);
    assert_eq!(darts.map(|dart| world.contains(dart)), [false, false, true]);
    assert_eq!(world.skipped(System::Shoot).count, 0);
}

#[test]
fn all_pairs_give_the_bits_of_a_double_loop() {
    for threading in [Threading::Never, Threading::Always] {
        let mut world = aviary(&mut Rng::new(2), 0, 700);
        world.set_threading(threading);
        world.run_stage(Stage::Attract);
        let bodies = Vec::from_iter(world.each::<Mass>().map(|(it, mass)| (it, position(&world, it), mass.0)));
        for (source, pull) in world.each::<Pull>() {
            let (from, is_hot) = (position(&world, source), world.state::<Heat>(source) == Some(Heat::Hot));
            let others = bodies.iter().filter(|body| body.0 != source && !is_hot);
            let expected = others.fold(Vec2::ZERO, |sum, &(_, to, mass)| sum + gravity(from, to, mass));
            assert_eq!(Vec2::new(pull.x, pull.y), expected);
        }
    }
}

#[test]
fn all_pairs_go_by_block_of_sources_and_then_by_target() {
    let mut world = aviary(&mut Rng::new(3), 0, 700);
    let (birds, posts) = (world.ids::<Bird>().map(Entity::from), world.ids::<Post>().map(Entity::from));
    let (birds, posts) = (Vec::from_iter(birds), Vec::from_iter(posts));
    let mut expected = Pairs::new();
    for block in birds.chunks(256).chain(posts.chunks(256)) {
        let is_pair = once(&world, |a, b| is_greeting(&world, a, b));
        let pairs = birds.iter().flat_map(|&target| block.iter().map(move |&source| (source, target)));
        expected.extend(pairs.filter(|&(source, target)| source != target && is_pair(source, target)));
    }
    assert!(birds.len() > 256);
    assert!(run(&mut world, Stage::Greet) == expected);
}

#[test]
fn the_last_move_of_a_source_stands_and_both_ends_can_make_requests() {
    let checksums = [Threading::Never, Threading::Always].map(|threading| {
        let mut world = World::default();
        world.set_threading(threading);
        let post = |x, y, mass| Post { position: Position(Vec2::new(x, y)), mass: Mass(mass), ..Post::default() };
        let posts = [post(100.5, -1.0, 1.0), post(300.5, 1.0, 2.0), post(500.5, 1.0, 1.0)].map(|it| world.spawn(it));
        world.spawn_batch((0..600).map(|x| Dart { position: Position(Vec2::new(x as f32, 0.0)), ..Dart::default() }));
        world.run_stage(Stage::Ignite);
        let expected = |x| [Heat::Cold, Heat::Warm, Heat::Hot, Heat::Warm][(x + 99) / 200];
        assert!(world.ids::<Dart>().enumerate().all(|(x, dart)| world.state::<Heat>(dart) == Some(expected(x))));
        assert_eq!(posts.map(|post| world.contains(post)), [false, true, true]);
        world.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn integers_in_three_dimensions_go_by_their_last_axis_first() {
    let (mut world, mut rng) = (World::default(), Rng::new(4));
    for origin in [0, i32::MIN + 3, i32::MAX - 3].repeat(100) {
        let at = IVec3::from([(); 3].map(|()| origin + (rng.below(7) as i32 - 3)));
        world.spawn(Block { voxel: Voxel { kind: 0, at } });
    }
    let sources = Vec::from_iter(world.each::<Voxel>().map(|(entity, voxel)| (entity, voxel.at.as_dvec3())));
    let mut targets = sources.clone();
    targets.sort_by_key(|(_, at)| [at.z, at.y, at.x].map(|it| (it * (1.0 / 1.5)).round_ties_even() as i64));
    let pairs = sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)));
    let near = pairs.filter(|(a, b)| a.0 != b.0 && a.1.distance(b.1) <= 1.5).map(|(a, b)| (a.0, b.0));
    let expected = Pairs::from_iter(near);
    assert!(expected.len() > 1000);
    assert_eq!(run(&mut world, Stage::Adjoin), expected);
}

#[test]
fn a_watch_selects_sources_and_a_restore_keeps_the_order() {
    let mut world = aviary(&mut Rng::new(5), 0, 200);
    let snapshot = world.snapshot();
    let first = run(&mut world, Stage::Notice);
    assert_eq!(first, near_pairs(&world, 2.0, |source, _| world.has::<Mass>(source)));
    assert_eq!(run(&mut world, Stage::Notice), []);
    world.set(first[0].0, Mass(99.0)).unwrap();
    assert_eq!(run(&mut world, Stage::Notice), near_pairs(&world, 2.0, |source, _| source == first[0].0));
    world.restore(&snapshot);
    assert_eq!(run(&mut world, Stage::Notice), first);
}
