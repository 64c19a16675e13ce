//! The nearest few of the matches that a search has met.

use alloc::vec::Vec;

use super::found::Places;
use crate::space::{Bounds, Coordinate, Distance, Topology, greater, lesser};
use crate::structure::Location;

/// A distance, and then a place in table order.
type Rank = (Distance, u64);

pub(super) struct Shortlist<T, const N: usize, S> {
    pub topology: S,
    /// It is wrapped, as the points that are offered must be.
    pub centre: [T; N],
    /// How many are wanted, which is not zero.
    count: usize,
    /// In no order, and perhaps with repeats, until it is settled.
    entries: Vec<(Rank, [T; N])>,
    /// The rank of the last wanted entry when it was last settled, if there were enough.
    bound: Option<Rank>,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Shortlist<T, N, S> {
    pub fn new(centre: [T; N], topology: S, count: usize) -> Self {
        let (centre, entries) = (topology.wrapped(centre), Vec::with_capacity(count.min(8) * 2));
        Self { topology, centre, count, entries, bound: None }
    }

    #[inline(always)]
    fn distance(&self, point: [T; N]) -> Distance {
        let [from, to] = self.topology.short_way(self.centre, point);
        T::distance(from, to)
    }

    /// No point in a box is nearer than this.
    #[inline(always)]
    pub fn distance_to(&self, Bounds(least, greatest): Bounds<T, N>) -> Distance {
        self.distance(core::array::from_fn(|axis| {
            let (centre, least, greatest) = (self.centre[axis], least[axis], greatest[axis]);
            let gap = |end| {
                let [from, to] = T::short_way(centre, end, self.topology.sizes()[axis]);
                T::distance([from], [to])
            };
            match S::WRAPS && (centre < least || centre > greatest) {
                true if gap(least) < gap(greatest) => least,
                true => greatest,
                false => lesser(greater(centre, least), greatest),
            }
        }))
    }

    /// How many points a search may test before it counts as wasteful.
    pub fn fair_cost(&self) -> usize {
        self.count.saturating_mul(12).saturating_add(100)
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.bound = None;
    }

    /// Whether nothing at this rank or beyond can get on the list.
    #[inline(always)]
    pub fn rules_out(&self, rank: Rank) -> bool {
        self.bound.is_some_and(|bound| rank >= bound)
    }

    /// `locate` gives the point's entity if that matches.
    #[inline(always)]
    pub fn offer(&mut self, point: [T; N], locate: impl FnOnce() -> Option<Location>) {
        let distance = self.distance(point);
        if !self.rules_out((distance, 0))
            && let Some(at) = locate()
            && !self.rules_out((distance, at.order()))
        {
            self.entries.push(((distance, at.order()), point));
            if self.entries.len() / 2 >= self.count || self.entries.len() == self.count {
                self.settle();
            }
        }
    }

    /// Sorts it and cuts it short. Returns the point of the last wanted entry, if there are enough.
    pub fn settle(&mut self) -> Option<[T; N]> {
        self.entries.sort_unstable_by_key(|entry| entry.0);
        self.entries.dedup_by_key(|entry| entry.0.1);
        self.entries.truncate(self.count);
        let &(rank, point) = self.entries.get(self.count - 1)?;
        self.bound = Some(rank);
        Some(point)
    }

    /// Nearest first.
    pub fn into_places(mut self) -> Places {
        self.settle();
        let mut places = Places::default();
        self.entries.into_iter().for_each(|((_, place), _)| places.push(place));
        places
    }
}
