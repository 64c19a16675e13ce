//! The ways that an index takes for some values only, against a scan: an array for keys, and a tree for `nearest`.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use ecs::*;
use ecsgen_runtime::{Entity, Rng, Threading};
use glam::Vec2;

use crate::places::{SCATTERS, distance_squared, place, radius};

mod ecs {
    ecsgen_runtime::include_schema!("searches");
}

thread_local! {
    static HASHES: Cell<usize> = const { Cell::new(0) };
}

/// A key that counts how often it is hashed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counted(u32);

impl Hash for Counted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        HASHES.set(HASHES.get() + 1);
        self.0.hash(state);
    }
}

macro_rules! handles {
    ($rows:expr) => {
        Vec::from_iter($rows.map(|row| row.entity()))
    };
}

/// The `k` nearest of some rows, by a sort.
macro_rules! scanned_nearest {
    ($rows:expr, $centre:expr, $k:expr) => {{
        let finite = $rows.filter(|row| row.position.is_finite() && $centre.is_finite());
        let mut all = Vec::from_iter(finite.map(|row| (distance_squared(row.position.0, $centre.0), row.entity())));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(all.into_iter().take($k).map(|(_, entity)| entity))
    }};
}

#[inline(always)]
pub fn shove_pawns(e: shove_pawns::Row, cx: &mut shove_pawns::Context) {
    e.tile.x ^= i32::from(cx.rng.chance(0.03));
}

#[inline(always)]
pub fn shove_crates(e: shove_crates::Row, _: &mut shove_crates::Context) {
    e.tile.y ^= 1;
}

/// Each answer leaves out the asker, and has the steps of the rows before.
pub fn seek(e: seek::Row, cx: &mut seek::Context) {
    if cx.rng.chance(0.3) {
        assert_eq!(handles!(cx.living.k_nearest(*e.position, 2)), scanned_nearest!(cx.living.iter(), e.position, 2));
        e.position.x += cx.rng.below(2) as f32;
    }
}

pub fn connect(cx: &mut connect::Context) {
    for mut lever in cx.levers.iter_mut() {
        assert_eq!(cx.doors.with_key(&*lever.wire).len(), 1);
        lever.wire.0.0 += 1_000_000;
    }
}

#[inline(always)]
pub fn perish(mut e: perish::Row, _: &mut perish::Context) {
    e.move_to(Life::Dead);
}

pub fn greet(e: greet::Pair, cx: &mut greet::Context) {
    cx.greeted.0.push(e.target.entity());
}

struct Trial {
    world: World,
    rng: Rng,
    scatter: usize,
}

impl Trial {
    fn new(seed: usize, count: usize) -> Self {
        let mut trial = Self { world: World::default(), rng: Rng::new(seed as u64), scatter: seed % SCATTERS };
        trial.world.set_threading(if seed < SCATTERS { Threading::Always } else { Threading::Never });
        (0..count).for_each(|_| trial.spawn());
        trial
    }

    fn position(&mut self) -> Position {
        Position(place(&mut self.rng, self.scatter))
    }

    /// Close together, in a heap, at either end of the type, with a few strays, or far apart.
    fn tile(&mut self) -> Tile {
        let [x, y] = [(); 2].map(|()| match (self.scatter, self.rng.below(14) as i32) {
            (1, near) => near % 2,
            (2, near) => i32::MAX - near,
            (3, near) => i32::MIN + near,
            (4, _) if self.rng.chance(0.002) => *self.rng.pick(&[-20, 40, i32::MIN, i32::MAX]).unwrap(),
            (5, near) => near * 100_000,
            (_, near) => near - 7,
        });
        Tile { x, y }
    }

    fn badge(&mut self) -> Badge {
        let first: u64 = [0, u64::MAX - 1, i64::MAX as u64 - 1][self.scatter % 3];
        let side = *self.rng.pick(&[Side::North, Side::South, Side::East]).unwrap();
        Badge { side, is_old: self.rng.chance(0.5), number: first.wrapping_add(self.rng.below(4) as u64) }
    }

    fn spawn(&mut self) {
        let position = self.position();
        let tile = self.tile();
        let pawn = Pawn { position, tile, badge: self.badge() };
        match self.rng.below(20) {
            0..5 => _ = self.world.spawn(Crate { position, tile }),
            5 => _ = self.world.spawn(pawn.with(Chosen)),
            _ => _ = self.world.spawn(pawn),
        }
    }

    fn entity(&mut self) -> Entity {
        self.world.entities().nth(self.rng.below(self.world.len())).unwrap()
    }

    /// Leaves every other entity in its row, so a tree outlasts it.
    fn change_a_value(&mut self) {
        let entity = self.entity();
        let position = self.position();
        let tile = self.tile();
        let badge = self.badge();
        match self.rng.below(5) {
            0 => self.spawn(),
            1 => _ = self.world.set(entity, tile),
            2 => _ = self.world.set(entity, badge),
            _ => _ = self.world.set(entity, position),
        }
    }

    fn change_the_structure(&mut self) {
        let [entity, other] = [self.entity(), self.entity()];
        let coin = self.rng.chance(0.5);
        let world = &mut self.world;
        match self.rng.below(9) {
            0 => _ = world.despawn(entity),
            1 => _ = world.insert(entity, Chosen),
            2 => _ = world.remove::<Chosen>(entity),
            3 => _ = world.move_to(entity, if coin { Life::Dead } else { Life::Alive }),
            4 => {
                let chosen = Vec::from_iter(world.ids::<Pawn>().filter(|&id| world.has::<Chosen>(id)));
                self.rng.pick(&chosen).into_iter().for_each(|&id| {
                    world.move_to(id, if coin { Mood::Angry } else { Mood::Calm }).unwrap();
                });
            }
            5 if coin => _ = world.convert::<Crate>(entity),
            5 => _ = world.convert::<Pawn>(entity),
            _ => _ = world.link(entity, Follows, other),
        }
    }

    fn check_keys(&mut self, tile: Tile) {
        let badge = self.badge();
        let living = self.world.query::<Living>();
        let mut scanned = handles!(living.iter().filter(|it| it.tile == tile));
        assert_eq!(handles!(living.with_key(tile)), scanned);
        scanned.reverse();
        assert_eq!(handles!(living.with_key(tile).rev()), scanned);
        let chosen = self.world.query::<Elect>();
        assert_eq!(handles!(chosen.with_key(badge)), handles!(chosen.iter().filter(|it| it.badge == badge)));
        let crates = self.world.query::<Crates>();
        assert_eq!(handles!(crates.with_key(tile)), handles!(crates.iter().filter(|it| it.tile == tile)));
        let mut placed = self.world.query_mut::<Placed>();
        let scanned = handles!(placed.iter_mut().filter(|it| it.tile == tile));
        assert_eq!(handles!(placed.with_key_mut(tile)), scanned);
    }

    fn check_nearest(&mut self) {
        let centre = if self.rng.chance(0.2) { Position(Vec2::new(9e3, -2e3)) } else { self.position() };
        let k = *self.rng.pick(&[1, 1, 2, 5, 40]).unwrap();
        let living = self.world.query::<Living>();
        assert_eq!(handles!(living.k_nearest(centre, k)), scanned_nearest!(living.iter(), centre, k));
        let chosen = self.world.query::<Elect>();
        assert_eq!(handles!(chosen.k_nearest(centre, k)), scanned_nearest!(chosen.iter(), centre, k));
        let followers = self.world.query::<Followers>();
        assert_eq!(handles!(followers.k_nearest(centre, k)), scanned_nearest!(followers.iter(), centre, k));
    }

    /// Returns how many it has visited.
    fn check_visits(&mut self) -> usize {
        let [centre, corner] = [self.position(), self.position()];
        let radius = radius(&mut self.rng);
        let cell = |coordinate: f32| (f64::from(coordinate) * 0.5).clamp(-2_f64.powi(50), 2_f64.powi(50));
        let by_cell = |world: &World, mut entities: Vec<Entity>| {
            entities.sort_by_key(|&entity| {
                let at = world.get::<Position>(entity).unwrap().0;
                [at.y, at.x].map(|coordinate| cell(coordinate).round_ties_even() as i64)
            });
            entities
        };
        let living = self.world.query::<Living>();
        let mut visited = Vec::new();
        living.for_each_within(centre, radius, |row| visited.push(row.entity()));
        assert_eq!(visited, by_cell(&self.world, handles!(living.within(centre, radius))));
        visited.clear();
        living.for_each_in_box(centre, corner, |row| visited.push(row.entity()));
        assert_eq!(visited, by_cell(&self.world, handles!(living.in_box(centre, corner))));

        let listed = handles!(self.world.query_mut::<Placed>().in_box_mut(centre, corner));
        visited.clear();
        self.world.query_mut::<Placed>().for_each_in_box_mut(centre, corner, |row| visited.push(row.entity()));
        assert_eq!(visited, by_cell(&self.world, listed));
        let listed = handles!(self.world.query_mut::<Placed>().within_mut(centre, radius));
        let expected = by_cell(&self.world, listed);
        visited.clear();
        self.world.query_mut::<Placed>().for_each_within_mut(centre, radius, |mut row| {
            visited.push(row.entity());
            row.position.y += if visited.len() < 4 { 1.0 } else { 0.0 };
        });
        assert_eq!(visited, expected);
        visited.len()
    }
}

#[test]
fn keys_of_integers_are_found_wherever_they_lie() {
    for seed in 0..2 * SCATTERS {
        let mut trial = Trial::new(seed, 300);
        for round in 0..150 {
            // Some rounds make more marks than an index keeps.
            for _ in 0..if round % 40 == 39 { 300 } else { trial.rng.below(4) } {
                if trial.rng.chance(0.7) { trial.change_a_value() } else { trial.change_the_structure() }
            }
            if round % 7 == 0 {
                trial.world.run_stage(Stage::Shove);
                trial.change_the_structure();
            }
            let entity = trial.entity();
            for tile in [trial.tile(), *trial.world.get::<Tile>(entity).unwrap()] {
                trial.check_keys(tile);
            }
        }
    }
}

#[test]
fn the_last_rows_of_a_table_leave_its_index() {
    let mut world = World::default();
    let crates = world.spawn_batch((0..200).map(|x| Crate { tile: Tile { x, y: 0 }, ..Crate::default() }));
    let on = |world: &World, x| handles!(world.query::<Crates>().with_key(Tile { x, y: 0 }));
    assert_eq!(on(&world, 199), [crates[199].entity()]);
    [199, 3].into_iter().for_each(|x| _ = world.despawn(crates[x]));
    assert_eq!([3, 198, 199].map(|x| on(&world, x)), [vec![], vec![crates[198].entity()], vec![]]);
}

#[test]
fn an_entity_that_moves_out_of_a_query_leaves_its_indexes() {
    let ways: [fn(&mut World, &[Entity]); 3] = [
        |world, leavers| leavers.iter().for_each(|&it| world.move_to(it, Life::Dead).unwrap()),
        |world, leavers| _ = world.move_batch(leavers.iter().copied(), Life::Dead),
        |world, leavers| {
            leavers.iter().for_each(|&it| _ = world.insert(it, Chosen));
            world.run_alone(System::Perish);
        },
    ];
    // Keys that lie close together are in an array, and the others are hashed.
    for (leave, spacing) in ways.into_iter().flat_map(|way| [(way, 1), (way, 100_000)]) {
        let mut world = World::default();
        let (position, tile) = (|x| Position(Vec2::new(x as f32, 0.0)), |x| Tile { x: x * spacing, y: 0 });
        let pawns = (0..200).map(|x| Pawn { position: position(x), tile: tile(x), ..Pawn::default() });
        let pawns = Vec::from_iter(world.spawn_batch(pawns).into_iter().map(|it| it.entity()));
        let check = |world: &World, xs: &[usize]| {
            let (living, expected) = (world.query::<Living>(), Vec::from_iter(xs.iter().map(|&x| pawns[x])));
            assert_eq!(handles!((197..200).flat_map(|x| living.with_key(tile(x)))), expected);
            assert_eq!(handles!(living.within(position(199), 2.0)), expected);
            assert_eq!(handles!(world.query::<Ranked>().range(tile(197)..)), expected);
        };
        check(&world, &[197, 198, 199]);
        leave(&mut world, &pawns[198..]);
        check(&world, &[197]);

        // No index of the living hears of these, and the newcomers take over their places among the handles.
        pawns[198..].iter().for_each(|&it| _ = world.despawn(it));
        check(&world, &[197]);
        world.spawn(Crate::default());
        check(&world, &[197]);
    }
}

#[test]
fn a_query_has_the_cells_of_a_pair_system_whose_radius_is_rounded() {
    let mut world = World::default();
    let pawn = |x| Pawn { position: Position(Vec2::new(x, 0.0)), ..Pawn::default() };
    // 9 is on the border of a cell of 1.2, and inside one of the `f32` that is nearest to that.
    let targets = [9.0, 8.75].map(|x| world.spawn(pawn(x)).entity());
    let source = world.spawn(pawn(8.5).with(Chosen)).entity();
    world.run_alone(System::Greet);
    assert_eq!(world.resources.greeted.0, targets);
    let mut visited = Vec::new();
    world.query::<Rounded>().for_each_within(pawn(8.5).position, 1.2, |row| visited.push(row.entity()));
    assert_eq!(visited, [targets[0], targets[1], source]);
}

#[test]
fn the_nearest_in_a_crowd_or_of_a_few_are_those_of_a_scan() {
    for seed in 0..SCATTERS {
        let mut trial = Trial::new(seed, 400);
        for round in 0..300 {
            if round % 60 >= 45 {
                trial.change_the_structure();
            } else if round % 2 == 0 {
                trial.change_a_value();
            }
            trial.check_nearest();
        }
        trial.world.run_stage(Stage::Seek);
    }
}

#[test]
fn threads_share_one_tree() {
    let mut trial = Trial::new(2, 400);
    for _ in 0..5 {
        trial.change_the_structure();
        let centre = trial.position();
        let expected = scanned_nearest!(trial.world.query::<Living>().iter(), centre, 3);
        let world = &trial.world;
        let search =
            || (0..40).for_each(|_| assert_eq!(handles!(world.query::<Living>().k_nearest(centre, 3)), expected));
        std::thread::scope(|scope| _ = [(); 3].map(|()| scope.spawn(search)));
    }
}

#[test]
fn a_visit_goes_by_cell_whatever_the_index_has_been_through() {
    let mut visited = 0;
    for seed in 0..SCATTERS {
        let mut trial = Trial::new(seed, 300);
        for round in 0..80 {
            visited += trial.check_visits();
            trial.change_a_value();
            trial.change_the_structure();
            match round % 20 {
                9 => trial.world.restore(&trial.world.snapshot()),
                19 => _ = trial.world.load(&trial.world.save().unwrap()).unwrap(),
                _ => {}
            }
        }
    }
    assert!(visited > 10_000);
}

#[test]
fn look_ups_beside_a_writer_of_other_tables_do_not_rebuild() {
    let mut world = World::default();
    let levers = Vec::from_iter((0..300).map(|number| {
        world.spawn(Door::default().with(Wire(Counted(number))));
        world.spawn(Lever::default().with(Wire(Counted(number))))
    }));
    world.tick();
    assert!(HASHES.get() < 300 * 10, "{} hashes", HASHES.get());

    // The index could not read the levers, and must have them once they are doors.
    let door = world.convert::<Door>(levers[7]).unwrap();
    assert_eq!(handles!(world.query::<Doors>().with_key(Wire(Counted(1_000_007)))), [door.entity()]);
}

#[test]
fn a_value_that_was_out_of_reach_is_found_after_a_conversion() {
    let mut world = World::default();
    // With so many, one change is no cause for a rebuild.
    (1..100).for_each(|number| _ = world.spawn(Door::default().with(Wire(Counted(number)))));
    let spare = world.spawn(Lever::default().with(Wire(Counted(1))));
    // The last lever looks up its wire after the spare has been written, and finds that out of reach.
    let lever = world.spawn(Lever::default().with(Wire(Counted(1))));
    world.tick();
    world.convert::<Door>(spare).unwrap();
    world.tick();
    assert_eq!(world.get::<Wire>(lever).unwrap().0, Counted(2_000_001));
}
