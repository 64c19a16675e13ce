//! A driver edits a few hundred of many units on each tick, and systems visit those alone.
#![forbid(unsafe_code)]

mod systems;

/// The world that `schemas/observed_tick.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("observed_tick");
}

use ecs::{Health, Id, Mana, Position, Unit, World};
use ecsgen_runtime::Error;

/// How many values of each of the three components a tick edits.
pub const EDITS: usize = 100;
/// With fewer units, the three cursors would overlap.
pub const MIN_UNITS: usize = 3 * EDITS;

/// A world, and the handles by which it is edited.
pub struct Driver {
    /// The world.
    pub world: World,
    units: Vec<Id<Unit>>,
    cursor: usize,
}

impl Driver {
    /// Spawns the units, which the first tick sees as changed.
    pub fn new(seed: u64, units: usize) -> Result<Self, Error> {
        let mut world = World::default();
        world.set_seed(seed);
        world.reserve::<Unit>(units)?;
        let mut rng = world.rng();
        let mut coordinate = || rng.range(0.0..1000.0);
        let units = world.spawn_batch((0..units).map(|_| Unit {
            position: Position { x: coordinate(), y: coordinate(), z: coordinate() },
            ..Unit::default()
        }));
        Ok(Self { world, units, cursor: 0 })
    }

    /// Edits positions, healths and manas at three cursors a third of the units apart, and then ticks.
    pub fn tick(&mut self) -> Result<(), Error> {
        let count = self.units.len();
        for offset in 0..EDITS.min(count) {
            let [moved, hurt, drained] =
                [0, 1, 2].map(|third| self.units[(self.cursor + offset + third * (count / 3)) % count]);
            self.world.modify(moved, |position: &mut Position| position.x += 1.0)?;
            self.world.modify(hurt, |health: &mut Health| health.0 -= 1)?;
            self.world.modify(drained, |mana: &mut Mana| mana.0 -= 1)?;
        }
        self.cursor += EDITS;
        self.world.tick();
        Ok(())
    }
}
