use super::storage::*;
use crate::harness::Suite;
use crate::workloads::*;
use std::{array, ops::Range};

pub fn register(suite: &mut Suite) {
    tracked::add_realistic::<Tracked<false>>(suite, "plain");
    tracked::add_dense::<Tracked<false>>(suite, "plain");
    tracked::add_dense::<Tracked<true>>(suite, "plain:per_row");
}

/// The changed rows of one component: a list, flags that keep it free of repeats, and a
/// shortcut for a system that writes the whole column.
struct Dirty {
    all: bool,
    rows: Vec<u32>,
    listed: Vec<bool>,
}

impl Dirty {
    #[inline(always)]
    fn mark(&mut self, row: usize) {
        if !std::mem::replace(&mut self.listed[row], true) {
            self.rows.push(row as u32);
        }
    }

    #[inline(always)]
    fn drain_sum<T: Copy>(&mut self, column: &[T], value: impl Fn(T) -> u64) -> u64 {
        let mut sum = 0;
        for row in self.rows.drain(..) {
            self.listed[row as usize] = false;
            sum += value(column[row as usize]);
        }
        if std::mem::take(&mut self.all) { column.iter().map(|&v| value(v)).sum() } else { sum }
    }
}

/// With `PER_ROW`, the dense system marks rows one by one and not the column as a whole.
struct Tracked<const PER_ROW: bool> {
    rows: Rows,
    position: Fields<3>,
    velocity: Fields<3>,
    health: Vec<i32>,
    mana: Vec<i32>,
    dirty: [Dirty; 3],
    handles: Vec<Handle>,
}

impl<const PER_ROW: bool> Tracked<PER_ROW> {
    fn spawn(n: usize) -> Self {
        let (mut rows, mut position, mut velocity) = (Rows::default(), Fields::default(), Fields::default());
        position.extend(n, |i| tracked::unit(i).0.0);
        velocity.extend(n, |i| tracked::unit(i).1.0);
        Self {
            handles: (0..n).map(|_| rows.push()).collect(),
            rows,
            position,
            velocity,
            health: (0..n).map(|i| tracked::unit(i).2.0).collect(),
            mana: (0..n).map(|i| tracked::unit(i).3.0).collect(),
            dirty: array::from_fn(|_| Dirty { all: false, rows: Vec::new(), listed: vec![false; n] }),
        }
    }
}

impl tracked::RealisticTick for Tracked<false> {
    fn new(n: usize) -> Self {
        Self::spawn(n)
    }
    fn arrange(&mut self, order: &[u32]) {
        self.handles = random_access::arrange(&self.handles, order);
    }
    fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
        fn write<T>(map: &SlotMap, handles: &[Handle], column: &mut [T], dirty: &mut Dirty, f: impl Fn(&mut T)) {
            for &handle in handles {
                let row = map.row(handle).unwrap();
                f(&mut column[row]);
                dirty.mark(row);
            }
        }
        let (map, [position, health, mana]) = (&self.rows.map, &mut self.dirty);
        write(map, &self.handles[a], &mut self.position.0[0], position, |x| *x += 1.0);
        write(map, &self.handles[b], &mut self.health, health, |h| *h -= 1);
        write(map, &self.handles[c], &mut self.mana, mana, |m| *m += 1);
        [
            position.drain_sum(&self.position.0[0], |x| x.to_bits().into()),
            health.drain_sum(&self.health, |h| h as u64),
            mana.drain_sum(&self.mana, |m| m as u64),
        ]
    }
}

impl<const PER_ROW: bool> tracked::DenseTracked for Tracked<PER_ROW> {
    fn new(n: usize) -> Self {
        Self::spawn(n)
    }
    fn tick(&mut self) -> u64 {
        let dirty = &mut self.dirty[0];
        self.position.add(&self.velocity);
        if PER_ROW {
            (0..self.handles.len()).for_each(|row| dirty.mark(row));
        } else {
            dirty.all = true;
        }
        std::hint::black_box(dirty).drain_sum(&self.position.0[0], |x| x.to_bits().into())
    }
}
