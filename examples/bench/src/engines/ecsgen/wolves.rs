use crate::rng::Digest;
use crate::workloads::wolves::{Fate, Meadow, WOLF_MEAL, Wolves, add_animal};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("wolves");
}

#[inline(always)]
pub fn graze(mut e: graze::Row, cx: &mut graze::Context) {
    match cx.land.0.graze(&mut e.tile.0, &mut e.energy.0) {
        Fate::Lives => {}
        Fate::Dies => e.despawn(),
        Fate::Breeds => _ = cx.commands.spawn(Sheep { tile: *e.tile, energy: *e.energy }),
    }
}

#[inline(always)]
pub fn hunt(mut e: hunt::Row, cx: &mut hunt::Context) {
    cx.land.0.walk(&mut e.tile.0, &mut e.energy.0);
    // A sheep that has been eaten stays until the flush, with no energy.
    if let Some(mut sheep) = cx.prey.with_key_mut(*e.tile).find(|sheep| sheep.energy.0 > 0.0) {
        sheep.energy.0 = 0.0;
        cx.commands.despawn(sheep.entity());
        e.energy.0 += WOLF_MEAL;
    }
    match cx.land.0.wolf_fate(&mut e.energy.0) {
        Fate::Lives => {}
        Fate::Dies => e.despawn(),
        Fate::Breeds => _ = cx.commands.spawn(Wolf { tile: *e.tile, energy: *e.energy }),
    }
}

pub fn grow(cx: &mut grow::Context) {
    cx.land.0.grow();
}

pub struct Engine(World);

impl Wolves for Engine {
    fn new(meadow: Meadow) -> Self {
        let mut world = World::default();
        world.spawn_batch(meadow.sheep().map(|(tile, energy)| Sheep { tile: Tile(tile.0), energy: Energy(energy.0) }));
        world.spawn_batch(meadow.wolves().map(|(tile, energy)| Wolf { tile: Tile(tile.0), energy: Energy(energy.0) }));
        world.resources.land.0 = meadow;
        Self(world)
    }
    fn step(&mut self) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        let sheep = self.0.ids::<Sheep>().map(|id| (false, id.entity()));
        for (is_wolf, animal) in sheep.chain(self.0.ids::<Wolf>().map(|id| (true, id.entity()))) {
            let tile = self.0.get::<Tile>(animal).unwrap();
            add_animal(&mut digest, is_wolf, tile.0, self.0.get::<Energy>(animal).unwrap().0);
        }
        digest.0
    }
}
