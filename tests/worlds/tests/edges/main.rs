//! Where a game meets its world: events that go in and out, teleports, rollback, levels and copies of trees.

mod between_steps;
mod events;
mod extending;
mod feed;
mod handles;
mod levels;
mod linked_entities;
mod main_loop;
mod recordings;
mod rollback;
mod teleports;
mod trees;
