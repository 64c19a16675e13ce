//! Any bytes, read as a prefab, give a holder or an error that names the file.
#![no_main]

use ecsgen_fuzz::ecs::{Holder, Reason, World};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    for file in ["wolf.toml", "wolf.json"] {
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
