//! The systems of the creeps and of the fight.

use glam::Vec2;

use crate::ecs::*;

const TICKS_BETWEEN_CREEPS: u32 = 30;
const TICKS_BETWEEN_WAVES: u32 = 420;
const SLOWED_SPEED: f32 = 0.5;
const RANGE: f32 = 3.0;
const RELOAD_SECONDS: f32 = 2.0 / 3.0;
const PROJECTILE_SPEED: f32 = 8.0;
const BURN_PER_SECOND: f32 = 4.0;
const BOUNTY: u32 = 5;
const BAR_OFFSET: Vec2 = Vec2::new(0.0, -0.45);

pub fn send_waves(cx: &mut send_waves::Context) {
    let waves = &mut *cx.waves;
    if waves.countdown > 0 {
        waves.countdown -= 1;
        return;
    }
    if waves.waiting == 0 {
        waves.number += 1;
        waves.waiting = 4 + 2 * waves.number;
    }
    waves.waiting -= 1;
    waves.sent += 1;
    waves.countdown = if waves.waiting == 0 { TICKS_BETWEEN_WAVES } else { TICKS_BETWEEN_CREEPS };

    let position = Position(cx.road.at(0.0).unwrap_or_default());
    let max = 23.0 + waves.number as f32 * waves.number as f32;
    let (speed, health) = (Speed(cx.rng.range(1.5..2.5)), Health { current: max, max });
    let creep = cx.commands.spawn(Creep { position, speed, health, ..Creep::default() });
    let bar = HealthBar { position: Position(position.0 + BAR_OFFSET), ..HealthBar::default() };
    cx.commands.spawn(bar.linked(ChildOf, creep));
}

pub fn march(mut e: march::Row, cx: &mut march::Context) {
    e.progress.0 += e.speed.0 * e.slow.map_or(1.0, |_| SLOWED_SPEED) * cx.time.delta;
    if let Some(position) = cx.road.at(e.progress.0) {
        e.position.0 = position;
    } else {
        cx.game.escapes += 1;
        cx.game.lives = cx.game.lives.saturating_sub(1);
        if cx.game.lives == 0 {
            cx.game.screen = Screen::GameOver;
        }
        cx.sound.send(Sound(Sample::Alarm));
        e.despawn();
    }
}

#[inline(always)]
pub fn burn_out(mut e: burn_out::Row, _: &mut burn_out::Context) {
    e.move_to(Fire::Unlit);
}

#[inline(always)]
pub fn thaw(mut e: thaw::Row, _: &mut thaw::Context) {
    e.move_to(Chill::Warm);
}

/// Aims at the creep in range that has come the farthest.
pub fn shoot(e: shoot::Row, cx: &mut shoot::Context) {
    if e.reload.is_running(cx.time) {
        return;
    }
    let in_range = cx.creeps.within(e.position, RANGE);
    if let Some(creep) = in_range.max_by(|a, b| a.progress.total_cmp(&b.progress)) {
        let projectile = Projectile { position: *e.position, warhead: Warhead(e.weapon.ammo) };
        cx.commands.spawn(projectile.linked(Homing, creep.id()));
        e.reload.start(RELOAD_SECONDS);
    }
}

#[inline(always)]
pub fn home_in(e: home_in::Pair, cx: &mut home_in::Context) {
    let (mut projectile, creep, step) = (e.source, e.target, PROJECTILE_SPEED * cx.time.delta);
    if projectile.position.distance(creep.position.0) > step {
        projectile.position.0 = projectile.position.move_towards(creep.position.0, step);
        return;
    }
    creep.health.current -= if projectile.warhead.0 == Ammo::Arrow { 8.0 } else { 2.0 };
    // Giving the value renews an effect that the creep already has.
    match projectile.warhead.0 {
        Ammo::Arrow => {}
        Ammo::Frost => cx.commands.move_to(creep.id(), chill::Slowed { slow: Slow::default() }),
        Ammo::Flame => cx.commands.move_to(creep.id(), fire::Burning { burn: Burn::default() }),
    }
    projectile.despawn();
}

pub fn catch_fire(_: catch_fire::Row, cx: &mut catch_fire::Context) {
    cx.sound.send(Sound(Sample::Crackle));
}

#[inline(always)]
pub fn burn(e: burn::Row, cx: &mut burn::Context) {
    e.health.current -= BURN_PER_SECOND * cx.time.delta;
}

#[inline(always)]
pub fn follow_creep(e: follow_creep::Pair, _: &mut follow_creep::Context) {
    e.source.position.0 = e.target.position.0 + BAR_OFFSET;
    e.source.fill.0 = (e.target.health.current / e.target.health.max).max(0.0);
}

pub fn die(e: die::Row, cx: &mut die::Context) {
    if e.health.current <= 0.0 {
        cx.game.kills += 1;
        cx.game.gold += BOUNTY;
        cx.sound.send(Sound(Sample::Coins));
        // A conversion is no despawn, so it does not cascade to the bar.
        cx.child_of.sources(e.entity()).for_each(|bar| cx.commands.despawn(bar));
        cx.commands.convert::<Corpse>(e.entity());
    }
}

#[inline(always)]
pub fn fizzle(mut e: fizzle::Row, _: &mut fizzle::Context) {
    e.despawn();
}

#[inline(always)]
pub fn rot(mut e: rot::Row, _: &mut rot::Context) {
    e.despawn();
}
