use crate::workloads::shooter::{self as game, Shooter};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("shooter");
}

#[inline(always)]
pub fn weave(e: weave::Row, _: &mut weave::Context) {
    game::weave(&mut e.velocity.0, e.position.0, e.lane.0);
}

#[inline(always)]
pub fn flee(e: flee::Row, _: &mut flee::Context) {
    game::flee(&mut e.velocity.0);
}

#[inline(always)]
pub fn fly(e: fly::Row, _: &mut fly::Context) {
    e.position.0 += e.velocity.0;
}

#[inline(always)]
pub fn follow(e: follow::Pair, _: &mut follow::Context) {
    e.source.position.0 = e.target.position.0 + e.source.offset.0;
}

#[inline(always)]
pub fn strike(mut e: strike::Row, cx: &mut strike::Context) {
    if game::touches(e.position.0, cx.player.0) {
        cx.score.damage += e.damage.0;
        e.despawn();
    } else if game::outside(e.position.0) {
        e.despawn();
    }
}

#[inline(always)]
pub fn collect(mut e: collect::Row, cx: &mut collect::Context) {
    if game::touches(e.position.0, cx.player.0) {
        cx.score.worth += e.worth.0;
        e.despawn();
    } else if game::outside(e.position.0) {
        e.despawn();
    } else {
        game::attract(&mut e.velocity.0, e.position.0, cx.player.0);
    }
}

#[inline(always)]
pub fn fire(e: fire::Row, cx: &mut fire::Context) {
    if game::fires(&mut e.reload.0) {
        let (p, v, damage) = game::bullet(e.position.0, cx.player.0);
        cx.commands.spawn(Bullet { position: Position(p.0), velocity: Velocity(v.0), damage: Damage(damage.0) });
    }
}

#[inline(always)]
pub fn burn(e: burn::Row, cx: &mut burn::Context) {
    game::burn(&mut e.health.0, e.position.0, cx.player.0);
}

#[inline(always)]
pub fn take_fright(mut e: take_fright::Row, _: &mut take_fright::Context) {
    if game::afraid(e.health.0) {
        e.move_to(Stance::Fleeing);
    }
}

#[inline(always)]
pub fn sink(mut e: sink::Row, cx: &mut sink::Context) {
    if e.health.0 <= 0 {
        cx.sunk.send(Sunk { position: e.position.0 });
        e.despawn();
    } else if game::outside(e.position.0) {
        e.despawn();
    }
}

pub fn drop_loot(cx: &mut drop_loot::Context) {
    for sunk in cx.sunk {
        cx.score.kills += 1;
        for (p, v, worth) in game::loot(sunk.position) {
            cx.commands.spawn(Loot { position: Position(p.0), velocity: Velocity(v.0), worth: Worth(worth.0) });
        }
    }
}

pub fn launch(cx: &mut launch::Context) {
    for serial in game::launches(cx.time.step as u32) {
        let (p, v, health, lane, _) = game::ship(serial);
        let (position, velocity) = (Position(p.0), Velocity(v.0));
        let ship = cx.commands.spawn(Ship { position, velocity, health: Health(health.0), lane: Lane(lane.0) });
        for (p, offset, reload) in game::turrets(serial, p.0) {
            let turret = Turret { position: Position(p.0), offset: Offset(offset.0), reload: Reload(reload.0) };
            let turret = cx.commands.spawn(turret);
            cx.commands.link(turret, MountedOn, ship);
        }
    }
}

#[derive(Default)]
pub struct Engine(World);

impl Shooter for Engine {
    fn tick(&mut self, _: u32, player: Vec2) {
        self.0.resources.player.0 = player;
        self.0.tick();
    }
    fn state(&mut self) -> (game::Score, Vec<Vec2>) {
        let Score { damage, worth, kills } = self.0.resources.score;
        (game::Score { damage, worth, kills }, self.0.each::<Position>().map(|(_, p)| p.0).collect())
    }
}
