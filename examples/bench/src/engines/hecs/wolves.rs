use crate::engines::flocks::Flocks;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::wolves::{self, *};
use hecs::{Entity, With, World};

pub fn register(suite: &mut Suite) {
    wolves::add::<Model>(suite, "hecs");
}

struct Sheep;
struct Wolf;

type Animals<'a, Kind> = With<(Entity, &'a mut Tile, &'a mut Energy), &'a Kind>;

struct Model {
    world: World,
    meadow: Meadow,
    flocks: Flocks<Entity>,
    young: Vec<(Tile, Energy)>,
    dead: Vec<Entity>,
}

impl Wolves for Model {
    fn new(meadow: Meadow) -> Self {
        let mut world = World::new();
        world.spawn_batch(meadow.sheep().map(|(tile, energy)| (tile, energy, Sheep)));
        world.spawn_batch(meadow.wolves().map(|(tile, energy)| (tile, energy, Wolf)));
        Self { world, flocks: Flocks::new(meadow.size.side), meadow, young: Vec::new(), dead: Vec::new() }
    }
    fn step(&mut self) {
        let Self { world, meadow, flocks, young, dead } = self;
        for (entity, tile, energy) in world.query_mut::<Animals<Sheep>>() {
            match meadow.graze(&mut tile.0, &mut energy.0) {
                Fate::Lives => {}
                Fate::Dies => dead.push(entity),
                Fate::Breeds => young.push((*tile, *energy)),
            }
        }
        world.spawn_batch(young.drain(..).map(|(tile, energy)| (tile, energy, Sheep)));
        dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());

        let cell = |(entity, tile): (Entity, &Tile)| (meadow.cell(tile.0), entity);
        let mut queries = [(); 2].map(|()| world.query::<(Entity, &Tile)>().with::<&Sheep>());
        let mut passes = queries.iter_mut();
        flocks.refill(|| passes.next().unwrap().iter().map(cell));
        drop(queries);
        for (entity, tile, energy) in world.query_mut::<Animals<Wolf>>() {
            meadow.walk(&mut tile.0, &mut energy.0);
            if let Some(sheep) = flocks.take(meadow.cell(tile.0)) {
                dead.push(sheep);
                energy.0 += WOLF_MEAL;
            }
            match meadow.wolf_fate(&mut energy.0) {
                Fate::Lives => {}
                Fate::Dies => dead.push(entity),
                Fate::Breeds => young.push((*tile, *energy)),
            }
        }
        world.spawn_batch(young.drain(..).map(|(tile, energy)| (tile, energy, Wolf)));
        dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());
        meadow.grow();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (tile, energy, wolf) in self.world.query_mut::<(&Tile, &Energy, Option<&Wolf>)>() {
            add_animal(&mut digest, wolf.is_some(), tile.0, energy.0);
        }
        digest.0
    }
}
