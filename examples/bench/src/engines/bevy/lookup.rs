use crate::engines::occupants::Occupants;
use crate::harness::Suite;
use crate::workloads::lookup::{self, *};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    lookup::add::<Board>(suite, "bevy");
}

struct Board {
    tiles: QueryState<&'static mut Tile>,
    values: QueryState<&'static Value>,
    handles: Vec<Entity>,
    occupants: Occupants<Entity>,
    world: World,
}

impl Lookup for Board {
    fn new() -> Self {
        let mut world = World::new();
        let handles: Vec<_> = world.spawn_batch((0..COUNT).map(piece)).collect();
        let occupants = Occupants::new(handles.iter().map(|&entity| (entity, *world.get::<Tile>(entity).unwrap())));
        Self { tiles: world.query(), values: world.query(), handles, occupants, world }
    }
    fn tick(&mut self, moves: &[(usize, Tile)], asked: &[Tile]) -> u64 {
        let Self { tiles, values, handles, occupants, world } = self;
        let mut tiles = tiles.query_mut(&mut *world);
        for &(serial, to) in moves {
            let entity = handles[serial];
            occupants.relocate(entity, tiles.get_mut(entity).unwrap().bypass_change_detection(), to);
        }
        let found = asked.iter().flat_map(|tile| occupants.on(tile));
        values.iter_many(world, found).map(|value| u64::from(value.unwrap().0)).sum()
    }
}
