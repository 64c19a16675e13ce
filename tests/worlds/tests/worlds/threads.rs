//! Threads change nothing that a game can see.

use ecs::*;
use ecsgen_runtime::Threading;

pub mod ecs {
    ecsgen_runtime::include_schema!("threads");
}

#[inline(always)]
pub fn tire(mut e: tire::Row, cx: &mut tire::Context) {
    e.energy.0 += cx.rng.f32().sqrt();
    if e.energy.0 > 3.5 {
        e.despawn();
    } else if cx.rng.chance(0.1) {
        e.move_to(Work::Busy);
    }
}

pub fn gamble(e: gamble::Chunk, cx: &mut gamble::Context) {
    e.luck.iter_mut().for_each(|luck| luck.0 ^= cx.rng.u64());
}

#[inline(always)]
pub fn approach(e: approach::Pair, _: &mut approach::Context) {
    e.source.position.x += (e.target.scent.0 - e.source.position.x) * 0.3;
}

pub fn buzz(mut e: buzz::Row, cx: &mut buzz::Context) {
    if cx.rng.chance(0.2) {
        e.story.push('z');
        cx.buzz.send(Buzz(e.entity()));
        cx.commands.insert(e.entity(), Tired);
        if let Some(flower) = cx.flowers.nth(cx.rng.below(4)) {
            cx.commands.link(e.entity(), Visits, flower.id());
        }
    }
}

pub fn hatch(cx: &mut hatch::Context) {
    (0..50).for_each(|_| _ = cx.commands.spawn(Bee::default()));
}

pub fn bloom(cx: &mut bloom::Context) {
    cx.commands.spawn(Flower { scent: Scent(cx.rng.f32()) });
}

pub fn hear(cx: &mut hear::Context) {
    cx.heard.extend(cx.buzz.iter().map(|buzz| buzz.0));
}

pub fn notice(e: notice::Row, cx: &mut notice::Context) {
    cx.moved.push(e.entity());
}

/// Every value in row order, every list of sources, and all that readers saw. Floats print in full.
fn outcome(threads: usize, threading: Threading, seed: u64) -> Vec<String> {
    let play = || {
        let mut world = World::default();
        world.set_seed(seed);
        world.set_threading(threading);
        world.spawn_batch(vec![Bee::default(); 10_000]);
        (0..6).for_each(|_| world.tick());
        assert!((1000..9000).contains(&world.len()) && world.relation::<Visits>().len() > 100);
        let line = |entity| format!("{} {:?}", world.dump(entity), Vec::from_iter(world.sources::<Visits>(entity)));
        let seen = format!("{:?} {:?}", world.resources.heard, world.resources.moved);
        world.entities().map(line).chain([seen]).collect()
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play)
}

#[test]
fn one_two_and_eight_threads_give_the_same_bits() {
    let alone = outcome(1, Threading::Never, 5);
    for (threads, threading) in
        [(1, Threading::Always), (2, Threading::Always), (8, Threading::Always), (2, Threading::Auto)]
    {
        assert!(outcome(threads, threading, 5) == alone, "{threads} threads, {threading:?}");
    }
    assert!(outcome(1, Threading::Never, 6) != alone);
}

#[test]
fn the_plan_has_waves_and_splits_every_parallel_system() {
    assert!(include_str!(concat!(env!("OUT_DIR"), "/ecsgen/threads/schedule.rs")).contains("side_by_side"));
    assert_eq!(include_str!(concat!(env!("OUT_DIR"), "/ecsgen/threads/systems.rs")).matches(".split::<").count(), 4);
}
