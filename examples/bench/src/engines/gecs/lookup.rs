use crate::engines::occupants::Occupants;
use crate::harness::Suite;
use crate::workloads::lookup::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    lookup::add::<Board>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Pieces);
    ecs_archetype!(Piece, dyn, Tile, Value);
}

struct Board(Pieces, Vec<Entity<Piece>>, Occupants<Entity<Piece>>);

impl Lookup for Board {
    fn new() -> Self {
        let mut world = Pieces::default();
        let handles: Vec<_> = (0..COUNT).map(|serial| world.piece.create(piece(serial))).collect();
        let occupants = Occupants::new(handles.iter().copied().zip(world.piece.get_slice::<Tile>().iter().copied()));
        Self(world, handles, occupants)
    }
    fn tick(&mut self, moves: &[(usize, Tile)], asked: &[Tile]) -> u64 {
        let Self(world, handles, occupants) = self;
        for &(serial, to) in moves {
            let entity = handles[serial];
            occupants.relocate(entity, world.piece.view(entity).unwrap().tile, to);
        }
        let found = asked.iter().flat_map(|tile| occupants.on(tile));
        found.map(|&entity| u64::from(world.piece.view(entity).unwrap().value.0)).sum()
    }
}
