use crate::engines::occupants::Occupants;
use crate::harness::Suite;
use crate::workloads::lookup::{self, *};
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    lookup::add::<Board>(suite, "hecs");
}

struct Board(World, Vec<Entity>, Occupants<Entity>);

impl Lookup for Board {
    fn new() -> Self {
        let mut world = World::new();
        let handles = world.spawn_batch((0..COUNT).map(piece)).collect();
        let pieces = world.query_mut::<(Entity, &Tile)>().into_iter().map(|(entity, &tile)| (entity, tile));
        let occupants = Occupants::new(pieces);
        Self(world, handles, occupants)
    }
    fn tick(&mut self, moves: &[(usize, Tile)], asked: &[Tile]) -> u64 {
        let Self(world, handles, occupants) = self;
        {
            let mut tiles = world.view_mut::<&mut Tile>();
            for &(serial, to) in moves {
                let entity = handles[serial];
                occupants.relocate(entity, tiles.get_mut(entity).unwrap(), to);
            }
        }
        let (values, found) = (world.view_mut::<&Value>(), asked.iter().flat_map(|tile| occupants.on(tile)));
        found.map(|&entity| u64::from(values.get(entity).unwrap().0)).sum()
    }
}
