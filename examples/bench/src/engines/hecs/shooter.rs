use crate::harness::Suite;
use crate::workloads::shooter::{self, *};
use glam::Vec2;
use hecs::{Entity, With, World};

pub fn register(suite: &mut Suite) {
    shooter::add::<Battle>(suite, "hecs");
}

struct MountedOn(Entity);
struct Mounts([Entity; 3]);

#[derive(Default)]
struct Battle {
    world: World,
    dead: Vec<Entity>,
    shots: Vec<Vec2>,
    sunk: Vec<Vec2>,
    score: Score,
}

impl Shooter for Battle {
    fn tick(&mut self, tick: u32, player: Vec2) {
        let Self { world, dead, shots, sunk, score } = self;
        let rows = world.query_mut::<(&mut Velocity, &Position, &Lane, &Fleeing)>();
        rows.into_iter().for_each(|(v, p, lane, fleeing)| weave_flagged(&mut v.0, p.0, lane.0, fleeing.0));
        let rows = world.query_mut::<(&mut Velocity, &Fleeing)>();
        rows.into_iter().for_each(|(v, fleeing)| flee_flagged(&mut v.0, fleeing.0));
        world.query_mut::<(&mut Position, &Velocity)>().into_iter().for_each(|(p, v)| p.0 += v.0);
        {
            let ships = world.view::<With<&Position, &Mounts>>();
            let mut guns = world.query::<(&mut Position, &Offset, &MountedOn)>();
            guns.iter().for_each(|(p, offset, ship)| p.0 = ships.get(ship.0).unwrap().0 + offset.0);
        }
        world.query_mut::<(Entity, &Position, &Damage)>().into_iter().for_each(|(entity, p, damage)| {
            if touches(p.0, player) {
                score.damage += damage.0;
                dead.push(entity);
            } else if outside(p.0) {
                dead.push(entity);
            }
        });
        world.query_mut::<(Entity, &Position, &mut Velocity, &Worth)>().into_iter().for_each(
            |(entity, p, v, worth)| {
                if touches(p.0, player) {
                    score.worth += worth.0;
                    dead.push(entity);
                } else if outside(p.0) {
                    dead.push(entity);
                } else {
                    attract(&mut v.0, p.0, player);
                }
            },
        );
        world.query_mut::<(&mut Reload, &Position)>().into_iter().for_each(|(reload, p)| {
            if fires(&mut reload.0) {
                shots.push(p.0);
            }
        });
        let rows = world.query_mut::<(&mut Health, &Position)>();
        rows.into_iter().for_each(|(health, p)| burn(&mut health.0, p.0, player));
        let rows = world.query_mut::<(&mut Fleeing, &Health)>();
        rows.into_iter().for_each(|(fleeing, health)| fleeing.0 |= afraid(health.0));
        world.query_mut::<(Entity, &Position, &Health, &Mounts)>().into_iter().for_each(|(ship, p, health, mounts)| {
            if health.0 <= 0 || outside(p.0) {
                sunk.extend((health.0 <= 0).then_some(p.0));
                dead.push(ship);
                dead.extend(mounts.0);
            }
        });

        dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());
        world.spawn_batch(shots.drain(..).map(|from| bullet(from, player)));
        score.kills += sunk.len() as u32;
        world.spawn_batch(sunk.drain(..).flat_map(loot));
        for serial in launches(tick) {
            let (p, v, health, lane, fleeing) = ship(serial);
            let ship = world.spawn((p, v, health, lane, fleeing, Mounts([Entity::DANGLING; 3])));
            let mounts = turrets(serial, p.0).map(|(a, b, c)| world.spawn((a, b, c, MountedOn(ship))));
            world.query_one_mut::<&mut Mounts>(ship).unwrap().0 = mounts;
        }
    }

    fn state(&mut self) -> (Score, Vec<Vec2>) {
        (self.score, self.world.query_mut::<&Position>().into_iter().map(|p| p.0).collect())
    }
}
