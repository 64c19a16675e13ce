//! A game moves, gates, slows and omits systems of its modules.

mod ecs {
    ecsgen_runtime::include_schema!("overridden");
}

use ecs::*;
use glam::Vec2;

fn after(ticks: u32, world: &mut World) -> Id<Pawn> {
    let pawn = world.spawn(Pawn { position: Position(Vec2::new(20.0, 0.0)), ..Pawn::default() });
    (0..ticks).for_each(|_| world.tick());
    pawn
}

#[test]
fn an_omitted_system_is_not_in_the_world() {
    let mut world = World::default();
    let pawn = after(2, &mut world);
    assert_eq!((world.get::<Bounce>(pawn), world.count::<Spark>()), (None, 0));
    assert!(System::ALL.iter().all(|system| system.name() != "stop"));
}

#[test]
fn a_system_can_run_less_often() {
    let mut world = World::default();
    let pawn = after(6, &mut world);
    assert_eq!(world.get::<Position>(pawn).as_deref(), Some(&Position(Vec2::new(23.0, 0.0))));
}

#[test]
fn a_system_can_wait_for_a_resource_of_the_game() {
    for (playing, square) in [(false, 0), (true, 3)] {
        let mut world = World::default();
        world.resources.playing.0 = playing;
        let pawn = after(3, &mut world);
        assert_eq!(world.get::<BoardPosition>(pawn).as_deref(), Some(&BoardPosition(square)));
    }
}

#[test]
fn a_system_can_move_to_another_stage() {
    let mut world = World::default();
    world.tick();
    assert_eq!(world.resources.log.0.0, ["open", "finish", "count_bodies"]);
}
