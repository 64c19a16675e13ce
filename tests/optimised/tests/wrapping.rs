//! A query with `wrap` finds what a scan finds, as its entities move and the world changes size.
//!
//! Coordinates and radii are sixteenths, so that the scan's arithmetic is exact.

use ecs::*;
use ecsgen_runtime::Entity;
use fastrand::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("wrapping");
}

mod systems {
    use super::ecs::*;

    pub fn look(mut e: look::Row, cx: &mut look::Context) {
        e.seen.0 = cx.things.within(e.at, cx.sky.sight).map(|it| it.entity().index()).collect();
    }
}

const SIZES: &[[f64; 2]] = &[[20.0, 12.5], [300.0, 200.0], [3.0, 40.0], [2.0, 2.0], [16.0, 0.0], [-1.0, f64::NAN]];

/// The matches of a query in table order, and the size of their world.
struct Scan {
    things: Vec<(Entity, [f64; 3])>,
    size: [f64; 3],
}

impl Scan {
    fn wrapped(&self, point: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| if self.size[axis] > 0.0 { point[axis].rem_euclid(self.size[axis]) } else { point[axis] })
    }

    fn offset(&self, from: [f64; 3], to: [f64; 3]) -> [f64; 3] {
        let direct = [0, 1, 2].map(|axis| (self.wrapped(to)[axis] - self.wrapped(from)[axis], self.size[axis]));
        direct.map(|(way, size)| if size > 0.0 && way.abs() > size / 2.0 { way - size.copysign(way) } else { way })
    }

    fn square(&self, from: [f64; 3], to: [f64; 3]) -> f64 {
        self.offset(from, to).iter().map(|it| it * it).sum()
    }

    /// Those that pass, by a key and then in table order.
    fn select<K: Ord>(&self, passes: impl Fn([f64; 3]) -> bool, key: impl Fn([f64; 3]) -> K) -> Vec<Entity> {
        let mut found = Vec::from_iter(self.things.iter().filter(|(_, point)| passes(*point)));
        found.sort_by_key(|(_, point)| key(*point));
        found.into_iter().map(|&(entity, _)| entity).collect()
    }

    fn within(&self, centre: [f64; 3], radius: f64) -> Vec<Entity> {
        self.select(|point| self.square(centre, point) <= radius * radius, |_| ())
    }

    fn within_by_cell(&self, centre: [f64; 3], radius: f64, side: f64) -> Vec<Entity> {
        let cell = |point| [2, 1, 0].map(|axis| (self.wrapped(point)[axis] * (1.0 / side)).round_ties_even() as i64);
        self.select(|point| self.square(centre, point) <= radius * radius, cell)
    }

    fn in_box(&self, min: [f64; 3], max: [f64; 3]) -> Vec<Entity> {
        let past_min = |point: [f64; 3]| self.wrapped([0, 1, 2].map(|axis| point[axis] - min[axis]));
        self.select(|point| (0..3).all(|axis| (0.0..=max[axis] - min[axis]).contains(&past_min(point)[axis])), |_| ())
    }

    fn nearest(&self, centre: [f64; 3], count: usize) -> Vec<Entity> {
        self.select(|_| true, |point| self.square(centre, point).to_bits()).into_iter().take(count).collect()
    }
}

fn sixteenths(rng: &mut Rng, most: f32) -> f32 {
    (rng.f32() * most * 16.0).floor() / 16.0
}

fn place(rng: &mut Rng, side: f32) -> At {
    At { x: sixteenths(rng, side) - side / 4.0, y: sixteenths(rng, side) - side / 4.0 }
}

fn tile(rng: &mut Rng) -> Tile {
    Tile([rng.i16(-20..20), rng.i16(-3..3), rng.i16(-9..9)])
}

fn point(at: At) -> [f64; 3] {
    [at.x.into(), at.y.into(), 0.0]
}

macro_rules! handles {
    ($rows:expr) => {
        Vec::from_iter($rows.map(|row| row.entity()))
    };
}

fn check_places(world: &mut World, rng: &mut Rng, side: f32) -> usize {
    let size = [world.resources.sky.size[0], world.resources.sky.size[1], 0.0];
    let things = world.query::<Things>();
    let scan = Scan { things: things.iter().map(|it| (it.entity(), point(*it.at))).collect(), size };
    let mut found = 0;
    for _ in 0..6 {
        let most = if rng.u8(..5) == 0 { side.min(200.0) } else { 3.0 };
        let (at, radius, count) = (place(rng, side), sixteenths(rng, most), rng.usize(1..5));
        let corner = At { x: at.x + radius, y: at.y + sixteenths(rng, most) };
        assert_eq!(handles!(things.within(at, radius)), scan.within(point(at), radius.into()));
        assert_eq!(handles!(things.in_box(at, corner)), scan.in_box(point(at), point(corner)));
        assert_eq!(handles!(things.k_nearest(at, count)), scan.nearest(point(at), count));
        assert_eq!(things.offset(at, corner).map(f64::from), scan.offset(point(at), point(corner))[..2]);
        let mut visited = Vec::new();
        things.for_each_within(at, radius, |row| visited.push(row.entity()));
        assert_eq!(visited, scan.within_by_cell(point(at), radius.into(), 1.5));
        found += visited.len();
    }

    world.resources.sky.sight = 1.25;
    world.tick();
    for &(entity, at) in scan.things.iter().step_by(9) {
        let others = scan.within(at, 1.25).into_iter().filter(|&other| other != entity).map(|other| other.index());
        assert!(world.get::<Seen>(entity).is_none_or(|seen| seen.0 == Vec::from_iter(others)));
    }

    // So many ask for one of a few that they get a tree.
    let mut rare = world.query_mut::<Few>();
    let scan = Scan { things: rare.iter_mut().map(|it| (it.entity(), point(*it.at))).collect(), size };
    for at in [(); 40].map(|()| place(rng, side)) {
        assert_eq!(handles!(rare.k_nearest_mut(at, 2)), scan.nearest(point(at), 2));
    }
    found
}

fn check_tiles(world: &World, rng: &mut Rng) {
    let (tiles, point) = (world.query::<Tiles>(), |tile: Tile| tile.0.map(f64::from));
    let scan = Scan { things: tiles.iter().map(|it| (it.entity(), point(*it.tile))).collect(), size: [12.0, 0.0, 7.0] };
    let (at, radius) = (tile(rng), f64::from(sixteenths(rng, 5.0)));
    let corner = Tile(at.0.map(|it| it + rng.i16(0..13)));
    assert_eq!(handles!(tiles.within(at, radius)), scan.within(point(at), radius));
    assert_eq!(handles!(tiles.in_box(at, corner)), scan.in_box(point(at), point(corner)));
    assert_eq!(handles!(tiles.k_nearest(at, 3)), scan.nearest(point(at), 3));
    assert_eq!(tiles.offset(at, corner).map(|it| it as f64), scan.offset(point(at), point(corner)));
}

#[test]
fn answers_are_those_of_a_scan() {
    let mut found = 0;
    for seed in 0..if cfg!(debug_assertions) { 3 } else { 30 } {
        let (rng, mut world) = (&mut Rng::with_seed(seed), World::default());
        let side = [30.0, 600.0, 8.0][seed as usize % 3];
        let mut entities = Vec::from_iter((0..400).map(|serial| {
            let (bird, at) = (Bird { at: place(rng, side), tile: tile(rng), seen: Seen::default() }, place(rng, side));
            match serial % 8 {
                0 => world.spawn(bird.with(Rare)).entity(),
                1 if seed % 2 == 0 => world.spawn(Ghost { tile: bird.tile }.with(at)).entity(),
                _ => world.spawn(bird).entity(),
            }
        }));
        for _ in 0..16 {
            if rng.u8(..3) == 0 {
                world.resources.sky.size = *rng.choice(SIZES).unwrap();
            }
            for _ in 0..*rng.choice(&[0, 0, 2, 20, 300]).unwrap() {
                let entity = *rng.choice(&entities).unwrap();
                world.set(entity, place(rng, side)).unwrap();
                world.set(entity, tile(rng)).unwrap();
            }
            if rng.bool() {
                world.despawn(entities.swap_remove(rng.usize(..entities.len()))).unwrap();
            }
            found += check_places(&mut world, rng, side);
            check_tiles(&world, rng);
        }
    }
    assert!(found > 1000, "{found}");
}

#[test]
fn integers_wrap_exactly_at_the_ends_of_their_type() {
    let mut world = World::default();
    let stars = Vec::from_iter((-6..6).map(|it| world.spawn(Star { far: Far([it; 3]) }).entity()));
    world.resources.void.0 = i64::MAX;
    let query = world.query::<Stars>();
    assert_eq!(handles!(query.within(Far([-1; 3]), 2.0)), stars[4..7]);
    assert_eq!(handles!(query.within(Far([-1; 3]), 1e12)), stars);
    assert_eq!(handles!(query.k_nearest(Far([-1; 3]), 3)), [5, 4, 6].map(|it| stars[it]));

    // As floats, the corners of the first box are equal and those of the second are 256 apart.
    world.resources.void.0 = 16;
    let in_box = |min, max| {
        handles!(world.query::<Stars>().in_box(Far([(1_i64 << 60) + min; 3]), Far([(1_i64 << 60) + max; 3])))
    };
    assert_eq!(in_box(0, 20), stars);
    assert_eq!(in_box(127, 129), stars[5..8]);
}
