//! Saves of an unchanged schema.

use std::fs;

use ecsgen_runtime::{LoadError, LoadReport};

use crate::kept_state::*;

#[test]
fn a_loaded_world_has_the_same_future_in_either_format() {
    for steps in [0, 1, 60, 61, 62] {
        let mut world = new_colony(steps.into(), steps);
        world.set_enabled(System::SeeBites, steps != 61);
        let (binary, json, checksum) = (world.save().unwrap(), world.save_json().unwrap(), world.checksum());
        let expected = future(&mut world, 50);
        for save in [&binary, json.as_bytes()] {
            let mut loaded = new_colony(99, 7);
            assert_eq!(loaded.load(save).unwrap(), LoadReport::default());
            assert_eq!(loaded.checksum(), checksum);
            assert_eq!(loaded.save_json().unwrap(), json);
            assert_eq!(future(&mut loaded, 50), expected, "from step {steps}");
        }
    }
}

#[test]
fn unsaved_state_takes_its_default_and_no_observer_fires() {
    let mut world = new_colony(1, 10);
    let ant = world.ids::<Ant>().next().unwrap();
    world.insert(ant, Sprite(1)).and(world.insert(ant, Label("mine".into()))).unwrap();
    world.resources.screen.bites = 1;
    let (lives, doubled) = (world.resources.lives, world.get::<Doubled>(ant));
    world.load(&world.save().unwrap()).unwrap();
    assert_eq!((world.get::<Sprite>(ant).as_deref().copied(), world.get::<Label>(ant)), (Some(Sprite(7)), None));
    assert_eq!((world.resources.screen, world.resources.lives), (Screen::default(), lives));
    assert_eq!((world.get::<Doubled>(ant), world.resources.census.0), (doubled, world.count::<Ant>()));
}

#[test]
fn a_deep_chain_loads_and_size_follows_the_entities() {
    let mut world = World::default();
    let ants = world.spawn_batch((0..100_000).map(|_| ant()));
    ants.windows(2).for_each(|pair| world.link(pair[1], Follows, pair[0]).unwrap());
    let (save, mut loaded) = (world.save().unwrap(), World::default());
    assert!(save.len() < 32 * ants.len(), "{} bytes", save.len());
    loaded.load(&save).unwrap();
    assert_eq!(loaded.checksum(), world.checksum());
}

#[test]
fn saving_to_a_path_replaces_the_file_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let (first, second, mut loaded) = (new_colony(1, 3), new_colony(2, 5), World::default());
    first.save_to(path("slot.sav")).unwrap();
    // A second name for the same file shows whether it is ever written in place.
    fs::hard_link(path("slot.sav"), path("before.sav")).unwrap();
    second.save_to(path("slot.sav")).and(second.save_to(path("slot.json"))).unwrap();
    for (name, saved) in [("before.sav", &first), ("slot.sav", &second), ("slot.json", &second)] {
        loaded.load_from(path(name)).unwrap();
        assert_eq!(loaded.checksum(), saved.checksum());
    }
    assert!(fs::read_to_string(path("slot.json")).unwrap().contains("\n      {\"$id\":\""));

    fs::create_dir(path("folder")).unwrap();
    for name in ["folder", "missing/slot.sav"] {
        assert!(first.save_to(path(name)).unwrap_err().to_string().contains(name));
        assert!(matches!(loaded.load_from(path(name)), Err(LoadError::Io(..))));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "no draft is left behind");
}
