use crate::ecs::*;

const WALL: f32 = 10.0;

#[inline(always)]
pub fn advance<W: Host>(e: advance::Row<W>, cx: &mut advance::Context<W>) {
    e.position.0 += e.velocity.0 + cx.wind.0;
}

pub fn stop<W: Host>(mut e: stop::Row<W>, cx: &mut stop::Context<W>) {
    if e.position.x >= WALL {
        e.move_to(motion::Resting { bounce: Bounce(e.position.x as u32) });
        cx.crash.send(Crash(e.id()));
        cx.commands.spawn(Spark { position: *e.position }.linked(Touched, e.id()));
    }
}

pub fn count_moves<W: Host>(_: count_moves::Row<W>, cx: &mut count_moves::Context<W>) {
    cx.census.moved += 1;
}

pub fn count_bodies<W: Host>(world: &mut World<W>) {
    world.module_resource_mut::<Census>().bodies = world.count::<Body>() as u32;
    world.module_resource_mut::<Log>().0.0.push("count_bodies");
}
