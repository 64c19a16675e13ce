//! Claims, groups, cascades and observers that despawn.

pub mod ecs {
    ecsgen_runtime::include_schema!("hive");
}

use ecs::*;

#[inline(always)]
pub fn age(e: age::Row, _: &mut age::Context) {
    e.age.0 += 1;
}

pub fn hatch(e: hatch::Row, cx: &mut hatch::Context) {
    let bee = cx.commands.spawn(Bee::default());
    cx.commands.link(bee, Serves, e.id());
}

pub fn repel(e: repel::Row, cx: &mut repel::Context) {
    cx.commands.despawn(e.entity());
}

pub fn drop_out(e: drop_out::Row, cx: &mut drop_out::Context) {
    cx.commands.despawn(e.entity());
}

/// Queen 0v1, bees 1v1 and 2v1, and cell 3v1.
pub fn hive() -> (World, [Entity; 2]) {
    let mut world = World::default();
    world.spawn(Queen::default());
    let bees = [(); 2].map(|()| world.spawn(Bee::default()).entity());
    world.spawn(Cell::default());
    (world, bees)
}
