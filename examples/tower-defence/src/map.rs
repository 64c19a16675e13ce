//! The field, and the road across it.

use glam::{IVec2, Vec2, ivec2};

use crate::ecs::Road;

/// The field's size in tiles.
pub const SIZE: IVec2 = ivec2(24, 15);

/// The middle of a tile.
pub fn centre(tile: IVec2) -> Vec2 {
    tile.as_vec2() + 0.5
}

/// Every tile of the field.
pub fn tiles() -> impl Iterator<Item = IVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| ivec2(x, y)))
}

/// Whether a tile is on the field.
pub fn contains(tile: IVec2) -> bool {
    tile.clamp(IVec2::ZERO, SIZE - 1) == tile
}

impl Road {
    /// Whether it runs over a tile.
    pub fn crosses(&self, tile: IVec2) -> bool {
        self.windows(2).any(|leg| tile.clamp(leg[0].min(leg[1]), leg[0].max(leg[1])) == tile)
    }

    /// The point this far along it, or `None` beyond its end.
    pub fn at(&self, mut distance: f32) -> Option<Vec2> {
        for leg in self.windows(2) {
            let (from, to) = (centre(leg[0]), centre(leg[1]));
            if distance <= from.distance(to) {
                return Some(from.move_towards(to, distance));
            }
            distance -= from.distance(to);
        }
        None
    }
}
