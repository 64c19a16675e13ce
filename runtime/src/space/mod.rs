//! Finding points near a point, in a world that has no bounds or wraps round, and the targets of pair systems that have no relation.

mod cells;
mod coordinate;
mod cutter;
mod grid;
mod hits;
mod neighbours;
mod pack_loop;
mod packs;
mod pool;
mod radii;
mod search;
mod shapes;
mod sieve;
mod sorting;
mod sources;
mod targets;
mod topology;

pub(crate) use cells::{Cells, Window};
pub use coordinate::Coordinate;
pub(crate) use coordinate::Distance;
pub(crate) use grid::Grid;
pub use neighbours::Neighbours;
pub use pack_loop::{Dry, Real};
pub use radii::OwnRadii;
pub(crate) use shapes::{Ball, Bounds, Reach, Shape, WrappedBox, greater, is_finite, lesser};
pub use targets::{Targets, is_before};
pub use topology::{Topology, Torus};
