use crate::harness::Suite;
use crate::workloads::factory::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    factory::add::<Works>(suite, "gecs");
}

#[derive(Clone, Copy)]
pub enum End {
    Machine(Entity<Machine>),
    Belt(Entity<Belt>),
}

pub struct Source(End);
pub struct Sink(End);

ecs_world! {
    ecs_name!(Works);
    ecs_archetype!(Machine, dyn, Left, Period, Input, Output, Needs);
    ecs_archetype!(Belt, dyn, Left, Period, Input, Output, Load);
    ecs_archetype!(Inserter, dyn, Left, Period, Load, Source, Sink);
}

impl Factory for Works {
    fn new(lines: impl Iterator<Item = Line>) -> Self {
        let mut world = Self::default();
        for line in lines {
            let stations = line.stations.map(|station| match station {
                Station::Machine { needs, period, left } => {
                    End::Machine(world.machine.create((Left(left), Period(period), Input(0), Output(0), Needs(needs))))
                }
                Station::Belt { period } => {
                    End::Belt(world.belt.create((Left(0), Period(period), Input(0), Output(0), Load(0))))
                }
            });
            for (ends, period) in stations.windows(2).zip(line.inserters) {
                world.inserter.create((Left(0), Period(period), Load(0), Source(ends[0]), Sink(ends[1])));
            }
        }
        world
    }
    fn tick(&mut self) {
        ecs_iter!(self, |left: &mut Left, input: &mut Input, output: &mut Output, needs: &Needs, period: &Period| {
            craft(left, input, output, needs, period)
        });
        ecs_iter!(self, |left: &mut Left, input: &mut Input, output: &mut Output, load: &mut Load, period: &Period| {
            convey(left, input, output, load, period)
        });
        let Self { machine, belt, inserter } = self;
        let all = inserter.get_all_slices_mut();
        let rows = all.left.iter_mut().zip(all.load).zip(&*all.period).zip(all.source.iter().zip(&*all.sink));
        for (((left, load), period), (source, sink)) in rows {
            if runs_out(&mut left.0) {
                let input = match sink.0 {
                    End::Machine(entity) => machine.view(entity).map(|it| it.input),
                    End::Belt(entity) => belt.view(entity).map(|it| it.input),
                };
                input.into_iter().for_each(|input| input.0 += std::mem::take(&mut load.0));
            }
            if left.0 == 0 {
                let output = match source.0 {
                    End::Machine(entity) => machine.view(entity).map(|it| it.output),
                    End::Belt(entity) => belt.view(entity).map(|it| it.output),
                };
                output.into_iter().for_each(|output| grab(left, output, load, period));
            }
        }
    }
    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5])) {
        ecs_iter!(self, |_: &Needs, period: &Period, input: &Input, output: &Output, left: &Left| {
            see([period.0, input.0, output.0, 0, left.0])
        });
        ecs_iter!(self, |period: &Period, input: &Input, output: &Output, load: &Load, left: &Left| {
            see([period.0, input.0, output.0, load.0, left.0])
        });
        ecs_iter!(self, |_: &Sink, period: &Period, load: &Load, left: &Left| see([period.0, 0, 0, load.0, left.0]));
    }
}
