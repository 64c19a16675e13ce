//! How a game goes, and that a save goes on as the game would have.

use glam::ivec2;
use test_support::Program;
use tower_defence::building::{PRICE, autoplay, build};
use tower_defence::ecs::*;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_tower-defence"));

fn tick_until(world: &mut World, is_done: impl Fn(&World) -> bool) {
    while !is_done(world) {
        assert!(world.time().step < 10_000, "it never happens");
        world.tick();
    }
}

/// One tower at the road's start, and the only creep that there will be.
fn duel(ammo: Ammo) -> (World, Id<Creep>) {
    let mut world = World::default();
    build(&mut world, ammo, ivec2(2, 6)).unwrap();
    world.tick();
    world.set_enabled(System::SendWaves, false);
    let creep = world.ids::<Creep>().next().unwrap();
    (world, creep)
}

#[test]
fn every_creep_is_accounted_for_and_has_a_bar() {
    let mut world = World::default();
    for _ in 0..3000 {
        autoplay(&mut world);
        let (game, creeps) = (world.resources.game, world.count::<Creep>());
        assert_eq!(world.resources.waves.sent, game.kills + game.escapes + creeps as u32);
        assert_eq!((world.count::<HealthBar>(), world.relation::<ChildOf>().len()), (creeps, creeps));
    }
    assert!(world.resources.game.kills > 20 && world.count::<Tower>() > 5 && world.resources.game.running);
}

#[test]
fn an_undefended_road_loses_the_game() {
    let mut world = World::default();
    tick_until(&mut world, |world| !world.resources.game.running);
    let sent = world.resources.waves.sent;
    tick_until(&mut world, World::is_empty);
    assert_eq!((world.resources.game.escapes, world.resources.game.lives), (sent, 0));
}

#[test]
fn a_dead_creep_becomes_a_corpse_and_rots() {
    let (mut world, creep) = duel(Ammo::Arrow);
    tick_until(&mut world, |world| world.resources.game.kills == 1);
    assert_eq!(world.archetype_of(creep), Some(Archetype::Corpse));
    tick_until(&mut world, |world| !world.contains(creep));
    assert_eq!((world.len(), world.count::<Tower>()), (1, 1));
}

#[test]
fn frost_slows_and_wears_off() {
    let (mut world, creep) = duel(Ammo::Frost);
    let stride = |world: &mut World| {
        let before = world.get::<Progress>(creep).unwrap().0;
        world.tick();
        world.get::<Progress>(creep).unwrap().0 - before
    };
    tick_until(&mut world, |world| world.has::<Slowed>(creep));
    let slowed = stride(&mut world);
    tick_until(&mut world, |world| !world.has::<Slowed>(creep));
    assert!((stride(&mut world) / slowed - 2.0).abs() < 1e-3);
}

#[test]
fn flame_goes_on_burning_and_the_bar_shows_it() {
    let (mut world, creep) = duel(Ammo::Flame);
    world.set_enabled(System::Shoot, false);
    tick_until(&mut world, |world| world.has::<Burning>(creep));
    tick_until(&mut world, |world| !world.has::<Burning>(creep));
    let bar = world.sources::<ChildOf>(creep).next().unwrap();
    // Of 24, the hit takes 2 and three seconds of fire take 12.
    assert!((world.get::<Fill>(bar).unwrap().0 - 10.0 / 24.0).abs() < 1e-3);
}

#[test]
fn towers_need_gold_and_free_ground() {
    let mut world = World::default();
    world.resources.game.gold = 2 * PRICE;
    let tiles = [ivec2(0, 7), ivec2(-1, 0), ivec2(24, 0), ivec2(0, 0), ivec2(0, 0), ivec2(1, 0), ivec2(2, 0)];
    let built = tiles.map(|tile| build(&mut world, Ammo::Arrow, tile).is_some());
    assert_eq!((built, world.resources.game.gold), ([false, false, false, true, false, true, false], 0));
}

#[test]
fn a_game_that_is_loaded_again_and_again_goes_as_one_that_is_not() {
    let (mut unbroken, mut resumed) = (World::default(), World::default());
    for _ in 0..40 {
        for _ in 0..37 {
            autoplay(&mut unbroken);
            autoplay(&mut resumed);
        }
        let save = resumed.save().unwrap();
        resumed = World::default();
        resumed.load(&save).unwrap();
        assert_eq!(resumed.checksum(), unbroken.checksum());
    }
}

#[test]
fn the_program_saves_and_loads() {
    PROGRAM.assert_conventions();
    let save = concat!(env!("CARGO_TARGET_TMPDIR"), "/tower-defence.save");
    PROGRAM.output(&["--ticks", "400", "--seed", "3", "--save", save]);
    assert_eq!(
        PROGRAM.checksum(&["--load", save, "--ticks", "300"]),
        PROGRAM.checksum(&["--ticks", "700", "--seed", "3"])
    );
    PROGRAM.assert_fails(&["--ticks", "1", "--load", "no-such.save"], 1, "no-such.save");
    PROGRAM.assert_fails(&["--ticks", "1", "--load", "Cargo.toml"], 1, "save");
}
