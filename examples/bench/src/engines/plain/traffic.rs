use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::traffic::{self, *};

pub fn register(suite: &mut Suite) {
    traffic::add::<Town>(suite, "plain");
}

/// The cars in one state. Nothing refers to a car, so it has no handle.
#[derive(Default)]
struct Cars {
    serials: Vec<u32>,
    cells: Vec<u32>,
    speeds: Vec<u8>,
    tops: Vec<u8>,
    fuel: Vec<f32>,
    /// The `Trip` of a car that drives, or the `Until` of a parked one.
    counts: Vec<u32>,
    /// The rows that are to change state, in order, each with its count in the other.
    leaving: Vec<(usize, u32)>,
}

impl Cars {
    fn move_leavers(&mut self, to: &mut Self) {
        for (row, count) in self.leaving.drain(..).rev() {
            to.serials.push(self.serials.swap_remove(row));
            to.cells.push(self.cells.swap_remove(row));
            to.speeds.push(self.speeds.swap_remove(row));
            to.tops.push(self.tops.swap_remove(row));
            to.fuel.push(self.fuel.swap_remove(row));
            self.counts.swap_remove(row);
            to.counts.push(count);
        }
    }
}

struct Town {
    driving: Cars,
    parked: Cars,
    road: Box<Road>,
}

impl Traffic for Town {
    fn new() -> Self {
        let cars = (0..COUNT).map(car).map(|(a, b, c, d, e, f)| (a.0, b.0, c.0, d.0, e.0, f.0));
        let (serials, cells, speeds, tops, fuel, counts) = cars.collect();
        let parked = Cars { serials, cells, speeds, tops, fuel, counts, leaving: Vec::new() };
        Self { driving: Cars::default(), parked, road: empty_road() }
    }

    fn tick(&mut self, tick: u32) {
        let road = &mut *self.road;
        let Cars { serials, cells, speeds, tops, fuel, counts, leaving } = &mut self.driving;
        speeds.iter_mut().zip(&*tops).for_each(|(speed, &top)| accelerate(speed, top));
        speeds.iter_mut().zip(&*cells).for_each(|(speed, &cell)| brake(speed, cell, road));
        speeds.iter_mut().zip(&*serials).for_each(|(speed, &serial)| dawdle(speed, serial, tick));
        for (row, (((cell, trip), &speed), &serial)) in
            cells.iter_mut().zip(counts).zip(&*speeds).zip(&*serials).enumerate()
        {
            advance(cell, trip, speed, road);
            if let Some(until) = arrives(*trip, serial, tick) {
                leaving.push((row, until));
            }
        }
        fuel.iter_mut().zip(&*speeds).for_each(|(fuel, &speed)| burn(fuel, speed));
        let Cars { serials, cells, speeds, counts, leaving, .. } = &mut self.parked;
        for (row, (((cell, speed), &until), &serial)) in
            cells.iter_mut().zip(speeds).zip(&*counts).zip(&*serials).enumerate()
        {
            if let Some(trip) = departs(until, serial, tick, cell, speed, road) {
                leaving.push((row, trip));
            }
        }
        self.driving.move_leavers(&mut self.parked);
        self.parked.move_leavers(&mut self.driving);
    }

    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        for Cars { serials, cells, speeds, fuel, .. } in [&self.driving, &self.parked] {
            (0..serials.len()).for_each(|row| digest(&mut sum, serials[row], cells[row], speeds[row], fuel[row]));
        }
        sum.0
    }
}
