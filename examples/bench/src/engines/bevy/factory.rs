use crate::harness::Suite;
use crate::workloads::factory::{self, Factory, Input, Left, Line, Load, Needs, Output, Period, Station};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    factory::add::<Works>(suite, "bevy");
}

#[derive(Component)]
struct Source(Entity);

#[derive(Component)]
struct Sink(Entity);

fn crafting(mut machines: Query<(&mut Left, &mut Input, &mut Output, &Needs, &Period)>) {
    for (mut left, mut input, mut output, needs, period) in machines.contiguous_iter_mut().unwrap() {
        let rows = left.bypass_change_detection().iter_mut().zip(input.bypass_change_detection());
        for (((left, input), output), (needs, period)) in
            rows.zip(output.bypass_change_detection()).zip(needs.iter().zip(period))
        {
            factory::craft(left, input, output, needs, period);
        }
    }
}

fn conveying(mut belts: Query<(&mut Left, &mut Input, &mut Output, &mut Load, &Period)>) {
    for (mut left, mut input, mut output, mut load, period) in belts.contiguous_iter_mut().unwrap() {
        let rows = left.bypass_change_detection().iter_mut().zip(input.bypass_change_detection());
        for ((((left, input), output), load), period) in
            rows.zip(output.bypass_change_detection()).zip(load.bypass_change_detection()).zip(period)
        {
            factory::convey(left, input, output, load, period);
        }
    }
}

fn swinging(
    mut inserters: Query<(&mut Left, &mut Load, &Period, &Source, &Sink)>,
    mut inputs: Query<&mut Input>,
    mut outputs: Query<&mut Output>,
) {
    for (mut left, mut load, period, source, sink) in inserters.contiguous_iter_mut().unwrap() {
        let rows = left.bypass_change_detection().iter_mut().zip(load.bypass_change_detection());
        for (((left, load), period), (source, sink)) in rows.zip(period).zip(source.iter().zip(sink)) {
            if factory::runs_out(&mut left.0)
                && let Ok(mut input) = inputs.get_mut(sink.0)
            {
                input.bypass_change_detection().0 += std::mem::take(&mut load.0);
            }
            if left.0 == 0
                && let Ok(mut output) = outputs.get_mut(source.0)
            {
                factory::grab(left, output.bypass_change_detection(), load, period);
            }
        }
    }
}

struct Works(World, Schedule);

impl Factory for Works {
    fn new(lines: impl Iterator<Item = Line>) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        for line in lines {
            let stations = line.stations.map(|station| match station {
                Station::Machine { needs, period, left } => {
                    world.spawn((Left(left), Period(period), Input(0), Output(0), Needs(needs))).id()
                }
                Station::Belt { period } => world.spawn((Left(0), Period(period), Input(0), Output(0), Load(0))).id(),
            });
            for (ends, period) in stations.windows(2).zip(line.inserters) {
                world.spawn((Left(0), Period(period), Load(0), Source(ends[0]), Sink(ends[1])));
            }
        }
        schedule.add_systems((crafting, conveying, swinging).chain());
        Self(world, schedule)
    }
    fn tick(&mut self) {
        self.1.run(&mut self.0);
    }
    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5])) {
        let mut query = self.0.query::<(&Period, Option<&Input>, Option<&Output>, Option<&Load>, &Left)>();
        for (period, input, output, load, left) in query.iter(&self.0) {
            see([period.0, input.map_or(0, |it| it.0), output.map_or(0, |it| it.0), load.map_or(0, |it| it.0), left.0]);
        }
    }
}
