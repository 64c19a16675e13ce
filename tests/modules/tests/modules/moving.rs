//! Items move from a game into a module, and its saves and recordings stay good.

use glam::Vec2;

/// The game that declares it all.
pub mod inline {
    pub mod ecs {
        ecsgen_runtime::include_schema!("inline");
    }

    use ecs::*;

    #[inline(always)]
    pub fn advance(e: advance::Row, cx: &mut advance::Context) {
        e.position.0 += e.velocity.0 + cx.wind.0;
    }

    pub fn stop(mut e: stop::Row, cx: &mut stop::Context) {
        if e.position.x >= 10.0 {
            e.move_to(motion::Resting { bounce: Bounce(e.position.x as u32) });
            cx.crash.send(Crash(e.id()));
            cx.commands.spawn(Spark { position: *e.position }.linked(Touched, e.id()));
        }
    }

    pub fn count_moves(_: count_moves::Row, cx: &mut count_moves::Context) {
        cx.census.moved += 1;
    }

    pub fn count_bodies(world: &mut World) {
        world.resources.census.bodies = world.count::<Body>() as u32;
    }
}

mod hosted {
    ecsgen_runtime::include_schema!("hosted");
}

#[test]
fn a_save_and_a_recording_outlive_the_move() -> Result<(), Box<dyn std::error::Error>> {
    use inline::ecs::*;

    let mut before = World::default();
    before.spawn_batch(
        (0..20u8).map(|x| Ball { position: Position(Vec2::new(f32::from(x) / 2.0, 1.0)), ..Ball::default() }),
    );
    (0..3).for_each(|_| before.tick());
    let (save, saved_checksum) = (before.save()?, before.checksum());
    before.start_recording()?;
    (0..4).for_each(|_| before.tick());
    let recording = before.finish_recording().ok_or("it was not recording")?;
    assert_eq!(before.count::<Spark>(), 14);

    let mut after = hosted::World::default();
    after.load(&save)?;
    assert_eq!(after.checksum(), saved_checksum);
    (0..4).for_each(|_| after.tick());
    assert_eq!(after.checksum(), before.checksum());

    let mut replayed = hosted::World::default();
    replayed.replay(&recording)?;
    assert_eq!(replayed.checksum(), before.checksum());
    Ok(())
}
