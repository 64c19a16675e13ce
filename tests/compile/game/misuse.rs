// Each line that ends in a comment must be refused with that text, and no other line may be.
pub mod ecs;

use ecs::*;

pub fn reach(mut e: reach::Row, cx: &mut reach::Context) {
    let tree = cx.commands.spawn(Tree::default());
    cx.commands.link(e.id(), Marks(e.health.0 + cx.score.0), tree);
    e.move_to(Work::Busy);

    _ = e.speed; // no field `speed`
    _ = cx.secret; // no field `secret`
    _ = cx.names; // no field `names`
    _ = cx.knows; // no field `knows`
    _ = cx.removed; // no field `removed`
    cx.howl.send(Howl); // no method named `send`
    cx.trees.iter_mut(); // no method named `iter_mut`
    cx.marks.payload_mut(e.id()); // no method named `payload_mut`
    cx.commands.spawn(Wolf::default()); // found `Wolf`
    cx.commands.convert::<Wolf>(tree); // this system may not create a
    cx.commands.link(tree, Marks(0), tree); // cannot be a source of
    cx.commands.link(e.id(), Marks(0), e.id()); // cannot be a target of
    e.move_to(Growth::Old); // found `Growth`
}

pub fn overwrite(e: overwrite::Row, cx: &mut overwrite::Context) {
    e.health.0 = 1; // cannot assign
    cx.score.0 = 1; // cannot assign
    cx.marks.payload(e.entity()).unwrap().0 = 1; // cannot assign
}

pub fn alias(cx: &mut alias::Context) {
    let first = cx.names.nth_mut(0);
    let again = cx.names.nth_mut(0); // more than once
    drop((first, again));
}

pub fn outside(world: &mut World, wolf: Id<Wolf>, tree: Id<Tree>) {
    world.spawn(Tree::default().in_state(Work::Busy)); // found `Work`
    _ = world.link(tree, Marks(0), tree); // cannot be a source of
    world.target::<Knows>(wolf); // is many-to-many
    world.query::<Names>(); // use `query_mut`
    world.snapshot(); // snapshot
}

pub fn dangle(world: &mut World, wolf: Id<Wolf>) {
    let name = world.get::<Name>(wolf);
    world.clear(); // also borrowed as immutable
    drop(name);
}

pub fn cheat(world: &mut World) {
    world.resources.costs.0.clear(); // cannot borrow data in dereference of
}
