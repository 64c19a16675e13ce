//! The panel on egui 0.36.

#[path = "../panel/mod.rs"]
mod panel;

use egui::WidgetType as Role;
use egui_0_36 as egui;

const TEXT_FIELD: Role = Role::TextEdit;
const NUMBER_FIELD: Role = Role::DragValue;
const CHECK_BOX: Role = Role::Checkbox;
