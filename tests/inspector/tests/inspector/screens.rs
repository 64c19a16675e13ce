//! Stepping by system through a change of screens.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("screens");
}

pub fn leave_title(cx: &mut leave_title::Context) {
    assert!(!std::mem::take(&mut cx.game.is_faulty), "a bug in the game");
}

pub fn start_level(cx: &mut start_level::Context) {
    cx.game.levels += 1;
}

#[test]
fn a_panic_in_an_exit_stage_leaves_the_enter_stage_due() {
    let mut world = World::default();
    world.tick();
    world.resources.game = Game { is_playing: true, is_faulty: true, levels: 0 };
    assert!(catch_unwind(AssertUnwindSafe(|| while world.step_system().is_some() {})).is_err());
    assert_eq!(world.resources.game.levels, 0);
    world.tick();
    assert_eq!(world.resources.game.levels, 1);
}
