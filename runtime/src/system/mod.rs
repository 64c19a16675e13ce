//! What a running system is given, and what is kept for it between runs.

mod commands;
mod events;
mod pairs;
#[cfg(feature = "parallel")]
mod parallel;
mod requests;
mod runs;
mod span;
mod state;
mod unmask;

pub(crate) use commands::Op;
pub use commands::{Commands, MaySpawn, Queue, Spawns};
pub use events::{Channel, Sender};
pub use pairs::{PairOrder, PairTargets, index_at};
#[cfg(feature = "parallel")]
pub use parallel::{Cut, Pacer, Sinks, Task, Tasks, Threading};
pub(crate) use requests::Request;
pub use requests::{Requests, Visit};
pub use runs::{ChangedPairs, Runs, Scratch, Selection, first_of};
pub(crate) use span::stage_span;
pub use span::system_span;
pub use state::{Observed, Parts, Skipped, Turn, Turns};
pub(crate) use state::{Reading, SystemState};
pub use unmask::Unmask;
