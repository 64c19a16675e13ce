use crate::workloads::bullets as game;
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("bullets");
}

#[inline(always)]
pub fn fly(e: fly::Row, _: &mut fly::Context) {
    game::fly(&mut e.position.0, &mut e.velocity.0);
}

#[inline(always)]
pub fn hit(mut e: hit::Pair, _: &mut hit::Context) {
    e.target.health.0 -= e.source.damage.0;
    e.source.despawn();
}

#[inline(always)]
pub fn die(mut e: die::Row, _: &mut die::Context) {
    if e.health.0 <= 0 {
        e.despawn();
    }
}

pub fn replace(cx: &mut replace::Context) {
    for (p, v, damage) in game::replacements(&mut cx.spawned.bullets, cx.bullets.len()).map(game::bullet) {
        cx.commands.spawn(Bullet { position: Position(p.0), velocity: Velocity(v.0), damage: Damage(damage.0) });
    }
    for (p, v, health) in game::replacements(&mut cx.spawned.enemies, cx.enemies.len()).map(game::enemy) {
        cx.commands.spawn(Enemy { position: Position(p.0), velocity: Velocity(v.0), health: Health(health.0) });
    }
}

pub struct Engine(World);

impl game::Bullets for Engine {
    fn new() -> Self {
        Self(World::default())
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn state(&mut self) -> (game::Spawned, Vec<(Vec2, i32)>) {
        let (world, mut all) = (&self.0, Vec::new());
        all.extend(world.each::<Damage>().map(|(e, damage)| (world.get::<Position>(e).unwrap().0, damage.0)));
        all.extend(world.each::<Health>().map(|(e, health)| (world.get::<Position>(e).unwrap().0, health.0)));
        let Spawned { bullets, enemies } = world.resources.spawned;
        (game::Spawned { bullets, enemies }, all)
    }
}
