//! Finding points near a point, in a world that has no bounds or wraps round, and the targets of pair systems that have no relation.

mod cells;
mod coordinate;
mod grid;
mod hits;
mod neighbours;
mod pack_loop;
mod packs;
mod radii;
mod shapes;
mod sieve;
mod sources;
mod targets;
mod topology;

pub(crate) use cells::{Cells, Window};
pub use coordinate::Coordinate;
pub(crate) use grid::Grid;
pub use neighbours::Neighbours;
pub use pack_loop::{Dry, Real};
pub(crate) use shapes::{Ball, Bounds, Shape, is_finite};
pub use targets::{Targets, is_before};
pub use topology::{Flat, Topology, Torus};
