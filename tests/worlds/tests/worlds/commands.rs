//! Commands, and moves between the states of partitions.

use ecs::*;
use ecsgen_runtime::Error;

pub mod ecs {
    ecsgen_runtime::include_schema!("commands");
}

type Step = Box<dyn FnOnce(&mut scripted::Context)>;

#[derive(Default)]
pub struct Script {
    step: Option<Step>,
    counted: usize,
}

pub fn scripted(cx: &mut scripted::Context) {
    if let Some(step) = cx.script.step.take() {
        step(cx);
    }
}

pub fn census(world: &mut World) {
    world.resources.script.counted = world.len();
}

pub fn start_work(mut e: start_work::Row, cx: &mut start_work::Context) {
    cx.shift.visits.push(e.number.0);
    e.move_to(Work::Busy);
    e.move_to(Side::Right);
    e.move_to(Mood::Wild);
    cx.commands.move_to(e.entity(), Side::Left);
}

pub fn stop_work(mut e: stop_work::Row, cx: &mut stop_work::Context) {
    cx.shift.visits.push(e.number.0 + 100);
    e.move_to(Work::Idle);
}

pub fn unit(number: u32) -> Unit {
    Unit { number: Number(number), label: Label(number.to_string()) }
}

pub fn units(count: u32) -> (World, Vec<Id<Unit>>) {
    let mut world = World::default();
    let ids = world.spawn_batch((0..count).map(unit));
    (world, ids)
}

pub fn flush(world: &mut World, step: impl FnOnce(&mut scripted::Context) + 'static) {
    world.resources.script.step = Some(Box::new(step));
    world.tick();
}

#[track_caller]
pub fn assert_own_values(world: &World, ids: &[Id<Unit>], dead: &[u32]) {
    for (number, &id) in (0..).zip(ids) {
        let expected = (!dead.contains(&number)).then(|| unit(number));
        assert_eq!(world.get::<Number>(id).as_deref().copied(), expected.as_ref().map(|unit| unit.number));
        assert_eq!(world.get::<Label>(id), expected.as_ref().map(|unit| &unit.label));
    }
}

fn states(world: &World, id: Id<Unit>) -> (Work, Side, Mood) {
    (world.state(id).unwrap(), world.state(id).unwrap(), world.state(id).unwrap())
}

#[test]
fn a_despawn_wins_over_any_other_command_in_either_order() {
    type Command = fn(&mut scripted::Context, Id<Unit>, Id<Unit>);
    let others: [Command; 7] = [
        |cx, doomed, _| cx.commands.move_to(doomed, Work::Busy),
        |cx, doomed, _| cx.commands.move_to(doomed, Mood::Wild),
        |cx, doomed, _| cx.commands.insert(doomed, Shield(1)),
        |cx, doomed, other| cx.commands.link(doomed, Follows(1), other),
        |cx, doomed, other| cx.commands.link(other, Follows(1), doomed),
        |cx, doomed, _| cx.commands.convert::<Corpse>(doomed),
        |cx, doomed, _| cx.commands.despawn(doomed),
    ];
    for (position, other) in others.into_iter().enumerate() {
        for despawn_first in [true, false] {
            let (mut world, ids) = units(3);
            let (doomed, bystander) = (ids[0], ids[2]);
            flush(&mut world, move |cx| {
                despawn_first.then(|| cx.commands.despawn(doomed));
                other(cx, doomed, bystander);
                (!despawn_first).then(|| cx.commands.despawn(doomed));
            });
            assert_own_values(&world, &ids, &[0]);
            assert_eq!((world.len(), world.count_with::<Shield>(), world.pairs::<Follows>().count()), (2, 0, 0));
            assert_eq!(world.skipped(System::Scripted).count, u64::from(despawn_first || position == 6));
        }
    }
}

#[test]
fn nine_rows_move_and_the_sixth_is_despawned() {
    let (mut world, ids) = units(10);
    let all = ids.clone();
    flush(&mut world, move |cx| {
        for (row, id) in all.into_iter().enumerate() {
            if row == 5 { cx.commands.despawn(id) } else { cx.commands.move_to(id, Work::Busy) }
        }
    });
    assert_own_values(&world, &ids, &[5]);
    assert_eq!(world.query::<Busy>().len(), 9);
}

#[test]
fn the_last_row_moves_while_a_middle_one_is_despawned() {
    let (mut world, ids) = units(10);
    let (middle, last) = (ids[4], ids[9]);
    flush(&mut world, move |cx| {
        cx.commands.despawn(middle);
        cx.commands.move_to(last, Work::Busy);
    });
    assert_own_values(&world, &ids, &[4]);
    assert!(world.query::<Busy>().entities().eq([last]));
}

#[test]
fn three_partitions_switch_in_one_flush() {
    let (mut world, ids) = units(3);
    let id = ids[1];
    flush(&mut world, move |cx| {
        cx.commands.move_to(id, Mood::Wild);
        cx.commands.move_to(id, Work::Busy);
        cx.commands.move_to(id, Side::Right);
    });
    assert_eq!(states(&world, id), (Work::Busy, Side::Right, Mood::Wild));
    assert_eq!(states(&world, ids[2]), (Work::Idle, Side::Left, Mood::Calm));
    assert_own_values(&world, &ids, &[]);
}

#[test]
fn there_and_back_in_one_flush_or_two() {
    let (mut world, ids) = units(3);
    let id = ids[0];
    flush(&mut world, move |cx| {
        [Work::Busy, Work::Idle].into_iter().for_each(|state| cx.commands.move_to(id, state));
        [Mood::Wild, Mood::Calm].into_iter().for_each(|state| cx.commands.move_to(id, state));
    });
    assert_eq!(states(&world, id), (Work::Idle, Side::Left, Mood::Calm));
    for state in [Work::Busy, Work::Idle] {
        flush(&mut world, move |cx| cx.commands.move_to(id, state));
        assert_eq!(world.state(id), Some(state));
        assert_own_values(&world, &ids, &[]);
    }
}

#[test]
fn a_move_to_the_present_state_or_of_a_flag_moves_no_row() {
    let (mut world, ids) = units(3);
    world.move_to(ids[0], Work::Idle).unwrap();
    world.move_to(ids[0], Mood::Wild).unwrap();
    assert!(world.ids::<Unit>().eq(ids.iter().copied()));
    assert!(world.query::<Wild>().entities().eq([ids[0]]));
}

#[test]
fn with_a_system_per_state_an_entity_is_visited_once_a_tick() {
    let (mut world, _) = units(1);
    world.resources.shift.on = true;
    (0..3).for_each(|_| world.tick());
    assert_eq!(world.resources.shift.visits, [0, 100, 0]);
}

#[test]
fn a_rows_requests_combine_and_follow_its_systems_commands() {
    let (mut world, ids) = units(70);
    world.resources.shift.on = true;
    world.tick();
    assert!(ids.iter().all(|&id| states(&world, id) == (Work::Busy, Side::Right, Mood::Wild)));
    assert_own_values(&world, &ids, &[]);
}

#[test]
fn a_deferred_handle_can_be_linked_and_stored_at_once() {
    let mut world = World::default();
    flush(&mut world, |cx| {
        let parent = cx.commands.spawn(unit(1).in_state(Mood::Wild).with(Shield(4)));
        let child = cx.commands.spawn(Pet { keeper: Keeper(parent.entity()) });
        cx.commands.link(child, Follows(7), parent);
        assert!(!cx.numbered.contains(parent));
    });
    let (child, parent, payload) = world.pairs::<Follows>().next().unwrap();
    assert_eq!((world.get::<Keeper>(child).as_deref().copied(), payload), (Some(Keeper(parent)), &Follows(7)));
    assert_eq!(
        (world.get::<Shield>(parent).as_deref().copied(), world.state(parent)),
        (Some(Shield(4)), Some(Mood::Wild))
    );
}

#[test]
fn a_spawn_and_its_despawn_share_a_flush() {
    let mut world = World::default();
    flush(&mut world, |cx| {
        let brief = cx.commands.spawn(unit(1));
        cx.commands.despawn(brief);
        cx.commands.spawn(Pet { keeper: Keeper(brief.entity()) });
    });
    let brief = world.each::<Keeper>().next().unwrap().1.0;
    world.spawn(unit(2));
    assert_eq!((world.len(), world.contains(brief), world.skipped(System::Scripted).count), (2, false, 0));
}

#[test]
fn link_unlink_link_in_one_buffer_leaves_the_last() {
    let (mut world, ids) = units(2);
    let (a, b) = (ids[0], ids[1]);
    flush(&mut world, move |cx| {
        cx.commands.link(a, Follows(1), b);
        cx.commands.unlink::<Follows>(a, b);
        cx.commands.link(a, Follows(2), b);
    });
    assert_eq!(Vec::from_iter(world.pairs::<Follows>()), [(a.entity(), b.entity(), &Follows(2))]);
}

#[test]
fn commands_apply_before_an_exclusive_system() {
    let (mut world, _) = units(4);
    flush(&mut world, |cx| {
        for row in cx.numbered.iter().filter(|row| row.number.0 > 0) {
            cx.commands.despawn(row.entity());
        }
    });
    assert_eq!(world.resources.script.counted, 1);
}

#[test]
fn a_skipped_command_is_counted_with_its_reason() {
    let (mut world, ids) = units(1);
    let id = ids[0];
    flush(&mut world, move |cx| {
        cx.commands.insert(id.entity(), Decay(1));
        cx.commands.link(id, Follows(0), id);
        cx.commands.remove::<Number>(id.entity());
    });
    let skipped = world.skipped(System::Scripted);
    assert!(matches!((skipped.count, skipped.last), (3, Some(Error::Required { component: "Number", .. }))));
    assert_eq!(world.skipped(System::StartWork).count, 0);
}

#[test]
#[cfg(debug_assertions)]
fn a_stale_handle_says_where_it_died() {
    let (mut world, ids) = units(2);
    let (direct, deferred) = (ids[0], ids[1]);
    let line = world.despawn(direct).map(|()| line!()).unwrap();
    flush(&mut world, move |cx| cx.commands.despawn(deferred));
    assert!(world.despawn(direct).unwrap_err().to_string().contains(&format!("commands.rs:{line}:")));
    assert!(world.set(deferred, Number(0)).unwrap_err().to_string().ends_with("by system `scripted`"));
}
