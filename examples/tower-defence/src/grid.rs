//! A spatial index of creeps.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use crate::ecs::Entity;

const CELL_SIZE: f32 = 3.0;

type Cell = [i32; 2];

/// Entities by the square in which they stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    members: BTreeMap<Cell, BTreeSet<Entity>>,
    cells: BTreeMap<Entity, Cell>,
}

impl Grid {
    /// Adds an entity, or moves it.
    pub fn place(&mut self, entity: Entity, at: Vec2) {
        let cell = cell_of(at);
        if self.cells.get(&entity) != Some(&cell) {
            self.remove(entity);
            self.cells.insert(entity, cell);
            self.members.entry(cell).or_default().insert(entity);
        }
    }

    /// Removes an entity, if it is there.
    pub fn remove(&mut self, entity: Entity) {
        if let Some(members) = self.cells.remove(&entity).and_then(|cell| self.members.get_mut(&cell)) {
            members.remove(&entity);
        }
    }

    /// All the entities within `range` of a point, and some that are a little farther.
    pub fn near(&self, at: Vec2, range: f32) -> impl Iterator<Item = Entity> {
        let ([left, top], [right, bottom]) = (cell_of(at - range), cell_of(at + range));
        let cells = (left..=right).flat_map(move |x| self.members.range([x, top]..=[x, bottom]));
        cells.flat_map(|(_, members)| members.iter().copied())
    }
}

fn cell_of(at: Vec2) -> Cell {
    (at / CELL_SIZE).floor().as_ivec2().to_array()
}
