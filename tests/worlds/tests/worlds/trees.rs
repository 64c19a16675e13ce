//! Pair systems that go down trees, or watch their targets, against a plain walk of the same trees.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ecs::*;
use ecsgen_runtime::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("trees");
}

thread_local! {
    static PLACED: RefCell<Vec<Entity>> = const { RefCell::new(Vec::new()) };
}

pub fn place_roots(e: place_roots::Row, _: &mut place_roots::Context) {
    e.global.0 = e.local.0;
}

/// Many changes stop here, since the larger value wins.
pub fn place(e: place::Pair, _: &mut place::Context) {
    e.source.global.0 = e.source.local.0.max(e.target.global.0);
    PLACED.with_borrow_mut(|placed| placed.push(e.source.entity()));
}

pub fn hear(e: hear::Pair, cx: &mut hear::Context) {
    cx.heard.push((e.source.entity(), e.target.entity()));
}

#[inline(always)]
pub fn echo(e: echo::Pair, _: &mut echo::Context) {
    e.source.echo.0 += 1;
}

pub fn list(e: list::Pair, cx: &mut list::Context) {
    cx.breadth.push(e.source.entity());
}

pub fn measure(mut e: measure::Pair, cx: &mut measure::Context) {
    e.source.depth.0 = e.target.depth.0 + 1;
    match e.source.entity().index() % 3 {
        0 if cx.loud.0 => cx.commands.move_to(e.source.entity(), Side::Right),
        1 if cx.loud.0 => e.source.move_to(Side::Right),
        _ => {}
    }
}

pub fn see_move(e: see_move::Row, cx: &mut see_move::Context) {
    cx.moved.push(e.entity());
}

fn forest(rng: &mut Rng) -> (World, Vec<Entity>) {
    let mut world = World::default();
    let nodes = Vec::from_iter((0..80).map(|_| world.spawn(Node::default()).entity()));
    for _ in 0..90 {
        let [a, b, c] = [0; 3].map(|_| *rng.pick(&nodes).unwrap());
        _ = (world.link(a, ChildOf, b), world.link(a, Needs, c));
    }
    world.tick();
    (world, nodes)
}

fn breadth_first(world: &World) -> Vec<Entity> {
    let roots = world.entities().filter(|&node| world.target::<ChildOf>(node).is_none());
    let mut order = Vec::from_iter(roots.flat_map(|root| world.sources::<ChildOf>(root)));
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.extend(world.sources::<ChildOf>(node));
        next += 1;
    }
    order
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

#[test]
fn a_change_visits_the_pairs_that_it_reaches_and_no_others() {
    let mut rng = Rng::new(1);
    let (mut world, mut nodes) = forest(&mut rng);
    for round in 0..400 {
        // Links that last have their subtrees listed.
        let is_calm = round % 50 >= 25;
        let before = BTreeMap::from_iter(world.each::<Global>());
        let echoes = BTreeMap::from_iter(world.each::<Echo>());
        let (node, other, mut touched) = (*rng.pick(&nodes).unwrap(), *rng.pick(&nodes).unwrap(), Vec::new());
        match if is_calm { 5 } else { rng.below(6) } {
            0 if world.target::<ChildOf>(node) != Some(other) => {
                touched.extend(world.link(node, ChildOf, other).map(|()| node))
            }
            1 => world.move_to(node, Side::ALL[rng.below(2)]).unwrap(),
            2 => {
                world.despawn(node).unwrap();
                nodes.retain(|&it| it != node);
                nodes.push(world.spawn(Node::default()).entity());
            }
            _ => touched.extend(world.modify(node, |local: &mut Local| local.0 = (local.0 + 37) % 100).map(|()| node)),
        }
        for other in (0..round % 4).map(|_| *rng.pick(&nodes).unwrap()).filter(|_| is_calm) {
            world.modify(other, |local: &mut Local| local.0 = (local.0 + 37) % 100).unwrap();
            touched.push(other);
        }
        match round % 7 {
            _ if is_calm => {}
            0 => world.restore(&world.snapshot()),
            1 => _ = world.load(&world.save().unwrap()).unwrap(),
            _ => {}
        }
        PLACED.take();
        world.resources.heard.clear();
        world.tick();

        let global = |node| world.get::<Global>(node).unwrap();
        for &node in &nodes {
            let line = world.relation::<ChildOf>().ancestors(node).chain([node]);
            assert_eq!(Some(global(node).0), line.map(|it| world.get::<Local>(it).unwrap().0).max());
        }
        let has_changed = |node| before.get(&node) != Some(&global(node));
        let pairs = || world.pairs::<ChildOf>().map(|(child, parent, _)| (child, parent));
        let due = pairs().filter(|(child, parent)| touched.contains(child) || has_changed(*parent));
        assert_eq!(sorted(PLACED.take()), sorted(due.map(|(child, _)| child)), "round {round}");
        let heard = world.pairs::<Needs>().filter(|it| has_changed(it.1)).map(|(source, target, _)| (source, target));
        assert_eq!(world.resources.heard.0, Vec::from_iter(heard));
        for (child, parent) in pairs() {
            assert_eq!(world.get::<Echo>(child).unwrap().0 - echoes[&child].0, u32::from(has_changed(parent)));
        }
    }
}

#[test]
fn a_game_sees_breadth_first_order_as_rows_move_and_links_change() {
    let mut rng = Rng::new(2);
    let (mut world, nodes) = forest(&mut rng);
    for round in 0..60 {
        let (node, other) = (*rng.pick(&nodes).unwrap(), *rng.pick(&nodes).unwrap());
        match round % 4 {
            0 => _ = world.link(node, ChildOf, other),
            1 => _ = world.unlink_all::<ChildOf>(node),
            2 => world.move_batch(nodes.iter().copied().filter(|_| rng.chance(0.8)), Side::Left).unwrap(),
            _ => {}
        }
        nodes.iter().for_each(|&node| world.set(node, Depth(0)).unwrap());
        let order = breadth_first(&world);
        let movers = |rest| order.iter().copied().filter(move |node| node.index() % 3 == rest);
        let movers = movers(0).chain(movers(1)).filter(|&node| round % 8 == 3 && world.state(node) == Some(Side::Left));
        let movers = Vec::from_iter(movers);
        (world.resources.loud.0, world.resources.breadth.0, world.resources.moved.0) = (round % 8 == 3, vec![], vec![]);
        world.tick();

        assert_eq!((&world.resources.breadth.0, &world.resources.moved.0), (&order, &movers), "round {round}");
        for &node in &nodes {
            assert_eq!(
                world.get::<Depth>(node).unwrap().0 as usize,
                world.relation::<ChildOf>().ancestors(node).count()
            );
        }
    }
}
