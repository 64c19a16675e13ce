//! Two systems in the `flight` module, and the same two in the game: a vector loop, and look-ups with commands.

use std::hint::black_box;

use crate::harness::Suite;
use in_game::*;

mod in_game {
    ecsgen_runtime::include_schema!("module_in_game");
}

mod hosted {
    ecsgen_runtime::include_schema!("module");
}

#[inline(always)]
pub fn fly(mut e: fly::Row, cx: &mut fly::Context) {
    let distance = (e.position.x * e.position.x + e.position.y * e.position.y).sqrt();
    if distance > 1.0 {
        e.velocity.x -= e.position.x / distance * cx.time.delta;
        e.velocity.y -= e.position.y / distance * cx.time.delta;
    }
    e.position.x += e.velocity.x * cx.time.delta;
    e.position.y += e.velocity.y * cx.time.delta;
    if distance > 1000.0 {
        e.despawn();
    }
}

#[inline(always)]
pub fn follow(e: follow::Row, cx: &mut follow::Context) {
    let leader = e.leader.0.and_then(|leader| cx.fliers.get(leader));
    match (leader.is_some_and(|leader| leader.position.x - e.position.x > 40.0), e.lagging) {
        (true, false) => cx.commands.insert(e.entity(), Lagging),
        (false, true) => cx.commands.remove::<Lagging>(e.entity()),
        _ => {}
    }
}

macro_rules! add {
    ($suite:ident, $label:literal, $ecs:ident) => {
        $suite.add("module/10k".into(), $label, || {
            let (mut world, mut leader) = ($ecs::World::default(), None);
            for serial in 0..10_000 {
                let position = $ecs::Position { x: (serial * 37 % 100) as f32, y: (serial / 100) as f32 };
                let bird = $ecs::Bird { position, leader: $ecs::Leader(leader), ..Default::default() };
                leader = Some(world.spawn(bird).entity());
            }
            move |clock| {
                clock.time("", 2000, || black_box(&mut world).tick());
                clock.time("look-ups", 200, || black_box(&mut world).run_stage($ecs::Stage::Follow));
                let weigh = |(bird, position): (Entity, ecsgen_runtime::Copied<$ecs::Position>)| {
                    u64::from(position.x.to_bits()) + u64::from(world.has::<$ecs::Lagging>(bird))
                };
                world.each::<$ecs::Position>().map(weigh).sum()
            }
        })
    };
}

pub fn register(suite: &mut Suite) {
    add!(suite, "ecsgen", hosted);
    add!(suite, "ecsgen:in_game", in_game);
}
