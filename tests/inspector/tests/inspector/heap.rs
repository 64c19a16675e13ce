//! The history's limit holds for what values own on the heap.

mod ecs {
    ecsgen_runtime::include_schema!("heap");
}

use std::sync::Arc;

use ecs::*;
use ecsgen_runtime::inspect::{HeapSize, HistoryLimits};

const LIMIT: usize = 2 << 20;
/// What each case puts into a world.
const LOAD: usize = 100_000;

#[derive(Clone, Debug, Default, Hash)]
pub struct Terrain {
    rows: Vec<Vec<u32>>,
    name: String,
}

#[derive(Clone, Default, Hash)]
pub struct Sealed(Vec<u8>);

impl HeapSize for Sealed {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

pub fn listen(_: &mut listen::Context) {}

fn terrain() -> Terrain {
    Terrain { rows: vec![vec![0; LOAD / 80]; 10], name: "\"a\", ".repeat(LOAD / 10) }
}

fn laden() -> Hold {
    Hold(Cargo::Full { goods: vec!["x".repeat(LOAD / 10); 10] })
}

/// The world after 60 steps, each of which `change` precedes.
fn remembered(change: impl Fn(&mut World, [Id<Ship>; 30], usize)) -> World {
    let mut world = World::default();
    let ships = [(); 30].map(|()| world.spawn(Ship::default()));
    world.keep_history(HistoryLimits { bytes: LIMIT, ..Default::default() }).unwrap();
    for step in 0..60 {
        change(&mut world, ships, step);
        world.tick();
    }
    world
}

#[track_caller]
fn assert_fills_its_limit(change: impl Fn(&mut World, [Id<Ship>; 30], usize)) {
    let mut world = remembered(change);
    let counted = world.history_bytes().unwrap();
    let taken = test_support::bytes_freed_in(|| world.drop_history()) as usize;
    assert!(counted <= LIMIT && (LIMIT / 3..=counted).contains(&taken), "{taken} of {counted}");
}

#[test]
fn history_counts_the_heap_of_every_kind_of_item() {
    assert_fills_its_limit(|world, _, _| world.resources.map.0 = vec![1; LOAD / 4]);
    assert_fills_its_limit(|world, _, _| world.resources.prices.0 = [(1, vec![0; LOAD].into())].into());
    assert_fills_its_limit(|world, _, _| world.resources.ground = terrain());
    assert_fills_its_limit(|world, _, _| world.resources.sealed = Sealed(vec![0; LOAD]));
    assert_fills_its_limit(|world, ships, _| world.set(ships[0], laden()).unwrap());
    assert_fills_its_limit(|world, ships, _| world.link(ships[0], Tows("x".repeat(LOAD)), ships[1]).unwrap());
    assert_fills_its_limit(|world, ships, _| world.insert(ships[0], Model(Arc::new(terrain()))).unwrap());
    assert_fills_its_limit(|world, _, _| world.send(Signal(vec![0; LOAD / 4])));
}

#[test]
fn a_value_that_has_shrunk_leaves_no_memory_behind() {
    assert_fills_its_limit(|world, ships, step| {
        world.link(ships[1 + step % 29], Tows(String::new()), ships[0]).unwrap();
        world.link(ships[1 + (step + 1) % 29], Tows("x".repeat(LOAD)), ships[0]).unwrap();
        world.resources.map.0 = vec![1; if step % 7 == 0 { LOAD / 4 } else { 0 }];
    });
}

#[test]
fn what_snapshots_share_or_leave_out_does_not_shorten_the_history() {
    let model = Arc::new(terrain());
    let mut world = remembered(|world, ships, _| {
        world.resources.cache.0 = vec![1; LOAD];
        ships.into_iter().for_each(|ship| world.insert(ship, Model(model.clone())).unwrap());
    });
    assert_eq!(world.history_steps(), Some(0..=60));
    world.go_to_step(0).unwrap();
}
