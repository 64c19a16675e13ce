//! The nearest few of the matches that a search has met.

use alloc::vec::Vec;

use super::found::Places;
use crate::space::Coordinate;
use crate::structure::Location;

/// Says how far a point is from the centre of a search.
pub(super) trait Ruler<P> {
    type Distance: Ord + Copy;

    fn measure(&self, point: P) -> Self::Distance;
}

impl<P, D: Ord + Copy, F: Fn(P) -> D> Ruler<P> for F {
    type Distance = D;

    #[inline(always)]
    fn measure(&self, point: P) -> D {
        self(point)
    }
}

/// A distance, and then a place in table order.
type Rank<D> = (D, u64);

pub(super) struct Shortlist<T, const N: usize, R: Ruler<[T; N]>> {
    pub ruler: R,
    pub centre: [T; N],
    /// How many are wanted, which is not zero.
    count: usize,
    /// In no order, and perhaps with repeats, until it is settled.
    entries: Vec<(Rank<R::Distance>, [T; N])>,
    /// The rank of the last wanted entry when it was last settled, if there were enough.
    bound: Option<Rank<R::Distance>>,
}

impl<T: Coordinate, const N: usize, R: Ruler<[T; N]>> Shortlist<T, N, R> {
    pub fn new(centre: [T; N], ruler: R, count: usize) -> Self {
        Self { ruler, centre, count, entries: Vec::with_capacity(count.min(8) * 2), bound: None }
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
    pub fn rules_out(&self, rank: Rank<R::Distance>) -> bool {
        self.bound.is_some_and(|bound| rank >= bound)
    }

    /// `locate` gives the point's entity if that matches.
    #[inline(always)]
    pub fn offer(&mut self, point: [T; N], locate: impl FnOnce() -> Option<Location>) {
        let distance = self.ruler.measure(point);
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
