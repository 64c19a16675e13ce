//! The code around each system's function, as plain values for `emit/system` to print.
//!
//! An [`Outline`] comes first: what the function is given, and which of its tables can have a vector loop. The layouts
//! follow from all the outlines. With those, each class of tables gets a [`Kernel`].

mod classes;
mod inputs;
mod kernel;
mod kernels;
mod leads;
mod obstacles;
mod searches;
mod selection;
mod sharing;

use classes::Class;
pub use inputs::{Input, Side, Subject};
pub use kernel::*;
pub use kernels::FETCHED_ROWS;
#[cfg(test)]
pub use obstacles::Obstacle;
pub use searches::{Mirror, Near, TargetList};
pub use selection::{Order, Selection};
use sharing::Sharing;

use super::{Borrows, Layout, Tracking};
use crate::collections::Set;
use crate::model::{ComponentId, InputId, KernelId, List, Model, System, TableSet};

/// What is known of a system before the layouts are.
pub struct Outline<'m> {
    model: &'m Model,
    system: &'m System,
    loans: Borrows,
    sides: Vec<Side<'m>>,
    inputs: List<InputId, Input<'m>>,
    sharing: Sharing,
    classes: Vec<Class>,
}

impl<'m> Outline<'m> {
    pub fn new(model: &'m Model, tracking: &Tracking, system: &'m System) -> Self {
        let loans = system.loans(model);
        let mut outline = Self {
            model,
            system,
            sides: system.own_queries().map(|query| Side::new(model, system, query)).collect(),
            inputs: inputs::inputs(model, tracking, system, &loans),
            sharing: Sharing::new(model, system),
            loans,
            classes: Vec::new(),
        };
        outline.classes = outline.classify();
        outline
    }

    /// The classes whose loops take the component from the columns of a run.
    pub(super) fn slicing(&self, id: ComponentId) -> impl Iterator<Item = &Class> {
        let input = self.own_input(0, id);
        self.classes
            .iter()
            .filter(move |class| input.is_some_and(|input| class.routes[input] == classes::Route::Sliced))
    }

    fn own_input(&self, side: usize, id: ComponentId) -> Option<InputId> {
        self.inputs.iter().find(|(_, input)| input.side == side && input.component() == Some(id)).map(|(id, _)| id)
    }
}

/// A system's `run`.
pub struct Runner<'m> {
    /// Its parameters.
    pub loans: Borrows,
    /// Its rows; for a pair system, the source and then the target.
    pub sides: Vec<Side<'m>>,
    /// The fields of those, and the payload.
    pub inputs: List<InputId, Input<'m>>,
    /// Whether its rows have `despawn` and `move_to`.
    pub takes_requests: bool,
    /// Components that more than one of its sides and queries name, and at least one writes.
    pub shared: Set<ComponentId>,
    pub selection: Selection,
    /// Whether the selected rows are tested ahead of the loop too.
    pub tests_ahead: bool,
    /// For `order = "targets-first"`.
    pub order: Option<Order>,
    /// Whether its watches select single pairs, rather than sources.
    pub selects_pairs: bool,
    /// For a pair system without a relation.
    pub targets: Option<TargetList<'m>>,
    /// Empty if it is called once.
    pub kernels: List<KernelId, Kernel>,
    /// Its tables in order, cut wherever the next has another kernel.
    pub turns: Vec<(KernelId, TableSet)>,
}

impl<'m> Runner<'m> {
    pub fn new(outline: Outline<'m>, layouts: &List<ComponentId, Layout>) -> Self {
        let kernels: List<KernelId, _> = outline.classes.iter().map(|class| outline.kernel(class, layouts)).collect();
        let mut turns = Vec::<(KernelId, TableSet)>::new();
        for &table in outline.sides.iter().take(1).flat_map(|side| &side.query.tables) {
            let Some(id) = kernels.ids().find(|&id| kernels[id].tables.contains(&table)) else { continue };
            match turns.last_mut() {
                Some((last, tables)) if *last == id => _ = tables.insert(table),
                _ => turns.push((id, [table].into())),
            }
        }
        Self {
            takes_requests: outline.takes_requests(),
            selection: outline.selection(),
            tests_ahead: outline.tests_ahead(),
            order: outline.order(),
            selects_pairs: outline.selects_pairs(),
            targets: outline.target_list(),
            kernels,
            turns,
            loans: outline.loans,
            sides: outline.sides,
            inputs: outline.inputs,
            shared: outline.sharing.shared,
        }
    }

    /// The tables of the kernels that take their rows from the selection.
    pub fn selected_tables(&self) -> TableSet {
        let is_selected = |kernel: &&Kernel| matches!(kernel.walk, Walk::Runs { is_selected: true, .. });
        self.kernels.values().filter(is_selected).flat_map(|kernel| kernel.tables.iter().copied()).collect()
    }

    /// Groups of optional components. The world lists the holders of the rarest in each, before the system runs.
    pub fn listed(&self, model: &Model) -> Vec<Vec<ComponentId>> {
        let mut groups = Vec::new();
        for kernel in self.kernels.values() {
            let own = kernel.fetches.iter().filter(|fetch| fetch.whose == Whose::Row);
            let fetched = own.filter_map(|fetch| self.inputs[fetch.input].component());
            let is_optional = |&id: &ComponentId| !kernel.tables.is_disjoint(&model.components[id].optional_in);
            let fetched = fetched.filter(is_optional).map(|id| vec![id]);
            match &kernel.walk {
                Walk::Holders(components) => groups.push(components.clone()),
                // A list would cost more than a few selected rows do.
                Walk::Runs { is_selected: true, .. } => {}
                _ => groups.extend(fetched.filter(|group| !groups.contains(group)).collect::<Vec<_>>()),
            }
        }
        groups
    }

    /// Whether one of its loops is built to vectorise.
    pub fn is_vectorized(&self) -> bool {
        self.kernels.values().any(|kernel| kernel.obstacle.is_none())
    }

    /// Whether a call that is not inlined would be much of what one of its rows costs.
    #[cfg(feature = "cli")]
    pub fn gains_from_inlining(&self) -> bool {
        self.kernels.values().any(|kernel| matches!(kernel.obstacle, None | Some(obstacles::Obstacle::Scattered)))
    }

    /// A clause for the user, if it has loops and none is built to vectorise.
    pub fn why_scalar(&self, model: &Model) -> Option<String> {
        self.kernels.values().next().filter(|_| !self.is_vectorized())?.why_scalar(model)
    }

    /// Whether some of its rows are split among threads.
    pub fn is_threaded(&self) -> bool {
        self.kernels.values().any(|kernel| kernel.dispatch.granule.is_some())
    }

    /// The data of a flag's states that its chunks have.
    pub fn stretches(&self) -> &[ComponentId] {
        match self.kernels.values().next().map(|kernel| &kernel.walk) {
            Some(Walk::Runs { stretches, .. }) => stretches,
            _ => &[],
        }
    }

    /// Whether the world keeps the row of each source's target for it.
    pub fn keeps_target_rows(&self) -> bool {
        self.kernels.values().any(|kernel| matches!(kernel.visits, Visits::Target { is_kept: true, .. }))
    }
}
