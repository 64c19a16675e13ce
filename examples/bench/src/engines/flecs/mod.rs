//! flecs through flecs_ecs. Cached queries are run directly, with no pipeline.
//! Each struct lists its world last, so that the queries are dropped before it.

mod all_pairs;
mod cached;
mod grid;
mod particles;
mod rpg;
mod state_data;
mod tiny;
mod transforms;

use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::{predator_prey as pp, *};
use flecs_ecs::prelude::*;
use std::{cell::Cell, ops::Range, rc::Rc};

pub fn register(suite: &mut Suite) {
    particles::register(suite);
    state_data::register(suite);
    rpg::register(suite);
    transforms::register(suite);
    tiny::register(suite);
    all_pairs::register(suite);
    grid::register(suite);
    iterate::add::<Iterate>(suite, "flecs");
    steer::add::<Steer>(suite, "flecs");
    fragmented::add::<Fragmented>(suite, "flecs");
    spawn::add::<Spawn>(suite, "flecs");
    add_remove::add::<AddRemove<false>>(suite, "flecs");
    add_remove::add::<AddRemove<true>>(suite, "flecs:dont_fragment");
    random_access::add::<RandomAccess<true>>(suite, "flecs");
    random_access::add::<RandomAccess<false>>(suite, "flecs:cloned");
    tracked::add_realistic::<Observers>(suite, "flecs");
    tracked::add_dense::<TableChanges>(suite, "flecs");
    pp::add::<Hunt<false>>(suite, "flecs");
    pp::add::<Hunt<true>>(suite, "flecs:dont_fragment");
    partition_move::add::<Partitions>(suite, "flecs");
    children::add::<Family<false>>(suite, "flecs");
    children::add::<Family<true>>(suite, "flecs:grouped");

    suite.mark_slow("predator_prey/50kx200k", "flecs");
    // Each new group costs time in proportion to the groups before it: this ran for over 50 s.
    suite.remove("children/50k", "flecs:grouped");
}

/// Copies a component out through the untyped getter, which skips the binding's borrow locks.
#[inline(always)]
fn read<T: ComponentId + Copy>(entity: EntityView) -> T {
    let pointer = entity.get_untyped(T::entity_id(entity.world())).cast::<T>();
    assert!(!pointer.is_null());
    // SAFETY: the id is that of `T`, and no caller holds a mutable borrow of a `T`.
    unsafe { *pointer }
}

fn spawn_bodies(world: &World, n: usize) -> Vec<Entity> {
    let (p, v): (Vec<_>, Vec<_>) = (0..n).map(iterate::body).unzip();
    world.entity_bulk(n as u32).set(&p).set(&v).build()
}

fn spawn_units(world: &World, n: usize) -> Vec<Entity> {
    let (p, v, h, m): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = (0..n).map(tracked::unit).collect();
    world.entity_bulk(n as u32).set(&p).set(&v).set(&h).set(&m).build()
}

type Motion = Query<(&'static mut Position, &'static Velocity)>;

fn advance(query: &Motion) {
    query.run(|mut it| {
        while it.next() {
            let (mut p, v) = (it.field_mut::<Position>(0), it.field::<Velocity>(1));
            p.as_mut_slice().iter_mut().zip(v.as_slice()).for_each(|(p, v)| add_to(&mut p.0, &v.0));
        }
    });
}

struct Steer {
    query: Query<(&'static Position, &'static mut Velocity)>,
    _world: World,
}

impl steer::Steer for Steer {
    fn new(n: usize) -> Self {
        let world = World::new();
        spawn_bodies(&world, n);
        let query = world.query().set_cached().build();
        Self { query, _world: world }
    }
    fn step(&mut self) -> u32 {
        let mut arrived = 0;
        self.query.run(|mut it| {
            while it.next() {
                arrived +=
                    steer::steer_all(it.field::<Position>(0).as_slice(), it.field_mut::<Velocity>(1).as_mut_slice());
            }
        });
        arrived
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.query.each(|(_, v)| digest.add(0, &v.0));
        digest.0
    }
}

struct Iterate {
    query: Motion,
    _world: World,
}

impl iterate::Iterate for Iterate {
    fn new(n: usize) -> Self {
        let world = World::new();
        spawn_bodies(&world, n);
        let query = world.query().set_cached().build();
        Self { query, _world: world }
    }
    fn step(&mut self) {
        advance(&self.query);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.query.each(|(p, _)| digest.add(0, &p.0));
        digest.0
    }
}

struct Fragmented {
    query: Query<&'static mut Data>,
    _world: World,
}

impl fragmented::Fragmented for Fragmented {
    fn new(n: usize) -> Self {
        let world = World::new();
        let data: Vec<_> = (1..=n).map(|i| Data(i as f32)).collect();
        macro_rules! fill {
            ($kind:ident) => {
                world.entity_bulk(n as u32).set(&vec![$kind(0.0); n]).set(&data).build()
            };
        }
        for_each_kind!(fill);
        let query = world.query().set_cached().build();
        Self { query, _world: world }
    }
    fn scale(&mut self, factor: f32) {
        self.query.run(move |mut it| {
            while it.next() {
                let factor = factor;
                it.field_mut::<Data>(0).as_mut_slice().iter_mut().for_each(|data| data.0 *= factor);
            }
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.query.each(|data| digest.add(0, &[data.0]));
        digest.0
    }
}

/// The bulk builder copies from slices, so filling `staging` (which is reused) is timed too.
struct Spawn {
    handles: Vec<Entity>,
    staging: (Vec<Transform>, Vec<Position>, Vec<Rotation>, Vec<Velocity>),
    world: World,
}

impl spawn::Spawn for Spawn {
    fn new() -> Self {
        let staging = (0..spawn::COUNT).map(spawn::bundle).collect();
        Self { handles: Vec::with_capacity(spawn::COUNT), staging, world: World::new() }
    }
    fn spawn_each(&mut self, n: usize) {
        for (t, p, r, v) in (0..n).map(spawn::bundle) {
            self.handles.push(self.world.entity().set(t).set(p).set(r).set(v).id());
        }
    }
    fn spawn_batch(&mut self, n: usize) {
        let (t, p, r, v) = &mut self.staging;
        (0..n).for_each(|i| (t[i], p[i], r[i], v[i]) = spawn::bundle(i));
        self.handles = self.world.entity_bulk(n as u32).set(t).set(p).set(r).set(v).build();
    }
    fn despawn_each(&mut self) {
        self.handles.drain(..).for_each(|entity| self.world.entity_from_id(entity).destruct());
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.world.each::<(&Transform, &Position, &Rotation, &Velocity)>(|(t, p, r, v)| {
            spawn::digest(&mut digest, (*t, *p, *r, *v));
        });
        digest.0
    }
}

struct AddRemove<const DONT_FRAGMENT: bool>(Vec<Entity>, World);

impl<const DONT_FRAGMENT: bool> add_remove::AddRemove for AddRemove<DONT_FRAGMENT> {
    fn new(n: usize) -> Self {
        let world = World::new();
        if DONT_FRAGMENT {
            world.component::<Extra>().add_trait::<flecs::DontFragment>();
        }
        Self((0..n).map(|i| world.entity().set(Data(i as f32)).id()).collect(), world)
    }
    fn add(&mut self) {
        for (i, &entity) in self.0.iter().enumerate() {
            self.1.entity_from_id(entity).set(Extra(i as u32 as f32));
        }
    }
    fn remove(&mut self) {
        let extra = self.1.component_id::<Extra>();
        self.0.iter().for_each(|&entity| _ = self.1.entity_from_id(entity).remove(extra));
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.1.each_entity::<&Data>(|entity, data| {
            digest.add(0, &[data.0, entity.try_cloned::<&Extra>().map_or(-1.0, |extra| extra.0)]);
        });
        digest.0
    }
}

struct RandomAccess<const UNTYPED: bool>(Vec<Entity>, World);

impl<const UNTYPED: bool> random_access::RandomAccess for RandomAccess<UNTYPED> {
    fn new(order: &[u32]) -> Self {
        let world = World::new();
        Self(random_access::arrange(&spawn_bodies(&world, order.len()), order), world)
    }
    fn sum(&mut self) -> u64 {
        let position = |e: EntityView| if UNTYPED { read::<Position>(e).0 } else { e.cloned::<&Position>().0 };
        self.0.iter().map(|&entity| random_access::bits(position(self.1.entity_from_id(entity)))).sum()
    }
}

/// Change detection in flecs is per table, which cannot name the 100 changed entities, so this
/// uses `OnSet` observers. They run at once, inside each write.
struct Observers {
    seen: Rc<[Cell<u64>; 3]>,
    handles: Vec<Entity>,
    world: World,
}

impl tracked::RealisticTick for Observers {
    fn new(n: usize) -> Self {
        let world = World::new();
        let handles = spawn_units(&world, n);
        let seen = Rc::<[Cell<u64>; 3]>::default();
        let [a, b, c] = [(); 3].map(|()| seen.clone());
        world.observer::<flecs::OnSet, &Position>().each(move |p| a[0].update(|sum| sum + tracked::x_bits(p)));
        world.observer::<flecs::OnSet, &Health>().each(move |h| b[1].update(|sum| sum + h.0 as u64));
        world.observer::<flecs::OnSet, &Mana>().each(move |m| c[2].update(|sum| sum + m.0 as u64));
        Self { seen, handles, world }
    }
    fn arrange(&mut self, order: &[u32]) {
        self.handles = random_access::arrange(&self.handles, order);
    }
    fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
        let views = |range: Range<usize>| self.handles[range].iter().map(|&e| self.world.entity_from_id(e));
        for entity in views(a) {
            let [x, y, z] = read::<Position>(entity).0;
            entity.assign(Position([x + 1.0, y, z]));
        }
        views(b).for_each(|entity| _ = entity.assign(Health(read::<Health>(entity).0 - 1)));
        views(c).for_each(|entity| _ = entity.assign(Mana(read::<Mana>(entity).0 + 1)));
        self.seen.each_ref().map(Cell::take)
    }
}

/// Change detection per table, which is exact here because every row is written.
struct TableChanges {
    motion: Motion,
    observer: Query<&'static Position>,
    _world: World,
}

impl tracked::DenseTracked for TableChanges {
    fn new(n: usize) -> Self {
        let world = World::new();
        spawn_units(&world, n);
        let motion = world.query().set_cached().build();
        let observer = world.query().set_cached().detect_changes().build();
        Self { motion, observer, _world: world }
    }
    fn tick(&mut self) -> u64 {
        advance(&self.motion);
        let mut sum = 0;
        self.observer.run(|mut it| {
            while it.next() {
                if it.is_changed() {
                    sum += it.field::<Position>(0).as_slice().iter().map(tracked::x_bits).sum::<u64>();
                }
            }
        });
        sum
    }
}

#[derive(Component, Clone)]
struct Hunting(#[allow(dead_code)] u32);

/// `(Hunting, prey)` pairs. Ordinary pairs are found by a wildcard query, one table per prey;
/// with `DONT_FRAGMENT` all predators share a table and each is asked for its target.
///
/// The wildcard `OnRemove` observer does not fire when the target of a `DontFragment` pair is
/// deleted (flecs 4.1.2), so that variant counts a release when it next finds the predator idle.
struct Hunt<const DONT_FRAGMENT: bool> {
    motion: Query<(&'static mut Pos2, &'static Vel2)>,
    hunters: Query<(&'static Pos2, &'static mut Vel2)>,
    idle: Query<&'static Predator>,
    roster: Vec<Entity>,
    starting: Vec<(Entity, u32)>,
    caught: Vec<u32>,
    counters: pp::Counters,
    released: Rc<Cell<u64>>,
    world: World,
}

impl<const DONT_FRAGMENT: bool> Hunt<DONT_FRAGMENT> {
    fn spawn_prey(world: &World, place: u32, tick: u32) -> Entity {
        let (p, v, place) = pp::prey(place, tick);
        world.entity().set(p).set(v).set(place).id()
    }

    fn each_pair(hunters: &Query<(&'static Pos2, &'static mut Vel2)>, mut f: impl FnMut(&Pos2, &mut Vel2, EntityView)) {
        if DONT_FRAGMENT {
            let hunting = hunters.world().component_id::<Hunting>();
            return hunters.each_entity(|entity, (p, v)| {
                if let Some(target) = entity.target(hunting, 0) {
                    f(p, v, target);
                }
            });
        }
        hunters.run(|mut it| {
            while it.next() {
                let pair = it.pair(2);
                let target = pair.second_id();
                let (p, mut v) = (it.field::<Pos2>(0), it.field_mut::<Vel2>(1));
                p.as_slice().iter().zip(v.as_mut_slice()).for_each(|(p, v)| f(p, v, target));
            }
        });
    }
}

impl<const DONT_FRAGMENT: bool> pp::PredatorPrey for Hunt<DONT_FRAGMENT> {
    fn new(predators: usize, prey: usize) -> Self {
        let world = World::new();
        let hunting = world.component::<Hunting>().add_trait::<flecs::Exclusive>();
        if DONT_FRAGMENT {
            hunting.add_trait::<flecs::DontFragment>();
        }
        for (p, v, serial) in (0..predators).map(pp::predator) {
            world.entity().set(p).set(v).set(serial);
        }
        let roster = (0..prey as u32).map(|place| Self::spawn_prey(&world, place, 0)).collect();

        let any_hunt = (hunting.id(), flecs::Wildcard::ID);
        let released = Rc::new(Cell::new(0));
        let count = released.clone();
        if !DONT_FRAGMENT {
            world.observer::<flecs::OnRemove, ()>().with(any_hunt).each_entity(move |_, ()| count.update(|n| n + 1));
        }

        let motion = world.query().set_cached().build();
        let (hunters, idle) = if DONT_FRAGMENT {
            (world.query().with(Predator::id()).set_cached().build(), world.query().set_cached().build())
        } else {
            (world.query().with(any_hunt).set_cached().build(), world.query().without(any_hunt).set_cached().build())
        };
        let (starting, caught, counters) = Default::default();
        Self { motion, hunters, idle, roster, starting, caught, counters, released, world }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, roster, starting, caught, counters, .. } = self;
        self.motion.each(|(p, v)| add_to(&mut p.0, &v.0));
        Self::each_pair(&self.hunters, |from, velocity, target| {
            pp::steer(from, &read::<Pos2>(target), velocity);
            counters.pursuits += 1;
        });
        let hunting = world.component_id::<Hunting>();
        self.idle.each_entity(|entity, serial| {
            if !DONT_FRAGMENT || entity.target(hunting, 0).is_none() {
                starting.push((entity.id(), serial.0));
            }
        });
        if DONT_FRAGMENT && tick > 1 {
            counters.released += starting.len() as u64;
        }
        for (entity, serial) in starting.drain(..) {
            let target = roster[pp::choose(serial, tick, roster.len())];
            world.entity_from_id(entity).set_first(Hunting(pp::PAYLOAD), target);
        }
        Self::each_pair(&self.hunters, |from, _, target| {
            if pp::in_reach(from, &read::<Pos2>(target)) {
                caught.push(read::<Prey>(target).0);
            }
        });
        caught.retain(|&place| {
            let prey = world.entity_from_id(roster[place as usize]);
            prey.is_alive().then(|| prey.destruct()).is_some()
        });
        counters.catches += caught.len() as u64;
        for place in caught.drain(..) {
            roster[place as usize] = Self::spawn_prey(world, place, tick);
        }
        counters.released += self.released.take();
    }

    fn state(&mut self) -> (pp::Counters, Digest) {
        let mut digest = Digest::default();
        self.motion.each(|(p, _)| digest.add(0, &p.0));
        let mut counters = self.counters;
        if DONT_FRAGMENT {
            self.idle
                .each_entity(|entity, _| counters.released += u64::from(entity.target(Hunting::id(), 0).is_none()));
        }
        (counters, digest)
    }
}

#[derive(Component)]
struct State;

/// `(State, Eating)` and `(State, NotEating)` are exclusive, so a switch is one table move.
struct Partitions {
    eating: Query<(&'static mut SimPosition, &'static Destination, &'static Speed)>,
    idle: Query<(&'static mut SimPosition, &'static Velocity)>,
    states: [(Entity, Entity); 2],
    handles: Vec<Entity>,
    world: World,
}

impl partition_move::PartitionMove for Partitions {
    fn new(n: usize) -> Self {
        let world = World::new();
        let state = world.component::<State>().add_trait::<flecs::Exclusive>().id();
        let states = [(state, world.component_id::<NotEating>()), (state, world.component_id::<Eating>())];
        let spawn = |serial| {
            let (a, b, c, d, e, f, g, h) = partition_move::fish(serial);
            let fish = world.entity().set(a).set(b).set(c).set(d).set(e).set(f).set(g).set(h);
            fish.add(states[usize::from(partition_move::starts_eating(serial))]).id()
        };
        let handles = (0..n).map(spawn).collect();
        let eating = world.query().with(states[1]).set_cached().build();
        let idle = world.query().with(states[0]).set_cached().build();
        Self { eating, idle, states, handles, world }
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for (serials, state) in [(start_eating, self.states[1]), (stop_eating, self.states[0])] {
            serials.iter().for_each(|&i| _ = self.world.entity_from_id(self.handles[i as usize]).add(state));
        }
    }
    fn systems(&mut self) {
        self.eating.each(|(at, to, speed)| partition_move::swim(at, to, speed));
        self.idle.each(|(at, velocity)| partition_move::bob(at, velocity));
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.world
            .each_entity::<(&Position, &Orientation, &Velocity, &Speed, &SimPosition, &SimRotation, &TargetMeal, &Destination)>(
                |fish, (a, b, c, d, e, f, g, h)| {
                    partition_move::digest(&mut digest, fish.has(self.states[1]), (*a, *b, *c, *d, *e, *f, *g, *h));
                },
            );
        digest.0
    }
}

/// `ChildOf` pairs, one table per parent. The children of a parent come from a query with the
/// parent as a variable, or with `GROUPED` from a cached query grouped by parent.
struct Family<const GROUPED: bool> {
    query: Query<()>,
    parents: Vec<Entity>,
    world: World,
}

impl<const GROUPED: bool> children::Children for Family<GROUPED> {
    fn new() -> Self {
        let world = World::new();
        let query = match GROUPED {
            true => world.query().with(Weight::id()).set_in().group_by(flecs::ChildOf::ID).set_cached().build(),
            // The pair comes first, so that the search starts from the parent.
            false => world.query().with(flecs::ChildOf::ID).set_second("$parent").with(Weight::id()).set_in().build(),
        };
        Self { query, parents: Vec::new(), world }
    }
    fn build(&mut self, parents: usize, parent_of: &[u32]) {
        self.parents = self.world.entity_bulk(parents as u32).set(&vec![Data(0.0); parents]).build();
        for (i, &parent) in parent_of.iter().enumerate() {
            self.world.entity().set(Weight(i as u32)).child_of(self.parents[parent as usize]);
        }
    }
    fn sum(&mut self, out: &mut [u64]) {
        let variable = self.query.find_var("parent");
        for (&parent, out) in self.parents.iter().zip(out) {
            let children = match variable {
                Some(variable) => self.query.set_var(variable, parent),
                None => self.query.set_group(parent),
            };
            *out = 0;
            children.run(|mut it| {
                while it.next() {
                    *out +=
                        it.field::<Weight>(i8::from(!GROUPED)).as_slice().iter().map(|w| u64::from(w.0)).sum::<u64>();
                }
            });
        }
    }
    fn cascade(&mut self) {
        self.parents.drain(..).for_each(|parent| self.world.entity_from_id(parent).destruct());
    }
    fn alive(&mut self) -> usize {
        (self.world.count(Data::id()) + self.world.count(Weight::id())) as usize
    }
}
