//! The chunks of a flag state's data do not depend on the order in which entities got that data.

use crate::game::first::*;

fn forest(burning: &[usize]) -> World {
    let mut world = World::default();
    let trees = world.spawn_batch((0..6).map(|_| Tree::default()));
    for &tree in burning {
        world.move_to(trees[tree], fire::Burning { heat: Heat(1000 * tree as u32) }).unwrap();
    }
    world
}

#[test]
fn equal_worlds_go_on_alike_whatever_their_past_and_in_either_format() {
    let mut worlds = vec![forest(&[0, 1, 2, 4, 5]), forest(&[5, 2, 0, 4, 1])];
    for save in [worlds[1].save().unwrap(), worlds[1].save_json().unwrap().into()] {
        let mut loaded = World::default();
        loaded.load(&save).unwrap();
        worlds.push(loaded);
    }
    let before = worlds[0].checksum();
    worlds.iter_mut().for_each(World::tick);
    assert_ne!(worlds[0].checksum(), before);
    for world in &worlds {
        assert_eq!(world.checksum(), worlds[0].checksum());
        let thousands = world.entities().filter_map(|tree| world.get::<Heat>(tree)).map(|heat| heat.0 / 1000);
        assert_eq!(Vec::from_iter(thousands), [0, 1, 2, 4, 5], "each keeps its own value");
    }
}

#[test]
fn a_load_cuts_the_tables_that_a_game_sees_where_they_were_cut() {
    let pieces = |world: &World| Vec::from_iter(world.tables_of::<Tree>().map(|(entities, _)| entities.len()));
    let world = forest(&[4, 5, 2, 0, 1]);
    assert_eq!(pieces(&world), [2, 1, 1, 2]);
    for save in [world.save().unwrap(), world.save_json().unwrap().into()] {
        let mut loaded = World::default();
        loaded.load(&save).unwrap();
        assert_eq!(pieces(&loaded), [2, 1, 1, 2]);
    }
}
