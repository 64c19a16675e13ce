//! Panics, odd types, leaked guards and foreign handles leave a world that is safe to use and to drop.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use ecs::*;
use ecsgen_runtime::Threading;

mod ecs {
    ecsgen_runtime::include_schema!("safety");
}

#[derive(Default)]
struct Ledger {
    born: u32,
    alive: BTreeSet<u32>,
    double_drops: u32,
    /// How many more clones and drops succeed before one panics.
    fuse: Option<u32>,
}

/// A value that owns heap memory and reports to a ledger.
pub struct Life(Arc<Mutex<Ledger>>, Box<u32>);

impl Life {
    fn new(ledger: &Arc<Mutex<Ledger>>) -> Self {
        let mut entries = ledger.lock().unwrap();
        entries.born += 1;
        let serial = entries.born;
        entries.alive.insert(serial);
        Self(Arc::clone(ledger), Box::new(serial))
    }

    fn burn_fuse(&self) {
        let mut ledger = self.0.lock().unwrap();
        let fuse = ledger.fuse;
        ledger.fuse = fuse.and_then(|left| left.checked_sub(1));
        drop(ledger);
        if fuse == Some(0) {
            resume_unwind(Box::new("the fuse ran out"));
        }
    }
}

impl Clone for Life {
    fn clone(&self) -> Self {
        self.burn_fuse();
        Self::new(&self.0)
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        let mut ledger = self.0.lock().unwrap();
        ledger.double_drops += u32::from(!ledger.alive.remove(&self.1));
        drop(ledger);
        self.burn_fuse();
    }
}

impl Hash for Life {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Default, Hash)]
pub struct Nothing;

#[derive(Clone, Default, Hash)]
#[repr(align(512))]
pub struct Wide(String);

pub fn renew(mut e: renew::Row, cx: &mut renew::Context) {
    e.token.life = e.token.life.clone();
    cx.echo.send(Echo { life: e.token.life.clone() });
    cx.commands.insert(e.entity(), Spare { life: e.token.life.clone() });
    if cx.trap.0 == Some(e.number.0) {
        resume_unwind(Box::new("trapped"));
    }
}

pub fn trade(mut e: trade::Row, cx: &mut trade::Context) {
    if let Some(mut other) = cx.tokens.nth_mut(0) {
        std::mem::swap(&mut e.token.life, &mut other.token.life);
    }
}

pub fn listen(cx: &mut listen::Context) {
    assert!(cx.echo.iter().all(|echo| *echo.life.1 > 0));
}

struct Scene {
    world: World,
    ids: Vec<Id<Thing>>,
    ledger: Arc<Mutex<Ledger>>,
}

impl Scene {
    fn new() -> Self {
        let (mut world, ledger) = (World::default(), Arc::default());
        let life = || Life::new(&ledger);
        let thing =
            |number| Thing { number: Number(number), token: Token { life: life() } }.with(Spare { life: life() });
        let ids = world.spawn_batch((0..4).map(thing));
        for (source, target) in [(0, 1), (0, 2), (2, 0), (3, 0)] {
            world.link(ids[source], Tie { life: life() }, ids[target]).unwrap();
        }
        Self { world, ids, ledger }
    }

    fn life(&self) -> Life {
        Life::new(&self.ledger)
    }

    /// Checks that the world is whole, goes on using it, and drops it.
    #[track_caller]
    fn finish(mut self) {
        self.ledger.lock().unwrap().fuse = None;
        self.world.resources.trap.0 = None;
        for _ in 0..2 {
            let world = &self.world;
            for (number, &id) in (0..).zip(&self.ids).filter(|(_, id)| world.contains(**id)) {
                assert_eq!(world.get::<Number>(id).as_deref().copied(), Some(Number(number)));
            }
            assert_eq!(world.each::<Token>().count(), world.count::<Thing>());
            assert_eq!(world.each::<Spare>().count(), world.count_with::<Spare>());
            assert_eq!(world.pairs::<Tie>().count(), world.relation::<Tie>().len());
            assert!(world.pairs::<Tie>().all(|(source, target, _)| world.contains(source) && world.contains(target)));
            self.world.tick();
        }
        self.world.clear();
        drop(self.world);
        let ledger = self.ledger.lock().unwrap();
        assert_eq!((ledger.double_drops, ledger.alive.len()), (0, 0));
    }
}

/// Runs the operation again and again, with a panic in its first clone or drop, then in its second, and so on.
fn survives_each_panic(operation: fn(&mut Scene)) {
    for fuse in 0.. {
        let mut scene = Scene::new();
        scene.ledger.lock().unwrap().fuse = Some(fuse);
        let result = catch_unwind(AssertUnwindSafe(|| operation(&mut scene)));
        scene.finish();
        match result {
            Ok(()) => return assert!(fuse > 0, "the operation clones or drops something"),
            Err(panic) => assert_eq!(panic.downcast_ref(), Some(&"the fuse ran out")),
        }
    }
}

#[test]
fn a_panic_in_drop_while_despawning() {
    survives_each_panic(|scene| scene.world.despawn(scene.ids[0]).unwrap());
    survives_each_panic(|scene| scene.world.despawn_batch(scene.ids.clone()).unwrap());
    survives_each_panic(|scene| scene.world.clear());
    survives_each_panic(|scene| drop(scene.world.take(scene.ids[0])));
}

#[test]
fn a_panic_in_drop_while_replacing_or_converting() {
    survives_each_panic(|scene| scene.world.insert(scene.ids[0], Token { life: scene.life() }).unwrap());
    survives_each_panic(|scene| _ = scene.world.remove::<Spare>(scene.ids[0]));
    survives_each_panic(|scene| scene.world.link(scene.ids[0], Tie { life: scene.life() }, scene.ids[1]).unwrap());
    survives_each_panic(|scene| _ = scene.world.unlink_all::<Tie>(scene.ids[0]));
    survives_each_panic(|scene| _ = scene.world.convert::<Husk>(scene.ids[0]));
}

#[test]
fn a_panic_in_clone_while_copying() {
    survives_each_panic(|scene| _ = scene.world.clone_entity(scene.ids[0]));
    survives_each_panic(|scene| {
        scene.world.link_batch(scene.ids[..3].to_vec(), Tie { life: scene.life() }, scene.ids[3]).unwrap();
    });
    survives_each_panic(|scene| drop(scene.world.snapshot()));
}

#[test]
fn a_panic_during_a_restore_empties_the_world_until_the_next() {
    survives_each_panic(|scene| {
        let fuse = scene.ledger.lock().unwrap().fuse.take();
        let (snapshot, checksum) = (scene.world.snapshot(), scene.world.checksum());
        scene.world.despawn(scene.ids[0]).unwrap();
        scene.world.move_to(scene.ids[1], Side::Right).unwrap();
        scene.ledger.lock().unwrap().fuse = fuse;
        let first = catch_unwind(AssertUnwindSafe(|| scene.world.restore(&snapshot)));
        scene.ledger.lock().unwrap().fuse = None;
        assert_eq!(scene.world.is_empty(), first.is_err());
        scene.world.restore(&snapshot);
        assert_eq!(scene.world.checksum(), checksum);
        first.unwrap_or_else(|panic| resume_unwind(panic));
    });
}

#[test]
fn a_panic_in_clone_or_drop_during_a_tick() {
    survives_each_panic(|scene| scene.world.tick());
}

#[test]
fn a_panic_in_a_system_on_one_thread_or_several() {
    for threading in [Threading::Never, Threading::Always] {
        for number in 0..4 {
            let mut scene = Scene::new();
            scene.world.set_threading(threading);
            scene.world.resources.trap.0 = Some(number);
            assert!(catch_unwind(AssertUnwindSafe(|| scene.world.tick())).is_err());
            scene.world.despawn(scene.ids[1]).unwrap();
            scene.finish();
        }
    }
}

#[test]
fn leaked_guards_lose_at_most_their_own_writes() {
    let mut scene = Scene::new();
    let mut plain = scene.world.get_mut::<Number>(scene.ids[0]).unwrap();
    plain.0 = 9;
    std::mem::forget(plain);
    std::mem::forget(scene.world.get_mut::<Token>(scene.ids[1]));
    std::mem::forget(scene.world.relation_mut::<Tie>().get_mut(scene.ids[0], scene.ids[1]));
    scene.world.each_mut::<Spare>().for_each(std::mem::forget);
    scene.finish();
}

#[test]
fn guards_held_together_reach_different_values() {
    let mut scene = Scene::new();
    let mut query = scene.world.query_mut::<Tokens>();
    let mut rows = Vec::from_iter(query.iter_mut());
    let [first, .., last] = &mut rows[..] else { panic!("there are four rows") };
    let serials = (*first.token.life.1, *last.token.life.1);
    std::mem::swap(&mut *first.token, &mut *last.token);
    drop(rows);
    let serial = |row: usize| *scene.world.get::<Token>(scene.ids[row]).unwrap().life.1;
    assert_eq!((serial(3), serial(0)), serials);
    scene.finish();
}

#[test]
fn a_handle_from_another_world_is_dead_or_an_ordinary_entity() {
    let (mut scene, mut other) = (Scene::new(), World::default());
    let foreign = other.spawn_batch((0..1000).map(|_| Odd::default()));
    let invented = [1 << 32 | u64::from(u32::MAX), 0xF_FFFF << 32].map(|bits| Entity::from_bits(bits).unwrap());
    for entity in [foreign[999].entity(), invented[0], invented[1]] {
        let world = &mut scene.world;
        assert!(world.get::<Token>(entity).is_none() && world.sources::<Tie>(entity).next().is_none());
        assert!(world.move_to(entity, Side::Right).is_err() && world.despawn(entity).is_err());
    }
    assert!(scene.world.get::<Wide>(foreign[0]).is_none() && scene.world.id::<Odd>(foreign[0]).is_none());
    scene.finish();
}

#[test]
fn empty_and_over_aligned_values_survive_growth_moves_and_snapshots() {
    let mut world = World::default();
    let odd = |b: u64| Odd { nothing: Nothing, wide: Wide(b.to_string()), aligned: Aligned { a: 1, b } };
    let ids = Vec::from_iter((0..300).map(|number| world.spawn(odd(number))));
    world.move_batch(ids.iter().copied().step_by(3), Side::Right).unwrap();
    let snapshot = world.snapshot();
    world.clear();
    world.restore(&snapshot);
    for (number, id) in (0..).zip(ids) {
        let wide = world.get::<Wide>(id).unwrap();
        assert!(std::ptr::from_ref(wide).is_aligned() && wide.0 == number.to_string());
        assert_eq!(world.get::<Aligned>(id).as_deref().copied(), Some(Aligned { a: 1, b: number }));
    }
    assert_eq!(world.each::<Nothing>().count(), 300);
}
