use crate::components::{Pos2, Vel2, add_to};
use crate::rng::Digest;
use crate::workloads::predator_prey as pp;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("predator_prey");
}

#[inline(always)]
pub fn movement(e: movement::Row, _: &mut movement::Context) {
    add_to(&mut e.position.0, &e.velocity.0);
}

#[inline(always)]
pub fn pursuit(e: pursuit::Pair, cx: &mut pursuit::Context) {
    let mut velocity = Vel2(e.source.velocity.0);
    pp::steer(&Pos2(e.source.position.0), &Pos2(e.target.position.0), &mut velocity);
    e.source.velocity.0 = velocity.0;
    cx.counters.pursuits += 1;
}

#[inline(always)]
pub fn acquire(e: acquire::Row, cx: &mut acquire::Context) {
    let prey = cx.roster[pp::choose(e.serial.0, cx.time.step as u32 + 1, cx.roster.len())];
    cx.commands.link(e.entity(), Hunting(pp::PAYLOAD), prey);
}

#[inline(always)]
pub fn catch(mut e: catch::Pair, _: &mut catch::Context) {
    if pp::in_reach(&Pos2(e.source.position.0), &Pos2(e.target.position.0)) {
        e.target.despawn();
    }
}

pub fn respawn(cx: &mut respawn::Context) {
    for caught in cx.removed.place {
        cx.roster[caught.value.0 as usize] = cx.commands.spawn(prey(caught.value.0, cx.time.step as u32 + 1));
        cx.counters.catches += 1;
    }
}

pub fn score(cx: &mut score::Context) {
    cx.counters.released += cx.removed.hunting.len() as u64;
}

fn prey(place: u32, tick: u32) -> Prey {
    let (position, velocity, _) = pp::prey(place, tick);
    Prey { position: Position(position.0), velocity: Velocity(velocity.0), place: Place(place) }
}

pub struct Engine(World);

impl pp::PredatorPrey for Engine {
    fn new(predators: usize, places: usize) -> Self {
        let mut world = World::default();
        world.spawn_batch((0..predators).map(pp::predator).map(|(p, v, serial)| Predator {
            position: Position(p.0),
            velocity: Velocity(v.0),
            serial: Serial(serial.0),
        }));
        world.resources.roster.0 = world.spawn_batch((0..places as u32).map(|place| prey(place, 0)));
        Self(world)
    }
    fn tick(&mut self, _: u32) {
        self.0.tick();
    }
    fn state(&mut self) -> (pp::Counters, Digest) {
        let (Counters { pursuits, catches, released }, mut digest) = (self.0.resources.counters, Digest::default());
        self.0.each::<Position>().for_each(|(_, position)| digest.add(0, &position.0));
        (pp::Counters { pursuits, catches, released }, digest)
    }
}
