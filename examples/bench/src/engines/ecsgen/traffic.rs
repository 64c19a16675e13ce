use crate::rng::Digest;
use crate::workloads::traffic::{self as game, Traffic};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("traffic");
}

#[inline(always)]
pub fn accelerate(e: accelerate::Row, _: &mut accelerate::Context) {
    game::accelerate(&mut e.speed.0, e.top_speed.0);
}

#[inline(always)]
pub fn brake(e: brake::Row, cx: &mut brake::Context) {
    game::brake(&mut e.speed.0, e.cell.0, &cx.road.0);
}

#[inline(always)]
pub fn dawdle(e: dawdle::Row, cx: &mut dawdle::Context) {
    game::dawdle(&mut e.speed.0, e.serial.0, cx.time.step as u32);
}

#[inline(always)]
pub fn advance(mut e: advance::Row, cx: &mut advance::Context) {
    game::advance(&mut e.cell.0, &mut e.trip.0, e.speed.0, &mut cx.road.0);
    if let Some(until) = game::arrives(e.trip.0, e.serial.0, cx.time.step as u32) {
        e.move_to(errand::Parked { until: Until(until) });
    }
}

#[inline(always)]
pub fn burn(e: burn::Row, _: &mut burn::Context) {
    game::burn(&mut e.fuel.0, e.speed.0);
}

#[inline(always)]
pub fn depart(mut e: depart::Row, cx: &mut depart::Context) {
    let tick = cx.time.step as u32;
    if let Some(trip) = game::departs(e.until.0, e.serial.0, tick, &mut e.cell.0, &mut e.speed.0, &mut cx.road.0) {
        e.move_to(errand::Driving { trip: Trip(trip) });
    }
}

pub struct Engine(World);

impl Traffic for Engine {
    fn new() -> Self {
        let mut world = World::new(Resources { road: Road(game::empty_road()) });
        for (serial, cell, speed, top, fuel, until) in (0..game::COUNT).map(game::car) {
            let (serial, cell, speed) = (Serial(serial.0), Cell(cell.0), Speed(speed.0));
            let car = Car { serial, cell, speed, top_speed: TopSpeed(top.0), fuel: Fuel(fuel.0) };
            world.spawn(car.in_state(errand::Parked { until: Until(until.0) }));
        }
        Self(world)
    }
    fn tick(&mut self, _: u32) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let (world, mut digest) = (&self.0, Digest::default());
        for (e, serial) in world.each::<Serial>() {
            let (cell, speed) = (world.get::<Cell>(e).unwrap(), world.get::<Speed>(e).unwrap());
            game::digest(&mut digest, serial.0, cell.0, speed.0, world.get::<Fuel>(e).unwrap().0);
        }
        digest.0
    }
}
