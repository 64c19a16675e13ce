//! The orders that a copy of a world must keep: of its free handles, and of each relation's pairs.

use alloc::vec;
use alloc::vec::Vec;

use super::{Allocator, Links, PairKey, Slots};
use crate::Entity;

impl Allocator {
    /// The handles that it gives out before any fresh one, in that order.
    pub(crate) fn free<'a>(&self, slots: &'a Slots) -> impl Iterator<Item = Entity> + 'a {
        let mut index = self.first_free;
        core::iter::from_fn(move || {
            let next = slots.0.get(index as usize)?.row;
            Some(slots.entity(core::mem::replace(&mut index, next)))
        })
    }
}

impl Links {
    /// Every pair, in an order in which linking them anew gives each end the same list; then the orphans.
    pub(crate) fn in_link_order(&self) -> Vec<PairKey> {
        let targets = 0..self.by_target.heads.len() as u32;
        let arriving = targets.clone().flat_map(|target| self.arriving(target));
        if !self.many_to_many {
            let orphans = (0..self.lost.len() as u32).map(PairKey).filter(|&key| self.lost_target(key).is_some());
            return arriving.chain(orphans).collect();
        }
        // A topological sort: a pair waits for the one before it in its source's list, and in its target's.
        let mut waits = vec![0_u8; self.targets.len()];
        let mut followers = vec![[None; 2]; self.targets.len()];
        for (side, lists) in [&self.by_source, &self.by_target].into_iter().enumerate() {
            for list in (0..lists.heads.len() as u32).map(|owner| lists.iter(owner)) {
                for (earlier, later) in list.clone().zip(list.skip(1)) {
                    followers[earlier as usize][side] = Some(later);
                    waits[later as usize] += 1;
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
}
