//! Listing entities, and reading and editing values.

use ecsgen_runtime::inspect::{Edit, EditError, Filter, Item, Spot};

use crate::farm::ecs::*;
use crate::farm::{Farm, farm};

#[test]
fn filters_combine() {
    let Farm { mut world, sheep, dog } = farm();
    world.move_to(sheep[1], Coat::Shorn).unwrap();
    world.move_to(sheep[2], Mood::Scared).unwrap();
    let list = |archetype, state, component| {
        let listing = world.list_entities(Filter { archetype, state, component });
        assert_eq!(listing.get(&world, listing.len()), None);
        Vec::from_iter((0..listing.len()).map(|position| listing.get(&world, position).unwrap()))
    };
    assert_eq!(list(None, None, None), [dog, sheep[0], sheep[1], sheep[2]]);
    assert_eq!(list(Some(Archetype::Dog), None, None), [dog]);
    assert_eq!(list(None, Some((Partition::Mood, "Scared")), None), [sheep[2]]);
    assert_eq!(list(None, Some((Partition::Coat, "Shorn")), None), [sheep[1]]);
    assert_eq!(list(None, None, Some(Component::Wool)), sheep);
    assert_eq!(list(None, Some((Partition::Mood, "Calm")), Some(Component::Sick)), [sheep[0]]);
    assert!(list(None, Some((Partition::Coat, "Shorn")), Some(Component::Sick)).is_empty());
    assert!(list(Some(Archetype::Dog), None, Some(Component::Wool)).is_empty());
}

#[test]
fn every_kind_of_value_is_edited() {
    let Farm { mut world, sheep, .. } = farm();
    let papers = |field| Spot::component(sheep[0], Component::Papers).field(field);
    for (spot, edit) in [
        (Spot::component(sheep[0], Component::Position).field("y"), Edit::set(2.5)),
        (Spot::resource("Whistle"), Edit::set("-inf")),
        (papers("name"), Edit::set(" Dolly")),
        (papers("serial"), Edit::set(u64::MAX)),
        (papers("tame"), Edit::set(true)),
        (papers("job"), Edit::Choose("Graze")),
        (papers("job").field("bites"), Edit::set(9)),
        (papers("job"), Edit::Choose("Graze")),
        (papers("friend"), Edit::set(sheep[1])),
        (papers("meals"), Edit::Push),
        (papers("meals"), Edit::Push),
        (papers("meals").index(1).field("1"), Edit::set('é')),
        (papers("meals"), Edit::Remove(0)),
    ] {
        world.edit_spot(&spot, &edit).unwrap();
    }
    assert_eq!(world.get::<Position>(sheep[0]).unwrap().0, glam::vec2(0.0, 2.5));
    assert_eq!(world.resources.whistle.0, f32::NEG_INFINITY);
    let (job, friend) = (Job::Graze { bites: 9 }, world.id(sheep[1]));
    let expected = Papers { name: " Dolly".into(), serial: u64::MAX, tame: true, job, friend, meals: vec![(0, 'é')] };
    assert_eq!(world.get::<Papers>(sheep[0]), Some(&expected));
    assert_eq!(
        world.read_spot(&Spot::component(sheep[0], Component::Papers)).unwrap().to_string(),
        r#"(name: " Dolly", serial: 18446744073709551615, tame: true, job: Graze(bites: 9), friend: Some(1v1), meals: [(0, "é")])"#
    );
}

#[test]
fn watchers_and_observers_see_an_edit() {
    let Farm { mut world, sheep, dog } = farm();
    world.remove::<Sick>(sheep[0]).unwrap();
    world.tick();
    world.resources.seen = Seen::default();
    for (spot, edit) in [
        (Spot::component(sheep[1], Component::Health).field("max"), Edit::set(11)),
        (Spot::component(sheep[1], Component::Papers).field("tame"), Edit::set(true)),
        (Spot::from(Item::Payload(sheep[0], Relation::Follows, dog)).field("pace"), Edit::set(2)),
        (Item::State(sheep[2], Partition::Mood).into(), Edit::Choose("Scared")),
    ] {
        world.edit_spot(&spot, &edit).unwrap();
    }
    assert!(world.has::<Sick>(sheep[2]), "the observer's command is applied at once");
    world.tick();
    assert_eq!(world.resources.seen, Seen { health: 1, papers: 1, paces: 1, scares: 1, bleats: 1 });
}

#[test]
fn an_edit_that_does_not_fit_changes_nothing() {
    let Farm { mut world, sheep, dog } = farm();
    world.tick();
    let checksum = world.checksum();
    let of = |component| Spot::component(sheep[1], component);
    let papers = |field| of(Component::Papers).field(field);
    for (spot, edit, why) in [
        (of(Component::Wool), Edit::set(256), "`256` does not fit `u8`, which takes a whole number from 0 to 255"),
        (of(Component::Wool), Edit::set(1.5), "`1.5` does not fit `u8`, which takes a whole number from 0 to 255"),
        (
            of(Component::Health).field("max"),
            Edit::set("1e40"),
            "`1e40` does not fit `f32`, which takes a number such as 1.5 or 2e-3",
        ),
        (
            papers("serial"),
            Edit::set(-1),
            "`-1` does not fit `u64`, which takes a whole number from 0 to 18446744073709551615",
        ),
        (papers("job"), Edit::Choose("Fly"), "`Fly` does not fit `Job`"),
        (papers("friend"), Edit::set(dog), "`3v1` does not fit `Sheep`"),
        (papers("friend"), Edit::set("99v1"), "entity 99v1 is not alive"),
        (papers("friend"), Edit::set("Dolly"), "`Dolly` does not fit `Entity`, which takes a handle such as 12v1"),
        (papers("friend"), Edit::Choose("Some"), "the new value has no default"),
        (Item::State(sheep[1], Partition::Mood).into(), Edit::Choose("Shorn"), "`Shorn` does not fit `Mood`"),
    ] {
        assert_eq!(world.edit_spot(&spot, &edit).unwrap_err().to_string(), why);
    }
    for spot in [of(Component::Sick), papers("age"), papers("meals").index(0), papers("job").field("bites")] {
        assert_eq!(world.edit_spot(&spot, &Edit::set(1)), Err(EditError::Absent), "{spot}");
    }
    assert_eq!(world.edit_spot(&papers("meals"), &Edit::Remove(0)), Err(EditError::Absent));
    assert_eq!(world.checksum(), checksum);
    world.tick();
    assert_eq!(world.resources.seen.papers, 3, "only the spawns were changes");
}
