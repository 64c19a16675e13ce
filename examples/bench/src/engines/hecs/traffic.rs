use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::traffic::{self, *};
use hecs::{Entity, With, World};

pub fn register(suite: &mut Suite) {
    traffic::add::<Town>(suite, "hecs");
}

struct Town {
    world: World,
    road: Box<Road>,
    arrivals: Vec<(Entity, u32)>,
    departures: Vec<(Entity, u32)>,
}

impl Traffic for Town {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(car));
        Self { world, road: empty_road(), arrivals: Vec::new(), departures: Vec::new() }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, road, arrivals, departures } = self;
        let road = &mut **road;
        let cars = world.query_mut::<With<(&mut Speed, &TopSpeed), &Trip>>().into_iter();
        cars.for_each(|(speed, top)| accelerate(&mut speed.0, top.0));
        let cars = world.query_mut::<With<(&mut Speed, &Cell), &Trip>>().into_iter();
        cars.for_each(|(speed, cell)| brake(&mut speed.0, cell.0, road));
        let cars = world.query_mut::<With<(&mut Speed, &Serial), &Trip>>().into_iter();
        cars.for_each(|(speed, serial)| dawdle(&mut speed.0, serial.0, tick));
        let cars = world.query_mut::<(Entity, &mut Cell, &mut Trip, &Speed, &Serial)>().into_iter();
        cars.for_each(|(car, cell, trip, speed, serial)| {
            advance(&mut cell.0, &mut trip.0, speed.0, road);
            if let Some(until) = arrives(trip.0, serial.0, tick) {
                arrivals.push((car, until));
            }
        });
        let cars = world.query_mut::<With<(&mut Fuel, &Speed), &Trip>>().into_iter();
        cars.for_each(|(fuel, speed)| burn(&mut fuel.0, speed.0));
        let cars = world.query_mut::<(Entity, &Until, &Serial, &mut Cell, &mut Speed)>().into_iter();
        cars.for_each(|(car, until, serial, cell, speed)| {
            if let Some(trip) = departs(until.0, serial.0, tick, &mut cell.0, &mut speed.0, road) {
                departures.push((car, trip));
            }
        });
        arrivals.drain(..).for_each(|(car, until)| _ = world.exchange_one::<Trip, _>(car, Until(until)).unwrap());
        departures.drain(..).for_each(|(car, trip)| _ = world.exchange_one::<Until, _>(car, Trip(trip)).unwrap());
    }

    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        for (serial, cell, speed, fuel) in self.world.query_mut::<(&Serial, &Cell, &Speed, &Fuel)>() {
            digest(&mut sum, serial.0, cell.0, speed.0, fuel.0);
        }
        sum.0
    }
}
