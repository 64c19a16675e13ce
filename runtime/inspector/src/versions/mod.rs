//! The versions of egui. Each compiles `panel` for itself, so one program can have several.
#![allow(clippy::duplicate_mod)]

#[cfg(feature = "egui-0-36")]
mod egui_0_36;
#[cfg(feature = "egui-0-38")]
mod egui_0_38;

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;

use crate::Inspector;

/// The `Ui` of any version of egui whose feature is on.
#[diagnostic::on_unimplemented(
    note = "turn on the feature of `ecsgen-inspector` for your egui: `egui-0-38` or `egui-0-36`"
)]
pub trait EguiUi: Sealed {
    #[doc(hidden)]
    fn show_inspector<S: Inspectable>(&mut self, inspector: &mut Inspector<S>, world: &World<S>);
}

/// The `Context`, or a `Ui`, of any version of egui whose feature is on.
#[diagnostic::on_unimplemented(
    note = "turn on the feature of `ecsgen-inspector` for your egui: `egui-0-38` or `egui-0-36`"
)]
pub trait EguiContext: Sealed {
    /// Returns whether the panel was drawn, which in a collapsed window it is not.
    #[doc(hidden)]
    fn open_inspector<S: Inspectable>(&self, inspector: &mut Inspector<S>, world: &mut World<S>) -> bool;
}

pub trait Sealed {}
