//! Loads a save of one large `Vec<u8>` into a schema whose component has gained a field.

use super::{Outcome, kilobytes};
use crate::memory;

mod old {
    ecsgen_runtime::include_schema!("growth_old");
}

mod new {
    ecsgen_runtime::include_schema!("growth_new");
}

pub fn peak(bytes: usize) -> Outcome {
    let mut world = old::World::default();
    world.spawn(old::Map { terrain: old::Terrain { tiles: (0..bytes).map(|i| i as u8).collect() } });
    let (save, mut world) = (world.save()?, new::World::default());
    let (peak, report) = memory::peak(|| world.load(&save));
    report?;
    assert_eq!(world.each::<new::Terrain>().map(|(_, terrain)| terrain.tiles.len()).sum::<usize>(), bytes);
    Ok(kilobytes(peak))
}

/// The growth is linear even if each byte becomes a large value, so this shows the factor.
pub fn peak_per_byte(bytes: usize) -> Outcome {
    Ok(peak(bytes)? / kilobytes(bytes))
}
