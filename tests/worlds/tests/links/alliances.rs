//! `symmetric = true`.

use ecs::*;
use ecsgen_runtime::{Error, LevelFile, LoadError, LoadOptions};

use crate::before;

mod ecs {
    ecsgen_runtime::include_schema!("alliances");
}

/// Who has noted something in `Seen`.
#[derive(Clone, Copy)]
enum By {
    BothEnds,
    Once,
    RoyalOnce,
    ChangedOnce,
    ChangedEnds,
    Wedding,
    Broken,
    Mourn,
}

macro_rules! note_pairs {
    ($($system:ident as $by:ident),*) => {$(
        pub fn $system(e: $system::Pair, cx: &mut $system::Context) {
            cx.seen.push((By::$by as u8, e.source.entity(), e.target.entity()));
        }
    )*};
}

note_pairs!(
    both_ends as BothEnds,
    once as Once,
    royal_once as RoyalOnce,
    changed_once as ChangedOnce,
    wedding as Wedding
);

pub fn changed_ends(e: changed_ends::Row, cx: &mut changed_ends::Context) {
    cx.seen.push((By::ChangedEnds as u8, e.entity(), e.entity()));
}

pub fn broken(cx: &mut broken::Context) {
    cx.seen.extend(cx.removed.allied.iter().map(|it| (By::Broken as u8, it.source.entity(), it.target.entity())));
    cx.seen.extend(cx.removed.married.iter().map(|it| (By::Broken as u8, it.source, it.target)));
}

#[inline(always)]
pub fn share(e: share::Pair, _: &mut share::Context) {
    e.source.dowry.0 = e.target.gold.0 + e.payload.0;
}

pub fn mourn(_: mourn::Row, cx: &mut mourn::Context) {
    cx.seen.extend(cx.removed.allied.iter().map(|it| (By::Mourn as u8, it.source.entity(), it.target.entity())));
    cx.seen.extend(cx.removed.twinned.iter().map(|it| (By::Mourn as u8, it.source, it.target)));
}

/// They have been through a tick, so no reader finds them new.
fn houses<const N: usize>() -> (World, [Entity; N]) {
    let mut world = World::default();
    let houses = std::array::from_fn(|it| world.spawn(House { gold: Gold(it as u32), dowry: Dowry(0) }).entity());
    tick(&mut world);
    (world, houses)
}

fn tick(world: &mut World) {
    world.resources.seen.clear();
    world.tick();
}

fn seen(world: &World, by: By) -> Vec<(Entity, Entity)> {
    world.resources.seen.iter().filter(|note| note.0 == by as u8).map(|note| (note.1, note.2)).collect()
}

fn allies(world: &World, house: Entity) -> Vec<Entity> {
    let allies = Vec::from_iter(world.targets::<Allied>(house).map(Id::entity));
    assert_eq!(Vec::from_iter(world.sources::<Allied>(house).map(Id::entity)), allies);
    allies
}

fn alliance() -> (World, [Entity; 4]) {
    let (mut world, [a, b, c, d]) = houses();
    for (source, strength, target) in [(c, 1, a), (a, 2, b), (b, 3, c)] {
        world.link(source, Allied(strength), target).unwrap();
    }
    (world, [a, b, c, d])
}

#[test]
fn one_link_is_seen_from_both_ends_with_one_payload() {
    let (mut world, [a, b, c, d]) = alliance();
    assert_eq!([a, b, c].map(|house| allies(&world, house)), [[c, b], [a, c], [a, b]]);
    assert_eq!(Vec::from_iter(world.query::<Friendless>().entities().map(Id::entity)), [d]);
    assert_eq!(world.query::<Houses>().linked_to::<Allied>(c).count(), 2);
    world.relation_mut::<Allied>().get_mut(a, c).unwrap().0 = 7;
    world.link(b, Allied(8), a).unwrap();
    let pairs = world.pairs::<Allied>().map(|(source, target, payload)| (source.entity(), target.entity(), payload.0));
    assert_eq!(Vec::from_iter(pairs), [(a, c, 7), (a, b, 8), (b, c, 3)]);
    assert_eq!((world.relation::<Allied>().len(), world.relation::<Allied>().get(c, a)), (3, Some(&Allied(7))));
    assert!(world.dump(a).to_string().ends_with(&format!("Allied(7) <-> {c}\n  Allied(8) <-> {b}")));
}

#[test]
fn a_pair_is_unlinked_from_either_end_and_its_removal_comes_once() {
    let (mut world, [a, b, c, _]) = alliance();
    assert_eq!((world.unlink::<Allied>(b, a), world.unlink::<Allied>(a, b)), (Ok(true), Ok(false)));
    world.convert::<Ruin>(c).unwrap();
    tick(&mut world);
    assert_eq!(seen(&world, By::Broken), [(b, a), (c, a), (c, b)]);
    assert!(world.relation::<Allied>().is_empty() && allies(&world, a).is_empty());
}

#[test]
fn a_pair_system_comes_from_both_ends_unless_it_is_unordered() {
    let (mut world, [a, b, c, _]) = alliance();
    [b, c].into_iter().for_each(|house| world.insert(house, Royal).unwrap());
    tick(&mut world);
    assert_eq!(seen(&world, By::BothEnds), [(a, c), (a, b), (b, a), (b, c), (c, a), (c, b)]);
    assert_eq!(seen(&world, By::Once), [(a, c), (a, b), (b, c)]);
    assert_eq!(seen(&world, By::RoyalOnce), [(b, a), (b, c), (c, a)]);
}

#[test]
fn a_change_reaches_both_ends_and_an_unordered_system_once() {
    let (mut world, [a, b, c, _]) = alliance();
    tick(&mut world);
    assert_eq!(seen(&world, By::ChangedOnce), [(a, c), (a, b), (b, c)]);
    world.relation_mut::<Allied>().get_mut(c, b).unwrap().0 += 1;
    tick(&mut world);
    assert_eq!((seen(&world, By::ChangedOnce), seen(&world, By::ChangedEnds)), (vec![(b, c)], vec![(b, b), (c, c)]));
    [b, c].into_iter().for_each(|house| world.set(house, Gold(50)).unwrap());
    tick(&mut world);
    assert_eq!(seen(&world, By::ChangedOnce), [(b, a), (b, c), (c, a)]);
}

#[test]
fn a_marriage_displaces_both_former_partners() {
    let (mut world, [a, b, c, d]) = houses();
    world.link_and_move(a, Married(10), b, Life::Wedded).unwrap();
    world.link_and_move(d, Married(20), c, Life::Wedded).unwrap();
    tick(&mut world);
    assert_eq!(seen(&world, By::Wedding), [(c, d), (b, a)]);
    assert_eq!([a, b, c, d].map(|house| world.get::<Dowry>(house).unwrap().0), [11, 10, 23, 22]);
    world.link(a, Married(30), c).unwrap();
    assert_eq!([a, b, c, d].map(|house| world.target::<Married>(house)), [Some(c), None, Some(a), None]);
    assert_eq!([a, d].map(|house| world.state(house)), [Some(Life::Wedded), Some(Life::Single)]);
    assert_eq!(world.relation::<Married>().payload(b), None);
    world.retarget::<Married>(c, d).unwrap();
    tick(&mut world);
    assert_eq!(seen(&world, By::Broken), [(a, b), (c, d), (c, a)]);
    assert_eq!([a, b, c, d].map(|house| world.get::<Dowry>(house).unwrap().0), [11, 10, 33, 32]);
    assert!(world.retarget_batch::<Married>([c, d], a).is_err());
}

#[test]
fn keep_leaves_either_partner_with_the_payload() {
    for dying in 0..2 {
        let (mut world, [a, b, c]) = houses();
        world.link(a, Married(5), b).unwrap();
        tick(&mut world);
        let (dead, widow) = [(a, b), (b, a)][dying];
        world.despawn(dead).unwrap();
        tick(&mut world);
        assert_eq!((seen(&world, By::ChangedEnds), seen(&world, By::Broken)), (vec![(widow, widow)], vec![]));
        world.load(&world.save().unwrap()).unwrap();
        let married = world.relation::<Married>();
        assert_eq!((married.lost_target(widow), married.payload(widow)), (Some(dead), Some(&Married(5))));
        world.link(c, Married(6), widow).unwrap();
        tick(&mut world);
        assert_eq!((seen(&world, By::Broken), world.target::<Married>(widow)), (vec![(widow, dead)], Some(c)));
    }
}

#[test]
fn a_cascade_and_a_refusal_work_from_either_end() {
    for dying in 0..2 {
        let (mut world, [a, b, c]) = houses();
        world.link(a, Twinned, b).unwrap();
        world.link(c, Allied(1), a).unwrap();
        for (source, target) in [(a, c), (b, c), (c, a), (c, b)] {
            assert!(matches!(world.link(source, Twinned, target), Err(Error::Taken { .. })));
        }
        world.link(b, Twinned, a).unwrap();
        world.despawn([a, b][dying]).unwrap();
        let mut mourned = seen(&world, By::Mourn);
        mourned.sort();
        assert_eq!((Vec::from_iter(world.entities()), mourned), (vec![c], vec![(a, b), (a, c), (b, a)]));
    }
}

#[test]
fn snapshots_and_saves_keep_order_payloads_and_marks() {
    let (mut world, [a, b, c, d]) = alliance();
    world.link(d, Married(4), b).unwrap();
    world.link(d, Eyeing("warily".into()), a).unwrap();
    let (snapshot, checksum) = (world.snapshot(), world.checksum());
    let saves = [world.save().unwrap(), world.save_json().unwrap().into_bytes()];
    tick(&mut world);
    let expected = world.resources.seen.clone();
    let check = |world: &mut World| {
        assert_eq!((world.checksum(), allies(world, a)), (checksum, vec![c, b]));
        tick(world);
        assert_eq!(world.resources.seen, expected);
        world.relation_mut::<Married>().payload_mut(b).unwrap().0 = 9;
        assert_eq!(world.relation::<Married>().payload(d), Some(&Married(9)));
    };
    world.unlink_all::<Allied>(c).unwrap();
    world.link(a, Married(1), d).unwrap();
    world.restore(&snapshot);
    check(&mut world);
    assert_eq!([(a, d), (d, a)].map(|(a, b)| world.relation::<Eyeing>().get(a, b).unwrap().len()), [6, 6]);
    for save in saves {
        world.load(&save).unwrap();
        check(&mut world);
    }
}

#[test]
fn copies_and_levels_have_each_pair_once() {
    let (mut world, [a, ..]) = alliance();
    let (copy, mut other) = (world.clone_tree::<Allied>(a).unwrap(), World::default());
    let there = world.transfer_tree::<Allied>(copy, &mut other).unwrap();
    let strengths =
        allies(&other, there).into_iter().map(|ally| other.relation::<Allied>().get(ally, there).unwrap().0);
    assert_eq!((Vec::from_iter(strengths), other.relation::<Allied>().len(), world.len()), (vec![1, 2], 3, 4));

    let level = "entities = [{ name = 'a', archetype = 'House', Allied = 'b' }, { name = 'b', archetype = 'House' }]";
    let added = world.add_level(&LevelFile::parse("map.toml", level.as_bytes()).unwrap()).unwrap();
    assert_eq!(allies(&world, added["b"]), [added["a"]]);
    let twice = level.replace("'House' }", "'House', Allied = 'a' }");
    let error = LevelFile::<Schema>::parse("map.toml", twice.as_bytes()).err().unwrap();
    assert_eq!(error.cause, "this pair is given twice: the relation is symmetric, so give it at one end");
}

#[test]
fn saved_pairs_merge_when_their_relation_becomes_symmetric() {
    let (mut old, mut world) = (before::World::default(), World::default());
    let [a, b, c] = [(); 3].map(|()| old.spawn(before::House::default()).entity());
    for (source, target) in [(a, b), (c, a), (b, a)] {
        old.link(source, before::Allied(1), target).unwrap();
    }
    old.link(a, before::Married(2), b).unwrap();
    world.load(&old.save().unwrap()).unwrap();
    assert_eq!((allies(&world, a), allies(&world, c), world.target::<Married>(b)), (vec![c, b], vec![a], Some(a)));

    let mut back = before::World::default();
    back.load(&world.save().unwrap()).unwrap();
    assert_eq!((back.relation::<before::Allied>().len(), back.target::<before::Married>(b)), (4, Some(a)));

    old.link(b, before::Allied(5), a).unwrap();
    let report = world.load_with(&old.save().unwrap(), LoadOptions::new().allow_dropping()).unwrap();
    assert_eq!((&report.dropped[..], world.relation::<Allied>().len()), (&["Allied".into()][..], 2));

    old.link(b, before::Married(2), c).unwrap();
    assert!(matches!(world.load(&old.save().unwrap()), Err(LoadError::Incompatible { item, .. }) if item == "Married"));
}

#[test]
fn the_feed_lists_both_ends() {
    let ((mut world, [a, b, _]), mut cursor) = (houses(), ecsgen_runtime::Cursor::new());
    _ = world.changes(&mut cursor);
    let changes: [&dyn Fn(&mut World); 3] = [
        &|world| world.link(b, Allied(1), a).unwrap(),
        &|world| world.relation_mut::<Allied>().get_mut(a, b).unwrap().0 = 2,
        &|world| _ = world.unlink::<Allied>(a, b),
    ];
    for change in changes {
        change(&mut world);
        let mut relinked = Vec::from_iter(world.changes(&mut cursor).relinked::<Allied>());
        relinked.sort();
        assert_eq!(relinked, [a, b]);
    }
}
