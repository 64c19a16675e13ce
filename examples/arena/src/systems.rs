//! The game. Nothing here knows of the network but `sender`.

use glam::Vec2;

use crate::ecs::*;
use crate::{SIZE, somewhere};

const SPEED: f32 = 14.0;

pub fn admit(cx: &mut admit::Context) {
    for left in cx.left.iter().filter(|left| left.0 != 0) {
        cx.players.iter().filter(|it| it.player.0 == left.0).for_each(|it| cx.commands.despawn(it.entity()));
    }
    for joined in cx.joined.iter() {
        let position = somewhere(&mut cx.rng);
        cx.commands.spawn(Runner { player: Player(joined.0), position, ..Runner::default() });
    }
}

#[inline(always)]
pub fn steer(e: steer::Row, cx: &mut steer::Context) {
    for input in cx.steer.iter().filter(|input| input.sender == e.player.0) {
        // A client may send any vector.
        e.heading.0 = input.value.normalize_or_zero();
    }
}

#[inline(always)]
pub fn think(e: think::Row, cx: &mut think::Context) {
    if let Some(coin) = cx.coins.nearest(*e.position) {
        e.heading.0 = (coin.position.0 - e.position.0).normalize_or_zero() * 0.6;
    }
}

#[inline(always)]
pub fn advance(e: advance::Row, cx: &mut advance::Context) {
    e.position.0 = (e.position.0 + e.heading.0 * SPEED * cx.time.delta).clamp(Vec2::ZERO, Vec2::splat(SIZE));
}

#[inline(always)]
pub fn collect(e: collect::Pair, cx: &mut collect::Context) {
    e.target.score.0 += 1;
    cx.record.0 = cx.record.0.max(e.target.score.0);
    cx.collected.send(Collected(e.target.entity()));
    *e.source.position = somewhere(&mut cx.rng);
    cx.commands.skip_blending(e.source.entity());
}
