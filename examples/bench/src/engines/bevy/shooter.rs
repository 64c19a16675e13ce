use crate::harness::Suite;
use crate::workloads::shooter::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    shooter::add::<Battle>(suite, "bevy");
}

/// Bare handles, which spare the hooks and the allocation of a relationship.
#[derive(Component)]
struct MountedOn(Entity);

#[derive(Component)]
struct Mounts([Entity; 3]);

#[derive(Resource, Default)]
struct Game {
    player: Vec2,
    dead: Vec<Entity>,
    shots: Vec<Vec2>,
    sunk: Vec<Vec2>,
    score: Score,
}

fn weaving(mut ships: Query<(&mut Velocity, &Position, &Lane, &Fleeing)>) {
    for (mut v, p, lane, fleeing) in ships.contiguous_iter_mut().unwrap() {
        let rows = v.bypass_change_detection().iter_mut().zip(p).zip(lane).zip(fleeing);
        rows.for_each(|(((v, p), lane), fleeing)| weave_flagged(&mut v.0, p.0, lane.0, fleeing.0));
    }
}

fn fleeing(mut ships: Query<(&mut Velocity, &Fleeing)>) {
    for (mut v, flags) in ships.contiguous_iter_mut().unwrap() {
        v.bypass_change_detection().iter_mut().zip(flags).for_each(|(v, flag)| flee_flagged(&mut v.0, flag.0));
    }
}

fn flying(mut query: Query<(&mut Position, &Velocity)>) {
    for (mut p, v) in query.contiguous_iter_mut().unwrap() {
        p.bypass_change_detection().iter_mut().zip(v).for_each(|(p, v)| p.0 += v.0);
    }
}

fn following(mut guns: Query<(&mut Position, &Offset, &MountedOn)>, ships: Query<&Position, Without<MountedOn>>) {
    for (mut p, offsets, mounted) in guns.contiguous_iter_mut().unwrap() {
        let rows = p.bypass_change_detection().iter_mut().zip(offsets);
        for ((p, offset), ship) in rows.zip(ships.iter_many(mounted.iter().map(|ship| ship.0))) {
            p.0 = ship.unwrap().0 + offset.0;
        }
    }
}

fn striking(bullets: Query<(Entity, &Position, &Damage)>, game: ResMut<Game>) {
    let &mut Game { player, ref mut dead, ref mut score, .. } = game.into_inner();
    for (entities, p, damage) in bullets.contiguous_iter().unwrap() {
        for ((entity, p), damage) in entities.iter().zip(p).zip(damage) {
            if touches(p.0, player) {
                score.damage += damage.0;
                dead.push(*entity);
            } else if outside(p.0) {
                dead.push(*entity);
            }
        }
    }
}

fn collecting(mut drops: Query<(Entity, &Position, &mut Velocity, &Worth)>, game: ResMut<Game>) {
    let &mut Game { player, ref mut dead, ref mut score, .. } = game.into_inner();
    for (entities, p, mut v, worth) in drops.contiguous_iter_mut().unwrap() {
        for (((entity, p), v), worth) in entities.iter().zip(p).zip(v.bypass_change_detection()).zip(worth) {
            if touches(p.0, player) {
                score.worth += worth.0;
                dead.push(*entity);
            } else if outside(p.0) {
                dead.push(*entity);
            } else {
                attract(&mut v.0, p.0, player);
            }
        }
    }
}

fn firing(mut guns: Query<(&mut Reload, &Position)>, game: ResMut<Game>) {
    let shots = &mut game.into_inner().shots;
    for (mut reloads, p) in guns.contiguous_iter_mut().unwrap() {
        for (reload, p) in reloads.bypass_change_detection().iter_mut().zip(p) {
            if fires(&mut reload.0) {
                shots.push(p.0);
            }
        }
    }
}

fn burning(mut ships: Query<(&mut Health, &Position)>, game: Res<Game>) {
    let player = game.player;
    for (mut health, p) in ships.contiguous_iter_mut().unwrap() {
        health.bypass_change_detection().iter_mut().zip(p).for_each(|(health, p)| burn(&mut health.0, p.0, player));
    }
}

fn taking_fright(mut ships: Query<(&mut Fleeing, &Health)>) {
    for (mut flags, health) in ships.contiguous_iter_mut().unwrap() {
        flags.bypass_change_detection().iter_mut().zip(health).for_each(|(flag, health)| flag.0 |= afraid(health.0));
    }
}

fn sinking(ships: Query<(Entity, &Position, &Health, &Mounts)>, game: ResMut<Game>) {
    let Game { dead, sunk, .. } = game.into_inner();
    ships.iter().for_each(|(ship, p, health, mounts)| {
        if health.0 <= 0 || outside(p.0) {
            sunk.extend((health.0 <= 0).then_some(p.0));
            dead.push(ship);
            dead.extend(mounts.0);
        }
    });
}

struct Battle(World, Schedule);

impl Default for Battle {
    fn default() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Game>();
        let motion = (weaving, fleeing, flying, following).chain();
        schedule.add_systems((motion, striking, collecting, firing, burning, taking_fright, sinking).chain());
        Self(world, schedule)
    }
}

impl Shooter for Battle {
    fn tick(&mut self, tick: u32, player: Vec2) {
        let Self(world, schedule) = self;
        world.resource_mut::<Game>().player = player;
        schedule.run(world);

        // Directly on the world, which spares the queue of `Commands`.
        let mut game = std::mem::take(&mut *world.resource_mut::<Game>());
        game.dead.drain(..).for_each(|entity| assert!(world.despawn(entity)));
        world.spawn_batch(game.shots.drain(..).map(|from| bullet(from, player)));
        game.score.kills += game.sunk.len() as u32;
        world.spawn_batch(game.sunk.drain(..).flat_map(loot));
        *world.resource_mut::<Game>() = game;
        for serial in launches(tick) {
            let parts = ship(serial);
            let ship = world.spawn((parts, Mounts([Entity::PLACEHOLDER; 3]))).id();
            let mounts = turrets(serial, parts.0.0).map(|turret| world.spawn((turret, MountedOn(ship))).id());
            world.get_mut::<Mounts>(ship).unwrap().0 = mounts;
        }
        world.clear_trackers();
    }

    fn state(&mut self) -> (Score, Vec<Vec2>) {
        (self.0.resource::<Game>().score, self.0.query::<&Position>().iter(&self.0).map(|p| p.0).collect())
    }
}
