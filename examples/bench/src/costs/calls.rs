//! Systems that do not vectorise, against a loop over `Vec<Struct>`.
//!
//! `scalar` calls `sin`, over split columns. `not_inlined` has a short body that is never inlined and
//! `vectorize = false`; as `ecsgen:split` its columns are split all the same, and as `ecsgen:forgotten` it lacks that key.

use std::hint::black_box;

use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::iterate::body;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("calls");
}

#[inline(always)]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.x += velocity.x;
    position.y += velocity.y;
    position.z += velocity.z;
}

#[inline(always)]
fn undulate(position: &mut Position, velocity: &Velocity) {
    advance(position, velocity);
    position.y = (position.x * 0.01).sin();
}

#[inline(always)]
pub fn wave(e: wave::Row, _: &mut wave::Context) {
    undulate(e.position, e.velocity);
}

#[inline(never)]
pub fn staged(e: staged::Row, _: &mut staged::Context) {
    advance(e.position, e.velocity);
}

#[inline(never)]
pub fn forgotten(e: forgotten::Row, _: &mut forgotten::Context) {
    advance(e.position, e.velocity);
}

#[inline(never)]
fn advance_by_call(particle: &mut Particle) {
    advance(&mut particle.position, &particle.velocity);
}

fn particles() -> impl Iterator<Item = Particle> {
    (0..10_000).map(body).map(|(p, v)| Particle {
        position: Position { x: p.0[0], y: p.0[1], z: p.0[2] },
        velocity: Velocity { x: v.0[0], y: v.0[1], z: v.0[2] },
    })
}

fn digest(positions: impl Iterator<Item = Position>) -> u64 {
    let mut digest = Digest::default();
    positions.for_each(|Position { x, y, z }| digest.add(0, &[x, y, z]));
    digest.0
}

fn add_plain(suite: &mut Suite, case: &str, step: impl Fn(&mut Particle) + 'static) {
    suite.add(case.into(), "plain", move || {
        let mut particles: Vec<_> = particles().collect();
        move |clock| {
            clock.time("", 100, || black_box(&mut particles).iter_mut().for_each(&step));
            digest(particles.iter().map(|particle| particle.position))
        }
    });
}

fn add_stage(suite: &mut Suite, case: &str, label: &'static str, stage: Stage) {
    suite.add(case.into(), label, move || {
        let mut world = World::default();
        world.spawn_batch(particles());
        move |clock| {
            clock.time("", 100, || black_box(&mut world).run_stage(stage));
            digest(world.each::<Position>().map(|(_, position)| *position))
        }
    });
}

pub fn register(suite: &mut Suite) {
    add_plain(suite, "scalar/10k", |particle| undulate(&mut particle.position, &particle.velocity));
    add_stage(suite, "scalar/10k", "ecsgen", Stage::Wave);
    add_plain(suite, "not_inlined/10k", advance_by_call);
    whole::register(suite);
    add_stage(suite, "not_inlined/10k", "ecsgen:split", Stage::Staged);
    add_stage(suite, "not_inlined/10k", "ecsgen:forgotten", Stage::Forgotten);
}

pub mod whole {
    use ecs::*;

    mod ecs {
        ecsgen_runtime::include_schema!("calls_whole");
    }

    #[inline(never)]
    pub fn advance(e: advance::Row, _: &mut advance::Context) {
        e.position.x += e.velocity.x;
        e.position.y += e.velocity.y;
        e.position.z += e.velocity.z;
    }

    pub fn register(suite: &mut crate::harness::Suite) {
        suite.add("not_inlined/10k".into(), "ecsgen", || {
            let mut world = World::default();
            world.spawn_batch(super::particles().map(|super::Particle { position: p, velocity: v }| Particle {
                position: Position { x: p.x, y: p.y, z: p.z },
                velocity: Velocity { x: v.x, y: v.y, z: v.z },
            }));
            move |clock| {
                clock.time("", 100, || std::hint::black_box(&mut world).tick());
                super::digest(world.each::<Position>().map(|(_, it)| super::Position { x: it.x, y: it.y, z: it.z }))
            }
        });
    }
}
