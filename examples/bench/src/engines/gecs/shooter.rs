use crate::harness::Suite;
use crate::workloads::shooter::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    shooter::add::<Battle>(suite, "gecs");
}

pub struct MountedOn(Entity<Ship>);
/// `None` only while the ship is being launched.
pub struct Mounts(Option<[Entity<Turret>; 3]>);

ecs_world! {
    ecs_name!(Arena);
    ecs_archetype!(Ship, dyn, Position, Velocity, Health, Lane, Fleeing, Mounts);
    ecs_archetype!(Turret, dyn, Position, Offset, Reload, MountedOn);
    ecs_archetype!(Bullet, dyn, Position, Velocity, Damage);
    ecs_archetype!(Loot, dyn, Position, Velocity, Worth);
}

#[derive(Default)]
struct Battle {
    world: Arena,
    spent: Vec<Entity<Bullet>>,
    taken: Vec<Entity<Loot>>,
    gone: Vec<Entity<Ship>>,
    sunk: Vec<Vec2>,
    score: Score,
}

fn fly(positions: &mut [Position], velocities: &[Velocity]) {
    positions.iter_mut().zip(velocities).for_each(|(p, v)| p.0 += v.0);
}

impl Shooter for Battle {
    fn tick(&mut self, tick: u32, player: Vec2) {
        let Self { world, spent, taken, gone, sunk, score } = self;
        let ships = world.ship.get_all_slices_mut();
        let rows = ships.velocity.iter_mut().zip(&*ships.position).zip(&*ships.lane).zip(&*ships.fleeing);
        rows.for_each(|(((v, p), lane), fleeing)| weave_flagged(&mut v.0, p.0, lane.0, fleeing.0));
        ships.velocity.iter_mut().zip(ships.fleeing).for_each(|(v, fleeing)| flee_flagged(&mut v.0, fleeing.0));
        let (bullets, drops) = (world.bullet.get_all_slices_mut(), world.loot.get_all_slices_mut());
        fly(ships.position, ships.velocity);
        fly(bullets.position, bullets.velocity);
        fly(drops.position, drops.velocity);
        {
            let (guns, places) = (world.turret.get_all_slices_mut(), world.ship.borrow_slice::<Position>());
            let places = &*places;
            for ((p, offset), ship) in guns.position.iter_mut().zip(guns.offset).zip(guns.mounted_on) {
                p.0 = places[world.ship.resolve(ship.0).unwrap()].0 + offset.0;
            }
        }
        for ((entity, p), damage) in bullets.entity.iter().zip(bullets.position).zip(bullets.damage) {
            if touches(p.0, player) {
                score.damage += damage.0;
                spent.push(*entity);
            } else if outside(p.0) {
                spent.push(*entity);
            }
        }
        for (((entity, p), v), worth) in drops.entity.iter().zip(drops.position).zip(drops.velocity).zip(drops.worth) {
            if touches(p.0, player) {
                score.worth += worth.0;
                taken.push(*entity);
            } else if outside(p.0) {
                taken.push(*entity);
            } else {
                attract(&mut v.0, p.0, player);
            }
        }
        spent.drain(..).for_each(|entity| _ = world.bullet.destroy(entity));
        taken.drain(..).for_each(|entity| _ = world.loot.destroy(entity));
        let guns = world.turret.get_all_slices_mut();
        for (reload, p) in guns.reload.iter_mut().zip(guns.position) {
            if fires(&mut reload.0) {
                world.bullet.create(bullet(p.0, player));
            }
        }
        let ships = world.ship.get_all_slices_mut();
        ships.health.iter_mut().zip(&*ships.position).for_each(|(health, p)| burn(&mut health.0, p.0, player));
        ships.fleeing.iter_mut().zip(&*ships.health).for_each(|(fleeing, health)| fleeing.0 |= afraid(health.0));
        for ((entity, p), health) in ships.entity.iter().zip(ships.position).zip(ships.health) {
            if health.0 <= 0 || outside(p.0) {
                sunk.extend((health.0 <= 0).then_some(p.0));
                gone.push(*entity);
            }
        }
        for entity in gone.drain(..) {
            let (.., mounts) = world.ship.destroy(entity).unwrap();
            mounts.0.unwrap().into_iter().for_each(|turret| _ = world.turret.destroy(turret));
        }
        score.kills += sunk.len() as u32;
        sunk.drain(..).flat_map(loot).for_each(|item| _ = world.loot.create(item));
        for serial in launches(tick) {
            let (p, v, health, lane, fleeing) = ship(serial);
            let ship = world.ship.create((p, v, health, lane, fleeing, Mounts(None)));
            let mounts = turrets(serial, p.0).map(|(a, b, c)| world.turret.create((a, b, c, MountedOn(ship))));
            world.ship.view(ship).unwrap().mounts.0 = Some(mounts);
        }
    }

    fn state(&mut self) -> (Score, Vec<Vec2>) {
        let (world, mut positions) = (&mut self.world, Vec::new());
        ecs_iter!(world, |p: &Position| positions.push(p.0));
        (self.score, positions)
    }
}
