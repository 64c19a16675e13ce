use super::storage::*;
use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::*;
use std::{array, mem::MaybeUninit, ops::Range};

pub fn register(suite: &mut Suite) {
    spawn::add::<Spawn<RawFields<16>, RawFields<3>>>(suite, "plain");
    spawn::add::<Spawn<Raw<[f32; 16]>, Raw<[f32; 3]>>>(suite, "plain:whole");
}

/// A column with no length of its own: its table keeps one length and one capacity for all.
/// Rows must be below the capacity last given to `grow`, and written before they are read.
trait RawColumn<T>: Default + 'static {
    fn grow(&mut self, capacity: usize);
    unsafe fn read(&self, row: usize) -> T;
    unsafe fn write(&mut self, row: usize, value: T);
    unsafe fn fill(&mut self, rows: Range<usize>, value: impl Fn(usize) -> T);
}

#[derive(Default)]
struct Raw<T>(Vec<MaybeUninit<T>>);

struct RawFields<const N: usize>([Raw<f32>; N]);

impl<const N: usize> Default for RawFields<N> {
    fn default() -> Self {
        Self(array::from_fn(|_| Raw::default()))
    }
}

impl<T: Copy + Default + 'static> RawColumn<T> for Raw<T> {
    fn grow(&mut self, capacity: usize) {
        self.0.resize_with(capacity, MaybeUninit::uninit);
    }
    #[inline(always)]
    unsafe fn read(&self, row: usize) -> T {
        unsafe { self.0.get_unchecked(row).assume_init() }
    }
    #[inline(always)]
    unsafe fn write(&mut self, row: usize, value: T) {
        unsafe { self.0.get_unchecked_mut(row).write(value) };
    }
    #[inline(always)]
    unsafe fn fill(&mut self, rows: Range<usize>, value: impl Fn(usize) -> T) {
        self.0[rows].iter_mut().enumerate().for_each(|(i, cell)| _ = cell.write(value(i)));
    }
}

impl<const N: usize> RawColumn<[f32; N]> for RawFields<N> {
    fn grow(&mut self, capacity: usize) {
        self.0.iter_mut().for_each(|field| field.grow(capacity));
    }
    #[inline(always)]
    unsafe fn read(&self, row: usize) -> [f32; N] {
        array::from_fn(|k| unsafe { self.0[k].read(row) })
    }
    #[inline(always)]
    unsafe fn write(&mut self, row: usize, value: [f32; N]) {
        (0..N).for_each(|k| unsafe { self.0[k].write(row, value[k]) });
    }
    #[inline(always)]
    unsafe fn fill(&mut self, rows: Range<usize>, value: impl Fn(usize) -> [f32; N]) {
        // Spelled out so that the field index is a constant in each loop.
        macro_rules! fields {
            ($($k:literal)*) => {$(
                if let Some(field) = self.0.get_mut($k) {
                    unsafe { field.fill(rows.clone(), |i| value(i)[$k % N]) };
                }
            )*};
        }
        const { assert!(N <= 16) };
        fields!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
}

/// In every column, rows `0..len` are written and `len <= capacity`.
#[derive(Default)]
struct Spawn<C16, C3> {
    len: usize,
    capacity: usize,
    map: SlotMap,
    slot_of: Raw<u32>,
    transform: C16,
    position: C3,
    rotation: C3,
    velocity: C3,
    handles: Vec<Handle>,
}

impl<C16: RawColumn<[f32; 16]>, C3: RawColumn<[f32; 3]>> Spawn<C16, C3> {
    #[cold]
    fn grow(&mut self, at_least: usize) {
        self.capacity = at_least.max(self.capacity * 2).max(16);
        self.map.slots.reserve(self.capacity - self.map.slots.len());
        self.slot_of.grow(self.capacity);
        self.transform.grow(self.capacity);
        self.position.grow(self.capacity);
        self.rotation.grow(self.capacity);
        self.velocity.grow(self.capacity);
    }

    /// `row` must be below `len`.
    #[inline(always)]
    unsafe fn read(&self, row: usize) -> spawn::Bundle {
        unsafe {
            let (t, p) = (self.transform.read(row), self.position.read(row));
            (Transform(t), Position(p), Rotation(self.rotation.read(row)), Velocity(self.velocity.read(row)))
        }
    }

    /// `row` must be below `capacity`.
    #[inline(always)]
    unsafe fn write(&mut self, row: usize, slot: u32, (t, p, r, v): spawn::Bundle) {
        unsafe {
            self.slot_of.write(row, slot);
            self.transform.write(row, t.0);
            self.position.write(row, p.0);
            self.rotation.write(row, r.0);
            self.velocity.write(row, v.0);
        }
    }
}

impl<C16: RawColumn<[f32; 16]>, C3: RawColumn<[f32; 3]>> spawn::Spawn for Spawn<C16, C3> {
    fn new() -> Self {
        Self { handles: Vec::with_capacity(spawn::COUNT), ..Self::default() }
    }
    fn spawn_each(&mut self, n: usize) {
        for i in 0..n {
            let row = self.len;
            if row == self.capacity {
                self.grow(row + 1);
            }
            let handle = self.map.insert(row);
            // SAFETY: `row < capacity`.
            unsafe { self.write(row, handle.index, spawn::bundle(i)) };
            self.len = row + 1;
            self.handles.push(handle);
        }
    }
    fn spawn_batch(&mut self, n: usize) {
        let (rows, first) = (self.len..self.len + n, self.handles.len());
        if rows.end > self.capacity {
            self.grow(rows.end);
        }
        self.handles.extend(rows.clone().map(|row| self.map.insert(row)));
        let handles = &self.handles[first..first + n];
        // SAFETY: `rows.end <= capacity`.
        unsafe {
            self.slot_of.fill(rows.clone(), |i| handles[i].index);
            self.transform.fill(rows.clone(), |i| spawn::bundle(i).0.0);
            self.position.fill(rows.clone(), |i| spawn::bundle(i).1.0);
            self.rotation.fill(rows.clone(), |i| spawn::bundle(i).2.0);
            self.velocity.fill(rows.clone(), |i| spawn::bundle(i).3.0);
        }
        self.len = rows.end;
    }
    fn despawn_each(&mut self) {
        let mut handles = std::mem::take(&mut self.handles);
        for handle in handles.drain(..) {
            let row = self.map.row(handle).unwrap();
            let last = self.len - 1;
            // SAFETY: the handle is live, so `row <= last < len`.
            let moved = unsafe {
                let moved = self.slot_of.read(last);
                self.write(row, moved, self.read(last));
                moved
            };
            self.len = last;
            self.map.point(moved, row);
            self.map.release(handle.index);
        }
        self.handles = handles;
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        // SAFETY: `row < len`.
        (0..self.len).for_each(|row| spawn::digest(&mut digest, unsafe { self.read(row) }));
        digest.0
    }
}
