//! One rule to a test.

use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub use ecs::*;
use ecsgen_runtime::{Cursor, Entity, LevelFile, Reason, Threading};

mod ecs {
    ecsgen_runtime::include_schema!("timers");
}

shared_systems!();

#[inline(always)]
pub fn spin(mut e: spin::Row, _: &mut spin::Context) {
    e.turns.0 += 1;
    e.spin.restart();
    if e.turns.0 == 100 {
        e.despawn();
    }
}

pub fn unit(world: &mut World, cooldown: Cooldown) -> Entity {
    world.spawn(Unit { cooldown, ..Unit::default() }).into()
}

fn ticks(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.tick());
}

/// Each visit of `fire` in the next steps, with its step.
fn firings(world: &mut World, steps: u32) -> Vec<(u64, Entity)> {
    let mut visits = Vec::new();
    for _ in 0..steps {
        let step = world.time().step;
        world.tick();
        visits.extend(world.resources.fired.drain(..).map(|entity| (step, entity)));
    }
    visits
}

fn steps_left(world: &World, entity: Entity) -> u32 {
    world.get::<Cooldown>(entity).unwrap().steps_left(world.time())
}

#[test]
fn a_timer_runs_out_once_after_its_time() {
    let mut world = World::default();
    ticks(&mut world, 10);
    let lengths = [Cooldown::seconds(1.5), Cooldown::steps(2), Cooldown::steps(0), Cooldown::steps(5000)];
    let [a, b, c, d] = lengths.map(|cooldown| unit(&mut world, cooldown));
    unit(&mut world, Cooldown::STOPPED);
    assert_eq!(firings(&mut world, 8000), [(10, c), (12, b), (100, a), (5010, d)]);
}

#[test]
fn seconds_round_to_the_nearest_step() {
    let time = World::default().time();
    let cases = [(0.1, 6), (0.024, 1), (0.026, 2), (1e-9, 1), (0.0, 0), (-1.0, 0), (f32::NAN, 0), (1e30, u32::MAX)];
    for (seconds, steps) in cases {
        assert_eq!(Cooldown::seconds(seconds).steps_left(time), steps, "{seconds}");
    }
}

#[test]
fn a_restart_in_the_visit_does_not_drift_and_hides_nothing_from_other_systems() {
    let mut world = World::default();
    let [a, b] = [4, 0].map(|steps| unit(&mut world, Cooldown::steps(steps)));
    [a, b].into_iter().for_each(|entity| world.set(entity, Again(true)).unwrap());
    let visits = firings(&mut world, 13);
    let steps_of = |entity| Vec::from_iter(visits.iter().filter(|it| it.1 == entity).map(|it| it.0));
    assert_eq!(steps_of(a), [4, 8, 12]);
    assert_eq!(steps_of(b), Vec::from_iter(0..13));
    assert_eq!(world.resources.heard.iter().filter(|&&entity| entity == a).count(), 3);
}

#[test]
fn a_timer_tells_what_is_left_and_waiting_does_not_change_it() {
    let mut world = World::default();
    let entity = unit(&mut world, Cooldown::seconds(1.0));
    let readings = |world: &World| {
        let (timer, time) = (*world.get::<Cooldown>(entity).unwrap(), world.time());
        let states = [timer.is_running(time), timer.has_run_out(time), timer.is_stopped()];
        (timer.steps_left(time), timer.seconds_left(time), timer.progress(time), states)
    };
    assert_eq!(readings(&world), (60, 1.0, 0.0, [true, false, false]));
    world.tick();
    let held = *world.get::<Cooldown>(entity).unwrap();
    ticks(&mut world, 14);
    assert_eq!(readings(&world), (45, 0.75, 0.25, [true, false, false]));
    ticks(&mut world, 50);
    assert_eq!(readings(&world), (0, 0.0, 1.0, [false, true, false]));
    assert_eq!(*world.get::<Cooldown>(entity).unwrap(), held);
    world.get_mut::<Cooldown>(entity).unwrap().stop();
    world.get_mut::<Cooldown>(entity).unwrap().restart();
    assert_eq!(readings(&world), (0, 0.0, 0.0, [false, false, true]));
}

#[test]
fn a_timer_that_no_system_waits_for_runs_too() {
    let mut world = World::default();
    let entity = unit(&mut world, Cooldown::STOPPED);
    world.insert(entity, Age::steps(10)).unwrap();
    ticks(&mut world, 4);
    assert_eq!(world.get::<Age>(entity).unwrap().steps_left(world.time()), 6);
}

#[test]
fn a_state_ends_by_its_timer_and_a_move_with_values_renews_it() {
    let mut world = World::default();
    let [plain, renewed, carried, cold] = [(); 4].map(|()| unit(&mut world, Cooldown::STOPPED));
    world.move_batch([plain, renewed, carried], Mode::Stunned).unwrap();
    world.move_to(cold, Heat::Cold).unwrap();
    ticks(&mut world, 3);
    assert!(world.has::<Chill>(cold));
    ticks(&mut world, 27);
    assert!(!world.has::<Chill>(cold));

    // All three have run out, and `recover` has yet to visit them.
    world.move_to(renewed, mode::Stunned { stun: Stun::steps(2) }).unwrap();
    world.move_to(carried, Mode::Dazed).unwrap();
    world.tick();
    assert_eq!([plain, renewed, carried].map(|entity| world.has::<Stun>(entity)), [false, true, false]);
    ticks(&mut world, 2);
    assert!(!world.has::<Stun>(renewed));
}

#[test]
fn a_change_or_a_timer_selects() {
    let mut world = World::default();
    let [a, b] = [(); 2].map(|()| Entity::from(world.spawn(Mine::default())));
    ticks(&mut world, 120);
    assert_eq!(take(&mut world.resources.blown.0), [a, b]);
    world.set(b, Count(1)).unwrap();
    world.tick();
    assert_eq!(take(&mut world.resources.blown.0), [a, b]);
    world.set(b, Count(2)).unwrap();
    ticks(&mut world, 200);
    assert_eq!(world.resources.blown.0, [b]);
}

#[test]
fn threads_restart_timers() {
    let run = |threading| {
        let mut world = World::default();
        world.set_threading(threading);
        world.spawn_batch((0..9000).map(|i| Top { spin: Spin::steps(1 + i / 6000 * (i % 7)), turns: Turns(i % 99) }));
        ticks(&mut world, 21);
        assert_eq!(world.each::<Turns>().next().unwrap().1.0, 20);
        world.checksum()
    };
    assert_eq!(run(Threading::Always), run(Threading::Never));
}

#[test]
fn a_timer_that_is_always_put_off_never_runs_out() {
    let mut world = World::default();
    let entities = Vec::from_iter((0..50).map(|_| unit(&mut world, Cooldown::STOPPED)));
    let punctual = unit(&mut world, Cooldown::steps(7));
    world.set(punctual, Again(true)).unwrap();
    for step in 0..400 {
        entities.iter().for_each(|&entity| world.get_mut::<Cooldown>(entity).unwrap().start_steps(100));
        assert_eq!(firings(&mut world, 1).len(), usize::from(step > 0 && step % 7 == 0), "at step {step}");
    }
    world.despawn(punctual).unwrap();
    assert_eq!(firings(&mut world, 200), Vec::from_iter(entities.iter().map(|&entity| (499, entity))));
}

#[test]
fn a_transfer_or_a_holder_keeps_what_is_left() {
    let (mut world, mut other) = (World::default(), World::default());
    ticks(&mut other, 1000);
    let [running, spent, awaited, stored] = [25, 2, 10, 14].map(|steps| unit(&mut world, Cooldown::steps(steps)));
    firings(&mut world, 10);
    let holder = world.take(stored).unwrap();
    let moved = world.transfer_batch([running, spent, awaited], &mut other).unwrap();
    assert_eq!(other.get::<Cooldown>(moved[0]).unwrap().progress(other.time()), 1.0 - 15.0 / 25.0);
    assert!(other.get::<Cooldown>(moved[1]).unwrap().has_run_out(other.time()));
    assert_eq!(firings(&mut other, 50), [(1000, moved[2]), (1015, moved[0])]);

    assert_eq!(firings(&mut world, 90), []);
    let back = world.add(holder, Reason::Loaded).unwrap();
    let clone = world.clone_entity(back).unwrap();
    assert_eq!(firings(&mut world, 50), [(104, back), (104, clone)]);
}

#[test]
fn prefabs_and_levels_give_seconds_or_steps() {
    let mut world = World::default();
    ticks(&mut world, 7);
    let parse = |text: &str| Holder::parse("unit.toml", format!("archetype = 'Unit'\n{text}"));
    for (written, steps) in [("1.5", 90), ("2", 120), ("{ steps = 4 }", 4), ("'stopped'", 0), ("{}", 0)] {
        let entity = world.add(parse(&format!("Cooldown = {written}")).unwrap(), Reason::Loaded).unwrap();
        assert_eq!(steps_left(&world, entity), steps, "{written}");
        assert_eq!(world.get::<Cooldown>(entity).unwrap().is_stopped(), steps == 0);
    }
    assert_eq!(parse("Fuse = {}").unwrap().get(), Some(&Fuse::steps(5)));
    for written in ["-1", "nan", "1e99", "true", "'soon'", "{ steps = -1 }", "{ steps = 1.5 }", "{ seconds = 1 }"] {
        let error = parse(&format!("Cooldown = {written}")).unwrap_err().to_string();
        assert!(error.starts_with("unit.toml:2: `Cooldown`: expected") && error.contains("steps"), "{error}");
    }

    world.clear();
    let level = LevelFile::parse("level.toml", "[[entities]]\narchetype = 'Unit'\nCooldown = 0.5").unwrap();
    world.add_level(&level).unwrap();
    assert_eq!(firings(&mut world, 60)[0].0, 37);
}

#[test]
fn a_frame_system_is_told_once_and_a_restore_tells_it_nothing_old() {
    let frame = |world: &mut World| {
        world.frame(Duration::ZERO);
        take(&mut world.resources.shown.0)
    };
    let mut world = World::default();
    let [early, late, flashing] = [1, 4, 0].map(|steps| unit(&mut world, Cooldown::steps(steps)));
    ticks(&mut world, 3);
    assert_eq!(frame(&mut world), [early, flashing]);
    world.insert(flashing, Flash::steps(5)).unwrap();
    let before = world.snapshot();
    ticks(&mut world, 2);
    world.restore(&world.snapshot());
    assert_eq!(frame(&mut world), [late]);
    ticks(&mut world, 5);
    let after = world.snapshot();

    world.restore(&before);
    assert!(frame(&mut world).is_empty());
    world.restore(&after);
    assert_eq!(frame(&mut world), [flashing]);
    world.load(&world.save().unwrap()).unwrap();
    assert!(frame(&mut world).is_empty());
}

#[test]
fn a_save_with_an_impossible_timer_is_refused() {
    let mut world = World::default();
    unit(&mut world, Cooldown::steps(777));
    world.tick();
    let json = world.save_json().unwrap();
    for (sound, broken) in
        [("\"due\":777", "\"due\":\"18446744073709551615\""), ("\"tick_rate\":60.0", "\"tick_rate\":0")]
    {
        assert!(json.contains(sound), "{json}");
        let error = world.load(json.replace(sound, broken).as_bytes()).unwrap_err().to_string();
        assert!(error.contains("Cooldown") && error.contains("out of range"), "{error}");
    }
}

#[test]
fn a_copy_that_is_kept_by_the_feed_runs_out_with_the_timer() {
    let (mut world, mut cursor) = (World::default(), Cursor::new());
    unit(&mut world, Cooldown::steps(3));
    let mut look = |world: &mut World| world.changes(&mut cursor).changed::<Cooldown>().next().map(|(_, it)| *it);
    let first = look(&mut world);
    world.tick();
    let copy = look(&mut world).or(first).unwrap();
    ticks(&mut world, 2);
    assert!(copy.has_run_out(world.time()) && look(&mut world).is_none());
}

#[test]
fn the_timers_that_a_system_started_before_it_panicked_run_out() {
    let mut world = World::default();
    let [first, second] = [(); 2].map(|()| unit(&mut world, Cooldown::steps(2)));
    [first, second].into_iter().for_each(|entity| world.set(entity, Again(true)).unwrap());
    ticks(&mut world, 2);
    world.resources.fatal.0 = Some(second);
    assert!(catch_unwind(AssertUnwindSafe(|| world.tick())).is_err());
    world.resources.fired.clear();
    assert_eq!(firings(&mut world, 3), [(4, first)]);
}

#[test]
fn more_rows_than_one_list_holds_are_each_visited_once() {
    let mut world = World::default();
    let units = (0..3000).map(|i| Unit { cooldown: Cooldown::steps(2 + i % 2), again: Again(true), count: Count(0) });
    let even = Vec::from_iter(world.spawn_batch(units).into_iter().step_by(2).map(Entity::from));
    let mut visits = firings(&mut world, 5);
    visits.retain(|(step, _)| *step != 3);
    assert_eq!(visits, Vec::from_iter([2, 4].into_iter().flat_map(|step| even.iter().map(move |&it| (step, it)))));
}

#[test]
fn a_prefab_that_changes_state_leaves_the_timer_of_its_bases_first_state_behind() {
    let mut world = World::default();
    let mut add = |keys: &str| {
        let read = |_: &str| Ok::<_, &str>("archetype = 'Egg'\nHatch = 2");
        let holder = Holder::parse_with("heir.toml", format!("prefab = 'egg.toml'\n{keys}"), read).unwrap();
        let egg = world.add(holder, Reason::Loaded).ok()?;
        Some(world.get::<Hatch>(egg).map(|hatch| hatch.steps_left(world.time())))
    };
    assert_eq!(add("Shell = 'Whole'"), Some(Some(120)));
    assert_eq!(add("Shell = 'Broken'"), Some(None));
    assert_eq!(add("Hatch = 1\nShell = 'Broken'"), None, "its own keys must fit its state");
}
