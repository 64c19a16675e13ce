//! The ways in which a game reaches into a world: commands, events, queries, relations, tables and reflection.

/// Fails the build if a command's values may be made on one thread and used on another, and are not `Send`.
macro_rules! assert_may_queue {
    ($holds:expr) => {
        const { assert!($holds, "this world's systems may run on other threads, so a command's values must be `Send`") }
    };
}

mod commands;
mod events;
mod groups;
mod inspect;
mod matches;
mod moves;
mod query;
mod recipient;
mod related;
pub mod strict;
pub mod table;

pub use commands::{Commands, MaySpawn, Spawns};
pub use events::{Channel, Sender};
pub use groups::Group;
pub use inspect::{Dump, TableStats};
pub use moves::Parking;
pub(crate) use query::Matches;
pub use query::{Flat, LinkedTo, NamedQuery, Query, QueryMut, ReadOnly, Rows};
pub use related::{Links, Related, RelatedMut};
