//! Builds the scene, edits its relations in every way, and runs it.

use clap::Parser;
use ecsgen_runtime::Error;
use example_common::{Run, Summary, fail};
use scene::Scene;
use scene::ecs::*;

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
}

fn main() {
    tour(Options::parse().run).unwrap_or_else(|error| fail(error));
}

fn tour(run: Run) -> Result<(), Error> {
    let mut scene = Scene::new(run.seed)?;
    let (first_star, last_star) = (scene.stars[0], scene.stars[scene.stars.len() - 1]);
    let mut summary = Summary::default().line("built", census(&scene.world));

    scene.fill_foreground()?;
    scene.move_hidden_backstage()?;
    summary = summary.line("layered", census(&scene.world));
    scene.free_the_afflicted()?;
    scene.reparent(scene.stars[1], first_star)?;
    summary = summary.line("rearranged", census(&scene.world));
    scene.world.despawn(scene.backstage)?;
    summary = summary.line("a layer died", census(&scene.world));
    scene.adopt_orphans(scene.sky)?;
    scene.world.despawn(last_star)?;
    summary = summary.line("a star died", census(&scene.world));

    let world = &mut scene.world;
    for _ in 0..run.ticks() {
        world.tick();
    }
    let in_front = world.query::<Nodes>().linked_to::<ChildOf>(first_star).and::<OnLayer>(scene.foreground).count();
    summary
        .line("first star", format!("{} children, {in_front} in front", world.sources::<ChildOf>(first_star).count()))
        .line("ticks", world.time().step)
        .print(world.checksum());
    Ok(())
}

fn census(world: &World) -> String {
    let (nodes, layers) = (world.count::<Node>(), world.relation::<OnLayer>());
    let roots = nodes - world.relation::<ChildOf>().len();
    format!("{nodes} nodes, {roots} roots, {} on a layer, {} orphans", layers.len(), layers.orphans().count())
}
