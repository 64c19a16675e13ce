//! Warnings of the ways by which a restore or a load can change the future of a deterministic world.
//!
//! A simulation that names `transient` state is an error, in `determinism`. These ways are indirect, or harmless in
//! some games.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::systems::Draft;
use crate::collections::Set;
use crate::model::{Access, OnDespawn, Persistence, Run, SystemKind};
use crate::parse::Word;
use crate::parse::keys::{self, relation};
use crate::source::Span;

/// A warning in the making.
struct Leak {
    span: Span,
    message: String,
    help: &'static str,
}

/// What the systems so far may have written since a restore.
#[derive(Default)]
struct Rebuilt {
    items: Set<Symbol>,
    everything: bool,
}

impl Rebuilt {
    fn add(&mut self, draft: &Draft, uses: Vec<Use>) {
        self.everything |= matches!(draft.system.kind, SystemKind::Exclusive);
        self.items.extend(uses.iter().filter(|used| used.access == Access::Write).map(|used| used.symbol));
    }
}

impl<'a> Resolver<'a> {
    /// `drafts` are in running order.
    pub(super) fn warn_of_unsaved_state(&mut self, drafts: Vec<&Draft<'a>>) {
        let Some(setting) = self.schema.world().enabled(keys::world::DETERMINISTIC) else { return };
        // A system with an error may seem to do less than it does.
        if self.diagnostics.error_count() > 0 {
            return;
        }
        let mut leaks = self.leaks_of_relations();
        if self.model.world.features.snapshot || self.model.world.features.save {
            let (loaders, simulation): (Vec<&Draft>, Vec<&Draft>) = drafts
                .into_iter()
                .filter(|draft| self.run_of(draft) != Some(Run::Frame))
                .partition(|draft| self.run_of(draft) == Some(Run::Load));
            leaks.extend(loaders.iter().filter_map(|loader| self.leak_of_loader(loader, &simulation)));
            leaks.extend(self.leaks_of_derived_state(&loaders, &simulation));
        }
        for Leak { span, message, help } in leaks {
            self.diagnostics.warning(span, message).related(setting, "the world is deterministic").help(help);
        }
    }

    fn run_of(&self, draft: &Draft) -> Option<Run> {
        draft.system.stage.map(|id| self.model.stages[id].run)
    }

    fn leaks_of_relations(&self) -> Vec<Leak> {
        let mut leaks = Vec::new();
        for item in self.declared.relations.values().filter(|item| item.table.enabled(keys::TRANSIENT).is_some()) {
            let (name, table) = (item.word, item.table);
            let cascades = [relation::ON_TARGET_DESPAWN, relation::ON_SOURCE_DESPAWN]
                .into_iter()
                .filter(|&key| table.choice(key) == Some(OnDespawn::Cascade));
            leaks.extend(cascades.filter_map(|key| table.word(key)).map(|cascade| Leak {
                span: cascade.span,
                message: format!("`{name}` is transient, but its cascade decides which entities the simulation keeps"),
                help: "take `transient` off the relation, or use \"release\"",
            }));
            leaks.extend(table.enabled(relation::GROUPED).map(|span| Leak {
                span,
                message: format!(
                    "`{name}` is transient, but grouping by it decides the order of the simulation's rows"
                ),
                help: "take `transient` or `grouped` off the relation",
            }));
        }
        leaks
    }

    /// A world that is never restored never runs a load system.
    fn leak_of_loader(&self, loader: &Draft<'a>, simulation: &[&Draft]) -> Option<Leak> {
        let is_felt = |used: &Use| match used.symbol {
            Symbol::Event(id) => simulation.iter().any(|draft| draft.system.receives.contains(&id)),
            symbol => self.persistence_of(symbol) == Persistence::Saved,
        };
        let written = self.all_uses(loader).into_iter().find(|used| used.access == Access::Write && is_felt(used));
        let spawned = loader.table.words(keys::system::SPAWN).next().map(|word| ("spawning", word));
        let (deed, word) = written.map(|used| ("writing", used.word)).or(spawned)?;
        Some(Leak {
            span: word.span,
            message: format!(
                "`{}` runs after each restore and load, so {deed} `{word}` sets that world apart",
                loader.word
            ),
            help: "let a load system write only `derived` state",
        })
    }

    fn leaks_of_derived_state(&self, loaders: &[&Draft<'a>], simulation: &[&Draft<'a>]) -> Vec<Leak> {
        let mut rebuilt = Rebuilt::default();
        loaders.iter().for_each(|loader| rebuilt.add(loader, self.all_uses(loader)));
        let (mut leaks, mut reported) = (Vec::new(), Set::new());
        // A startup system runs before there is anything to lose.
        for draft in simulation.iter().filter(|draft| self.run_of(draft) != Some(Run::Startup)) {
            let uses = self.all_uses(draft);
            // Each step may fill a scratch value before it reads it.
            if self.runs_each_step(draft) {
                rebuilt.add(draft, uses.clone());
            }
            for used in uses.into_iter().filter(|used| self.persistence_of(used.symbol) == Persistence::Derived) {
                let is_removal = draft.table.words(keys::system::REMOVED).any(|word| word.span == used.word.span);
                if is_removal {
                    leaks.push(lost_removals(draft.word, used.word));
                } else if self.finds_optional(draft, used.symbol) {
                    leaks.extend(reported.insert(used.symbol).then(|| lost_presence(draft.word, used.word)));
                } else if !rebuilt.everything && !rebuilt.items.contains(&used.symbol) {
                    leaks.extend(reported.insert(used.symbol).then(|| lost_value(draft.word, used.word)));
                }
            }
        }
        leaks
    }

    fn runs_each_step(&self, draft: &Draft) -> bool {
        let system = &draft.system;
        self.run_of(draft) == Some(Run::Fixed)
            && system.every == 1
            && system.conditions(&self.model).next().is_none()
            && system.watches.is_empty()
            && system.watched_resources.is_empty()
    }

    /// Whether it is a component that is optional in a table that the system or one of its queries visits.
    fn finds_optional(&self, draft: &Draft, symbol: Symbol) -> bool {
        let Some(id) = symbol.component_or_tag() else { return false };
        let listed = draft.system.queries.iter().map(|&query| &self.model.queries[query].query);
        let mut tables = draft.system.own_queries().chain(listed).flat_map(|query| &query.tables);
        tables.any(|&table| self.model.components[id].is_optional_in(table))
    }
}

fn lost_removals(reader: Word, item: Word) -> Leak {
    Leak {
        span: item.span,
        message: format!("a restore or a load loses the removals of the derived `{item}` that `{reader}` has not read"),
        help: "read the removals of a saved component or of the archetype, or take `derived` off it",
    }
}

fn lost_presence(reader: Word, item: Word) -> Leak {
    Leak {
        span: item.span,
        message: format!("`{reader}` depends on which entities have the derived `{item}`, which a restore forgets"),
        help: "require it in its archetypes, with an `Option` in it if need be, or take `derived` off it",
    }
}

fn lost_value(reader: Word, item: Word) -> Leak {
    Leak {
        span: item.span,
        message: format!("after a restore or a load, `{reader}` uses the derived `{item}` before anything rebuilds it"),
        help: "write it in a system of a stage with `run = \"load\"`, or take `derived` off it",
    }
}
