//! Indexed queries give what a scan gives, however their values came to be.

use std::ops::{Bound, RangeBounds};

use ecs::*;
use ecsgen_runtime::{Rng, Threading};
use glam::Vec2;

use crate::places::{SCATTERS, distance_squared, is_near, place, radius};

mod ecs {
    ecsgen_runtime::include_schema!("indexes");
}

#[inline(always)]
pub fn drift(e: drift::Row, cx: &mut drift::Context) {
    e.position.x += if cx.rng.chance(0.1) { 1.0 } else { 0.0 };
}

#[inline(always)]
pub fn roll(e: roll::Row, _: &mut roll::Context) {
    e.position.y -= 0.5;
}

pub fn mirror(e: mirror::Chunk, _: &mut mirror::Context) {
    e.tile.iter_mut().step_by(9).for_each(|tile| tile.x = -tile.x);
}

/// Steps to a free tile, so each answer must have the steps of the rows before.
pub fn walk(e: walk::Row, cx: &mut walk::Context) {
    let next = Tile { x: e.tile.x + 1, ..*e.tile };
    let scanned = cx.on_tile.iter().filter(|other| other.tile == next).map(|other| other.entity());
    assert!(cx.on_tile.with_key(next).map(|other| other.entity()).eq(scanned));
    if cx.on_tile.with_key(next).len() == 0 {
        *e.tile = next;
        cx.walks.0 += 1;
    }
}

/// Its own name is lent out while the index catches up.
pub fn rename(mut e: rename::Row, cx: &mut rename::Context) {
    let namesakes = cx.named.with_key(&*e.name).count();
    assert_eq!(namesakes, cx.named.iter().filter(|other| *other.name == *e.name).count());
    if namesakes > 2 {
        e.name.push('+');
    }
}

pub fn look(e: look::Row, cx: &mut look::Context) {
    e.seen.0 = cx.everything.within(e.position, 2.0).len() as u32;
}

struct Trial {
    world: World,
    rng: Rng,
    scatter: usize,
    snapshot: Snapshot,
}

macro_rules! handles {
    ($rows:expr) => {
        Vec::from_iter($rows.map(|row| row.entity()))
    };
}

impl Trial {
    fn position(&mut self) -> Position {
        Position(place(&mut self.rng, self.scatter))
    }

    fn tile(&mut self) -> Tile {
        Tile { x: self.rng.below(12) as i32 - 6, y: self.rng.below(6) as i32 }
    }

    fn name(&mut self) -> Name {
        Name(format!("unit {}", self.rng.below(20)))
    }

    fn probe(&mut self) -> Probe {
        let at = [(); 3].map(|()| self.rng.u64() as i64 >> (self.rng.below(2) * 3));
        Probe { label: "probe".into(), at }
    }

    fn task(&mut self) -> Task {
        let load = *self.rng.pick(&[-1.0, -0.0, 0.0, 2.5]).unwrap();
        let haul = Job::Haul { load, to: self.rng.chance(0.5).then(|| "mill".into()) };
        Task(self.rng.pick(&[Job::Idle, Job::Guard, haul.clone(), haul]).unwrap().clone())
    }

    fn spawn(&mut self) {
        let (position, tile, name, probe) = (self.position(), self.tile(), self.name(), self.probe());
        match self.rng.below(5) {
            0 => _ = self.world.spawn(Rock { position }),
            1 => _ = self.world.spawn(Drone { position, probe, ..Drone::default() }),
            2 => _ = self.world.spawn_batch([Unit { position, tile, name, ..Unit::default() }]),
            _ => _ = self.world.spawn(Unit { position, tile, name, ..Unit::default() }),
        }
    }

    fn change_one(&mut self) {
        let Some(&entity) = self.rng.pick(&Vec::from_iter(self.world.entities())) else { return self.spawn() };
        let (position, tile, name, probe, task) =
            (self.position(), self.tile(), self.name(), self.probe(), self.task());
        let (world, coin) = (&mut self.world, self.rng.chance(0.5));
        match self.rng.below(19) {
            0..3 => self.spawn(),
            3 | 4 => _ = world.despawn(entity),
            5 => _ = world.set(entity, position),
            6 => _ = world.insert(entity, tile),
            7 => _ = world.insert(entity, name),
            8 => _ = world.insert(entity, probe),
            9 => _ = world.insert(entity, task),
            10 => _ = (world.remove::<Tile>(entity), world.remove::<Task>(entity), world.remove::<Hidden>(entity)),
            11 => _ = world.move_to(entity, if coin { Life::Dead } else { Life::Alive }),
            12 => _ = world.move_to(entity, if coin { Mood::Angry } else { Mood::Calm }),
            13 if coin => _ = world.convert::<Drone>(entity),
            13 => _ = world.convert::<Unit>(entity),
            14 if coin => _ = world.convert::<Rock>(entity),
            14 => _ = world.insert(entity, Hidden),
            15 => _ = world.modify(entity, |it: &mut Position| it.y = position.y),
            16 => _ = world.clone_entity(entity),
            17 => _ = world.set(entity, Glow(1)),
            _ => world.query_mut::<Editable>().k_nearest_mut(position, 2).for_each(|mut row| {
                (row.position.x, *row.name) = (position.y, name.clone());
            }),
        }
    }

    fn change_many(&mut self) {
        let (world, dice) = (&mut self.world, self.rng.below(24));
        match dice {
            0..5 => world.run_stage([Stage::Drift, Stage::Mirror, Stage::Walk, Stage::Rename, Stage::Drift][dice]),
            5 => world.snapshot_into(&mut self.snapshot),
            6 => world.restore(&self.snapshot),
            7 => _ = world.load(&world.save().unwrap()).unwrap(),
            8 => world.each_mut::<Tile>().for_each(|(_, mut tile)| tile.y = 5 - tile.y),
            9 => world.tables_of_mut::<Rock>().for_each(|_, rocks| rocks.position.x[0] = 0.5),
            10 => world.move_batch(Vec::from_iter(world.ids::<Unit>().step_by(7)), Life::Alive).unwrap(),
            11 => {
                world.run_stage(Stage::Look);
                for (entity, seen) in world.each::<Seen>() {
                    let own = world.get::<Position>(entity).unwrap().0;
                    let others = world.each::<Position>().filter(|(it, at)| *it != entity && is_near(own, at.0, 2.0));
                    assert_eq!(seen.0 as usize, others.count());
                }
            }
            _ => {}
        }
    }

    fn check_places(&mut self) {
        let (centre, corner, radius) = (self.position(), self.position(), radius(&mut self.rng));
        let (k, living) = (*self.rng.pick(&[0, 1, 2, 7, 1000]).unwrap(), self.world.query::<Living>());
        let is_in_reach = |at: Position| is_near(at.0, centre.0, radius);
        assert_eq!(
            handles!(living.within(centre, radius)),
            handles!(living.iter().filter(|it| is_in_reach(*it.position)))
        );

        let is_inside = |at: Vec2| at.is_finite() && at.cmpge(centre.0).all() && at.cmple(corner.0).all();
        assert_eq!(
            handles!(living.in_box(centre, corner)),
            handles!(living.iter().filter(|it| is_inside(it.position.0)))
        );

        let mut rows = Vec::from_iter(living.iter().filter(|it| it.position.is_finite() && centre.is_finite()));
        rows.sort_by(|a, b| {
            distance_squared(a.position.0, centre.0).total_cmp(&distance_squared(b.position.0, centre.0))
        });
        assert_eq!(handles!(living.k_nearest(centre, k)), handles!(rows.iter().take(k)));
        assert_eq!(handles!(living.nearest(centre).iter()), handles!(rows.iter().take(1)));

        let mut editable = self.world.query_mut::<Editable>();
        let scanned = handles!(editable.iter_mut().filter(|it| is_in_reach(*it.position)));
        assert_eq!(handles!(editable.within_mut(centre, radius)), scanned);
    }

    fn check_integers(&mut self) {
        let (tile, centre) = (self.tile(), self.probe().at);
        let (on_tile, probes) = (self.world.query::<OnTile>(), self.world.query::<Probes>());
        let is_adjacent = |other: Tile| (other.x - tile.x).abs() <= 1 && (other.y - tile.y).abs() <= 1;
        assert_eq!(handles!(on_tile.within(tile, 1.5)), handles!(on_tile.iter().filter(|it| is_adjacent(*it.tile))));
        let distance = |at: [i64; 3]| (0..3).map(|i| (at[i].abs_diff(centre[i]) as f64).powi(2)).sum::<f64>().sqrt();
        for radius in [1e18, 2e19] {
            let scanned = handles!(probes.iter().filter(|it| distance(it.probe.at) <= radius));
            assert_eq!(handles!(probes.within(centre, radius)), scanned);
        }
    }

    fn check_keys(&mut self) {
        let (tile, name, task) = (self.tile(), self.name(), self.task());
        let (on_tile, named) = (self.world.query::<OnTile>(), self.world.query::<Named>());
        let (tasks, glowing) = (self.world.query::<Tasks>(), self.world.query::<Glowing>());
        assert_eq!(handles!(on_tile.with_key(tile)), handles!(on_tile.iter().filter(|it| it.tile == tile)));
        assert_eq!(handles!(named.with_key(&name)), handles!(named.iter().filter(|it| *it.name == name)));
        assert_eq!(handles!(tasks.with_key(&task)), handles!(tasks.iter().filter(|it| *it.task == task)));
        assert_eq!(handles!(glowing.with_key(Glow(0))), handles!(glowing.iter().filter(|it| it.glow.0 == 0)));
    }

    fn check_order(&mut self) {
        let compare = |a: f32, b: f32| a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
        let [start, end] = [(); 2].map(|()| match (self.position().y, self.rng.below(3)) {
            (y, 0) if !y.is_nan() => Bound::Included(y),
            (y, 1) if !y.is_nan() => Bound::Excluded(y),
            _ => Bound::Unbounded,
        });
        let living = self.world.query::<Living>();
        let mut rows = Vec::from_iter(living.iter());
        rows.sort_by(|a, b| compare(a.position.y, b.position.y).then(a.entity().index().cmp(&b.entity().index())));
        assert_eq!(handles!(living.sorted()), handles!(rows.iter()));

        let is_in = |y: f32| if y.is_nan() { end == Bound::Unbounded } else { (start, end).contains(&y) };
        let (mut found, mut scanned) = (living.range((start, end)), rows.iter().filter(|it| is_in(it.position.y)));
        for _ in 0..=rows.len() {
            let (found, scanned) = if self.rng.chance(0.5) {
                (found.next(), scanned.next())
            } else {
                (found.next_back(), scanned.next_back())
            };
            assert_eq!(found.map(|it| it.entity()), scanned.map(|it| it.entity()));
        }

        let mut editable = self.world.query_mut::<Editable>();
        let mut names = Vec::from_iter(editable.iter_mut().map(|it| (it.name.0.clone(), it.entity().index())));
        names.sort();
        assert_eq!(Vec::from_iter(editable.sorted_mut().map(|it| (it.name.0.clone(), it.entity().index()))), names);
    }
}

#[test]
fn every_answer_is_that_of_a_scan() {
    let mut walks = 0;
    for seed in 0..2 * SCATTERS {
        let mut world = World::default();
        world.set_threading(if seed % 2 == 0 { Threading::Always } else { Threading::Never });
        let mut trial = Trial { snapshot: world.snapshot(), world, rng: Rng::new(seed as u64), scatter: seed / 2 };
        (0..if seed % 2 == 0 { 300 } else { 20 }).for_each(|_| trial.spawn());
        trial.snapshot = trial.world.snapshot();
        for _ in 0..100 {
            (0..trial.rng.below(6)).for_each(|_| trial.change_one());
            trial.change_many();
            for check in [Trial::check_places, Trial::check_integers, Trial::check_keys, Trial::check_order] {
                if trial.rng.chance(0.7) {
                    check(&mut trial);
                }
            }
        }
        walks += trial.world.resources.walks.0;
    }
    assert!(walks > 100);
}

#[test]
fn an_enum_sorts_by_variant_and_then_by_its_fields() {
    let haul = |load, to: Option<&str>| Job::Haul { load, to: to.map(Into::into) };
    let jobs = [Job::Idle, haul(-1.0, None), haul(2.0, None), haul(2.0, Some("a")), haul(2.0, Some("b")), Job::Guard];
    let mut world = World::default();
    jobs.iter().rev().for_each(|job| _ = world.spawn(Unit::default().with(Task(job.clone()))));
    assert!(world.query::<Tasks>().sorted().map(|it| &it.task.0).eq(&jobs));
    let hauls = world.query::<Tasks>().range(Task(haul(0.0, None))..Task(Job::Guard));
    assert!(hauls.map(|it| &it.task.0).eq(&jobs[2..5]));
}

#[test]
fn threads_that_share_a_world_wait_for_one_to_catch_up() {
    let mut world = World::default();
    for round in 1..30 {
        world.spawn_batch((0..100).map(|x| Rock { position: Position(Vec2::new(x as f32, 0.0)) }));
        let count = || world.query::<Everything>().within(Position(Vec2::ZERO), 1.0).len();
        std::thread::scope(|scope| {
            let threads = [(); 3].map(|()| scope.spawn(count));
            assert_eq!(threads.map(|thread| thread.join().unwrap()), [2 * round; 3]);
        });
    }
}
