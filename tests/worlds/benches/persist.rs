//! Times snapshots against a `memcpy` of the same bytes, and saves at several sizes.

use std::hint::black_box;
use std::time::{Duration, Instant};

mod ecs {
    ecsgen_runtime::include_schema!("swarm");
}

/// The components, the handle's slot and the row's index.
const BYTES_PER_ENTITY: usize = 28 + 8 + 4;

fn best<T>(mut work: impl FnMut() -> T) -> String {
    let times = (0..15).map(|_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    });
    format!("{:.3} ms", times.min().unwrap_or(Duration::ZERO).as_secs_f64() * 1e3)
}

fn main() {
    println!("| Entities | `memcpy` | `snapshot_into` | `restore` | `checksum` | `save` | `load` | File |");
    println!("|---|---|---|---|---|---|---|---|");
    for entities in [10_000, 100_000, 1_000_000] {
        let mut world = ecs::World::default();
        world.spawn_batch((0..entities).map(|_| ecs::Bee::default()));
        let (from, mut to) = (vec![1_u8; entities * BYTES_PER_ENTITY], vec![2_u8; entities * BYTES_PER_ENTITY]);
        let (mut snapshot, save) = (world.snapshot(), world.save().expect("plain data"));
        let times = [
            best(|| black_box(&mut to).copy_from_slice(&from)),
            best(|| world.snapshot_into(&mut snapshot)),
            best(|| world.restore(&snapshot)),
            best(|| world.checksum()),
            best(|| world.save()),
            best(|| world.load(&save).expect("its own save")),
        ];
        println!("| {entities} | {} | {:.1} MB |", times.join(" | "), save.len() as f64 / 1e6);
    }
}
