//! A snapshot into a warm buffer, against a `memcpy` of as many bytes.

use std::hint::black_box;

use crate::harness::Suite;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("snapshot");
}

/// The components, the slot of the handle, and the row's note of its entity.
const BYTES_PER_ENTITY: usize = size_of::<Particle>() + 8 + 4;

pub fn register(suite: &mut Suite) {
    for (case, n, ops) in [("snapshot/10k", 10_000, 200), ("snapshot/1M", 1_000_000, 3)] {
        suite.add(case.into(), "plain", move || {
            let (state, mut copy) = (vec![1_u8; n * BYTES_PER_ENTITY], vec![0; n * BYTES_PER_ENTITY]);
            move |clock| {
                clock.time("", ops, || black_box(&mut copy).copy_from_slice(black_box(&state)));
                copy.iter().map(|&byte| u64::from(byte)).sum::<u64>() / BYTES_PER_ENTITY as u64
            }
        });
        suite.add(case.into(), "ecsgen", move || {
            let mut world = World::default();
            let mut snapshot = world.snapshot();
            world.spawn_batch((0..n).map(|_| Particle::default()));
            move |clock| {
                clock.time("", ops, || black_box(&world).snapshot_into(black_box(&mut snapshot)));
                let mut restored = World::default();
                restored.restore(&snapshot);
                restored.len() as u64
            }
        });
    }
}
