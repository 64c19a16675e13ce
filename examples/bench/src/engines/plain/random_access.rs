use super::storage::*;
use crate::harness::Suite;
use crate::workloads::*;

pub fn register(suite: &mut Suite) {
    random_access::add::<RandomAccess<Fields<3>>>(suite, "plain");
    random_access::add::<RandomAccess<Whole<3>>>(suite, "plain:whole");
}

#[derive(Default)]
struct RandomAccess<C> {
    rows: Rows,
    position: C,
    velocity: C,
    handles: Vec<Handle>,
}

impl<C: Column<3>> random_access::RandomAccess for RandomAccess<C> {
    fn new(order: &[u32]) -> Self {
        let mut this = Self::default();
        this.position.extend(order.len(), |i| iterate::body(i).0.0);
        this.velocity.extend(order.len(), |i| iterate::body(i).1.0);
        let handles: Vec<_> = order.iter().map(|_| this.rows.push()).collect();
        this.handles = random_access::arrange(&handles, order);
        this
    }
    fn sum(&mut self) -> u64 {
        let position = |&handle| self.position.get(self.rows.map.row(handle).unwrap());
        self.handles.iter().map(position).map(random_access::bits).sum()
    }
}
