//! The limit: hand-written Rust over `Vec`s, one per scalar field unless a variant says otherwise.
//! Every access by handle checks the generation. Only the spawn table uses `unsafe`.

use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::{predator_prey as pp, *};
use std::{array, mem::MaybeUninit, ops::Range};

pub fn register(suite: &mut Suite) {
    iterate::add::<Iterate>(suite, "plain");
    steer::add::<Iterate>(suite, "plain");
    fragmented::add::<Fragmented>(suite, "plain");
    spawn::add::<Spawn<RawFields<16>, RawFields<3>>>(suite, "plain");
    spawn::add::<Spawn<Raw<[f32; 16]>, Raw<[f32; 3]>>>(suite, "plain:whole");
    add_remove::add::<OptionalColumn>(suite, "plain");
    add_remove::add::<TwoTables>(suite, "plain:move");
    random_access::add::<RandomAccess<Fields<3>>>(suite, "plain");
    random_access::add::<RandomAccess<Whole<3>>>(suite, "plain:whole");
    tracked::add_realistic::<Tracked<false>>(suite, "plain");
    tracked::add_dense::<Tracked<false>>(suite, "plain");
    tracked::add_dense::<Tracked<true>>(suite, "plain:per_row");
    pp::add::<Hunt>(suite, "plain");
    partition_move::add::<Partitions<Fields<3>, Fields<4>, true>>(suite, "plain");
    partition_move::add::<Partitions<Fields<3>, Fields<4>, false>>(suite, "plain:by_row");
    partition_move::add::<Partitions<Whole<3>, Whole<4>, true>>(suite, "plain:whole");
    partition_move::add::<Flagged>(suite, "plain:flag");
    children::add::<Sorted>(suite, "plain");
    children::add::<Linked>(suite, "plain:linked");
}

// ---- handles and columns ----

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Handle {
    index: u32,
    generation: u32,
}

/// While the slot is free, `row` links to the next free slot.
#[derive(Clone, Copy)]
struct Slot {
    generation: u32,
    row: u32,
}

struct SlotMap {
    slots: Vec<Slot>,
    free: u32,
}

impl Default for SlotMap {
    fn default() -> Self {
        Self { slots: Vec::new(), free: NONE }
    }
}

impl SlotMap {
    #[inline]
    fn insert(&mut self, row: usize) -> Handle {
        let (index, row) = (self.free, row as u32);
        if let Some(slot) = self.slots.get_mut(index as usize) {
            self.free = std::mem::replace(&mut slot.row, row);
            return Handle { index, generation: slot.generation };
        }
        self.slots.push(Slot { generation: 0, row });
        Handle { index: self.slots.len() as u32 - 1, generation: 0 }
    }

    #[inline]
    fn row(&self, handle: Handle) -> Option<usize> {
        let slot = self.slots.get(handle.index as usize)?;
        (slot.generation == handle.generation).then_some(slot.row as usize)
    }

    #[inline]
    fn point(&mut self, index: u32, row: usize) {
        self.slots[index as usize].row = row as u32;
    }

    #[inline]
    fn release(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        *slot = Slot { generation: slot.generation.wrapping_add(1), row: self.free };
        self.free = index;
    }
}

/// The handles of one dense table.
#[derive(Default)]
struct Rows {
    map: SlotMap,
    slot_of: Vec<u32>,
}

impl Rows {
    #[inline]
    fn push(&mut self) -> Handle {
        let handle = self.map.insert(self.slot_of.len());
        self.slot_of.push(handle.index);
        handle
    }

    /// The caller swap-removes `row` from its columns too.
    #[inline]
    fn swap_remove(&mut self, row: usize) {
        self.map.point(*self.slot_of.last().unwrap(), row);
        self.map.release(self.slot_of.swap_remove(row));
    }
}

/// Storage for a component of `N` floats.
trait Column<const N: usize>: Default + 'static {
    fn get(&self, row: usize) -> [f32; N];
    fn push(&mut self, value: [f32; N]);
    fn extend(&mut self, n: usize, value: impl Fn(usize) -> [f32; N]);
    fn swap_remove(&mut self, row: usize) -> [f32; N];
    /// Swap-removes `rows`, in that order, onto the end of `to`.
    fn transfer(&mut self, rows: &[u32], to: &mut Self);
}

/// One `Vec` per field.
struct Fields<const N: usize>([Vec<f32>; N]);

/// One `Vec` of whole components, which is how all four libraries store them.
#[derive(Default)]
struct Whole<const N: usize>(Vec<[f32; N]>);

fn transfer<T>(from: &mut Vec<T>, rows: &[u32], to: &mut Vec<T>) {
    to.extend(rows.iter().map(|&row| from.swap_remove(row as usize)));
}

impl<const N: usize> Default for Fields<N> {
    fn default() -> Self {
        Self(array::from_fn(|_| Vec::new()))
    }
}

impl<const N: usize> Fields<N> {
    fn add(&mut self, other: &Self) {
        for (a, b) in self.0.iter_mut().zip(&other.0) {
            a.iter_mut().zip(b).for_each(|(a, b)| *a += b);
        }
    }

    fn digest(&self, digest: &mut Digest) {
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

// ---- iterate, fragmented ----

#[derive(Default)]
struct Iterate {
    position: Fields<3>,
    velocity: Fields<3>,
}

impl iterate::Iterate for Iterate {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        this.position.extend(n, |i| iterate::body(i).0.0);
        this.velocity.extend(n, |i| iterate::body(i).1.0);
        this
    }
    fn step(&mut self) {
        self.position.add(&self.velocity);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.position.digest(&mut digest);
        digest.0
    }
}

impl steer::Steer for Iterate {
    fn new(n: usize) -> Self {
        iterate::Iterate::new(n)
    }
    fn step(&mut self) -> u32 {
        #[inline(never)]
        fn columns(x: &[f32], y: &[f32], z: &[f32], vx: &mut [f32], vy: &mut [f32], vz: &mut [f32]) -> u32 {
            let n = x.len();
            let (y, z, vx, vy, vz) = (&y[..n], &z[..n], &mut vx[..n], &mut vy[..n], &mut vz[..n]);
            let mut arrived = 0;
            for i in 0..n {
                let mut velocity = [vx[i], vy[i], vz[i]];
                arrived += steer::steer(&[x[i], y[i], z[i]], &mut velocity);
                [vx[i], vy[i], vz[i]] = velocity;
            }
            arrived
        }
        let ([x, y, z], [vx, vy, vz]) = (&self.position.0, &mut self.velocity.0);
        columns(x, y, z, vx, vy, vz)
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.velocity.digest(&mut digest);
        digest.0
    }
}

struct Fragmented {
    data: [Vec<f32>; 26],
    _kind: [Vec<f32>; 26],
}

impl fragmented::Fragmented for Fragmented {
    fn new(n: usize) -> Self {
        Self { data: array::from_fn(|_| (1..=n).map(|i| i as f32).collect()), _kind: array::from_fn(|_| vec![0.0; n]) }
    }
    fn scale(&mut self, factor: f32) {
        // One loop per table in the source, as generated code would have.
        let mut tables = self.data.iter_mut();
        macro_rules! scale {
            ($kind:ident) => {
                tables.next().unwrap().iter_mut().for_each(|data| *data *= factor)
            };
        }
        for_each_kind!(scale);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.data.iter().flatten().for_each(|&data| digest.add(0, &[data]));
        digest.0
    }
}

// ---- spawn ----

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

// ---- add_remove ----

/// Every row has room for the optional component and a presence flag, so nothing moves.
struct OptionalColumn {
    rows: Rows,
    data: Vec<f32>,
    extra: Vec<f32>,
    present: Vec<bool>,
    handles: Vec<Handle>,
}

impl add_remove::AddRemove for OptionalColumn {
    fn new(n: usize) -> Self {
        let mut rows = Rows::default();
        let handles = (0..n).map(|_| rows.push()).collect();
        let data = (0..n).map(|i| i as f32).collect();
        Self { rows, data, extra: vec![0.0; n], present: vec![false; n], handles }
    }
    fn add(&mut self) {
        for (i, &handle) in self.handles.iter().enumerate() {
            let row = self.rows.map.row(handle).unwrap();
            self.extra[row] = i as u32 as f32;
            self.present[row] = true;
        }
    }
    fn remove(&mut self) {
        for &handle in &self.handles {
            self.present[self.rows.map.row(handle).unwrap()] = false;
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (row, &data) in self.data.iter().enumerate() {
            digest.add(0, &[data, if self.present[row] { self.extra[row] } else { -1.0 }]);
        }
        digest.0
    }
}

/// Stable handles over two tables: a slot holds `row * 2 + table`.
#[derive(Default)]
struct TwoRows {
    map: SlotMap,
    slot_of: [Vec<u32>; 2],
}

impl TwoRows {
    fn push(&mut self, table: usize) -> Handle {
        let handle = self.map.insert(self.slot_of[table].len() * 2 + table);
        self.slot_of[table].push(handle.index);
        handle
    }

    /// Moves the handle from table `from` to the end of the other, and returns its old row.
    #[inline(always)]
    fn cross(&mut self, handle: Handle, from: usize) -> usize {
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

#[derive(Default)]
struct TwoTables {
    rows: TwoRows,
    data: [Vec<f32>; 2],
    extra: Vec<f32>,
    handles: Vec<Handle>,
}

impl add_remove::AddRemove for TwoTables {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        this.handles = (0..n).map(|_| this.rows.push(0)).collect();
        this.data[0] = (0..n).map(|i| i as f32).collect();
        this
    }
    fn add(&mut self) {
        let [without, with] = &mut self.data;
        for (i, &handle) in self.handles.iter().enumerate() {
            with.push(without.swap_remove(self.rows.cross(handle, 0)));
            self.extra.push(i as u32 as f32);
        }
    }
    fn remove(&mut self) {
        let [without, with] = &mut self.data;
        for &handle in &self.handles {
            let row = self.rows.cross(handle, 1);
            without.push(with.swap_remove(row));
            self.extra.swap_remove(row);
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.data[0].iter().for_each(|&data| digest.add(0, &[data, -1.0]));
        self.data[1].iter().zip(&self.extra).for_each(|(&data, &extra)| digest.add(0, &[data, extra]));
        digest.0
    }
}

// ---- random_access ----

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

// ---- realistic_tick, dense_tracked ----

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

// ---- predator_prey ----

/// The relation is a column of prey rows on the predators. Each prey heads a list of its
/// hunters, through which a despawn releases them and a swap-remove repoints them.
#[derive(Default)]
struct Hunt {
    predator_pos: Fields<2>,
    predator_vel: Fields<2>,
    serial: Vec<u32>,
    target: Vec<u32>,
    payload: Vec<u32>,
    next_hunter: Vec<u32>,
    idle: Vec<u32>,
    prey_rows: Rows,
    prey_pos: Fields<2>,
    prey_vel: Fields<2>,
    place: Vec<u32>,
    first_hunter: Vec<u32>,
    roster: Vec<Handle>,
    caught: Vec<u32>,
    counters: pp::Counters,
}

/// Pairs are handled a block at a time: gather the targets, then do arithmetic that vectorises.
const BLOCK: usize = 128;

impl Hunt {
    fn spawn_prey(&mut self, place: u32, tick: u32) -> Handle {
        let (position, velocity, _) = pp::prey(place, tick);
        self.prey_pos.push(position.0);
        self.prey_vel.push(velocity.0);
        self.place.push(place);
        self.first_hunter.push(NONE);
        self.prey_rows.push()
    }

    fn despawn_prey(&mut self, row: usize) {
        self.retarget(*self.first_hunter.last().unwrap(), row as u32);
        let mut hunter = self.first_hunter.swap_remove(row);
        while hunter != NONE {
            self.target[hunter as usize] = NONE;
            self.idle.push(hunter);
            hunter = self.next_hunter[hunter as usize];
        }
        self.prey_rows.swap_remove(row);
        self.prey_pos.swap_remove(row);
        self.prey_vel.swap_remove(row);
        self.place.swap_remove(row);
    }

    fn retarget(&mut self, mut hunter: u32, row: u32) {
        while hunter != NONE {
            self.target[hunter as usize] = row;
            hunter = self.next_hunter[hunter as usize];
        }
    }

    /// A predator with no target gets NaN, which fails every comparison after it.
    #[inline(always)]
    fn gather(prey: &Fields<2>, targets: &[u32], [xs, ys]: &mut [[f32; BLOCK]; 2]) {
        let (prey_x, prey_y) = (&prey.0[0][..], &prey.0[1][..prey.0[0].len()]);
        for ((&row, x), y) in targets.iter().zip(xs).zip(ys) {
            let row = row as usize;
            (*x, *y) = if row < prey_x.len() { (prey_x[row], prey_y[row]) } else { (f32::NAN, f32::NAN) };
        }
    }

    #[inline(never)]
    fn steer(to: &[[f32; BLOCK]; 2], x: &[f32], y: &[f32], vx: &mut [f32], vy: &mut [f32]) {
        let n = x.len();
        let (tx, ty, y, vx, vy) = (&to[0][..n], &to[1][..n], &y[..n], &mut vx[..n], &mut vy[..n]);
        for i in 0..n {
            let (dx, dy) = (tx[i] - x[i], ty[i] - y[i]);
            let distance = (dx * dx + dy * dy).sqrt();
            let far = distance > pp::MIN_DISTANCE;
            vx[i] = select(far, dx / distance * pp::SPEED, vx[i]);
            vy[i] = select(far, dy / distance * pp::SPEED, vy[i]);
        }
    }
}

/// `if` by bit mask, which keeps the loop around it vectorisable.
#[inline(always)]
fn select(condition: bool, yes: f32, no: f32) -> f32 {
    let mask = u32::from(condition).wrapping_neg();
    f32::from_bits((yes.to_bits() & mask) | (no.to_bits() & !mask))
}

impl pp::PredatorPrey for Hunt {
    fn new(predators: usize, prey: usize) -> Self {
        let mut this = Self::default();
        this.predator_pos.extend(predators, |i| pp::predator(i).0.0);
        this.predator_vel.extend(predators, |i| pp::predator(i).1.0);
        this.serial = (0..predators as u32).collect();
        this.idle = this.serial.clone();
        this.target = vec![NONE; predators];
        this.next_hunter = vec![NONE; predators];
        this.payload = vec![0; predators];
        this.roster = (0..prey as u32).map(|place| this.spawn_prey(place, 0)).collect();
        this
    }

    fn tick(&mut self, tick: u32) {
        self.predator_pos.add(&self.predator_vel);
        self.prey_pos.add(&self.prey_vel);

        let mut to = [[0.0; BLOCK]; 2];
        let ([x, y], [vx, vy]) = (&self.predator_pos.0, &mut self.predator_vel.0);
        for (block, targets) in self.target.chunks(BLOCK).enumerate() {
            let r = block * BLOCK..block * BLOCK + targets.len();
            Self::gather(&self.prey_pos, targets, &mut to);
            Self::steer(&to, &x[r.clone()], &y[r.clone()], &mut vx[r.clone()], &mut vy[r]);
        }
        self.counters.pursuits += (self.target.len() - self.idle.len()) as u64;

        for hunter in self.idle.drain(..) {
            let i = hunter as usize;
            let prey = self.roster[pp::choose(self.serial[i], tick, self.roster.len())];
            let row = self.prey_rows.map.row(prey).unwrap();
            self.target[i] = row as u32;
            self.payload[i] = pp::PAYLOAD;
            self.next_hunter[i] = std::mem::replace(&mut self.first_hunter[row], hunter);
        }

        let (prey_x, prey_y) = (&self.prey_pos.0[0][..], &self.prey_pos.0[1][..self.prey_pos.0[0].len()]);
        for ((&row, &x), &y) in self.target.iter().zip(x).zip(y) {
            let row = row as usize;
            if row < prey_x.len() && pp::in_reach(&Pos2([x, y]), &Pos2([prey_x[row], prey_y[row]])) {
                self.caught.push(self.place[row]);
            }
        }
        let mut caught = std::mem::take(&mut self.caught);
        caught.retain(|&place| {
            let row = self.prey_rows.map.row(self.roster[place as usize]);
            row.map(|row| self.despawn_prey(row)).is_some()
        });
        self.counters.catches += caught.len() as u64;
        for place in caught.drain(..) {
            self.roster[place as usize] = self.spawn_prey(place, tick);
        }
        self.caught = caught;
        self.counters.released += self.idle.len() as u64;
    }

    fn state(&mut self) -> (pp::Counters, Digest) {
        let mut digest = Digest::default();
        self.predator_pos.digest(&mut digest);
        self.prey_pos.digest(&mut digest);
        (self.counters, digest)
    }
}

// ---- partition_move ----

#[derive(Default)]
struct FishTable<C3, C4> {
    position: C3,
    orientation: C4,
    velocity: C3,
    speed: Vec<f32>,
    sim_position: C3,
    sim_rotation: C4,
    meal: Vec<u64>,
    destination: C3,
}

impl<C3: Column<3>, C4: Column<4>> FishTable<C3, C4> {
    #[inline(always)]
    fn push(&mut self, (p, o, v, s, sp, sr, meal, d): partition_move::Fish) {
        self.position.push(p.0);
        self.orientation.push(o.0);
        self.velocity.push(v.0);
        self.speed.push(s.0);
        self.sim_position.push(sp.0);
        self.sim_rotation.push(sr.0);
        self.meal.push(meal.0);
        self.destination.push(d.0);
    }

    fn get(&self, row: usize) -> partition_move::Fish {
        (
            Position(self.position.get(row)),
            Orientation(self.orientation.get(row)),
            Velocity(self.velocity.get(row)),
            Speed(self.speed[row]),
            SimPosition(self.sim_position.get(row)),
            SimRotation(self.sim_rotation.get(row)),
            TargetMeal(self.meal[row]),
            Destination(self.destination.get(row)),
        )
    }

    #[inline(always)]
    fn swap_remove(&mut self, row: usize) -> partition_move::Fish {
        (
            Position(self.position.swap_remove(row)),
            Orientation(self.orientation.swap_remove(row)),
            Velocity(self.velocity.swap_remove(row)),
            Speed(self.speed.swap_remove(row)),
            SimPosition(self.sim_position.swap_remove(row)),
            SimRotation(self.sim_rotation.swap_remove(row)),
            TargetMeal(self.meal.swap_remove(row)),
            Destination(self.destination.swap_remove(row)),
        )
    }

    fn transfer(&mut self, rows: &[u32], to: &mut Self) {
        self.position.transfer(rows, &mut to.position);
        self.orientation.transfer(rows, &mut to.orientation);
        self.velocity.transfer(rows, &mut to.velocity);
        transfer(&mut self.speed, rows, &mut to.speed);
        self.sim_position.transfer(rows, &mut to.sim_position);
        self.sim_rotation.transfer(rows, &mut to.sim_rotation);
        transfer(&mut self.meal, rows, &mut to.meal);
        self.destination.transfer(rows, &mut to.destination);
    }
}

/// The two fish systems, for each layout.
trait FishSystems: Column<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]);
    fn bob(&mut self, velocity: &Self);
}

impl FishSystems for Fields<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]) {
        for (at, to) in self.0.iter_mut().zip(&to.0) {
            at.iter_mut().zip(to).zip(speed).for_each(|((at, to), speed)| *at += (to - *at) * speed);
        }
    }
    fn bob(&mut self, velocity: &Self) {
        self.0[1].iter_mut().zip(&velocity.0[1]).for_each(|(y, vy)| *y += vy);
    }
}

impl FishSystems for Whole<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]) {
        for ((at, to), speed) in self.0.iter_mut().zip(&to.0).zip(speed) {
            *at = array::from_fn(|k| at[k] + (to[k] - at[k]) * speed);
        }
    }
    fn bob(&mut self, velocity: &Self) {
        self.0.iter_mut().zip(&velocity.0).for_each(|(at, v)| at[1] += v[1]);
    }
}

/// Table 1 holds the eating fish. With `BY_COLUMN`, a batch of moves first settles all the
/// handles and then moves one column at a time; without it, one whole fish at a time.
#[derive(Default)]
struct Partitions<C3, C4, const BY_COLUMN: bool> {
    rows: TwoRows,
    tables: [FishTable<C3, C4>; 2],
    moved: Vec<u32>,
    handles: Vec<Handle>,
}

impl<C3: FishSystems, C4: Column<4>, const BY_COLUMN: bool> partition_move::PartitionMove
    for Partitions<C3, C4, BY_COLUMN>
{
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        for serial in 0..n {
            let table = usize::from(partition_move::starts_eating(serial));
            this.handles.push(this.rows.push(table));
            this.tables[table].push(partition_move::fish(serial));
        }
        this
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for (table, serials) in [start_eating, stop_eating].into_iter().enumerate() {
            let [from, to] = self.tables.get_disjoint_mut([table, 1 - table]).unwrap();
            let rows = serials.iter().map(|&i| self.rows.cross(self.handles[i as usize], table));
            if BY_COLUMN {
                self.moved.clear();
                self.moved.extend(rows.map(|row| row as u32));
                from.transfer(&self.moved, to);
            } else {
                rows.for_each(|row| to.push(from.swap_remove(row)));
            }
        }
    }
    fn systems(&mut self) {
        let [idle, eating] = &mut self.tables;
        eating.sim_position.swim(&eating.destination, &eating.speed);
        idle.sim_position.bob(&idle.velocity);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (table, eating) in self.tables.iter().zip([false, true]) {
            (0..table.meal.len()).for_each(|row| partition_move::digest(&mut digest, eating, table.get(row)));
        }
        digest.0
    }
}

/// No partitions: the state is a column, and both systems run masked over every fish.
#[derive(Default)]
struct Flagged {
    rows: Rows,
    table: FishTable<Fields<3>, Fields<4>>,
    eating: Vec<bool>,
    handles: Vec<Handle>,
}

impl partition_move::PartitionMove for Flagged {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        for serial in 0..n {
            this.handles.push(this.rows.push());
            this.table.push(partition_move::fish(serial));
            this.eating.push(partition_move::starts_eating(serial));
        }
        this
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for (serials, state) in [(start_eating, true), (stop_eating, false)] {
            for &serial in serials {
                self.eating[self.rows.map.row(self.handles[serial as usize]).unwrap()] = state;
            }
        }
    }
    fn systems(&mut self) {
        let FishTable { sim_position, destination, speed, velocity, .. } = &mut self.table;
        for (at, to) in sim_position.0.iter_mut().zip(&destination.0) {
            for (((at, to), speed), &eating) in at.iter_mut().zip(to).zip(&*speed).zip(&self.eating) {
                *at = select(eating, *at + (to - *at) * speed, *at);
            }
        }
        for ((y, vy), &eating) in sim_position.0[1].iter_mut().zip(&velocity.0[1]).zip(&self.eating) {
            *y = select(eating, *y, *y + vy);
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (row, &eating) in self.eating.iter().enumerate() {
            partition_move::digest(&mut digest, eating, self.table.get(row));
        }
        digest.0
    }
}

// ---- children ----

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
