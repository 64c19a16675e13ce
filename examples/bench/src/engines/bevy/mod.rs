//! bevy_ecs, without its `multi_threaded` feature, so schedules use the single-threaded executor.
//! Where a workload observes no changes, writes go through contiguous slices and bypass change
//! detection.

mod all_pairs;
mod boids;
mod bullets;
mod factory;
mod grid;
mod lookup;
mod nbody;
mod particles;
mod rpg;
mod shooter;
mod state_data;
mod tiny;
mod transforms;

use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::{predator_prey as pp, *};
use bevy_ecs::{component::Mutable, prelude::*};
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
    nbody::register(suite);
    lookup::register(suite);
    factory::register(suite);
    iterate::add::<Iterate<true>>(suite, "bevy");
    iterate::add::<Iterate<false>>(suite, "bevy:iter_mut");
    steer::add::<Steer>(suite, "bevy");
    fragmented::add::<Fragmented<true>>(suite, "bevy");
    fragmented::add::<Fragmented<false>>(suite, "bevy:iter_mut");
    spawn::add::<Spawn>(suite, "bevy");
    add_remove::add::<AddRemove<Extra>>(suite, "bevy");
    add_remove::add::<AddRemove<SparseExtra>>(suite, "bevy:sparse");
    random_access::add::<RandomAccess>(suite, "bevy");
    tracked::add_realistic::<Tracked<false>>(suite, "bevy");
    tracked::add_realistic::<Tracked<true>>(suite, "bevy:tick_slices");
    tracked::add_dense::<Tracked<false>>(suite, "bevy");
    tracked::add_dense::<Tracked<true>>(suite, "bevy:tick_slices");
    pp::add::<Hunt>(suite, "bevy");
    partition_move::add::<Partitions<Eating, false>>(suite, "bevy");
    partition_move::add::<Partitions<Eating, true>>(suite, "bevy:two_tags");
    partition_move::add::<Partitions<SparseEating, false>>(suite, "bevy:sparse");
    children::add::<Family>(suite, "bevy");
}

struct Iterate<const SLICES: bool>(World, QueryState<(&'static mut Position, &'static Velocity)>);

impl<const SLICES: bool> iterate::Iterate for Iterate<SLICES> {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..n).map(iterate::body));
        let query = world.query();
        Self(world, query)
    }
    fn step(&mut self) {
        if SLICES {
            for (mut p, v) in self.1.contiguous_iter_mut(&mut self.0).unwrap() {
                p.bypass_change_detection().iter_mut().zip(v).for_each(|(p, v)| add_to(&mut p.0, &v.0));
            }
        } else {
            self.1.iter_mut(&mut self.0).for_each(|(mut p, v)| add_to(&mut p.0, &v.0));
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.1.iter(&self.0).for_each(|(p, _)| digest.add(0, &p.0));
        digest.0
    }
}

struct Steer(World, QueryState<(&'static Position, &'static mut Velocity)>);

impl steer::Steer for Steer {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..n).map(iterate::body));
        let query = world.query();
        Self(world, query)
    }
    fn step(&mut self) -> u32 {
        let tables = self.1.contiguous_iter_mut(&mut self.0).unwrap();
        tables.map(|(p, mut v)| steer::steer_all(p, v.bypass_change_detection())).sum()
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.1.iter(&self.0).for_each(|(_, v)| digest.add(0, &v.0));
        digest.0
    }
}

struct Fragmented<const SLICES: bool>(World, QueryState<&'static mut Data>);

impl<const SLICES: bool> fragmented::Fragmented for Fragmented<SLICES> {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        macro_rules! fill {
            ($kind:ident) => {
                world.spawn_batch((0..n).map(|i| ($kind(0.0), Data((i + 1) as f32))))
            };
        }
        for_each_kind!(fill);
        let query = world.query();
        Self(world, query)
    }
    fn scale(&mut self, factor: f32) {
        if SLICES {
            for mut column in self.1.contiguous_iter_mut(&mut self.0).unwrap() {
                column.bypass_change_detection().iter_mut().for_each(|data| data.0 *= factor);
            }
        } else {
            self.1.iter_mut(&mut self.0).for_each(|mut data| data.0 *= factor);
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.1.iter(&self.0).for_each(|data| digest.add(0, &[data.0]));
        digest.0
    }
}

struct Spawn(World, Vec<Entity>);

impl spawn::Spawn for Spawn {
    fn new() -> Self {
        Self(World::new(), Vec::with_capacity(spawn::COUNT))
    }
    fn spawn_each(&mut self, n: usize) {
        (0..n).for_each(|i| self.1.push(self.0.spawn(spawn::bundle(i)).id()));
    }
    fn spawn_batch(&mut self, n: usize) {
        self.1.extend(self.0.spawn_batch((0..n).map(spawn::bundle)));
    }
    fn despawn_each(&mut self) {
        self.1.drain(..).for_each(|entity| assert!(self.0.despawn(entity)));
        self.0.clear_trackers();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (t, p, r, v) in self.0.query::<(&Transform, &Position, &Rotation, &Velocity)>().iter(&self.0) {
            spawn::digest(&mut digest, (*t, *p, *r, *v));
        }
        digest.0
    }
}

#[derive(Component, Clone, Copy)]
#[component(storage = "SparseSet")]
struct SparseExtra(f32);

trait Scalar: Component + Copy {
    fn wrap(value: f32) -> Self;
    fn value(&self) -> f32;
}

macro_rules! scalar {
    ($($name:ident)*) => {$(
        impl Scalar for $name {
            fn wrap(value: f32) -> Self {
                Self(value)
            }
            fn value(&self) -> f32 {
                self.0
            }
        }
    )*};
}
scalar!(Extra SparseExtra);

struct AddRemove<T>(World, Vec<Entity>, std::marker::PhantomData<T>);

impl<T: Scalar> add_remove::AddRemove for AddRemove<T> {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        let handles = world.spawn_batch((0..n).map(|i| Data(i as f32))).collect();
        Self(world, handles, Default::default())
    }
    fn add(&mut self) {
        self.0.insert_batch(self.1.iter().enumerate().map(|(i, &entity)| (entity, T::wrap(i as u32 as f32))));
    }
    fn remove(&mut self) {
        self.1.iter().for_each(|&entity| _ = self.0.entity_mut(entity).remove::<T>());
        self.0.clear_trackers();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (data, extra) in self.0.query::<(&Data, Option<&T>)>().iter(&self.0) {
            digest.add(0, &[data.0, extra.map_or(-1.0, T::value)]);
        }
        digest.0
    }
}

struct RandomAccess(World, QueryState<&'static Position>, Vec<Entity>);

impl random_access::RandomAccess for RandomAccess {
    fn new(order: &[u32]) -> Self {
        let mut world = World::new();
        let handles: Vec<_> = world.spawn_batch((0..order.len()).map(iterate::body)).collect();
        let query = world.query();
        Self(world, query, random_access::arrange(&handles, order))
    }
    fn sum(&mut self) -> u64 {
        self.1.iter_many(&self.0, &self.2).map(|p| random_access::bits(p.unwrap().0)).sum()
    }
}

#[derive(Resource, Default)]
struct Seen([u64; 3]);

/// A component with an observer, and the place of its sum in `Seen`.
trait Observed: Component<Mutability = Mutable> {
    const PLACE: usize;
    fn value(&self) -> u64;
}

impl Observed for Position {
    const PLACE: usize = 0;
    fn value(&self) -> u64 {
        tracked::x_bits(self)
    }
}

impl Observed for Health {
    const PLACE: usize = 1;
    fn value(&self) -> u64 {
        self.0 as u64
    }
}

impl Observed for Mana {
    const PLACE: usize = 2;
    fn value(&self) -> u64 {
        self.0 as u64
    }
}

fn observe<T: Observed>(changed: Query<&T, Changed<T>>, mut seen: ResMut<Seen>) {
    seen.0[T::PLACE] = changed.iter().map(T::value).sum();
}

/// The same answer as `observe`, from the slices of change ticks, 64 at a time.
fn observe_slices<T: Observed>(all: Query<Ref<T>>, mut seen: ResMut<Seen>) {
    let mut sum = 0;
    for column in all.contiguous_iter().unwrap() {
        let (last, now) = (column.last_run_tick(), column.this_run_tick());
        for (values, ticks) in column.chunks(64).zip(column.changed_ticks_slice().chunks(64)) {
            if ticks.iter().fold(false, |any, tick| any | tick.is_newer_than(last, now)) {
                let changed = values.iter().zip(ticks).filter(|(_, tick)| tick.is_newer_than(last, now));
                sum += changed.map(|(value, _)| value.value()).sum::<u64>();
            }
        }
    }
    seen.0[T::PLACE] = sum;
}

struct Tracked<const SLICES: bool> {
    world: World,
    schedule: Schedule,
    position: QueryState<&'static mut Position>,
    health: QueryState<&'static mut Health>,
    mana: QueryState<&'static mut Mana>,
    handles: Vec<Entity>,
}

impl<const SLICES: bool> Tracked<SLICES> {
    fn spawn(n: usize) -> Self {
        let mut world = World::new();
        world.init_resource::<Seen>();
        Self {
            handles: world.spawn_batch((0..n).map(tracked::unit)).collect(),
            position: world.query(),
            health: world.query(),
            mana: world.query(),
            schedule: Schedule::default(),
            world,
        }
    }

    fn run(&mut self) -> [u64; 3] {
        self.schedule.run(&mut self.world);
        self.world.resource::<Seen>().0
    }
}

impl<const SLICES: bool> tracked::RealisticTick for Tracked<SLICES> {
    fn new(n: usize) -> Self {
        let mut this = Self::spawn(n);
        if SLICES {
            this.schedule.add_systems((observe_slices::<Position>, observe_slices::<Health>, observe_slices::<Mana>));
        } else {
            this.schedule.add_systems((observe::<Position>, observe::<Health>, observe::<Mana>));
        }
        this.run();
        this
    }
    fn arrange(&mut self, order: &[u32]) {
        self.handles = random_access::arrange(&self.handles, order);
    }
    fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
        fn write<T: Observed>(mut query: Query<&'static mut T>, handles: &[Entity], f: impl Fn(&mut T)) {
            let mut items = query.iter_many_mut(handles);
            while let Some(item) = items.fetch_next() {
                f(&mut item.unwrap());
            }
        }
        write(self.position.query_mut(&mut self.world), &self.handles[a], |p| p.0[0] += 1.0);
        write(self.health.query_mut(&mut self.world), &self.handles[b], |h| h.0 -= 1);
        write(self.mana.query_mut(&mut self.world), &self.handles[c], |m| m.0 += 1);
        self.run()
    }
}

impl<const SLICES: bool> tracked::DenseTracked for Tracked<SLICES> {
    fn new(n: usize) -> Self {
        fn advance(mut query: Query<(&mut Position, &Velocity)>) {
            for (p, v) in query.contiguous_iter_mut().unwrap() {
                p.into_iter().zip(v).for_each(|(p, v)| add_to(&mut p.0, &v.0));
            }
        }
        let mut this = Self::spawn(n);
        if SLICES {
            this.schedule.add_systems((advance, observe_slices::<Position>).chain());
        } else {
            this.schedule.add_systems((advance, observe::<Position>).chain());
        }
        this
    }
    fn tick(&mut self) -> u64 {
        self.run()[0]
    }
}

#[derive(Component)]
#[relationship(relationship_target = HuntedBy)]
struct Hunting {
    #[relationship]
    target: Entity,
    _payload: u32,
}

#[derive(Component)]
#[relationship_target(relationship = Hunting)]
struct HuntedBy(Vec<Entity>);

#[derive(Resource, Default)]
struct Game {
    tick: u32,
    roster: Vec<Entity>,
    caught: Vec<u32>,
    counters: pp::Counters,
}

fn movement(mut query: Query<(&mut Pos2, &Vel2)>) {
    for (mut p, v) in query.contiguous_iter_mut().unwrap() {
        p.bypass_change_detection().iter_mut().zip(v).for_each(|(p, v)| add_to(&mut p.0, &v.0));
    }
}

fn pursue(mut hunters: Query<(&Pos2, &mut Vel2, &Hunting)>, targets: Query<&Pos2>, mut game: ResMut<Game>) {
    for (from, mut velocity, hunts) in hunters.contiguous_iter_mut().unwrap() {
        let to = targets.iter_many(hunts.iter().map(|hunt| hunt.target));
        for ((from, velocity), to) in from.iter().zip(velocity.bypass_change_detection()).zip(to) {
            pp::steer(from, to.unwrap(), velocity);
        }
        game.counters.pursuits += hunts.len() as u64;
    }
}

fn acquire(idle: Query<(Entity, &Predator), Without<Hunting>>, game: Res<Game>, mut commands: Commands) {
    for (entity, serial) in &idle {
        let target = game.roster[pp::choose(serial.0, game.tick, game.roster.len())];
        commands.entity(entity).insert(Hunting { target, _payload: pp::PAYLOAD });
    }
}

fn find_catches(hunters: Query<(&Pos2, &Hunting)>, targets: Query<(&Pos2, &Prey)>, mut game: ResMut<Game>) {
    for (from, hunts) in hunters.contiguous_iter().unwrap() {
        for (from, target) in from.iter().zip(targets.iter_many(hunts.iter().map(|hunt| hunt.target))) {
            let (to, place) = target.unwrap();
            if pp::in_reach(from, to) {
                game.caught.push(place.0);
            }
        }
    }
}

fn replace_caught(world: &mut World) {
    let mut game = std::mem::take(&mut *world.resource_mut::<Game>());
    game.caught.retain(|&place| world.try_despawn(game.roster[place as usize]).is_ok());
    game.counters.catches += game.caught.len() as u64;
    for place in game.caught.drain(..) {
        game.roster[place as usize] = world.spawn(pp::prey(place, game.tick)).id();
    }
    *world.resource_mut() = game;
}

fn score(mut released: RemovedComponents<Hunting>, mut game: ResMut<Game>) {
    game.counters.released += released.read().count() as u64;
}

struct Hunt(World, Schedule);

impl pp::PredatorPrey for Hunt {
    fn new(predators: usize, prey: usize) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.spawn_batch((0..predators).map(pp::predator));
        let roster = world.spawn_batch((0..prey as u32).map(|place| pp::prey(place, 0))).collect();
        world.insert_resource(Game { roster, ..Game::default() });
        schedule.add_systems((movement, pursue, acquire, find_catches, replace_caught, score).chain());
        Self(world, schedule)
    }
    fn tick(&mut self, tick: u32) {
        self.0.resource_mut::<Game>().tick = tick;
        self.1.run(&mut self.0);
        self.0.clear_trackers();
    }
    fn state(&mut self) -> (pp::Counters, Digest) {
        let mut digest = Digest::default();
        self.0.query::<&Pos2>().iter(&self.0).for_each(|p| digest.add(0, &p.0));
        (self.0.resource::<Game>().counters, digest)
    }
}

#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseEating;

trait EatingTag: Component {
    const TAG: Self;
}

impl EatingTag for Eating {
    const TAG: Self = Self;
}

impl EatingTag for SparseEating {
    const TAG: Self = Self;
}

/// Swapping two tags takes bevy two table moves, so unless `TWO_TAGS` is set, not eating is just
/// the absence of `T`.
struct Partitions<T: EatingTag, const TWO_TAGS: bool> {
    world: World,
    eating: QueryState<(&'static mut SimPosition, &'static Destination, &'static Speed), With<T>>,
    idle: QueryState<(&'static mut SimPosition, &'static Velocity), Without<T>>,
    handles: Vec<Entity>,
}

impl<T: EatingTag, const TWO_TAGS: bool> partition_move::PartitionMove for Partitions<T, TWO_TAGS> {
    fn new(n: usize) -> Self {
        let mut world = World::new();
        let spawn = |serial| {
            let fish = partition_move::fish(serial);
            match partition_move::starts_eating(serial) {
                true => world.spawn((fish, T::TAG)).id(),
                false if TWO_TAGS => world.spawn((fish, NotEating)).id(),
                false => world.spawn(fish).id(),
            }
        };
        let handles = (0..n).map(spawn).collect();
        Self { handles, eating: world.query_filtered(), idle: world.query_filtered(), world }
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        let handle = |&serial: &u32| self.handles[serial as usize];
        let (starting, stopping) = (start_eating.iter().map(handle), stop_eating.iter().map(handle));
        if TWO_TAGS {
            starting.for_each(|e| _ = self.world.entity_mut(e).remove::<NotEating>().insert(T::TAG));
            stopping.for_each(|e| _ = self.world.entity_mut(e).remove::<T>().insert(NotEating));
        } else {
            self.world.insert_batch(starting.map(|e| (e, T::TAG)));
            stopping.for_each(|e| _ = self.world.entity_mut(e).remove::<T>());
        }
        self.world.clear_trackers();
    }
    fn systems(&mut self) {
        use partition_move::{bob, swim};
        if T::STORAGE_TYPE == bevy_ecs::component::StorageType::SparseSet {
            let eating = self.eating.iter_mut(&mut self.world);
            eating.for_each(|(mut at, to, speed)| swim(at.bypass_change_detection(), to, speed));
            self.idle.iter_mut(&mut self.world).for_each(|(mut at, v)| bob(at.bypass_change_detection(), v));
            return;
        }
        for (mut at, to, speed) in self.eating.contiguous_iter_mut(&mut self.world).unwrap() {
            let rows = at.bypass_change_detection().iter_mut().zip(to).zip(speed);
            rows.for_each(|((at, to), speed)| swim(at, to, speed));
        }
        for (mut at, velocity) in self.idle.contiguous_iter_mut(&mut self.world).unwrap() {
            at.bypass_change_detection().iter_mut().zip(velocity).for_each(|(at, v)| bob(at, v));
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        let mut query = self.world.query::<(
            Has<T>,
            (&Position, &Orientation, &Velocity, &Speed, &SimPosition, &SimRotation, &TargetMeal, &Destination),
        )>();
        for (eating, (a, b, c, d, e, f, g, h)) in query.iter(&self.world) {
            partition_move::digest(&mut digest, eating, (*a, *b, *c, *d, *e, *f, *g, *h));
        }
        digest.0
    }
}

struct Family {
    world: World,
    children: QueryState<&'static Children>,
    weights: QueryState<&'static Weight>,
    parents: Vec<Entity>,
}

impl children::Children for Family {
    fn new() -> Self {
        let mut world = World::new();
        Self { children: world.query(), weights: world.query(), parents: Vec::new(), world }
    }
    fn build(&mut self, parents: usize, parent_of: &[u32]) {
        self.parents = self.world.spawn_batch((0..parents).map(|_| Data(0.0))).collect();
        for (i, &parent) in parent_of.iter().enumerate() {
            self.world.spawn((Weight(i as u32), ChildOf(self.parents[parent as usize])));
        }
    }
    fn sum(&mut self, out: &mut [u64]) {
        let weights = self.weights.query(&self.world);
        for (children, out) in self.children.iter_many(&self.world, &self.parents).zip(out) {
            *out = weights.iter_many(children.unwrap()).map(|weight| u64::from(weight.unwrap().0)).sum();
        }
    }
    fn cascade(&mut self) {
        self.parents.drain(..).for_each(|parent| assert!(self.world.despawn(parent)));
    }
    fn alive(&mut self) -> usize {
        self.world.query_filtered::<(), Or<(With<Data>, With<Weight>)>>().iter(&self.world).count()
    }
}
