use super::storage::*;
use crate::harness::Suite;
use crate::workloads::shooter::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    shooter::add::<Battle>(suite, "plain");
}

/// Bullets or loot. Nothing refers to them, so they have no handles.
#[derive(Default)]
struct Movers {
    position: Vec<Vec2>,
    velocity: Vec<Vec2>,
    points: Vec<u32>,
}

impl Movers {
    fn push(&mut self, position: Position, velocity: Velocity, points: u32) {
        self.position.push(position.0);
        self.velocity.push(velocity.0);
        self.points.push(points);
    }

    /// Removes those that touch the player or are outside, and returns the points of the former.
    fn cull(&mut self, player: Vec2) -> u32 {
        let (mut row, mut scored) = (0, 0);
        while let Some(skipped) = self.position[row..].iter().position(|&p| touches(p, player) || outside(p)) {
            row += skipped;
            self.velocity.swap_remove(row);
            scored += self.points.swap_remove(row) * u32::from(touches(self.position.swap_remove(row), player));
        }
        scored
    }
}

#[derive(Default)]
struct Ships {
    rows: Rows,
    position: Vec<Vec2>,
    velocity: Vec<Vec2>,
    health: Vec<i32>,
    lane: Vec<f32>,
    fleeing: Vec<bool>,
    turrets: Vec<[Handle; 3]>,
}

#[derive(Default)]
struct Turrets {
    rows: Rows,
    position: Vec<Vec2>,
    offset: Vec<Vec2>,
    reload: Vec<u32>,
    ship: Vec<Handle>,
}

#[derive(Default)]
struct Battle {
    ships: Ships,
    turrets: Turrets,
    bullets: Movers,
    loot: Movers,
    sunk: Vec<Vec2>,
    score: Score,
}

impl Battle {
    fn despawn_ship(&mut self, row: usize) {
        let Self { ships: s, turrets: t, .. } = self;
        s.rows.swap_remove(row);
        s.position.swap_remove(row);
        s.velocity.swap_remove(row);
        s.health.swap_remove(row);
        s.lane.swap_remove(row);
        s.fleeing.swap_remove(row);
        for turret in s.turrets.swap_remove(row) {
            let row = t.rows.map.row(turret).unwrap();
            t.rows.swap_remove(row);
            t.position.swap_remove(row);
            t.offset.swap_remove(row);
            t.reload.swap_remove(row);
            t.ship.swap_remove(row);
        }
    }

    fn launch(&mut self, serial: u32) {
        let Self { ships: s, turrets: t, .. } = self;
        let (handle, (p, v, health, lane, fleeing)) = (s.rows.push(), ship(serial));
        s.position.push(p.0);
        s.velocity.push(v.0);
        s.health.push(health.0);
        s.lane.push(lane.0);
        s.fleeing.push(fleeing.0);
        s.turrets.push(turrets(serial, p.0).map(|(p, offset, reload)| {
            t.position.push(p.0);
            t.offset.push(offset.0);
            t.reload.push(reload.0);
            t.ship.push(handle);
            t.rows.push()
        }));
    }
}

fn fly(positions: &mut [Vec2], velocities: &[Vec2]) {
    positions.iter_mut().zip(velocities).for_each(|(p, &v)| *p += v);
}

impl Shooter for Battle {
    fn tick(&mut self, tick: u32, player: Vec2) {
        let Self { ships: s, turrets: t, bullets, loot: drops, score, .. } = self;
        for (((v, &p), &lane), &fleeing) in s.velocity.iter_mut().zip(&s.position).zip(&s.lane).zip(&s.fleeing) {
            weave_flagged(v, p, lane, fleeing);
        }
        s.velocity.iter_mut().zip(&s.fleeing).for_each(|(v, &fleeing)| flee_flagged(v, fleeing));
        fly(&mut s.position, &s.velocity);
        fly(&mut bullets.position, &bullets.velocity);
        fly(&mut drops.position, &drops.velocity);
        for ((p, &offset), &ship) in t.position.iter_mut().zip(&t.offset).zip(&t.ship) {
            *p = s.position[s.rows.map.row(ship).unwrap()] + offset;
        }
        score.damage += bullets.cull(player);
        score.worth += drops.cull(player);
        drops.velocity.iter_mut().zip(&drops.position).for_each(|(v, &p)| attract(v, p, player));
        for (reload, &from) in t.reload.iter_mut().zip(&t.position) {
            if fires(reload) {
                let (p, v, damage) = bullet(from, player);
                bullets.push(p, v, damage.0);
            }
        }
        s.health.iter_mut().zip(&s.position).for_each(|(health, &p)| burn(health, p, player));
        s.fleeing.iter_mut().zip(&s.health).for_each(|(fleeing, &health)| *fleeing |= afraid(health));
        for row in (0..s.health.len()).rev() {
            let (position, sunk) = (self.ships.position[row], self.ships.health[row] <= 0);
            if sunk || outside(position) {
                self.sunk.extend(sunk.then_some(position));
                self.despawn_ship(row);
            }
        }
        self.score.kills += self.sunk.len() as u32;
        self.sunk.drain(..).flat_map(loot).for_each(|(p, v, worth)| self.loot.push(p, v, worth.0));
        launches(tick).for_each(|serial| self.launch(serial));
    }

    fn state(&mut self) -> (Score, Vec<Vec2>) {
        let columns = [&self.ships.position, &self.turrets.position, &self.bullets.position, &self.loot.position];
        (self.score, columns.into_iter().flatten().copied().collect())
    }
}
