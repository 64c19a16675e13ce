//! `near` pairs, their order and their offsets are those of a double loop, at each vector level.
//!
//! Coordinates and radii are sixteenths, so that the double loop's arithmetic is exact.

use std::collections::BTreeSet;

use ecs::*;
use ecsgen_runtime::Threading;
use ecsgen_runtime::simd::{self, Level};
use fastrand::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("neighbours");
}

#[inline(always)]
fn note(met: &mut Met, target: u32, [x, y, z]: [f32; 3]) {
    met.count += 1;
    let pair = target.wrapping_mul(0x9E37_79B9) ^ (x + y * 3.0 + z * 7.0 + 0.0).to_bits();
    met.hash = met.hash.wrapping_mul(31).wrapping_add(pair);
    met.sum = met.sum.wrapping_add(pair);
}

mod systems {
    use super::ecs::*;
    use super::note;

    macro_rules! noting {
        ($($name:ident: |$e:ident| $offset:expr;)*) => {$(
            #[inline(always)]
            pub fn $name($e: $name::Pair, _: &mut $name::Context) {
                note($e.source.met, $e.target.entity().index(), $offset);
            }
        )*};
    }

    noting! {
        flat: |e| [0.0; 3];
        wrapped: |e| [e.offset[0], e.offset[1], 0.0];
        perching: |e| [e.offset[0], e.offset[1], 0.0];
        tiled: |e| e.offset.map(|it| it as f32);
        seeing: |e| [e.offset[0], e.offset[1], 0.0];
        noticing: |e| [0.0; 3];
        touching: |e| [0.0; 3];
    }
}

/// An entity, in table order.
#[derive(Clone, Copy)]
struct Thing {
    index: u32,
    is_bird: bool,
    at: [f64; 3],
    tile: [f64; 3],
    sight: f64,
    radius: f64,
}

/// The size of the world, the side of the square about the origin that things are in, the sight, and how many there are.
const SKIES: &[([f64; 2], f64, f32, usize)] = &[
    ([20.0, 12.5], 40.0, 1.5, 300),
    ([30.0, 30.0], 30.0, 1.0, 450),
    ([150.0, 150.0], 150.0, 1.0, 400),
    ([4096.0, 1024.0], 14.0, 1.0, 400),
    ([3.0, 40.0], 50.0, 2.5, 120),
    ([2.0, 2.0], 9.0, 1.0, 40),
    ([5.0, 3.5], 9.0, 1.0, 200),
    ([60.0, 50.0], 60.0, 1.0, 400),
    ([16.0, 0.0], 24.0, 2.0, 200),
    ([-1.0, f64::NAN], 12.0, 1.0, 200),
    ([8.0, 8.0], 2.0, 0.0, 100),
    ([8.0, 8.0], 8.0, f32::INFINITY, 30),
    ([8.0, 8.0], 8.0, -1.0, 30),
];

fn populate(world: &mut World, rng: &mut Rng, side: f64, count: usize) -> Vec<Thing> {
    let sixteenths = |rng: &mut Rng, most: f64| (rng.f64() * most * 16.0).floor() / 16.0;
    let is_tame = rng.bool();
    // Where most are tiny and the world is sparse, the rest search coarser grids.
    let usual = *rng.choice(&[1.0, 1.0, 0.125, 0.0]).unwrap();
    let radius = |rng: &mut Rng| match rng.u8(if is_tame { 7 } else { 0 }..100) {
        0 => f64::NAN,
        1 => f64::INFINITY,
        2 => -0.5,
        3..8 => sixteenths(rng, side),
        8..35 if usual < 1.0 => sixteenths(rng, side / 8.0),
        _ => sixteenths(rng, usual),
    };
    let strays = rng.bool();
    Vec::from_iter((0..count).map(|serial| {
        let [x, y] = [(); 2].map(|()| sixteenths(rng, side) - side / 2.0);
        let x = if strays && serial % 97 == 5 { f64::NAN } else { x };
        let (at, tile) = (At { x: x as f32, y: y as f32 }, Tile([rng.i16(-20..20), rng.i16(-3..3), rng.i16(-9..9)]));
        let (sight, body) = (radius(rng), Body { radius: radius(rng), is_solid: true });
        let is_bird = serial < count * 3 / 4;
        let index = match is_bird {
            true => world.spawn(Bird { at, tile, sight: Sight(sight as f32), body, met: Met::default() }).index(),
            false => world.spawn(Post { at, tile, body }).index(),
        };
        Thing { index, is_bird, at: [x, y, 0.0], tile: tile.0.map(f64::from), sight, radius: body.radius }
    }))
}

fn double_loop(system: System, things: &[Thing], sky: &Sky) -> Vec<Met> {
    let size = match system {
        System::Wrapped | System::Perching | System::Seeing => [sky.size[0], sky.size[1], 0.0],
        System::Tiled => [12.0, 0.0, 7.0],
        _ => [0.0; 3],
    };
    let place = |thing: &Thing| -> [f64; 3] {
        let point = if system == System::Tiled { thing.tile } else { thing.at };
        std::array::from_fn(|axis| if size[axis] > 0.0 { point[axis].rem_euclid(size[axis]) } else { point[axis] })
    };
    let places = Vec::from_iter(things.iter().map(place));
    let offset = |from: usize, to: usize| {
        let direct = [0, 1, 2].map(|axis| (places[to][axis] - places[from][axis], size[axis]));
        direct.map(|(way, size)| if size > 0.0 && way.abs() > size / 2.0 { way - size.copysign(way) } else { way })
    };
    let pairs = |source: usize, target: usize| {
        let (a, b) = (&things[source], &things[target]);
        let radius = match system {
            System::Seeing => a.sight + b.radius,
            System::Noticing => a.sight,
            System::Touching => a.radius + b.radius,
            _ => sky.sight.into(),
        };
        let [x, y, z] = offset(source, target);
        let is_listed = a.is_bird && source != target && !(system == System::Perching && b.is_bird);
        is_listed && radius >= 0.0 && x * x + y * y + z * z <= radius * radius
    };
    let is_unordered = matches!(system, System::Tiled | System::Noticing | System::Touching);
    let per_unit = if sky.sight > 0.0 { 1.0 / f64::from(sky.sight) } else { 1.0 };
    let cell = |&target: &usize| [2, 1, 0].map(|axis| (places[target][axis] * per_unit).round_ties_even() as i64);
    let meet = |source: usize| {
        let is_new = |target: usize| !(is_unordered && target < source && pairs(target, source));
        let mut targets = Vec::from_iter((0..things.len()).filter(|&target| pairs(source, target) && is_new(target)));
        targets.sort_by_key(cell);
        let has_offset = !matches!(system, System::Flat | System::Noticing | System::Touching);
        let mut met = Met::default();
        for target in targets {
            let offset = if has_offset { offset(source, target).map(|it| it as f32) } else { [0.0; 3] };
            note(&mut met, things[target].index, offset);
        }
        met
    };
    (0..things.len()).filter(|&source| things[source].is_bird).map(meet).collect()
}

#[test]
fn near_pairs_are_those_of_a_double_loop() {
    let levels = BTreeSet::from([Level::Baseline, Level::Avx2, Level::Avx512].map(simd::cap));
    let mut idle = BTreeSet::from_iter(System::ALL.iter().map(|system| system.name()));
    for seed in 0..if cfg!(debug_assertions) { 1 } else { 12 } {
        let (mut rng, mut world) = (Rng::with_seed(seed), World::default());
        for &(size, side, sight, count) in SKIES {
            // One world for all, so that each search starts with the lists of the one before.
            Vec::from_iter(world.each::<At>().map(|(entity, _)| entity))
                .into_iter()
                .for_each(|it| _ = world.despawn(it));
            let sky = Sky { size, sight };
            world.resources.sky = sky;
            let things = populate(&mut world, &mut rng, side, count);
            for &system in System::ALL {
                let mut expected = double_loop(system, &things, &sky);
                if expected.iter().any(|met| met.count > 1) {
                    idle.remove(system.name());
                }
                for &level in &levels {
                    simd::cap(level);
                    world.set_threading(if rng.bool() { Threading::Always } else { Threading::Never });
                    world.run_alone(system);
                    let met = Vec::from_iter(world.each::<Met>().map(|(entity, met)| (entity, *met)));
                    // With radii the order is not stated, but is the same at every level.
                    if level == Level::Baseline
                        && matches!(system, System::Seeing | System::Noticing | System::Touching)
                    {
                        expected.iter_mut().zip(&met).for_each(|(expected, (_, met))| expected.hash = met.hash);
                    }
                    assert!(met.iter().map(|it| &it.1).eq(&expected), "{system:?}, {level:?}, seed {seed}, {sky:?}");
                    met.into_iter().for_each(|(entity, _)| _ = world.set(entity, Met::default()));
                }
            }
        }
    }
    assert!(idle.is_empty(), "{idle:?} met nobody");
}
