use crate::workloads::factory::{self as game, Factory};
use ecs::*;
use std::mem::take;

mod ecs {
    ecsgen_runtime::include_schema!("factory");
}

#[inline(always)]
pub fn craft(e: craft::Row, cx: &mut craft::Context) {
    if e.craft.has_run_out(cx.time) {
        e.output.0 += 1;
        e.craft.stop();
    }
    if e.craft.is_stopped() && e.input.0 >= e.recipe.needs {
        e.input.0 -= e.recipe.needs;
        e.craft.start_steps(e.recipe.period);
    }
}

#[inline(always)]
pub fn convey(e: convey::Row, cx: &mut convey::Context) {
    if e.travel.has_run_out(cx.time) {
        e.output.0 += take(&mut e.load.0);
        e.travel.stop();
    }
    if e.travel.is_stopped() && e.input.0 > 0 {
        e.load.0 = take(&mut e.input.0);
        e.travel.start_steps(e.length.0);
    }
}

#[inline(always)]
pub fn swing(e: swing::Row, cx: &mut swing::Context) {
    if e.swing.has_run_out(cx.time) {
        if let Some(mut sink) = cx.inputs.get_mut(e.arm.sink) {
            sink.input.0 += take(&mut e.load.0);
        }
        e.swing.stop();
    }
    if e.swing.is_stopped()
        && let Some(mut source) = cx.outputs.get_mut(e.arm.source)
        && source.output.0 > 0
    {
        e.load.0 = take(&mut source.output.0);
        e.swing.start_steps(e.arm.period);
    }
}

pub struct Engine(World);

impl Factory for Engine {
    fn new(lines: impl Iterator<Item = game::Line>) -> Self {
        let mut world = World::default();
        for line in lines {
            let stations = line.stations.map(|station| {
                let entity = match station {
                    game::Station::Machine { needs, period, left } => {
                        let craft = left.checked_sub(1).map_or(Craft::STOPPED, Craft::steps);
                        world.spawn(Machine { craft, recipe: Recipe { needs, period }, ..Machine::default() }).entity()
                    }
                    game::Station::Belt { period } => {
                        world.spawn(Belt { length: Length(period), ..Belt::default() }).entity()
                    }
                };
                world.id::<Station>(entity).unwrap()
            });
            for (ends, period) in stations.windows(2).zip(line.inserters) {
                let arm = Arm { source: ends[0], sink: ends[1], period };
                world.spawn(Inserter { arm, load: Load(0), swing: Swing::STOPPED });
            }
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn inspect(&mut self, see: &mut dyn FnMut([u32; 5])) {
        let world = &self.0;
        let machines =
            world.each::<Recipe>().map(|(it, recipe)| (it, recipe.period, world.get::<Craft>(it).unwrap().0));
        let belts = world.each::<Length>().map(|(it, length)| (it, length.0, world.get::<Travel>(it).unwrap().0));
        let inserters = world.each::<Arm>().map(|(it, arm)| (it, arm.period, world.get::<Swing>(it).unwrap().0));
        for (entity, period, timer) in machines.chain(belts).chain(inserters) {
            see([
                period,
                world.get::<Input>(entity).map_or(0, |it| it.0),
                world.get::<Output>(entity).map_or(0, |it| it.0),
                world.get::<Load>(entity).map_or(0, |it| it.0),
                if timer.is_stopped() { 0 } else { timer.steps_left(world.time()) + 1 },
            ]);
        }
    }
}
