//! The module alone, in the least world that can use it.

mod ecs {
    ecsgen_runtime::include_schema!("world");
}

use std::f32::consts::FRAC_PI_2;

use ecs::*;
use ecsgen_runtime::Error;

fn bone(x: f32, angle: f32) -> Bone {
    Bone { local: Local { x, y: 0.0, angle }, ..Bone::default() }
}

#[test]
fn a_leaf_is_placed_in_one_tick_whatever_the_order_of_spawning() -> Result<(), Error> {
    let mut world = World::default();
    let [hand, elbow, shoulder] =
        [bone(1.0, 0.0), bone(2.0, FRAC_PI_2), bone(10.0, FRAC_PI_2)].map(|it| world.spawn(it));
    world.link(hand, ChildOf, elbow)?;
    world.link(elbow, ChildOf, shoulder)?;
    world.tick();
    let global = world.try_get::<Global>(hand)?;
    assert!((global.x - 9.0).hypot(global.y - 2.0) < 1e-5, "{global:?}");
    Ok(())
}

#[test]
fn a_child_dies_with_its_parent() -> Result<(), Error> {
    let mut world = World::default();
    let parent = world.spawn(Bone::default());
    world.spawn(Bone::default().linked(ChildOf, parent))?;
    assert_eq!(world.count::<Placed>(), 2);
    world.despawn(parent)?;
    assert!(world.is_empty());
    Ok(())
}
