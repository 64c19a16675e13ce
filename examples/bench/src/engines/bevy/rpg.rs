use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::rpg::{self, *};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    rpg::add::<Realm>(suite, "bevy");
}

#[derive(Component)]
struct Target(Entity);

#[derive(Resource, Default)]
struct Game {
    tick: u32,
    fallen: Vec<u32>,
    score: u64,
}

fn chasing(mut fighters: Query<(&Position, &Target, &mut Velocity, &mut Distance)>, places: Query<&Position>) {
    for (from, targets, mut v, mut distance) in fighters.contiguous_iter_mut().unwrap() {
        let rows = from.iter().zip(v.bypass_change_detection()).zip(distance.bypass_change_detection());
        for (((from, v), distance), to) in rows.zip(places.iter_many(targets.iter().map(|target| target.0))) {
            if let Ok(to) = to {
                chase(from.0, to.0, &mut v.0, &mut distance.0);
            }
        }
    }
}

fn wandering(mut query: Query<(&Serial, &mut Velocity), Without<Target>>, game: Res<Game>) {
    let tick = game.tick;
    for (serials, mut v) in query.contiguous_iter_mut().unwrap() {
        serials.iter().zip(v.bypass_change_detection()).for_each(|(serial, v)| wander(serial.0, tick, &mut v.0));
    }
}

fn walking(mut query: Query<(&mut Position, &Velocity, &Haste)>) {
    for (mut p, v, haste) in query.contiguous_iter_mut().unwrap() {
        let rows = p.bypass_change_detection().iter_mut().zip(v).zip(haste);
        rows.for_each(|((p, v), haste)| walk(&mut p.0, v.0, haste.0 > 0));
    }
}

fn attacking(mut fighters: Query<(&Target, &Distance, &mut Cooldown)>, mut victims: Query<&mut Health>) {
    for (targets, distances, mut cooldowns) in fighters.contiguous_iter_mut().unwrap() {
        for ((target, distance), cooldown) in targets.iter().zip(distances).zip(cooldowns.bypass_change_detection()) {
            if strikes(&mut cooldown.0, distance.0)
                && let Ok(mut health) = victims.get_mut(target.0)
            {
                health.bypass_change_detection().0 -= DAMAGE;
            }
        }
    }
}

fn healing(mut query: Query<&mut Health>) {
    for mut column in query.contiguous_iter_mut().unwrap() {
        column.bypass_change_detection().iter_mut().for_each(|health| heal(&mut health.0));
    }
}

fn tiring(mut query: Query<(&mut Stamina, &Velocity)>) {
    for (mut stamina, v) in query.contiguous_iter_mut().unwrap() {
        stamina.bypass_change_detection().iter_mut().zip(v).for_each(|(stamina, v)| tire(&mut stamina.0, v.0));
    }
}

fn meditating(mut query: Query<&mut Mana>) {
    for mut column in query.contiguous_iter_mut().unwrap() {
        column.bypass_change_detection().iter_mut().for_each(|mana| meditate(&mut mana.0));
    }
}

fn suffering(mut query: Query<(&mut Poison, &mut Health)>) {
    for (mut poison, mut health) in query.contiguous_iter_mut().unwrap() {
        let rows = poison.bypass_change_detection().iter_mut().zip(health.bypass_change_detection());
        rows.for_each(|(poison, health)| poison_counted(&mut poison.0, &mut health.0));
    }
}

fn slowing(mut query: Query<&mut Haste>) {
    for mut column in query.contiguous_iter_mut().unwrap() {
        column.bypass_change_detection().iter_mut().for_each(|haste| haste_counted(&mut haste.0));
    }
}

fn afflicting(mut query: Query<(&Serial, &mut Poison, &mut Haste)>, game: Res<Game>) {
    let tick = game.tick;
    for (serials, mut poison, mut haste) in query.contiguous_iter_mut().unwrap() {
        let rows = serials.iter().zip(poison.bypass_change_detection()).zip(haste.bypass_change_detection());
        rows.for_each(|((serial, poison), haste)| afflict_counted(serial.0, tick, &mut poison.0, &mut haste.0));
    }
}

fn falling(mut query: Query<(&Serial, &mut Health)>, mut game: ResMut<Game>) {
    for (serials, mut health) in query.contiguous_iter_mut().unwrap() {
        for (serial, health) in serials.iter().zip(health.bypass_change_detection()) {
            if falls(&mut health.0) {
                game.fallen.push(serial.0);
            }
        }
    }
}

fn scoring(game: ResMut<Game>) {
    let game = game.into_inner();
    game.fallen.drain(..).for_each(|serial| score(&mut game.score, serial));
}

struct Realm(World, Schedule);

impl Rpg for Realm {
    fn new() -> Self {
        let (mut world, mut schedule, mut units) = (World::new(), Schedule::default(), Vec::new());
        for serial in 0..COUNT {
            let (kind, mut entity) = (Kind::of(serial), world.spawn(unit(serial)));
            if kind.fights() {
                entity.insert((Target(units[0]), Cooldown(0), Distance(0.0)));
            }
            if kind.has_stamina() {
                entity.insert(Stamina(0.0));
            }
            if kind.has_mana() {
                entity.insert(Mana(0.0));
            }
            units.push(entity.id());
        }
        targets().for_each(|(fighter, target)| world.get_mut::<Target>(units[fighter]).unwrap().0 = units[target]);
        world.init_resource::<Game>();
        let actions = (chasing, wandering, walking, attacking, healing, tiring, meditating).chain();
        schedule.add_systems((actions, suffering, slowing, afflicting, falling, scoring).chain());
        Self(world, schedule)
    }
    fn tick(&mut self, tick: u32) {
        self.0.resource_mut::<Game>().tick = tick;
        self.1.run(&mut self.0);
    }
    fn state(&mut self) -> (u64, Digest) {
        let (world, mut sum) = (&mut self.0, Digest::default());
        let mut units = world.query::<(&Serial, &Position, &Health, &Poison, &Haste)>();
        for (serial, p, health, poison, haste) in units.iter(world) {
            digest(&mut sum, serial.0, p.0, health.0, poison.0, haste.0);
        }
        world.query::<&Stamina>().iter(world).for_each(|stamina| sum.add(1, &[stamina.0]));
        world.query::<&Mana>().iter(world).for_each(|mana| sum.add(2, &[mana.0]));
        (world.resource::<Game>().score, sum)
    }
}
