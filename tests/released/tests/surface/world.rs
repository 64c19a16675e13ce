//! What a game does outside its systems.
#![cfg_attr(any(), rustfmt::skip)]

use std::borrow::Borrow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use crate::ecs::*;
use ecsgen_runtime::*;
// Both globs have these names.
use crate::ecs::{Archetype, Component, Holder, Relation, Schema, Snapshot};
use crate::pin;
use ecsgen_runtime as rt;

struct Cast { mages: Vec<Id<Mage>>, wolves: Vec<Id<Wolf>>, towers: Vec<Id<Tower>>, chest: Id<Chest> }

fn at(x: i32) -> Position { Position { x: x as f32, y: 2.0 } }
fn likes(much: i32) -> Likes { Likes { much, why: "fur".into() } }
fn all<T>(items: impl IntoIterator<Item = T>) -> Vec<T> { items.into_iter().collect() }

fn arena() -> (Arena, Cast) {
    let mut world: World<Schema> = Arena::new(Resources {
        best: Best(0), creed: Motto::brave(), drawn: Drawn::default(), paused: Paused(false), seen: Seen(vec![]),
        game: Game { running: true, screen: Screen::Play }, stick: Stick::default(),
    });
    world.set_seed(11);
    let towers: Vec<Id<Tower>> = world.spawn_batch((0..3).map(|n| Tower { position: at(n), ..Default::default() }));
    let wolves: Vec<Id<Wolf>> = world.spawn_batch((0..20).map(|n| Wolf { position: at(n), health: Health(3 + n), velocity: Velocity::default() }));
    let mages = all((0..3).map(|n| world.spawn(Mage { position: at(n * 5), name: Name(format!("M{n}")), ..Mage::default() })));
    let chest: Id<Chest> = world.spawn(Chest { owner: Owner(mages[1].into()) }.with(at(-1)));
    for n in [7, 2, 9, 4, 12, 0] { world.link(wolves[n], Guards::default(), towers[n % 2]).unwrap(); }
    for (n, m) in [(1, 5), (0, 5), (1, 0), (2, 8)] { world.link(mages[n], likes(m as i32), wolves[m]).unwrap(); }
    world.link(mages[2], Rides, wolves[1]).unwrap();
    world.link(chest, PartOf, towers[2]).unwrap();
    world.link(towers[2], PartOf, mages[0]).unwrap();
    world.link(wolves[15], Point { x: 1.0, y: 1.0 }, wolves[0]).unwrap();
    world.insert(mages[0], Shield(3)).unwrap();
    world.insert(wolves[2], Hero).unwrap();
    (world, Cast { mages, wolves, towers, chest })
}

/// Notes what the systems saw, the order of entities and the checksum.
fn sum_up(out: &mut Vec<String>, world: &mut Arena) {
    out.append(&mut world.resources.seen);
    out.append(&mut world.resources.drawn.0);
    see!(out; all(world.entities()), world.checksum());
}

/// An error's fields, without its wording.
fn fault<T>(result: Result<T, Error>) -> String {
    match result.err() {
        None => "ok".into(),
        Some(Error::Dead { entity, despawned, .. }) => {
            match despawned { Some(Site::Call(place)) => { let _: u32 = place.line(); } Some(Site::System(name)) => { let _: &'static str = name; } _ => {} }
            format!("dead {entity}")
        }
        Some(Error::Missing { entity, component, .. }) => format!("missing {entity} {component}"),
        Some(Error::DoesNotFit { archetype, item, .. }) => format!("misfit {archetype} {item}"),
        Some(Error::Required { archetype, component, .. }) => format!("required {archetype} {component}"),
        Some(Error::NoDefault { archetype, component, .. }) => format!("no default {archetype} {component}"),
        Some(Error::WrongSource { relation, archetype, .. }) => format!("source {relation} {archetype}"),
        Some(Error::WrongTarget { relation, archetype, .. }) => format!("target {relation} {archetype}"),
        Some(Error::SelfLink { relation, entity, .. }) => format!("self {relation} {entity}"),
        Some(Error::Cycle { relation, source, target, .. }) => format!("cycle {relation} {source} {target}"),
        Some(Error::NotClone { component, .. }) => format!("not clone {component}"),
        Some(Error::TooManyEntities { wanted, .. } | Error::OutOfMemory { wanted, .. }) => format!("too many {}", wanted > MAX_ENTITIES),
        Some(_) => "other".into(),
    }
}

#[test]
fn types_and_kinds() {
    fn key<T: Copy + Debug + Ord + Hash + Send + Sync + 'static>() {}
    fn plain<T: Copy + Debug + PartialEq + Send + Sync>() {}
    fn data<T: Clone + Debug + PartialEq + Default>() {}
    fn shown<T: Debug + Display>() {}
    fn debug<T: Debug>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    fn serial<T: serde::Serialize + serde::de::DeserializeOwned>() {}
    fn sent<T: Send + Sync>() {}
    fn kinds<K: Kind + Ord + Hash>() -> Vec<(usize, &'static str, bool)> {
        all(K::ALL.iter().map(|&kind| (kind.index(), kind.name(), K::from_name(kind.name()) == Some(kind))))
    }
    fn schema<S: rt::Schema<Resources = Resources, Value = Value>>() -> [usize; 6] {
        [S::Component::ALL.len(), S::Archetype::ALL.len(), S::Partition::ALL.len(), S::Relation::ALL.len(), S::Stage::ALL.len(), S::System::ALL.len()]
    }
    key::<(Entity, Id<Wolf>, Id<Thing>, Mode, Temper, simd::Level)>();
    plain::<(Position, Velocity, Health, Hero, Wolf, Chest, Guards, Rides, Game, Hit, Spell, Span)>();
    plain::<(Time, Reason, Error, Site, Skipped, Threading, Departure)>();
    data::<(Name, Book, Likes, Seen, Echo, Ping, Screen, LoadReport, SavedValue)>();
    shown::<Entity>(); shown::<Id<Wolf>>(); shown::<Site>(); shown::<Dump<'_, Schema>>(); shown::<LoadReport>();
    debug::<(Arena, Holder, Snapshot, Recording, Playback<'_, Schema>, LoadOptions<'_>, TableStats<Schema>, Rng, Checksums)>();
    debug::<(Mut<'_, Schema, Name>, PayloadMut<'_, Schema, Likes>, Tracked<'_, Name>, Removed<Hero>, RemovedPair<Rides, Entity, Entity>)>();
    error::<Error>(); error::<Refused<Schema>>(); error::<LoadError>(); error::<SaveError>(); error::<ReplayError>(); error::<PrefabError>();
    serial::<(Entity, Id<Wolf>)>();
    sent::<(Arena, Holder, Snapshot, Recording)>();

    let mut out = Vec::new();
    see!(out; kinds::<Component>(), kinds::<Archetype>(), kinds::<Partition>(), kinds::<Relation>(), kinds::<Stage>(), kinds::<System>());
    see!(out; kinds::<Mode>(), kinds::<Temper>(), schema::<schema::Schema>(), Stage::from_name("Nap"), Mode::default());
    see!(out; <Mode as State>::PARTITION, <Wolf as Bundle>::KIND, <Anchor as rt::Component<Schema>>::KIND, <Hunts as rt::Relation<Schema>>::KIND);
    see!(out; data::Book::default(), Name::default(), Tower::default().anchor, Wolf::default().health, Mage::default().health, Health::default());
    see!(out; Velocity::default().to_array(), Game::default(), Echo::default(), Guards::default(), Resources::default().stick, Book::default().r#type);
    see!(out; Screen::Play < Screen::Shop, Health(1).cmp(&Health(2)), Span { low: 0, high: 9 } == Span::default(), Spell::Bolt { power: 1 }, Spell::Fizzle);
    see!(out; size_of::<Entity>(), size_of::<Option<Entity>>(), size_of::<Id<Wolf>>(), MAX_ENTITIES, Threading::default(), Skipped::default().count);

    see!(out; [Reason::Despawned, Reason::Cascaded, Reason::TakenOut, Reason::Moved, Reason::Converted]);

    let (world, cast) = arena();
    let (id, entity): (Id<Wolf>, Entity) = (cast.wolves[3], cast.wolves[3].entity());
    const NONE: Option<Entity> = Entity::from_bits(0);
    let (index, generation, bits): (u32, u32, u64) = (entity.index(), entity.generation(), entity.to_bits());
    see!(out; index, generation, bits, NONE, Entity::from_bits(bits), id.index(), id == entity, entity == id, id < cast.wolves[4], id.to_string());
    see!(out; world.id::<Living>(entity), world.id::<Mage>(entity), serde_json::to_string(&(entity, id)).unwrap());

    const RNG: Rng = Rng::new(5);
    let mut rng: Rng = RNG.clone();
    let draws: (u64, u32, f32, f64, f32, usize, bool, Option<&char>) =
        (rng.u64(), rng.u32(), rng.f32(), rng.f64(), rng.range(-2.0..6.0), rng.below(77), rng.chance(0.5), rng.pick(&['a', 'b', 'c']));
    see!(out; draws);
    pin(out, 0x7a696fc6fabb2af8);
}

#[test]
fn components_and_states() {
    fn read<S: rt::Schema, C: rt::Component<S> + Clone>(world: &World<S>, of: impl Handle) -> Option<C> {
        let value: Ref<'_, S, C> = world.get::<C>(of)?;
        Some(Borrow::<C>::borrow(&value).clone())
    }
    fn reset<S: rt::Schema, C: rt::Component<S> + Default>(world: &mut World<S>) -> usize {
        world.each_mut::<C>().map(|(_, mut value): (Entity, Mut<'_, S, C>)| *value = C::default()).count()
    }
    fn shift<P: State>(world: &mut World<P::Schema>, of: Entity, to: P) -> Option<P> {
        world.move_to(of, to).ok()?;
        world.state::<P>(of)
    }
    let (mut world, Cast { mages, wolves, towers, chest }) = arena();
    let mut out = Vec::new();
    let (position, name): (Option<Position>, Option<&Name>) = (world.get::<Position>(mages[1]).as_deref().copied(), world.get::<Name>(mages[1]));
    see!(out; position, name, read::<_, Name>(&world, mages[0]), read::<_, Health>(&world, chest.entity()), world.has::<Solid>(towers[0]));
    let tried: Result<Health, Error> = world.try_get::<Health>(wolves[4]).map(|it| *it);
    see!(out; tried.unwrap(), fault(world.try_get::<Shield>(wolves[4])));
    world.get_mut::<Position>(wolves[5]).unwrap().y = 8.0;
    let len: Result<usize, Error> = world.modify::<Name, _>(mages[0], |name| { name.push('x'); name.len() });
    see!(out; len.unwrap(), fault(world.set::<Health>(wolves[6], Health(50))), fault(world.set(wolves[6], Shield(1))));
    see!(out; fault(world.insert::<Shield>(wolves[9], Shield(9))), fault(world.insert(towers[0].entity(), Hero)), fault(world.insert(chest, Name::default())));
    let removed: Result<bool, Error> = world.remove::<Hero>(wolves[2]);
    see!(out; removed.unwrap(), world.remove::<Hero>(wolves[2]).unwrap(), fault(world.remove::<Health>(wolves[2].entity())));
    see!(out; fault(world.exchange::<Shield>(mages[0], Hero)), fault(world.insert_value(wolves[1], Value::Shield(Shield(2)))));
    see!(out; world.remove_value(chest, Component::Position).unwrap(), world.count_with::<Shield>(), all(world.each::<Shield>()), all(world.each::<Name>()));
    see!(out; matches!(world.value(wolves[6], Component::Health), Ok(Value::Health(Health(50)))), reset::<_, Shield>(&mut world));
    see!(out; world.archetype_of(chest), all::<Component>(world.components_of(mages[0])), world.dump(mages[0]).to_string().contains("M0x"));
    see!(out; shift(&mut world, wolves[3].into(), Mode::Busy), shift(&mut world, wolves[8].into(), Temper::Wild), fault(world.move_to(chest.entity(), Mode::Busy)));
    see!(out; fault(world.move_batch([wolves[10], wolves[8], wolves[5]], Mode::Busy)), fault(world.move_matches::<BusyWolves>(Temper::Wild)));
    for table in world.tables() {
        let TableStats { archetype, states, rows, row_bytes, allocated_bytes, .. } = table;
        let (states, _): (Vec<&'static str>, [usize; 2]) = (states, [row_bytes, allocated_bytes]);
        see!(out; archetype, states, rows);
    }
    sum_up(&mut out, &mut world);
    pin(out, 0x70dad627b626c4db);
}

#[test]
fn spawning_converting_and_despawning() {
    fn make<B: Blueprint>(world: &mut World<B::Schema>, blueprint: B) -> B::Outcome<Id<B::Archetype>> { world.spawn(blueprint) }
    fn fill<A: Bundle + Default>(world: &mut World<A::Schema>) -> Vec<Id<A>> { world.spawn_batch([A::default(), A::default()]) }
    fn census<A: rt::Archetype>(world: &World<A::Schema>) -> (usize, Vec<Id<A>>) { (world.count::<A>(), all(world.ids::<A>())) }
    let (mut world, Cast { mages, wolves, towers, chest }) = arena();
    let mut out = Vec::new();
    see!(out; fault(world.reserve::<Wolf>(100)), fault(world.reserve::<Wolf>(MAX_ENTITIES + 1)));
    see!(out; fault(world.despawn(wolves[7])), fault(world.despawn(wolves[7])), fault(world.despawn_batch([wolves[11], wolves[0], wolves[4]])));
    let dressed: With<InState<Wolf, Mode>, Hero> = Wolf::default().in_state(Mode::Busy).with(Hero);
    let posted: Linked<With<InState<Wolf, Mode>, Hero>, Guards> = dressed.linked(Guards(9), towers[1]);
    let (one, other): (Id<Wolf>, Result<Id<Wolf>, Error>) = (make(&mut world, dressed), make(&mut world, posted));
    let batch: Result<Vec<Id<Wolf>>, Error> = world.spawn_batch(vec![posted; 2]);
    see!(out; one, other.unwrap(), batch.unwrap(), fill::<Tower>(&mut world), fault(world.spawn(Mage::default().linked(Rides, wolves[7]))));
    let (clone, mage): (Result<Entity, Error>, Result<Id<Mage>, Error>) = (world.clone_entity(mages[0]), world.convert::<Mage>(one));
    see!(out; clone.unwrap(), mage.unwrap(), world.convert_with::<Tower>(wolves[5], Tower::default()).unwrap(), fault(world.convert::<Chest>(wolves[6])));
    see!(out; fault(world.despawn(mages[2])), world.contains(wolves[1]), fault(world.despawn(mages[0])), world.contains(chest));
    let gone: usize = world.despawn_matches::<BusyWolves>();
    see!(out; gone, census::<Living>(&world), census::<Thing>(&world).0, census::<Tower>(&world), world.len(), world.is_empty());
    world.tick();
    sum_up(&mut out, &mut world);
    world.clear();
    see!(out; world.is_empty(), world.spawn(Wolf::default()));
    sum_up(&mut out, &mut world);
    pin(out, 0xedc1f403d54bd21e);
}

#[test]
fn relations() {
    fn ends<S: rt::Schema, R: rt::Relation<S>>(world: &World<S>) -> Vec<(Entity, Entity)> {
        all(world.pairs::<R>().map(|(source, target, _): (R::Source, R::Target, &R)| (source.into(), target.into())))
    }
    fn parent<S: rt::Schema, R: ToOne<S>>(world: &World<S>, of: Entity) -> Option<R::Target> { world.target::<R>(of) }
    let (mut world, Cast { mages, wolves, towers, chest }) = arena();
    let mut out = Vec::new();
    let (mage, wolf): (Entity, Entity) = (mages[0].into(), wolves[3].into());
    see!(out; fault(world.link(mage, Guards(1), towers[0])), fault(world.link(wolf, Guards(1), mage)), fault(world.link(wolf, Eyes, wolf)), fault(world.link(mage, PartOf, chest)));
    see!(out; fault(world.link_batch([wolves[14], wolves[3]], Guards(5), towers[2])), fault(world.link::<Rides, _, _>(mages[1], Rides, wolves[1])));
    world.move_batch([wolves[17], wolves[9]], Mode::Busy).unwrap();
    see!(out; fault(world.link_matches::<BusyWolves>(Guards(6), towers[0])), fault(world.retarget::<Guards>(wolves[2], towers[1])));
    see!(out; fault(world.retarget_batch::<Guards>([wolves[4], wolves[7]], towers[2])), fault(world.retarget_matches::<BusyWolves, Guards>(towers[1])));
    let (one, many): (Result<bool, Error>, Result<usize, Error>) = (world.unlink::<Likes>(mages[2], wolves[8]), world.unlink_all::<Guards>(wolves[12]));
    see!(out; one.unwrap(), many.unwrap(), parent::<_, Guards>(&world, wolf), ends::<_, Guards>(&world), ends::<_, Likes>(&world), ends::<_, Rides>(&world));
    see!(out; all::<Id<Living>>(world.targets::<Likes>(mages[1])), all::<Id<Wolf>>(world.sources::<Guards>(towers[1])));

    let mut liking: RelatedMut<'_, Schema, Likes> = world.relation_mut::<Likes>();
    let mut payload: PayloadMut<'_, Schema, Likes> = liking.get_mut(mages[1], wolves[5]).unwrap();
    payload.much = -payload.much;
    drop(payload);
    see!(out; liking.get(mages[1], wolves[5]), all(liking.pairs()), liking.len());
    let mut guarding = world.relation_mut::<Guards>();
    guarding.payload_mut(wolf).unwrap().0 += 1;
    see!(out; guarding.payload(wolf));
    let guarding: Related<'_, Schema, Guards> = world.relation::<Guards>();
    let links: Links<'_, Schema, Guards> = *guarding;
    see!(out; guarding.get(wolf, towers[2]), guarding.payload(wolves[9]), all(guarding.pairs()), links.len(), links.is_empty(), links.contains(wolf, towers[0]));
    see!(out; links.target(wolf), all(links.targets(wolf)), all(links.sources(towers[2])), links.source_count(towers[2]));
    see!(out; all(world.relation::<PartOf>().ancestors(chest)), all(world.relation::<PartOf>().descendants(mage)));
    world.despawn(wolves[0]).unwrap();
    let hunts = world.relation::<Hunts>();
    see!(out; all(hunts.orphans()), hunts.lost_target(wolves[15]), hunts.target(wolves[15]), hunts.payload(wolves[15]));

    world.regroup();
    for group in world.groups::<Guards>(towers[1]) {
        let group: Group<'_, Schema, Guards> = group;
        let whole: Option<&[Velocity]> = group.columns::<Velocity>();
        let (x, y): (&[f32], &[f32]) = group.columns::<Position>().unwrap();
        see!(out; group.len(), all::<Id<Wolf>>(group.sources()), all::<Health>(group.values::<Health>().map(|it| *it)), whole.map(<[_]>::len), x, y);
    }
    sum_up(&mut out, &mut world);
    pin(out, 0xb784c48beb7f65cf);
}

#[test]
fn queries() {
    fn handles<Q: ReadOnly>(world: &World<Q::Schema>) -> Vec<Q::Handle> { all(world.query::<Q>().entities()) }
    fn visit<Q: NamedQuery>(world: &mut World<Q::Schema>, mut each: impl FnMut(Q::Row<'_>)) {
        for row in world.query_mut::<Q>() { each(row); }
    }
    let (mut world, Cast { mages, wolves, towers, .. }) = arena();
    let mut out = Vec::new();
    world.move_batch([wolves[4], wolves[2], wolves[9]], Mode::Busy).unwrap();
    world.link(wolves[2], likes(1), mages[0]).unwrap();
    see!(out; handles::<BusyWolves>(&world), handles::<Notable>(&world), handles::<queries::Mages>(&world));
    let query: Query<'_, Mages> = world.query::<Mages>();
    let rows: Rows<'_, Mages> = query.iter();
    for row in rows {
        let row: queries::mages::Row<'_> = row;
        let seen: (Entity, Id<Mage>, &Name, Health, Option<Shield>) = (row.entity(), row.id(), row.name, *row.health, row.shield.as_deref().copied());
        see!(out; seen);
    }
    see!(out; query.len(), query.is_empty(), query.contains(wolves[0]), query.state::<Mode>(mages[0]), query.get(mages[2]).unwrap().name, query.nth(1).unwrap().id());
    see!(out; (&query).into_iter().count(), query.into_iter().count());
    let guards: LinkedTo<'_, BusyWolves> = world.query::<BusyWolves>().linked_to::<Guards>(towers[0]);
    see!(out; all::<Id<Wolf>>(guards), all(world.query::<BusyWolves>().linked_to::<Guards>(towers[0]).and::<Likes>(mages[0])));

    world.insert(wolves[6], Shield(1)).unwrap();
    let mut pack: QueryMut<'_, Wolves> = world.query_mut::<Wolves>();
    for row in &mut pack {
        let (mut health, shield): (Mut<'_, Schema, Health>, Option<Mut<'_, Schema, Shield>>) = (row.health, row.shield);
        health.0 *= 2;
        if let Some(mut shield) = shield { **shield += 1; }
    }
    pack.get_mut(wolves[1]).unwrap().health.0 = 99;
    pack.nth_mut(18).unwrap().health.0 = 98;
    see!(out; all(pack.iter_mut().map(|row| (row.id(), *row.health))), pack.len(), pack.is_empty(), pack.contains(wolves[1]), pack.state::<Temper>(wolves[1]));
    see!(out; all(pack.entities()), all(pack.linked_to::<Guards>(towers[1])));
    visit::<Scribes>(&mut world, |mut row| row.book.pages.push(7));
    sum_up(&mut out, &mut world);
    pin(out, 0x9d68dc0b435777b5);
}

#[test]
fn holders_and_prefabs() {
    fn prefab<S: Prefabs>(name: &str, text: &str) -> Result<rt::Holder<S>, PrefabError> { rt::Holder::<S>::parse(name, text) }
    let (mut world, Cast { mages, wolves, .. }) = arena();
    let mut out = Vec::new();
    let mut holder: Holder = Holder::new().with::<Position>(at(3)).with(Hero);
    holder.insert::<Health>(Health(4));
    holder.insert_value(Value::Shield(Shield(6)));
    holder.set_state::<Mode>(Mode::Busy);
    holder.get_mut::<Health>().unwrap().0 += 1;
    let (hero, shield): (Option<Hero>, Option<Value>) = (holder.remove::<Hero>(), holder.remove_value(Component::Shield));
    let (health, values): (Option<&Health>, &[Value]) = (holder.get::<Health>(), holder.values());
    see!(out; hero, shield.is_some(), health, values.len(), holder.has::<Hero>(), holder.state::<Mode>(), holder.archetype(), Holder::default().values().len());
    holder.set_archetype(Some(Archetype::Chest));
    let refused: Refused<Schema> = world.add(holder, Reason::Loaded).unwrap_err();
    let (missing, misfits): (&[&'static str], &[&'static str]) = (refused.missing(), refused.misfits());
    see!(out; refused.archetype(), missing, misfits);
    let mut holder: Holder = refused.into_holder().with(Velocity::default());
    holder.set_archetype(None);
    let added: Entity = world.add(holder.try_clone().unwrap(), Reason::Custom(8)).unwrap();
    see!(out; added, world.archetype_of(added), world.add(Holder::from(Tower::default()), Reason::Spawned).unwrap(), world.add(Holder::of(Archetype::Mage), Reason::Cloned).unwrap());
    let (copy, taken): (Holder, Holder) = (world.to_holder(mages[0]).unwrap(), world.take(wolves[2]).unwrap());
    let mut other = Arena::default();
    see!(out; copy.get::<Shield>(), taken.has::<Hero>(), world.transfer(mages[1], &mut other).unwrap(), other.add(taken, Reason::Transferred).unwrap());
    sum_up(&mut out, &mut other);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mage.toml");
    std::fs::write(&path, "archetype = 'Wizard'\ntags = ['Hero']\nMode = 'Busy'\nShield = {}\nVelocity = [2, 3]\n[Book]\nbest = 'Fizzle'\nspan = { high = 1 }").unwrap();
    let parsed = prefab("wolf.json", r#"{"$schema": "x", "archetype": "Wolf", "Hero": true, "Place": {"x": 4}}"#).unwrap();
    let embedded: Vec<Holder> = serde_json::from_str(r#"[{"archetype": "Tower", "Anchor": {"x": 7, "y": 8}}]"#).unwrap();
    for holder in [Holder::from_file(&path).unwrap(), parsed].into_iter().chain(embedded) {
        see!(out; holder.get::<Book>(), world.add(holder, Reason::Loaded).unwrap());
    }
    let PrefabError { file, key, cause, .. } = prefab::<Schema>("bad.toml", "Shield = -1").unwrap_err().clone();
    see!(out; file, key, String::is_empty(&cause));
    sum_up(&mut out, &mut world);
    pin(out, 0x2cc822398e0b9d2e);
}

fn run(threading: Threading) -> Vec<String> {
    fn post<S: rt::Schema, E: Event<S>>(world: &mut World<S>, event: E) { world.send::<E>(event); }
    fn between<S: rt::Schema, C: Interpolated<S>>(world: &World<S>, of: Entity) -> Option<C> { world.blended::<C>(of) }
    const STEP: Duration = Duration::from_micros(31_250);
    let (mut world, Cast { mages, .. }) = arena();
    let mut out = Vec::new();
    world.set_threading(threading);
    world.start();
    post(&mut world, Echo(1));
    post(&mut world, Motto::brave());
    for _ in 0..4 { world.tick(); sum_up(&mut out, &mut world); }
    let steps: u32 = world.update(STEP * 5 / 2);
    let Time { delta, step, elapsed, alpha, .. } = world.time();
    let time: (f32, u64, f64, f32) = (delta, step, elapsed, alpha);
    see!(out; steps, time, between::<_, Position>(&world, mages[1].into()), world.seed(), world.rng().u32(), world.rng().u32());
    world.frame(STEP / 4);
    world.run_stage(Stage::Turn);
    let Skipped { count, last, .. } = world.skipped(System::Order);
    see!(out; count, fault(last.map_or(Ok(()), Err)));
    sum_up(&mut out, &mut world);
    world.set_paused(true);
    see!(out; world.is_paused(), world.update(STEP * 3));
    world.set_paused(false);
    world.set_catch_up_limit(2);
    world.set_enabled(System::Hurt, false);
    (world.resources.game.screen, world.resources.paused.0) = (Screen::Shop, true);
    see!(out; world.is_enabled(System::Hurt), world.update(STEP * 9));
    world.set_enabled(System::Hurt, true);
    world.resources.game = Game { running: false, screen: Screen::Play };
    world.tick();
    sum_up(&mut out, &mut world);
    out
}

#[test]
fn running() {
    let best: simd::Level = simd::level();
    for (level, threading) in [(simd::Level::Baseline, Threading::Never), (simd::Level::Avx2, Threading::Always), (simd::Level::Avx512, Threading::Auto)] {
        assert!(simd::cap(level) <= level);
        pin(run(threading), 0xb08c210dacf4ed4f);
    }
    simd::cap(best);
}

#[test]
fn snapshots_saves_and_replays() {
    fn sums<S: Checksummed>(world: &World<S>) -> (u64, Checksums) { (world.checksum(), world.checksums()) }
    fn undo<S: Snapshots>(world: &mut World<S>) -> rt::Snapshot<S> {
        let snapshot = world.snapshot();
        world.tick();
        world.restore(&snapshot);
        snapshot
    }
    fn copy<S: Saves<Resources: Default>>(world: &World<S>) -> Result<World<S>, Box<dyn std::error::Error>> {
        let (mut copy, bytes): (World<S>, Vec<u8>) = (World::default(), world.save()?);
        let LoadReport { defaulted, dropped, .. } = copy.load(&bytes)?;
        assert_eq!((defaulted, dropped), (Vec::<String>::new(), Vec::<String>::new()));
        Ok(copy)
    }
    fn refusal<T>(result: Result<T, LoadError>) -> String {
        match result.err().unwrap() {
            LoadError::Foreign(what) => { let _: &'static str = what; "foreign".into() }
            LoadError::TooNew(version) => format!("too new {}", version as u32),
            LoadError::Truncated => "truncated".into(),
            LoadError::Corrupt(why) => { let _: String = why; "corrupt".into() }
            LoadError::WouldDrop(items) => items.join(" "),
            LoadError::Incompatible { item, cause, .. } => { let _: String = cause; item }
            LoadError::Io(path, error) => format!("{:?} {:?}", path.file_name(), error.kind()),
            _ => "other".into(),
        }
    }
    let (mut world, Cast { wolves, .. }) = arena();
    let mut out = Vec::new();
    world.tick();
    let mut snapshot: Snapshot = undo(&mut world).clone();
    let (total, before) = sums(&world);
    see!(out; snapshot.step(), total, before.total(), all::<(&str, u64)>(before.iter()), world.resources.best);
    world.set(wolves[10], Health(1)).unwrap();
    let after: Checksums = world.checksums().iter().map(|(name, sum)| (name.to_owned(), sum)).collect();
    see!(out; before.first_difference(&after), before.clone() == after);
    world.tick();
    world.snapshot_into(&mut snapshot);
    let mut restored = Arena::default();
    restored.restore(&snapshot);
    for mut world in [restored, copy(&world).unwrap()] { world.tick(); see!(out; world.checksum(), world.resources.best); }

    let folder = tempfile::tempdir().unwrap();
    for name in ["a.sav", "a.json"] {
        world.save_to(folder.path().join(name)).unwrap();
        let mut loaded = Arena::default();
        see!(out; loaded.load_from(folder.path().join(name)).unwrap() == LoadReport::default(), loaded.checksum());
    }
    match world.save_to(folder.path().join("a.sav/b.sav")).unwrap_err() {
        SaveError::Io(path, error) => { let _: (std::path::PathBuf, std::io::Error) = (path, error); }
        SaveError::Value { item, cause, .. } => panic!("{}", item + &cause),
        other => panic!("{other}"),
    }
    let json: String = world.save_json().unwrap();
    let (bytes, mut newer, mut flipped) = (world.save().unwrap(), world.save().unwrap(), world.save().unwrap());
    newer[8..12].copy_from_slice(&9999u32.to_le_bytes());
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [&b"certainly not a save of any game"[..], &bytes[..40], &newer, &flipped] { see!(out; refusal(world.load(damaged))); }
    see!(out; refusal(world.load_from(folder.path().join("none.sav"))), json.starts_with('{'));

    world.start_recording().unwrap();
    for n in 0..3 { world.resources.stick.0 = n as f32; world.tick(); }
    world.run_stage(Stage::Turn);
    let recording: Recording = world.finish_recording().unwrap();
    recording.save_to(folder.path().join("a.recording")).unwrap();
    let recording = Recording::from_bytes(&Recording::load_from(folder.path().join("a.recording")).unwrap().to_bytes()).unwrap();
    let mut again = Arena::default();
    let replayed: Result<(), ReplayError> = again.replay(&recording);
    see!(out; recording.steps(), replayed.is_ok(), again.checksum(), world.checksum(), world.finish_recording().is_none());
    let mut playback: Playback<'_, Schema> = again.start_replay(&recording).unwrap();
    see!(out; playback.advance(&mut again).unwrap());
    again.resources.creed.words.clear();
    match playback.advance(&mut again).unwrap_err() {
        ReplayError::Diverged { step, table, .. } => see!(out; step as u64, table),
        other => panic!("{other}"),
    }
    assert!(matches!(ReplayError::from(LoadError::Truncated), ReplayError::Load(LoadError::Truncated)));
    pin(out, 0x5ef0bbbcd1fdef98);
}

#[test]
fn migration() {
    const OLD: &str = r#"{"format": "ecsgen save", "version": 1, "step": 3, "backlog_nanos": 0, "seed": "0", "streams": 0, "started": true,
        "types": {"Place": "f32", "Health": "i8", "Fleas": "u8", "Options": {"struct": {"screen": {"enum": {"Store": {}}}}}},
        "resources": {"Options": {"screen": "Store"}},
        "entities": {"Wolf": [{"$id": "0v2", "Job": "Working", "Place": 4.5, "Health": 7, "Fleas": 1}], "Chest": [{"$id": "1v1"}]},
        "relations": {}, "awaiting_grouping": [], "free": [], "retired": [], "log_types": {}, "logs": {}, "systems": {}}"#;
    let mut out = Vec::new();
    let wolf = Entity::from_bits(serde_json::from_str::<Entity>("\"0v2\"").unwrap().to_bits()).unwrap();
    let options = || -> LoadOptions<'static> {
        LoadOptions::new().supply("Owner", wolf).convert("Position", |value: &mut SavedValue| -> Result<(), String> {
            *value = SavedValue::record([("x", value.as_f64().ok_or("no number")?.into()), ("y", 1.0f32.into())]);
            Ok(())
        })
    };
    let mut world = Arena::default();
    see!(out; matches!(world.load_with(OLD.as_bytes(), LoadOptions::default()), Err(LoadError::Incompatible { .. })));
    see!(out; matches!(world.load_with(OLD.as_bytes(), options()), Err(LoadError::WouldDrop(items)) if items == ["Fleas"]));
    let mut report: LoadReport = world.load_with(OLD.as_bytes(), options().allow_dropping()).unwrap();
    report.defaulted.sort();
    see!(out; report.defaulted, report.dropped, world.get::<Position>(wolf), world.state::<Mode>(wolf), world.resources.game, all(world.each::<Owner>()));
    sum_up(&mut out, &mut world);

    let mut value = SavedValue::record([("a", true.into()), ("b", "text".into()), ("c", SavedValue::from(vec![1u8.into(), (-2i64).into()]))]);
    value.set("d", wolf);
    value.set("e", String::from("more"));
    *value.get_mut("a").unwrap() = SavedValue::None;
    let taken: Option<SavedValue> = value.remove("c");
    see!(out; value.get("b").and_then(SavedValue::as_str), taken == Some(SavedValue::List(vec![SavedValue::Integer(1), SavedValue::Integer(-2i128)])));
    see!(out; value.get("d") == Some(&SavedValue::Entity(wolf)), matches!(&value, SavedValue::Map(entries) if entries[0] == (SavedValue::Text("a".into()), SavedValue::None)));
    see!(out; SavedValue::from(true) == SavedValue::Bool(true), SavedValue::from(0.5) == SavedValue::Float(0.5f64));
    see!(out; [1u16.into(), 2u32.into(), 3u64.into(), 4i8.into(), 5i16.into(), 6i32.into(), 7i128.into()].map(|n: SavedValue| n.as_f64()));
    pin(out, 0xcb553935aa5b0f69);
}
