//! Checksums and snapshots.

use std::time::Duration;

use crate::allocations::counted;
use crate::kept_state::*;

#[test]
fn the_parts_of_a_checksum_show_where_two_worlds_differ() {
    type Change<'a> = &'a dyn Fn(&mut World, Id<Ant>, Id<Ant>);
    let differs_in = |change: Change| {
        let [before, after] = [false, true].map(|changes| {
            let mut world = World::default();
            let (a, b) = (world.spawn(ant().in_state(Task::Busy)), world.spawn(ant()));
            if changes {
                change(&mut world, a, b);
            }
            assert_eq!(world.checksums().total(), world.checksum());
            world.checksums()
        });
        assert_eq!(before.total() == after.total(), before == after);
        before.first_difference(&after).unwrap_or("nothing").to_owned()
    };
    assert_eq!(differs_in(&|world, a, _| world.insert(a, Energy(1)).unwrap()), "Ant[Busy]");
    assert_eq!(differs_in(&|world, _, b| world.move_to(b, Mood::Angry).unwrap()), "Ant[Idle]");
    assert_eq!(differs_in(&|world, _, _| _ = world.spawn(Nest::default())), "Nest");
    assert_eq!(differs_in(&|world, a, _| world.insert(a, Queen).unwrap()), "Queen");
    assert_eq!(differs_in(&|world, a, b| world.link(a, Knows(0), b).unwrap()), "Knows");
    assert_eq!(differs_in(&|world, _, _| world.resources.controls.wind = 1.0), "Controls");
    assert_eq!(differs_in(&|world, _, _| world.set_seed(1)), "(clock)");
    let short_life = |world: &mut World, _, _| {
        let nest = world.spawn(Nest::default());
        world.despawn(nest).unwrap();
    };
    assert_eq!(differs_in(&short_life), "(handles)");
    let unsaved = |world: &mut World, a, b| {
        world.insert(a, Position { x: -0.0, y: 0.0 }).unwrap();
        world.insert(a, Sprite(1)).and(world.insert(a, Doubled(1))).and(world.link(a, Selects, b)).unwrap();
        (world.resources.census.0, world.resources.screen.added) = (1, 1);
    };
    assert_eq!(differs_in(&unsaved), "nothing");
}

#[test]
fn one_snapshot_gives_the_same_future_each_time_and_in_any_world() {
    for steps in [0, 1, 40, 41, 42] {
        let mut world = new_colony(steps.into(), steps);
        let (snapshot, checksum) = (world.snapshot(), world.checksum());
        let expected = future(&mut world, 50);
        let mut other = new_colony(99, 70);
        other.set_enabled(System::SeeBites, false);
        for _ in 0..2 {
            for world in [&mut world, &mut other] {
                world.restore(&snapshot.clone());
                assert_eq!((world.checksum(), world.time().step), (checksum, snapshot.step()));
                assert_eq!(future(world, 50), expected, "from step {steps}");
            }
        }
    }
}

#[test]
fn rows_that_wait_to_be_grouped_still_wait_after_a_restore_or_a_load() {
    let mut world = new_colony(1, 20);
    let (ants, nest) = (Vec::from_iter(world.ids::<Ant>().step_by(2)), world.spawn(Nest::default()));
    world.link_batch(ants, Home, nest).unwrap();
    let (snapshot, save, checksum) = (world.snapshot(), world.save().unwrap(), world.checksum());
    let expected = future(&mut world, 5);
    world.restore(&snapshot);
    assert_eq!((world.checksum(), future(&mut world, 5)), (checksum, expected.clone()));
    world.load(&save).unwrap();
    assert_eq!((world.checksum(), future(&mut world, 5)), (checksum, expected));
}

#[test]
fn a_warm_snapshot_allocates_nothing() {
    let mut world = new_colony(1, 60);
    let (mut snapshot, checksum) = (world.snapshot(), world.checksum());
    let earlier = new_colony(1, 5);
    assert_eq!(counted(|| [&earlier, &world].map(|world| world.snapshot_into(&mut snapshot))).1, 0);
    world.tick();
    world.restore(&snapshot);
    assert_eq!(world.checksum(), checksum);
}

#[test]
fn survivors_keep_transient_values_and_the_rest_take_defaults() {
    let mut world = World::default();
    let [gone, moved, stays] = [1, 2, 3].map(|sprite| world.spawn(Ant { sprite: Sprite(sprite), ..ant() }));
    let nest = world.spawn(Nest { sprite: Sprite(4), ..Nest::default() });
    world.insert(gone, Label("gone".into())).unwrap();
    let snapshot = world.snapshot();

    world.despawn(gone).and(world.despawn(nest)).and(world.move_to(moved, Task::Busy)).unwrap();
    let newcomer = world.spawn(Ant { sprite: Sprite(5), ..ant() });
    world.insert(moved, Label("moved".into())).and(world.insert(newcomer, Label("new".into()))).unwrap();
    world.link(moved, Selects, stays).and(world.link(stays, Selects, newcomer)).unwrap();
    world.insert(stays, Doubled(-1)).unwrap();
    (world.resources.screen.bites, world.resources.census.0) = (6, 100);
    world.restore(&snapshot);

    let sprites = [gone.entity(), moved.entity(), stays.entity(), nest.entity()]
        .map(|it| world.get::<Sprite>(it).as_deref().copied());
    assert_eq!(sprites, [7, 2, 3, 9].map(|sprite| Some(Sprite(sprite))));
    assert_eq!(Vec::from_iter(world.each::<Label>()), [(moved.entity(), &Label("moved".into()))]);
    assert_eq!(Vec::from_iter(world.pairs::<Selects>()), [(moved.entity(), stays.entity(), &Selects)]);
    assert!(!world.contains(newcomer));
    assert_eq!((world.resources.screen.bites, world.resources.census.0), (6, 3));
    assert_eq!(world.get::<Doubled>(stays).as_deref().copied(), Some(Doubled(40)));
    assert_eq!(world.resources.lives, Lives { born: 3, died: 0 }, "no observer fires");
}

#[test]
fn frame_systems_see_everything_changed_and_only_returners_added() {
    let mut world = new_colony(1, 10);
    world.update(Duration::from_millis(20));
    let snapshot = world.snapshot();
    let victim = world.ids::<Ant>().next().unwrap();
    world.despawn(victim).unwrap();
    world.frame(Duration::ZERO);
    world.restore(&snapshot);
    world.resources.screen = Screen::default();
    world.frame(Duration::ZERO);
    assert_eq!(world.resources.screen, Screen { changed: world.count::<Ant>() as u32, added: 1, bites: 0 });
}

#[test]
fn a_transient_value_does_not_pass_to_another_entity_that_gets_the_same_handle() {
    let mut world = World::default();
    let elder = world.spawn(Ant { sprite: Sprite(1), ..ant() });
    let before = world.snapshot();
    let first = world.spawn(Ant { sprite: Sprite(2), ..ant() });
    let after = world.snapshot();
    world.restore(&before);
    let second = world.spawn(Ant { sprite: Sprite(3), ..ant() }.with(Label("second".into())));
    world.link(second, Selects, elder).unwrap();
    assert_eq!(first, second);

    world.restore(&after);
    assert_eq!(
        [elder, first].map(|id| world.get::<Sprite>(id).as_deref().copied()),
        [Some(Sprite(1)), Some(Sprite::default())]
    );
    assert!(!world.has::<Label>(first) && world.relation::<Selects>().is_empty());
}
