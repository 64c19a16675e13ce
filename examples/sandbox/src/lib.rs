//! Two block worlds, joined by portals, whose creatures and items come from prefab files.
#![forbid(unsafe_code)]

mod prefabs;
mod systems;
mod terrain;

/// The world that `schemas/sandbox.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("sandbox");
}

use std::error::Error;

use ecs::*;
use ecsgen_runtime::Rng;
pub use prefabs::Prefabs;

/// The reason for which loot is added.
pub const LOOTED: Reason = Reason::Custom(0);
const COPIES_OF_EACH_CREATURE: usize = 20;
/// How much of the overworld, and of the underworld, is lava.
const LAVA_SHARES: [f32; 2] = [0.02, 0.15];

/// The two worlds, and the content that they share.
pub struct Sandbox {
    /// The overworld and the underworld.
    pub worlds: [World; 2],
    prefabs: Prefabs,
}

impl Sandbox {
    /// Lays out both worlds, and puts some of every creature in the overworld.
    pub fn new(seed: u64, prefabs: Prefabs) -> Result<Self, Box<dyn Error>> {
        let rng = &mut Rng::new(seed);
        let mut worlds = LAVA_SHARES.map(|lava| {
            let mut world = World::new(Resources { terrain: Terrain::random(lava, rng), ..Resources::default() });
            world.set_seed(rng.u64());
            world
        });
        for name in prefabs.creatures() {
            for _ in 0..COPIES_OF_EACH_CREATURE {
                let position = Position { x: rng.range(0.0..terrain::SIDE), z: rng.range(0.0..terrain::SIDE) };
                worlds[0].add(prefabs.holder(name)?.with(position), Reason::Loaded)?;
            }
        }
        Ok(Self { worlds, prefabs })
    }

    /// Ticks both worlds, adds their loot, and sends through the portals whoever has stepped into one.
    pub fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        for world in &mut self.worlds {
            world.tick();
            for Dropped { prefab, x, z } in std::mem::take(&mut world.resources.drops.0) {
                world.add(self.prefabs.holder(&prefab)?.with(Position { x, z }), LOOTED)?;
            }
        }
        let [overworld, underworld] = &mut self.worlds;
        travel(overworld, underworld)?;
        travel(underworld, overworld)
    }
}

fn travel(from: &mut World, to: &mut World) -> Result<(), Box<dyn Error>> {
    let travellers: Vec<_> = from.query::<Travellers>().entities().collect();
    for traveller in travellers {
        let mut holder = from.take(traveller)?;
        holder.remove::<Departing>();
        to.add(holder, Reason::Transferred)?;
    }
    Ok(())
}
