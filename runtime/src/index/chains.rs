//! A hash table with an item for each of some entities, in which any number can share a hash.
//!
//! The items lie in one vector, and each bucket is a list linked through them. So no change allocates or searches.

use alloc::vec::Vec;

use crate::structure::grown;

const END: u32 = u32::MAX;
const LEAST_BUCKETS: usize = 16;

struct Node<T> {
    item: T,
    index: u32,
    hash: u32,
    /// The previous node of its bucket, and the next.
    links: [u32; 2],
}

pub(super) struct Chains<T> {
    heads: Vec<u32>,
    nodes: Vec<Node<T>>,
    /// By entity. An entry counts only if its node agrees, so none needs clearing.
    positions: Vec<u32>,
}

impl<T> Default for Chains<T> {
    fn default() -> Self {
        Self { heads: alloc::vec![END; LEAST_BUCKETS], nodes: Vec::new(), positions: Vec::new() }
    }
}

impl<T> Chains<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.rehash();
    }

    /// The entity must have no item.
    #[inline]
    pub fn insert(&mut self, hash: u32, item: T, index: u32) {
        *grown(&mut self.positions, index, || END) = self.nodes.len() as u32;
        self.nodes.push(Node { item, index, hash, links: [END; 2] });
        if self.len() * 2 > self.heads.len() { self.rehash() } else { self.link(self.len() - 1) }
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let position = self.positions.get(index as usize).map_or(usize::MAX, |&position| position as usize);
        let Some(node) = self.nodes.get(position).filter(|node| node.index == index) else { return };
        self.redirect(position, node.links);
        let last = self.len() - 1;
        if position != last {
            self.redirect(last, [position as u32; 2]);
            self.positions[self.nodes[last].index as usize] = position as u32;
        }
        self.nodes.swap_remove(position);
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        let node = self.nodes.get(*self.positions.get(index as usize)? as usize)?;
        (node.index == index).then_some(&node.item)
    }

    /// The items with this hash.
    #[inline(always)]
    pub fn with(&self, hash: u32) -> impl Iterator<Item = &T> {
        let first = self.nodes.get(self.heads[hash as usize & (self.heads.len() - 1)] as usize);
        let nodes = core::iter::successors(first, |node| self.nodes.get(node.links[1] as usize));
        nodes.filter(move |node| node.hash == hash).map(|node| &node.item)
    }

    /// Passes on each item with this hash, and its entity.
    #[inline(always)]
    pub fn each_with(&self, hash: u32, mut visit: impl FnMut(&T, u32)) {
        let mut next = self.heads[hash as usize & (self.heads.len() - 1)];
        while let Some(node) = self.nodes.get(next as usize) {
            if node.hash == hash {
                visit(&node.item, node.index);
            }
            next = node.links[1];
        }
    }

    pub fn each(&self, mut visit: impl FnMut(&T, u32)) {
        self.nodes.iter().for_each(|node| visit(&node.item, node.index));
    }

    fn rehash(&mut self) {
        self.heads.clear();
        self.heads.resize((self.len() * 2).next_power_of_two().max(LEAST_BUCKETS), END);
        (0..self.len()).for_each(|position| self.link(position));
    }

    #[inline(always)]
    fn link(&mut self, position: usize) {
        let bucket = self.nodes[position].hash as usize & (self.heads.len() - 1);
        let next = core::mem::replace(&mut self.heads[bucket], position as u32);
        self.nodes[position].links = [END, next];
        if let Some(next) = self.nodes.get_mut(next as usize) {
            next.links[0] = position as u32;
        }
    }

    /// Gives the node after this one a new previous node, and the one before it a new next.
    #[inline(always)]
    fn redirect(&mut self, position: usize, [new_previous, new_next]: [u32; 2]) {
        let Node { links: [previous, next], hash, .. } = self.nodes[position];
        let bucket = hash as usize & (self.heads.len() - 1);
        *self.nodes.get_mut(previous as usize).map_or(&mut self.heads[bucket], |node| &mut node.links[1]) = new_next;
        if let Some(next) = self.nodes.get_mut(next as usize) {
            next.links[0] = new_previous;
        }
    }
}
