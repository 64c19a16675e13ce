//! Handles, columns and what else the workloads share.

use crate::rng::Digest;
use std::array;

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    pub index: u32,
    pub generation: u32,
}

/// While the slot is free, `row` links to the next free slot.
#[derive(Clone, Copy)]
pub struct Slot {
    pub generation: u32,
    pub row: u32,
}

pub struct SlotMap {
    pub slots: Vec<Slot>,
    pub free: u32,
}

impl Default for SlotMap {
    fn default() -> Self {
        Self { slots: Vec::new(), free: NONE }
    }
}

impl SlotMap {
    #[inline]
    pub fn insert(&mut self, row: usize) -> Handle {
        let (index, row) = (self.free, row as u32);
        if let Some(slot) = self.slots.get_mut(index as usize) {
            self.free = std::mem::replace(&mut slot.row, row);
            return Handle { index, generation: slot.generation };
        }
        self.slots.push(Slot { generation: 0, row });
        Handle { index: self.slots.len() as u32 - 1, generation: 0 }
    }

    #[inline]
    pub fn row(&self, handle: Handle) -> Option<usize> {
        let slot = self.slots.get(handle.index as usize)?;
        (slot.generation == handle.generation).then_some(slot.row as usize)
    }

    #[inline]
    pub fn point(&mut self, index: u32, row: usize) {
        self.slots[index as usize].row = row as u32;
    }

    #[inline]
    pub fn release(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        *slot = Slot { generation: slot.generation.wrapping_add(1), row: self.free };
        self.free = index;
    }
}

/// The handles of one dense table.
#[derive(Default)]
pub struct Rows {
    pub map: SlotMap,
    pub slot_of: Vec<u32>,
}

impl Rows {
    #[inline]
    pub fn push(&mut self) -> Handle {
        let handle = self.map.insert(self.slot_of.len());
        self.slot_of.push(handle.index);
        handle
    }

    /// The caller swap-removes `row` from its columns too.
    #[inline]
    pub fn swap_remove(&mut self, row: usize) {
        self.map.point(*self.slot_of.last().unwrap(), row);
        self.map.release(self.slot_of.swap_remove(row));
    }
}

/// Storage for a component of `N` floats.
pub trait Column<const N: usize>: Default + 'static {
    fn get(&self, row: usize) -> [f32; N];
    fn push(&mut self, value: [f32; N]);
    fn extend(&mut self, n: usize, value: impl Fn(usize) -> [f32; N]);
    fn swap_remove(&mut self, row: usize) -> [f32; N];
    /// Swap-removes `rows`, in that order, onto the end of `to`.
    fn transfer(&mut self, rows: &[u32], to: &mut Self);
}

/// One `Vec` per field.
pub struct Fields<const N: usize>(pub [Vec<f32>; N]);

/// One `Vec` of whole components, which is how all four libraries store them.
#[derive(Default)]
pub struct Whole<const N: usize>(pub Vec<[f32; N]>);

pub fn transfer<T>(from: &mut Vec<T>, rows: &[u32], to: &mut Vec<T>) {
    to.extend(rows.iter().map(|&row| from.swap_remove(row as usize)));
}

impl<const N: usize> Default for Fields<N> {
    fn default() -> Self {
        Self(array::from_fn(|_| Vec::new()))
    }
}

impl<const N: usize> Fields<N> {
    pub fn add(&mut self, other: &Self) {
        for (a, b) in self.0.iter_mut().zip(&other.0) {
            a.iter_mut().zip(b).for_each(|(a, b)| *a += b);
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        (0..self.0[0].len()).for_each(|row| digest.add(0, &self.get(row)));
    }
}

impl<const N: usize> Column<N> for Fields<N> {
    #[inline]
    fn get(&self, row: usize) -> [f32; N] {
        array::from_fn(|k| self.0[k][row])
    }
    #[inline]
    fn push(&mut self, value: [f32; N]) {
        self.0.iter_mut().zip(value).for_each(|(field, v)| field.push(v));
    }
    #[inline]
    fn extend(&mut self, n: usize, value: impl Fn(usize) -> [f32; N]) {
        for (k, field) in self.0.iter_mut().enumerate() {
            field.extend((0..n).map(|i| value(i)[k]));
        }
    }
    #[inline]
    fn swap_remove(&mut self, row: usize) -> [f32; N] {
        array::from_fn(|k| self.0[k].swap_remove(row))
    }
    fn transfer(&mut self, rows: &[u32], to: &mut Self) {
        self.0.iter_mut().zip(&mut to.0).for_each(|(from, to)| transfer(from, rows, to));
    }
}

impl<const N: usize> Column<N> for Whole<N> {
    #[inline]
    fn get(&self, row: usize) -> [f32; N] {
        self.0[row]
    }
    #[inline]
    fn push(&mut self, value: [f32; N]) {
        self.0.push(value);
    }
    #[inline]
    fn extend(&mut self, n: usize, value: impl Fn(usize) -> [f32; N]) {
        self.0.extend((0..n).map(value));
    }
    #[inline]
    fn swap_remove(&mut self, row: usize) -> [f32; N] {
        self.0.swap_remove(row)
    }
    fn transfer(&mut self, rows: &[u32], to: &mut Self) {
        transfer(&mut self.0, rows, &mut to.0);
    }
}

/// Stable handles over two tables: a slot holds `row * 2 + table`.
#[derive(Default)]
pub struct TwoRows {
    pub map: SlotMap,
    pub slot_of: [Vec<u32>; 2],
}

impl TwoRows {
    pub fn push(&mut self, table: usize) -> Handle {
        let handle = self.map.insert(self.slot_of[table].len() * 2 + table);
        self.slot_of[table].push(handle.index);
        handle
    }

    /// Moves the handle from table `from` to the end of the other, and returns its old row.
    #[inline(always)]
    pub fn cross(&mut self, handle: Handle, from: usize) -> usize {
        let place = self.map.row(handle).unwrap();
        assert!(place % 2 == from);
        let to = 1 - from;
        self.map.point(*self.slot_of[from].last().unwrap(), place);
        self.slot_of[from].swap_remove(place / 2);
        self.map.point(handle.index, self.slot_of[to].len() * 2 + to);
        self.slot_of[to].push(handle.index);
        place / 2
    }
}

/// `if` by bit mask, which keeps the loop around it vectorisable.
#[inline(always)]
pub fn select(condition: bool, yes: f32, no: f32) -> f32 {
    let mask = u32::from(condition).wrapping_neg();
    f32::from_bits((yes.to_bits() & mask) | (no.to_bits() & !mask))
}
