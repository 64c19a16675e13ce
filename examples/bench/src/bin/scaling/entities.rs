//! Time and memory per entity, from one to ten million. Linear growth shows as equal rows.

use std::time::Instant;

use crate::memory;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("scaling");
}

#[inline(always)]
pub fn advance(e: advance::Row, _: &mut advance::Context) {
    e.position.x += e.velocity.x;
    e.position.y += e.velocity.y;
    e.position.z += e.velocity.z;
}

fn nanos_each<T>(entities: usize, work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e9 / entities as f64, result)
}

pub fn run() -> Result<(), Box<dyn std::error::Error>> {
    println!("per entity   bytes beyond components   spawn ns   tick ns   save ns   load ns   clear ns");
    for n in [1_000_000, 2_000_000, 5_000_000, 10_000_000] {
        let before = memory::allocated();
        let mut world = World::default();
        world.reserve::<Particle>(n)?;
        let (spawn, ()) = nanos_each(n, || (0..n).for_each(|_| _ = world.spawn(Particle::default())));
        let (tick, ()) = nanos_each(n * 10, || (0..10).for_each(|_| world.tick()));
        let bytes = (memory::allocated() - before) as f64 / n as f64 - size_of::<Particle>() as f64;
        let (save, saved) = nanos_each(n, || world.save());
        let saved = saved?;
        let (load, loaded) = nanos_each(n, || world.load(&saved));
        loaded?;
        let (clear, ()) = nanos_each(n, || world.clear());
        println!("{n:>10} {bytes:>25.2} {spawn:>10.1} {tick:>9.2} {save:>9.1} {load:>9.1} {clear:>10.1}");
    }
    Ok(())
}
