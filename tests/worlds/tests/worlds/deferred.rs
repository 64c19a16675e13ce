//! What a loop or a flush leaves for later is done before anything can look, and also after a panic.

mod ecs {
    ecsgen_runtime::include_schema!("deferred");
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use ecs::*;

#[derive(Debug, Default)]
pub struct Fragile(Arc<AtomicBool>);

impl Clone for Fragile {
    fn clone(&self) -> Self {
        assert!(!self.0.load(Ordering::Relaxed), "it broke");
        Self(self.0.clone())
    }
}

#[inline(always)]
pub fn live(mut e: live::Row, _: &mut live::Context) {
    if e.gold.0 & 1 != 0 {
        e.move_to(Age::Old);
    }
    if e.gold.0 & 2 != 0 {
        e.move_to(Life::Alert);
    }
}

pub fn mourn(_: mourn::Row, _: &mut mourn::Context) {}

#[inline(always)]
pub fn walk(e: walk::Row, cx: &mut walk::Context) {
    assert!(e.tile.x != 9, "a bug in the game");
    e.tile.y += 1;
    cx.steps.0 += 1;
}

pub fn watch(e: watch::Row, cx: &mut watch::Context) {
    cx.seen.0.push(e.entity());
}

#[inline(always)]
pub fn brake(e: brake::Row, _: &mut brake::Context) {
    e.speed.0 = -e.speed.0;
}

#[inline(always)]
pub fn walk_in_chunks(e: walk_in_chunks::Chunk, _: &mut walk_in_chunks::Context) {
    e.speed[0].0 += 1.0;
    panic!("a bug in the game");
}

pub fn scribble(mut e: scribble::Row, _: &mut scribble::Context) {
    e.note.push('x');
    assert!(e.place[0] < 1.0, "a bug in the game");
}

static CALLS_IN_PACKS: AtomicUsize = AtomicUsize::new(0);

/// The first number of a mine's place says what it does to a guard.
macro_rules! meetings {
    ($($system:ident $($calls:ident)?),*) => {$(
        #[inline(always)]
        pub fn $system(mut e: $system::Pair, _: &mut $system::Context) {
            $($calls.fetch_add(1, Ordering::Relaxed);)?
            if e.target.place[0] == 0.0 {
                e.source.move_to(Life::Alert);
            } else {
                e.source.move_to(life::Dead { cause: Cause(format!("mine {}", e.target.place[0])) });
            }
        }
    )*};
}

meetings!(meet, meet_in_vectors, meet_in_packs CALLS_IN_PACKS);

fn changed(world: &mut World) -> Vec<Entity> {
    world.run_alone(System::Watch);
    std::mem::take(&mut world.resources.seen.0)
}

#[test]
fn rows_that_move_in_an_observed_and_an_unobserved_partition_keep_their_values() {
    // Every order in which five people can move in neither partition, in either or in both.
    for moves in 0..1 << 10 {
        let mut world = World::default();
        let gold = [0, 1, 2, 3, 4].map(|person| person << 2 | moves >> (2 * person) & 3);
        let people = gold.map(|gold| world.spawn(Person { gold: Gold(gold) }));
        world.run_alone(System::Live);
        assert_eq!(people.map(|person| world.get::<Gold>(person).unwrap().0), gold);
        assert_eq!(people.map(|person| world.state(person) == Some(Age::Old)), gold.map(|gold| gold & 1 != 0));
    }
}

#[test]
fn the_sign_of_a_zero_or_a_nan_is_no_change() {
    let mut world = World::default();
    let units = [0.0, f32::NAN, 1.0].map(|speed| world.spawn(Unit { speed: Speed(speed), ..Unit::default() }));
    changed(&mut world);
    world.run_alone(System::Brake);
    assert_eq!(changed(&mut world), [units[2].entity()]);
    world.set(units[0], Speed(0.0)).unwrap();
    world.get_mut::<Speed>(units[1]).unwrap().0 = f32::NAN;
    assert!(changed(&mut world).is_empty());
}

fn assert_indexes_are_fresh(world: &World) {
    let query = world.query::<OnTile>();
    for row in query.iter() {
        assert_eq!(query.with_key(Tile { x: row.tile.x, y: row.tile.y }).len(), 1);
        assert_eq!(query.within(Tile { x: row.tile.x, y: row.tile.y }, 0.5).len(), 1);
    }
    assert_eq!(query.sorted().count(), query.len());
    assert_eq!(query.within(Tile { x: 0, y: 0 }, 1000.0).len(), query.len());
    assert_eq!(
        query.with_key(Tile { x: 1, y: 0 }).len(),
        query.iter().filter(|row| row.tile.x == 1 && row.tile.y == 0).count()
    );
    assert_eq!(query.nearest(Tile { x: 0, y: 0 }).is_some(), !query.is_empty());
}

#[test]
fn indexes_are_right_after_a_panic_in_a_restore() {
    let mut world = World::default();
    let units = world.spawn_batch((0..50).map(|x| Unit { tile: Tile { x, y: 0 }, ..Unit::default() }));
    let fragile = Fragile::default();
    world.insert(units[0], fragile.clone()).unwrap();
    let snapshot = world.snapshot();
    assert_indexes_are_fresh(&world);
    fragile.0.store(true, Ordering::Relaxed);
    catch_unwind(AssertUnwindSafe(|| world.restore(&snapshot))).unwrap_err();
    assert_indexes_are_fresh(&world);
    world.spawn(Unit::default());
    assert_indexes_are_fresh(&world);
    fragile.0.store(false, Ordering::Relaxed);
    world.restore(&snapshot);
    assert_eq!(world.len(), 50);
    assert_indexes_are_fresh(&world);
}

#[test]
fn what_a_loop_wrote_before_it_panicked_is_kept_marked_and_indexed() {
    let mut world = World::default();
    let units = world.spawn_batch((0..12).map(|x| Unit { tile: Tile { x, y: 0 }, ..Unit::default() }));
    let mines = world.spawn_batch([0.0, 1.0, 2.0].map(|x| Mine { place: Place([x, 0.0]), ..Mine::default() }));
    assert_indexes_are_fresh(&world);
    changed(&mut world);
    let mut changed_by = |system| {
        catch_unwind(AssertUnwindSafe(|| _ = world.run_alone(system))).unwrap_err();
        assert_indexes_are_fresh(&world);
        changed(&mut world)
    };
    assert_eq!(changed_by(System::Walk), units[..9]);
    assert_eq!(changed_by(System::WalkInChunks), units[..1]);
    assert_eq!(changed_by(System::Scribble), mines[..2]);
    assert_eq!(world.resources.steps.0, 9);
}

#[test]
fn the_last_move_stands_whatever_its_values_are_and_no_pair_is_called_twice() {
    for (mines, cause) in
        [([0.0, 1.0, 2.0], Some("mine 2")), ([2.0, 0.0, 1.0], Some("mine 1")), ([1.0, 2.0, 0.0], None)]
    {
        for system in [System::Meet, System::MeetInVectors, System::MeetInPacks] {
            let mut world = World::default();
            let guards = world.spawn_batch((0..40).map(|_| Guard::default()));
            // Twice each, which makes them a crowd.
            world.spawn_batch(
                [mines, mines].concat().into_iter().map(|x| Mine { place: Place([x, 0.0]), ..Mine::default() }),
            );
            world.run_alone(system);
            for guard in guards {
                assert_eq!(world.get::<Cause>(guard).map(|it| it.as_str()), cause, "{system:?}");
                assert_eq!(world.state(guard), Some(if cause.is_some() { Life::Dead } else { Life::Alert }));
            }
        }
        assert_eq!(CALLS_IN_PACKS.swap(0, Ordering::Relaxed), 40 * 6);
    }
}
