//! Loading timers into another version of the game.

use ecs::*;
use ecsgen_runtime::{LoadOptions, Timer};

use crate::game;

mod ecs {
    ecsgen_runtime::include_schema!("timers_later");
}

shared_systems!();

#[inline(always)]
pub fn wind(e: wind::Row, _: &mut wind::Context) {
    e.turns.0 += 1;
}

#[test]
fn another_tick_rate_keeps_the_seconds() {
    let mut old = game::World::default();
    let entity = game::unit(&mut old, game::Cooldown::seconds(2.0));
    (0..30).for_each(|_| old.tick());
    let fresh = game::unit(&mut old, game::Cooldown::seconds(1.0));

    let mut world = World::default();
    world.load(&old.save().unwrap()).unwrap();
    let timer = *world.get::<Cooldown>(entity).unwrap();
    assert_eq!((timer.seconds_left(world.time()), timer.progress(world.time())), (1.5, 0.25));
    let visits = (0..400).flat_map(|step| {
        world.tick();
        Vec::from_iter(world.resources.fired.drain(..).map(|entity| (step, entity)))
    });
    assert_eq!(Vec::from_iter(visits), [(120, fresh), (180, entity)]);
}

#[test]
fn a_new_system_visits_the_timers_that_have_run_out() {
    let mut old = game::World::default();
    old.set_enabled(game::System::Spin, false);
    let spins = [game::Spin::steps(1), game::Spin::steps(50), game::Spin::STOPPED];
    old.spawn_batch(spins.map(|spin| game::Top { spin, ..Default::default() }));
    (0..5).for_each(|_| old.tick());

    let mut world = World::default();
    world.load(&old.save().unwrap()).unwrap();
    world.tick();
    assert_eq!(Vec::from_iter(world.each::<Turns>().map(|(_, turns)| turns.0)), [1, 0, 0]);
}

#[test]
fn a_countdown_becomes_a_timer_only_by_a_hook() {
    let mut old = game::World::default();
    let top = old.spawn(game::Top::default()).entity();
    old.insert(top, game::Delay(45)).unwrap();
    let (save, mut world) = (old.save().unwrap(), World::default());
    assert!(world.load(&save).unwrap_err().to_string().contains("Delay"));

    let options = LoadOptions::new().convert("Delay", |delay| {
        *delay = Timer::seconds(delay.as_f64().ok_or("no number")? as f32 / 60.0).into();
        Ok(())
    });
    world.load_with(&save, options).unwrap();
    assert_eq!(world.get::<Delay>(top).unwrap().steps_left(world.time()), 90);
}
