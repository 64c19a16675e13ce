//! One op: one tick of the Nagel-Schreckenberg model of traffic, with 50,000 cars on a ring of cells. About a quarter
//! are parked. Its passes must not be fused.
//!
//! 1. `accelerate`, 2. `brake` and 3. `dawdle`, on the cars that drive.
//! 4. Each of those `advance`s. One that has arrived leaves the road, and is parked for as long as `arrives` says.
//! 5. Each of those `burn`s fuel, even if it has just arrived.
//! 6. Each parked car that `departs` drives from the next tick on.
//!
//! No two cars want one cell, so the order within a pass makes no difference.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use std::hint::black_box;

pub const COUNT: u32 = 50_000;
const CELLS: usize = 1 << 18;

components! { Serial(u32), Cell(u32), Speed(u8), TopSpeed(u8), Fuel(f32), Trip(u32), Until(u32) }

/// Whether each cell has a car.
pub type Road = [bool; CELLS];

pub trait Traffic: 'static {
    /// Spawns `car(0..COUNT)`, all parked, beside an `empty_road`.
    fn new() -> Self;
    /// Ticks count from 0.
    fn tick(&mut self, tick: u32);
    /// `digest` over all cars.
    fn checksum(&mut self) -> u64;
}

pub fn empty_road() -> Box<Road> {
    vec![false; CELLS].try_into().unwrap()
}

pub fn car(serial: u32) -> (Serial, Cell, Speed, TopSpeed, Fuel, Until) {
    let (top, until) = (3 + rng::below(serial.into(), 91, 3) as u8, rng::below(serial.into(), 92, 200) as u32);
    (Serial(serial), Cell(garage(serial)), Speed(0), TopSpeed(top), Fuel(1000.0), Until(until))
}

pub fn digest(digest: &mut Digest, serial: u32, cell: u32, speed: u8, fuel: f32) {
    digest.add(serial.into(), &[cell as f32, speed.into(), fuel]);
}

#[inline(always)]
fn garage(serial: u32) -> u32 {
    serial * 5
}

/// A byte that looks random.
#[inline(always)]
fn roll(serial: u32, tick: u32) -> u32 {
    let mixed = (serial ^ tick.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 24
}

#[inline(always)]
pub fn accelerate(speed: &mut u8, top: u8) {
    *speed = (*speed + 1).min(top);
}

/// To the gap ahead.
#[inline(always)]
pub fn brake(speed: &mut u8, cell: u32, road: &Road) {
    let taken = (0..5).fold(0, |bits, ahead| bits | u8::from(road[(cell as usize + 1 + ahead) % CELLS]) << ahead);
    *speed = (*speed).min(taken.trailing_zeros() as u8);
}

#[inline(always)]
pub fn dawdle(speed: &mut u8, serial: u32, tick: u32) {
    *speed = speed.saturating_sub((roll(serial, tick) < 64).into());
}

#[inline(always)]
pub fn advance(cell: &mut u32, trip: &mut u32, speed: u8, road: &mut Road) {
    road[*cell as usize % CELLS] = false;
    *cell = (*cell + u32::from(speed)) % CELLS as u32;
    *trip = trip.saturating_sub(speed.into());
    road[*cell as usize] = *trip > 0;
}

/// The tick until which it is parked, if its trip is over.
#[inline(always)]
pub fn arrives(trip: u32, serial: u32, tick: u32) -> Option<u32> {
    (trip == 0).then(|| tick + 1 + roll(serial, !tick) / 2)
}

#[inline(always)]
pub fn burn(fuel: &mut f32, speed: u8) {
    *fuel -= 0.01 + 0.002 * f32::from(speed) * f32::from(speed);
}

/// The length of its next trip, if its time has come and the cell by its garage is free.
#[inline(always)]
pub fn departs(until: u32, serial: u32, tick: u32, cell: &mut u32, speed: &mut u8, road: &mut Road) -> Option<u32> {
    if tick < until || std::mem::replace(&mut road[garage(serial) as usize], true) {
        return None;
    }
    (*cell, *speed) = (garage(serial), 0);
    Some(200 + 2 * roll(serial, tick))
}

pub fn add<E: Traffic>(suite: &mut Suite, label: &'static str) {
    const SETTLING_TICKS: u32 = 600;
    suite.add("traffic/50k".into(), label, || {
        let mut engine = E::new();
        (0..SETTLING_TICKS).for_each(|tick| engine.tick(tick));
        let mut tick = SETTLING_TICKS;
        move |clock| {
            let mut op = || {
                black_box(&mut engine).tick(tick);
                tick += 1;
            };
            op();
            clock.time("", 30, op);
            engine.checksum()
        }
    });
}
