//! One op: one tick of a game so small that only the fixed cost of a system shows. It has 12 archetypes of 5 entities,
//! and 30 systems that each `nudge` one component by another. They must not be fused.

use crate::{components::components, harness::Suite, rng};
use std::hint::black_box;

pub const PER_ARCHETYPE: usize = 5;

components! { Heat(f32), Fuel(f32), Charge(f32), Spin(f32), Drift(f32), Glow(f32) }

pub trait Tiny: 'static {
    /// Spawns `PER_ARCHETYPE` entities of each archetype. Each component of the `i`th is `value(i, its name)`.
    fn new() -> Self;
    fn tick(&mut self);
    /// `Digest` of `(0, [value])` over every component of every entity.
    fn checksum(&mut self) -> u64;
}

/// Calls `$apply!` once, with `Archetype name: Component field ...;` for each archetype.
macro_rules! with_archetypes {
    ($apply:ident) => {
        $apply! {
            Torch torch: Heat heat, Fuel fuel, Glow glow;
            Stove stove: Heat heat, Fuel fuel, Charge charge;
            Comet comet: Heat heat, Spin spin, Drift drift;
            Rocket rocket: Fuel fuel, Spin spin, Glow glow;
            Spark spark: Charge charge, Drift drift, Glow glow;
            Motor motor: Heat heat, Charge charge, Spin spin;
            Drone drone: Fuel fuel, Charge charge, Drift drift;
            Wisp wisp: Spin spin, Drift drift, Glow glow;
            Truck truck: Heat heat, Fuel fuel, Spin spin, Drift drift;
            Dynamo dynamo: Fuel fuel, Charge charge, Spin spin, Glow glow;
            Storm storm: Heat heat, Charge charge, Drift drift, Glow glow;
            Reactor reactor: Heat heat, Fuel fuel, Charge charge, Spin spin, Drift drift, Glow glow;
        }
    };
}

/// Calls `$apply!` once, with `system: Written field, Read field, sign;` for each system, in order.
macro_rules! with_systems {
    ($apply:ident) => {
        $apply! {
            heat_by_fuel: Heat heat, Fuel fuel, 1.0;
            fuel_by_heat: Fuel fuel, Heat heat, -1.0;
            heat_by_charge: Heat heat, Charge charge, 1.0;
            charge_by_heat: Charge charge, Heat heat, -1.0;
            heat_by_spin: Heat heat, Spin spin, 1.0;
            spin_by_heat: Spin spin, Heat heat, -1.0;
            heat_by_drift: Heat heat, Drift drift, 1.0;
            drift_by_heat: Drift drift, Heat heat, -1.0;
            heat_by_glow: Heat heat, Glow glow, 1.0;
            glow_by_heat: Glow glow, Heat heat, -1.0;
            fuel_by_charge: Fuel fuel, Charge charge, 1.0;
            charge_by_fuel: Charge charge, Fuel fuel, -1.0;
            fuel_by_spin: Fuel fuel, Spin spin, 1.0;
            spin_by_fuel: Spin spin, Fuel fuel, -1.0;
            fuel_by_drift: Fuel fuel, Drift drift, 1.0;
            drift_by_fuel: Drift drift, Fuel fuel, -1.0;
            fuel_by_glow: Fuel fuel, Glow glow, 1.0;
            glow_by_fuel: Glow glow, Fuel fuel, -1.0;
            charge_by_spin: Charge charge, Spin spin, 1.0;
            spin_by_charge: Spin spin, Charge charge, -1.0;
            charge_by_drift: Charge charge, Drift drift, 1.0;
            drift_by_charge: Drift drift, Charge charge, -1.0;
            charge_by_glow: Charge charge, Glow glow, 1.0;
            glow_by_charge: Glow glow, Charge charge, -1.0;
            spin_by_drift: Spin spin, Drift drift, 1.0;
            drift_by_spin: Drift drift, Spin spin, -1.0;
            spin_by_glow: Spin spin, Glow glow, 1.0;
            glow_by_spin: Glow glow, Spin spin, -1.0;
            drift_by_glow: Drift drift, Glow glow, 1.0;
            glow_by_drift: Glow glow, Drift drift, -1.0;
        }
    };
}

/// Calls `$apply!(Component)` for each component.
macro_rules! for_each_component {
    ($apply:ident) => {
        $apply!(Heat);
        $apply!(Fuel);
        $apply!(Charge);
        $apply!(Spin);
        $apply!(Drift);
        $apply!(Glow);
    };
}
pub(crate) use {for_each_component, with_archetypes, with_systems};

pub fn value(i: usize, component: &str) -> f32 {
    rng::unit(i as u64, component.bytes().map(u64::from).fold(0, rng::hash))
}

/// Two systems of opposite signs turn a pair of values about the origin, so they neither settle nor overflow.
#[inline(always)]
pub fn nudge(value: &mut f32, by: f32, sign: f32) {
    *value += by * (sign / 256.0);
}

pub fn add<E: Tiny>(suite: &mut Suite, label: &'static str) {
    suite.add("tiny/60".into(), label, || {
        let mut engine = E::new();
        move |clock| {
            engine.tick();
            clock.time("", 2000, || black_box(&mut engine).tick());
            engine.checksum()
        }
    });
}
