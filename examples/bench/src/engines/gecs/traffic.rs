use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::traffic::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    traffic::add::<Town>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Cars);
    ecs_archetype!(Parked, dyn, Serial, Cell, Speed, TopSpeed, Fuel, Until);
    ecs_archetype!(Driving, dyn, Serial, Cell, Speed, TopSpeed, Fuel, Trip);
}

/// An entity cannot change archetype, so a move destroys it and creates another, with a new handle.
struct Town {
    world: Cars,
    road: Box<Road>,
    arrivals: Vec<(Entity<Driving>, u32)>,
    departures: Vec<(Entity<Parked>, u32)>,
}

impl Traffic for Town {
    fn new() -> Self {
        let mut world = Cars::default();
        (0..COUNT).for_each(|serial| _ = world.parked.create(car(serial)));
        Self { world, road: empty_road(), arrivals: Vec::new(), departures: Vec::new() }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, road, arrivals, departures } = self;
        let (road, cars) = (&mut **road, world.driving.get_all_slices_mut());
        cars.speed.iter_mut().zip(&*cars.top_speed).for_each(|(speed, top)| accelerate(&mut speed.0, top.0));
        cars.speed.iter_mut().zip(&*cars.cell).for_each(|(speed, cell)| brake(&mut speed.0, cell.0, road));
        cars.speed.iter_mut().zip(&*cars.serial).for_each(|(speed, serial)| dawdle(&mut speed.0, serial.0, tick));
        for (row, ((cell, trip), speed)) in cars.cell.iter_mut().zip(cars.trip).zip(&*cars.speed).enumerate() {
            advance(&mut cell.0, &mut trip.0, speed.0, road);
            if let Some(until) = arrives(trip.0, cars.serial[row].0, tick) {
                arrivals.push((cars.entity[row], until));
            }
        }
        cars.fuel.iter_mut().zip(&*cars.speed).for_each(|(fuel, speed)| burn(&mut fuel.0, speed.0));
        ecs_iter!(world, |car: &Entity<Parked>, until: &Until, serial: &Serial, cell: &mut Cell, speed: &mut Speed| {
            if let Some(trip) = departs(until.0, serial.0, tick, &mut cell.0, &mut speed.0, road) {
                departures.push((*car, trip));
            }
        });
        for (car, until) in arrivals.drain(..) {
            let (serial, cell, speed, top, fuel, _) = world.driving.destroy(car).unwrap();
            world.parked.create((serial, cell, speed, top, fuel, Until(until)));
        }
        for (car, trip) in departures.drain(..) {
            let (serial, cell, speed, top, fuel, _) = world.parked.destroy(car).unwrap();
            world.driving.create((serial, cell, speed, top, fuel, Trip(trip)));
        }
    }

    fn checksum(&mut self) -> u64 {
        let (world, mut sum) = (&mut self.world, Digest::default());
        ecs_iter!(world, |serial: &Serial, cell: &Cell, speed: &Speed, fuel: &Fuel| {
            digest(&mut sum, serial.0, cell.0, speed.0, fuel.0)
        });
        sum.0
    }
}
