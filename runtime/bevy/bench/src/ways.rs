//! The plugin, and what a game would write without it. Only the plugin's world pays for the feed of changes.

use bevy_app::{App, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashSet;
use bevy_transform::components::Transform;
use ecsgen_bevy::{EcsgenPlugin, Mirror, MirrorOf};

use crate::{fed, plain};

/// Sets up an app whose world has one moving entity in this many.
type SetUp = fn(&mut App, usize);

pub const ALL: [(&str, SetUp); 4] = [
    ("steps alone", steps_alone),
    ("plugin", plugin),
    ("by hand", by_hand),
    ("by hand, without spawns", by_hand_without_spawns),
];

fn steps_alone(app: &mut App, every: usize) {
    app.insert_non_send(plain::world(every)).add_plugins(EcsgenPlugin::<plain::Schema>::default());
}

fn plugin(app: &mut App, every: usize) {
    let mirror = Mirror::<fed::Drawn>::new(|_, _| Transform::IDENTITY)
        .blended(|at: &fed::Position, to: &mut Transform| (to.translation.x, to.translation.y) = (at.x, at.y));
    app.insert_non_send(fed::world(every)).add_plugins(EcsgenPlugin::default().mirror(mirror));
}

fn by_hand(app: &mut App, every: usize) {
    steps_alone(app, every);
    app.init_resource::<Known>().add_systems(Update, (spawn_new, place_or_despawn).chain());
}

/// This would do for a game in which nothing ever appears.
fn by_hand_without_spawns(app: &mut App, every: usize) {
    steps_alone(app, every);
    app.init_resource::<Known>().add_systems(Startup, spawn_new).add_systems(Update, place_or_despawn);
}

#[derive(Resource, Default)]
struct Known(HashSet<plain::Entity>);

fn spawn_new(world: NonSend<plain::World>, mut known: ResMut<Known>, mut commands: Commands) {
    for entity in world.entities() {
        if known.0.insert(entity) {
            commands.spawn((MirrorOf(entity), Transform::IDENTITY));
        }
    }
}

fn place_or_despawn(
    world: NonSend<plain::World>,
    mut known: ResMut<Known>,
    mut mirrors: Query<(Entity, &MirrorOf, &mut Transform)>,
    mut commands: Commands,
) {
    for (mirror, &MirrorOf(entity), mut to) in &mut mirrors {
        match world.blended::<plain::Position>(entity) {
            Some(at) => (to.translation.x, to.translation.y) = (at.x, at.y),
            None => {
                known.0.remove(&entity);
                commands.entity(mirror).despawn();
            }
        }
    }
}
