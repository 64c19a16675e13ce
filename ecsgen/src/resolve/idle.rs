//! Warnings of systems that are valid, but are never called or not when they seem to be.

use super::Resolver;
use super::systems::Draft;
use crate::model::{Condition, Coverage, Filter, Query, StageRun, SystemKind, Trigger};
use crate::parse::keys::{RUN_IF, placing, system};

impl Resolver<'_> {
    pub(super) fn warn_if_idle(&mut self, draft: &Draft) {
        if self.is_in_module(draft.word.span) {
            return;
        }
        let (name, table, features) = (draft.word, draft.table, self.model.world.features);
        if let SystemKind::Observer(Trigger::Move, query) = &draft.system.kind
            && let Some(on) = table.word(system::ON)
            && let Some(fault) = self.fault_of_move_observer(query)
        {
            self.diagnostics.warning(on.span, format!("`{name}` {fault}")).help(
                "a move observer is called when an entity comes to match it: name the state that it enters under \
                 `with`, the one that it leaves under `without`, or the archetype that it is converted to",
            );
        }
        if draft.system.stage.is_some_and(|id| self.model.stages[id].run == StageRun::Load)
            && !(features.snapshot || features.save)
        {
            let span = table.word(placing::STAGE).unwrap_or(name).span;
            self.diagnostics
                .warning(span, format!("`{name}` is in a load stage, but this world is never loaded or restored"))
                .help("add \"save\" or \"snapshot\" to `features` under `[world]`");
        }
        for (condition, word) in draft.system.run_if.iter().zip(table.words(RUN_IF)) {
            if let &Condition { variant: Some((id, _)), negated: true, .. } = condition
                && self.model.enums[id].variants.len() == 1
            {
                let owner = &self.model.enums[id].header.name;
                self.diagnostics.warning(word.span, format!("`{name}` can never run: `{owner}` has no other variant"));
            }
        }
    }

    fn fault_of_move_observer(&self, query: &Query) -> Option<&'static str> {
        let model = &self.model;
        let has_filters = !(query.with.is_empty() && query.without.is_empty() && query.any.is_empty());
        let has_states = |&table| !model.archetypes[model.tables[table].archetype].partitions.is_empty();
        if query.tables.is_empty() {
            // That has a warning of its own.
            None
        } else if !self.can_come_to_match(query) {
            Some("can never be called: no move or conversion makes an entity match it that did not before")
        } else if !has_filters && query.tables.iter().any(has_states) {
            Some("names no state, so only a conversion calls it and no move does")
        } else {
            None
        }
    }

    /// A conversion can lead from any table to any other, add and drop components, and drop pairs but not add them.
    fn can_come_to_match(&self, query: &Query) -> bool {
        let model = &self.model;
        let everywhere = |filter, coverage| model.tables.ids().all(|table| model.coverage(filter, table) == coverage);
        let is_pair = |filter| matches!(filter, Filter::Source(_) | Filter::Target(_));
        let can_be_gained = |filter| !is_pair(filter) && !everywhere(filter, Coverage::All);
        let can_be_lost =
            |filter| !(everywhere(filter, Coverage::None) || (is_pair(filter) && everywhere(filter, Coverage::Some)));
        let any_always_holds =
            model.tables.ids().all(|table| query.any.iter().any(|&it| model.coverage(it, table) == Coverage::All));
        let terms = query.terms.iter().filter(|term| !term.maybe).map(|term| Filter::Component(term.component));
        terms.chain(query.with.iter().copied()).any(can_be_gained)
            || query.without.iter().copied().any(can_be_lost)
            || (!any_always_holds && query.any.iter().copied().any(can_be_gained))
    }
}
