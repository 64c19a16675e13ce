//! hecs. It has no relations, so a handle in a component stands for one.

mod all_pairs;
mod boids;
mod bullets;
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
mod spatial;
mod state_data;
mod tiny;
mod traffic;
mod transforms;
mod wolves;

use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::{predator_prey as pp, *};
use hecs::{ChangeTracker, ColumnBatchType, Entity, PreparedQuery, Satisfies, With, World};
use std::ops::Range;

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
    crowd::register(suite);
    nbody::register(suite);
    lookup::register(suite);
    factory::register(suite);
    wolves::register(suite);
    dogfight::register(suite);
    traffic::register(suite);
    iterate::add::<Iterate>(suite, "hecs");
    steer::add::<Iterate>(suite, "hecs");
    fragmented::add::<Fragmented>(suite, "hecs");
    spawn::add::<Spawn<true>>(suite, "hecs");
    spawn::add::<Spawn<false>>(suite, "hecs:spawn_batch");
    add_remove::add::<AddRemove>(suite, "hecs");
    random_access::add::<RandomAccess>(suite, "hecs");
    tracked::add_realistic::<Tracked>(suite, "hecs");
    tracked::add_dense::<Tracked>(suite, "hecs");
    pp::add::<Hunt>(suite, "hecs");
    partition_move::add::<Partitions>(suite, "hecs");
    children::add::<Family>(suite, "hecs");
}

// Hot loops use `for_each`: hecs specialises `fold` into one tight loop per archetype.

struct Iterate(World);

impl iterate::Iterate for Iterate {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..n).map(iterate::body));
        Self(world)
    }
    fn step(&mut self) {
        let query = self.0.query_mut::<(&mut Position, &Velocity)>();
        query.into_iter().for_each(|(p, v)| add_to(&mut p.0, &v.0));
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.query_mut::<&Position>().into_iter().for_each(|p| digest.add(0, &p.0));
        digest.0
    }
}

impl steer::Steer for Iterate {
    fn new(n: usize) -> Self {
        iterate::Iterate::new(n)
    }
    fn step(&mut self) -> u32 {
        self.0.query_mut::<(&Position, &mut Velocity)>().into_iter().map(|(p, v)| steer::steer(&p.0, &mut v.0)).sum()
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.query_mut::<&Velocity>().into_iter().for_each(|v| digest.add(0, &v.0));
        digest.0
    }
}

struct Fragmented(World, PreparedQuery<&'static mut Data>);

impl fragmented::Fragmented for Fragmented {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        macro_rules! fill {
            ($kind:ident) => {
                world.spawn_batch((0..n).map(|i| ($kind(0.0), Data((i + 1) as f32))))
            };
        }
        for_each_kind!(fill);
        Self(world, PreparedQuery::new())
    }
    fn scale(&mut self, factor: f32) {
        self.1.query_mut(&mut self.0).for_each(|data| data.0 *= factor);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.query_mut::<&Data>().into_iter().for_each(|data| digest.add(0, &[data.0]));
        digest.0
    }
}

/// With `COLUMNS`, a batch goes through `spawn_column_batch`.
struct Spawn<const COLUMNS: bool>(World, Vec<Entity>);

impl<const COLUMNS: bool> spawn::Spawn for Spawn<COLUMNS> {
    fn new() -> Self {
        Self(World::new(), Vec::with_capacity(spawn::COUNT))
    }
    fn spawn_each(&mut self, n: usize) {
        (0..n).for_each(|i| self.1.push(self.0.spawn(spawn::bundle(i))));
    }
    fn spawn_batch(&mut self, n: usize) {
        if !COLUMNS {
            return self.1.extend(self.0.spawn_batch((0..n).map(spawn::bundle)));
        }
        let mut layout = ColumnBatchType::new();
        layout.add_bundle::<spawn::Bundle>();
        let batch = layout.into_batch(n as u32);
        macro_rules! fill {
            ($($field:tt)*) => {$({
                let mut writer = batch.writer().unwrap();
                (0..n).for_each(|i| assert!(writer.push(spawn::bundle(i).$field).is_ok()));
            })*};
        }
        fill!(0 1 2 3);
        self.1.extend(self.0.spawn_column_batch(batch.build().unwrap()));
    }
    fn despawn_each(&mut self) {
        self.1.drain(..).for_each(|entity| self.0.despawn(entity).unwrap());
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (t, p, r, v) in self.0.query_mut::<(&Transform, &Position, &Rotation, &Velocity)>() {
            spawn::digest(&mut digest, (*t, *p, *r, *v));
        }
        digest.0
    }
}

struct AddRemove(World, Vec<Entity>);

impl add_remove::AddRemove for AddRemove {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        let handles = world.spawn_batch((0..n).map(|i| (Data(i as f32),))).collect();
        Self(world, handles)
    }
    fn add(&mut self) {
        for (i, &entity) in self.1.iter().enumerate() {
            self.0.insert_one(entity, Extra(i as u32 as f32)).unwrap();
        }
    }
    fn remove(&mut self) {
        for &entity in &self.1 {
            self.0.remove_one::<Extra>(entity).unwrap();
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (data, extra) in self.0.query_mut::<(&Data, Option<&Extra>)>() {
            digest.add(0, &[data.0, extra.map_or(-1.0, |extra| extra.0)]);
        }
        digest.0
    }
}

struct RandomAccess(World, PreparedQuery<&'static Position>, Vec<Entity>);

impl random_access::RandomAccess for RandomAccess {
    fn new(order: &[u32]) -> Self {
        let mut world = World::new();
        let handles: Vec<_> = world.spawn_batch((0..order.len()).map(iterate::body)).collect();
        Self(world, PreparedQuery::new(), random_access::arrange(&handles, order))
    }
    fn sum(&mut self) -> u64 {
        let view = self.1.view_mut(&mut self.0);
        self.2.iter().map(|&entity| random_access::bits(view.get(entity).unwrap().0)).sum()
    }
}

/// `ChangeTracker` is a full scan: it compares each component with a copy from the last tick.
#[derive(Default)]
struct Tracked {
    world: World,
    position: ChangeTracker<Position>,
    health: ChangeTracker<Health>,
    mana: ChangeTracker<Mana>,
    handles: Vec<Entity>,
}

impl Tracked {
    fn spawn(n: usize) -> Self {
        let mut this = Self::default();
        this.handles = this.world.spawn_batch((0..n).map(tracked::unit)).collect();
        this.position.track(&mut this.world);
        this
    }

    fn write<T: hecs::Component>(&mut self, range: Range<usize>, f: impl Fn(&mut T)) {
        let mut view = self.world.view_mut::<&mut T>();
        self.handles[range].iter().for_each(|&entity| f(view.get_mut(entity).unwrap()));
    }

    fn observe_positions(&mut self) -> u64 {
        self.position.track(&mut self.world).changed().map(|(_, _, p)| tracked::x_bits(p)).sum()
    }
}

impl tracked::RealisticTick for Tracked {
    fn new(n: usize) -> Self {
        let mut this = Self::spawn(n);
        this.health.track(&mut this.world);
        this.mana.track(&mut this.world);
        this
    }
    fn arrange(&mut self, order: &[u32]) {
        self.handles = random_access::arrange(&self.handles, order);
    }
    fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
        self.write(a, |p: &mut Position| p.0[0] += 1.0);
        self.write(b, |h: &mut Health| h.0 -= 1);
        self.write(c, |m: &mut Mana| m.0 += 1);
        let x = self.observe_positions();
        let health = self.health.track(&mut self.world).changed().map(|(_, _, h)| h.0 as u64).sum();
        let mana = self.mana.track(&mut self.world).changed().map(|(_, _, m)| m.0 as u64).sum();
        [x, health, mana]
    }
}

impl tracked::DenseTracked for Tracked {
    fn new(n: usize) -> Self {
        Self::spawn(n)
    }
    fn tick(&mut self) -> u64 {
        let query = self.world.query_mut::<(&mut Position, &Velocity)>();
        query.into_iter().for_each(|(p, v)| add_to(&mut p.0, &v.0));
        self.observe_positions()
    }
}

/// There is no reverse index: a hunt is released when the next pursuit finds its handle dead.
struct Hunting {
    target: Option<Entity>,
    payload: u32,
}

#[derive(Default)]
struct Hunt {
    world: World,
    roster: Vec<Entity>,
    caught: Vec<u32>,
    counters: pp::Counters,
}

impl pp::PredatorPrey for Hunt {
    fn new(predators: usize, prey: usize) -> Self {
        let mut this = Self::default();
        let predators = (0..predators).map(pp::predator);
        this.world.spawn_batch(predators.map(|(p, v, id)| (p, v, id, Hunting { target: None, payload: 0 })));
        this.roster = this.world.spawn_batch((0..prey as u32).map(|place| pp::prey(place, 0))).collect();
        this
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, roster, caught, counters } = self;
        world.query_mut::<(&mut Pos2, &Vel2)>().into_iter().for_each(|(p, v)| add_to(&mut p.0, &v.0));
        {
            let targets = world.view::<(&Pos2, &Prey)>();
            let mut pursuits = 0;
            world.query::<(&Pos2, &mut Vel2, &mut Hunting)>().iter().for_each(|(from, velocity, hunt)| {
                let Some(target) = hunt.target else { return };
                if let Some((to, _)) = targets.get(target) {
                    pp::steer(from, to, velocity);
                    pursuits += 1;
                } else {
                    hunt.target = None;
                    counters.released += 1;
                }
            });
            counters.pursuits += pursuits;
            world.query::<(&Predator, &mut Hunting)>().iter().for_each(|(serial, hunt)| {
                if hunt.target.is_none() {
                    hunt.target = Some(roster[pp::choose(serial.0, tick, roster.len())]);
                    hunt.payload = pp::PAYLOAD;
                }
            });
            world.query::<(&Pos2, &Hunting)>().iter().for_each(|(from, hunt)| {
                if let Some((to, place)) = hunt.target.and_then(|target| targets.get(target))
                    && pp::in_reach(from, to)
                {
                    caught.push(place.0);
                }
            });
        }
        caught.retain(|&place| world.despawn(roster[place as usize]).is_ok());
        counters.catches += caught.len() as u64;
        for place in caught.drain(..) {
            roster[place as usize] = world.spawn(pp::prey(place, tick));
        }
    }

    fn state(&mut self) -> (pp::Counters, Digest) {
        let (mut counters, mut digest) = (self.counters, Digest::default());
        for hunt in &mut self.world.query::<&Hunting>() {
            counters.released += u64::from(hunt.target.is_some_and(|target| !self.world.contains(target)));
        }
        self.world.query_mut::<&Pos2>().into_iter().for_each(|p| digest.add(0, &p.0));
        (counters, digest)
    }
}

struct Partitions(World, Vec<Entity>);

impl partition_move::PartitionMove for Partitions {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        let spawn = |serial| {
            let (a, b, c, d, e, f, g, h) = partition_move::fish(serial);
            match partition_move::starts_eating(serial) {
                true => world.spawn((a, b, c, d, e, f, g, h, Eating)),
                false => world.spawn((a, b, c, d, e, f, g, h, NotEating)),
            }
        };
        let handles = (0..n).map(spawn).collect();
        Self(world, handles)
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for &serial in start_eating {
            self.0.exchange_one::<NotEating, _>(self.1[serial as usize], Eating).unwrap();
        }
        for &serial in stop_eating {
            self.0.exchange_one::<Eating, _>(self.1[serial as usize], NotEating).unwrap();
        }
    }
    fn systems(&mut self) {
        let eating = self.0.query_mut::<With<(&mut SimPosition, &Destination, &Speed), &Eating>>();
        eating.into_iter().for_each(|(at, to, speed)| partition_move::swim(at, to, speed));
        let idle = self.0.query_mut::<With<(&mut SimPosition, &Velocity), &NotEating>>();
        idle.into_iter().for_each(|(at, velocity)| partition_move::bob(at, velocity));
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (eating, (a, b, c, d, e, f, g, h)) in
            self.0.query_mut::<(Satisfies<&Eating>, (&_, &_, &_, &_, &_, &_, &_, &_))>()
        {
            partition_move::digest(&mut digest, eating, (*a, *b, *c, *d, *e, *f, *g, *h));
        }
        digest.0
    }
}

struct Parent(#[allow(dead_code)] Entity);
struct Kids(Vec<Entity>);

#[derive(Default)]
struct Family(World, Vec<Entity>);

impl children::Children for Family {
    fn new() -> Self {
        Self::default()
    }
    fn build(&mut self, parents: usize, parent_of: &[u32]) {
        self.1 = self.0.spawn_batch((0..parents).map(|_| (Data(0.0), Kids(Vec::new())))).collect();
        let bundles = parent_of.iter().enumerate().map(|(i, &p)| (Weight(i as u32), Parent(self.1[p as usize])));
        let children: Vec<_> = self.0.spawn_batch(bundles).collect();
        let mut kids = self.0.view_mut::<&mut Kids>();
        for (child, &parent) in children.into_iter().zip(parent_of) {
            kids.get_mut(self.1[parent as usize]).unwrap().0.push(child);
        }
    }
    fn sum(&mut self, out: &mut [u64]) {
        let (kids, weights) = (self.0.view::<&Kids>(), self.0.view::<&Weight>());
        for (&parent, out) in self.1.iter().zip(out) {
            *out = kids.get(parent).unwrap().0.iter().map(|&child| u64::from(weights.get(child).unwrap().0)).sum();
        }
    }
    fn cascade(&mut self) {
        for parent in self.1.drain(..) {
            let kids = std::mem::take(&mut self.0.query_one_mut::<&mut Kids>(parent).unwrap().0);
            kids.into_iter().chain([parent]).for_each(|entity| self.0.despawn(entity).unwrap());
        }
    }
    fn alive(&mut self) -> usize {
        self.0.len() as usize
    }
}
