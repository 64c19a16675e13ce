//! A small game with something of every kind.

pub mod ecs {
    ecsgen_runtime::include_schema!("farm");
}

use ecs::*;

/// The step in which the gate closes.
pub const CLOSING: u64 = 5;

pub struct Farm {
    pub world: World,
    /// The first is sick, and follows the dog.
    pub sheep: [Entity; 3],
    pub dog: Entity,
}

pub fn farm() -> Farm {
    let mut world = World::default();
    let sheep = [0, 1, 3].map(|wool| {
        let health = Health { current: 10.0, max: 10.0 };
        world.spawn(Sheep { health, wool: Wool(wool), ..Sheep::default() }).entity()
    });
    let dog = world.spawn(Dog::default()).entity();
    world.insert(sheep[0], Sick(1)).unwrap();
    world.link(sheep[0], Follows { pace: 1.0 }, dog).unwrap();
    world.resources.day.is_open = true;
    Farm { world, sheep, dog }
}

pub fn run(world: &mut World, steps: u64) {
    (0..steps).for_each(|_| world.tick());
}

#[inline(always)]
pub fn walk(e: walk::Row, cx: &mut walk::Context) {
    e.position.x += cx.whistle.0;
}

#[inline(always)]
pub fn grow(e: grow::Row, _: &mut grow::Context) {
    e.wool.0 = e.wool.0.saturating_add(1);
}

pub fn suffer(e: suffer::Row, cx: &mut suffer::Context) {
    e.health.current -= e.sick.0 as f32;
    cx.bleat.send(Bleat { from: e.entity() });
}

pub fn breed(cx: &mut breed::Context) {
    cx.commands.spawn(Dog { position: Position(glam::vec2(0.0, cx.rng.f32())) });
    if let Some(stray) = cx.stray.0 {
        cx.commands.despawn(stray);
    }
}

pub fn roll_call(world: &mut World) {
    world.resources.day.roll = world.len() as u32;
}

pub fn close_gate(cx: &mut close_gate::Context) {
    cx.day.is_open = cx.time.step != CLOSING;
}

#[inline(always)]
pub fn shear(mut e: shear::Row, _: &mut shear::Context) {
    if e.wool.0 == 7 {
        e.move_to(Coat::Shorn);
        e.move_to(Mood::Scared);
    }
}

pub fn count_dusks(cx: &mut count_dusks::Context) {
    cx.day.dusks += 1;
}

pub fn see_health(_: see_health::Row, cx: &mut see_health::Context) {
    cx.seen.health += 1;
}

pub fn see_papers(_: see_papers::Row, cx: &mut see_papers::Context) {
    cx.seen.papers += 1;
}

#[inline(always)]
pub fn see_paces(_: see_paces::Pair, cx: &mut see_paces::Context) {
    cx.seen.paces += 1;
}

pub fn listen(cx: &mut listen::Context) {
    cx.seen.bleats += cx.bleat.len() as u32;
}

pub fn take_fright(e: take_fright::Row, cx: &mut take_fright::Context) {
    cx.seen.scares += 1;
    cx.commands.insert(e.entity(), Sick(0));
}
