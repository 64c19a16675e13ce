//! The hand-written grid of `flocking`: sorted by counting, with cells that tile the sky and are as wide as a bird sees.

use crate::workloads::flocking::{Size, Sums, influence};
use glam::DVec2;

/// A position and a velocity.
type Bird = (DVec2, DVec2);

pub struct SkyGrid {
    pub size: Size,
    width: usize,
    per_unit: f64,
    /// Where each cell starts in `birds`, and then where the last one ends.
    starts: Vec<u32>,
    birds: Vec<Bird>,
    unsorted: Vec<(usize, Bird)>,
    /// The offset to each neighbour, and its place in `birds`.
    hits: Vec<(DVec2, usize)>,
}

impl SkyGrid {
    pub fn new(size: Size) -> Self {
        let (width, count) = ((size.side / size.sight) as usize, size.birds as usize);
        assert!(width >= 3);
        let (starts, birds) = (vec![0; width * width + 1], vec![Bird::default(); count]);
        let hits = vec![(DVec2::ZERO, 0); count + 1];
        Self { size, width, per_unit: width as f64 / size.side, starts, birds, unsorted: Vec::new(), hits }
    }

    #[inline(always)]
    fn cell(&self, position: DVec2) -> [usize; 2] {
        position.to_array().map(|at| ((at * self.per_unit) as i32 as usize).min(self.width - 1))
    }

    pub fn refill(&mut self, birds: impl Iterator<Item = Bird>) {
        self.unsorted.clear();
        self.starts.fill(0);
        birds.for_each(|bird| {
            let [x, y] = self.cell(bird.0);
            self.unsorted.push((y * self.width + x, bird));
            self.starts[y * self.width + x] += 1;
        });
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        for &(cell, bird) in &self.unsorted {
            self.starts[cell] -= 1;
            self.birds[self.starts[cell] as usize] = bird;
        }
    }

    /// Pass 1 for one bird. It lists the hits without a branch, and takes its own influence off afterwards.
    #[inline(always)]
    pub fn look(&mut self, position: DVec2, velocity: DVec2) -> Sums {
        let ([x, y], width, Size { side, sight, .. }) = (self.cell(position), self.width, self.size);
        let (starts, birds, hits, mut found) = (&self.starts[..], &self.birds[..], &mut self.hits[..], 0);
        let below = if y == 0 { (width - 1, side) } else { (y - 1, 0.0) };
        let above = if y == width - 1 { (0, -side) } else { (y + 1, 0.0) };
        for (row, shift) in [below, (y, 0.0), above] {
            let mut scan = |first: usize, end: usize, across: f64| {
                let centre = position + DVec2::new(across, shift);
                let places = starts[row * width + first] as usize..starts[row * width + end] as usize;
                for (place, bird) in places.clone().zip(&birds[places]) {
                    hits[found] = (bird.0 - centre, place);
                    found += usize::from((bird.0 - centre).length_squared() <= sight * sight);
                }
            };
            scan(x.saturating_sub(1), (x + 2).min(width), 0.0);
            if x == 0 {
                scan(width - 1, width, side);
            } else if x == width - 1 {
                scan(0, 1, -side);
            }
        }
        let mut sums = Sums { count: -1.0, velocities: -velocity, ..Sums::default() };
        hits[..found].iter().for_each(|&(offset, place)| sums.add(influence(offset, birds[place].1)));
        sums
    }
}
