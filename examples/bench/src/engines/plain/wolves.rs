use super::storage::*;
use crate::engines::flocks::Flocks;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::wolves::{self, *};

pub fn register(suite: &mut Suite) {
    wolves::add::<Model>(suite, "plain");
}

/// The animals of one kind. The dead are listed by slot, since each removal moves a row.
#[derive(Default)]
struct Herd {
    rows: Rows,
    animals: Vec<(Tile, Energy)>,
    young: Vec<(Tile, Energy)>,
    dead: Vec<u32>,
}

impl Herd {
    fn new(animals: impl Iterator<Item = (Tile, Energy)>) -> Self {
        let mut herd = Self { young: animals.collect(), ..Self::default() };
        herd.flush();
        herd
    }

    #[inline(always)]
    fn act(&mut self, mut turn: impl FnMut(&mut [i32; 2], &mut f64) -> Fate) {
        for ((tile, energy), &slot) in self.animals.iter_mut().zip(&self.rows.slot_of) {
            match turn(&mut tile.0, &mut energy.0) {
                Fate::Lives => {}
                Fate::Dies => self.dead.push(slot),
                Fate::Breeds => self.young.push((*tile, *energy)),
            }
        }
        self.flush();
    }

    fn flush(&mut self) {
        self.young.iter().for_each(|_| _ = self.rows.push());
        self.animals.append(&mut self.young);
        for slot in self.dead.drain(..) {
            let row = self.rows.map.slots[slot as usize].row as usize;
            self.rows.swap_remove(row);
            self.animals.swap_remove(row);
        }
    }
}

struct Model {
    sheep: Herd,
    wolves: Herd,
    meadow: Meadow,
    flocks: Flocks<u32>,
}

impl Wolves for Model {
    fn new(meadow: Meadow) -> Self {
        let flocks = Flocks::new(meadow.size.side);
        Self { sheep: Herd::new(meadow.sheep()), wolves: Herd::new(meadow.wolves()), meadow, flocks }
    }
    fn step(&mut self) {
        let Self { sheep, wolves, meadow, flocks } = self;
        sheep.act(|tile, energy| meadow.graze(tile, energy));
        let cells = sheep.animals.iter().map(|(tile, _)| meadow.cell(tile.0));
        flocks.refill(|| cells.clone().zip(sheep.rows.slot_of.iter().copied()));
        wolves.act(|tile, energy| {
            meadow.walk(tile, energy);
            if let Some(slot) = flocks.take(meadow.cell(*tile)) {
                sheep.dead.push(slot);
                *energy += WOLF_MEAL;
            }
            meadow.wolf_fate(energy)
        });
        sheep.flush();
        meadow.grow();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (is_wolf, herd) in [(false, &self.sheep), (true, &self.wolves)] {
            herd.animals.iter().for_each(|(tile, energy)| add_animal(&mut digest, is_wolf, tile.0, energy.0));
        }
        digest.0
    }
}
