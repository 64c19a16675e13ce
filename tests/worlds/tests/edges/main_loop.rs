//! The systems of `main_loop.toml`.

use std::time::Duration;

pub use ecs::*;
use serde::{Deserialize, Serialize};

mod ecs {
    ecsgen_runtime::include_schema!("main_loop");
}

/// It is not `Clone`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unique(pub u32);

pub fn copy(from: &Unique) -> Unique {
    Unique(from.0)
}

pub fn copy_solver(from: &Solver) -> Solver {
    Solver(copy(from))
}

/// A frame that is this many tenths of a step long.
pub fn frame(world: &mut World, tenths: u64) -> u32 {
    world.update(Duration::from_millis(tenths * 10))
}

/// A step with this key pressed.
pub fn press(world: &mut World, key: u8) {
    world.send(Press(key));
    world.tick();
}

pub fn poll(cx: &mut poll::Context) {
    for key in cx.keyboard.drain(..) {
        cx.press.send(Press(key));
        cx.packet.send(Unique(key.into()));
    }
}

pub fn play(cx: &mut play::Context) {
    cx.solver.0.0 += 1;
    for &Press(key) in cx.press {
        cx.score.pressed.push((cx.time.step, key));
        cx.sound.send(Sound(key));
    }
}

pub fn tally(cx: &mut tally::Context) {
    cx.score.slowly += cx.press.len() as u32;
    cx.score.echoes += cx.sound.len() as u32;
    cx.score.wrecks += cx.removed.hull.iter().map(|removed| removed.value.0).sum::<u32>();
}

/// A ball rolls by 10 a step, unless it warps: by its row to a positive place, and by command to a negative one.
pub fn roll(mut e: roll::Row, cx: &mut roll::Context) {
    e.position.0 = if e.warp.0 == 0.0 { e.position.0 + 10.0 } else { e.warp.0 };
    if e.warp.0 > 0.0 {
        e.move_to(Side::Far);
        e.skip_blending();
    } else if e.warp.0 < 0.0 {
        cx.commands.skip_blending(e.entity());
    }
}

/// A trap that warps nowhere kills.
pub fn spring(mut e: spring::Pair, _: &mut spring::Context) {
    if e.target.warp.0 == 0.0 {
        e.source.despawn();
    } else {
        e.source.position.0 = e.target.warp.0;
        e.source.skip_blending();
    }
}

pub fn make_bodies(e: make_bodies::Row, cx: &mut make_bodies::Context) {
    cx.engine.insert(e.entity());
}

pub fn drop_bodies(cx: &mut drop_bodies::Context) {
    cx.removed.crate_.iter().for_each(|gone| _ = cx.engine.remove(&gone.entity));
}

pub fn mend(cx: &mut mend::Context) {
    cx.restored.vanished().iter().for_each(|entity| _ = cx.engine.remove(entity));
    cx.engine.extend(cx.restored.returned());
}
