//! Two modules that declare the same names, and use a third.

mod ecs {
    ecsgen_runtime::include_schema!("both");
}

use ecs::*;
use ecsgen_runtime::Threading;
use glam::Vec2;

type Outcome = Result<(), Box<dyn std::error::Error>>;

pub fn hear(cx: &mut hear::Context) {
    cx.log.0.0.extend(cx.crash.iter().map(|_| "crash"));
}

#[inline(always)]
pub fn gust(e: gust::Row, _: &mut gust::Context) {
    e.physics_velocity.y = f32::from(e.velocity.0);
}

fn pawn(x: f32, square: u8) -> Pawn {
    Pawn {
        position: Position(Vec2::new(x, 0.0)),
        board_position: BoardPosition(square),
        velocity: Velocity(3),
        ..Pawn::default()
    }
}

#[test]
fn each_module_writes_its_own_position() -> Outcome {
    let mut world = World::default();
    let [behind, ahead] = [pawn(0.0, 4), pawn(0.0, 5)].map(|it| world.spawn(it));
    world.tick();
    assert_eq!(world.try_get::<physics::ecs::Position>(behind)?.0, Vec2::new(1.0, 3.0));
    let squares = [behind, ahead].map(|it| world.get::<board::ecs::Position>(it).map(|square| square.0));
    assert_eq!(squares, [Some(4), Some(6)]);
    Ok(())
}

#[test]
fn systems_run_once_each_and_the_game_finds_its_place_among_them() {
    let mut world = World::default();
    world.spawn(pawn(9.5, 0));
    world.tick();
    assert_eq!(world.resources.log.0.0, ["open", "finish", "crash", "count_bodies"]);
}

#[test]
fn a_module_moves_spawns_and_links_the_entities_of_the_game() -> Outcome {
    let mut world = World::default();
    let (fast, slow) = (world.spawn(pawn(11.0, 0)), world.spawn(Ball::default()));
    world.tick();
    world.tick();
    assert_eq!(
        [fast.entity(), slow.entity()].map(|it| world.get::<Bounce>(it).map(|bounce| bounce.0)),
        [Some(12), None]
    );
    assert_eq!(world.resources.census, Census { bodies: 2, moved: 3 });
    assert_eq!(world.sources::<Touched>(fast).count(), 1);
    world.despawn(fast)?;
    assert_eq!(world.count::<Spark>(), 0);
    Ok(())
}

#[test]
fn threads_snapshots_and_saves_change_nothing() -> Outcome {
    let play = |world: &mut World| {
        (0..8).for_each(|_| world.tick());
        world.checksum()
    };
    let (mut world, mut loaded) = (World::default(), World::default());
    world.set_threading(Threading::Never);
    world.spawn_batch((0..5000).map(|it| pawn(it as f32 / 500.0, (it % 100 * 2) as u8)));
    world.tick();
    let (snapshot, save, expected) = (world.snapshot(), world.save()?, play(&mut world));
    world.restore(&snapshot);
    assert_eq!(play(&mut world), expected);

    loaded.load(&save)?;
    loaded.set_threading(Threading::Always);
    assert_eq!(rayon::ThreadPoolBuilder::new().num_threads(4).build()?.install(|| play(&mut loaded)), expected);
    Ok(())
}

#[test]
fn a_prefab_has_the_names_of_the_game() -> Outcome {
    let text = "archetype = 'Pawn'\nPosition = [1.0, 2.0]\nBoardPosition = 7\n";
    let mut world = World::default();
    let entity = world.add(Holder::parse("pawn.toml", text)?, Reason::Spawned)?;
    assert_eq!(world.get::<Position>(entity).as_deref(), Some(&Position(Vec2::new(1.0, 2.0))));
    assert_eq!(world.get::<BoardPosition>(entity).as_deref(), Some(&BoardPosition(7)));
    Ok(())
}
