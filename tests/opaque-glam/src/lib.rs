//! The game whose files are in `fixtures/`. Each release compiles it as it is.
#![allow(unused_mut, reason = "the releases gave these components through guards")]

pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use ecs::*;
use glam::{Affine3, BVec2, BVec3, BVec3A, BVec4, BVec4A, ISizeVec2, ISizeVec3, Vec3};

fn swing(mut e: swing::Row, cx: &mut swing::Context) {
    e.locks.two = !e.locks.two;
    e.locks.three.set(0, cx.keys.0.x);
    e.locks.turns += u32::from(cx.keys.0.z);
    e.pose.translation.x += 0.1;
    cx.cell.0 -= ISizeVec3::new(1, 2, 3);
    if let Some(mut trail) = e.trail {
        trail.0.push(cx.cell.0.truncate());
    }
}

fn rebuild(mut e: rebuild::Row, _: &mut rebuild::Context) {
    e.walls.sides = !e.walls.sides & BVec4A::new(true, true, false, true);
}

/// The world that was saved.
pub fn start() -> World {
    let mut world = World::default();
    let two = BVec2::new(true, false);
    let three = BVec3A::new(false, true, true);
    let door =
        || Door { locks: Locks { two, three, turns: 1 }, pose: Affine3::from_scale(Vec3::new(0.3, -2.0, 1e-20)) };
    world.spawn(door());
    world.spawn(door().with(Trail(vec![ISizeVec2::new(-7, 1 << 30)])));
    // glam's `Serialize` wrote the third lane of a `BVec4A` for the fourth, so no file has the two apart.
    let walls = Walls { sides: BVec4A::new(false, true, false, false), doors: BVec4::new(true, false, true, false) };
    world.spawn(Room { walls });
    world.resources.cell.0 = ISizeVec3::new(4, -5, 6);
    world
}

/// What was recorded from there.
pub fn play(world: &mut World) {
    for step in 0..5 {
        world.resources.keys.0 = BVec3::new(step % 2 == 0, true, step > 2);
        world.tick();
    }
}
