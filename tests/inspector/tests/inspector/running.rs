//! Stepping by system, the profile and the journal.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecsgen_runtime::inspect::{Looping, Mean, Work};
use ecsgen_runtime::{SaveError, Threading, Unfinished};

use crate::farm::ecs::*;
use crate::farm::{CLOSING, Farm, farm, run};

fn step_by_system(world: &mut World) -> Vec<String> {
    std::iter::from_fn(|| world.step_system()).map(|work| work.to_string()).collect()
}

#[test]
fn a_step_by_systems_is_a_tick() {
    let (mut whole, mut pieces) = (farm().world, farm().world);
    for step in 0..12 {
        whole.tick();
        let works = step_by_system(&mut pieces).join(", ");
        assert_eq!(pieces.save().unwrap(), whole.save().unwrap(), "step {step}");
        let night = "see_health, see_papers, see_paces, listen";
        // The gate closes in the middle of its stage, whose `run_if` has been tested by then.
        let expected = match step {
            0 => "walk, grow, suffer, breed, flush of Morning, roll_call, close_gate, shear",
            CLOSING => "walk, grow, suffer, roll_call, close_gate, shear, flush of Noon, count_dusks",
            7 => "walk, grow, suffer, roll_call",
            _ => continue,
        };
        assert_eq!(works, format!("{expected}, {night}"));
    }
}

#[test]
fn commands_wait_for_their_flush_and_a_tick_ends_the_step() {
    let (mut whole, mut world) = (farm().world, farm().world);
    whole.tick();
    while world.step_system() != Some(Work::System(System::Breed)) {}
    assert!(world.is_mid_step() && world.count::<Dog>() == 1);
    world.tick();
    assert!(!world.is_mid_step());
    assert_eq!(world.save().unwrap(), whole.save().unwrap());
}

#[test]
fn a_step_that_is_held_up_cannot_be_saved_recorded_or_copied() {
    let mut world = farm().world;
    world.step_system();
    assert!(matches!(world.save(), Err(SaveError::Unfinished(Unfinished::Stepping))));
    assert!(world.start_recording().is_err() && world.world_at(0).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| world.snapshot())).is_err());
    world.tick();
    assert!(world.save().is_ok());
}

#[test]
fn a_restore_gives_up_the_step() {
    let (mut whole, mut world) = (farm().world, farm().world);
    let snapshot = world.snapshot();
    while world.step_system() != Some(Work::System(System::Breed)) {}
    world.restore(&snapshot);
    [&mut whole, &mut world].into_iter().for_each(|world| world.tick());
    assert_eq!(world.checksum(), whole.checksum());
}

#[test]
fn a_recording_gets_whole_steps() {
    let mut world = farm().world;
    world.start_recording().unwrap();
    assert_eq!((world.step_system(), world.time().step), (None, 1));
    let mut replayed = World::default();
    replayed.replay(&world.finish_recording().unwrap()).unwrap();
    assert_eq!(replayed.checksum(), world.checksum());
}

/// A microsecond passes on a thread each time that it looks.
pub fn counting_clock() -> Duration {
    thread_local!(static READINGS: Cell<u64> = const { Cell::new(0) });
    Duration::from_micros(READINGS.replace(READINGS.get() + 1))
}

#[test]
fn the_profile_has_times_rows_and_loops() {
    let Farm { mut world, .. } = farm();
    world.set_threading(Threading::Always);
    world.start_profiling_with(counting_clock);
    run(&mut world, 5);
    let profile = world.profile().unwrap();
    let rows = |work| Vec::from_iter(profile.of(work).samples.iter().map(|sample| sample.rows));
    for (system, expected) in [
        (System::Walk, &[4, 5, 5, 5, 5][..]),
        (System::Grow, &[3, 3, 3, 3, 2]),
        (System::Suffer, &[1, 1, 1, 1, 2]),
        (System::Breed, &[0, 0]),
        (System::SeeHealth, &[3, 1, 1, 1, 1]),
        (System::SeePaces, &[1, 0, 0, 0, 0]),
        (System::TakeFright, &[1]),
    ] {
        assert_eq!(rows(Work::System(system)), expected, "{system:?}");
        // Those that run side by side have only their own time, as the others do.
        assert_eq!(profile.of(Work::System(system)).longest_time(), Duration::from_micros(1), "{system:?}");
    }
    assert_eq!(rows(Work::Flush(Stage::Morning)), [1, 0, 0, 0, 1]);
    assert_eq!(rows(Work::Flush(Stage::Noon)), [0, 0, 0, 3, 2], "two moves, and once an observer's insert");
    assert!(matches!(profile.of(Work::System(System::Suffer)).looping, Looping::Scalar(why) if !why.is_empty()));
    let table = profile.to_string();
    let line = |name| table.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!(line("walk"), ["walk", "1.0", "1.0", "5", "vectorised"]);

    run(&mut world, 200);
    assert_eq!(world.finish_profiling().unwrap().of(Work::System(System::Walk)).samples.len(), 120);
}

/// Between two looks 1 to 3 µs pass, and it shows them in steps of 100 µs.
fn coarse_clock() -> Duration {
    thread_local!(static STATE: Cell<(u64, u32)> = const { Cell::new((0, 1)) });
    let (nanos, random) = STATE.get();
    let random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    STATE.set((nanos + 1000 + u64::from(random >> 16) % 2001, random));
    Duration::from_micros(nanos / 100_000 * 100)
}

#[test]
fn a_coarse_clock_gets_a_longer_mean() {
    let mut world = crate::grove::grove(1).0;
    let rise = Work::System(crate::grove::ecs::System::Rise);
    world.start_profiling_with(coarse_clock);
    let mut mean_after = |steps| {
        (0..steps).for_each(|_| world.tick());
        world.profile().unwrap().of(rise).mean()
    };
    assert_eq!([mean_after(0), mean_after(1)], [Mean::NoSamples, Mean::BelowClock]);
    assert!(matches!(mean_after(500), Mean::Rough(_)));
    mean_after(7000);
    for _ in 0..6 {
        let mean = mean_after(200);
        assert!(matches!(mean, Mean::Measured(time) if (1500..2500).contains(&time.as_nanos())), "{mean:?}");
    }
    assert_eq!(world.profile().unwrap().clock_step(), Some(Duration::from_micros(100)));
}

#[test]
fn a_stall_does_not_outweigh_a_long_mean() {
    thread_local!(static LOST: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    thread_local!(static STALL: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let mut world = crate::grove::grove(1).0;
    world.start_profiling_with(|| {
        LOST.set(LOST.get() + STALL.get());
        coarse_clock() + LOST.get()
    });
    for (steps, stall) in [(3000, 0), (1, 20), (500, 0)] {
        STALL.set(Duration::from_millis(stall));
        (0..steps).for_each(|_| world.tick());
    }
    let mean = world.profile().unwrap().of(Work::System(crate::grove::ecs::System::Rise)).mean_time();
    assert!((1500..2500).contains(&mean.as_nanos()), "{mean:?}");
}

#[test]
fn an_input_is_in_the_journal_once_however_its_step_is_run_again() {
    let Farm { mut world, sheep, .. } = farm();
    world.set_enabled(System::Suffer, false);
    world.keep_history(Default::default()).unwrap();
    world.start_journal();
    let before = world.snapshot();
    let run_and_count = |world: &mut World| {
        world.tick();
        world.journal().unwrap().events().map(|(_, sent)| sent.len()).sum::<usize>()
    };
    for _ in 0..2 {
        world.restore(&before);
        world.send(Bleat { from: sheep[2] });
        assert_eq!(run_and_count(&mut world), 1);
    }
    world.go_to_step(0).unwrap();
    assert_eq!(run_and_count(&mut world), 1);
}

#[test]
fn the_journal_has_events_and_skipped_commands() {
    let Farm { mut world, sheep, dog } = farm();
    world.start_journal();
    world.despawn(dog).unwrap();
    world.resources.stray.0 = Some(dog);
    world.send(Bleat { from: sheep[2] });
    run(&mut world, 2);
    let bleats = |world: &World| {
        let (_, events) = world.journal().unwrap().events().find(|(name, _)| *name == "Bleat").unwrap();
        Vec::from_iter(events.iter().map(|event| format!("{} {}", event.step, event.value)))
    };
    assert_eq!(bleats(&world), ["0 (from: 2v1)", "0 (from: 0v1)", "1 (from: 0v1)"]);
    let skipped = Vec::from_iter(world.journal().unwrap().skipped().iter().map(|it| (it.step, it.system, it.count)));
    assert_eq!(skipped, [(0, System::Breed, 1)]);
    run(&mut world, 100);
    assert_eq!(bleats(&world).len(), 64);
}

#[test]
fn a_watched_world_goes_the_same_way_and_can_still_be_sent() {
    let (mut plain, mut watched) = (farm().world, farm().world);
    watched.start_journal();
    watched.start_profiling();
    watched.keep_history(Default::default()).unwrap();
    run(&mut plain, 20);
    let watched = std::thread::spawn(move || {
        run(&mut watched, 20);
        watched
    });
    assert_eq!(watched.join().unwrap().save().unwrap(), plain.save().unwrap());
}
