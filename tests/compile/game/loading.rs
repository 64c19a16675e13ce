//! Writes the fullest saves that a schema allows, and tells what another schema makes of them.

use ecsgen_runtime::{LoadError, LoadOptions, Saves, World};

use crate::dice::Dice;
use crate::twins::{Calls, populate};

/// Saves with extreme numbers, every state and variant, crowded links, cycles, orphans and unread events. A world has
/// one value of each resource, so it takes several. `calls.input` must set every resource and send every event.
pub fn saves<S: Saves<Resources: Default>>(calls: &Calls<S>) -> Vec<Vec<u8>> {
    let save = |seed| {
        let mut world = World::<S>::default();
        let mut dice = Dice::new(seed);
        dice.is_extreme = true;
        populate(&mut world, &mut dice, 24, calls);
        let entities = Vec::from_iter(world.entities());
        for _ in 0..150 {
            dice.other = entities[dice.below(entities.len())];
            let entity = entities[dice.below(entities.len())];
            (calls.edit)(&mut world, &mut dice, entity);
        }
        // These have had one edit, and so lack some of their optional components.
        populate(&mut world, &mut dice, 40, calls);
        if seed % 4 < 2 {
            entities.iter().step_by(6).for_each(|&entity| _ = world.despawn(entity));
        }
        (calls.input)(&mut world, &mut dice);
        if seed % 2 == 0 { world.save() } else { world.save_json().map(Into::into) }.unwrap()
    };
    (0..16).map(save).collect()
}

/// Prints a line for each thing that befalls a save: the case, the word that `ecsgen diff` has for it, and the detail.
pub fn report<S: Saves<Resources: Default>>(case: &str, saves: &[Vec<u8>]) {
    for save in saves {
        let opens = World::<S>::default().load(save).is_ok();
        match World::<S>::default().load_with(save, LoadOptions::new().allow_dropping()) {
            Ok(report) => {
                assert_eq!(opens, report.dropped.is_empty(), "{case}: {report}");
                println!("{case} opened");
                report.dropped.iter().for_each(|item| println!("{case} dropped {item}"));
                report.defaulted.iter().for_each(|item| println!("{case} defaulted {item}"));
            }
            Err(error @ LoadError::Incompatible { .. }) if !opens => println!("{case} refused {error}"),
            Err(error) => panic!("{case}: {error}"),
        }
    }
}
