use crate::engines::flocks::Flocks;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::wolves::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    wolves::add::<Model>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Animals);
    ecs_archetype!(Sheep, dyn, Tile, Energy);
    ecs_archetype!(Wolf, dyn, Tile, Energy);
}

struct Model {
    world: Animals,
    meadow: Meadow,
    flocks: Flocks<Entity<Sheep>>,
    young: Vec<(Tile, Energy)>,
    dead_sheep: Vec<Entity<Sheep>>,
    dead_wolves: Vec<Entity<Wolf>>,
}

impl Wolves for Model {
    fn new(meadow: Meadow) -> Self {
        let mut world = Animals::default();
        meadow.sheep().for_each(|sheep| _ = world.sheep.create(sheep));
        meadow.wolves().for_each(|wolf| _ = world.wolf.create(wolf));
        let flocks = Flocks::new(meadow.size.side);
        Self { world, meadow, flocks, young: Vec::new(), dead_sheep: Vec::new(), dead_wolves: Vec::new() }
    }
    fn step(&mut self) {
        let Self { world, meadow, flocks, young, dead_sheep, dead_wolves } = self;
        let sheep = world.sheep.get_all_slices_mut();
        for ((entity, tile), energy) in sheep.entity.iter().zip(sheep.tile).zip(sheep.energy) {
            match meadow.graze(&mut tile.0, &mut energy.0) {
                Fate::Lives => {}
                Fate::Dies => dead_sheep.push(*entity),
                Fate::Breeds => young.push((*tile, *energy)),
            }
        }
        young.drain(..).for_each(|lamb| _ = world.sheep.create(lamb));
        dead_sheep.drain(..).for_each(|entity| _ = world.sheep.destroy(entity));

        let sheep = world.sheep.get_all_slices_mut();
        flocks.refill(|| sheep.tile.iter().map(|tile| meadow.cell(tile.0)).zip(sheep.entity.iter().copied()));
        let wolves = world.wolf.get_all_slices_mut();
        for ((entity, tile), energy) in wolves.entity.iter().zip(wolves.tile).zip(wolves.energy) {
            meadow.walk(&mut tile.0, &mut energy.0);
            if let Some(sheep) = flocks.take(meadow.cell(tile.0)) {
                dead_sheep.push(sheep);
                energy.0 += WOLF_MEAL;
            }
            match meadow.wolf_fate(&mut energy.0) {
                Fate::Lives => {}
                Fate::Dies => dead_wolves.push(*entity),
                Fate::Breeds => young.push((*tile, *energy)),
            }
        }
        dead_sheep.drain(..).for_each(|entity| _ = world.sheep.destroy(entity));
        young.drain(..).for_each(|cub| _ = world.wolf.create(cub));
        dead_wolves.drain(..).for_each(|entity| _ = world.wolf.destroy(entity));
        meadow.grow();
    }
    fn checksum(&mut self) -> u64 {
        let world = &mut self.world;
        let mut digest = Digest::default();
        ecs_iter!(world, |entity: &EntityAny, tile: &Tile, energy: &Energy| {
            add_animal(&mut digest, entity.archetype_id() == Wolf::ARCHETYPE_ID, tile.0, energy.0)
        });
        digest.0
    }
}
