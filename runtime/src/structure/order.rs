//! An acyclic relation's pairs, each after all those that leave its target. An order is kept until a link changes or a
//! linked entity moves.

use alloc::vec::Vec;

use super::{Graph, Location, PairKey, Structure, Subtrees, TableId, TableSet, grown};

const UNLISTED: u32 = u32::MAX;
/// Links that change in most steps would not repay the listing of subtrees.
const USES_BEFORE_SUBTREES: u32 = 4;

/// Which order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Roots in table order, and then level by level in link order.
    BreadthFirst,
    /// As near to the order of the sources' rows as can be, which is kind to the cache. For a to-one relation.
    ByRow,
}

/// The lists go by position, and are apart so that a loop reads only those that it needs.
#[derive(Default)]
pub(crate) struct Ordered {
    pub keys: Vec<PairKey>,
    /// Each of these has the source's and then the target's.
    pub tables: Vec<[TableId; 2]>,
    pub rows: Vec<[u32; 2]>,
    pub indices: Vec<[u32; 2]>,
    /// By key.
    positions: Vec<u32>,
    /// For `ByRow`, the pairs above the one in hand. For `BreadthFirst`, by entity, how many of its pairs are listed.
    pending: Vec<u32>,
    pub(super) valid: bool,
    /// How often it has been wanted for some of its pairs since it was made.
    uses: u32,
    subtrees: Subtrees,
}

impl Ordered {
    /// `None` unless the order has lasted long enough to be worth them.
    #[inline]
    pub fn subtrees(&self) -> Option<&Subtrees> {
        (self.uses >= USES_BEFORE_SUBTREES).then_some(&self.subtrees)
    }

    /// `None` for an orphan.
    #[inline(always)]
    pub fn position(&self, key: PairKey) -> Option<usize> {
        self.positions.get(key.0 as usize).filter(|&&position| position != UNLISTED).map(|&position| position as usize)
    }

    #[inline(always)]
    fn push(&mut self, key: PairKey, source: Location, target: Location) {
        *grown(&mut self.positions, key.0, || UNLISTED) = self.keys.len() as u32;
        self.keys.push(key);
        self.tables.push([source.table, target.table]);
        self.rows.push([source.row, target.row]);
        self.indices.push([source.index, target.index]);
    }

    fn by_row(&mut self, structure: &Structure, graph: &Graph, sources: &TableSet) {
        for at in structure.scan(sources) {
            let mut index = at.index;
            while let Some(target) = graph.target(PairKey(index)).filter(|_| self.position(PairKey(index)).is_none()) {
                self.pending.push(index);
                index = target;
            }
            while let Some(source) = self.pending.pop() {
                self.push(PairKey(source), structure.at(source), structure.at(index));
                index = source;
            }
        }
    }

    fn breadth_first(&mut self, structure: &Structure, graph: &Graph, targets: &TableSet) {
        let push_arriving = |this: &mut Self, target: Location| {
            graph.arriving(target.index).for_each(|key| this.push(key, structure.at(graph.source(key)), target));
        };
        for at in structure.scan(targets).filter(|at| graph.leaving(at.index).all(|key| graph.target(key).is_none())) {
            push_arriving(self, at);
        }
        let mut next = 0;
        while let Some(&[source, _]) = self.indices.get(next) {
            if !graph.many_to_many || self.is_last_pair(graph, source) {
                push_arriving(self, structure.at(source));
            }
            next += 1;
        }
    }

    fn is_last_pair(&mut self, graph: &Graph, source: u32) -> bool {
        let listed = grown(&mut self.pending, source, || 0);
        *listed = (*listed + 1) % graph.target_count(source) as u32;
        *listed == 0
    }
}

impl Structure {
    /// As [`update_order`](Self::update_order) left it.
    #[inline(always)]
    pub(crate) fn order(&self, relation: usize, order: Order) -> &Ordered {
        &self.relations[relation].orders[order as usize]
    }

    /// For a system that will visit the pairs below some others, in an order by row that is up to date.
    pub(crate) fn want_subtrees(&mut self, relation: usize) {
        let kept = &mut self.relations[relation].orders[Order::ByRow as usize];
        kept.uses = kept.uses.saturating_add(1);
        if kept.uses == USES_BEFORE_SUBTREES {
            let mut subtrees = core::mem::take(&mut kept.subtrees);
            subtrees.list(kept);
            kept.subtrees = subtrees;
        }
    }

    pub(crate) fn update_order(&mut self, relation: usize, order: Order, [sources, targets]: [&TableSet; 2]) {
        if self.order(relation, order).valid {
            return;
        }
        let mut kept = core::mem::take(&mut self.relations[relation].orders[order as usize]);
        kept.keys.drain(..).for_each(|key| kept.positions[key.0 as usize] = UNLISTED);
        kept.tables.clear();
        kept.rows.clear();
        kept.indices.clear();
        match order {
            Order::ByRow => kept.by_row(self, self.graph(relation), sources),
            Order::BreadthFirst => kept.breadth_first(self, self.graph(relation), targets),
        }
        (kept.valid, kept.uses) = (true, 0);
        self.relations[relation].orders[order as usize] = kept;
    }
}
