//! The loops of a function.

use std::collections::{BTreeMap, BTreeSet};

use super::ir::Block;

pub struct Loop {
    pub header: usize,
    /// With those of the loops inside it.
    pub blocks: BTreeSet<usize>,
    /// Without them.
    pub own_blocks: Vec<usize>,
}

impl Loop {
    pub fn surrounds(&self, other: &Self) -> bool {
        self.header != other.header && self.blocks.contains(&other.header)
    }
}

pub fn loops(blocks: &[Block]) -> Vec<Loop> {
    // A depth-first search, in which an edge to a block that is still open closes a loop.
    let (mut opened, mut closed) = (vec![0; blocks.len()], vec![0; blocks.len()]);
    let (mut predecessors, mut latches) = (vec![Vec::new(); blocks.len()], BTreeMap::<_, Vec<_>>::new());
    let (mut stack, mut clock) = (Vec::from_iter(blocks.first().map(|entry| (0, entry.successors.iter()))), 0);
    while let Some((block, successors)) = stack.last_mut() {
        let (block, next) = (*block, successors.next());
        clock += 1;
        if opened[block] == 0 {
            opened[block] = clock;
        }
        let Some(&next) = next else {
            closed[block] = clock;
            stack.pop();
            continue;
        };
        predecessors[next].push(block);
        if opened[next] == 0 {
            stack.push((next, blocks[next].successors.iter()));
        } else if closed[next] == 0 {
            latches.entry(next).or_default().push(block);
        }
    }

    let body = |(header, mut pending): (usize, Vec<usize>)| {
        let mut blocks = BTreeSet::from([header]);
        while let Some(block) = pending.pop() {
            if (opened[header]..closed[header]).contains(&opened[block]) && blocks.insert(block) {
                pending.extend(&predecessors[block]);
            }
        }
        Loop { header, blocks, own_blocks: Vec::new() }
    };
    let mut loops = Vec::from_iter(latches.into_iter().map(body));
    loops.sort_by_key(|it| it.blocks.len());
    let mut taken = BTreeSet::new();
    for it in &mut loops {
        it.own_blocks = it.blocks.iter().copied().filter(|&block| taken.insert(block)).collect();
    }
    loops
}
