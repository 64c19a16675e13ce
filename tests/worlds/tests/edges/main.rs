//! Where a game meets its world: events that go in and out, teleports, rollback, levels and copies of trees.

mod arcade;
mod between_steps;
mod castle;
mod events;
mod handles;
mod levels;
mod recordings;
mod rollback;
mod teleports;
mod trees;
