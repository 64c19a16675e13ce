//! A world's values: columns, payloads, change marks and logs. A schema is only a marker here.

mod bits;
mod block;
mod column;
mod columns;
mod copied;
mod edits;
mod fetch;
mod followers;
mod guards;
mod lanes;
mod lazy;
mod log;
mod marks;
mod packed;
mod parts;
mod past;
mod payloads;
mod rows;
mod store;
mod touched;
mod view;

pub(crate) use bits::{Bits, ones, pack_flags};
pub use block::{Block, Full, Sparse};
pub use column::{Column, Tracked};
pub use columns::{Columns, Inline};
pub use copied::Copied;
pub use edits::{Access, Read, Write};
pub use fetch::{Follow, Whose};
pub(crate) use followers::{Followers, Sight};
pub use guards::Cached;
pub use lanes::{Lane, Lanes, Layout, Whole};
pub(crate) use lazy::Erased;
#[cfg(target_has_atomic = "8")]
pub(crate) use lazy::Shared;
pub use log::{Departure, Log, LogControl, Removed, RemovedPair};
pub(crate) use marks::{IndexSlot, Mark, Unseen};
pub use marks::{Marks, StateMarks, Watch};
pub use packed::{Packed, Values};
pub(crate) use past::CatchUp;
pub use payloads::{Comparison, Payload, PayloadMut, Payloads};
pub use rows::{Gap, Moves, NewRow};
pub(crate) use store::Place;
pub use store::{Ref, Store, Stored, is_same};
pub(crate) use touched::Touch;
pub use touched::Touched;
pub use view::{Division, Mut, View, ViewMut};
