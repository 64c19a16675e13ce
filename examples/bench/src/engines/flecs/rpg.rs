use super::cached::Cached;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::rpg::{self, *};
use flecs_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    rpg::add::<Realm>(suite, "flecs");
}

/// A place in `Realm::targets`.
#[derive(Component, Clone, Copy)]
struct Target(u32);

struct Realm {
    chase: Query<(&'static Position, &'static Target, &'static mut Velocity, &'static mut Distance)>,
    wander: Query<(&'static Serial, &'static mut Velocity)>,
    walk: Query<(&'static mut Position, &'static Velocity, &'static Haste)>,
    attack: Query<(&'static Target, &'static Distance, &'static mut Cooldown)>,
    heal: Query<&'static mut Health>,
    tire: Query<(&'static mut Stamina, &'static Velocity)>,
    meditate: Query<&'static mut Mana>,
    suffer: Query<(&'static mut Poison, &'static mut Health)>,
    slow_down: Query<&'static mut Haste>,
    afflict: Query<(&'static Serial, &'static mut Poison, &'static mut Haste)>,
    fall: Query<(&'static Serial, &'static mut Health)>,
    /// In the order in which the fighters are visited.
    targets: Vec<(Cached<Position>, Cached<Health>)>,
    fallen: Vec<u32>,
    score: u64,
    world: World,
}

impl Rpg for Realm {
    fn new() -> Self {
        let world = World::new();
        let spawn = |serial| {
            let (kind, (a, b, c, d, e, f)) = (Kind::of(serial), unit(serial));
            let entity = world.entity().set(a).set(b).set(c).set(d).set(e).set(f);
            if kind.fights() {
                entity.set(Target(0)).set(Cooldown(0)).set(Distance(0.0));
            }
            if kind.has_stamina() {
                entity.set(Stamina(0.0));
            }
            if kind.has_mana() {
                entity.set(Mana(0.0));
            }
            entity.id()
        };
        let units: Vec<_> = (0..COUNT).map(spawn).collect();
        let (target_of, mut targets) = (targets().collect::<std::collections::HashMap<_, _>>(), Vec::new());
        world.each::<(&Serial, &mut Target)>(|(serial, target)| {
            let victim = units[target_of[&(serial.0 as usize)]];
            target.0 = targets.len() as u32;
            targets.push((Cached::new(&world, victim), Cached::new(&world, victim)));
        });
        Self {
            chase: world.query().set_cached().build(),
            wander: world.query().without(Target::id()).set_cached().build(),
            walk: world.query().set_cached().build(),
            attack: world.query().set_cached().build(),
            heal: world.query().set_cached().build(),
            tire: world.query().set_cached().build(),
            meditate: world.query().set_cached().build(),
            suffer: world.query().set_cached().build(),
            slow_down: world.query().set_cached().build(),
            afflict: world.query().set_cached().build(),
            fall: world.query().set_cached().build(),
            targets,
            fallen: Vec::new(),
            score: 0,
            world,
        }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, targets, fallen, .. } = self;
        self.chase.each(|(from, target, v, distance)| {
            chase(from.0, targets[target.0 as usize].0.get(world).0, &mut v.0, &mut distance.0);
        });
        self.wander.each(|(serial, v)| wander(serial.0, tick, &mut v.0));
        self.walk.each(|(p, v, haste)| walk(&mut p.0, v.0, haste.0 > 0));
        self.attack.each(|(target, distance, cooldown)| {
            if strikes(&mut cooldown.0, distance.0) {
                targets[target.0 as usize].1.edit(world, |health| health.0 -= DAMAGE);
            }
        });
        self.heal.each(|health| heal(&mut health.0));
        self.tire.each(|(stamina, v)| tire(&mut stamina.0, v.0));
        self.meditate.each(|mana| meditate(&mut mana.0));
        self.suffer.each(|(poison, health)| poison_counted(&mut poison.0, &mut health.0));
        self.slow_down.each(|haste| haste_counted(&mut haste.0));
        self.afflict.each(move |(serial, poison, haste)| afflict_counted(serial.0, tick, &mut poison.0, &mut haste.0));
        self.fall.each(|(serial, health)| {
            if falls(&mut health.0) {
                fallen.push(serial.0);
            }
        });
        fallen.drain(..).for_each(|serial| score(&mut self.score, serial));
    }

    fn state(&mut self) -> (u64, Digest) {
        let mut sum = Digest::default();
        self.world.each::<(&Serial, &Position, &Health, &Poison, &Haste)>(|(serial, p, health, poison, haste)| {
            digest(&mut sum, serial.0, p.0, health.0, poison.0, haste.0);
        });
        self.world.each::<&Stamina>(|stamina| sum.add(1, &[stamina.0]));
        self.world.each::<&Mana>(|mana| sum.add(2, &[mana.0]));
        (self.score, sum)
    }
}
