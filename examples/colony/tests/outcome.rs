//! What holds in the colony, step after step.

use std::fs;

use colony::ecs::*;
use colony::{Data, empty_world, new_world};
use glam::{Vec2, vec2};
use test_support::Program;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_colony"));

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.tick());
}

/// A smelter, a load of ore 20 away, and haulers who never tire, on their way to it.
fn one_job<const N: usize>() -> (World, Id<Load>, [Id<Hauler>; N]) {
    let mut world = empty_world(&Data::BuiltIn).unwrap();
    let recipe = Recipe { input: Some(Good::Ore), amount: 1, output: Good::Tool, seconds: 1.0 };
    world.spawn(Machine { recipe, ..Machine::default() });
    let load = world.spawn(Load { position: Position(vec2(20.0, 0.0)), ..Load::default() });
    let haulers =
        [(); N].map(|()| world.spawn(Hauler { legs: Legs { speed: 30.0, stamina: 9.0 }, ..Hauler::default() }));
    world.tick();
    (world, load, haulers)
}

#[test]
fn exactly_the_busy_have_claims_and_goods_get_sold() {
    let mut world = new_world(&Data::BuiltIn, 1, 48).unwrap();
    for _ in 0..1500 {
        world.tick();
        for hauler in world.ids::<Hauler>() {
            let state = world.state(hauler).unwrap();
            let is_busy = matches!(state, Activity::Fetching | Activity::Delivering);
            assert_eq!(world.target::<Claims>(hauler).is_some(), is_busy);
            assert_eq!(world.target::<Supplies>(hauler).is_some(), state == Activity::Delivering);
        }
        assert!(
            world.each::<Output>().all(|(_, output)| output.0 == 0),
            "a chute has slept through its machine's work"
        );
    }
    let Tally { made, delivered, lost, coins } = world.resources.tally;
    let sold = made - delivered - lost - world.count::<Load>() as u32;
    assert!(sold > 10 && (6 * sold..=25 * sold).contains(&coins), "{sold} sold for {coins}");
}

#[test]
fn one_hauler_gets_the_job_and_its_machine_crafts_for_its_time() {
    let (mut world, _, haulers) = one_job::<3>();
    assert_eq!(
        haulers.map(|it| world.state::<Activity>(it).unwrap()),
        [Activity::Fetching, Activity::Idle, Activity::Idle]
    );
    while world.resources.tally.delivered == 0 {
        assert!(world.time().step < 110);
        world.tick();
    }
    assert_eq!((world.state(haulers[0]), world.count::<Load>()), (Some(Activity::Idle), 0));
    run(&mut world, 60);
    assert_eq!(world.resources.tally.coins, 0);
    world.tick();
    assert_eq!(world.resources.tally.coins, 25);
}

#[test]
fn a_hauler_whose_load_is_swept_away_is_idle() {
    let (mut world, load, [hauler]) = one_job();
    run(&mut world, 50);
    assert_eq!(world.state(hauler), Some(Activity::Delivering));
    world.send(Sweep(world.get::<Position>(load).unwrap().0));
    world.tick();
    assert_eq!((world.state(hauler), world.relation::<Supplies>().len()), (Some(Activity::Idle), 0));
}

#[test]
fn a_tired_hauler_leaves_its_load_to_another() {
    let (mut world, load, [first, second]) = one_job();
    world.set(first, Shift::steps(60)).unwrap();
    run(&mut world, 70);
    assert_eq!((world.state(first), world.target::<Claims>(second)), (Some(Activity::Resting), Some(load)));
    assert!(world.get::<Position>(load).unwrap().distance(Vec2::ZERO) < 15.0);
    run(&mut world, 120);
    assert_eq!((world.state(first), world.resources.tally.delivered), (Some(Activity::Idle), 1));
}

#[test]
fn without_haulers_loads_spoil() {
    let mut world = new_world(&Data::BuiltIn, 0, 0).unwrap();
    run(&mut world, 13 * 60);
    assert_eq!(world.resources.tally.lost, 2);
}

/// Only exact arithmetic reaches the simulation, so this holds on every target and in every profile.
#[test]
fn the_checksum_is_pinned() {
    let mut world = new_world(&Data::BuiltIn, 0, 48).unwrap();
    run(&mut world, 600);
    assert_eq!(world.checksum(), 0xabc0_84b7_8c1e_076e);
}

#[test]
fn the_program_goes_on_from_a_save_and_replays_a_recording() {
    PROGRAM.assert_conventions();
    PROGRAM.assert_fails(&["--haulers", "100001"], 2, "--haulers");
    let folder = tempfile::tempdir().unwrap();
    let [save, recording] = ["colony.sav", "colony.rec"].map(|name| folder.path().join(name).display().to_string());
    let whole = PROGRAM.checksum(&["--ticks", "400", "--record", &recording]);
    PROGRAM.checksum(&["--ticks", "250", "--save", &save]);
    assert_eq!(PROGRAM.checksum(&["--ticks", "150", "--load", &save]), whole);
    assert_eq!(PROGRAM.checksum(&["--replay", &recording]), whole);
}

#[test]
fn the_program_reads_its_data_from_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let edit = |file: &str, from: &str, to: &str| {
        let path = folder.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    };
    let (data, recording) = (folder.path().display().to_string(), folder.path().join("a.rec").display().to_string());
    let usual = PROGRAM.checksum(&["--ticks", "60", "--record", &recording]);
    assert_eq!(PROGRAM.checksum(&["--ticks", "60", "--data", &data]), usual);
    edit("mine.toml", "0.6", "0.1");
    assert_ne!(PROGRAM.checksum(&["--ticks", "60", "--data", &data]), usual);
    edit("wares.toml", "25", "26");
    PROGRAM.assert_fails(&["--replay", &recording, "--data", &data], 1, "Wares");
    edit("hauler.toml", "speed", "sped");
    PROGRAM.assert_fails(&["--ticks", "1", "--data", &data], 1, "did you mean `speed`?");
    edit("wares.toml", "Wood", "Ore");
    PROGRAM.assert_fails(&["--ticks", "1", "--data", &data], 1, "wares.toml must list");
}
