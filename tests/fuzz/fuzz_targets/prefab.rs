//! Any bytes, read as a prefab, give a holder or an error that names the file. As a level, they load whole or not at
//! all.
#![no_main]

use ecsgen_fuzz::ecs::{Holder, Reason, World};
use ecsgen_runtime::LevelFile;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    for file in ["wolf.toml", "wolf.json"] {
        let mut world = World::default();
        let added = LevelFile::parse(file, bytes).and_then(|level| world.add_level(&level));
        assert_eq!(world.len(), added.map_or(0, |added| added.all().len()));
        if !world.is_empty() {
            ecsgen_fuzz::exercise(world);
        }
        match Holder::parse(file, bytes) {
            Ok(holder) => {
                let mut world = World::default();
                let added = world.add(holder, Reason::Loaded).is_ok();
                assert_eq!(world.len(), usize::from(added));
                ecsgen_fuzz::exercise(world);
            }
            Err(error) => assert!(error.to_string().contains(file)),
        }
    }
});
