//! A k-d tree of a query's matches, for `nearest` in a crowd, far from everyone, or among points that seldom match.
//!
//! A tree costs about ten rebuilds of the grid, so one is built only once searches have wasted that much.

use alloc::vec::Vec;
use core::cmp::Ordering::Equal;
use core::ops::Range;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::shortlist::Shortlist;
use crate::space::{Bounds, Coordinate, Topology, greater, lesser};
use crate::structure::{Location, grown};

const LEAF: usize = 12;
/// How many points can be tested in the time that it takes to sort one into a tree.
const SORTING: usize = 8;
/// How many rows that do not match can be passed in the time that it takes to test a point.
pub(super) const ROWS_TO_A_POINT: usize = 16;
/// The entity of an item that has gone or moved.
const GONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Item<T, const N: usize> {
    point: [T; N],
    index: u32,
    /// Its place in table order, by which a heap of equal points is divided.
    order: u64,
}

/// The bounds of some items.
#[derive(Clone, Copy)]
struct Node<T, const N: usize> {
    least: [T; N],
    greatest: [T; N],
    least_order: u64,
}

impl<T: Coordinate, const N: usize> Node<T, N> {
    fn around(items: &[Item<T, N>]) -> Self {
        let mut node = Self { least: items[0].point, greatest: items[0].point, least_order: u64::MAX };
        for item in items {
            node.least = core::array::from_fn(|axis| lesser(node.least[axis], item.point[axis]));
            node.greatest = core::array::from_fn(|axis| greater(node.greatest[axis], item.point[axis]));
            node.least_order = node.least_order.min(item.order);
        }
        node
    }
}

pub(super) struct KdTree<T, const N: usize> {
    /// Those that the nodes cover, and then those that have come or moved since.
    items: Vec<Item<T, N>>,
    covered: usize,
    /// Node 1 is the root, and the halves of node `n` are `2n` and `2n + 1`.
    nodes: Vec<Node<T, N>>,
    /// By entity. An entry counts only if its item agrees.
    positions: Vec<u32>,
}

impl<T: Coordinate, const N: usize> KdTree<T, N> {
    fn build(&mut self) {
        self.covered = self.items.len();
        if self.covered > 0 {
            self.divide(1, 0..self.covered);
        }
        for (position, item) in (0..).zip(&self.items) {
            *grown(&mut self.positions, item.index, || 0) = position;
        }
    }

    fn divide(&mut self, number: usize, range: Range<usize>) {
        let items = &mut self.items[range.clone()];
        let node = Node::around(items);
        *grown(&mut self.nodes, number as u32, || node) = node;
        if items.len() <= LEAF {
            return;
        }
        let side = |axis: usize| node.greatest[axis].to_f64() - node.least[axis].to_f64();
        let uneven = (0..N).filter(|&axis| node.least[axis] != node.greatest[axis]);
        let half = items.len() / 2;
        match uneven.max_by(|&a, &b| side(a).total_cmp(&side(b))) {
            Some(axis) => {
                items.select_nth_unstable_by(half, |a, b| a.point[axis].partial_cmp(&b.point[axis]).unwrap_or(Equal))
            }
            None => items.select_nth_unstable_by_key(half, |item| item.order),
        };
        self.divide(2 * number, range.start..range.start + half);
        self.divide(2 * number + 1, range.start + half..range.end);
    }

    /// Gives a match a point, or takes an entity out.
    pub fn put(&mut self, index: u32, entry: Option<([T; N], Location)>) {
        let position = self.positions.get(index as usize).map_or(usize::MAX, |&position| position as usize);
        if let Some(item) = self.items.get_mut(position).filter(|item| item.index == index) {
            match entry {
                Some((point, _)) if position >= self.covered || point == item.point => return item.point = point,
                _ => item.index = GONE,
            }
        }
        if let Some((point, at)) = entry {
            *grown(&mut self.positions, index, || 0) = self.items.len() as u32;
            self.items.push(Item { point, index, order: at.order() });
        }
    }

    /// Returns how many items it has passed that a new tree would have spared it.
    fn search(
        &self,
        shortlist: &mut Shortlist<T, N, impl Topology<T, N>>,
        locate: &impl Fn(u32) -> Option<Location>,
    ) -> usize {
        let gone = if self.covered > 0 { self.descend(1, 0..self.covered, shortlist, locate) } else { 0 };
        self.offer(self.covered..self.items.len(), shortlist, locate);
        gone + self.items.len() - self.covered
    }

    fn descend(
        &self,
        number: usize,
        range: Range<usize>,
        shortlist: &mut Shortlist<T, N, impl Topology<T, N>>,
        locate: &impl Fn(u32) -> Option<Location>,
    ) -> usize {
        if range.len() <= LEAF {
            return self.offer(range, shortlist, locate);
        }
        let middle = range.start + range.len() / 2;
        let half = |number: usize, range| {
            let node = &self.nodes[number];
            ((shortlist.distance_to(Bounds(node.least, node.greatest)), node.least_order), number, range)
        };
        let mut halves = [half(2 * number, range.start..middle), half(2 * number + 1, middle..range.end)];
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        let mut gone = 0;
        for (rank, number, range) in halves {
            if !shortlist.rules_out(rank) {
                gone += self.descend(number, range, shortlist, locate);
            }
        }
        gone
    }

    /// Returns how many have gone.
    #[inline]
    fn offer(
        &self,
        range: Range<usize>,
        shortlist: &mut Shortlist<T, N, impl Topology<T, N>>,
        locate: &impl Fn(u32) -> Option<Location>,
    ) -> usize {
        let mut gone = 0;
        for item in &self.items[range] {
            match item.index {
                GONE => gone += 1,
                index => shortlist.offer(item.point, || locate(index)),
            }
        }
        gone
    }
}

/// A tree, and the account that decides when to build it. Costs are in points tested.
pub(super) struct Fallback<T, const N: usize> {
    /// The version of the structure, for which alone the rest holds.
    version: Option<u64>,
    tree: KdTree<T, N>,
    is_built: bool,
    waste: AtomicUsize,
    budget: usize,
}

impl<T, const N: usize> Default for Fallback<T, N> {
    fn default() -> Self {
        let tree = KdTree { items: Vec::new(), covered: 0, nodes: Vec::new(), positions: Vec::new() };
        Self { version: None, tree, is_built: false, waste: AtomicUsize::new(0), budget: 0 }
    }
}

impl<T: Coordinate, const N: usize> Fallback<T, N> {
    pub fn forget(&mut self) {
        self.version = None;
    }

    #[inline]
    pub fn tree_at(&mut self, version: u64) -> Option<&mut KdTree<T, N>> {
        (self.is_built && self.version == Some(version)).then_some(&mut self.tree)
    }

    /// Whether [`serve`](Self::serve) needs no [`renew`](Self::renew) first. `cost` is that of going on with the grid.
    pub fn is_ready(&self, version: u64, cost: usize) -> bool {
        self.version == Some(version) && self.waste.load(Relaxed) + if self.is_built { 0 } else { cost } <= self.budget
    }

    /// Builds the tree of `matches` if that has been paid for. They are among `points`, and with `may_be_few` it
    /// looks at them early, in case their tree is cheap.
    pub fn renew(
        &mut self,
        version: u64,
        cost: usize,
        (points, may_be_few): (usize, bool),
        matches: impl Iterator<Item = ([T; N], Location)>,
    ) {
        let scan = points / ROWS_TO_A_POINT;
        if self.version != Some(version) {
            self.version = Some(version);
            self.is_built = false;
            self.budget = if may_be_few { scan } else { points * SORTING };
            *self.waste.get_mut() = 0;
        }
        if self.is_ready(version, cost) {
            return;
        }
        self.tree.items.clear();
        self.tree.items.extend(matches.map(|(point, at)| Item { point, index: at.index, order: at.order() }));
        let price = self.tree.items.len() * SORTING;
        self.budget = scan + price;
        if self.is_built || *self.waste.get_mut() + cost >= price {
            self.tree.build();
            self.is_built = true;
            *self.waste.get_mut() = 0;
        }
    }

    /// Fills the list from the tree, or if there is none notes the cost and returns false.
    pub fn serve(
        &self,
        cost: usize,
        shortlist: &mut Shortlist<T, N, impl Topology<T, N>>,
        locate: impl Fn(u32) -> Option<Location>,
    ) -> bool {
        let waste = if self.is_built { self.tree.search(shortlist, &locate) } else { cost };
        if waste > 0 {
            self.waste.fetch_add(waste, Relaxed);
        }
        self.is_built
    }
}
