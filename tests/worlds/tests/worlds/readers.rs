//! Changes, removals and events reach each reader exactly once.

use std::mem::take;
use std::time::Duration;

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("readers");
}

#[derive(Default)]
pub struct Seen {
    early: Vec<Entity>,
    late: Vec<Entity>,
    welcomed: Vec<Entity>,
    clamped: usize,
    likes: Vec<u32>,
    /// By reader: early, late, per frame.
    pings: [Vec<u32>; 3],
    shields: [Vec<u32>; 2],
    others_removed: Vec<String>,
}

pub fn early(e: early::Row, cx: &mut early::Context) {
    cx.seen.early.push(e.entity());
}

pub fn listen_early(cx: &mut listen_early::Context) {
    cx.seen.pings[0].extend(cx.ping.iter().map(|ping| ping.0));
    cx.seen.shields[0].extend(cx.removed.shield.iter().map(|removed| removed.value.0));
}

pub fn edit(mut e: edit::Row, cx: &mut edit::Context) {
    e.heat.0 += if cx.orders.heat == Some(e.entity()) { 1.0 } else { 0.0 };
    if cx.orders.note == Some(e.entity()) || !e.note.is_empty() {
        e.note.clear();
    }
    e.unwatched.0 += 1;
}

pub fn ping(cx: &mut ping::Context) {
    (0..cx.orders.pings).for_each(|_| cx.ping.send(Ping(cx.time.step as u32)));
}

pub fn late(e: late::Row, cx: &mut late::Context) {
    cx.seen.late.push(e.entity());
}

pub fn listen_late(cx: &mut listen_late::Context) {
    cx.seen.pings[1].extend(cx.ping.iter().map(|ping| ping.0));
    cx.seen.shields[1].extend(cx.removed.shield.iter().map(|removed| removed.value.0));
    cx.seen.others_removed.extend(cx.removed.marked.iter().map(|_| "Marked".to_owned()));
    cx.seen.others_removed.extend(cx.removed.likes.iter().map(|pair| format!("{:?}", pair.payload)));
    cx.seen.others_removed.extend(cx.removed.unit.iter().map(|unit| format!("{:?}", unit.reason)));
}

pub fn welcome(e: welcome::Row, cx: &mut welcome::Context) {
    cx.seen.welcomed.push(e.entity());
}

pub fn clamp(e: clamp::Row, cx: &mut clamp::Context) {
    e.shield.0 = e.shield.0.min(100);
    cx.seen.clamped += 1;
}

pub fn gossip(e: gossip::Pair, cx: &mut gossip::Context) {
    cx.seen.likes.push(e.payload.0);
}

pub fn listen_per_frame(cx: &mut listen_per_frame::Context) {
    cx.seen.pings[2].extend(cx.ping.iter().map(|ping| ping.0));
}

fn tick(world: &mut World) -> Seen {
    world.tick();
    take(&mut world.resources.seen)
}

/// Units that every reader has already seen.
fn units<const N: usize>() -> (World, [Entity; N]) {
    let mut world = World::default();
    let ids = [(); N].map(|()| world.spawn(Unit::default()).entity());
    let seen = tick(&mut world);
    assert_eq!((seen.early, seen.late), (ids.to_vec(), ids.to_vec()));
    (world, ids)
}

#[test]
fn a_reader_after_the_writer_sees_a_change_at_once_and_one_before_it_a_tick_later() {
    let (mut world, [_, id]) = units();
    world.resources.orders.heat = Some(id);
    let first = tick(&mut world);
    world.resources.orders.heat = None;
    let [second, third] = [(); 2].map(|()| tick(&mut world));
    assert_eq!([first.late, second.late, third.late], [vec![id], vec![], vec![]]);
    assert_eq!([first.early, second.early, third.early], [vec![], vec![id], vec![]]);
}

#[test]
fn several_writes_to_several_components_are_one_visit() {
    let (mut world, [id, _]) = units();
    (1..4).for_each(|heat| world.set(id, Heat(heat as f32)).unwrap());
    world.get_mut::<Note>(id).unwrap().push('a');
    world.insert(id, Shield(1)).unwrap();
    assert_eq!(tick(&mut world).late, [id]);
}

#[test]
fn plain_data_changes_by_its_value_and_other_data_by_mutable_use() {
    let (mut world, [same, signed, read, used, nan]) = units();
    world.set(nan, Heat(f32::NAN)).unwrap();
    tick(&mut world);
    tick(&mut world);
    world.set(same, Heat(0.0)).unwrap();
    world.set(signed, Heat(-0.0)).unwrap();
    assert!(world.get_mut::<Note>(read).unwrap().is_empty());
    world.resources.orders.note = Some(used);
    assert_eq!(tick(&mut world).late, [used]);
}

#[test]
fn a_mark_follows_the_last_row_into_a_gap_and_a_clean_row_takes_none() {
    let (mut world, [a, b, _, _, last]) = units();
    world.set(last, Heat(1.0)).unwrap();
    world.despawn(a).unwrap();
    assert_eq!(tick(&mut world).late, [last]);
    world.set(b, Heat(1.0)).unwrap();
    world.despawn(b).unwrap();
    assert!(tick(&mut world).late.is_empty());
}

#[test]
fn marks_follow_moves_and_conversions_which_are_no_change_themselves() {
    let (mut world, [moved, converted, clean, cold]) = units();
    [moved, converted].into_iter().for_each(|id| world.set(id, Heat(1.0)).unwrap());
    world.move_batch([clean, moved], Side::Right).unwrap();
    [cold, converted].into_iter().for_each(|id| _ = world.convert::<Husk>(id).unwrap());
    assert_eq!(tick(&mut world).early, [converted, moved]);
}

#[test]
fn a_new_component_is_added_and_changed_and_a_replaced_one_only_changed() {
    let (mut world, [a, b]) = units();
    world.insert(a, Shield(1)).unwrap();
    world.insert(b, Marked).unwrap();
    let seen = tick(&mut world);
    assert_eq!((seen.welcomed, seen.late), (vec![a, b], vec![a]));
    world.insert(a, Shield(2)).unwrap();
    world.insert(b, Marked).unwrap();
    let seen = tick(&mut world);
    assert_eq!((seen.welcomed, seen.late, seen.shields), (vec![], vec![a], [vec![], vec![]]));
}

#[test]
fn a_system_does_not_see_its_own_writes_but_others_do() {
    let (mut world, [id]) = units();
    world.insert(id, Shield(500)).unwrap();
    assert_eq!(tick(&mut world).clamped, 1);
    let seen = tick(&mut world);
    assert_eq!((seen.clamped, seen.late), (0, vec![id]));
}

#[test]
fn a_removal_carries_the_last_value_once_to_each_reader() {
    let (mut world, [id]) = units();
    world.insert(id, Shield(42)).unwrap();
    tick(&mut world);
    world.set(id, Shield(99)).unwrap();
    world.remove::<Shield>(id).unwrap();
    let seen = tick(&mut world);
    assert_eq!((seen.shields, seen.late), ([vec![99], vec![99]], vec![]));
    assert_eq!(tick(&mut world).shields, <[Vec<u32>; 2]>::default());
}

#[test]
fn tags_pairs_and_archetypes_are_logged_by_every_route() {
    let (mut world, [a, b, c]) = units();
    world.insert(a, Marked).unwrap();
    world.link(a, Likes(1), b).unwrap();
    world.link(c, Likes(2), b).unwrap();
    world.convert::<Husk>(a).unwrap();
    world.take(c).unwrap();
    world.clear();
    let expected = ["Marked", "Likes(2)", "Likes(1)", "Converted", "TakenOut", "Despawned"];
    assert_eq!(tick(&mut world).others_removed, expected);
}

#[test]
fn a_pair_system_visits_only_the_pairs_that_changed() {
    let (mut world, [a, b, c]) = units();
    world.link(a, Likes(1), b).unwrap();
    world.link(a, Likes(2), c).unwrap();
    assert_eq!(tick(&mut world).likes, [1, 2]);
    world.link(a, Likes(1), b).unwrap();
    world.relation_mut::<Likes>().get_mut(a, c).unwrap().0 = 3;
    assert_eq!([tick(&mut world).likes, tick(&mut world).likes], [vec![3], vec![]]);
}

#[test]
fn events_arrive_once_whether_a_frame_has_no_step_one_or_five() {
    let mut world = World::default();
    world.resources.orders.pings = 1;
    for steps in [0, 1, 5, 0, 0, 1, 5] {
        assert_eq!(world.update(Duration::from_secs(1) / 60 * steps), steps);
    }
    assert_eq!(world.resources.seen.pings, [11, 12, 12].map(|end| Vec::from_iter(0..end)));
}

#[test]
fn a_reader_that_rests_resumes_with_changes_but_not_with_old_events() {
    let switches: [fn(&mut World, bool); 2] = [
        |world, on| world.resources.orders.listening = on,
        |world, on| [System::Late, System::ListenLate].into_iter().for_each(|system| world.set_enabled(system, on)),
    ];
    for switch in switches {
        let (mut world, [a, b]) = units();
        switch(&mut world, false);
        world.send(Ping(1));
        world.set(b, Heat(1.0)).unwrap();
        world.insert(a, Shield(1)).unwrap();
        world.remove::<Shield>(a).unwrap();
        tick(&mut world);
        switch(&mut world, true);
        let seen = tick(&mut world);
        assert_eq!((seen.late, seen.pings[1].len(), seen.shields[1].len()), (vec![b], 0, 0));
        world.send(Ping(2));
        assert_eq!(tick(&mut world).pings[1], [2]);

        switch(&mut world, false);
        world.send(Ping(3));
        tick(&mut world);
        switch(&mut world, true);
        world.send(Ping(4));
        assert_eq!(tick(&mut world).pings[1], [4], "what is sent once it may run again is not lost");
    }
}

#[test]
fn what_nobody_watches_has_no_tracking_in_the_generated_code() {
    use ecsgen_runtime::internal::Stored;

    assert!(<Unwatched as Stored<Schema>>::WATCHERS.is_empty());
    let systems = include_str!(concat!(env!("OUT_DIR"), "/ecsgen/readers/systems.rs"));
    assert!(systems.contains("heat_changes") && systems.contains("heat_store.marking"));
    assert!(!systems.contains("unwatched_changes") && !systems.contains("unwatched_store.mark"));
}
