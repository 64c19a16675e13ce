//! How a game goes, and that a save goes on as the game would have.

use std::path::Path;
use std::time::Duration;

use glam::ivec2;
use test_support::Program;
use tower_defence::building::{PRICE, autoplay};
use tower_defence::controls::Controls;
use tower_defence::ecs::*;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_tower-defence"));

fn tick_until(world: &mut World, is_done: impl Fn(&World) -> bool) {
    while !is_done(world) {
        assert!(world.time().step < 10_000, "it never happens");
        world.tick();
    }
}

/// A world whose next step begins a level.
fn playing(level: Level) -> World {
    let mut world = World::default();
    world.send(Play(level));
    world
}

fn sounds(world: &mut World) -> Vec<Sample> {
    world.drain_outgoing::<Sound>().map(|sent| sent.event.0).collect()
}

/// One tower at the road's start, and the only creep that there will be.
fn duel(ammo: Ammo) -> (World, Id<Creep>) {
    let mut world = playing(Level::Meadow);
    world.send(Build { ammo, tile: ivec2(2, 6) });
    world.tick();
    world.set_enabled(System::SendWaves, false);
    let creep = world.ids::<Creep>().next().unwrap();
    (world, creep)
}

#[test]
fn every_creep_is_accounted_for_and_has_a_bar() {
    let mut world = playing(Level::Meadow);
    for _ in 0..3000 {
        autoplay(&mut world);
        let (game, creeps) = (world.resources.game, world.count::<Creep>());
        assert_eq!(world.resources.waves.sent, game.kills + game.escapes + creeps as u32);
        assert_eq!((world.count::<HealthBar>(), world.relation::<ChildOf>().len()), (creeps, creeps));
    }
    assert!(world.resources.game.kills > 20 && world.count::<Tower>() > 5);
    assert_eq!(world.resources.game.screen, Screen::Playing);
}

#[test]
fn an_undefended_road_loses_the_game_and_the_title_starts_another() {
    let mut world = playing(Level::Meadow);
    tick_until(&mut world, |world| world.resources.game.screen == Screen::GameOver);
    assert_eq!((world.resources.game.escapes, world.resources.game.lives), (20, 0));

    // Nothing moves, and only the title takes a level.
    let progress = |world: &World| Vec::from_iter(world.each::<Progress>().map(|(_, progress)| progress.0));
    let before = progress(&world);
    world.send(Play(Level::Pass));
    (0..10).for_each(|_| world.tick());
    assert!(!before.is_empty() && progress(&world) == before);
    assert_eq!(sounds(&mut world), [[Sample::Alarm; 20].as_slice(), &[Sample::Dirge]].concat());

    world.send(Leave);
    world.send(Build { ammo: Ammo::Arrow, tile: ivec2(0, 0) });
    world.tick();
    world.send(Play(Level::Pass));
    world.tick();
    let game = Game { screen: Screen::Playing, level: Level::Pass, lives: 10, gold: 80, kills: 0, escapes: 0 };
    assert_eq!((world.resources.game, world.resources.waves.number), (game, 1));
    assert_eq!((world.count::<Rock>(), world.count::<Creep>()), (5, 1));
    assert_eq!(Vec::from_iter(world.each::<Weapon>().map(|(_, weapon)| weapon.ammo)), [Ammo::Frost, Ammo::Flame]);
}

#[test]
fn a_dead_creep_becomes_a_corpse_and_rots() {
    let (mut world, creep) = duel(Ammo::Arrow);
    tick_until(&mut world, |world| world.resources.game.kills == 1);
    assert_eq!(world.archetype_of(creep), Some(Archetype::Corpse));
    tick_until(&mut world, |world| !world.contains(creep));
    assert_eq!((world.len() - world.count::<Rock>(), world.count::<Tower>()), (1, 1));
    assert_eq!(sounds(&mut world), [Sample::Hammer, Sample::Coins]);
}

#[test]
fn frost_slows_and_wears_off() {
    let (mut world, creep) = duel(Ammo::Frost);
    let stride = |world: &mut World| {
        let before = world.get::<Progress>(creep).unwrap().0;
        world.tick();
        world.get::<Progress>(creep).unwrap().0 - before
    };
    tick_until(&mut world, |world| world.has::<Slow>(creep));
    let slowed = stride(&mut world);
    tick_until(&mut world, |world| !world.has::<Slow>(creep));
    assert!((stride(&mut world) / slowed - 2.0).abs() < 1e-3);
}

#[test]
fn flame_goes_on_burning_and_the_bar_shows_it() {
    let (mut world, creep) = duel(Ammo::Flame);
    world.set_enabled(System::Shoot, false);
    tick_until(&mut world, |world| world.has::<Burn>(creep));
    tick_until(&mut world, |world| !world.has::<Burn>(creep));
    let bar = world.sources::<ChildOf>(creep).next().unwrap();
    // Of 24, the hit takes 2 and three seconds of fire take 12.
    assert!((world.get::<Fill>(bar).unwrap().0 - 10.0 / 24.0).abs() < 1e-3);
}

#[test]
fn another_hit_renews_the_fire_without_another_sound() {
    let (mut world, creep) = duel(Ammo::Flame);
    let left = |world: &World| world.get::<Burn>(creep).map(|burn| burn.seconds_left(world.time()));
    tick_until(&mut world, |world| left(world).is_some_and(|left| left < 2.8));
    tick_until(&mut world, |world| left(world).is_some_and(|left| left > 2.8));
    assert_eq!(sounds(&mut world), [Sample::Hammer, Sample::Crackle]);
}

#[test]
fn towers_need_gold_and_free_ground() {
    let mut world = playing(Level::Meadow);
    world.tick();
    world.resources.game.gold = 2 * PRICE;
    // The road, outside twice, a rock, one tile twice, another, and one too many.
    for (x, y) in [(0, 7), (-1, 0), (24, 0), (8, 9), (0, 0), (0, 0), (1, 0), (2, 0)] {
        world.send(Build { ammo: Ammo::Arrow, tile: ivec2(x, y) });
    }
    let ran = &mut world.run_alone(System::BuyTowers);
    let built = Vec::from_iter(ran.sent::<Sound>().iter().map(|sound| sound.0 == Sample::Hammer));
    assert_eq!(built, [false, false, false, false, true, false, true, false]);
    assert_eq!((world.count::<Tower>(), world.resources.game.gold), (2, 0));
}

#[test]
fn a_game_that_is_loaded_again_and_again_goes_as_one_that_is_not() {
    let (mut unbroken, mut resumed) = (playing(Level::Pass), playing(Level::Pass));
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
    assert!(PROGRAM.output(&["--ticks", "1", "--level", "2"]).contains("Pass"));
    PROGRAM.assert_fails(&["--ticks", "1", "--load", "no-such.save"], 1, "no-such.save");
    PROGRAM.assert_fails(&["--ticks", "1", "--load", "Cargo.toml"], 1, "save");
}

/// Presses each key, with a frame after each.
fn press(controls: &mut Controls, world: &mut World, keys: &str) {
    for key in keys.chars() {
        controls.press(world, key);
        world.update(Duration::from_millis(50));
    }
}

#[test]
fn a_click_in_a_pause_buys_nothing_when_it_ends() {
    let (mut controls, mut world) = (Controls::new(None), World::default());
    press(&mut controls, &mut world, "1 ");
    controls.build(&mut world, ivec2(2, 6));
    press(&mut controls, &mut world, " 2");
    assert_eq!(world.count::<Tower>(), 0);

    controls.build(&mut world, ivec2(2, 6));
    press(&mut controls, &mut world, "3");
    assert_eq!(Vec::from_iter(world.each::<Weapon>().map(|(_, weapon)| weapon.ammo)), [Ammo::Frost]);
}

#[test]
fn screens_change_in_a_pause() {
    let (mut controls, mut world) = (Controls::new(None), World::default());
    press(&mut controls, &mut world, "1 t");
    assert_eq!((world.resources.game.screen, world.is_paused()), (Screen::Title, false));
    press(&mut controls, &mut world, " t2");
    let game = world.resources.game;
    assert_eq!((game.screen, game.level, world.is_paused()), (Screen::Playing, Level::Pass, false));
}

#[test]
fn a_save_is_offered_only_with_a_file_for_it() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("controls.save");
    for file in [None, Some(path.clone())] {
        let (mut controls, mut world) = (Controls::new(file.clone()), World::default());
        press(&mut controls, &mut world, "2s");
        assert_eq!((controls.keys().contains("save"), controls.last_save.is_some()), (file.is_some(), file.is_some()));
    }
    let mut loaded = World::default();
    loaded.load_from(&path).unwrap();
    assert_eq!(loaded.resources.game.level, Level::Pass);
    std::fs::remove_file(path).unwrap();
}
