use crate::workloads::lookup::{self as game, Lookup};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("lookup");
}

fn tile(game::Tile { x, y }: game::Tile) -> Tile {
    Tile { x, y }
}

pub struct Engine(World, Vec<Id<Piece>>);

impl Lookup for Engine {
    fn new() -> Self {
        let mut world = World::default();
        let pieces = (0..game::COUNT).map(game::piece);
        let ids = world.spawn_batch(pieces.map(|(at, value)| Piece { tile: tile(at), value: Value(value.0) }));
        Self(world, ids)
    }
    fn tick(&mut self, moves: &[(usize, game::Tile)], asked: &[game::Tile]) -> u64 {
        let (Self(world, ids), mut sum) = (self, 0);
        for &(serial, to) in moves {
            world.set(ids[serial], tile(to)).unwrap();
        }
        for &at in asked {
            for piece in world.query::<OnTile>().with_key(tile(at)) {
                sum += u64::from(piece.value.0);
            }
        }
        sum
    }
}
