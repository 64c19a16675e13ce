//! One rule of the mirrors to a test.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::{Add, Changed, ChildOf, NonSendMut, On, Query, With};
use bevy_transform::components::Transform;
use ecsgen_bevy::{Mirror, MirrorOf};

use crate::pond::*;

#[test]
fn a_position_is_blended_between_steps_until_it_rests() {
    let mut pond = Pond::new();
    let frog = pond.world().spawn(frog(10.0, 4.0));
    let frames = |pond: &mut Pond| {
        [(); 4].map(|()| {
            pond.frame(STEP / 2);
            pond.x(frog)
        })
    };
    assert_eq!(frames(&mut pond), [10.0, 10.0, 12.0, 14.0]);
    pond.world().set(frog, Pace(0.0)).unwrap();
    assert_eq!(frames(&mut pond), [16.0, 18.0, 18.0, 18.0]);
    assert_eq!(pond.drawn::<Transform>(frog).unwrap().translation.z, DEPTH);
}

#[test]
fn bevy_sees_a_change_only_in_what_moves() {
    let mut pond = Pond::new();
    pond.world().spawn_batch((0..50).map(|_| frog(0.0, 0.0)));
    let swimmer = pond.world().spawn(frog(0.0, 1.0));
    let moved = |query: Query<&MirrorOf, Changed<Transform>>| Vec::from_iter(query.iter().map(|it| it.0));
    let moved = pond.0.register_system(moved);
    let [first, second] = [(); 2].map(|()| {
        pond.frame(STEP);
        pond.0.world_mut().run_system(moved).unwrap()
    });
    assert_eq!((first.len(), second), (51, vec![swimmer.entity()]));
}

#[test]
fn a_rollback_keeps_the_bevy_entities_of_those_that_stay() {
    let mut pond = Pond::new();
    let [stays, dies] = [1.0, 2.0].map(|x| pond.world().spawn(frog(x, 1.0)).entity());
    let snapshot = pond.world().snapshot();
    pond.world().despawn(dies).unwrap();
    let undone = pond.world().spawn(frog(3.0, 0.0)).entity();
    pond.frame(2 * STEP);
    let (mirror, of_undone) = (pond.mirror(stays), pond.mirror(undone).unwrap());

    pond.world().restore(&snapshot);
    pond.frame(0);
    assert_eq!((pond.mirrored(), pond.mirror(stays)), (vec![stays, dies], mirror));
    assert_eq!((pond.x(stays), pond.x(dies)), (1.0, 2.0));
    assert!(pond.0.world().get_entity(of_undone).is_err());
}

#[test]
fn a_converted_entity_gets_the_bevy_entity_of_its_new_archetype() {
    let mut pond = Pond::new();
    let frog = pond.world().spawn(frog(4.0, 0.0)).entity();
    pond.frame(0);
    pond.world().convert::<Stone>(frog).unwrap();
    pond.frame(0);
    assert_eq!((pond.drawn(frog), pond.drawn::<Label>(frog)), (Some(&Picture(Some(Archetype::Stone))), None));
    assert_eq!((pond.mirrored(), pond.x(frog)), (vec![frog], 4.0));
}

#[test]
fn a_state_is_written_only_when_it_is_another() {
    let mut pond = Pond::new();
    let frog = pond.world().spawn(frog(0.0, 0.0));
    pond.frame(0);
    pond.world().move_to(frog, Mood::Asleep).unwrap();
    let snapshot = pond.world().snapshot();
    pond.frame(0);
    pond.world().restore(&snapshot);
    pond.frame(0);
    assert_eq!(pond.drawn(frog), Some(&Pose(Some(Mood::Asleep), 2)));
}

#[test]
fn the_mirrors_go_and_come_with_the_world() {
    let mut pond = Pond::new();
    let frog = pond.world().spawn(frog(4.0, 0.0)).entity();
    pond.frame(STEP);
    let world = pond.0.world_mut().remove_non_send::<World>().unwrap();
    pond.frame(STEP);
    assert_eq!((pond.mirrored(), pond.mirror(frog)), (vec![], None));

    pond.0.insert_non_send(world);
    pond.frame(STEP);
    assert_eq!((pond.mirrored(), pond.x(frog)), (vec![frog], 4.0));
}

#[test]
fn a_child_that_bevy_despawns_with_its_parent_comes_back_whole() {
    let mut pond = Pond::new();
    let [parent, child] = [1.0, 2.0].map(|x| pond.world().spawn(frog(x, 0.0)).entity());
    pond.frame(STEP);
    let [of_parent, of_child] = [parent, child].map(|entity| pond.mirror(entity).unwrap());
    pond.0.world_mut().entity_mut(of_child).insert(ChildOf(of_parent));

    pond.world().despawn(parent).unwrap();
    pond.frame(STEP);
    pond.frame(STEP);
    assert_eq!((pond.mirrored(), pond.x(child)), (vec![child], 2.0));
    assert_eq!(pond.drawn(child), Some(&Label("from 2".into())));
}

#[test]
fn a_disabled_bevy_entity_is_kept_up_to_date() {
    let mut pond = Pond::new();
    let frog = pond.world().spawn(frog(0.0, 1.0));
    pond.frame(STEP);
    let mirror = pond.mirror(frog).unwrap();
    pond.0.world_mut().entity_mut(mirror).insert(Disabled);
    pond.frame(STEP);
    assert_eq!(pond.drawn::<Transform>(frog), Some(&Transform::from_xyz(1.0, 0.0, DEPTH)));
}

#[test]
fn what_an_observer_of_bevy_spawns_in_the_world_gets_its_values() {
    let mut pond = Pond::new();
    pond.0.add_observer(|_: On<Add, MirrorOf>, mut world: NonSendMut<World>| {
        if world.count::<Frog>() == 0 {
            world.spawn(frog(9.0, 0.0));
        }
    });
    pond.world().spawn(Stone::default());
    pond.frame(0);
    pond.frame(0);
    let frog = pond.world().ids::<Frog>().next().unwrap();
    assert_eq!((pond.x(frog), pond.drawn(frog)), (9.0, Some(&Label("from 9".into()))));
}

#[test]
fn an_observer_of_bevy_may_despawn_a_new_bevy_entity() {
    let mut pond = Pond::new();
    let once = |add: On<Add, MirrorOf>, mut commands: bevy_ecs::system::Commands| {
        commands.entity(add.entity).despawn();
        commands.entity(add.observer()).despawn();
    };
    pond.0.add_observer(once);
    let frog = pond.world().spawn(frog(5.0, 0.0).with(Crowned));
    pond.frame(0);
    pond.frame(0);
    let bevy = pond.0.world_mut();
    assert_eq!(bevy.query_filtered::<(), With<Halo>>().iter(bevy).count(), 1);
    assert_eq!((pond.mirrored().len(), pond.x(frog)), (2, 5.0));
}

#[test]
#[should_panic = "Royals` has two mirrors"]
fn a_second_mirror_of_a_query_is_refused() {
    Pond::with(plugin().mirror(Mirror::<Royals>::new(|_, _| ())));
}
