//! An egui panel that shows, edits, steps and rewinds any [ecsgen](https://docs.rs/ecsgen) world.
//!
//! Keep an [`Inspector`] and call [`show`](Inspector::show) or [`window`](Inspector::window) once a frame, between two
//! steps. All that it does is also there without egui, in [`ecsgen_runtime::inspect`].
#![deny(unsafe_code)]

mod browser;
#[cfg(feature = "macroquad")]
mod overlay;
#[cfg(any(feature = "macroquad", all(test, feature = "egui-0-38")))]
mod routing;
mod versions;

use std::time::Duration;

use browser::Browser;
use ecsgen_runtime::inspect::{Difference, HistoryLimits, Inspectable, Work};
use ecsgen_runtime::{Entity, World};
#[cfg(feature = "egui-0-38")]
pub use egui;
#[cfg(all(feature = "egui-0-36", not(feature = "egui-0-38")))]
pub use egui_0_36 as egui;
#[cfg(feature = "macroquad")]
pub use overlay::Overlay;
pub use versions::{EguiContext, EguiUi};

#[cfg(not(any(feature = "egui-0-38", feature = "egui-0-36")))]
compile_error!("`ecsgen-inspector` needs the feature for your version of egui: `egui-0-38` or `egui-0-36`");

/// How many differences are listed.
const DIFFERENCES: usize = 100;

/// The state of the panel. It holds nothing of the world, which the game goes on owning and running.
pub struct Inspector<S: Inspectable> {
    /// How much history is kept if the schema has snapshots.
    limits: HistoryLimits,
    keeps_history: bool,
    clock: Option<fn() -> Duration>,
    tab: Tab,
    browser: Browser<S>,
    notice: Option<Notice>,
    /// What the last press of "Next system" ran.
    last_work: Option<Work<S>>,
    /// The systems that have been switched here. Going back in time leaves them so.
    switches: Vec<(S::System, bool)>,
    differences: Option<Vec<Difference<S>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tab {
    Entities,
    Tables,
    Resources,
    Systems,
    Events,
    Differences,
}

/// The answer to the last thing that was done.
enum Notice {
    Refusal(String),
    /// Who changed a value, and the step before which it had not been.
    Answer(String, Option<u64>),
}

impl<S: Inspectable> Default for Inspector<S> {
    fn default() -> Self {
        Self {
            limits: HistoryLimits::default(),
            keeps_history: true,
            clock: None,
            tab: Tab::Entities,
            browser: Browser::default(),
            notice: None,
            last_work: None,
            switches: Vec::new(),
            differences: None,
        }
    }
}

impl<S: Inspectable> Inspector<S> {
    /// Keeps this much history, in place of five seconds in 256 MiB. With `None` it starts with none.
    #[must_use]
    pub fn with_history(self, limits: Option<HistoryLimits>) -> Self {
        Self { limits: limits.unwrap_or_default(), keeps_history: limits.is_some(), ..self }
    }

    /// Times systems by this clock. A browser needs one, since std has none there.
    #[must_use]
    pub fn with_clock(self, clock: fn() -> Duration) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Has the world keep its history and its journal, unless it does. Drawing does so too; call this while the panel
    /// is hidden, so that it has the past to show when it opens.
    pub fn watch(&self, world: &mut World<S>) {
        if world.journal().is_none() {
            world.start_journal();
        }
        if self.keeps_history && world.history_bytes().is_none() {
            // The controls say so if the schema has no snapshots.
            _ = world.keep_history(self.limits);
        }
    }

    /// Draws the panel.
    pub fn show(&mut self, ui: &mut impl EguiUi, world: &mut World<S>) {
        self.watch(world);
        match self.clock {
            _ if world.profile().is_some() => {}
            Some(clock) => world.start_profiling_with(clock),
            None => world.start_profiling(),
        }
        ui.show_inspector(self, world);
    }

    /// Draws the panel in a window of its own.
    pub fn window(&mut self, context: &impl EguiContext, world: &mut World<S>) {
        context.open_inspector(self, world);
    }

    /// Shows this entity, such as one that the player has clicked.
    pub fn select(&mut self, entity: impl Into<Entity>) {
        self.tab = Tab::Entities;
        self.browser.select(entity.into());
    }

    /// The entity that is shown, which may have died.
    pub fn selected(&self) -> Option<Entity> {
        self.browser.selected()
    }

    /// Shows the first values in which two worlds differ.
    pub fn compare(&mut self, ours: &World<S>, theirs: &World<S>) {
        self.show_differences(ours.differences(theirs, DIFFERENCES));
    }

    /// Shows these differences, such as those of a replay.
    pub fn show_differences(&mut self, differences: Vec<Difference<S>>) {
        (self.tab, self.differences) = (Tab::Differences, Some(differences));
    }

    fn refuse(&mut self, why: impl std::fmt::Display) {
        self.notice = Some(Notice::Refusal(why.to_string()));
    }
}
