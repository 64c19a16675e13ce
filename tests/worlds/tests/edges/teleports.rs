//! `skip_blending`.

use crate::main_loop::*;

/// Half way through a step, with balls that have rolled from 0 to 10.
fn rolling<const N: usize>() -> (World, [Id<Ball>; N]) {
    let mut world = World::default();
    let balls = [(); N].map(|()| world.spawn(Ball::default()));
    frame(&mut world, 15);
    (world, balls)
}

fn drawn(world: &World, ball: Id<Ball>) -> f32 {
    world.blended::<Position>(ball).unwrap().0
}

#[test]
fn a_teleport_in_a_pause_is_drawn_where_it_ends() {
    let (mut world, [ball, other]) = rolling();
    world.insert(ball, Halo(0.0)).unwrap();
    world.set_paused(true);
    world.set(ball, Position(1000.0)).unwrap();
    world.set(ball, Halo(8.0)).unwrap();
    assert_eq!(drawn(&world, ball), 5.0);
    world.skip_blending(ball).unwrap();
    frame(&mut world, 100);
    assert_eq!((drawn(&world, ball), world.blended(ball), drawn(&world, other)), (1000.0, Some(Halo(8.0)), 5.0));
    world.set_paused(false);
    frame(&mut world, 10);
    assert_eq!(drawn(&world, ball), 1005.0);

    world.skip_blending(other).unwrap();
    world.despawn(other).unwrap();
    assert!(world.skip_blending(other).is_err());
}

#[test]
fn a_system_teleports_by_its_row_or_by_command_on_any_threads() {
    for threading in [ecsgen_runtime::Threading::Never, ecsgen_runtime::Threading::Always] {
        let (mut world, balls) = rolling::<100>();
        world.set_threading(threading);
        let warp = |position: usize| [0.0, 1000.0, -1000.0][position % 3] * (1.0 + position as f32);
        (0..100).for_each(|position| world.set(balls[position], Warp(warp(position))).unwrap());
        frame(&mut world, 10);
        for (position, ball) in balls.into_iter().enumerate() {
            assert_eq!(drawn(&world, ball), if position % 3 == 0 { 15.0 } else { warp(position) });
            assert_eq!(world.state(ball), Some(if position % 3 == 1 { Side::Far } else { Side::Near }));
        }
    }
}

#[test]
fn a_teleport_by_one_pair_does_not_undo_a_despawn_by_another() {
    let (mut world, [ball]) = rolling();
    let trap = world.spawn(Trap { warp: Warp(70.0) });
    frame(&mut world, 10);
    assert_eq!(drawn(&world, ball), 70.0);
    world.set(trap, Warp(0.0)).unwrap();
    world.spawn(Trap { warp: Warp(70.0) });
    frame(&mut world, 10);
    assert!(!world.contains(ball));
}
