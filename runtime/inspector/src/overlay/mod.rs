//! The inspector over a macroquad game.
//!
//! The `egui-macroquad` crate needs an older egui, and brings dozens of crates with it in order to open
//! links. This needs only input and textured triangles.

mod input;
mod output;
mod paint;

use std::sync::Once;
use std::time::Duration;

use ecsgen_runtime::inspect::Inspectable;
use ecsgen_runtime::{Entity, World};
use macroquad::color::{BLACK, YELLOW};
use macroquad::input::{KeyCode, MouseButton, clear_input_queue, is_key_pressed, is_mouse_button_pressed};
use macroquad::math::Circle;
use macroquad::shapes::draw_poly_lines;

use crate::Inspector;
use crate::routing::Router;

/// The space between an entity and the ring that marks it, in points.
const RING_GAP: f32 = 4.0;

/// An [`Inspector`] that opens and closes on F1. Make it inside macroquad's main function.
pub struct Overlay<S: Inspectable> {
    /// The panel.
    pub inspector: Inspector<S>,
    /// Whether it is shown.
    pub is_open: bool,
    was_open: bool,
    router: Router,
    input: input::Input,
    output: output::Output,
    painter: paint::Painter,
}

impl<S: Inspectable> Default for Overlay<S> {
    fn default() -> Self {
        Self::new(Inspector::default())
    }
}

impl<S: Inspectable> Overlay<S> {
    /// A closed one. In a page, it also has the messages of panics logged.
    pub fn new(mut inspector: Inspector<S>) -> Self {
        if cfg!(target_family = "wasm") {
            // This is as fine as the page makes its import `now`.
            inspector.clock.get_or_insert(|| Duration::from_secs_f64(macroquad::miniquad::date::now()));
            log_panics();
        }
        let router = Router::default();
        // The panel's points must stay those of the game, in which clicks come.
        router.context.options_mut(|options| options.zoom_with_keyboard = false);
        let (input, output, painter) = (input::Input::new(), <_>::default(), <_>::default());
        Self { inspector, is_open: false, was_open: false, router, input, output, painter }
    }

    /// Call this first in each frame. The clicks and key presses that the panel takes are then hidden from the game.
    /// macroquad cannot hide the rest: see [`has_pointer`](Self::has_pointer) and [`has_keyboard`](Self::has_keyboard).
    pub fn update(&mut self, world: &mut World<S>) {
        self.is_open ^= is_key_pressed(KeyCode::F1);
        let was_open = std::mem::replace(&mut self.was_open, self.is_open);
        let mut input = self.input.take();
        if self.is_open {
            input::read_clipboard(&mut input);
        }
        let panel = |context: &egui::Context| self.inspector.window(context, world);
        let output = match (was_open, self.is_open) {
            (_, true) => self.router.run(input, panel),
            (true, false) => {
                clear_input_queue();
                self.router.close(input, panel)
            }
            (false, false) => return self.inspector.watch(world),
        };
        let is_pressed = [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Unknown]
            .into_iter()
            .any(is_mouse_button_pressed);
        if is_pressed && self.has_pointer() || self.has_keyboard() {
            clear_input_queue();
        }
        self.output.apply(&output.platform_output);
        self.painter.prepare(&self.router.context, output);
    }

    /// Whether the keys are the panel's, as while the player types there. Test it before `is_key_down` and
    /// `is_key_released`.
    pub fn has_keyboard(&self) -> bool {
        self.is_open && self.router.has_keyboard
    }

    /// Whether the mouse is the panel's: it is over the panel, or in a click or a drag that the panel took. Test it
    /// before `mouse_wheel`, `is_mouse_button_down`, `is_mouse_button_released` and `touches`.
    pub fn has_pointer(&self) -> bool {
        self.is_open && self.router.has_pointer
    }

    /// While the panel is open, selects the entity that the player clicks, and hides that click from the game. Call it
    /// right after [`update`](Self::update).
    ///
    /// `place` tells where an entity is drawn, in the coordinates of `mouse_position`. It is called only on a click.
    pub fn pick(&mut self, world: &World<S>, place: impl Fn(&World<S>, Entity) -> Option<Circle>) {
        let disc = |entity| place(world, entity).map(|it| (entity, egui::pos2(it.x, it.y), it.r));
        if let Some(entity) = self.router.pick(world.entities().filter_map(disc)) {
            self.inspector.select(entity);
            clear_input_queue();
        }
    }

    /// While the panel is open, draws a ring around the selected entity. Call it after the game has drawn, with the
    /// `place` of [`pick`](Self::pick).
    pub fn mark(&self, world: &World<S>, place: impl Fn(&World<S>, Entity) -> Option<Circle>) {
        let selected = self.inspector.selected().filter(|&entity| self.is_open && world.contains(entity));
        let Some(Circle { x, y, r }) = selected.and_then(|entity| place(world, entity)) else { return };
        paint::on_screen(|| {
            // The dark rim shows it on a bright picture.
            draw_poly_lines(x, y, 48, r + RING_GAP - 1.0, 0.0, 5.0, BLACK);
            draw_poly_lines(x, y, 48, r + RING_GAP, 0.0, 3.0, YELLOW);
        });
    }

    /// Call this last in each frame. It draws with the default camera.
    pub fn draw(&self) {
        if self.is_open {
            paint::on_screen(|| self.painter.draw());
        }
    }
}

/// miniquad's own hook logs only where a panic was.
fn log_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            macroquad::logging::error!("{}", panic.to_string().replace('\0', ""));
            earlier(panic);
        }));
    });
}
