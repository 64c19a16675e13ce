use super::storage::*;
use crate::engines::occupants::Occupants;
use crate::harness::Suite;
use crate::workloads::lookup::{self, *};

pub fn register(suite: &mut Suite) {
    lookup::add::<Board>(suite, "plain");
}

struct Board {
    map: SlotMap,
    handles: Vec<Handle>,
    tile: Vec<Tile>,
    value: Vec<Value>,
    occupants: Occupants<Handle>,
}

impl Lookup for Board {
    fn new() -> Self {
        let (mut map, (tile, value)): (_, (Vec<_>, _)) = (SlotMap::default(), (0..COUNT).map(piece).collect());
        let handles: Vec<_> = (0..COUNT as usize).map(|row| map.insert(row)).collect();
        let occupants = Occupants::new(handles.iter().copied().zip(tile.iter().copied()));
        Self { map, handles, tile, value, occupants }
    }
    fn tick(&mut self, moves: &[(usize, Tile)], asked: &[Tile]) -> u64 {
        let Self { map, handles, tile, value, occupants } = self;
        for &(serial, to) in moves {
            let handle = handles[serial];
            occupants.relocate(handle, &mut tile[map.row(handle).unwrap()], to);
        }
        let found = asked.iter().flat_map(|tile| occupants.on(tile));
        found.map(|&handle| u64::from(value[map.row(handle).unwrap()].0)).sum()
    }
}
