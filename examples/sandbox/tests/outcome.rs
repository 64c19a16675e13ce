//! What becomes of content that is put together at run time.

use std::error::Error;
use std::fs;
use std::path::Path;

use sandbox::ecs::*;
use sandbox::{Prefabs, Sandbox};
use test_support::Program;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_sandbox"));

fn prefabs() -> Outcome<Prefabs> {
    Prefabs::read(Path::new(Prefabs::FOLDER))
}

/// Two worlds all of one block, and one creature in the first.
fn alone_on(block: Block, prefab: &str) -> Outcome<(Sandbox, Entity)> {
    let mut sandbox = Sandbox::new(0, prefabs()?)?;
    for world in &mut sandbox.worlds {
        let terrain = Terrain(vec![block; world.resources.terrain.len()]);
        *world = World::new(Resources { terrain, ..Resources::default() });
    }
    let creature = sandbox.worlds[0].add(prefabs()?.holder(prefab)?, Reason::Loaded)?;
    Ok((sandbox, creature))
}

fn run(sandbox: &mut Sandbox, ticks: u32) -> Outcome {
    (0..ticks).try_for_each(|_| sandbox.tick())
}

#[test]
fn the_ledgers_account_for_everything() -> Outcome {
    let mut sandbox = Sandbox::new(1, prefabs()?)?;
    for _ in 0..1000 {
        sandbox.tick()?;
        for (here, there) in [(0, 1), (1, 0)].map(|(a, b)| (&sandbox.worlds[a], &sandbox.worlds[b])) {
            let Ledger { placed, looted, arrived, departed, died, .. } = here.resources.ledger;
            assert_eq!(here.count::<Creature>() as u32, placed + arrived - departed - died);
            assert_eq!((here.count::<Item>() as u32, departed), (looted, there.resources.ledger.arrived));
        }
    }
    assert!(sandbox.worlds.iter().all(|world| world.resources.ledger.arrived > 0 && world.count::<Item>() > 0));
    Ok(())
}

#[test]
fn a_sheep_burns_leaves_wool_and_its_handle_says_where_it_died() -> Outcome {
    let (mut sandbox, sheep) = alone_on(Block::Lava, "sheep")?;
    run(&mut sandbox, 45)?;
    let world = &sandbox.worlds[0];
    let wool = world.ids::<Item>().next().ok_or("no loot")?;
    assert_eq!((world.try_get::<Name>(wool)?.as_str(), *world.try_get::<Stack>(wool)?), ("wool", Stack(3)));
    let stale = world.try_get::<Name>(sheep).unwrap_err().to_string();
    assert_eq!(stale.ends_with("by system `die`"), cfg!(debug_assertions), "{stale}");
    Ok(())
}

#[test]
fn the_fireproof_survive_and_so_do_others_while_burning_is_switched_off() -> Outcome {
    let (mut sandbox, imp) = alone_on(Block::Lava, "imp")?;
    let sheep = sandbox.worlds[0].add(prefabs()?.holder("sheep")?, Reason::Loaded)?;
    for is_on in [false, true] {
        sandbox.worlds[0].set_enabled(System::Burn, is_on);
        run(&mut sandbox, 100)?;
        assert_eq!((sandbox.worlds[0].contains(imp), sandbox.worlds[0].contains(sheep)), (true, !is_on));
    }
    Ok(())
}

#[test]
fn stats_and_statuses_come_and_go() -> Outcome {
    let (mut sandbox, wizard) = alone_on(Block::Water, "wizard")?;
    let world = &mut sandbox.worlds[0];
    world.insert(wizard, Burning::default())?;
    world.insert(wizard, Health(Stat { current: 1.0, max: 10.0 }))?;
    world.insert(wizard, Mana(Stat { current: 2.0, max: 2.0 }))?;
    run(&mut sandbox, 90)?;
    let world = &sandbox.worlds[0];
    assert!(!world.has::<Burning>(wizard) && !world.has::<Mana>(wizard) && world.has::<Exhausted>(wizard));
    assert!((world.try_get::<Health>(wizard)?.current - 3.0).abs() < 1e-3);
    run(&mut sandbox, 30)?;
    assert!(!sandbox.worlds[0].has::<Exhausted>(wizard));
    Ok(())
}

#[test]
fn a_traveller_keeps_its_components() -> Outcome {
    let (mut sandbox, wizard) = alone_on(Block::Grass, "wizard")?;
    sandbox.worlds[0].insert(wizard, Fireproof)?;
    sandbox.worlds[0].insert(wizard, Departing)?;
    sandbox.tick()?;
    let [overworld, underworld] = &sandbox.worlds;
    let arrival = underworld.ids::<Creature>().next().ok_or("nobody arrived")?;
    assert!(overworld.is_empty() && underworld.has::<Fireproof>(arrival) && !underworld.has::<Departing>(arrival));
    assert_eq!(underworld.try_get::<Mana>(arrival)?.max, 20.0);
    Ok(())
}

#[test]
fn clones_are_deep() -> Outcome {
    let (mut sandbox, sheep) = alone_on(Block::Grass, "sheep")?;
    let world = &mut sandbox.worlds[0];
    let (snapshot, checksum) = (world.snapshot(), world.checksum());
    let dolly = world.clone_entity(sheep)?;
    world.modify(dolly, |name: &mut Name| name.push_str(" two"))?;
    world.resources.terrain.fill(Block::Lava);
    assert_eq!([sheep, dolly].map(|id| world.get::<Name>(id).unwrap().as_str()), ["sheep", "sheep two"]);
    world.restore(&snapshot);
    assert_eq!((world.checksum(), world.resources.terrain[0]), (checksum, Block::Grass));
    Ok(())
}

#[test]
fn the_program_names_what_is_wrong_with_its_content() -> Outcome {
    PROGRAM.assert_conventions();
    assert!(PROGRAM.output(&["--disable", "burn"]).matches(" 0 died").count() == 2);
    PROGRAM.assert_fails(&["--disable", "bunr"], 2, "burn");
    PROGRAM.assert_fails(&["--prefabs", "no-such-folder"], 1, "no-such-folder");

    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/sandbox-prefabs");
    fs::create_dir_all(folder)?;
    for (text, cause) in [("Helth = {}", "Helth"), ("Speed = \"fast\"", "goat.toml"), ("Loot = \"horn\"", "horn")] {
        fs::write(Path::new(folder).join("goat.toml"), text)?;
        PROGRAM.assert_fails(&["--prefabs", folder], 1, cause);
    }
    Ok(())
}
