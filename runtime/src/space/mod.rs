//! Finding points near a point, in a world without bounds, and the targets of pair systems that have no relation.

mod cells;
mod coordinate;
mod grid;
mod shapes;
mod targets;

pub(crate) use cells::{Cells, Window};
pub use coordinate::Coordinate;
pub(crate) use grid::Grid;
pub(crate) use shapes::{Ball, Bounds, Shape, is_finite};
pub use targets::{Hits, Neighbours, SOURCE_BLOCK, Targets, is_before};
