//! What an exclusive system of the simulation may not do with the world.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::first::*;
use crate::game::{SAVE, SNAPSHOT};

#[test]
fn a_save_a_recording_and_a_load_are_refused_by_the_systems_name() {
    let mut world = World::default();
    world.resources.game.order = SAVE;
    world.tick();
    let refusals = &world.resources.trace.0;
    assert_eq!(refusals.len(), 4);
    assert!(refusals.iter().all(|it| it.contains("now: the system `meddle` is in the middle")), "{refusals:?}");
    assert!(!world.is_recording() && world.save().is_ok());
}

#[test]
fn a_snapshot_panics_and_the_world_can_be_saved_afterwards() {
    let mut world = World::default();
    world.resources.game.order = SNAPSHOT;
    let panic = catch_unwind(AssertUnwindSafe(|| world.tick())).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().starts_with("cannot take a snapshot now: the system `meddle`"));
    assert!(world.is_between_steps() && world.save().is_ok());
}
