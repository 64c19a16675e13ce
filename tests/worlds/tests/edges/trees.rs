//! Cloning and transferring an entity with its descendants.

use crate::linked_entities::*;

/// A captain with two children and a grandchild, which point at each other and at a king, whose child the captain is.
fn household(world: &mut World) -> (Entity, Entity) {
    let [king, captain, left, right] = [(); 4].map(|()| world.spawn(Guard::default().in_state(Mood::Angry)).entity());
    let door = world.spawn(Door::default());
    let lever = world.spawn(Lever { opens: Opens(door) }).entity();
    for (child, parent) in [(captain, king), (right, captain), (left, captain), (door.into(), left), (lever, left)] {
        world.link(child, ChildOf, parent).unwrap();
    }
    for (source, much, target) in [(left, 3, right), (captain, 4, right), (captain, 5, king), (captain, 6, left)] {
        world.link(source, Likes { much, through: Some(lever) }, target).unwrap();
    }
    world.set(captain, Plan { orders: vec![Order::Rest, escort(left)], foe: Some(king), note: "hm".into() }).unwrap();
    world.insert(captain, Route([right, left].into())).unwrap();
    world.insert(captain, Band([left].into())).unwrap();
    world.insert(captain, Duties([(left, escort(right))].into())).unwrap();
    world.insert(captain, Memory { met: right, said: "hi".into() }).unwrap();
    world.resources.seen.clear();
    (king, captain)
}

/// Returns the captain's foe.
#[track_caller]
fn assert_household(world: &World, captain: Entity) -> Entity {
    let [right, left, door, lever] = Vec::from_iter(world.relation::<ChildOf>().descendants(captain))[..] else {
        panic!()
    };
    assert_eq!((world.target::<ChildOf>(captain), world.state(right)), (None, Some(Mood::Angry)));
    assert_eq!(world.get::<Opens>(lever).unwrap().0, door);
    assert_eq!(Vec::from_iter(world.targets::<Likes>(captain)), [right, left]);
    assert_eq!(Vec::from_iter(world.sources::<Likes>(right)), [left, captain]);
    assert_eq!(world.relation::<Likes>().get(captain, left), Some(&Likes { much: 6, through: Some(lever) }));
    assert_eq!(world.get::<Plan>(captain).unwrap().orders, [Order::Rest, escort(left)]);
    assert_eq!(world.get::<Route>(captain).unwrap().0, [right, left]);
    assert_eq!(*world.get::<Band>(captain).unwrap().0, [left]);
    assert_eq!(world.get::<Duties>(captain).unwrap().0, [(left, escort(right))].into());
    assert_eq!(world.get::<Diary>(captain).unwrap().met, right);
    assert_eq!(world.resources.seen.0, [(captain, 2, false), (right, 0, false), (left, 2, false)]);
    world.get::<Plan>(captain).unwrap().foe.unwrap()
}

#[test]
fn a_clone_of_a_tree_has_its_own_links_and_handles() {
    let mut world = World::default();
    let (king, captain) = household(&mut world);
    // The copies take handles that were freed, and fresh ones.
    let spare = world.spawn(Door::default());
    world.despawn(spare).unwrap();
    let copy = world.clone_tree::<ChildOf>(captain).unwrap();
    assert_eq!((assert_household(&world, copy), world.len()), (king, 11));
    world.despawn(king).unwrap();
    assert_eq!((assert_household(&world, copy), world.len()), (king, 5));
    assert!(world.clone_tree::<ChildOf>(king).is_err());
}

#[test]
fn a_transferred_tree_leaves_no_handle_that_names_a_stranger() {
    let (mut world, mut other) = (World::default(), World::default());
    let (king, captain) = household(&mut world);
    let stranger = other.spawn(Door::default());
    assert_eq!(stranger, king);
    let moved = world.transfer_tree::<ChildOf>(captain, &mut other).unwrap();
    assert!(!other.contains(assert_household(&other, moved)));
    assert_eq!((Vec::from_iter(world.entities()), other.len()), (vec![king], 6));
    assert_eq!(world.relation::<Likes>().len(), 0);
}

#[test]
fn a_cascade_through_an_outsider_does_not_take_a_member() {
    let (mut world, mut other) = (World::default(), World::default());
    let [top, middle, bottom] = [(); 3].map(|()| world.spawn(Door::default()));
    world.link(middle, ChildOf, top).unwrap();
    world.link(bottom, ChildOf, middle).unwrap();
    let moved = world.transfer_batch([top, bottom, top], &mut other).unwrap();
    assert_eq!((world.len(), other.len(), moved[0]), (0, 2, moved[2]));
}

#[test]
fn what_is_not_clone_can_be_transferred_and_not_cloned() {
    let (mut world, mut other) = (World::default(), World::default());
    let [parent, child] = [(); 2].map(|()| world.spawn(Guard::default()));
    world.link(child, Bare(7), parent).unwrap();
    assert_eq!(
        world.clone_tree::<Bound>(parent).unwrap_err().to_string(),
        "`Bound` must be copied, but it is not `Clone`"
    );
    world.insert(child, Bare(8)).unwrap();
    assert!(world.clone_batch([parent, child]).unwrap_err().to_string().contains("`Relic`"));
    assert_eq!((world.len(), world.relation::<Bound>().len()), (2, 1));

    let [parent, child] = world.transfer_batch([parent, child], &mut other).unwrap()[..] else { panic!() };
    assert_eq!(other.relation::<Bound>().get(child, parent).unwrap().0, 7);
    assert_eq!((other.get::<Relic>(child).unwrap().0, world.len(), world.relation::<Bound>().len()), (8, 0, 0));
}
