//! The inspector, on F1. While it is open, a click selects the nearest bird.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_egui::input::egui_wants_any_pointer_input;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use ecsgen_inspector::Inspector;

use crate::Pointer;
use crate::ecs::{self, Position};

/// How far from a bird a click still selects it.
const REACH: f32 = 3.0;

#[derive(Default)]
pub struct Panel {
    inspector: Inspector<ecs::Schema>,
    is_open: bool,
}

/// The square behind the selected bird.
#[derive(Component)]
struct Mark;

pub fn plugin(app: &mut App) {
    let picks = input_just_pressed(MouseButton::Left).and_then(is_open).and_then(not(egui_wants_any_pointer_input));
    app.add_plugins(EguiPlugin::default())
        .init_non_send::<Panel>()
        .add_systems(Update, (toggle.run_if(input_just_pressed(KeyCode::F1)), pick.run_if(picks), move_mark).chain())
        .add_systems(EguiPrimaryContextPass, draw);
    app.world_mut().spawn((Mark, Sprite::from_color(Color::srgba(1.0, 1.0, 0.0, 0.4), Vec2::splat(3.0))));
}

pub fn is_open(panel: NonSend<Panel>) -> bool {
    panel.is_open
}

fn toggle(mut panel: NonSendMut<Panel>) {
    panel.is_open = !panel.is_open;
}

fn draw(mut contexts: EguiContexts, mut panel: NonSendMut<Panel>, mut world: NonSendMut<ecs::World>) -> Result {
    match panel.is_open {
        true => panel.inspector.window(contexts.ctx_mut()?, &mut world),
        false => panel.inspector.watch(&mut world),
    }
    Ok(())
}

fn pick(pointer: Pointer, world: NonSend<ecs::World>, mut panel: NonSendMut<Panel>) {
    let Some(place) = pointer.place() else { return };
    let distances = world.each::<Position>().map(|(bird, position)| (position.distance(place), bird));
    if let Some((..REACH, bird)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
        panel.inspector.select(bird);
    }
}

fn move_mark(
    mark: Single<(&mut Transform, &mut Visibility), With<Mark>>,
    world: NonSend<ecs::World>,
    panel: NonSend<Panel>,
) {
    let (mut transform, mut visibility) = mark.into_inner();
    let place = panel.inspector.selected().filter(|_| panel.is_open).and_then(|bird| world.blended::<Position>(bird));
    *visibility = if place.is_some() { Visibility::Visible } else { Visibility::Hidden };
    transform.translation = place.unwrap_or_default().extend(-1.0);
}
