//! The order that a copy of a relation's pairs must keep.

use alloc::vec;
use alloc::vec::Vec;

use crate::structure::{Graph, PairKey};

/// Every pair, in an order in which linking them anew gives each end the same list; then the orphans. No entity's
/// index is as high as `slots`.
pub(super) fn in_link_order(graph: &Graph, slots: usize) -> Vec<PairKey> {
    let mut order = link_order_among(graph, 0..slots as u32, |_| true);
    if !graph.many_to_many {
        order.extend(graph.keys().filter(|&key| graph.lost_target(key).is_some()));
    }
    order
}

/// The same for the pairs that pass `is_among`, whose ends are all in `entities`.
pub(super) fn link_order_among(
    graph: &Graph,
    entities: impl Iterator<Item = u32> + Clone,
    is_among: impl Fn(&PairKey) -> bool + Copy,
) -> Vec<PairKey> {
    let arriving = entities.clone().flat_map(|target| graph.arriving(target)).filter(is_among);
    if !graph.many_to_many {
        return arriving.collect();
    }
    // A topological sort: a pair waits for the one before it in its source's list, and in its target's.
    let keys = arriving.clone().map(|key| key.0 as usize + 1).max().unwrap_or(0);
    let (mut waits, mut followers) = (vec![0_u8; keys], vec![[None; 2]; keys]);
    for index in entities {
        for (side, list) in
            [graph.leaving(index), graph.arriving(index)].map(|list| list.filter(is_among)).into_iter().enumerate()
        {
            for (earlier, later) in list.clone().zip(list.skip(1)) {
                followers[earlier.0 as usize][side] = Some(later.0);
                waits[later.0 as usize] += 1;
            }
        }
    }
    let mut order: Vec<_> = arriving.filter(|key| waits[key.0 as usize] == 0).collect();
    let mut next = 0;
    while let Some(&PairKey(key)) = order.get(next) {
        for later in followers[key as usize].into_iter().flatten() {
            waits[later as usize] -= 1;
            if waits[later as usize] == 0 {
                order.push(PairKey(later));
            }
        }
        next += 1;
    }
    order
}
