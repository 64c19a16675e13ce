//! One op: one tick of a factory in which about 2% of the entities act, and the rest wait.
//!
//! A line is a drill, a belt, an assembler, a belt and another assembler, with an inserter between each two.
//!
//! 1. A machine whose time is up adds a product to its output. An idle one starts if its input has enough.
//! 2. A belt whose time is up adds its load to its output. An idle one takes its input as its load.
//! 3. An inserter whose time is up adds its load to the next input. An idle one takes the output before it.
//!
//! A peer counts down and looks in every tick. Two factories have ten times the lines, and as many entities that act.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use std::hint::black_box;

const LINES: u32 = 5600;
/// The lines that are built together.
const DISTRICT: u32 = 100;
/// The stations of a line. The odd ones are belts.
pub const STATIONS: u32 = 5;
/// No timer is longer.
pub const LONGEST: u32 = 1200;

// `Left` is the ticks until an entity acts, or 0 if it is idle.
components! { Input(u32), Output(u32), Load(u32), Needs(u32), Period(u32), Left(u32) }

#[derive(Clone, Copy)]
pub enum Station {
    /// Only a drill with ore needs nothing, and is at work from the start.
    Machine {
        needs: u32,
        period: u32,
        left: u32,
    },
    Belt {
        period: u32,
    },
}

pub struct Line {
    pub stations: [Station; STATIONS as usize],
    /// The period of the inserter after each station but the last.
    pub inserters: [u32; STATIONS as usize - 1],
}

pub trait Factory: 'static {
    fn new(lines: impl Iterator<Item = Line>) -> Self;
    fn tick(&mut self);
    /// Shows the period, input, output, load and ticks left of every entity, with 0 for what it lacks.
    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5]));
}

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Small,
    /// Nine districts in ten have run out of ore.
    Idle,
    /// Each drill takes ten times as long, so those that act are scattered over all the memory.
    Slow,
}

fn line(serial: u32, size: Size) -> Line {
    let ticks = |salt, least: u32| least + rng::below(serial.into(), salt, least as usize) as u32;
    let period = ticks(1, if size == Size::Slow { 480 } else { 48 });
    let drill = if size == Size::Idle && !(serial / DISTRICT).is_multiple_of(10) {
        Station::Machine { needs: 1, period, left: 0 }
    } else {
        Station::Machine { needs: 0, period, left: 1 + rng::below(serial.into(), 2, period as usize) as u32 }
    };
    let assembler = |salt, needs| Station::Machine { needs, period: ticks(salt, 40), left: 0 };
    let belt = |salt| Station::Belt { period: ticks(salt, 24) };
    Line {
        stations: [drill, belt(3), assembler(4, 2), belt(5), assembler(6, 1)],
        inserters: [7, 8, 9, 10].map(|salt| ticks(salt, 12)),
    }
}

/// Counts down, and returns whether the time is up in this tick.
#[inline(always)]
pub fn runs_out(left: &mut u32) -> bool {
    let was = *left;
    *left = was.saturating_sub(1);
    was == 1
}

/// One tick of a machine, for an engine that polls.
#[inline(always)]
pub fn craft(left: &mut Left, input: &mut Input, output: &mut Output, needs: &Needs, period: &Period) {
    output.0 += u32::from(runs_out(&mut left.0));
    if left.0 == 0 && input.0 >= needs.0 {
        (input.0, left.0) = (input.0 - needs.0, period.0);
    }
}

/// One tick of a belt, for an engine that polls.
#[inline(always)]
pub fn convey(left: &mut Left, input: &mut Input, output: &mut Output, load: &mut Load, period: &Period) {
    if runs_out(&mut left.0) {
        output.0 += std::mem::take(&mut load.0);
    }
    if left.0 == 0 && input.0 > 0 {
        (load.0, left.0) = (std::mem::take(&mut input.0), period.0);
    }
}

/// An idle inserter's look at the output before it.
#[inline(always)]
pub fn grab(left: &mut Left, output: &mut Output, load: &mut Load, period: &Period) {
    if output.0 > 0 {
        (load.0, left.0) = (std::mem::take(&mut output.0), period.0);
    }
}

pub fn add<E: Factory>(suite: &mut Suite, label: &'static str) {
    let sizes = [("50k", Size::Small, 1), ("500k_idle", Size::Idle, 10), ("500k_slow", Size::Slow, 10)];
    for (name, size, scale) in sizes {
        suite.add(format!("factory/{name}"), label, move || {
            let mut engine = E::new((0..LINES * scale).map(|serial| line(serial, size)));
            // Until products reach the end of each line.
            (0..LONGEST).for_each(|_| engine.tick());
            move |clock| {
                // The other engines have emptied the caches since the last round.
                (0..100).for_each(|_| engine.tick());
                clock.time("", 100, || black_box(&mut engine).tick());
                let mut digest = Digest::default();
                engine.inspect(&mut |numbers| digest.add(0, &numbers.map(|number| number as f32)));
                digest.0
            }
        });
    }
}
