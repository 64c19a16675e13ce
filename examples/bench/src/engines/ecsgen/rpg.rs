use crate::rng::Digest;
use crate::workloads::rpg::{self as game, Kind, Rpg};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("rpg");
}

#[inline(always)]
pub fn chase(e: chase::Row, _: &mut chase::Context) {
    if let Some(target) = e.target_position {
        game::chase(e.position.0, target.0, &mut e.velocity.0, &mut e.distance.0);
    }
}

#[inline(always)]
pub fn wander(e: wander::Row, cx: &mut wander::Context) {
    game::wander(e.serial.0, cx.time.step as u32, &mut e.velocity.0);
}

#[inline(always)]
pub fn walk(e: walk::Row, _: &mut walk::Context) {
    game::walk(&mut e.position.0, e.velocity.0, e.haste.is_some());
}

#[inline(always)]
pub fn attack(e: attack::Row, cx: &mut attack::Context) {
    if game::strikes(&mut e.cooldown.0, e.distance.0)
        && let Some(mut victim) = cx.victims.get_mut(e.target.0)
    {
        victim.health.0 -= game::DAMAGE;
    }
}

#[inline(always)]
pub fn heal(e: heal::Row, _: &mut heal::Context) {
    game::heal(&mut e.health.0);
}

#[inline(always)]
pub fn tire(e: tire::Row, _: &mut tire::Context) {
    game::tire(&mut e.stamina.0, e.velocity.0);
}

#[inline(always)]
pub fn meditate(e: meditate::Row, _: &mut meditate::Context) {
    game::meditate(&mut e.mana.0);
}

#[inline(always)]
pub fn suffer(e: suffer::Row, cx: &mut suffer::Context) {
    game::suffer(&mut e.health.0);
    if game::wears_off(&mut e.poison.0) {
        cx.commands.remove::<Poison>(e.entity());
    }
}

#[inline(always)]
pub fn slow_down(e: slow_down::Row, cx: &mut slow_down::Context) {
    if game::wears_off(&mut e.haste.0) {
        cx.commands.remove::<Haste>(e.entity());
    }
}

#[inline(always)]
pub fn afflict(e: afflict::Row, cx: &mut afflict::Context) {
    if game::catches_poison(e.serial.0, cx.time.step as u32) {
        cx.commands.insert(e.entity(), Poison(game::DURATION));
    }
    if game::gains_haste(e.serial.0, cx.time.step as u32) {
        cx.commands.insert(e.entity(), Haste(game::DURATION));
    }
}

#[inline(always)]
pub fn fall(e: fall::Row, cx: &mut fall::Context) {
    if game::falls(&mut e.health.0) {
        cx.fell.send(Fell { serial: e.serial.0 });
    }
}

pub fn tally(cx: &mut tally::Context) {
    for fell in cx.fell {
        game::score(&mut cx.score.0, fell.serial);
    }
}

fn spawn(world: &mut World, serial: u32, target: Option<Entity>) -> Entity {
    let (_, position, velocity, health, ..) = game::unit(serial);
    let kind = Kind::of(serial);
    let (serial, position, velocity) = (Serial(serial), Position(position.0), Velocity(velocity.0));
    let (health, cooldown, distance) = (Health(health.0), Cooldown(0), Distance(0.0));
    let (stamina, mana) = (Stamina(0.0), Mana(0.0));
    macro_rules! fighter {
        ($A:ident $(, $extra:ident)*) => {{
            let target = Target(target.unwrap());
            world.spawn($A { serial, position, velocity, health, target, cooldown, distance $(, $extra)* }).entity()
        }};
    }
    match kind {
        Kind::Warrior => fighter!(Warrior, stamina),
        Kind::Paladin => fighter!(Paladin, stamina, mana),
        Kind::Mage => fighter!(Mage, mana),
        Kind::Monster => fighter!(Monster),
        Kind::Villager => world.spawn(Villager { serial, position, velocity, health, stamina }).entity(),
        Kind::Critter => world.spawn(Critter { serial, position, velocity, health }).entity(),
    }
}

pub struct Engine(World);

impl Rpg for Engine {
    fn new() -> Self {
        let (mut world, mut units) = (World::default(), Vec::new());
        for serial in 0..game::COUNT {
            units.push(spawn(&mut world, serial, units.first().copied()));
        }
        for (fighter, target) in game::targets() {
            world.set(units[fighter], Target(units[target])).unwrap();
        }
        Self(world)
    }
    fn tick(&mut self, _: u32) {
        self.0.tick();
    }
    fn state(&mut self) -> (u64, Digest) {
        let (world, mut digest) = (&self.0, Digest::default());
        for (e, serial) in world.each::<Serial>() {
            let (position, health) = (world.get::<Position>(e).unwrap(), world.get::<Health>(e).unwrap());
            let poison = world.get::<Poison>(e).map_or(0, |poison| poison.0);
            let haste = world.get::<Haste>(e).map_or(0, |haste| haste.0);
            game::digest(&mut digest, serial.0, position.0, health.0, poison, haste);
        }
        world.each::<Stamina>().for_each(|(_, stamina)| digest.add(1, &[stamina.0]));
        world.each::<Mana>().for_each(|(_, mana)| digest.add(2, &[mana.0]));
        (world.resources.score.0, digest)
    }
}
