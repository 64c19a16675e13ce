//! `sum`, `min` and `max` give the right totals, with the same bits however they are run.

use ecs::*;
use ecsgen_runtime::{Rng, Threading, simd};
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("folds");
}

#[inline(always)]
pub fn weigh(e: weigh::Row, cx: &mut weigh::Context) {
    cx.serial.0 += e.mass.0;
}

#[inline(always)]
pub fn weigh_on_threads(e: weigh_on_threads::Row, cx: &mut weigh_on_threads::Context) {
    cx.shared.0 += e.mass.0;
}

#[inline(always)]
pub fn survey(e: survey::Row, cx: &mut survey::Context) {
    cx.census.wild += 1;
    cx.census.centre += e.spot.0;
    (cx.lowest.0, cx.highest.0) = (e.spot.0, e.spot.0);
}

pub fn spell(e: spell::Row, cx: &mut spell::Context) {
    assert_eq!(cx.letters.0, 0, "a call sees only its own share");
    cx.letters.0 += e.name.len();
}

#[inline(always)]
pub fn attract(e: attract::Pair, cx: &mut attract::Context) {
    cx.pull.0 += f64::from(e.source.mass.0 * e.target.mass.0);
}

#[inline(always)]
pub fn count(e: count::Chunk, cx: &mut count::Context) {
    cx.rows.0 += e.len() as u64;
}

/// Every third rock is wild, every fifth orbits and every seventh has a name.
fn rocks(count: usize) -> (World, Vec<(f32, Vec2)>) {
    let (mut world, mut rng) = (World::default(), Rng::new(count as u64));
    let sun = world.spawn(Sun { mass: Mass(2.0) });
    let values = Vec::from_iter((0..count).map(|_| (rng.f32() * 1000.0, Vec2::new(rng.f32() + 1.0, -rng.f32() - 1.0))));
    for (number, &(mass, spot)) in values.iter().enumerate() {
        let mood = if number % 3 == 0 { Mood::Wild } else { Mood::Calm };
        let rock = world.spawn(Rock { mass: Mass(mass), spot: Spot(spot) }.in_state(mood));
        if number % 5 == 0 {
            world.link(rock, Orbits, sun).unwrap();
        }
        if number % 7 == 0 {
            world.insert(rock, Name("abc".into())).unwrap();
        }
    }
    (world.resources.lowest.0, world.resources.highest.0) = (Vec2::splat(5.0), Vec2::splat(-5.0));
    (world, values)
}

#[test]
fn shares_are_folded_into_what_the_resource_held() {
    for count in [0, 1, 31, 32, 100, 10_000] {
        let (mut world, values) = rocks(count);
        world.tick();
        world.tick();
        let Resources { serial, census, lowest, highest, letters, pull, rows, .. } = world.resources;
        let is_near = |found: f64, expected: f64| (found - 2.0 * expected).abs() <= expected.abs() * 1e-5;
        let masses = |step| values.iter().step_by(step).map(|it| f64::from(it.0)).sum::<f64>();
        assert!(is_near(serial.0.into(), masses(1) + 2.0) && is_near(pull.0, masses(5) * 2.0), "{count} rocks");
        let spots = || values.iter().step_by(3).map(|it| it.1);
        assert!(is_near(census.centre.y.into(), spots().map(|spot| f64::from(spot.y)).sum()));
        assert_eq!(lowest.0, spots().fold(Vec2::splat(5.0), Vec2::min));
        assert_eq!(highest.0, spots().fold(Vec2::splat(-5.0), Vec2::max));
        assert_eq!((census.wild as usize, letters.0), (2 * count.div_ceil(3), 6 * count.div_ceil(7)));
        assert_eq!(rows.0, 2 * (count as u64 + 1));
    }
}

#[test]
fn totals_have_the_same_bits_at_every_level_and_on_any_number_of_threads() {
    let totals = |threading, threads, level| {
        let (mut world, pool) =
            (rocks(20_000).0, rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        world.set_threading(threading);
        simd::cap(level);
        pool.install(|| world.tick());
        assert_eq!(world.resources.serial.0, world.resources.shared.0);
        world.resources
    };
    let expected = totals(Threading::Never, 1, simd::Level::Baseline);
    for (threads, level) in [(2, simd::Level::Baseline), (3, simd::Level::Avx2), (7, simd::Level::Avx512)] {
        assert_eq!(totals(Threading::Always, threads, level), expected);
        assert_eq!(totals(Threading::Auto, threads, level), expected);
    }
}

#[test]
fn a_share_that_is_nan_moves_no_extreme() {
    let mut world = rocks(0).0;
    for spot in [Vec2::NAN, Vec2::ONE, Vec2::NAN] {
        world.spawn(Rock { mass: Mass(0.0), spot: Spot(spot) }.in_state(Mood::Wild));
    }
    world.tick();
    assert_eq!((world.resources.lowest.0, world.resources.highest.0), (Vec2::ONE, Vec2::ONE));
}
