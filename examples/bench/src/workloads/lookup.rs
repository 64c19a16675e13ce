//! One op: one tick on a board with about as many tiles as pieces.
//!
//! 1. 1% of the pieces, picked at random, are put on another tile by handle.
//! 2. For each of 10,000 random tiles, the values of the pieces on it are added to a sum.
//!
//! About 38% of the tiles are empty, 37% have one piece, and the rest have more.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, hash},
};
use std::hint::black_box;

pub const COUNT: u32 = 100_000;
const SIDE: usize = 320;

#[derive(Clone, Copy, PartialEq, Eq, Hash, bevy_ecs::component::Component)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

components! { Value(u32) }

pub trait Lookup: 'static {
    /// Spawns `piece(0..COUNT)`.
    fn new() -> Self;
    /// A move has the serial number of its piece. Returns the sum.
    fn tick(&mut self, moves: &[(usize, Tile)], asked: &[Tile]) -> u64;
}

pub fn piece(serial: u32) -> (Tile, Value) {
    (tile(hash(serial.into(), 101)), Value(1 + rng::below(serial.into(), 102, 100) as u32))
}

fn tile(seed: u64) -> Tile {
    let [x, y] = [0, 1].map(|k| rng::below(seed, k, SIDE) as i32 - SIDE as i32 / 2);
    Tile { x, y }
}

fn inputs(tick: u64) -> (Vec<(usize, Tile)>, Vec<Tile>) {
    let seeds = |k, n: u32| (0..n).map(move |i| hash(hash(tick, k), i.into()));
    let moves = seeds(103, COUNT / 100).map(|seed| (rng::below(seed, 2, COUNT as usize), tile(seed)));
    (moves.collect(), seeds(104, 10_000).map(tile).collect())
}

pub fn add<E: Lookup>(suite: &mut Suite, label: &'static str) {
    const TICKS: usize = 20;
    suite.add("lookup/100k".into(), label, || {
        let (mut engine, mut ticks) = (E::new(), 0..);
        move |clock| {
            let inputs: Vec<_> = ticks.by_ref().take(2 * TICKS).map(inputs).collect();
            let (mut inputs, mut checksum) = (inputs.iter(), 0);
            let mut play = || {
                let (moves, asked) = inputs.next().unwrap();
                checksum = hash(checksum, black_box(&mut engine).tick(moves, asked));
            };
            // The other engines have emptied the caches since the last round.
            (0..TICKS).for_each(|_| play());
            clock.time("", TICKS, play);
            checksum
        }
    });
}
