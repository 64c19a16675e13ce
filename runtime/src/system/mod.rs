//! What a world keeps for each system, and the parts that generated loops are made of. It knows of no schema.

mod descent;
mod fold;
mod origins;
mod pairs;
#[cfg(feature = "parallel")]
mod parallel;
mod picks;
mod queue;
mod requests;
mod runs;
mod scratch;
mod selection;
mod span;
mod state;
#[cfg(all(feature = "inspect", feature = "parallel"))]
pub(crate) mod stopwatch;
mod visit;
mod words;

pub use descent::Descent;
pub use fold::{Fold, Max, Min, Sum};
pub use origins::Origins;
pub use pairs::{LinkedTargets, PairEnds, TargetSpace};
#[cfg(feature = "parallel")]
pub use parallel::{Cut, Dispatcher, Sinks, Task, Tasks, Threading};
pub use picks::{PickSpace, prefetch_row, row_ahead};
pub use queue::{Queue, Skipped};
pub(crate) use requests::{Carried, MoveValues, Request, record_move};
pub use requests::{Partitions, Requests, merged, merged_values, merged_with_flags};
pub(crate) use runs::first_flagged;
pub use runs::{BLOCK, Fours, Runs, WHOLE_TABLE, each_flagged, first_of, vectorized_runs};
pub use scratch::Scratch;
pub use selection::{ChangedPairs, Selection};
pub(crate) use span::{stage_span, system_span};
pub(crate) use state::Reading;
pub use state::{Running, Streams, SystemState};
pub use visit::{Seen, Visit};
pub use words::{Word, Words};
