//! Pairs that are within the sum of their ends' own radii.
//!
//! Targets of like radius share a grid with cells to suit, so that a few huge ones do not widen the search for the rest.

use alloc::vec::Vec;

use super::hits::each_hit;
use super::topology::Reach;
use super::{Ball, Cells, Coordinate, Grid, Neighbours, Topology};
use crate::structure::grown;

/// How many radii are looked at, to find a usual one.
const SAMPLE: usize = 31;

pub(super) struct Radii<T, const N: usize> {
    /// By entity.
    of_sources: Vec<f64>,
    of_targets: Vec<f64>,
    /// The radius of each source in table order, and that of each target by slot.
    listed: [Vec<f64>; 2],
    /// By rising size. Some may be empty.
    tiers: Vec<Tier<T, N>>,
}

/// The targets that a usual source reaches from about the same distance.
struct Tier<T, const N: usize> {
    /// A quarter of the distance gives the size before.
    size: u64,
    greatest_radius: f64,
    /// A tag is a slot of the list of targets.
    points: Vec<([T; N], u32)>,
    grid: Grid<T, N>,
}

impl<T, const N: usize> Default for Radii<T, N> {
    fn default() -> Self {
        Self { of_sources: Vec::new(), of_targets: Vec::new(), listed: Default::default(), tiers: Vec::new() }
    }
}

/// The median of a sample, in which a radius that is not above zero counts as zero.
fn usual(radii: &[f64]) -> f64 {
    let (mut sample, len) = ([0.0; SAMPLE], radii.len().min(SAMPLE));
    (0..len).for_each(|position| sample[position] = radii[position * radii.len() / len].max(0.0));
    sample[..len].sort_unstable_by(f64::total_cmp);
    sample[len / 2]
}

impl<T: Coordinate, const N: usize> Radii<T, N> {
    /// Takes each entity's index and radius.
    #[inline]
    pub fn note(&mut self, sources: impl Iterator<Item = (u32, f64)>, targets: impl Iterator<Item = (u32, f64)>) {
        fn keep(radii: impl Iterator<Item = (u32, f64)>, by_entity: &mut Vec<f64>, listed: &mut Vec<f64>) {
            listed.clear();
            radii.for_each(|(index, radius)| {
                *grown(by_entity, index, || 0.0) = radius;
                listed.push(radius);
            });
        }
        keep(sources, &mut self.of_sources, &mut self.listed[0]);
        keep(targets, &mut self.of_targets, &mut self.listed[1]);
    }

    /// Deals the targets out to their tiers.
    #[inline(never)]
    pub fn sort(&mut self, targets: &Grid<T, N>) {
        let [of_source, of_target] = self.listed.each_ref().map(|radii| usual(radii));
        let first_bound = ((of_source + of_target) * 2.0).clamp(f64::MIN_POSITIVE, f64::MAX);
        self.tiers.retain(|tier| !tier.points.is_empty());
        for tier in &mut self.tiers {
            tier.points.clear();
            tier.greatest_radius = f64::NEG_INFINITY;
        }
        for (slot, &radius) in self.listed[1].iter().enumerate().filter(|(_, radius)| !radius.is_nan()) {
            // The bits of a positive float grow as its logarithm does.
            let size = ((of_source + radius).max(first_bound).to_bits() - first_bound.to_bits()).div_ceil(2 << 52);
            let position = self.tiers.binary_search_by_key(&size, |tier| tier.size).unwrap_or_else(|position| {
                let tier = Tier { size, greatest_radius: radius, points: Vec::new(), grid: Grid::default() };
                self.tiers.insert(position, tier);
                position
            });
            let tier = &mut self.tiers[position];
            tier.greatest_radius = tier.greatest_radius.max(radius);
            tier.points.push((targets.point(slot), slot as u32));
        }
        for tier in self.tiers.iter_mut().filter(|tier| !tier.points.is_empty()) {
            tier.grid.build(Cells::new(of_source + tier.greatest_radius), &tier.points);
        }
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Neighbours<T, N, V, S> {
    /// Puts in `hits` the slots that pair with a source, in table order. Those in a range of tags are the source itself,
    /// or have had their turn as sources, and are left out if they met it then.
    #[inline(never)]
    pub(super) fn find_by_radii(&self, index: u32, centre: [T; N], [least, own]: [u32; 2], hits: &mut Vec<u32>) {
        let Radii { of_sources, of_targets, listed: [_, by_slot], tiers } = &self.radii;
        let (topology, radius) = (self.topology, of_sources[index as usize]);
        hits.clear();
        for tier in tiers.iter().filter(|tier| !tier.points.is_empty()) {
            let Some(ball) = Ball::new(centre, radius + tier.greatest_radius) else { continue };
            each_hit(&tier.grid, Reach::of(ball, topology), |_| true, |hit| hits.push(tier.grid.tags[hit]));
        }
        hits.retain(|&slot| {
            let (slot, tag) = (slot as usize, self.grid.tags[slot as usize]);
            let is_within = |sum| sum >= 0.0 && topology.is_within(self.grid.point(slot), centre, T::radius(sum).0);
            let has_met = || is_within(of_sources[self.by_slot[slot].0.index as usize] + of_targets[index as usize]);
            tag != own && is_within(radius + by_slot[slot]) && !((least..own).contains(&tag) && has_met())
        });
        hits.sort_unstable();
        hits.dedup();
    }
}
