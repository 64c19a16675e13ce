//! `copy` and `restored`.

use crate::main_loop::*;

fn new_crate(world: &mut World, hull: u32) -> Entity {
    world.spawn(Crate { hull: Unique(hull) }).into()
}

#[track_caller]
fn assert_in_step(world: &World) {
    assert_eq!(world.resources.engine.0, world.entities().collect());
}

#[test]
fn what_is_not_clone_is_copied_by_its_function() {
    let mut world = World::default();
    let [kept, wrecked] = [3, 4].map(|hull| new_crate(&mut world, hull));
    world.tick();
    // `tally` has yet to read of it.
    world.despawn(wrecked).unwrap();
    let (snapshot, checksum) = (world.snapshot().clone(), world.checksum());
    for _ in 0..2 {
        world.set(kept, Unique(9)).unwrap();
        (0..4).for_each(|_| world.tick());
        assert_eq!((world.resources.solver.0.0, world.resources.score.wrecks), (5, 4));
        world.restore(&snapshot);
        assert_eq!(
            (world.get::<Hull>(kept), world.resources.solver.0.0, world.checksum()),
            (Some(&Unique(3)), 1, checksum)
        );
    }
    let copy = world.clone_entity(kept).unwrap();
    assert_eq!(world.get::<Hull>(copy), Some(&Unique(3)));
}

#[test]
fn a_load_stage_learns_which_entities_vanished_and_which_came_back() {
    let mut world = World::default();
    let [stays, dies] = [1, 2].map(|hull| new_crate(&mut world, hull));
    let snapshot = world.snapshot();
    let born = new_crate(&mut world, 3);
    world.despawn(dies).unwrap();
    frame(&mut world, 10);
    assert_in_step(&world);
    world.restore(&snapshot);
    let restored = world.restored_entities();
    assert_eq!((restored.vanished(), restored.returned()), (&[born][..], &[dies][..]));
    assert!(restored.has_returned(dies) && !restored.has_returned(stays));
    assert_in_step(&world);
}

#[test]
fn an_entity_whose_despawn_is_unread_leaks_no_body() {
    let mut world = World::default();
    let snapshot = world.snapshot();
    let brief = new_crate(&mut world, 1);
    frame(&mut world, 10);
    world.despawn(brief).unwrap();
    world.restore(&snapshot);
    assert_eq!(world.restored_entities().vanished(), [brief]);
    assert_in_step(&world);
}

#[test]
fn a_handle_that_passes_to_another_entity_both_vanishes_and_returns() {
    let mut world = World::default();
    let fork = world.snapshot();
    let first = new_crate(&mut world, 1);
    let (branch, save) = (world.snapshot(), world.save().unwrap());
    world.restore(&fork);
    assert_eq!(new_crate(&mut world, 2), first);
    world.restore(&branch);
    assert_eq!([world.restored_entities().vanished(), world.restored_entities().returned()], [[first]; 2]);
    world.restore(&branch);
    assert_eq!([world.restored_entities().vanished(), world.restored_entities().returned()], [[] as [Entity; 0]; 2]);

    let second = new_crate(&mut world, 3);
    world.load(&save).unwrap();
    assert_eq!(
        (world.restored_entities().vanished(), world.restored_entities().returned()),
        (&[first, second][..], &[first][..])
    );
    assert_in_step(&world);
}
