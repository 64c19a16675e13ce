//! Structs, and for each kind a timer wheel that also takes its wake-ups. It takes the entities that act in any
//! order.

use crate::harness::Suite;
use crate::workloads::factory::{self, Factory, LONGEST, Line};
use std::mem::take;

pub fn register(suite: &mut Suite) {
    factory::add::<Works>(suite, "plain");
}

const RING: usize = (LONGEST as usize + 1).next_power_of_two();

#[derive(Clone, Copy)]
struct Handle {
    index: u32,
    generation: u32,
}

#[derive(Default)]
struct Station {
    generation: u32,
    /// The tick at which it acts, or 0 if it is idle.
    due: u32,
    period: u32,
    /// `None` for a belt.
    needs: Option<u32>,
    input: u32,
    output: u32,
    load: u32,
    /// The inserter that waits for its output.
    taker: Option<Handle>,
}

struct Inserter {
    generation: u32,
    due: u32,
    period: u32,
    load: u32,
    source: Handle,
    sink: Handle,
}

/// Those to look at in each coming tick. The lists that are done with are used again.
struct Wheel {
    lists: Vec<Vec<Handle>>,
    spare: Vec<Vec<Handle>>,
}

impl Wheel {
    fn new() -> Self {
        Self { lists: vec![Vec::new(); RING], spare: Vec::new() }
    }

    #[inline(always)]
    fn add(&mut self, tick: u32, handle: Handle) {
        let list = &mut self.lists[tick as usize % RING];
        if list.capacity() == 0 {
            *list = self.spare.pop().unwrap_or_default();
        }
        list.push(handle);
    }

    #[inline(always)]
    fn turn(&mut self, tick: u32, mut each: impl FnMut(&mut Self, Handle)) {
        let mut list = take(&mut self.lists[tick as usize % RING]);
        list.drain(..).for_each(|handle| each(self, handle));
        self.spare.push(list);
    }
}

struct Works {
    now: u32,
    stations: Vec<Station>,
    inserters: Vec<Inserter>,
    due_stations: Wheel,
    due_inserters: Wheel,
}

#[inline(always)]
fn station(stations: &mut [Station], handle: Handle) -> Option<&mut Station> {
    stations.get_mut(handle.index as usize).filter(|it| it.generation == handle.generation)
}

impl Factory for Works {
    fn new(lines: impl Iterator<Item = Line>) -> Self {
        let (mut stations, mut inserters, mut due_stations) = (Vec::new(), Vec::new(), Wheel::new());
        let handle = |index: usize| Handle { index: index as u32, generation: 0 };
        for line in lines {
            for (position, kind) in line.stations.into_iter().enumerate() {
                let (needs, period, due) = match kind {
                    factory::Station::Machine { needs, period, left } => (Some(needs), period, left),
                    factory::Station::Belt { period } => (None, period, 0),
                };
                let (source, sink) = (handle(stations.len()), handle(stations.len() + 1));
                let taker = line.inserters.get(position).map(|&period| {
                    inserters.push(Inserter { generation: 0, due: 0, period, load: 0, source, sink });
                    handle(inserters.len() - 1)
                });
                stations.push(Station { needs, period, due, taker, ..Station::default() });
                if due > 0 {
                    due_stations.add(due, source);
                }
            }
        }
        Self { now: 0, stations, inserters, due_stations, due_inserters: Wheel::new() }
    }

    fn tick(&mut self) {
        self.now += 1;
        let Self { now, stations, inserters, due_stations, due_inserters } = self;
        let now = *now;
        due_stations.turn(now, |wheel, handle| {
            let Some(it) = station(stations, handle) else { return };
            if it.due == now {
                it.output += if it.needs.is_some() { 1 } else { take(&mut it.load) };
                it.due = 0;
                it.taker.into_iter().for_each(|taker| due_inserters.add(now, taker));
            }
            if it.due == 0 && it.input >= it.needs.unwrap_or(1) {
                match it.needs {
                    Some(needs) => it.input -= needs,
                    None => it.load = take(&mut it.input),
                }
                it.due = now + it.period;
                wheel.add(it.due, handle);
            }
        });
        due_inserters.turn(now, |wheel, handle| {
            let found = inserters.get_mut(handle.index as usize);
            let Some(it) = found.filter(|it| it.generation == handle.generation) else { return };
            if it.due == now {
                if let Some(sink) = station(stations, it.sink) {
                    sink.input += take(&mut it.load);
                    if sink.due == 0 {
                        due_stations.add(now + 1, it.sink);
                    }
                }
                it.due = 0;
            }
            if it.due == 0
                && let Some(source) = station(stations, it.source).filter(|source| source.output > 0)
            {
                (it.load, it.due) = (take(&mut source.output), now + it.period);
                wheel.add(it.due, handle);
            }
        });
    }

    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5])) {
        let left = |due: u32| due.saturating_sub(self.now);
        self.stations.iter().for_each(|it| see([it.period, it.input, it.output, it.load, left(it.due)]));
        self.inserters.iter().for_each(|it| see([it.period, 0, 0, it.load, left(it.due)]));
    }
}
