//! Timers are shown and edited in seconds.

use ecs::*;
use ecsgen_runtime::inspect::{Edit, EditError, HistoryLimits, Spot};

pub mod ecs {
    ecsgen_runtime::include_schema!("timers");
}

#[inline(always)]
pub fn fire(e: fire::Row, _: &mut fire::Context) {
    e.shots.0 += 1;
    if e.shots.0 == 1 {
        e.cooldown.start(2.0);
    }
}

fn gun(seconds: f32) -> (World, Id<Gun>, Spot<Schema>) {
    let mut world = World::default();
    let gun = world.spawn(Gun { cooldown: Cooldown::seconds(seconds), ..Gun::default() });
    (world, gun, Spot::component(gun, Component::Cooldown))
}

#[test]
fn an_edited_timer_runs_out_when_it_says() {
    let (mut world, gun, timer) = gun(3.0);
    let [left, length] = ["left", "length"].map(|field| timer.clone().field(field));
    let shown = |world: &World| world.read_spot(&timer).unwrap().to_string();
    (0..5).for_each(|_| world.tick());
    assert_eq!(shown(&world), "Running(left: 2.5, length: 3.0)");
    for (spot, edit, expected) in [
        (&left, Edit::set(4), "Running(left: 4.0, length: 4.0)"),
        (&length, Edit::set(1.5), "Running(left: 1.5, length: 1.5)"),
        (&timer, Edit::Choose("Stopped"), "Stopped"),
        (&timer, Edit::Choose("Running"), "Running(left: 1.0, length: 1.0)"),
        (&left, Edit::set(0.2), "Running(left: 0.2, length: 1.0)"),
    ] {
        world.edit_spot(spot, &edit).unwrap();
        assert_eq!(shown(&world), expected);
    }
    for text in ["-1", "NaN", "soon"] {
        assert!(matches!(world.edit_spot(&left, &Edit::set(text)), Err(EditError::DoesNotFit { .. })), "{text}");
    }
    let shots_after_a_step = |world: &mut World| {
        while world.step_system().is_some() {}
        world.get::<Shots>(gun).unwrap().0
    };
    assert_eq!([(); 3].map(|()| shots_after_a_step(&mut world)), [0, 0, 1]);

    world.edit_spot(&timer, &Edit::Choose("RunOut")).unwrap();
    assert_eq!([(); 2].map(|()| shots_after_a_step(&mut world)), [2, 2]);
    assert_eq!(shown(&world), "RunOut(length: 2.0)");
    assert_eq!(world.edit_spot(&left, &Edit::set(1)), Err(EditError::Absent));
    world.edit_spot(&length, &Edit::set(5)).unwrap();
    assert_eq!((shots_after_a_step(&mut world), &*shown(&world)), (2, "RunOut(length: 5.0)"));
}

#[test]
fn time_that_passes_is_no_change() {
    let (mut world, _, timer) = gun(0.3);
    world.keep_history(HistoryLimits::default()).unwrap();
    (0..10).for_each(|_| world.tick());
    let change = world.last_change(&timer).unwrap().unwrap();
    assert!(change.to_string().ends_with("by `fire` in step 3"), "{change}");
}
