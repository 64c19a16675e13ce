//! All that draws. It is compiled once for each version of egui, which its parent module names.

mod controls;
mod tabs;
mod values;
mod widgets;

use std::ops::{Deref, DerefMut};

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::{Context, Ui, Window, vec2};

use super::{CHECK_BOX, NUMBER_FIELD, Role, TEXT_FIELD, egui};
use crate::versions::Sealed;
use crate::{EguiContext, EguiUi, Inspector};

/// An inspector as this version of egui draws it.
struct Panel<'a, S: Inspectable>(&'a mut Inspector<S>);

impl<S: Inspectable> Deref for Panel<'_, S> {
    type Target = Inspector<S>;

    fn deref(&self) -> &Inspector<S> {
        self.0
    }
}

impl<S: Inspectable> DerefMut for Panel<'_, S> {
    fn deref_mut(&mut self) -> &mut Inspector<S> {
        self.0
    }
}

impl Sealed for Ui {}
impl Sealed for Context {}

impl EguiUi for Ui {
    fn show_inspector<S: Inspectable>(&mut self, inspector: &mut Inspector<S>, world: &mut World<S>) {
        let mut panel = Panel(inspector);
        panel.controls(self, world);
        self.separator();
        panel.tabs(self, world);
    }
}

impl EguiContext for Context {
    fn open_inspector<S: Inspectable>(&self, inspector: &mut Inspector<S>, world: &mut World<S>) {
        let size = vec2(540.0, 480.0);
        let place = self.content_rect().right_top() + vec2(-size.x - 24.0, 12.0);
        Window::new("Inspector").default_pos(place).default_size(size).show(self, |ui| inspector.show(ui, world));
    }
}

impl EguiContext for Ui {
    fn open_inspector<S: Inspectable>(&self, inspector: &mut Inspector<S>, world: &mut World<S>) {
        self.ctx().open_inspector(inspector, world);
    }
}
