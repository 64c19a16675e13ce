#![cfg_attr(any(), rustfmt::skip)]

use std::time::Duration;

use ecsgen_runtime::inspect::{Cause, Datum, Edit, Filter, HistoryLimits, Spot, Work};
use ecsgen_runtime::{LevelEntities, LevelError, LevelFile, OutgoingEvent, Threading, math};

use crate::ecs::*;
use crate::pin;

fn ants() -> (World, Vec<Id<Ant>>) {
    let mut world = World::default();
    world.resources.sight.far = 2.5;
    let ants = (0..12i16).map(|n| world.spawn(Ant {
        position: Position { x: f32::from(n % 4), y: f32::from(n / 4) * 1.25 },
        energy: Energy(2 + 3 * n as u32),
        tile: Tile { x: n % 3, y: n % 2 },
        label: Label(format!("a{n}")),
        ..Ant::default()
    })).collect();
    (world, ants)
}

fn notes(world: &mut World) -> Vec<String> { std::mem::take(&mut world.resources.notes.0) }

macro_rules! handles { ($rows:expr) => { $rows.map(|row| row.entity()).collect::<Vec<Entity>>() } }

#[test]
fn loops() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    world.set_threading(Threading::Always);
    world.set(a[1], Quarry(Some(a[7].entity()))).unwrap();
    world.insert(a[2], Shield(40)).unwrap();
    for (child, parent) in [(5, 4), (4, 3), (6, 3)] { world.link(a[child], ChildOf(child as u32), a[parent]).unwrap(); }
    for step in 0..6 {
        if step == 3 { world.set(a[3], Depth(100)).unwrap(); }
        world.tick();
        see!(out; world.resources.total, world.resources.least, world.resources.most, notes(&mut world), world.checksum());
    }
    for &ant in &a { see!(out; *world.get::<Tally>(ant).unwrap(), world.get::<Depth>(ant).unwrap().0, world.state::<Mood>(ant)); }
    see!(out; world.run_alone(System::RollCall).sent::<Cry>(), notes(&mut world));
    world.run_stage(Stage::Tools);
    see!(out; notes(&mut world), world.each::<Label>().map(|(_, label)| label.0.clone()).collect::<Vec<_>>());
    pin(out, "loops");
}

#[test]
fn indexes() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    let at = |x, y| Position { x, y };
    world.set(a[0], at(2.1, 1.0)).unwrap();
    let around = world.query::<Around>();
    see!(out; handles!(around.within(at(2.0, 1.0), 1.2)), handles!(around.in_box(&at(0.0, 0.0), &at(1.0, 1.25))));
    see!(out; around.nearest(at(2.2, 0.9)).map(|row| row.label.0.clone()), handles!(around.k_nearest(at(0.0, 0.0), 4)));
    see!(out; handles!(world.query::<OnTile>().with_key(Tile { x: 1, y: 0 })), world.query::<OnTile>().with_key(Tile { x: 9, y: 0 }).len());
    see!(out; handles!(world.query::<ByHeight>().sorted().rev()), handles!(world.query::<ByHeight>().range(0.5..2.0)));
    let mut fed = world.query_mut::<Fed>();
    fed.within_mut(at(0.0, 0.0), 1.0).for_each(|mut row| row.energy.0 += 100);
    fed.in_box_mut(at(3.0, 0.0), at(3.0, 9.0)).for_each(|mut row| row.energy.0 += 200);
    fed.nearest_mut(at(9.0, 9.0)).unwrap().energy.0 += 400;
    fed.k_nearest_mut(at(0.0, 9.0), 2).for_each(|mut row| row.energy.0 += 800);
    fed.with_key_mut(Tile { x: 2, y: 1 }).for_each(|mut row| row.energy.0 += 1600);
    fed.range_mut(..1).for_each(|mut row| row.energy.0 += 3200);
    fed.sorted_mut().take(1).for_each(|mut row| row.energy.0 += 6400);
    see!(out; world.each::<Energy>().map(|(_, energy)| (*energy).0).collect::<Vec<_>>());
    pin(out, "indexes");
}

#[test]
fn states_and_tables() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    world.move_to(a[0], Mood::Asleep).unwrap();
    world.move_to(a[0], mood::Asleep { nap: Nap(9) }).unwrap();
    world.move_batch([a[3], a[4]], mood::Asleep { nap: Nap(4) }).unwrap();
    world.spawn(Ant::default().in_state(mood::Asleep { nap: Nap(6) }));
    see!(out; world.insert(a[1], Nap(1)).is_err(), world.remove::<Nap>(a[0]).is_err(), notes(&mut world));
    world.tables_of_mut::<Ant>().in_state(Mood::Asleep).for_each(|_, ants| {
        ants.energy.fill(Energy(77));
        ants.position.x[0] = 50.0;
    });
    for (entities, ants) in world.tables_of::<Ant>() {
        let ants: schema::tables::Ant<_> = ants;
        see!(out; entities.len(), entities.get(0), entities.iter().last(), entities.indices(), ants.position.x, ants.energy, ants.nap, ants.label.len());
    }
    let husk: Id<Husk> = world.convert::<Husk>(a[3]).unwrap();
    world.convert_with(husk, Ant { energy: Energy(5), ..Ant::default() }).unwrap();
    world.move_to(a[4], mood::Awake).unwrap();
    see!(out; notes(&mut world), world.archetype_of(husk), world.get::<Energy>(husk).unwrap().0);
    pin(out, "states_and_tables");
}

#[test]
fn events_and_blending() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    world.send(Jump);
    see!(out; world.update(Duration::from_millis(5)), world.update(Duration::from_millis(20)), world.blended::<Position>(a[5]).unwrap().y);
    world.set(a[5], Position { x: 70.0, y: 0.0 }).unwrap();
    world.skip_blending(a[5]).unwrap();
    see!(out; world.blended::<Position>(a[5]).unwrap().x);
    let snapshot = world.snapshot();
    for _ in 0..5 { world.tick(); }
    see!(out; world.drain_outgoing::<Cry>().map(|sent: OutgoingEvent<Cry>| (sent.event.0, sent.step)).collect::<Vec<_>>());
    world.restore(&snapshot);
    for _ in 0..8 { world.tick(); }
    see!(out; world.drain_outgoing_with_repeats::<Cry>().map(|sent| (sent.event.0, sent.step, sent.is_repeat)).collect::<Vec<_>>());
    pin(out, "events_and_blending");
}

#[test]
fn trees_and_levels() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    for (child, parent) in [(5, 4), (4, 3), (6, 3), (3, 2)] { world.link(a[child], ChildOf(child as u32), a[parent]).unwrap(); }
    world.set(a[5], Quarry(Some(a[6].entity()))).unwrap();
    world.insert(a[4], crate::Memory { last_met: Some(a[3].entity()) }).unwrap();
    let label = |world: &World, e: Entity| format!("{e} {:?}", world.get::<Label>(e).map(|label| &label.0));
    let family = |world: &World| {
        let mut lines: Vec<_> = world.pairs::<ChildOf>().map(|(source, target, payload)| {
            let quarry = world.get::<Quarry>(source).unwrap().0.map(|e| label(world, e));
            let met = world.get::<crate::Memory>(source).and_then(|memory| memory.last_met).map(|e| label(world, e));
            format!("{} {} {} {quarry:?} {met:?}", label(world, source.into()), label(world, target.into()), payload.0)
        }).collect();
        lines.sort();
        lines
    };
    see!(out; world.clone_tree::<ChildOf>(a[3]).unwrap(), world.clone_batch([a[5], a[6]]).unwrap(), family(&world));
    let mut other = World::default();
    see!(out; world.transfer_tree::<ChildOf>(a[3], &mut other).unwrap(), world.transfer_batch([a[0], a[1]], &mut other).unwrap(), family(&other));
    notes(&mut world);
    world.link(a[8], ChildOf(1), a[9]).unwrap();
    world.link(a[9], ChildOf(2), a[10]).unwrap();
    world.despawn(a[9]).unwrap();
    see!(out; notes(&mut world), world.unlink_matches::<Around, ChildOf>(), world.len());

    let text = "[[entities]]\nname = 'queen'\nprefab = 'ant.toml'\n[[entities]]\narchetype = 'Ant'\nChildOf = 'queen'\nMemory = { last_met = '@queen' }\n";
    let level = LevelFile::parse_with("nest.toml", text, |_| Ok::<_, String>("archetype = 'Ant'\nLabel = 'regina'")).unwrap();
    let mut world = World::default();
    let added: LevelEntities = world.add_level(&level).unwrap();
    see!(out; added.all(), added["queen"], added.get("king"), added.named().collect::<Vec<_>>(), family(&world));
    let error: LevelError = LevelFile::<Schema>::parse("bad.toml", "[[entities]]\narchetype = 'Ant'\nQuarry = 'nobody'\n").err().unwrap();
    see!(out; error.file, error.line, error.key, error.cause.is_empty());
    pin(out, "trees_and_levels");
}

#[test]
fn restores_and_recordings() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    world.resources.engine.0 = 4;
    world.tick();
    let snapshot = world.snapshot();
    world.resources.engine.0 = 5;
    world.despawn(a[2]).unwrap();
    world.spawn_batch([Husk::default(), Husk::default()]);
    world.restore(&snapshot);
    see!(out; world.resources.engine.0, world.resources.bodies.0, world.restored_entities().returned());

    world.start_recording().unwrap();
    world.tick();
    let middle = world.snapshot();
    world.tick();
    world.restore(&middle);
    world.send(Jump);
    world.tick();
    see!(out; world.is_recording());
    let recording = world.finish_recording().unwrap();
    let mut replayed = World::default();
    let mut playback = replayed.start_replay(&recording).unwrap();
    while playback.advance(&mut replayed).unwrap() {}
    see!(out; recording.steps(), playback.unchecked().count(), replayed.checksum() == world.checksum(), world.is_recording());
    pin(out, "restores_and_recordings");
}

#[test]
fn modules() {
    let (mut out, mut world) = (Vec::new(), World::default());
    see!(out; lanterns::light(&mut world, 1), lanterns::light(&mut world, 30));
    for _ in 0..6 { world.tick(); }
    let census: lanterns::ecs::Census = world.resources.census;
    see!(out; census, lanterns::light(&mut world, 2), world.each::<Embers>().map(|(_, embers)| embers.0).collect::<Vec<_>>());
    pin(out, "modules");
}

#[test]
fn maths() {
    let mut out = Vec::new();
    let unary: [fn(f32) -> f32; 18] = [
        math::sin, math::cos, math::tan, math::asin, math::acos, math::atan, math::tanh, math::exp, math::exp2, math::ln, math::log2,
        math::log10, math::cbrt, math::sqrt, math::floor, math::ceil, math::trunc, math::round,
    ];
    see!(out; unary.map(|function| function(0.7)), math::sin_cos(40.0), math::atan2(1.0, -2.0), math::hypot(3.0, 0.1), math::powf(1.5, 2.5));
    pin(out, "maths");
}

#[test]
fn inspection() {
    let (mut out, (mut world, a)) = (Vec::new(), ants());
    let energy = Spot::component(a[9], Component::Energy);
    let height = Spot::component(a[9], Component::Position).field("y");
    world.edit_spot(&height, &Edit::set(40.0)).unwrap();
    assert_eq!(world.read_spot(&height), Some(Datum::F32(40.0)));
    let listing = world.list_entities(Filter::default());
    see!(out; listing.len(), listing.get(&world, 3), world.items_of(a[0]).is_empty(), world.resource_items().is_empty());

    world.keep_history(HistoryLimits::default()).unwrap();
    world.start_journal();
    world.start_profiling_with(|| Duration::ZERO);
    world.start_profiling();
    for _ in 0..4 { world.tick(); }
    see!(out; world.profile().unwrap().of(Work::System(System::Measure)).rows(), world.finish_profiling().unwrap().iter().count() > 0);
    see!(out; world.journal().unwrap().events().filter(|(name, _)| *name == "Cry").map(|(_, sent)| sent.len()).collect::<Vec<_>>());
    let change = world.last_change(&energy).unwrap().unwrap();
    see!(out; change.step, matches!(change.cause, Cause::System(System::Tire)), world.history_steps());
    let earlier = world.world_at(2).unwrap();
    see!(out; world.differences(&earlier, 3).len(), earlier.time().step);
    world.go_to_step(2).unwrap();
    see!(out; world.differences(&earlier, 3).len());
    world.drop_history();
    world.set_paused(false);

    see!(out; world.step_system().is_some(), world.is_mid_step());
    world.tick();
    see!(out; world.is_mid_step(), world.time().step);
    world.start_recording().unwrap();
    world.tick();
    let recording = world.finish_recording().unwrap();
    see!(out; World::default().replay_against(&recording, &world).is_ok());
    pin(out, "inspection");
}
