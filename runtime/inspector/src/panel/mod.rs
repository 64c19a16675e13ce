//! All that draws. It is compiled once for each version of egui, which its parent module names.

mod controls;
mod entity;
mod fields;
mod notice;
mod tabs;
mod values;
mod widgets;

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::{Context, Id, Key, Ui, Window, vec2};

use super::{CHECK_BOX, NUMBER_FIELD, Role, TEXT_FIELD, egui};
use crate::actions::Action;
use crate::moment::Moment;
use crate::versions::Sealed;
use crate::{EguiContext, EguiUi, Inspector};

/// One frame of an inspector. It cannot change the world, and notes [`Action`]s instead.
struct Panel<'a, S: Inspectable> {
    inspector: &'a mut Inspector<S>,
    world: &'a World<S>,
    now: Moment,
    /// The field that has been drawn with the keyboard, and keeps it.
    typing_in: Option<Id>,
}

impl<S: Inspectable> Panel<'_, S> {
    fn act(&mut self, action: Action<S>) {
        self.inspector.actions.push_back(action);
    }

    fn show(mut self, ui: &mut Ui) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.inspector.typing.cancel();
            self.inspector.selection.linking = None;
        }
        self.controls(ui);
        self.notice(ui);
        ui.separator();
        self.tabs(ui);

        if self.typing_in.is_none() || !self.inspector.actions.is_empty() {
            self.inspector.typing.finish();
            self.typing_in.into_iter().for_each(|id| ui.memory_mut(|memory| memory.surrender_focus(id)));
        }
    }
}

impl Sealed for Ui {}
impl Sealed for Context {}

impl EguiUi for Ui {
    fn show_inspector<S: Inspectable>(&mut self, inspector: &mut Inspector<S>, world: &World<S>) {
        let (seconds, changes) = (self.input(|input| input.time), inspector.changes);
        let now = Moment { seconds, step: world.time().step, is_paused: world.is_paused(), changes };
        Panel { inspector, world, now, typing_in: None }.show(self);
        // A host that draws only on input would not show what these do.
        if !inspector.actions.is_empty() || inspector.typing.has_finished() {
            self.ctx().request_repaint();
        }
    }
}

impl EguiContext for Context {
    fn open_inspector<S: Inspectable>(&self, inspector: &mut Inspector<S>, world: &mut World<S>) -> bool {
        let size = vec2(600.0, 480.0);
        let place = self.content_rect().right_top() + vec2(-size.x - 24.0, 12.0);
        let window = Window::new("Inspector").default_pos(place).default_size(size);
        window.show(self, |ui| inspector.show(ui, world)).is_some_and(|response| response.inner.is_some())
    }
}

impl EguiContext for Ui {
    fn open_inspector<S: Inspectable>(&self, inspector: &mut Inspector<S>, world: &mut World<S>) -> bool {
        self.ctx().open_inspector(inspector, world)
    }
}
