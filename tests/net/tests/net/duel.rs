//! The duel's systems.

mod ecs {
    ecsgen_runtime::include_schema!("duel");
}

pub use ecs::*;

pub type Network = crate::network::Network<Schema>;

pub fn forget(_: &mut forget::Context) {}

pub fn join(cx: &mut join::Context) {
    for join in cx.join.iter() {
        // No client gets this, so it cannot have the server's handles by counting.
        cx.commands.spawn(Spark::default());
        cx.commands.spawn(Avatar { player: Player(join.0), ..Avatar::default() });
    }
}

#[inline(always)]
pub fn steer(e: steer::Row, cx: &mut steer::Context) {
    for steer in cx.steer.iter().filter(|it| it.sender == e.player.0) {
        e.pace.0 = steer.value;
        e.reload.start_steps(4);
    }
}

#[inline(always)]
pub fn walk(e: walk::Row, _: &mut walk::Context) {
    e.position.x += e.pace.0;
}

#[inline(always)]
pub fn aim(e: aim::Row, cx: &mut aim::Context) {
    e.spread.0 = cx.rng.u32();
    cx.visits.push(e.entity());
}

pub fn count(cx: &mut count::Context) {
    cx.rounds.0 += 1;
}

pub fn echo(cx: &mut echo::Context) {
    for _ in cx.steer.iter() {
        cx.echoes.0 += 1;
        cx.commands.spawn(Spark { age: Age(0), fade: Fade(ecsgen_runtime::Timer::steps(3)) });
    }
}

#[inline(always)]
pub fn fire(e: fire::Row, _: &mut fire::Context) {
    e.shots.0 += 1;
}

#[inline(always)]
pub fn fade(e: fade::Row, _: &mut fade::Context) {
    e.age.0 += 1;
}
