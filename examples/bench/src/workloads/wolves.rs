//! One op: setting up and running 100 steps of the wolf-sheep-grass model of JuliaDynamics/ABMFrameworksComparison.
//!
//! 1. Each sheep walks to an adjacent tile, loses energy, eats the grass there if it is grown, and dies or may breed.
//! 2. The lambs are added, and then the dead are removed.
//! 3. Each wolf does the same, but eats the first sheep on its tile. Those are removed, and then step 2 is for wolves.
//! 4. The grass grows.
//!
//! It departs from the published description twice. Animals act in table order and not at random, so that all engines
//! have one result. And a wolf does not reach the eight tiles around, with which the sheep all but die out.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest, hash},
};

const STEPS: usize = 100;
pub const SHEEP_MEAL: f64 = 5.0;
pub const WOLF_MEAL: f64 = 13.0;

components! { Tile([i32; 2]), Energy(f64) }

#[derive(Clone, Copy)]
pub struct Size {
    pub side: i32,
    pub sheep: usize,
    pub wolves: usize,
    pub regrowth: u32,
    /// The chance of breeding in a step.
    pub sheep_fertility: f64,
    pub wolf_fertility: f64,
}

const SMALL: Size = Size { side: 25, sheep: 60, wolves: 40, regrowth: 20, sheep_fertility: 0.2, wolf_fertility: 0.1 };
const LARGE: Size =
    Size { side: 100, sheep: 1000, wolves: 500, regrowth: 10, sheep_fertility: 0.4, wolf_fertility: 0.2 };

pub trait Wolves: 'static {
    /// Spawns the meadow's sheep, and then its wolves.
    fn new(meadow: Meadow) -> Self;
    fn step(&mut self);
    /// Calls `add_animal` for each.
    fn checksum(&mut self) -> u64;
}

pub fn add_animal(digest: &mut Digest, is_wolf: bool, tile: [i32; 2], energy: f64) {
    digest.add(hash(energy.to_bits(), is_wolf.into()), &tile.map(|it| it as f32));
}

pub enum Fate {
    Lives,
    Dies,
    /// Its energy has been halved, and its young is a copy of it.
    Breeds,
}

/// All but the animals, and the rules that they follow.
pub struct Meadow {
    pub size: Size,
    /// By tile: the steps until the grass is grown.
    countdowns: Vec<u32>,
    seed: u64,
    draws: u64,
}

impl Default for Meadow {
    fn default() -> Self {
        Self { size: SMALL, countdowns: Vec::new(), seed: 0, draws: 0 }
    }
}

impl Meadow {
    fn new(size: Size, seed: u64) -> Self {
        let regrowth = size.regrowth as usize;
        let countdown = |tile| (rng::below(tile as u64, seed, 2 * regrowth) + 1).saturating_sub(regrowth) as u32;
        Self { size, countdowns: (0..size.side * size.side).map(countdown).collect(), seed, draws: 1 << 32 }
    }

    pub fn sheep(&self) -> impl ExactSizeIterator<Item = (Tile, Energy)> + use<> {
        self.animals(self.size.sheep, SHEEP_MEAL, 1)
    }

    pub fn wolves(&self) -> impl ExactSizeIterator<Item = (Tile, Energy)> + use<> {
        self.animals(self.size.wolves, WOLF_MEAL, 2)
    }

    fn animals(&self, count: usize, meal: f64, kind: u64) -> impl ExactSizeIterator<Item = (Tile, Energy)> + use<> {
        let side = self.size.side as usize;
        let seed = hash(self.seed, kind);
        (0..count).map(move |serial| {
            let below = |part, end| rng::below(3 * serial as u64 + part, seed, end);
            (Tile([0, 1].map(|axis| below(axis, side) as i32)), Energy((1 + below(2, 2 * meal as usize)) as f64))
        })
    }

    #[inline(always)]
    fn draw(&mut self) -> u64 {
        self.draws += 1;
        hash(self.draws, self.seed)
    }

    #[inline(always)]
    pub fn cell(&self, [x, y]: [i32; 2]) -> usize {
        (y * self.size.side + x) as usize
    }

    /// A step into the fence goes along it.
    #[inline(always)]
    pub fn walk(&mut self, tile: &mut [i32; 2], energy: &mut f64) {
        const WAYS: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
        let way = WAYS[self.draw() as usize % 8];
        *tile = [0, 1].map(|axis| (tile[axis] + way[axis]).min(self.size.side - 1).max(0));
        *energy -= 1.0;
    }

    /// A sheep's whole turn.
    #[inline(always)]
    pub fn graze(&mut self, tile: &mut [i32; 2], energy: &mut f64) -> Fate {
        self.walk(tile, energy);
        let cell = self.cell(*tile);
        if self.countdowns[cell] == 0 {
            self.countdowns[cell] = self.size.regrowth;
            *energy += SHEEP_MEAL;
        }
        self.fate(energy, 1.0, self.size.sheep_fertility)
    }

    #[inline(always)]
    pub fn wolf_fate(&mut self, energy: &mut f64) -> Fate {
        self.fate(energy, 0.0, self.size.wolf_fertility)
    }

    #[inline(always)]
    fn fate(&mut self, energy: &mut f64, least: f64, fertility: f64) -> Fate {
        if *energy < least {
            Fate::Dies
        } else if f64::from(self.draw() as u32) < fertility * f64::from(u32::MAX) {
            *energy /= 2.0;
            Fate::Breeds
        } else {
            Fate::Lives
        }
    }

    #[inline(never)]
    pub fn grow(&mut self) {
        self.countdowns.iter_mut().for_each(|countdown| *countdown = countdown.saturating_sub(1));
    }
}

pub fn add<E: Wolves>(suite: &mut Suite, label: &'static str) {
    for (name, size, runs) in [("small", SMALL, 100), ("large", LARGE, 5)] {
        suite.add(format!("wolves/{name}"), label, move || {
            move |clock| {
                let mut seed = 0;
                let mut checksum = 0;
                clock.time("", runs, || {
                    seed += 1;
                    let mut engine = E::new(Meadow::new(size, hash(seed, 105)));
                    (0..STEPS).for_each(|_| engine.step());
                    checksum = hash(checksum, engine.checksum());
                });
                checksum
            }
        });
    }
}
