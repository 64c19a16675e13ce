//! The hand-written grids of `boids`, `collisions`, `bullets` and `crowd`. They hold copies of what a search needs, and not
//! only handles.

use crate::workloads::{
    boids::{self, Steering},
    collisions, crowd,
    field::within,
};
use glam::Vec2;
use std::ops::Range;

/// Points in a `field`, each with a `T`.
pub trait Index<T>: 'static {
    fn new(side: f32) -> Self;
    /// Replaces all the points.
    fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>);
    /// Visits those that are `within` the radius.
    fn near(&mut self, centre: Vec2, radius: f32, visit: impl FnMut(Vec2, T));
}

/// Pass 1 of `boids` for one boid, with an index of velocities.
#[inline(always)]
pub fn flock(index: &mut impl Index<Vec2>, position: Vec2, velocity: Vec2, steering: &mut Steering) {
    let mut sums = *steering;
    index.near(position, boids::RADIUS, |from, velocity| sums.add(boids::influence(position, from, velocity)));
    *steering = sums.without_own(velocity);
}

/// The sum of `crowd` for one enemy.
#[inline(always)]
pub fn separate(index: &mut impl Index<()>, position: Vec2, push: &mut Vec2) {
    let mut sum = *push;
    index.near(position, crowd::RADIUS, |from, ()| sum += crowd::push(position, from));
    *push = sum;
}

/// Numbers the cells of a field, which are `CELL` wide, row by row.
#[derive(Clone, Copy)]
struct Layout<const CELL: u32> {
    width: usize,
}

impl<const CELL: u32> Layout<CELL> {
    fn new(side: f32) -> Self {
        Self { width: (side as u32 / CELL + 1) as usize }
    }

    #[inline(always)]
    fn place(self, position: Vec2) -> [usize; 2] {
        position.to_array().map(|at| ((at as i32).max(0) as usize / CELL as usize).min(self.width - 1))
    }

    #[inline(always)]
    fn cell(self, position: Vec2) -> usize {
        let [x, y] = self.place(position);
        y * self.width + x
    }

    /// The cells that the square around a circle touches, as a range for each row.
    #[inline(always)]
    fn around(self, centre: Vec2, radius: f32) -> impl Iterator<Item = Range<usize>> {
        let ([left, top], [right, bottom]) = (self.place(centre - radius), self.place(centre + radius));
        (top..bottom + 1).map(move |y| y * self.width + left..y * self.width + right + 1)
    }
}

/// A grid with a `Vec` for each cell.
pub struct Buckets<T, const CELL: u32> {
    layout: Layout<CELL>,
    cells: Vec<Vec<(Vec2, T)>>,
}

impl<T: Copy + 'static, const CELL: u32> Index<T> for Buckets<T, CELL> {
    fn new(side: f32) -> Self {
        let layout = Layout::new(side);
        Self { layout, cells: vec![Vec::new(); layout.width.pow(2)] }
    }
    fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>) {
        self.cells.iter_mut().for_each(Vec::clear);
        points.for_each(|point| self.cells[self.layout.cell(point.0)].push(point));
    }
    #[inline(always)]
    fn near(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(Vec2, T)) {
        for row in self.layout.around(centre, radius) {
            for cell in &self.cells[row] {
                cell.iter().filter(|point| within(centre, point.0, radius)).for_each(|&(at, item)| visit(at, item));
            }
        }
    }
}

/// A grid in one `Vec`, sorted by counting, so that a row of cells is a slice.
///
/// With `DENSE`, a search first lists its hits without a branch. That pays where many of the candidates are hits.
pub struct Sorted<T, const CELL: u32, const DENSE: bool> {
    layout: Layout<CELL>,
    /// Where each cell starts in `points`, and then where the last one ends.
    starts: Vec<u32>,
    points: Vec<(Vec2, T)>,
    unsorted: Vec<(u32, (Vec2, T))>,
    hits: Vec<u32>,
}

impl<T: Copy + 'static, const CELL: u32, const DENSE: bool> Index<T> for Sorted<T, CELL, DENSE> {
    fn new(side: f32) -> Self {
        let layout = Layout::new(side);
        let starts = vec![0; layout.width.pow(2) + 1];
        Self { layout, starts, points: Vec::new(), unsorted: Vec::new(), hits: Vec::new() }
    }
    fn refill(&mut self, new: impl Iterator<Item = (Vec2, T)>) {
        let Self { layout, starts, points, unsorted, hits } = self;
        unsorted.clear();
        new.for_each(|point| unsorted.push((layout.cell(point.0) as u32, point)));
        starts.fill(0);
        unsorted.iter().for_each(|&(cell, _)| starts[cell as usize] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        hits.resize(unsorted.len(), 0);
        points.resize_with(unsorted.len(), || unsorted[0].1);
        for &(cell, point) in unsorted.iter() {
            let start = &mut starts[cell as usize];
            *start -= 1;
            points[*start as usize] = point;
        }
    }
    #[inline(always)]
    fn near(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(Vec2, T)) {
        let (points, hits, mut found) = (&self.points[..], &mut self.hits[..], 0);
        for row in self.layout.around(centre, radius) {
            let (start, end) = (self.starts[row.start], self.starts[row.end]);
            for (place, &(at, item)) in (start..end).zip(&points[start as usize..end as usize]) {
                if DENSE {
                    hits[found] = place;
                    found += usize::from(within(centre, at, radius));
                } else if within(centre, at, radius) {
                    visit(at, item);
                }
            }
        }
        hits[..found].iter().map(|&place| points[place as usize]).for_each(|(at, item)| visit(at, item));
    }
}

/// For `collisions`: a grid of the usual ones, and a list of the huge.
pub struct BodyGrid {
    usual: Sorted<f32, 1, true>,
    huge: Vec<(Vec2, f32)>,
}

impl BodyGrid {
    pub fn new() -> Self {
        Self { usual: Sorted::new(collisions::SIDE), huge: Vec::new() }
    }

    pub fn refill(&mut self, all: impl Iterator<Item = (Vec2, f32)>) {
        self.huge.clear();
        self.usual.refill(all.filter(|&body| {
            body.1 <= collisions::USUAL || {
                self.huge.push(body);
                false
            }
        }));
    }

    /// It lists the hits without a branch.
    #[inline(always)]
    pub fn collide(&mut self, position: Vec2, radius: f32, push: &mut Vec2) {
        let (Sorted { layout, starts, points, hits, .. }, mut found) = (&mut self.usual, 0);
        let (points, hits) = (&points[..], &mut hits[..]);
        for row in layout.around(position, radius + collisions::USUAL) {
            let (start, end) = (starts[row.start], starts[row.end]);
            for (place, &(at, other)) in (start..end).zip(&points[start as usize..end as usize]) {
                hits[found] = place;
                found += usize::from(within(position, at, radius + other));
            }
        }
        let huge = self.huge.iter().filter(|&&(at, other)| within(position, at, radius + other));
        let touched = hits[..found].iter().map(|&place| &points[place as usize]).chain(huge);
        *push = touched.fold(*push, |sum, &(at, other)| sum + collisions::push(position, at, radius + other));
    }
}

/// The quickest grid found for `boids`.
pub type BoidGrid = Sorted<Vec2, 2, true>;
/// The quickest grid found for `bullets`.
pub type EnemyGrid<H> = Sorted<H, 8, false>;
