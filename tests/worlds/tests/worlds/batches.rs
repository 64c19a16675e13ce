//! Batches, conversions and the limit on entities, in the world of `commands`.

use ecsgen_runtime::{Error, MAX_ENTITIES};

use crate::commands::ecs::*;
use crate::commands::{assert_own_values, flush, unit, units};

#[test]
fn a_batch_of_moves_ends_as_single_moves_do() {
    let ((mut batched, ids), (mut single, _)) = (units(50), units(50));
    let chosen = [49, 3, 3, 20, 48, 0, 7].map(|row| ids[row]);
    for world in [&mut batched, &mut single] {
        world.move_to(ids[20], Side::Right).unwrap();
    }
    batched.move_batch(chosen, Work::Busy).unwrap();
    chosen.iter().for_each(|&id| single.move_to(id, Work::Busy).unwrap());
    assert!(batched.entities().eq(single.entities()));
    assert_own_values(&batched, &ids, &[]);
}

#[test]
fn a_refused_batch_changes_nothing() {
    let (mut world, ids) = units(4);
    let corpse = world.spawn(Corpse::default()).entity();
    world.link(ids[0], Follows(1), ids[1]).unwrap();
    world.despawn(ids[3]).unwrap();
    let state = |world: &World| Vec::from_iter(world.entities().map(|entity| world.dump(entity).to_string()));
    let before = state(&world);

    assert!(matches!(world.despawn_batch([ids[0], ids[3]]), Err(Error::Dead { .. })));
    assert!(matches!(world.move_batch([ids[0].entity(), corpse], Work::Busy), Err(Error::DoesNotFit { .. })));
    assert!(matches!(world.move_matches::<Numbered>(Mood::Wild), Err(Error::DoesNotFit { .. })));
    assert!(matches!(world.link_batch([ids[0], ids[2]], Follows(2), ids[2]), Err(Error::SelfLink { .. })));
    assert!(matches!(world.retarget_batch::<Follows>([ids[0], ids[1]], ids[2]), Err(Error::Missing { .. })));
    assert!(world.spawn_batch([ids[0], ids[3]].map(|target| unit(9).linked(Guards, target))).is_err());
    assert_eq!(state(&world), before);
}

#[test]
fn all_that_a_query_matches_moves_links_and_dies() {
    let (mut world, ids) = units(6);
    world.move_batch(ids[..3].iter().copied(), Mood::Wild).unwrap();
    world.move_matches::<Wild>(Work::Busy).unwrap();
    world.link_matches::<Busy>(Follows(3), ids[4]).unwrap();
    world.retarget_matches::<Busy, Follows>(ids[5]).unwrap();
    assert!(world.sources::<Follows>(ids[5]).eq(ids[..3].iter().copied()));
    assert_eq!(world.relation::<Follows>().payload(ids[1]), Some(&Follows(3)));
    world.link(ids[3], Follows(1), ids[5]).unwrap();
    assert_eq!(world.unlink_matches::<Busy, Follows>(), 3);
    assert!(world.sources::<Follows>(ids[5]).eq([ids[3]]));
    assert_eq!(world.despawn_matches::<Busy>(), 3);
    assert_own_values(&world, &ids, &[0, 1, 2]);
}

#[test]
fn clear_keeps_memory_and_ends_every_handle_and_pair() {
    let (mut world, ids) = units(1000);
    world.link(ids[0], Follows(0), ids[1]).unwrap();
    world.insert(ids[2], Shield(1)).unwrap();
    let bytes = |world: &World| world.tables().map(|table| table.allocated_bytes).sum::<usize>();
    let before = bytes(&world);
    world.clear();
    assert_eq!((world.len(), bytes(&world)), (0, before));
    world.spawn_batch((0..1000).map(unit));
    assert!(ids.iter().all(|&id| !world.contains(id)));
    assert_eq!((world.relation::<Follows>().len(), world.count_with::<Shield>()), (0, 0));
}

#[test]
fn reserved_rows_need_no_more_memory() {
    let mut world = World::default();
    let keeper = Keeper(world.spawn(unit(0)).entity());
    world.reserve::<Pet>(1000).unwrap();
    let bytes = |world: &World| world.tables().map(|table| table.allocated_bytes).sum::<usize>();
    let before = bytes(&world);
    (0..1000).for_each(|_| _ = world.spawn(Pet { keeper }));
    assert_eq!(bytes(&world), before);
}

#[test]
fn reserving_past_the_limit_is_refused() {
    let (mut world, _) = units(1);
    for wanted in [MAX_ENTITIES, usize::MAX] {
        assert!(matches!(world.reserve::<Unit>(wanted), Err(Error::TooManyEntities { .. })));
    }
}

#[test]
#[should_panic(expected = "would pass the limit")]
fn a_batch_past_the_limit_stops_before_it_spawns() {
    World::default().spawn_batch((0..usize::MAX / 2).map(|_| unit(0)));
}

#[test]
fn a_conversion_keeps_the_handle_and_all_that_fits() {
    let (mut world, ids) = units(4);
    let id = ids[1];
    world.move_to(id, Side::Right).unwrap();
    world.insert(id, Shield(2)).unwrap();
    world.link(id, Follows(5), ids[0]).unwrap();
    world.link(id, Guards, ids[0]).unwrap();
    world.link(ids[2], Guards, id).unwrap();

    let corpse = world.convert::<Corpse>(id).unwrap();
    assert_eq!((corpse.entity(), world.id::<Unit>(id)), (id.entity(), None));
    assert_own_values(&world, &ids, &[]);
    assert_eq!(
        (world.get::<Decay>(id).as_deref().copied(), world.get::<Shield>(id).as_deref().copied()),
        (Some(Decay(9)), None)
    );
    assert_eq!((world.state(id), world.state::<Work>(id)), (Some(Side::Right), None));
    assert_eq!((world.target::<Follows>(id), world.relation::<Guards>().len()), (Some(ids[0].entity()), 0));

    assert_eq!(world.remove::<Label>(id), Ok(true));
    flush(&mut world, move |cx| cx.commands.convert_with(id, unit(1)));
    assert_own_values(&world, &ids, &[]);
    assert_eq!((world.state(id), world.has::<Decay>(id)), (Some(Work::Idle), false));
}

#[test]
fn a_conversion_that_lacks_a_value_is_refused() {
    let (mut world, ids) = units(1);
    assert!(matches!(world.convert::<Pet>(ids[0]), Err(Error::NoDefault { component: "Keeper", .. })));
    assert_own_values(&world, &ids, &[]);
}

#[test]
fn a_typed_handle_that_was_converted_cannot_make_an_ill_typed_pair() {
    let (mut world, ids) = units(2);
    world.convert::<Corpse>(ids[0]).unwrap();
    assert!(matches!(world.link(ids[0], Guards, ids[1]), Err(Error::WrongSource { .. })));
    assert!(matches!(world.link(ids[1], Guards, ids[0]), Err(Error::WrongTarget { .. })));
}
