//! An egui panel that shows, edits, steps and rewinds any [ecsgen](https://docs.rs/ecsgen) world.
//!
//! Keep an [`Inspector`] and call [`show`](Inspector::show) or [`window`](Inspector::window) once a frame, between two
//! steps. All that it does is also there without egui, in [`ecsgen_runtime::inspect`].
#![deny(unsafe_code)]

mod actions;
mod comparison;
mod draft;
mod drag;
mod moment;
#[cfg(feature = "macroquad")]
mod overlay;
#[cfg(any(feature = "macroquad", all(test, feature = "egui-0-38")))]
mod routing;
mod selection;
mod table;
mod text;
mod tree;
mod versions;

use std::collections::VecDeque;
use std::time::Duration;

use actions::Action;
use comparison::Comparison;
use draft::Typing;
use ecsgen_runtime::inspect::{Difference, EntityEdit, HistoryLimits, Identity, Inspectable, Work};
use ecsgen_runtime::{Entity, World};
#[cfg(feature = "egui-0-38")]
pub use egui;
#[cfg(all(feature = "egui-0-36", not(feature = "egui-0-38")))]
pub use egui_0_36 as egui;
use moment::Moment;
#[cfg(feature = "macroquad")]
pub use overlay::Overlay;
use selection::Selection;
use table::Table;
use tree::Tree;
pub use versions::{EguiContext, EguiUi};

#[cfg(not(any(feature = "egui-0-38", feature = "egui-0-36")))]
compile_error!("`ecsgen-inspector` needs the feature for your version of egui: `egui-0-38` or `egui-0-36`");

/// The state of the panel. It holds nothing of the world, which the game goes on owning and running.
pub struct Inspector<S: Inspectable> {
    /// How much history is kept if the schema has snapshots.
    limits: HistoryLimits,
    keeps_history: bool,
    clock: Option<fn() -> Duration>,
    /// The world of the last call.
    world: Option<Identity>,
    tab: Tab,
    table: Table<S>,
    tree: Tree<S>,
    selection: Selection<S>,
    typing: Typing<S>,
    actions: VecDeque<Action<S>>,
    /// How often the panel has edited or moved the world.
    changes: u64,
    /// The step in the middle of which the last edit was made.
    edited_step: Option<u64>,
    /// The host's last two calls, the latest last.
    calls: [HostCall; 2],
    notice: Option<Notice>,
    /// What the last press of "Next system" ran.
    last_work: Option<Work<S>>,
    /// The systems that have been switched here. Going back in time leaves them so.
    switches: Vec<(S::System, bool)>,
    /// The order of the Systems page, and when it was sorted.
    ranking: Option<(Vec<Work<S>>, Moment)>,
    comparison: Option<Comparison<S>>,
}

#[derive(Clone, Copy, PartialEq)]
enum HostCall {
    Watch,
    Show,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tab {
    Entities,
    Tree,
    Tables,
    Resources,
    Systems,
    Events,
    Differences,
}

/// The answer to the last thing that was done.
enum Notice {
    Refusal {
        why: String,
        is_of_typing: bool,
    },
    /// Who changed a value, and the step before which it had not been.
    Answer(String, Option<u64>),
    /// An edit at `step` has dropped the later steps of the history.
    Dropped {
        step: u64,
        last: u64,
    },
}

impl<S: Inspectable> Default for Inspector<S> {
    fn default() -> Self {
        Self {
            limits: HistoryLimits::default(),
            keeps_history: true,
            clock: None,
            world: None,
            tab: Tab::Entities,
            table: Table::default(),
            tree: Tree::of_first_relation(),
            selection: Selection::default(),
            typing: Typing::default(),
            actions: VecDeque::new(),
            changes: 0,
            edited_step: None,
            calls: [HostCall::Show; 2],
            notice: None,
            last_work: None,
            switches: Vec::new(),
            ranking: None,
            comparison: None,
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

    /// Call this in place of drawing while the panel is hidden. It has the world keep its history and its journal, so
    /// that there is a past to show, and makes the edit that was being typed when the panel was hidden.
    pub fn watch(&mut self, world: &mut World<S>) {
        self.attach(world);
        // A host that also calls this in the frames that it draws has not hidden the panel.
        if self.calls != [HostCall::Watch, HostCall::Show] {
            self.typing.finish();
            self.run_actions(world);
        }
        self.calls = [self.calls[1], HostCall::Watch];
    }

    /// Has the world keep its records, and forgets what was known of any other world.
    fn attach(&mut self, world: &mut World<S>) {
        let identity = world.identity(None);
        if self.world.replace(identity).is_some_and(|last| last != identity) {
            (self.edited_step, self.last_work, self.notice, self.selection.linking) = (None, None, None, None);
            self.switches.clear();
            self.actions.clear();
            self.changes += 1;
        }
        if world.journal().is_none() {
            world.start_journal();
        }
        if self.keeps_history && !world.is_client() && world.history_bytes().is_none() {
            // The controls say so if the schema has no snapshots.
            _ = world.keep_history(self.limits);
        }
    }

    /// Draws the panel, and then does to the world what the user has asked for.
    pub fn show(&mut self, ui: &mut impl EguiUi, world: &mut World<S>) {
        self.attach(world);
        self.calls = [self.calls[1], HostCall::Show];
        match self.clock {
            _ if world.profile().is_some() => {}
            Some(clock) => world.start_profiling_with(clock),
            None => world.start_profiling(),
        }
        ui.show_inspector(self, world);
        self.run_actions(world);
    }

    /// Draws the panel in a window of its own.
    pub fn window(&mut self, context: &impl EguiContext, world: &mut World<S>) {
        if !context.open_inspector(self, world) {
            self.watch(world);
        }
    }

    /// Shows this entity, such as one that the player has clicked. If the user has pressed **Pick** beside a relation,
    /// the entity becomes a target of the selected one instead.
    pub fn select(&mut self, entity: impl Into<Entity>) {
        match self.selection.linking.take().zip(self.selected()) {
            Some((relation, source)) => {
                self.actions.push_back(Action::EditEntity(EntityEdit::Link(source, relation, entity.into())));
            }
            None => self.selection.select(entity.into()),
        }
        if self.tab != Tab::Tree {
            self.tab = Tab::Entities;
        }
    }

    /// The entity that is shown, for the game to mark. It may have died.
    pub fn selected(&self) -> Option<Entity> {
        self.selection.entity()
    }

    /// Shows the first values in which two worlds differ, under the steps that they stand at.
    pub fn compare(&mut self, ours: &World<S>, theirs: &World<S>) {
        (self.tab, self.comparison) = (Tab::Differences, Some(Comparison::of(ours, theirs)));
    }

    /// Shows these differences, such as those of a replay.
    pub fn show_differences(&mut self, differences: Vec<Difference<S>>) {
        let comparison =
            Comparison { headings: ["Ours".into(), "Theirs".into()], differences: Ok(differences), made: None };
        (self.tab, self.comparison) = (Tab::Differences, Some(comparison));
    }
}
