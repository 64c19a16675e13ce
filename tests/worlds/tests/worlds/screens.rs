//! Conditions on stages, stages that run when one turns, and stages added to the default ones.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("screens");
}

macro_rules! noting {
    ($($name:ident)*) => {$(
        pub fn $name(cx: &mut $name::Context) {
            cx.diary.push(stringify!($name).into());
        }
    )*};
}

noting!(close_shop act browse early late);

pub fn leave_title(cx: &mut leave_title::Context) {
    assert!(cx.diary.pop_if(|last| last == "trip").is_none(), "a bug in the game");
    cx.diary.push("leave_title".into());
}

pub fn open_shop(cx: &mut open_shop::Context) {
    cx.diary.push(format!("open_shop{}", "!".repeat(cx.knock.len())));
}

pub fn think(cx: &mut think::Context) {
    cx.diary.push("think".into());
    cx.game.paused = cx.game.screen == Screen::Shop;
}

/// One who is broke is shown out in the middle of a step.
pub fn update(cx: &mut update::Context) {
    cx.diary.push("update".into());
    if cx.game.broke {
        cx.game.screen = Screen::Play;
    }
}

fn step(world: &mut World) -> String {
    world.tick();
    std::mem::take(&mut world.resources.diary.0).join(" ")
}

#[test]
fn added_stages_take_their_places_and_a_stage_is_tested_once() {
    let mut world = World::default();
    assert_eq!(Stage::NAMES[..7], ["Startup", "Early", "PreUpdate", "Update", "Think", "Act", "PostUpdate"]);
    assert_eq!(step(&mut world), "early update act late");
    world.resources.game.screen = Screen::Shop;
    // `think` pauses the game, and `browse` still has its turn.
    assert_eq!(step(&mut world), "leave_title open_shop early update think browse act late");
    assert_eq!(step(&mut world), "early update act late");
}

#[test]
fn a_turn_within_a_step_comes_before_the_next_stage_and_each_turn_runs_once() {
    let mut world = World::default();
    for _ in 0..2 {
        world.send(Knock);
        step(&mut world);
        world.resources.game = Game { screen: Screen::Shop, paused: false, broke: true };
        assert!(step(&mut world).ends_with("open_shop early update close_shop think act late"));
    }
    assert_eq!(step(&mut world), "early update think act late");
}

#[test]
fn a_restore_or_a_load_neither_repeats_a_turn_nor_loses_one() {
    let mut world = World::default();
    step(&mut world);
    world.resources.game = Game { screen: Screen::Shop, paused: true, broke: false };
    let before = (world.snapshot(), world.save().unwrap());
    world.start_recording().unwrap();
    let turning = step(&mut world);
    let (after, recording) = ((world.snapshot(), world.save().unwrap()), world.finish_recording().unwrap());
    for ((snapshot, save), expected) in [(before, turning.as_str()), (after, "early update act late")] {
        let mut loaded = World::default();
        loaded.load(&save).unwrap();
        world.restore(&snapshot);
        assert_eq!([step(&mut world), step(&mut loaded)], [expected; 2]);
    }
    let mut replayed = World::default();
    replayed.replay(&recording).unwrap();
    assert_eq!(replayed.resources.diary.join(" "), turning);
}

#[test]
fn a_panic_in_an_exit_stage_leaves_the_enter_stage_due() {
    let mut world = World::default();
    step(&mut world);
    world.resources.game.screen = Screen::Shop;
    world.resources.diary.push("trip".into());
    assert!(catch_unwind(AssertUnwindSafe(|| world.tick())).is_err());
    assert_eq!(step(&mut world), "open_shop early update think browse act late");
}
