//! The panel on egui 0.38.

#[path = "../panel/mod.rs"]
mod panel;

use ::egui;
use egui::Role;

const TEXT_FIELD: Role = Role::TextInput;
const NUMBER_FIELD: Role = Role::SpinButton;
const CHECK_BOX: Role = Role::CheckBox;
