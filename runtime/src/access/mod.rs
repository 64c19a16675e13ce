//! The ways in which a game reaches into a world: commands, events, queries, relations, tables and reflection.

mod commands;
mod events;
mod groups;
mod inspect;
mod matches;
mod outlet;
mod query;
mod related;
pub mod strict;
pub mod table;

pub use commands::{Commands, MaySpawn, Spawns};
pub use events::{Channel, Sender};
pub use groups::Group;
pub use inspect::{Dump, TableStats};
pub(crate) use query::Matches;
pub use query::{LinkedTo, NamedQuery, Query, QueryMut, ReadOnly, Rows};
pub use related::{Links, Related, RelatedMut};
