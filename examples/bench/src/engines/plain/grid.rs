use super::storage::*;
use crate::harness::Suite;
use crate::workloads::grid::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    grid::add::<Sky>(suite, "plain");
}

struct Sky {
    map: SlotMap,
    handle: Vec<Handle>,
    position: Vec<Position>,
    velocity: Vec<Velocity>,
    cells: Vec<Vec<Handle>>,
}

impl Flock for Sky {
    fn new() -> Self {
        let (mut map, (position, velocity)) = (SlotMap::default(), (0..COUNT).map(boid).collect());
        let handle = (0..COUNT as usize).map(|row| map.insert(row)).collect();
        Self { map, handle, position, velocity, cells: empty_cells() }
    }
    fn tick(&mut self) {
        let Self { map, handle, position, velocity, cells } = self;
        cells.iter_mut().for_each(Vec::clear);
        handle.iter().zip(&*position).for_each(|(&handle, p)| cells[cell(p.0)].push(handle));
        for (p, v) in position.iter().zip(&mut *velocity) {
            let mut pushes = Vec2::ZERO;
            around(cells, p.0, |handles| {
                handles.iter().filter_map(|&other| map.row(other)).for_each(|row| pushes += push(p.0, position[row].0));
            });
            swerve(&mut v.0, pushes);
        }
        position.iter_mut().zip(velocity).for_each(|(p, v)| glide(&mut p.0, &mut v.0));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.position.iter().map(|p| p.0).collect()
    }
}
