//! Finding points near a point, in a world without bounds, and the targets of pair systems that have no relation.

mod cells;
mod coordinate;
mod grid;
mod neighbours;
mod packs;
mod shapes;
mod sieve;
mod targets;

pub(crate) use cells::{Cells, Window};
pub use coordinate::Coordinate;
pub(crate) use grid::Grid;
pub use neighbours::{Hits, Neighbours};
pub use packs::{PACK, Pack, Packs};
pub(crate) use shapes::{Ball, Bounds, Shape, is_finite};
pub use targets::{SOURCE_BLOCK, Targets, is_before};
