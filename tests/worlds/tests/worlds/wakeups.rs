//! `changed = ["Handle.Component"]` visits those for whom what the handle leads to is not as it was.

use std::collections::{BTreeMap, BTreeSet};

use ecs::*;
use ecsgen_runtime::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("wakeups");
}

const OUTPUT: u8 = 0;
const QUARRY: u8 = 1;
const READY: u8 = 2;
const FROM: u8 = 3;
const DOUBLED: u8 = 4;
const FEED: u8 = 5;
const DRAW: u8 = 6;

#[inline(always)]
pub fn double(e: double::Row, _: &mut double::Context) {
    e.doubled.0 = e.output.0 * 2;
}

#[inline(always)]
pub fn rebuild(e: rebuild::Row, _: &mut rebuild::Context) {
    e.doubled.0 = e.output.0 * 2;
}

#[inline(always)]
pub fn output(e: output::Row, cx: &mut output::Context) {
    cx.visits.push((OUTPUT, e.entity(), e.entity()));
}

#[inline(always)]
pub fn quarry(e: quarry::Row, cx: &mut quarry::Context) {
    e.brain.age += 1;
    cx.visits.push((QUARRY, e.entity(), e.entity()));
}

#[inline(always)]
pub fn ready(e: ready::Chunk, cx: &mut ready::Context) {
    cx.visits.extend(e.entities().map(|entity| (READY, entity, entity)));
}

#[inline(always)]
pub fn from(e: from::Row, cx: &mut from::Context) {
    cx.visits.push((FROM, e.entity(), e.entity()));
}

#[inline(always)]
pub fn doubled(e: doubled::Row, cx: &mut doubled::Context) {
    cx.visits.push((DOUBLED, e.entity(), e.entity()));
}

#[inline(always)]
pub fn feed(e: feed::Pair, cx: &mut feed::Context) {
    cx.visits.push((FEED, e.source.entity(), e.target.entity()));
}

#[inline(always)]
pub fn draw(e: draw::Row, cx: &mut draw::Context) {
    cx.visits.push((DRAW, e.entity(), e.entity()));
}

#[inline(always)]
pub fn pull(e: pull::Row, cx: &mut pull::Context) {
    if let Some(mut from) = e.from.0.and_then(|from| cx.outputs.get_mut(from)) {
        e.output.0 += std::mem::take(&mut from.output.0);
    }
}

fn visited(world: &mut World, system: u8) -> Vec<Entity> {
    let visits = std::mem::take(&mut world.resources.visits.0);
    visits.into_iter().filter(|visit| visit.0 == system).map(|visit| visit.1).collect()
}

fn tick(world: &mut World) -> Vec<Entity> {
    world.tick();
    visited(world, OUTPUT)
}

fn arm(world: &mut World, from: impl Into<Entity>) -> Entity {
    world.spawn(Arm { from: From(Some(from.into())), ..Arm::default() }).entity()
}

#[test]
fn a_follower_wakes_for_a_change_a_new_handle_and_a_death() {
    let world = &mut World::default();
    let [first, second] = [(); 2].map(|()| world.spawn(Machine::default()).entity());
    let [a, b, c] = [first, second, first].map(|machine| arm(world, machine));
    assert_eq!(tick(world), [a, b, c]);
    assert!(tick(world).is_empty());

    world.get_mut::<Output>(first).unwrap().0 = 3;
    assert_eq!(tick(world), [a, c]);
    world.get_mut::<From>(c).unwrap().0 = Some(second);
    assert_eq!(tick(world), [c]);
    world.despawn(second).unwrap();
    assert_eq!(tick(world), [b, c]);

    let heir = world.spawn(Machine::default());
    assert_eq!(heir.index(), second.index());
    assert!(tick(world).is_empty());
}

#[test]
fn a_handle_that_is_not_alive_yet_wakes_its_follower_when_it_is() {
    let world = &mut World::default();
    let waiting = arm(world, Entity::from_bits(1 << 32 | 300).unwrap());
    let lost = arm(world, Entity::from_bits(1 << 32 | u64::from(u32::MAX)).unwrap());
    assert_eq!(tick(world), [waiting, lost]);
    for index in 2..600 {
        world.spawn(Machine::default());
        assert_eq!(tick(world), if index == 300 { vec![waiting] } else { vec![] });
    }
}

#[test]
fn what_a_system_writes_wakes_followers_for_its_next_run() {
    let world = &mut World::default();
    // Each belt takes from a later row, so an item needs a run for each.
    let belts = [(); 4].map(|()| world.spawn(Machine::default()).entity());
    belts.windows(2).for_each(|pair| world.insert(pair[0], From(Some(pair[1]))).unwrap());
    world.run_stage(Stage::Pull);
    world.get_mut::<Output>(belts[3]).unwrap().0 = 7;
    for holder in [2, 1, 0] {
        world.run_stage(Stage::Pull);
        assert_eq!(world.get::<Output>(belts[holder]).unwrap().0, 7);
    }
}

#[test]
fn a_frame_system_visits_every_follower_after_a_restore() {
    let world = &mut World::default();
    let machine = world.spawn(Machine::default());
    let arms = [(); 2].map(|()| arm(world, machine));
    let draw = |world: &mut World| {
        world.run_stage(Stage::Frame);
        visited(world, DRAW)
    };
    assert_eq!((draw(world), draw(world)), (arms.to_vec(), vec![]));
    world.restore(&world.snapshot());
    assert_eq!((draw(world), draw(world)), (arms.to_vec(), vec![]));
}

#[test]
fn a_load_follows_former_names_and_visits_all_for_a_new_path() {
    let world = &mut World::default();
    let machines = [(); 2].map(|()| world.spawn(Machine::default()));
    let arms = machines.map(|machine| arm(world, machine));
    world.tick();
    world.set(machines[1], Output(1)).unwrap();
    let save = world.save_json().unwrap();
    for (save, woken) in [
        (save.replace("Output", "Yield").replace("From", "Origin"), &arms[1..]),
        (save.replace("From.Output", "From.other.Output"), &arms[..]),
    ] {
        let mut world = World::default();
        world.load(save.as_bytes()).unwrap();
        assert_eq!(tick(&mut world), woken);
    }
}

/// Each value of a followed component has a stamp, which a write or an addition renews.
#[derive(Clone, Default)]
struct Model {
    clock: u32,
    /// By watch and entity: the value as text, and its stamp.
    values: BTreeMap<(u8, Entity), (String, u32)>,
    /// By watch and follower: the handle, and the stamp behind it, when the system last ran.
    seen: BTreeMap<(u8, Entity), (Option<Entity>, Option<u32>)>,
}

const WATCHES: [u8; 5] = [OUTPUT, QUARRY, READY, FROM, DOUBLED];

fn entities(world: &World) -> Vec<Entity> {
    world.ids::<Arm>().map(Id::entity).chain(world.ids::<Machine>().map(Id::entity)).collect()
}

fn handle(world: &World, watch: u8, entity: Entity) -> Option<Option<Entity>> {
    match watch {
        QUARRY => world.get::<Brain>(entity).map(|brain| brain.quarry.map(Id::entity)),
        _ => world.get::<From>(entity).map(|from| from.0),
    }
}

impl Model {
    /// Follows each edit.
    fn observe(&mut self, world: &World) {
        let mut values = BTreeMap::new();
        for (watch, entity) in entities(world).into_iter().flat_map(|entity| WATCHES.map(|watch| (watch, entity))) {
            let value = match watch {
                OUTPUT => world.get::<Output>(entity).map(|it| it.0.to_string()),
                QUARRY => world.get::<Label>(entity).map(|it| it.0.clone()),
                READY => world.has::<Ready>(entity).then(String::new),
                FROM => world.get::<From>(entity).map(|it| format!("{:?}", it.0)),
                _ => world.get::<Doubled>(entity).map(|it| it.0.to_string()),
            };
            let Some(value) = value else { continue };
            self.clock += 1;
            let old = self.values.remove(&(watch, entity)).filter(|old| old.0 == value);
            values.insert((watch, entity), old.unwrap_or((value, self.clock)));
        }
        self.values = values;
        self.seen.retain(|&(watch, entity), _| handle(world, watch, entity).is_some());
    }

    fn visits(&mut self, world: &World) -> BTreeSet<(u8, Entity, Entity)> {
        let mut visits = BTreeSet::new();
        for (watch, entity) in entities(world).into_iter().flat_map(|entity| WATCHES.map(|watch| (watch, entity))) {
            let Some(handle) = handle(world, watch, entity) else { continue };
            let sight = (handle, handle.and_then(|named| Some(self.values.get(&(watch, named))?.1)));
            if self.seen.insert((watch, entity), sight) != Some(sight) {
                visits.insert((watch, entity, entity));
            }
        }
        let pairs = entities(world).into_iter().flat_map(|it| world.targets::<Feeds>(it).map(move |to| (it, to)));
        let is_woken = |&(from, to): &_| visits.contains(&(OUTPUT, from, from)) || visits.contains(&(READY, to, to));
        let pairs = Vec::from_iter(pairs.filter(is_woken).map(|(from, to)| (FEED, from, to)));
        visits.extend(pairs);
        visits
    }
}

fn edit(world: &mut World, rng: &mut Rng, known: &mut Vec<Entity>, most_arms: usize) {
    let alive = entities(world);
    let Some(&entity) = rng.pick(&alive) else { return known.push(world.spawn(Machine::default()).entity()) };
    // A few recent handles, so that they are shared, come back and die.
    let named = rng.pick(if rng.clone().chance(0.5) { &alive } else { &known[known.len().saturating_sub(4)..] });
    let named = named.copied().filter(|_| rng.chance(0.9));
    let has_room = world.ids::<Arm>().count() < most_arms;
    match rng.below(18) {
        0 | 1 if alive.len() < 30 => known.push(world.spawn(Machine::default()).entity()),
        2 if has_room => known.push(world.spawn(Arm { from: From(named), ..Arm::default() }).entity()),
        3 => world.despawn(entity).unwrap(),
        4..7 => _ = world.insert(entity, Output(rng.below(3) as u32)),
        7 => _ = world.remove::<Output>(entity),
        8 if has_room => _ = world.insert(entity, From(named)),
        9 => _ = world.remove::<From>(entity),
        10 => _ = world.insert(entity, Ready),
        11 => _ = world.remove::<Ready>(entity),
        12 => world.move_to(entity, if rng.chance(0.5) { Mode::Idle } else { Mode::Named }).unwrap(),
        13 => world.get_mut::<Label>(entity).into_iter().for_each(|mut label| label.0.push('a')),
        14 => {
            let quarry = rng.pick(&Vec::from_iter(world.ids::<Machine>())).copied();
            world.get_mut::<Brain>(entity).into_iter().for_each(|mut brain| brain.quarry = quarry);
        }
        15 if has_room && rng.chance(0.5) => _ = world.convert::<Arm>(entity).unwrap(),
        15 => _ = world.convert::<Machine>(entity).unwrap(),
        16 => _ = named.map(|named| world.link(entity, Feeds, named)),
        _ => world.get_mut::<Brain>(entity).into_iter().for_each(|mut brain| brain.age += 1),
    }
}

/// With few followers among many changes, the system looks at each follower instead of each change.
#[test]
fn visits_are_those_of_a_model_through_restores_and_loads() {
    for (seed, most_arms, most_edits) in [(1, 20, 6), (2, 20, 40), (3, 2, 150)] {
        let (mut world, mut rng, mut model, mut known) = (World::default(), Rng::new(seed), Model::default(), vec![]);
        let (mut kept, mut counts) = ((world.snapshot(), model.clone()), [0; 6]);
        for step in 0..1500 / most_edits {
            for _ in 0..rng.below(most_edits) {
                edit(&mut world, &mut rng, &mut known, most_arms);
                model.observe(&world);
                let choice = rng.below(10 * most_edits);
                // A load stage would bring a stale derived value up to date, which is then no change.
                let is_fresh = |(id, it): (Entity, _)| world.get::<Output>(id).unwrap().0 * 2 == Doubled::clone(&it).0;
                match choice {
                    _ if choice > 11 || !world.each::<Doubled>().map(|(id, it)| (id, *it)).all(is_fresh) => {}
                    0..3 => {
                        world.snapshot_into(&mut kept.0);
                        kept.1 = model.clone();
                    }
                    3 => {
                        world.restore(&kept.0);
                        model = kept.1.clone();
                    }
                    4..8 => _ = world.load(&world.save().unwrap()).unwrap(),
                    _ => {
                        let text = world.save_json().unwrap();
                        world = World::default();
                        world.load(text.as_bytes()).unwrap();
                    }
                }
            }
            world.tick();
            model.observe(&world);
            let mut visits = std::mem::take(&mut world.resources.visits.0);
            visits.sort();
            visits.iter().for_each(|visit| counts[usize::from(visit.0)] += 1);
            assert_eq!(visits, Vec::from_iter(model.visits(&world)), "seed {seed}, step {step}");
        }
        assert!(most_arms == 2 || !counts.contains(&0), "{counts:?}");
    }
}
