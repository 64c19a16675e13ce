//! A picture of one loop in the output.
//!
//! ```text
//! for each run of the walk:
//!     guards, columns
//!     on each thread, at the processor's vector level, for each block:
//!         fetches
//!         for each visit: the call
//!         after_block
//!     after_run
//! ```

use super::Order;
use super::obstacles::Obstacle;
use crate::model::{
    Access, ColumnId, ComponentId, Filter, Fold, InputId, List, Model, PartitionId, RelationId, ResourceId, Step,
    TableSet, Ty, Watch,
};
use crate::plan::{Borrows, Tests};

/// A system has one for each class of its tables.
pub struct Kernel {
    pub tables: TableSet,
    /// The tests of its rows, or of its sources.
    pub tests: Tests,
    /// One of the tests under `with`, which every row of its walk passes.
    pub decided: Option<Filter>,
    /// `None` if it is built to vectorise.
    pub obstacle: Option<Obstacle>,
    pub walk: Walk,
    pub guards: Vec<Guard>,
    pub columns: List<ColumnId, Column>,
    pub bindings: List<InputId, Binding>,
    pub dispatch: Dispatch,
    /// How many rows it takes at a time, unless it takes whole runs.
    pub block: Option<usize>,
    pub frame: Frame,
    pub fetches: Vec<Fetch>,
    pub visits: Visits,
    pub call: Call,
    pub after_block: Vec<Drain>,
    pub after_run: Vec<Drain>,
}

impl Kernel {
    /// The tests that its walk leaves to be made.
    pub fn row_tests(&self) -> Tests {
        let mut tests = self.tests.clone();
        tests.with.retain(|&filter| Some(filter) != self.decided);
        tests
    }

    /// A clause for the user, if it is a loop that is not built to vectorise.
    pub fn why_scalar(&self, model: &Model) -> Option<String> {
        self.obstacle?.reason(model)
    }
}

/// How it comes to its rows.
pub enum Walk {
    /// It is given one entity.
    Observed,
    /// Whole tables, of which the short ones skip the choice of a vector level.
    Tables {
        /// Whether a short table goes four rows at a time.
        is_divisible: bool,
    },
    /// One row at a time, down the list of those that have one of these optional components. Its rows need them all.
    Holders(Vec<ComponentId>),
    /// The runs of rows that have changed, of which the shortest go a row at a time, at no vector level.
    Changes,
    Runs {
        /// Whether they are those of the system's selection, and not all rows.
        is_selected: bool,
        /// Whether a run is kept short enough for its scratch columns to stay in the cache.
        is_bounded: bool,
        /// Whether a run ends at each row that fails the tests.
        is_cut_by_tests: bool,
        /// A run also ends where the values of these, which are data of a flag's states, are not adjacent.
        stretches: Vec<ComponentId>,
    },
    /// Whole tables, each with a list of its rows that have changed or are due. Scratch columns go by that list.
    Picks(Vec<Lead>),
    /// Pairs, from the roots down.
    Descent {
        order: Order,
        /// `None` if it visits all pairs. Otherwise what it both watches in targets and writes in sources.
        spreads: Option<Vec<Watch>>,
        /// Whether the relation takes sources of other tables too.
        tests_tables: bool,
        /// Whether its commands and requests are sorted afterwards.
        notes_origins: bool,
    },
}

/// A handle in each row, and the components that a call is likely to look up behind it.
pub struct Lead {
    pub holder: InputId,
    pub path: Vec<Step>,
    pub components: Vec<ComponentId>,
}

/// What marks the changes to an input, even if a call panics.
#[derive(Clone, Copy)]
pub enum Guard {
    /// By a flag for each row.
    Marking(InputId, ColumnId),
    /// By comparing the values of a chunk.
    Editing(InputId),
}

/// Something with an item for each row of a run.
pub struct Column {
    pub holds: Holds,
    pub access: Access,
}

pub enum Holds {
    /// The values of a component that is stored whole.
    Whole(InputId),
    /// One lane of a split component, by its position and the way to it.
    Lane(InputId, usize, Vec<Step>, Ty),
    /// The values of a component of either layout, taken one at a time.
    Values(InputId),
    /// The states of a flag partition.
    States(PartitionId),
    // The rest are scratch space.
    /// Whether the row's value has changed.
    Changes(InputId),
    /// One word of the requests of a side.
    Request(usize, usize),
    /// One number of the shares of a resource, by its position and the way to it.
    Share(ResourceId, usize, Vec<Step>, Ty),
    /// Whether a dry run left the row to be called again.
    Deferred,
    /// See [`WriteBack::DummyStore`].
    Dummy,
}

impl Column {
    pub fn is_scratch(&self) -> bool {
        !matches!(self.holds, Holds::Whole(_) | Holds::Lane(..) | Holds::Values(_) | Holds::States(_))
    }
}

/// How an input gets to the function, and back.
pub struct Binding {
    pub passing: Passing,
    /// Those that hold it.
    pub columns: Vec<ColumnId>,
    /// The flag that says whether it has changed.
    pub changes: Option<ColumnId>,
    /// Whether its columns leave their store for the length of a run.
    pub is_detached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// It is a tag that every row has.
    Present,
    /// Where it lies in its columns.
    InPlace,
    /// As a local, which is loaded from its columns and stored back.
    Copied,
    /// As a local, from a block that was fetched ahead.
    Fetched,
    /// As a local, from the list of targets.
    Listed,
    /// Where it lies, found for one pair.
    Referenced,
    /// From the place that [`Walk::Holders`] gives: as a copy if it is only read, and otherwise where it lies.
    Held,
    /// As what a look-up gave.
    LookedUp,
    /// Out of a view, the rest of which goes to the other end and the queries.
    Lent,
    /// It is a dead entity's value.
    InTransit,
}

pub struct Dispatch {
    /// Whether the loop over rows is compiled for each vector level.
    pub at_each_level: bool,
    /// If its rows are shared among threads, they are cut at multiples of this.
    pub granule: Option<usize>,
}

/// Where the loop over a block stands.
pub enum Frame {
    /// In `run`.
    Inline,
    /// In a function with a parameter for each column: that is how the compiler knows that they do not overlap. It
    /// also takes the stores that it reaches entity by entity.
    Function(Borrows),
}

/// Copying the values of an input for a block of rows, ahead of the loop that uses them.
#[derive(Clone, Copy)]
pub struct Fetch {
    pub input: InputId,
    pub whose: Whose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// Each row's own, or that of its pair.
    Row,
    /// The value of each row's target.
    Target,
    /// The value of the entity whose handle is in this input, at the end of the follow's path.
    Handle(InputId),
}

/// The calls that a block gets.
pub enum Visits {
    /// One for each row.
    Row,
    /// One for all.
    Chunk,
    /// One for each of a row's pairs, whose targets are looked up in turn.
    Links {
        relation: RelationId,
        is_many_to_many: bool,
        /// Whether its watches may leave out some pairs of a source that it visits.
        picks_pairs: bool,
        /// Whether the relation takes targets of other tables too.
        tests_tables: bool,
        mirror: super::Mirror,
    },
    /// One for each row that has a target. The targets of a block are found ahead, or the world keeps their rows.
    Target { relation: RelationId, is_kept: bool, tests_tables: bool },
    /// For each listed target, one for each row.
    All,
    /// For each row, one for each listed target that is near. Crowded rows may go through a vector loop first.
    Near { packs: Option<Effects> },
}

/// What becomes of the commands and events of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    Real,
    /// They only leave the row as it was, to be called again.
    Dry,
}

/// What surrounds each call of the system's function.
pub struct Call {
    /// Whether each has a context of its own, whose queries leave its entities out.
    pub has_own_context: bool,
    /// Whether the loop needs the place of a row's entity, and not only its columns.
    pub is_located: bool,
    /// Whether a row that is not to be visited is still loaded and stored, so that the loop has no branch.
    pub is_masked: bool,
    /// The flag partitions whose columns are that mask, in place of a test of each row.
    pub masks: Vec<(PartitionId, ColumnId)>,
    /// The shared components of which it opens a view.
    pub viewed: Vec<ComponentId>,
    /// The resources of which a vector loop has a copy of its own, to keep in registers.
    pub copied: Vec<ResourceId>,
    /// By side.
    pub requests: Vec<Sink>,
    /// Each resource that it folds into, with a column for each number.
    pub shares: Vec<(ResourceId, Fold, Vec<ColumnId>)>,
    /// For a dry run, the column that flags the rows to call again.
    pub deferred: Option<ColumnId>,
    pub write_back: WriteBack,
}

/// Where the words of a `despawn` or `move_to` go.
pub enum Sink {
    /// There are none.
    None,
    Queue,
    /// To a column each, which lets the loop vectorise.
    Columns(Vec<ColumnId>),
    /// To a column each, for a row that has many calls, of which the last stands.
    Merged(Vec<ColumnId>),
}

/// How a vector loop keeps masked stores out of its write-back. See `WriteBack` in the runtime.
pub enum WriteBack {
    Plain,
    /// It writes one number, which this leads to.
    Opaque(InputId, Vec<Step>),
    DummyStore(ColumnId),
}

/// What is done with the scratch columns after the calls.
pub enum Drain {
    /// Calls each flagged row again, alone and with real effects.
    Deferred(ColumnId),
    /// Queues the requests in these.
    Requests(Vec<ColumnId>),
    /// Finishes the input's [`Guard::Marking`].
    Marks(InputId),
    /// Folds the shares in a column into their resource.
    Fold(Fold, ColumnId),
}
