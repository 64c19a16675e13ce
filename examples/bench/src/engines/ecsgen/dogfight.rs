use crate::rng::Digest;
use crate::workloads::dogfight::{self as game, Dogfight, ROCKS, SHIPS};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("dogfight");
}

#[inline(always)]
pub fn aim(e: aim::Row, _: &mut aim::Context) {
    if let Some(quarry) = e.quarry_position {
        e.spin.0 = game::aim(e.position.0, e.rotation.0, quarry.0);
    }
}

#[inline(always)]
pub fn turn(e: turn::Row, _: &mut turn::Context) {
    game::turn(&mut e.rotation.0, e.spin.0);
}

#[inline(always)]
pub fn thrust(e: thrust::Row, _: &mut thrust::Context) {
    game::thrust(&mut e.velocity.0, e.rotation.0);
}

#[inline(always)]
pub fn fly(e: fly::Row, _: &mut fly::Context) {
    game::fly(&mut e.position.0, e.velocity.0);
}

#[inline(always)]
pub fn fizzle(mut e: fizzle::Row, _: &mut fizzle::Context) {
    if game::fizzles(&mut e.life.0) {
        e.despawn();
    }
}

#[inline(always)]
pub fn fire(e: fire::Row, cx: &mut fire::Context) {
    if game::fires(&mut e.gun.0) {
        let (p, v, r, t, life) = game::bolt(e.position.0, e.velocity.0, e.rotation.0);
        let (position, velocity, rotation, transform) = (Position(p.0), Velocity(v.0), Rotation(r.0), Transform(t.0));
        cx.commands.spawn(Bolt { position, velocity, rotation, transform, life: Life(life.0) });
    }
}

#[inline(always)]
pub fn place(e: place::Row, _: &mut place::Context) {
    e.transform.0 = game::place(e.position.0, e.rotation.0);
}

pub struct Engine(World);

impl Dogfight for Engine {
    fn new() -> Self {
        let mut world = World::default();
        let bodies = Vec::from_iter((0..SHIPS + ROCKS).map(|serial| {
            let (p, v, r, t, spin) = game::body(serial);
            let (position, velocity, rotation) = (Position(p.0), Velocity(v.0), Rotation(r.0));
            let (transform, spin, gun, quarry) = (Transform(t.0), Spin(spin.0), Gun(game::gun(serial).0), Quarry(None));
            match serial < SHIPS {
                true => world.spawn(Ship { position, velocity, rotation, transform, spin, gun, quarry }).entity(),
                false => world.spawn(Rock { position, velocity, rotation, transform, spin }).entity(),
            }
        }));
        for ship in 0..SHIPS as usize {
            world.set(bodies[ship], Quarry(Some(bodies[game::quarry(ship)]))).unwrap();
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.each::<Transform>().for_each(|(_, transform)| game::digest(&mut digest, &transform.0));
        digest.0
    }
}
