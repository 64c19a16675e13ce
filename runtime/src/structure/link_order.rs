//! The order that a copy of a relation's pairs must keep.

use alloc::vec;
use alloc::vec::Vec;

use crate::structure::{Graph, PairKey};

/// Every pair, in an order in which linking them anew gives each end the same list; then the orphans. No entity's
/// index is as high as `slots`.
pub(crate) fn in_link_order(graph: &Graph, slots: usize) -> Vec<PairKey> {
    let mut order = link_order(graph, 0..slots as u32, |_| true, Numbering::ByKey);
    if !graph.many_to_many {
        order.extend(graph.keys().filter(|&key| graph.lost_target(key).is_some()));
    }
    order
}

/// The link order of the pairs that pass `is_among`, whose ends are all in `entities`.
pub(crate) fn link_order_among(
    graph: &Graph,
    entities: impl Iterator<Item = u32> + Clone,
    is_among: impl Fn(&PairKey) -> bool + Copy,
) -> Vec<PairKey> {
    link_order(graph, entities, is_among, Numbering::ByRank)
}

/// How the pairs that are being sorted find their places in a list.
#[derive(Clone, Copy)]
enum Numbering {
    /// The list is as long as the highest key, which suits all the pairs of a graph.
    ByKey,
    /// It has only these pairs, so that a few cost the same in a graph of any size.
    ByRank,
}

fn link_order(
    graph: &Graph,
    entities: impl Iterator<Item = u32> + Clone,
    is_among: impl Fn(&PairKey) -> bool + Copy,
    numbering: Numbering,
) -> Vec<PairKey> {
    let arriving = entities.clone().flat_map(|target| graph.arriving(target)).filter(is_among);
    if !graph.many_to_many {
        return arriving.collect();
    }
    // A topological sort: a pair waits for the one before it in its source's list, and in its target's.
    let mut ranked = Vec::new();
    let places = match numbering {
        Numbering::ByKey => arriving.clone().map(|key| key.0 as usize + 1).max().unwrap_or(0),
        Numbering::ByRank => {
            ranked.extend(arriving.clone().map(|key| key.0));
            ranked.sort_unstable();
            ranked.len()
        }
    };
    let place = |key: PairKey| match numbering {
        Numbering::ByKey => key.0 as usize,
        Numbering::ByRank => ranked.partition_point(|&lower| lower < key.0),
    };
    let mut waits = vec![0_u8; places];
    let mut followers = vec![[None; 2]; places];
    for index in entities {
        for (side, list) in
            [graph.leaving(index), graph.arriving(index)].map(|list| list.filter(is_among)).into_iter().enumerate()
        {
            for (earlier, later) in list.clone().zip(list.skip(1)) {
                followers[place(earlier)][side] = Some(later);
                waits[place(later)] += 1;
            }
        }
    }
    let mut order: Vec<_> = arriving.filter(|&key| waits[place(key)] == 0).collect();
    let mut next = 0;
    while let Some(&key) = order.get(next) {
        for later in followers[place(key)].into_iter().flatten() {
            waits[place(later)] -= 1;
            if waits[place(later)] == 0 {
                order.push(later);
            }
        }
        next += 1;
    }
    order
}
