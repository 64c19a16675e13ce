//! The systems of `parts/state_data.toml`, and what must hold with either `storage`.

use ecsgen_runtime::Threading;

use super::ecs::*;

const CHARGE: Order = Order(1);
const CIRCLE: Order = Order(2);
const STUN_THEN_REST: Order = Order(3);
const CIRCLE_THEN_STUN: Order = Order(4);

#[inline(always)]
pub fn obey(mut e: obey::Row, cx: &mut obey::Context) {
    let Some(quarry) = cx.prey.map(Quarry) else { return };
    if *e.order == CHARGE {
        e.move_to(mode::Charging { charge_at: ChargeAt { x: e.position.x, y: -1.0, pace: Pace::Run }, quarry });
    }
    if *e.order == CIRCLE || *e.order == CIRCLE_THEN_STUN {
        e.move_to(mode::Circling { quarry, route: Route(vec![1, 2]) });
    }
    if *e.order == STUN_THEN_REST || *e.order == CIRCLE_THEN_STUN {
        e.move_to(mode::Stunned::default());
    }
    if *e.order == STUN_THEN_REST {
        e.move_to(mode::Idle);
    }
}

#[inline(always)]
pub fn aim(e: aim::Row, _: &mut aim::Context) {
    e.charge_at.x = e.quarry_position.map_or(e.charge_at.x, |at| at.x);
}

#[inline(always)]
pub fn charge(e: charge::Chunk, _: &mut charge::Context) {
    e.position.iter_mut().zip(e.charge_at.x).for_each(|(at, x)| at.y += x);
}

pub fn wander(mut e: wander::Chunk, _: &mut wander::Context) {
    e.route.iter_mut().for_each(|route| route.reverse());
}

#[inline(always)]
pub fn recover(mut e: recover::Row, _: &mut recover::Context) {
    e.stun_left.0 -= 1;
    if e.stun_left.0 == 0 {
        e.move_to(mode::Idle);
    }
}

pub fn report(e: report::Row, cx: &mut report::Context) {
    cx.diary.push(format!("changed {}", e.entity().index()));
}

pub fn collect(cx: &mut collect::Context) {
    cx.diary.extend(cx.removed.stun_left.iter().map(|it| format!("removed {}", it.value.0)));
}

/// The last deer that is to the right stands.
#[inline(always)]
pub fn spot(mut e: spot::Pair, _: &mut spot::Context) {
    if e.target.position.x > 0.0 {
        let charge_at = ChargeAt { x: e.target.position.x, ..ChargeAt::default() };
        e.source.move_to(mode::Charging { charge_at, quarry: Quarry(e.target.entity()) });
    }
}

pub fn fall(e: fall::Row, cx: &mut fall::Context) {
    cx.diary.push(format!("enter {} {:?}", e.stun_left.0, e.reason()));
}

pub fn rise(e: rise::Row, cx: &mut rise::Context) {
    cx.diary.push(format!("exit {} {:?}", e.stun_left.0, e.reason()));
}

fn diary(world: &mut World) -> String {
    std::mem::take(&mut world.resources.diary.0).join(", ")
}

fn deer(world: &mut World, x: f32) -> Entity {
    world.spawn(Deer { position: Position { x, y: 0.0 } }).entity()
}

fn stunned(steps: u16) -> mode::Stunned {
    mode::Stunned { stun_left: StunLeft(steps), stars: Stars(1) }
}

fn data_of(world: &World, entity: impl Into<Entity>) -> Vec<Component> {
    world.components_of(entity).skip(2).collect()
}

pub fn one_in_each_state() -> (World, [Id<Wolf>; 4]) {
    let mut world = World::default();
    let quarry = Quarry(deer(&mut world, 5.0));
    let wolves = [
        world.spawn(Wolf::default()),
        world.spawn(Wolf::default().in_state(mode::Charging { charge_at: ChargeAt::default(), quarry })),
        world.spawn(Wolf::default().in_state(mode::Circling { quarry, route: Route(vec![1, 2]) })),
        world.spawn(Wolf::default().in_state(stunned(2))),
    ];
    (world, wolves)
}

#[test]
fn an_entity_has_a_states_data_exactly_while_it_is_in_the_state() {
    use Component as C;
    let (mut world, [idle, charging, circling, dazed]) = one_in_each_state();
    assert_eq!(data_of(&world, idle), []);
    assert_eq!(data_of(&world, charging), [C::ChargeAt, C::Quarry]);
    assert_eq!(data_of(&world, circling), [C::Quarry, C::Route]);
    assert_eq!(data_of(&world, dazed), [C::Helpless, C::Stars, C::StunLeft]);

    let refusal = "`StunLeft` belongs to states of `Mode`, so only a move adds or removes it";
    assert_eq!(world.insert(idle, StunLeft(1)).unwrap_err().to_string(), refusal);
    assert_eq!(world.remove::<StunLeft>(dazed).unwrap_err().to_string(), refusal);
    assert_eq!(world.insert(dazed, StunLeft(9)), Ok(()));
    let prey = deer(&mut world, 0.0);
    assert!(world.insert(prey, StunLeft(1)).is_err(), "`*` leaves out the data of states");

    world.move_batch([charging, dazed], mode::Idle).unwrap();
    assert_eq!([data_of(&world, charging), data_of(&world, dazed)], [[], []]);
    assert_eq!(world.count_with::<Quarry>(), 1);
}

#[test]
fn systems_visit_the_rows_that_have_the_data_and_watchers_see_it_come_and_go() {
    let (mut world, [idle, charging, circling, dazed]) = one_in_each_state();
    world.tick();
    assert_eq!([idle, charging, circling].map(|it| world.get::<Position>(it).unwrap().y), [0.0, 5.0, 0.0]);
    assert_eq!(world.get::<Route>(circling), Some(&Route(vec![2, 1])));
    assert_eq!(diary(&mut world), "enter 2 Spawned, changed 2, changed 3, changed 4");
    world.tick();
    assert_eq!((world.state(dazed), diary(&mut world).as_str()), (Some(Mode::Idle), "changed 3, exit 0 Moved"));
    world.tick();
    assert_eq!(diary(&mut world), "changed 3, removed 0");
}

#[test]
fn a_row_moves_with_values_and_its_last_move_stands() {
    for threading in [Threading::Never, Threading::Always] {
        let mut world = World::default();
        world.set_threading(threading);
        let prey = deer(&mut world, 0.0);
        world.resources.prey = Prey(Some(prey));
        let wolf = |n: u32| Wolf { position: Position { x: n as f32, y: 0.0 }, order: Order((n % 5) as u8) };
        let wolves = world.spawn_batch((0..5000).map(wolf));
        world.run_alone(System::Obey);
        for (n, &wolf) in wolves.iter().enumerate() {
            let expected = [Mode::Idle, Mode::Charging, Mode::Circling, Mode::Idle, Mode::Stunned][n % 5];
            assert_eq!(world.state(wolf), Some(expected));
            let charge_at = (n % 5 == 1).then_some(ChargeAt { x: n as f32, y: -1.0, pace: Pace::Run });
            assert_eq!(world.get::<ChargeAt>(wolf).map(|it| *it), charge_at);
            assert_eq!(world.get::<Quarry>(wolf).map(|it| it.0), matches!(n % 5, 1 | 2).then_some(prey));
            assert_eq!(world.get::<Route>(wolf).map(|route| route.len()), (n % 5 == 2).then_some(2));
        }
        assert_eq!(world.resources.diary.0, ["enter 3 Moved"; 1000]);
    }
}

#[test]
fn of_many_pairs_the_last_move_gives_all_the_values() {
    let mut world = World::default();
    let wolf = world.spawn(Wolf::default());
    let deer = [3.0, 4.0, -1.0].map(|x| deer(&mut world, x));
    world.run_stage(Stage::Meet);
    assert_eq!((world.get::<ChargeAt>(wolf).unwrap().x, world.get::<Quarry>(wolf).unwrap().0), (4.0, deer[1]));
}

#[test]
fn observers_hear_of_every_way_into_a_state_and_out() {
    let mut world = World::default();
    let wolf = world.spawn(Wolf::default().in_state(stunned(4)));
    world.move_to(wolf, stunned(5)).unwrap();
    world.convert::<Boss>(wolf).unwrap();
    assert_eq!(diary(&mut world), "enter 4 Spawned", "it has stayed in the state");
    let twin = world.clone_entity(wolf).unwrap();
    world.convert::<Deer>(twin).unwrap();
    assert_eq!((diary(&mut world).as_str(), world.has::<StunLeft>(twin)), ("enter 5 Cloned, exit 5 Converted", false));
    let holder = world.take(wolf).unwrap();
    let wolf = world.add(holder, Reason::Loaded).unwrap();
    world.despawn(wolf).unwrap();
    assert_eq!(diary(&mut world), "exit 5 TakenOut, enter 5 Loaded, exit 5 Despawned");
}

#[test]
fn holders_and_prefabs_take_defaults_and_refuse_what_does_not_fit_their_state() {
    let (mut world, [_, charging, ..]) = one_in_each_state();
    let boss = Holder::parse("boss.toml", "archetype = 'Boss'\nMode = 'Stunned'").unwrap();
    let boss = world.add(boss, Reason::Loaded).unwrap();
    assert_eq!(*world.get::<StunLeft>(boss).unwrap(), StunLeft(1));

    let refusal = |world: &mut World, holder| world.add(holder, Reason::Loaded).unwrap_err().to_string();
    let stray = Holder::of(Archetype::Wolf).with(StunLeft(1));
    assert_eq!(refusal(&mut world, stray), "the holder does not make a `Wolf`: there is no place for `StunLeft`");
    let aimless = Holder::parse("wolf.toml", "archetype = 'Wolf'\nMode = 'Circling'").unwrap();
    assert_eq!(refusal(&mut world, aimless), "the holder does not make a `Wolf`: it lacks `Quarry`");

    let mut calmed = world.to_holder(charging).unwrap();
    calmed.set_state(stunned(6));
    let calmed = world.add(calmed, Reason::Cloned).unwrap();
    assert_eq!(data_of(&world, calmed), [Component::Helpless, Component::Stars, Component::StunLeft]);
}

#[test]
fn tables_have_the_columns_of_their_states() {
    let (mut world, [_, charging, ..]) = one_in_each_state();
    let other = world.clone_entity(charging).unwrap();
    world.run_alone(System::Report);
    diary(&mut world);
    world.tables_of_mut::<Wolf>().for_each(|entities, wolves| {
        for (wolf, x) in entities.iter().zip(wolves.charge_at.map_or(&mut [][..], |it| it.x)) {
            *x = if wolf == other { 8.0 } else { *x };
        }
    });
    let charging = world.tables_of::<Wolf>().in_state(Mode::Charging);
    assert_eq!(Vec::from_iter(charging.flat_map(|(_, wolves)| wolves.charge_at.unwrap().x)), [&0.0, &8.0]);
    world.run_alone(System::Report);
    assert_eq!(diary(&mut world), format!("changed {}", other.index()));
}

#[test]
fn snapshots_saves_and_recordings_keep_the_data() {
    let (mut world, [.., dazed]) = one_in_each_state();
    let (snapshot, binary, json) = (world.snapshot(), world.save().unwrap(), world.save_json().unwrap());
    let future = |world: &mut World| Vec::from_iter((0..4).map(|_| (world.tick(), world.checksum()).1));
    world.start_recording().unwrap();
    let expected = future(&mut world);
    let mut others = [World::default(), World::default(), World::default()];
    others[2].replay(&world.finish_recording().unwrap()).unwrap();
    assert_eq!(others[2].checksum(), world.checksum());

    world.restore(&snapshot);
    others[0].load(&binary).unwrap();
    others[1].load(json.as_bytes()).unwrap();
    for world in [&mut world].into_iter().chain(&mut others[..2]) {
        assert_eq!(*world.get::<Stars>(dazed).unwrap(), Stars(7), "a transient value comes back as its default");
        assert_eq!(future(world), expected);
    }
}

#[test]
fn a_save_from_before_states_had_data_loses_stale_values_and_gains_missing_ones() {
    use crate::states::first as old;
    let (mut before, mut world) = (old::World::default(), World::default());
    let wolves = [
        before.spawn(old::Wolf::default().with(old::StunLeft(8))),
        before.spawn(old::Wolf::default().in_state(old::Mode::Stunned)),
        before.spawn(old::Wolf::default().in_state(old::Mode::Stunned).with(old::StunLeft(9))),
    ];
    let save = before.save().unwrap();
    assert!(world.load(&save).is_err());
    let report = world.load_with(&save, ecsgen_runtime::LoadOptions::new().allow_dropping()).unwrap();
    assert_eq!(report.dropped, ["Wolf.StunLeft"]);
    assert_eq!(wolves.map(|wolf| world.get::<StunLeft>(wolf).map(|it| it.0)), [None, Some(3), Some(9)]);
}

#[test]
fn a_level_gives_states_their_data_and_can_override_a_prefabs_state() {
    let text = "
        prefabs.dazed = { archetype = 'Wolf', Mode = 'Stunned', StunLeft = 9 }
        entities = [{ name = 'doe', archetype = 'Deer' }, { prefab = 'dazed' }, { prefab = 'dazed', Mode = 'Circling', Quarry = 'doe' }]
    ";
    let mut world = World::default();
    let added = world.add_level(&ecsgen_runtime::LevelFile::parse("wood.toml", text).unwrap()).unwrap();
    assert_eq!(diary(&mut world), "enter 9 Loaded");
    assert_eq!(data_of(&world, added.all()[2]), [Component::Quarry, Component::Route]);
    assert_eq!(world.get::<Quarry>(added.all()[2]).unwrap().0, added["doe"]);
}

#[test]
fn clones_and_transfers_of_many_keep_the_data_and_map_its_handles() {
    let (mut world, [_, charging, _, dazed]) = one_in_each_state();
    let group = [world.get::<Quarry>(charging).unwrap().0, charging.entity(), dazed.entity()];
    diary(&mut world);
    let copies = world.clone_batch(group).unwrap();
    assert_eq!(world.get::<Quarry>(copies[1]).unwrap().0, copies[0]);
    assert_eq!(diary(&mut world), "enter 2 Cloned");

    let mut other = World::default();
    let moved = world.transfer_batch(group, &mut other).unwrap();
    assert_eq!((other.state(moved[1]), other.get::<Quarry>(moved[1]).unwrap().0), (Some(Mode::Charging), moved[0]));
    assert_eq!([diary(&mut world), diary(&mut other)], ["exit 2 TakenOut", "enter 2 Transferred"]);
}
