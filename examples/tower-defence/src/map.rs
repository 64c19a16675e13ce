//! The field, and the road across it.

use glam::{IVec2, Vec2, ivec2};

/// The field's size in tiles.
pub const SIZE: IVec2 = ivec2(24, 15);

/// The tiles at which the road starts, turns and ends.
const CORNERS: [IVec2; 8] =
    [ivec2(0, 7), ivec2(5, 7), ivec2(5, 12), ivec2(11, 12), ivec2(11, 2), ivec2(18, 2), ivec2(18, 10), ivec2(23, 10)];

/// The middle of a tile.
pub fn centre(tile: IVec2) -> Vec2 {
    tile.as_vec2() + 0.5
}

/// Every tile of the field.
pub fn tiles() -> impl Iterator<Item = IVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| ivec2(x, y)))
}

/// Whether the road crosses a tile.
pub fn is_road(tile: IVec2) -> bool {
    CORNERS.windows(2).any(|leg| tile.clamp(leg[0].min(leg[1]), leg[0].max(leg[1])) == tile)
}

/// The point this far along the road, or `None` beyond its end.
pub fn along_road(mut distance: f32) -> Option<Vec2> {
    for leg in CORNERS.windows(2) {
        let (from, to) = (centre(leg[0]), centre(leg[1]));
        if distance <= from.distance(to) {
            return Some(from.move_towards(to, distance));
        }
        distance -= from.distance(to);
    }
    None
}
