//! gecs, with one generated world per workload.
//!
//! Its archetypes are fixed at compile time, so a change of components is a destroy and a create,
//! which gives the entity a new handle. It has no change tracking and no relations.

mod all_pairs;
mod boids;
mod bullets;
mod collisions;
mod crowd;
mod dogfight;
mod factory;
mod flocking;
mod grid;
mod lookup;
mod nbody;
mod particles;
mod rpg;
mod shooter;
mod state_data;
mod tiny;
mod traffic;
mod transforms;
mod wolves;

use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::{predator_prey as pp, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    particles::register(suite);
    state_data::register(suite);
    rpg::register(suite);
    shooter::register(suite);
    transforms::register(suite);
    tiny::register(suite);
    all_pairs::register(suite);
    grid::register(suite);
    boids::register(suite);
    bullets::register(suite);
    flocking::register(suite);
    collisions::register(suite);
    crowd::register(suite);
    nbody::register(suite);
    lookup::register(suite);
    factory::register(suite);
    wolves::register(suite);
    dogfight::register(suite);
    traffic::register(suite);
    iterate::add::<bodies::Bodies>(suite, "gecs");
    steer::add::<bodies::Bodies>(suite, "gecs");
    fragmented::add::<kinds::Kinds>(suite, "gecs");
    spawn::add::<spawning::Spawn>(suite, "gecs");
    add_remove::add::<toggling::AddRemove>(suite, "gecs");
    random_access::add::<bodies::RandomAccess>(suite, "gecs");
    tracked::add_realistic::<stamps::Tracked>(suite, "gecs");
    tracked::add_dense::<stamps::Tracked>(suite, "gecs");
    pp::add::<hunting::Hunt>(suite, "gecs");
    partition_move::add::<fish::Partitions>(suite, "gecs");
    children::add::<family::Family>(suite, "gecs");
}

/// Over slices, because `ecs_iter!` measured slower on this loop.
fn advance(positions: &mut [Position], velocities: &[Velocity]) {
    positions.iter_mut().zip(velocities).for_each(|(p, v)| add_to(&mut p.0, &v.0));
}

mod bodies {
    use super::*;

    ecs_world! {
        ecs_name!(Bodies);
        ecs_archetype!(Body, dyn, Position, Velocity);
    }

    impl iterate::Iterate for Bodies {
        fn new(n: usize) -> Self {
            let mut world = Self::default();
            (0..n).for_each(|i| _ = world.body.create(iterate::body(i)));
            world
        }
        fn step(&mut self) {
            let body = self.body.get_all_slices_mut();
            advance(body.position, body.velocity);
        }
        fn checksum(&mut self) -> u64 {
            let mut digest = Digest::default();
            ecs_iter!(self, |p: &Position| digest.add(0, &p.0));
            digest.0
        }
    }

    impl steer::Steer for Bodies {
        fn new(n: usize) -> Self {
            iterate::Iterate::new(n)
        }
        fn step(&mut self) -> u32 {
            let body = self.body.get_all_slices_mut();
            steer::steer_all(body.position, body.velocity)
        }
        fn checksum(&mut self) -> u64 {
            let mut digest = Digest::default();
            ecs_iter!(self, |v: &Velocity| digest.add(0, &v.0));
            digest.0
        }
    }

    pub struct RandomAccess(Bodies, Vec<Entity<Body>>);

    impl random_access::RandomAccess for RandomAccess {
        fn new(order: &[u32]) -> Self {
            let mut world = Bodies::default();
            let handles: Vec<_> = (0..order.len()).map(|i| world.body.create(iterate::body(i))).collect();
            Self(world, random_access::arrange(&handles, order))
        }
        fn sum(&mut self) -> u64 {
            let body = &mut self.0.body;
            self.1.iter().map(|&entity| random_access::bits(body.view(entity).unwrap().position.0)).sum()
        }
    }
}

#[allow(clippy::too_many_arguments, reason = "gecs generates a function with one for each archetype")]
mod kinds {
    use super::*;

    ecs_world! {
        ecs_name!(Kinds);
        ecs_archetype!(WithA, dyn, Ka, Data);
        ecs_archetype!(WithB, dyn, Kb, Data);
        ecs_archetype!(WithC, dyn, Kc, Data);
        ecs_archetype!(WithD, dyn, Kd, Data);
        ecs_archetype!(WithE, dyn, Ke, Data);
        ecs_archetype!(WithF, dyn, Kf, Data);
        ecs_archetype!(WithG, dyn, Kg, Data);
        ecs_archetype!(WithH, dyn, Kh, Data);
        ecs_archetype!(WithI, dyn, Ki, Data);
        ecs_archetype!(WithJ, dyn, Kj, Data);
        ecs_archetype!(WithK, dyn, Kk, Data);
        ecs_archetype!(WithL, dyn, Kl, Data);
        ecs_archetype!(WithM, dyn, Km, Data);
        ecs_archetype!(WithN, dyn, Kn, Data);
        ecs_archetype!(WithO, dyn, Ko, Data);
        ecs_archetype!(WithP, dyn, Kp, Data);
        ecs_archetype!(WithQ, dyn, Kq, Data);
        ecs_archetype!(WithR, dyn, Kr, Data);
        ecs_archetype!(WithS, dyn, Ks, Data);
        ecs_archetype!(WithT, dyn, Kt, Data);
        ecs_archetype!(WithU, dyn, Ku, Data);
        ecs_archetype!(WithV, dyn, Kv, Data);
        ecs_archetype!(WithW, dyn, Kw, Data);
        ecs_archetype!(WithX, dyn, Kx, Data);
        ecs_archetype!(WithY, dyn, Ky, Data);
        ecs_archetype!(WithZ, dyn, Kz, Data);
    }

    impl fragmented::Fragmented for Kinds {
        fn new(n: usize) -> Self {
            let mut world = Self::default();
            macro_rules! fill {
                ($($archetype:ident $kind:ident)*) => {$(
                    (1..=n).for_each(|i| _ = world.create::<$archetype>(($kind(0.0), Data(i as f32))));
                )*};
            }
            fill!(
                WithA Ka WithB Kb WithC Kc WithD Kd WithE Ke WithF Kf WithG Kg WithH Kh WithI Ki
                WithJ Kj WithK Kk WithL Kl WithM Km WithN Kn WithO Ko WithP Kp WithQ Kq WithR Kr
                WithS Ks WithT Kt WithU Ku WithV Kv WithW Kw WithX Kx WithY Ky WithZ Kz
            );
            world
        }
        fn scale(&mut self, factor: f32) {
            ecs_iter!(self, |data: &mut Data| data.0 *= factor);
        }
        fn checksum(&mut self) -> u64 {
            let mut digest = Digest::default();
            ecs_iter!(self, |data: &Data| digest.add(0, &[data.0]));
            digest.0
        }
    }
}

mod spawning {
    use super::*;

    ecs_world! {
        ecs_name!(Things);
        ecs_archetype!(Thing, dyn, Transform, Position, Rotation, Velocity);
    }

    pub struct Spawn(Things, Vec<Entity<Thing>>);

    impl spawn::Spawn for Spawn {
        fn new() -> Self {
            Self(Things::default(), Vec::with_capacity(spawn::COUNT))
        }
        fn spawn_each(&mut self, n: usize) {
            (0..n).for_each(|i| self.1.push(self.0.thing.create(spawn::bundle(i))));
        }
        /// There is no batch call. The nearest thing is to size a new world in advance.
        fn spawn_batch(&mut self, n: usize) {
            if self.0.thing.capacity() == 0 {
                self.0 = Things::with_capacity(n);
            }
            self.spawn_each(n);
        }
        fn despawn_each(&mut self) {
            self.1.drain(..).for_each(|entity| _ = self.0.thing.destroy(entity).unwrap());
        }
        fn checksum(&mut self) -> u64 {
            let (world, mut digest) = (&mut self.0, Digest::default());
            ecs_iter!(world, |t: &Transform, p: &Position, r: &Rotation, v: &Velocity| {
                spawn::digest(&mut digest, (*t, *p, *r, *v))
            });
            digest.0
        }
    }
}

mod toggling {
    use super::*;

    ecs_world! {
        ecs_name!(Toggles);
        ecs_archetype!(Bare, dyn, Data);
        ecs_archetype!(Dressed, dyn, Data, Extra);
    }

    #[derive(Default)]
    pub struct AddRemove {
        world: Toggles,
        bare: Vec<Entity<Bare>>,
        dressed: Vec<Entity<Dressed>>,
    }

    impl add_remove::AddRemove for AddRemove {
        fn new(n: usize) -> Self {
            let mut this = Self::default();
            this.bare = (0..n).map(|i| this.world.bare.create((Data(i as f32),))).collect();
            this
        }
        fn add(&mut self) {
            for (i, entity) in self.bare.drain(..).enumerate() {
                let (data,) = self.world.bare.destroy(entity).unwrap();
                self.dressed.push(self.world.dressed.create((data, Extra(i as u32 as f32))));
            }
        }
        fn remove(&mut self) {
            for entity in self.dressed.drain(..) {
                let (data, _) = self.world.dressed.destroy(entity).unwrap();
                self.bare.push(self.world.bare.create((data,)));
            }
        }
        fn checksum(&mut self) -> u64 {
            let (world, mut digest) = (&mut self.world, Digest::default());
            ecs_iter!(world, |_: &Entity<Bare>, data: &Data| digest.add(0, &[data.0, -1.0]));
            ecs_iter!(world, |data: &Data, extra: &Extra| digest.add(0, &[data.0, extra.0]));
            digest.0
        }
    }
}

/// The writer stamps the tick into a component of its own, and each observer scans all stamps.
mod stamps {
    use super::*;
    use std::ops::Range;

    pub struct PositionStamp(u32);
    pub struct HealthStamp(u32);
    pub struct ManaStamp(u32);

    ecs_world! {
        ecs_name!(Units);
        ecs_archetype!(Unit, dyn, Position, Velocity, Health, Mana, PositionStamp, HealthStamp, ManaStamp);
    }

    #[derive(Default)]
    pub struct Tracked {
        world: Units,
        now: u32,
        handles: Vec<Entity<Unit>>,
    }

    impl Tracked {
        fn spawn(n: usize) -> Self {
            let mut this = Self::default();
            for (p, v, h, m) in (0..n).map(tracked::unit) {
                let unit = (p, v, h, m, PositionStamp(0), HealthStamp(0), ManaStamp(0));
                this.handles.push(this.world.unit.create(unit));
            }
            this
        }

        fn observe_positions(&mut self) -> u64 {
            let (world, now, mut sum) = (&mut self.world, self.now, 0);
            ecs_iter!(world, |p: &Position, at: &PositionStamp| if at.0 == now {
                sum += tracked::x_bits(p)
            });
            sum
        }
    }

    impl tracked::RealisticTick for Tracked {
        fn new(n: usize) -> Self {
            Self::spawn(n)
        }
        fn arrange(&mut self, order: &[u32]) {
            self.handles = random_access::arrange(&self.handles, order);
        }
        fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
            self.now += 1;
            let (world, now) = (&mut self.world, self.now);
            for &entity in &self.handles[a] {
                let unit = world.unit.view(entity).unwrap();
                unit.position.0[0] += 1.0;
                unit.position_stamp.0 = now;
            }
            for &entity in &self.handles[b] {
                let unit = world.unit.view(entity).unwrap();
                unit.health.0 -= 1;
                unit.health_stamp.0 = now;
            }
            for &entity in &self.handles[c] {
                let unit = world.unit.view(entity).unwrap();
                unit.mana.0 += 1;
                unit.mana_stamp.0 = now;
            }
            let (mut health, mut mana) = (0, 0);
            ecs_iter!(world, |h: &Health, at: &HealthStamp| if at.0 == now {
                health += h.0 as u64
            });
            ecs_iter!(world, |m: &Mana, at: &ManaStamp| if at.0 == now {
                mana += m.0 as u64
            });
            [self.observe_positions(), health, mana]
        }
    }

    impl tracked::DenseTracked for Tracked {
        fn new(n: usize) -> Self {
            Self::spawn(n)
        }
        fn tick(&mut self) -> u64 {
            self.now += 1;
            let unit = self.world.unit.get_all_slices_mut();
            advance(unit.position, unit.velocity);
            unit.position_stamp.fill_with(|| PositionStamp(self.now));
            self.observe_positions()
        }
    }
}

/// There is no reverse index: a hunt is released when the next pursuit finds its handle dead.
mod hunting {
    use super::*;

    pub struct Hunting {
        target: Option<Entity<Quarry>>,
        payload: u32,
    }

    ecs_world! {
        ecs_name!(Arena);
        ecs_archetype!(Hunter, dyn, Pos2, Vel2, Predator, Hunting);
        ecs_archetype!(Quarry, dyn, Pos2, Vel2, Prey);
    }

    #[derive(Default)]
    pub struct Hunt {
        world: Arena,
        roster: Vec<Entity<Quarry>>,
        caught: Vec<u32>,
        counters: pp::Counters,
    }

    impl pp::PredatorPrey for Hunt {
        fn new(predators: usize, prey: usize) -> Self {
            let mut this = Self::default();
            for (p, v, serial) in (0..predators).map(pp::predator) {
                this.world.hunter.create((p, v, serial, Hunting { target: None, payload: 0 }));
            }
            this.roster = (0..prey as u32).map(|place| this.world.quarry.create(pp::prey(place, 0))).collect();
            this
        }

        fn tick(&mut self, tick: u32) {
            let Self { world, roster, caught, counters } = self;
            let (hunters, quarry) = (world.hunter.get_all_slices_mut(), world.quarry.get_all_slices_mut());
            for (p, v) in [(hunters.pos_2, hunters.vel_2), (quarry.pos_2, quarry.vel_2)] {
                p.iter_mut().zip(&*v).for_each(|(p, v)| add_to(&mut p.0, &v.0));
            }
            {
                let (hunters, quarry) = (world.hunter.get_all_slices_mut(), &world.quarry);
                let (positions, places) = (quarry.borrow_slice::<Pos2>(), quarry.borrow_slice::<Prey>());
                let (positions, places, mut pursuits) = (&*positions, &*places, 0);
                for ((from, velocity), hunt) in hunters.pos_2.iter().zip(hunters.vel_2).zip(&mut *hunters.hunting) {
                    let Some(target) = hunt.target else { continue };
                    if let Some(row) = quarry.resolve(target) {
                        pp::steer(from, &positions[row], velocity);
                        pursuits += 1;
                    } else {
                        hunt.target = None;
                        counters.released += 1;
                    }
                }
                counters.pursuits += pursuits;
                for (serial, hunt) in hunters.predator.iter().zip(&mut *hunters.hunting) {
                    if hunt.target.is_none() {
                        hunt.target = Some(roster[pp::choose(serial.0, tick, roster.len())]);
                        hunt.payload = pp::PAYLOAD;
                    }
                }
                for (from, hunt) in hunters.pos_2.iter().zip(&*hunters.hunting) {
                    if let Some(row) = hunt.target.and_then(|target| quarry.resolve(target))
                        && pp::in_reach(from, &positions[row])
                    {
                        caught.push(places[row].0);
                    }
                }
            }
            caught.retain(|&place| world.quarry.destroy(roster[place as usize]).is_some());
            counters.catches += caught.len() as u64;
            for place in caught.drain(..) {
                roster[place as usize] = world.quarry.create(pp::prey(place, tick));
            }
        }

        fn state(&mut self) -> (pp::Counters, Digest) {
            let (world, mut counters, mut digest) = (&mut self.world, self.counters, Digest::default());
            for hunt in world.hunter.get_slice::<Hunting>() {
                counters.released += u64::from(hunt.target.is_some_and(|t| world.quarry.resolve(t).is_none()));
            }
            ecs_iter!(world, |p: &Pos2| digest.add(0, &p.0));
            (counters, digest)
        }
    }
}

mod fish {
    use super::*;

    ecs_world! {
        ecs_name!(Pond);
        ecs_archetype!(Idle, dyn, Position, Orientation, Velocity, Speed, SimPosition, SimRotation, TargetMeal, Destination);
        ecs_archetype!(Feeding, dyn, Position, Orientation, Velocity, Speed, SimPosition, SimRotation, TargetMeal, Destination);
    }

    pub struct Partitions(Pond, Vec<EntityAny>);

    impl partition_move::PartitionMove for Partitions {
        fn new(n: usize) -> Self {
            let mut world = Pond::default();
            let spawn = |serial| match partition_move::starts_eating(serial) {
                true => world.feeding.create(partition_move::fish(serial)).into(),
                false => world.idle.create(partition_move::fish(serial)).into(),
            };
            let handles = (0..n).map(spawn).collect();
            Self(world, handles)
        }
        fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
            let Pond { idle, feeding } = &mut self.0;
            for &serial in start_eating {
                let handle = &mut self.1[serial as usize];
                *handle = feeding.create(idle.destroy(Entity::from_any(*handle)).unwrap()).into();
            }
            for &serial in stop_eating {
                let handle = &mut self.1[serial as usize];
                *handle = idle.create(feeding.destroy(Entity::from_any(*handle)).unwrap()).into();
            }
        }
        fn systems(&mut self) {
            let world = &mut self.0;
            ecs_iter!(world, |_: &Entity<Feeding>, at: &mut SimPosition, to: &Destination, speed: &Speed| {
                partition_move::swim(at, to, speed)
            });
            ecs_iter!(world, |_: &Entity<Idle>, at: &mut SimPosition, v: &Velocity| partition_move::bob(at, v));
        }
        fn checksum(&mut self) -> u64 {
            let (world, mut digest) = (&mut self.0, Digest::default());
            ecs_iter!(world, |entity: &EntityAny,
                              a: &Position,
                              b: &Orientation,
                              c: &Velocity,
                              d: &Speed,
                              e: &SimPosition,
                              f: &SimRotation,
                              g: &TargetMeal,
                              h: &Destination| {
                let eating = entity.archetype_id() == Feeding::ARCHETYPE_ID;
                partition_move::digest(&mut digest, eating, (*a, *b, *c, *d, *e, *f, *g, *h))
            });
            digest.0
        }
    }
}

mod family {
    use super::*;

    pub struct Parent(#[allow(dead_code)] Entity<Adult>);
    pub struct Kids(Vec<Entity<Child>>);

    ecs_world! {
        ecs_name!(People);
        ecs_archetype!(Adult, dyn, Data, Kids);
        ecs_archetype!(Child, dyn, Weight, Parent);
    }

    #[derive(Default)]
    pub struct Family(People, Vec<Entity<Adult>>);

    impl children::Children for Family {
        fn new() -> Self {
            Self::default()
        }
        fn build(&mut self, parents: usize, parent_of: &[u32]) {
            let People { adult, child } = &mut self.0;
            self.1 = (0..parents).map(|_| adult.create((Data(0.0), Kids(Vec::new())))).collect();
            for (i, &parent) in parent_of.iter().enumerate() {
                let parent = self.1[parent as usize];
                adult.view(parent).unwrap().kids.0.push(child.create((Weight(i as u32), Parent(parent))));
            }
        }
        fn sum(&mut self, out: &mut [u64]) {
            let People { adult, child } = &mut self.0;
            for (&parent, out) in self.1.iter().zip(out) {
                let kids = &adult.view(parent).unwrap().kids.0;
                *out = kids.iter().map(|&kid| u64::from(child.view(kid).unwrap().weight.0)).sum();
            }
        }
        fn cascade(&mut self) {
            for parent in self.1.drain(..) {
                let (_, kids) = self.0.adult.destroy(parent).unwrap();
                kids.0.into_iter().for_each(|kid| _ = self.0.child.destroy(kid).unwrap());
            }
        }
        fn alive(&mut self) -> usize {
            self.0.adult.len() + self.0.child.len()
        }
    }
}
