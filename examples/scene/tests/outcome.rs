//! What each edit does to the scene: 3 stars, 12 planets and 60 moons.

use ecsgen_runtime::{Error, Threading};
use scene::Scene;
use scene::ecs::*;
use test_support::Program;

fn children(world: &World, parent: Id<Node>) -> Vec<Id<Node>> {
    world.sources::<ChildOf>(parent).filter_map(|child| world.id(child)).collect()
}

fn population(scene: &Scene) -> [usize; 3] {
    let nodes = scene.world.query::<Nodes>();
    [scene.sky, scene.foreground, scene.backstage].map(|layer| nodes.linked_to::<OnLayer>(layer).count())
}

#[test]
fn queries_filter_by_one_target_by_two_or_by_any() -> Result<(), Error> {
    let scene = Scene::new(1)?;
    let (nodes, star) = (scene.world.query::<Nodes>(), scene.stars[1]);
    assert_eq!((nodes.len(), population(&scene)), (75, [3, 12, 0]));
    let in_front = Vec::from_iter(nodes.linked_to::<ChildOf>(star).and::<OnLayer>(scene.foreground));
    assert_eq!((in_front.len(), &in_front), (4, &children(&scene.world, star)));
    assert_eq!(nodes.linked_to::<ChildOf>(star).and::<OnLayer>(scene.sky).count(), 0);
    assert_eq!(scene.world.query::<Layered>().len(), 15);
    assert_eq!(scene.world.target::<OnLayer>(star), Some(scene.sky));
    Ok(())
}

#[test]
fn links_are_added_and_retargeted_for_a_whole_query() -> Result<(), Error> {
    let mut scene = Scene::new(2)?;
    assert!(matches!(scene.move_hidden_backstage(), Err(Error::Missing { .. })));
    scene.fill_foreground()?;
    assert_eq!(population(&scene), [3, 72, 0]);
    scene.move_hidden_backstage()?;
    assert_eq!(population(&scene), [3, 60, 12]);
    Ok(())
}

#[test]
fn one_relation_is_exchanged_for_another() -> Result<(), Error> {
    let mut scene = Scene::new(3)?;
    let planets = Vec::from_iter(scene.stars.iter().map(|&star| children(&scene.world, star)[0]));
    scene.free_the_afflicted()?;
    for (planet, star) in planets.into_iter().zip(scene.stars) {
        assert_eq!(scene.world.target::<ChildOf>(planet), None);
        assert_eq!(Vec::from_iter(scene.world.targets::<Likes>(planet)), [star]);
        assert_eq!(children(&scene.world, planet).len(), 5);
    }
    Ok(())
}

#[test]
fn a_dead_layer_leaves_orphans_that_another_adopts() -> Result<(), Error> {
    let mut scene = Scene::new(4)?;
    scene.world.despawn(scene.foreground)?;
    let planet = children(&scene.world, scene.stars[0])[0];
    let layers = scene.world.relation::<OnLayer>();
    assert_eq!((layers.orphans().count(), scene.world.query::<Layered>().len()), (12, 15));
    assert_eq!((layers.target(planet), layers.lost_target(planet)), (None, Some(scene.foreground)));
    scene.adopt_orphans(scene.backstage)?;
    assert_eq!(population(&scene), [3, 0, 12]);
    Ok(())
}

#[test]
fn transforms_reach_the_leaves_in_one_tick() -> Result<(), Error> {
    let mut scene = Scene::new(5)?;
    // The earliest rows end up deepest, so row order would place children before their parents.
    let moon = children(&scene.world, children(&scene.world, scene.stars[2])[3])[4];
    scene.reparent(scene.stars[0], scene.stars[1])?;
    scene.reparent(scene.stars[0], moon)?;
    assert!(matches!(scene.reparent(moon, scene.stars[0]), Err(Error::Cycle { .. })));
    scene.world.tick();

    let world = &scene.world;
    for node in world.ids::<Node>() {
        let (mut x, mut y) = (0.0, 0.0);
        for link in [node.entity()].into_iter().chain(world.relation::<ChildOf>().ancestors(node).map(Id::entity)) {
            let local = world.try_get::<Local>(link)?;
            let (sin, cos) = local.angle.sin_cos();
            (x, y) = (local.x + x * cos - y * sin, local.y + x * sin + y * cos);
        }
        let global = world.try_get::<Global>(node)?;
        assert!((global.x - x).hypot(global.y - y) < 1e-2, "{global:?} is not at ({x}, {y})");
    }
    Ok(())
}

#[test]
fn a_subtree_dies_with_its_root() -> Result<(), Error> {
    let mut scene = Scene::new(6)?;
    let doomed = Vec::from_iter(scene.world.relation::<ChildOf>().descendants(scene.stars[0]));
    scene.world.despawn(scene.stars[0])?;
    assert_eq!((doomed.len(), scene.world.count::<Node>()), (24, 50));
    assert!(doomed.iter().all(|&node| !scene.world.contains(node)));
    assert_eq!(population(&scene), [2, 8, 0]);
    Ok(())
}

#[test]
fn an_affliction_hurts_and_wears_off() -> Result<(), Error> {
    let mut scene = Scene::new(7)?;
    let (planet, world) = (children(&scene.world, scene.stars[0])[0], &mut scene.world);
    (0..60).for_each(|_| world.tick());
    assert!(!world.has::<Affliction>(planet) && world.try_get::<Health>(planet)?.current < 80.0);
    (0..600).for_each(|_| world.tick());
    assert_eq!(world.try_get::<Health>(planet)?, Health::default());
    Ok(())
}

#[test]
fn threads_change_nothing() -> Result<(), Error> {
    let (mut alone, mut shared) = (Scene::new(8)?.world, Scene::new(8)?.world);
    alone.set_threading(Threading::Never);
    shared.set_threading(Threading::Always);
    for _ in 0..70 {
        alone.tick();
        shared.tick();
        assert_eq!(alone.checksum(), shared.checksum());
    }
    Ok(())
}

#[test]
fn the_program_tours_the_edits() {
    let program = Program(env!("CARGO_BIN_EXE_scene"));
    program.assert_conventions();
    assert!(program.output(&["--ticks", "1"]).contains("75 nodes, 5 roots, 63 on a layer, 12 orphans"));
}
