//! What a system can keep and learn: local state, its interval, changed resources and states, tags and former pairs.

use std::time::Duration;

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("system_memory");
}

pub fn count(cx: &mut count::Context) {
    cx.count.runs += 1;
    cx.diary.push(format!("{} after {}", cx.count.runs, cx.time.interval));
}

#[inline(always)]
pub fn count_units(_: count_units::Row, cx: &mut count_units::Context) {
    (cx.count.runs, cx.health.0) = (cx.count.runs + 1, cx.health.0 - 1.0);
    cx.diary.push(format!("{} {}", cx.count.runs, cx.health.0));
}

pub fn draw(cx: &mut draw::Context) {
    cx.diary.push(format!("drawn after {}", cx.time.interval));
}

pub fn cap_score(cx: &mut cap_score::Context) {
    cx.diary.push(format!("score {}", cx.score.0));
    cx.score.0 = cx.score.min(9);
}

pub fn paint(e: paint::Row, cx: &mut paint::Context) {
    cx.diary.push(format!("paint {}", e.entity().index()));
}

#[inline(always)]
pub fn measure_frost(e: measure_frost::Row, cx: &mut measure_frost::Context) {
    cx.frost.0 += u32::from(e.frozen);
}

pub fn aura(e: aura::Row, cx: &mut aura::Context) {
    cx.everyone.iter_mut().for_each(|mut unit| unit.health.0 += if e.frozen { 0.0 } else { e.health.0 });
}

pub fn drain(_: drain::Row, cx: &mut drain::Context) {
    cx.others.iter_mut().for_each(|mut unit| unit.health.0 -= 1.0);
}

pub fn alarm(mut e: alarm::Row, cx: &mut alarm::Context) {
    cx.alarm.send(Alarm { at: *e.position, path: vec![*e.position] });
    e.move_to(Mood::Calm);
}

pub fn hear(_: &mut hear::Context) {}

pub fn mourn(e: mourn::Row, cx: &mut mourn::Context) {
    let owners =
        cx.removed.owner.iter().map(|it| format!("{}>{}:{}", it.source.index(), it.target.index(), it.payload.0));
    let idols = cx.removed.admires.iter().map(|it| format!("{}~{}", it.source.index(), it.target.index()));
    let pairs = Vec::from_iter(owners.chain(idols)).join(" ");
    cx.diary.push(format!("{}{} had {pairs}", e.entity().index(), if e.frozen { " frozen" } else { "" }));
}

fn diary(world: &mut World) -> String {
    std::mem::take(&mut world.resources.diary.0).join(", ")
}

fn alone(world: &mut World, system: System) -> String {
    world.run_alone(system);
    diary(world)
}

/// The world after a restore, and after each kind of load.
fn resumed(world: &World) -> [World; 3] {
    let mut worlds = [World::default(), World::default(), World::default()];
    worlds[0].restore(&world.snapshot());
    worlds[1].load(&world.save().unwrap()).unwrap();
    worlds[2].load(world.save_json().unwrap().as_bytes()).unwrap();
    assert_eq!(worlds.each_ref().map(World::checksum), [world.checksum(); 3]);
    worlds
}

#[test]
fn each_system_has_its_own_local_state_which_is_saved() {
    let mut world = World::default();
    world.spawn_batch([Unit::default(); 2]);
    world.tick();
    assert_eq!(alone(&mut world, System::CountUnits), "101 after 0.25, 101 9, 102 8");
    assert!(world.checksums().iter().any(|(name, _)| name == "count_units.Health"));
    for mut world in resumed(&world) {
        assert_eq!(alone(&mut world, System::CountUnits), "103 7, 104 6");
    }
}

#[test]
fn the_interval_of_a_system_covers_the_turns_that_it_sat_out() {
    let mut world = World::default();
    (0..3).for_each(|_| world.tick());
    assert_eq!(diary(&mut world), "101 after 0.25, 102 after 0.5");
    world.resources.game.paused = true;
    (3..8).for_each(|_| world.tick());
    world.resources.game.paused = false;
    for mut world in resumed(&world) {
        (8..11).for_each(|_| world.tick());
        assert_eq!(diary(&mut world), "103 after 1.5, 104 after 0.5");
    }
    [1, 2, 4].into_iter().for_each(|seconds| world.frame(Duration::from_secs(seconds)));
    assert_eq!(diary(&mut world), "drawn after 1, drawn after 6");
}

#[test]
fn a_system_that_watches_a_resource_runs_when_others_have_changed_it() {
    let mut world = World::default();
    assert_eq!([(); 2].map(|()| alone(&mut world, System::CapScore)), ["score 0", ""]);
    world.resources.score.0 = 12;
    assert_eq!([(); 2].map(|()| alone(&mut world, System::CapScore)), ["score 12", ""]);
    world.resources.score.0 = 3;
    for mut world in resumed(&world) {
        world.resources.score.0 = 9;
        assert_eq!(alone(&mut world, System::CapScore), "", "it is back at what the system last saw");
        world.resources.score.0 = 3;
        assert_eq!(alone(&mut world, System::CapScore), "score 3");
    }
}

#[test]
fn a_changed_state_selects_its_entity_and_a_changed_resource_selects_all() {
    let mut world = World::default();
    let units = world.spawn_batch([Unit::default(); 3]);
    assert_eq!([(); 2].map(|()| alone(&mut world, System::Paint)), ["paint 0, paint 1, paint 2", ""]);
    world.move_to(units[0], Mood::Calm).unwrap();
    world.move_to(units[2], Mood::Angry).unwrap();
    for mut world in resumed(&world) {
        assert_eq!(alone(&mut world, System::Paint), "paint 2");
        world.modify(units[1], |it: &mut Waypoints| it.reserve.0 = 0.0).unwrap();
        assert_eq!(alone(&mut world, System::Paint), "paint 1");
        world.resources.theme.push('x');
        assert_eq!(alone(&mut world, System::Paint), "paint 0, paint 1, paint 2");
    }
}

#[test]
fn a_tag_with_a_question_mark_is_a_bool() {
    let mut world = World::default();
    let units = world.spawn_batch([Unit::default(); 100]);
    units.iter().step_by(7).for_each(|&unit| world.insert(unit, Frozen).unwrap());
    world.run_alone(System::MeasureFrost);
    assert_eq!(world.resources.frost.0, 15);
    assert_eq!(world.query::<Thawed>().iter().filter(|unit| !unit.frozen).count(), 85);
}

#[test]
fn a_query_has_the_current_entity_only_if_it_says_so() {
    let mut world = World::default();
    let units = [world.spawn(Unit::default().with(Healer)), world.spawn(Unit::default())];
    world.run_alone(System::Aura);
    world.run_alone(System::Drain);
    assert_eq!(units.map(|unit| world.get::<Health>(unit).unwrap().0), [20.0, 19.0]);
}

#[test]
fn a_system_runs_alone_whatever_its_conditions_and_leaves_the_others_as_they_were() {
    let mut world = World::default();
    let at = Position { x: 1.0, y: 2.0 };
    world.set_enabled(System::Alarm, false);
    for _ in 0..2 {
        let unit = world.spawn(Unit { position: at, ..Unit::default() }.in_state(Mood::Angry));
        assert_eq!(world.run_alone(System::Alarm).sent::<Alarm>(), [Alarm { at, path: vec![at] }]);
        assert_eq!((world.state(unit), diary(&mut world).as_str()), (Some(Mood::Calm), ""));
    }
    assert_eq!([System::Alarm, System::Paint].map(|system| world.is_enabled(system)), [false, true]);
}

#[test]
fn a_component_can_be_the_type_of_a_field() {
    let mut world = World::default();
    let unit = world.spawn(Unit::default());
    let start = Waypoints { home: Position::default(), reserve: Health(2.0), spare: Health(10.0) };
    assert_eq!(world.get::<Waypoints>(unit).as_deref().copied(), Some(start));
    world.tick();
    world.set(unit, Waypoints { reserve: Health(4.0), ..start }).unwrap();
    world.tick();
    world.update(Duration::from_millis(125));
    assert_eq!(world.blended::<Waypoints>(unit), Some(Waypoints { reserve: Health(3.0), ..start }));
    assert!(world.save_json().unwrap().contains(r#""reserve":4.0"#));
}

#[test]
fn a_despawn_observer_learns_the_pairs_that_its_entity_had_even_in_a_cascade() {
    let mut world = World::default();
    let root = world.spawn(Unit::default());
    let child = world.spawn(Unit::default().linked(Owner(7), root)).unwrap();
    world.spawn(Unit::default().with(Frozen).linked(Owner(8), child).linked(Admires(0), root)).unwrap();
    let fan = world.spawn(Unit::default().linked(Admires(0), child)).unwrap();
    world.despawn(root).unwrap();
    assert_eq!(diary(&mut world), "0 had 1>0:7 2~0, 1 had 1>0:7 2>1:8 3~1, 2 frozen had 2>1:8 2~0");
    world.despawn(fan).unwrap();
    assert_eq!(diary(&mut world), "3 had 3~1");
}
