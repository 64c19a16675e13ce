//! A flock that ecsgen simulates and Bevy draws. A click scatters it, and F1 opens the inspector.
#![forbid(unsafe_code)]

mod inspect;
mod systems;

mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use bevy::camera::ScalingMode;
use bevy::color::palettes::css::{CRIMSON, ORANGE, SKY_BLUE};
use bevy::ecs::system::SystemParam;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use ecs::{Birds, Catch, Clap, Hawk, Position, Velocity};
use ecsgen_bevy::{BeforeSteps, EcsgenPlugin, Mirror, Outgoing};
use systems::SKY;

fn main() -> AppExit {
    let birds = Mirror::<Birds>::new(sprite)
        .blended(|position: &Position, to: &mut Transform| to.translation = position.extend(0.0))
        .changed(|velocity: &Velocity, to: &mut Transform| to.rotation = Quat::from_rotation_z(velocity.to_angle()));
    let window = Window { title: "Boids. Click: scatter them. F1: inspector".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((EcsgenPlugin::default().mirror(birds).outgoing::<Catch>(), inspect::plugin))
        .insert_non_send(ecs::World::default())
        .insert_resource(ClearColor(Color::srgb_u8(11, 28, 44)))
        .add_systems(Startup, add_camera)
        .add_systems(BeforeSteps, clap.run_if(input_just_pressed(MouseButton::Left)).run_if(not(inspect::is_open)))
        .add_systems(Update, (show_catches, fade))
        .run()
}

fn sprite(world: &ecs::World, bird: ecs::Entity) -> Sprite {
    match world.id::<Hawk>(bird) {
        Some(_) => Sprite::from_color(ORANGE, vec2(2.4, 0.8)),
        None => Sprite::from_color(SKY_BLUE, vec2(0.9, 0.25)),
    }
}

fn add_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: SKY.x * 1.15, min_height: SKY.y * 1.15 };
    let projection = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    commands.spawn((Camera2d, projection, Transform::from_translation(SKY.extend(0.0) / 2.0)));
}

#[derive(SystemParam)]
struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Pointer<'_, '_> {
    /// The place in the sky that the mouse is over.
    fn place(&self) -> Option<Vec2> {
        let (camera, transform) = *self.camera;
        camera.viewport_to_world_2d(transform, self.window.cursor_position()?).ok()
    }
}

fn clap(pointer: Pointer, mut world: NonSendMut<ecs::World>) {
    if let Some(place) = pointer.place() {
        world.send(Clap(place));
    }
}

/// A mark that only Bevy knows of.
#[derive(Component)]
struct Fading;

fn show_catches(mut catches: MessageReader<Outgoing<Catch>>, mut commands: Commands) {
    for catch in catches.read() {
        let sprite = Sprite::from_color(CRIMSON, Vec2::splat(1.5));
        commands.spawn((Fading, sprite, Transform::from_translation(catch.0.extend(-1.0))));
    }
}

fn fade(mut marks: Query<(Entity, &mut Sprite), With<Fading>>, time: Res<Time>, mut commands: Commands) {
    for (mark, mut sprite) in &mut marks {
        match sprite.color.alpha() - time.delta_secs() / 2.0 {
            ..=0.0 => commands.entity(mark).despawn(),
            alpha => sprite.color.set_alpha(alpha),
        }
    }
}
