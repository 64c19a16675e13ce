//! What `inserted` adds and takes away.

use bevy_ecs::prelude::{Insert, On, ResMut, Resource};
use ecsgen_bevy::{EcsgenPlugin, Mirror};

use crate::pond::*;

#[test]
fn a_bundle_of_two_components_stays_while_there_is_either() {
    let drawn = Mirror::<Drawn>::new(|_, _| ()).inserted(|dream: &Dream| Bubble(dream.0));
    let mut pond = Pond::with(EcsgenPlugin::default().mirror(drawn.inserted(|_: &Crowned| Bubble(9))));
    let frog = pond.world().spawn(frog(0.0, 0.0)).entity();
    let mut bubble_with = |dream: Option<u8>, is_crowned: bool| {
        let world = pond.world();
        _ = match dream {
            Some(dream) => world.move_to(frog, mood::Asleep { dream: Dream(dream) }),
            None => world.move_to(frog, Mood::Awake),
        };
        _ = if is_crowned { world.insert(frog, Crowned) } else { world.remove::<Crowned>(frog).map(drop) };
        pond.frame(0);
        pond.drawn::<Bubble>(frog).map(|bubble| bubble.0)
    };
    assert_eq!([bubble_with(None, true), bubble_with(Some(1), false)], [Some(9), Some(1)]);
    assert_eq!([bubble_with(Some(1), true), bubble_with(Some(1), false)], [Some(9), Some(1)]);
    assert_eq!([bubble_with(Some(1), true), bubble_with(None, true)], [Some(9), Some(9)]);
    assert_eq!(bubble_with(None, false), None);
}

#[test]
fn a_rollback_does_not_insert_the_bundle_of_a_tag_again() {
    #[derive(Resource, Default)]
    struct Insertions(u32);

    let mut pond = Pond::new();
    pond.0
        .init_resource::<Insertions>()
        .add_observer(|_: On<Insert, Halo>, mut count: ResMut<Insertions>| count.0 += 1);
    pond.world().spawn(frog(0.0, 0.0).with(Crowned));
    let snapshot = pond.world().snapshot();
    for _ in 0..3 {
        pond.world().restore(&snapshot);
        pond.frame(STEP);
    }
    assert_eq!(pond.0.world().resource::<Insertions>().0, 1);
}
