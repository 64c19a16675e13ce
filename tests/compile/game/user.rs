//! The user's side of every random game.

use ecsgen_runtime::{Entity, FindsHandles, HandleMap, Holder, Kind, MapHandles, Reason, Schema, Threading, World};
use serde::{Deserialize, Serialize};

/// Has none of the standard traits.
pub struct Bare(pub Box<u8>);

#[derive(Clone, Default, Hash, Deserialize, Serialize)]
pub struct Full(pub Vec<u8>);

impl MapHandles for Bare {
    fn map_handles(&mut self, _: &mut HandleMap<'_>) {}
}

impl MapHandles for Full {
    fn map_handles(&mut self, _: &mut HandleMap<'_>) {}
}

/// The schema describes its fields.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: f32,
    pub to: u16,
}

/// Entities of each archetype that has defaults, with a mix of optional components.
pub fn populate<S: Schema>(world: &mut World<S>) -> Vec<Entity> {
    world.set_threading(Threading::Always);
    let archetypes = S::Archetype::ALL.iter().cycle().take(24);
    let entities = Vec::from_iter(archetypes.flat_map(|&kind| world.add(Holder::of(kind), Reason::Spawned)));
    for (&to, &from) in entities.iter().zip(entities.iter().skip(1)).step_by(2) {
        for value in Vec::from_iter(world.components_of(from).flat_map(|kind| world.value(from, kind))) {
            _ = world.insert_value(to, value);
        }
    }
    entities
}

pub fn run<S: FindsHandles>(world: &mut World<S>, entities: &[Entity]) {
    _ = world.clone_batch(entities.iter().copied());
    for &entity in entities.iter().step_by(5) {
        world.update(std::time::Duration::from_millis(40));
        S::Stage::ALL.iter().for_each(|&stage| world.run_stage(stage));
        assert!(!world.dump(entity).to_string().is_empty());
        _ = world.despawn(entity);
    }
    world.tick();
    assert_eq!(world.entities().count(), world.len());
}
