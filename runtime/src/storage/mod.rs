//! A world's values: columns, payloads, change marks and logs.

mod bits;
mod column;
mod columns;
mod lanes;
mod log;
mod marks;
mod packed;
mod payloads;
mod store;
mod stream;
mod view;

pub(crate) use bits::{Bits, ones};
pub use column::{Column, Tracked};
pub use columns::{Columns, Inline};
pub use lanes::{Lane, Lanes, Layout, Staged, Whole};
pub use log::{Departure, Log, LogApart, LogControl, Removed, RemovedPair};
pub use marks::Marks;
pub(crate) use marks::Reader;
pub use packed::Packed;
pub use payloads::{PayloadMut, Payloads};
pub(crate) use store::Place;
pub use store::Store;
pub(crate) use stream::copy_vec;
pub use view::{Division, Mut, View, ViewMut};
