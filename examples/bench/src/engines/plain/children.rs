use super::storage::*;
use crate::harness::Suite;
use crate::workloads::*;
use std::ops::Range;

pub fn register(suite: &mut Suite) {
    children::add::<Sorted>(suite, "plain");
    children::add::<Linked>(suite, "plain:linked");
}

/// Children sorted by parent in one table; each parent holds a range of it. This is a limit and
/// not a general design: it needs all the children up front, and a cascade leaves a hole.
#[derive(Default)]
struct Sorted {
    parent_rows: Rows,
    data: Vec<f32>,
    span: Vec<Range<u32>>,
    child_map: SlotMap,
    child_slot: Vec<u32>,
    weight: Vec<u32>,
    living_children: usize,
    parents: Vec<Handle>,
}

impl children::Children for Sorted {
    fn new() -> Self {
        Self::default()
    }
    fn build(&mut self, parents: usize, parent_of: &[u32]) {
        self.parents = (0..parents).map(|_| self.parent_rows.push()).collect();
        self.data = vec![0.0; parents];
        self.span = vec![0..0; parents];
        let row_of = |parent: u32| self.parent_rows.map.row(self.parents[parent as usize]).unwrap();
        parent_of.iter().for_each(|&parent| self.span[row_of(parent)].end += 1);
        let mut start = 0;
        for span in &mut self.span {
            start += std::mem::replace(span, start..start).end;
        }
        self.weight = vec![0; parent_of.len()];
        self.child_slot = vec![0; parent_of.len()];
        for (i, &parent) in parent_of.iter().enumerate() {
            let span = &mut self.span[row_of(parent)];
            let row = span.end as usize;
            span.end += 1;
            self.weight[row] = i as u32;
            self.child_slot[row] = self.child_map.insert(row).index;
        }
        self.living_children = parent_of.len();
    }
    fn sum(&mut self, out: &mut [u64]) {
        for (&parent, out) in self.parents.iter().zip(out) {
            let span = &self.span[self.parent_rows.map.row(parent).unwrap()];
            *out = self.weight[span.start as usize..span.end as usize].iter().map(|&w| u64::from(w)).sum();
        }
    }
    fn cascade(&mut self) {
        for parent in self.parents.drain(..) {
            let row = self.parent_rows.map.row(parent).unwrap();
            self.parent_rows.swap_remove(row);
            self.data.swap_remove(row);
            let span = self.span.swap_remove(row);
            self.living_children -= span.len();
            for &slot in &self.child_slot[span.start as usize..span.end as usize] {
                self.child_map.release(slot);
            }
        }
    }
    fn alive(&mut self) -> usize {
        self.data.len() + self.living_children
    }
}

/// Children stay in spawn order in a dense table. Siblings form a doubly linked list by slot
/// index, so any one child can be added or removed in constant time with no allocation.
#[derive(Default)]
struct Linked {
    parent_rows: Rows,
    data: Vec<f32>,
    first_child: Vec<u32>,
    child_rows: Rows,
    weight: Vec<u32>,
    links: Vec<Link>,
    parents: Vec<Handle>,
}

#[derive(Clone, Copy)]
struct Link {
    _parent: u32,
    previous: u32,
    next: u32,
}

impl children::Children for Linked {
    fn new() -> Self {
        Self::default()
    }
    fn build(&mut self, parents: usize, parent_of: &[u32]) {
        self.parents = (0..parents).map(|_| self.parent_rows.push()).collect();
        self.data = vec![0.0; parents];
        self.first_child = vec![NONE; parents];
        for (i, &parent) in parent_of.iter().enumerate() {
            let parent = self.parents[parent as usize];
            let child = self.child_rows.push().index;
            let first = &mut self.first_child[self.parent_rows.map.row(parent).unwrap()];
            let next = std::mem::replace(first, child);
            if let Some(sibling) = self.links.get_mut(next as usize) {
                sibling.previous = child;
            }
            self.links.push(Link { _parent: parent.index, previous: NONE, next });
            self.weight.push(i as u32);
        }
    }
    fn sum(&mut self, out: &mut [u64]) {
        for (&parent, out) in self.parents.iter().zip(out) {
            let (mut child, mut sum) = (self.first_child[self.parent_rows.map.row(parent).unwrap()], 0);
            while let Some(link) = self.links.get(child as usize) {
                sum += u64::from(self.weight[self.child_rows.map.slots[child as usize].row as usize]);
                child = link.next;
            }
            *out = sum;
        }
    }
    fn cascade(&mut self) {
        for parent in self.parents.drain(..) {
            let row = self.parent_rows.map.row(parent).unwrap();
            self.parent_rows.swap_remove(row);
            self.data.swap_remove(row);
            let mut child = self.first_child.swap_remove(row);
            while let Some(link) = self.links.get(child as usize) {
                let row = self.child_rows.map.slots[child as usize].row as usize;
                self.child_rows.swap_remove(row);
                self.weight.swap_remove(row);
                child = link.next;
            }
        }
    }
    fn alive(&mut self) -> usize {
        self.data.len() + self.weight.len()
    }
}
