//! Relations: cardinalities, policies, walks, groups and pair systems.

use ecs::*;
use ecsgen_runtime::Error;

mod ecs {
    ecsgen_runtime::include_schema!("relations");
}

pub fn propagate(e: propagate::Pair, _: &mut propagate::Context) {
    e.source.global.0 = e.target.global.0 + e.source.local.0;
}

pub fn gather(e: gather::Pair, _: &mut gather::Context) {
    e.source.global.0 += e.target.global.0;
}

pub fn hit(e: hit::Pair, cx: &mut hit::Context) {
    e.payload.shots += 1;
    e.target.health.0 -= e.payload.shots;
    let ends = [e.source.entity(), e.target.entity()];
    assert!(ends.iter().all(|&end| cx.nodes.get(end).is_none()));
    assert!(cx.nodes.entities().eq((0..cx.nodes.len()).map(|position| cx.nodes.nth(position).unwrap().id())));
    cx.seen.others.push(cx.nodes.len());
}

pub fn count_layered(_: count_layered::Row, cx: &mut count_layered::Context) {
    cx.seen.layered += 1;
}

pub fn count_layer_pairs(_: count_layer_pairs::Pair, cx: &mut count_layer_pairs::Context) {
    cx.seen.layer_pairs += 1;
}

pub fn repel(e: repel::Row, cx: &mut repel::Context) {
    for mut creep in &mut cx.creeps {
        creep.position.x += 1.0;
        e.position.x -= 1.0;
    }
}

fn node(number: u32) -> Node {
    Node { local: Local(number), global: Global(number) }
}

fn nodes<const N: usize>() -> (World, [Id<Node>; N]) {
    let mut world = World::default();
    let ids = std::array::from_fn(|position| world.spawn(node(position as u32 + 1)));
    (world, ids)
}

#[test]
fn both_directions_go_in_link_order() {
    let (mut world, [a, b, c, d]) = nodes();
    for other in [c, b, d] {
        world.link(a, Needs(0), other).unwrap();
        world.link(other, ChildOf, a).unwrap();
    }
    world.link(a, Needs(9), c).unwrap();
    assert_eq!(world.unlink::<Needs>(a, b), Ok(true));
    assert_eq!(world.unlink::<Needs>(a, b), Ok(false));
    world.link(a, Needs(1), b).unwrap();
    assert!(world.targets::<Needs>(a).eq([c, d, b]));
    assert!(world.sources::<ChildOf>(a).eq([c, b, d]));
    assert_eq!(world.relation::<Needs>().get(a, c), Some(&Needs(9)));
}

#[test]
fn a_to_one_end_drops_its_former_pair_with_no_cascade() {
    let (mut world, [a, b, c, d]) = nodes();
    world.link(a, Weds(1), b).unwrap();
    world.link(c, Weds(2), d).unwrap();
    world.link(a, Weds(3), d).unwrap();
    assert_eq!(Vec::from_iter(world.pairs::<Weds>()), [(a.entity(), d.entity(), &Weds(3))]);
    world.unlink::<Weds>(a, d).unwrap();
    assert_eq!(world.len(), 4);
}

#[test]
fn self_links_and_cycles_are_refused() {
    let (mut world, [a, b, c]) = nodes();
    assert!(matches!(world.link(a, Needs(0), a), Err(Error::SelfLink { .. })));
    for (source, target) in [(b, a), (c, b)] {
        world.link(source, ChildOf, target).unwrap();
        world.link(source, Feeds, target).unwrap();
    }
    assert!(matches!(world.link(a, ChildOf, c), Err(Error::Cycle { .. })));
    assert!(matches!(world.link(a, Feeds, c), Err(Error::Cycle { .. })));
    assert!(matches!(world.retarget::<ChildOf>(b, c), Err(Error::Cycle { .. })));
    assert_eq!(world.link(c, Feeds, a), Ok(()));
}

#[test]
fn cascades_end_on_a_cycle_and_a_diamond() {
    let (mut world, [a, b, c, top, left, right, bottom, spared]) = nodes();
    let cycle = [(a, b), (b, c), (c, a)];
    let diamond = [(left, top), (right, top), (bottom, left), (bottom, right), (top, spared)];
    cycle.into_iter().chain(diamond).for_each(|(source, target)| world.link(source, Needs(0), target).unwrap());
    world.despawn_batch([b, top]).unwrap();
    assert!(world.entities().eq([spared]));
    assert!(world.relation::<Needs>().is_empty());
}

#[test]
fn a_source_cascades_to_its_targets() {
    let (mut world, [owner, co_owner, a, b]) = nodes();
    [(owner, a), (owner, b), (co_owner, b)].into_iter().for_each(|(from, to)| world.link(from, Owns, to).unwrap());
    world.despawn(owner).unwrap();
    assert!(world.entities().eq([co_owner]));
    assert_eq!(world.targets::<Owns>(co_owner).count(), 0);
}

#[test]
fn a_chain_100_000_deep_propagates_and_cascades_on_a_small_stack() {
    let work = || {
        let (mut world, [root]) = nodes();
        let leaf = (1..100_000).fold(root, |parent, _| world.spawn(node(1).linked(ChildOf, parent)).unwrap());
        world.tick();
        assert_eq!(world.get::<Global>(leaf).as_deref().copied(), Some(Global(100_000)));
        assert_eq!(world.relation::<ChildOf>().ancestors(leaf).last(), Some(root));
        world.despawn(root).unwrap();
        assert!(world.is_empty());
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_target_loses_100_000_sources_one_by_one_and_keeps_their_order() {
    let (mut world, [root]) = nodes();
    let children = world.spawn_batch((0..100_000).map(|number| node(number).linked(ChildOf, root))).unwrap();
    let (kept, unlinked): (Vec<Id<Node>>, Vec<_>) = children.iter().partition(|child| child.index() % 1000 == 0);
    unlinked.into_iter().for_each(|child| assert_eq!(world.unlink::<ChildOf>(child, root), Ok(true)));
    assert!(world.sources::<ChildOf>(root).eq(kept));
}

#[test]
fn targets_come_first_whatever_the_row_order() {
    let (mut world, [leaf, middle, root]) = nodes();
    world.link(leaf, ChildOf, middle).unwrap();
    world.link(middle, ChildOf, root).unwrap();
    world.tick();
    assert_eq!(world.get::<Global>(leaf).as_deref().copied(), Some(Global(1 + 2 + 3)));

    let (mut world, [tail, join, long, root]) = nodes();
    for (source, target) in [(tail, join), (join, root), (join, long), (long, root)] {
        world.link(source, Feeds, target).unwrap();
    }
    world.tick();
    assert_eq!(world.get::<Global>(tail).as_deref().copied(), Some(Global(1 + 2 + 4 + (3 + 4))));
}

#[test]
fn walks_reach_each_entity_once_nearest_first() {
    let (mut world, [top, left, right, bottom]) = nodes();
    for (source, target) in [(left, top), (right, top), (bottom, left), (bottom, right), (top, bottom)] {
        world.link(source, Needs(0), target).unwrap();
    }
    assert!(world.relation::<Needs>().descendants(top).eq([left, right, bottom]));
    assert!(world.relation::<Needs>().ancestors(bottom).eq([left, right, top]));
}

#[test]
fn an_orphan_does_not_follow_its_dead_targets_slot() {
    let mut world = World::default();
    let layer = world.spawn(Layer::default());
    let orphan = world.spawn(node(1).linked(OnLayer(7), layer)).unwrap();
    world.despawn(layer).unwrap();
    let heir = world.spawn(Layer::default());
    assert_eq!(heir.index(), layer.index());
    world.tick();

    let relation = world.relation::<OnLayer>();
    assert_eq!((relation.target(orphan), relation.lost_target(orphan)), (None, Some(layer)));
    assert_eq!((relation.payload(orphan), relation.source_count(heir)), (Some(&OnLayer(7)), 0));
    assert!(relation.orphans().eq([orphan]));
    assert_eq!((world.resources.seen.layered, world.resources.seen.layer_pairs), (1, 0));

    world.retarget::<OnLayer>(orphan, heir).unwrap();
    assert_eq!(Vec::from_iter(world.pairs::<OnLayer>()), [(orphan, heir, &OnLayer(7))]);
}

#[test]
fn a_grouped_relation_keeps_each_targets_sources_in_one_slice() {
    let mut world = World::default();
    let layers = world.spawn_batch([Layer::default(); 3]);
    let on_layer = |number: u32| node(number).linked(OnLayer(0), layers[number as usize % 3]);
    let ids = world.spawn_batch((0..90).map(on_layer)).unwrap();
    for round in 0..10 {
        world.despawn(ids[round * 7]).unwrap();
        world.retarget::<OnLayer>(ids[round * 7 + 1], layers[0]).unwrap();
        world.unlink_all::<OnLayer>(ids[round * 7 + 2]).unwrap();
        world.tick();
        for &layer in &layers {
            let [group] = &Vec::from_iter(world.groups::<OnLayer>(layer))[..] else { panic!("not one group") };
            let mut members = Vec::from_iter(group.sources());
            assert!(group.values::<Local>().map(|local| ids[local.0 as usize]).eq(members.iter().copied()));
            let mut sources = Vec::from_iter(world.sources::<OnLayer>(layer));
            members.sort();
            sources.sort();
            assert_eq!(members, sources);
        }
    }
}

#[test]
fn a_query_is_filtered_by_the_targets_of_one_relation_or_two() {
    let (mut world, [parent, a, b, c]) = nodes();
    let layer = world.spawn(Layer::default());
    world.link_batch([b, a], ChildOf, parent).unwrap();
    world.link_batch([a, c], OnLayer(0), layer).unwrap();
    let query = world.query::<Nodes>();
    assert!(query.linked_to::<ChildOf>(parent).eq([b, a]));
    assert!(query.linked_to::<ChildOf>(parent).and::<OnLayer>(layer).eq([a]));
}

#[test]
fn two_pairs_write_one_target_and_a_pair_whose_end_lacks_a_component_is_skipped() {
    let (mut world, [first, victim, second, third, ghost]) = nodes();
    world.insert(victim, Health(100)).unwrap();
    for (source, shots, target) in [(first, 2, victim), (second, 9, victim), (third, 0, ghost)] {
        world.link(source, Aims { shots }, target).unwrap();
    }
    world.tick();
    assert_eq!(world.get::<Health>(victim).as_deref().copied(), Some(Health(100 - 3 - 10)));
    assert!(world.pairs::<Aims>().map(|(_, _, aim)| aim.shots).eq([3, 10, 0]));
    assert_eq!(world.resources.seen.others, [3, 3]);
}

#[test]
fn one_system_writes_one_component_of_two_archetypes() {
    let mut world = World::default();
    let tower = world.spawn(Tower::default());
    let creeps = world.spawn_batch([Creep::default(); 2]);
    world.tick();
    let x = |entity: Entity| world.get::<Position>(entity).unwrap().x;
    assert_eq!((x(tower.entity()), x(creeps[1].entity())), (-2.0, 1.0));
}
