use crate::harness::Suite;
use crate::workloads::factory::{self, *};
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    factory::add::<Works>(suite, "hecs");
}

struct Source(Entity);
struct Sink(Entity);

struct Works(World);

impl Factory for Works {
    fn new(lines: impl Iterator<Item = Line>) -> Self {
        let mut world = World::new();
        for line in lines {
            let stations = line.stations.map(|station| match station {
                Station::Machine { needs, period, left } => {
                    world.spawn((Left(left), Period(period), Input(0), Output(0), Needs(needs)))
                }
                Station::Belt { period } => world.spawn((Left(0), Period(period), Input(0), Output(0), Load(0))),
            });
            for (ends, period) in stations.windows(2).zip(line.inserters) {
                world.spawn((Left(0), Period(period), Load(0), Source(ends[0]), Sink(ends[1])));
            }
        }
        Self(world)
    }
    fn tick(&mut self) {
        let machines = self.0.query_mut::<(&mut Left, &mut Input, &mut Output, &Needs, &Period)>().into_iter();
        machines.for_each(|(left, input, output, needs, period)| craft(left, input, output, needs, period));
        let belts = self.0.query_mut::<(&mut Left, &mut Input, &mut Output, &mut Load, &Period)>().into_iter();
        belts.for_each(|(left, input, output, load, period)| convey(left, input, output, load, period));

        let (mut inputs, mut outputs) = (self.0.view::<&mut Input>(), self.0.view::<&mut Output>());
        let mut inserters = self.0.query::<(&mut Left, &mut Load, &Period, &Source, &Sink)>();
        inserters.iter().for_each(|(left, load, period, source, sink)| {
            if runs_out(&mut left.0)
                && let Some(input) = inputs.get_mut(sink.0)
            {
                input.0 += std::mem::take(&mut load.0);
            }
            if left.0 == 0
                && let Some(output) = outputs.get_mut(source.0)
            {
                grab(left, output, load, period);
            }
        });
    }
    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5])) {
        for (period, input, output, load, left) in
            self.0.query_mut::<(&Period, Option<&Input>, Option<&Output>, Option<&Load>, &Left)>()
        {
            see([period.0, input.map_or(0, |it| it.0), output.map_or(0, |it| it.0), load.map_or(0, |it| it.0), left.0]);
        }
    }
}
