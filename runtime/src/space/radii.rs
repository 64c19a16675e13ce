//! Pairs that are within the sum of their ends' own radii.
//!
//! The cells suit the usual radii. Large targets have further grids, of like radii each, so that a few huge ones do not
//! widen the search for the rest. A source meets its usual targets by cell, and then the large ones by slot.
//! Where many sources would each pass many cells that are all but empty, they get coarser grids to look in.

use alloc::vec::Vec;

use super::cells::{SAMPLE, sample};
use super::hits::{self, each_hit};
use super::packs::{PACK, lanes};
use super::search::{Source, Within};
use super::shapes::greater;
use super::{Ball, Bounds, Cells, Coordinate, Grid, Reach, Shape, Topology};
use crate::structure::{Structure, grown};

/// How many buckets a search passes in the time that it takes to sort one point into a grid.
const SORTING: f64 = 16.0;

/// A radius for each entity.
pub struct OwnRadii<T, const N: usize> {
    /// By entity: its radius as a source, and as a target.
    by_entity: [Vec<f64>; 2],
    /// The radius of each source in table order, and that of each target in the order of their list.
    listed: [Vec<f64>; 2],
    /// The radius of each target, and the one that it has as a source.
    by_slot: Vec<[f64; 2]>,
    /// Whether each target has one radius at either end, so that its pairs hold both ways round.
    is_symmetric: bool,
    /// A target with more is large.
    greatest_usual: f64,
    /// By rising size. Some may be empty.
    tiers: Vec<Tier<T, N>>,
    coarse: Vec<Coarse<T, N>>,
}

/// Large targets that a usual source reaches from about the same distance.
struct Tier<T, const N: usize> {
    /// The [`size`] of that distance.
    size: u64,
    greatest_radius: f64,
    points: Vec<[T; N]>,
    /// Among all the targets. They are the grid's tags.
    slots: Vec<u32>,
    grid: Grid<T, N>,
}

/// The targets again, in cells that suit the sources of one size.
struct Coarse<T, const N: usize> {
    /// The [`size`] of their radii.
    size: u64,
    /// The greatest of those.
    of_sources: f64,
    /// How many buckets they would pass without it.
    saving: f64,
    /// It has every target with no more than this: the usual ones, and some whole tiers.
    of_targets: f64,
    /// Its tags are slots among all the targets.
    grid: Grid<T, N>,
}

/// A quarter of a length has the size before, since the bits of a positive float grow as its logarithm does.
#[inline(always)]
fn size(length: f64) -> u64 {
    length.to_bits() >> 53
}

impl<T, const N: usize> Default for OwnRadii<T, N> {
    fn default() -> Self {
        let (by_entity, listed, by_slot, is_symmetric, greatest_usual, tiers, coarse) = Default::default();
        Self { by_entity, listed, by_slot, is_symmetric, greatest_usual, tiers, coarse }
    }
}

impl<T: Coordinate, const N: usize> OwnRadii<T, N> {
    /// Takes the index and the radius of each source (0) or target (1).
    #[inline(always)]
    pub(super) fn note(&mut self, end: usize, radii: impl Iterator<Item = (u32, f64)>) {
        let (by_entity, listed) = (&mut self.by_entity[end], &mut self.listed[end]);
        listed.clear();
        radii.for_each(|(index, radius)| {
            *grown(by_entity, index, || f64::NAN) = radius;
            listed.push(radius);
        });
    }

    /// Decides which targets are large, and gives the distance from which most sources reach the rest.
    #[inline(never)]
    pub(super) fn usual_length(&mut self) -> f64 {
        let [of_sources, of_targets] = self.listed.each_ref().map(|radii| sample(radii, |&it| it));
        let bound = of_sources[SAMPLE / 2] + of_targets[SAMPLE / 2] * 2.0;
        let usual = self.listed[1].iter().map(|&radius| if radius <= bound { radius } else { f64::NEG_INFINITY });
        self.greatest_usual = usual.fold(f64::NEG_INFINITY, greater);
        let of_source = of_sources[SAMPLE - 3].min(of_sources[SAMPLE / 2] * 2.0 + of_targets[SAMPLE / 2]);
        of_source + self.greatest_usual.max(0.0)
    }

    /// Takes the entity in each slot of the grid, and deals the large ones out to their tiers.
    #[inline]
    pub(super) fn sort(&mut self, structure: &Structure, grid: &Grid<T, N>, indices: impl Iterator<Item = u32>) {
        let [of_sources, of_targets] = &self.by_entity;
        let radii = |index| [of_targets[index], of_sources.get(index).copied().unwrap_or(f64::NAN)];
        self.by_slot.clear();
        self.by_slot.extend(indices.map(|index| radii(index as usize)));
        self.sort_tiers(structure, grid);
        self.sort_coarsely(structure, grid);
    }

    #[inline(never)]
    fn sort_tiers(&mut self, structure: &Structure, grid: &Grid<T, N>) {
        self.is_symmetric = self.by_slot.iter().fold(true, |all, [a, b]| all & (a.to_bits() == b.to_bits()));
        let of_source = sample(&self.listed[0], |&it| it)[SAMPLE / 2];
        self.tiers.retain(|tier| !tier.slots.is_empty());
        for tier in &mut self.tiers {
            tier.points.clear();
            tier.slots.clear();
            tier.greatest_radius = f64::NEG_INFINITY;
        }
        for (slot, &[radius, _]) in (0..).zip(&self.by_slot).filter(|(_, [radius, _])| *radius > self.greatest_usual) {
            let size = size(of_source + radius);
            let position = self.tiers.binary_search_by_key(&size, |tier| tier.size).unwrap_or_else(|position| {
                let (points, slots, grid) = Default::default();
                self.tiers.insert(position, Tier { size, greatest_radius: radius, points, slots, grid });
                position
            });
            let tier = &mut self.tiers[position];
            tier.greatest_radius = tier.greatest_radius.max(radius);
            tier.points.push(grid.point(slot as usize));
            tier.slots.push(slot);
        }
        for Tier { greatest_radius, points, slots, grid, .. } in self.tiers.iter_mut().filter(|it| !it.slots.is_empty())
        {
            grid.build(structure, Cells::new(of_source + *greatest_radius), points, |it| slots[it as usize]);
        }
    }

    /// Builds each coarse grid that would pay. In a dense grid a source passes few buckets for each target that it meets.
    #[inline(never)]
    fn sort_coarsely(&mut self, structure: &Structure, grid: &Grid<T, N>) {
        let mut coarse = core::mem::take(&mut self.coarse);
        coarse.iter_mut().for_each(|it| (it.of_sources, it.saving) = (0.0, 0.0));
        let (side, len) = (grid.cells.side(), grid.len() as f64);
        let sources = if grid.is_dense() { &[][..] } else { &self.listed[0] };
        for &radius in sources.iter().filter(|&&radius| radius > side * 2.0) {
            let size = size(radius);
            let position = coarse.binary_search_by_key(&size, |it| it.size).unwrap_or_else(|position| {
                let (of_sources, saving, of_targets, grid) = Default::default();
                coarse.insert(position, Coarse { size, of_sources, saving, of_targets, grid });
                position
            });
            let it = &mut coarse[position];
            it.of_sources = it.of_sources.max(radius);
            it.saving += (0..N).map(|_| radius * 2.0 / side).product::<f64>().min(len);
        }
        coarse.retain(|it| it.saving > len * SORTING);
        for it in &mut coarse {
            let smaller = self.tiers().map(|tier| tier.greatest_radius).filter(|&radius| radius <= it.of_sources);
            it.of_targets = smaller.fold(self.greatest_usual, greater);
            let slots = Vec::from_iter((0..grid.len()).filter(|&slot| self.by_slot[slot][0] <= it.of_targets));
            let mut points = Vec::from_iter(slots.iter().map(|&slot| grid.point(slot)));
            let cells = Cells::new((it.of_sources + it.of_targets.max(0.0)) / 2.0);
            it.grid.build(structure, cells, &mut points, |position| slots[position as usize] as u32);
        }
        self.coarse = coarse;
    }

    /// Lists in order the targets that a source may reach, by way of the grid of all the targets or a coarse one.
    #[inline(always)]
    fn find_candidates(
        &self,
        (grid, topology): (&Grid<T, N>, impl Topology<T, N>),
        (point, radius): ([T; N], f64),
        own: u32,
        hits: &mut Vec<u32>,
    ) {
        let list = |grid: &Grid<T, N>, of_targets: f64, hits: &mut Vec<u32>| {
            if let Some(ball) = Ball::new(point, radius + of_targets) {
                each_hit(grid, Reach::of(ball, topology), |_| true, |hit| hits.push(grid.tags[hit]));
            }
        };
        let Some(coarse) = self.coarse.iter().find(|it| it.size == size(radius)) else {
            let usual = Ball::new(point, radius + self.greatest_usual);
            let len = usual.map_or(0, |ball| hits::find(grid, (&ball, topology), point, [own, own], hits));
            hits.truncate(len);
            hits.retain(|&slot| !self.is_large(slot as usize));
            let len = hits.len();
            self.tiers().for_each(|tier| list(&tier.grid, tier.greatest_radius, hits));
            return sort_from(hits, len);
        };
        hits.clear();
        list(&coarse.grid, coarse.of_targets, hits);
        let larger = self.tiers().filter(|tier| tier.greatest_radius > coarse.of_targets);
        larger.for_each(|tier| list(&tier.grid, tier.greatest_radius, hits));
        hits.sort_unstable_by_key(|&slot| match self.is_large(slot as usize) {
            true => ([i64::MAX; N], slot),
            false => (grid.cells.rank_of(grid.point(slot as usize)), slot),
        });
        hits.dedup();
    }

    fn tiers(&self) -> impl Iterator<Item = &Tier<T, N>> {
        self.tiers.iter().filter(|tier| !tier.slots.is_empty())
    }
}

/// Sorts the end of a list, and takes out its repeats.
fn sort_from(hits: &mut Vec<u32>, start: usize) {
    hits[start..].sort_unstable();
    hits.dedup();
}

impl<T: Coordinate, const N: usize> Within<T, N> for OwnRadii<T, N> {
    const HAS_LARGE: bool = true;
    type Lanes = [f64; PACK];

    #[inline(always)]
    fn sift(&self, _: impl Topology<T, N>, _: &mut [u8], _: u32, _: &[[T; N]]) {}

    /// A target whose tag is left out has had its turn as a source, and is skipped only if it met this one then.
    #[inline(never)]
    fn find(
        &self,
        grid: &Grid<T, N>,
        topology: impl Topology<T, N>,
        source: Source<T, N>,
        hits: &mut Vec<u32>,
    ) -> usize {
        let Source { index, point, left_out: [least, own] } = source;
        let radius = self.by_entity[0][index as usize];
        self.find_candidates((grid, topology), (point, radius), own, hits);
        hits.retain(|&slot| {
            let (tag, [of_target, as_source]) = (grid.tags[slot as usize], self.by_slot[slot as usize]);
            let is_within = |sum| sum >= 0.0 && topology.is_within(grid.point(slot as usize), point, T::radius(sum).0);
            let has_met = || is_within(as_source + self.by_entity[1][index as usize]);
            tag != own && is_within(radius + of_target) && !((least..own).contains(&tag) && has_met())
        });
        hits.len()
    }

    fn allows_packs(&self, _: impl Topology<T, N>, is_mirrored: bool) -> bool {
        self.is_symmetric || !is_mirrored
    }

    #[inline(always)]
    fn lanes(&self, indices: &[u32; PACK]) -> [f64; PACK] {
        lanes(
            #[inline(always)]
            |lane| self.by_entity[0][indices[lane] as usize],
        )
    }

    #[inline(always)]
    fn ball(&self, radii: &[f64; PACK]) -> Option<Ball<T, N>> {
        Ball::new([T::default(); N], greatest(radii) + self.greatest_usual)
    }

    #[inline(always)]
    fn find_large(
        &self,
        topology: impl Topology<T, N>,
        bounds: Bounds<T, N>,
        radii: &[f64; PACK],
        hits: &mut Vec<u32>,
    ) {
        for Tier { grid, greatest_radius, .. } in self.tiers() {
            let Some(ball) = Ball::new(bounds.0, greatest(radii) + greatest_radius) else { continue };
            let reach = Reach::around(bounds, ball, topology);
            let mut list = |from: usize, to: usize| hits.extend_from_slice(&grid.tags[from..to]);
            match grid.cells.around(reach).is_worth_more_than(grid.len()) {
                true => reach.each_window(grid.cells, |window| grid.each_stretch(window, &mut list)),
                false => list(0, grid.len()),
            }
        }
        sort_from(hits, 0);
    }

    #[inline(always)]
    fn is_large(&self, slot: usize) -> bool {
        self.by_slot[slot][0] > self.greatest_usual
    }

    #[inline(always)]
    fn of_target(&self, slot: usize, is_large: bool) -> f64 {
        if self.is_large(slot) == is_large { self.by_slot[slot][0] } else { f64::NAN }
    }

    #[inline(always)]
    fn radius(radii: &[f64; PACK], lane: usize, of_target: f64) -> (T::Radius, bool) {
        let sum = radii[lane] + of_target;
        (T::radius(sum).0, sum >= 0.0)
    }
}

#[inline(always)]
fn greatest(radii: &[f64; PACK]) -> f64 {
    radii.iter().fold(f64::NEG_INFINITY, |greatest, &radius| greater(radius, greatest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::access::Flat;

    #[test]
    fn many_wide_sources_among_tiny_ones_find_the_same_in_a_coarse_grid() {
        let (structure, mut rng) = (Structure::new([].into(), 0, [].into_iter()), Rng::new(1));
        let points = Vec::from_iter((0..1000).map(|_| [rng.f32() * 600.0, rng.f32() * 600.0]));
        let radius = |index: u32| [10.0, 0.1, 0.1, 0.1, 0.1, 3.0, 0.1, 0.1, 0.1, 40.0][index as usize % 10];
        let (mut radii, mut grid) = (OwnRadii::<f32, 2>::default(), Grid::default());
        (0..2).for_each(|end| radii.note(end, (0..1000).map(|index| (index, radius(index)))));
        grid.build(&structure, Cells::new(radii.usual_length()), &mut points.clone(), |position| position);
        radii.sort(&structure, &grid, grid.order.iter().copied());
        assert_eq!(Vec::from_iter(radii.coarse.iter().map(|it| it.of_targets)), [3.0, 10.0, 40.0]);

        let find = |radii: &OwnRadii<f32, 2>| {
            Vec::from_iter((0..).zip(&points).map(|(index, &point)| {
                let mut hits = Vec::new();
                radii.find(&grid, Flat, Source { index, point, left_out: [index; 2] }, &mut hits);
                hits
            }))
        };
        let found = find(&radii);
        radii.coarse.clear();
        assert!(found == find(&radii) && found.concat().len() > 2000);
    }
}
