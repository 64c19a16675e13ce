//! The indirect ways by which a restore or a load could change the future of a deterministic world. Each is an error.
//!
//! `determinism` refuses the direct one, a simulation that names `transient` state.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::systems::Draft;
use crate::collections::{Map, Set};
use crate::model::{
    Access, Filter, Model, OnDespawn, Persistence, Query, StageRun, System, SystemKind, TableSet, WatchKind, Watched,
};
use crate::parse::Word;
use crate::parse::keys::{self, relation};
use crate::source::Span;

/// An error in the making.
struct Leak {
    span: Span,
    message: String,
    help: &'static str,
}

/// The `derived` state that is sure to have been written since a restore.
#[derive(Clone, Default)]
struct Rebuilt {
    /// With the tables in which a component has been.
    items: Map<Symbol, TableSet>,
    /// By an exclusive load system, into which the generator cannot see.
    everything: bool,
}

impl Rebuilt {
    fn covers(&self, symbol: Symbol, tables: &TableSet) -> bool {
        self.everything || self.items.get(&symbol).is_some_and(|written| tables.is_subset(written))
    }
}

impl<'a> Resolver<'a> {
    /// `drafts` are in running order.
    pub(super) fn check_unsaved_state(&mut self, drafts: Vec<&Draft<'a>>) {
        let Some(setting) = self.schema.world().enabled(keys::world::DETERMINISTIC) else { return };
        // A system with an error may seem to do less than it does.
        if self.diagnostics.error_count() > 0 {
            return;
        }
        let mut leaks = self.leaks_of_relations();
        if self.model.world.features.snapshot || self.model.world.features.save {
            let in_stages = |wanted: &dyn Fn(Option<StageRun>) -> bool| {
                Vec::from_iter(drafts.iter().copied().filter(|draft| wanted(self.run_of(draft))))
            };
            let loaders = in_stages(&|run| run == Some(StageRun::Load));
            let simulation = in_stages(&|run| !matches!(run, Some(StageRun::Load | StageRun::Frame)));
            leaks.extend(loaders.iter().filter_map(|loader| self.leak_of_loader(loader, &simulation)));
            leaks.extend(self.leaks_of_derived_state(&loaders, &simulation));
        }
        for Leak { span, message, help } in leaks {
            self.error(span, message).related(setting, "the world is deterministic").help(help);
        }
    }

    fn run_of(&self, draft: &Draft) -> Option<StageRun> {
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
        let mut locals = loader.system.locals.iter().zip(loader.table.words(keys::system::LOCAL));
        let kept = locals.find(|&(&id, _)| self.model.locals[id].is_saved).map(|(_, word)| ("keeping a local", word));
        let (deed, word) = written.map(|used| ("writing", used.word)).or(spawned).or(kept)?;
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
        let mut leaks = Vec::new();
        let mut reported = Set::new();
        let mut report = |symbol, leak: Option<Leak>| leaks.extend(leak.filter(|_| reported.insert(symbol)));

        let mut loaded = Rebuilt::default();
        for loader in loaders {
            let uses = self.derived_uses(loader);
            let before = loaded.clone();
            if is_unconditional(&self.model, &loader.system, true)
                && loader.system.conditions(&self.model).next().is_none()
            {
                loaded.everything |= matches!(loader.system.kind, SystemKind::Exclusive);
                self.note_writes(loader, &mut loaded);
            }
            // What one load system rebuilds from may be the work of a later one.
            let writes = |symbol| uses.iter().any(|used| used.symbol == symbol && used.access == Access::Write);
            if uses.iter().any(|used| writes(used.symbol)) {
                for used in uses.iter().filter(|used| !writes(used.symbol)) {
                    report(used.symbol, self.leak_of_value(loader, used, &before));
                }
            }
        }

        // A scratch value is filled before it is read: in an earlier stage of each step, or earlier in the same stage.
        let mut in_step = loaded.clone();
        let mut in_stage = loaded.clone();
        let mut stage = None;
        let mut removals = Vec::new();
        // A startup system runs before there is anything to lose.
        for draft in simulation.iter().filter(|draft| self.run_of(draft) != Some(StageRun::Startup)) {
            let system = &draft.system;
            let is_fixed = self.run_of(draft) == Some(StageRun::Fixed);
            if std::mem::replace(&mut stage, system.stage) != system.stage {
                in_stage = if is_fixed { in_step.clone() } else { loaded.clone() };
            }
            let uses = self.derived_uses(draft);
            // A resource that it reads may decide whether it runs.
            let is_read_ahead = |used: &&Use| matches!((used.symbol, used.access), (Symbol::Resource(_), Access::Read));
            for used in uses.iter().filter(is_read_ahead) {
                report(used.symbol, self.leak_of_value(draft, used, &in_stage));
            }
            if let Some(stage) = system.stage.filter(|_| is_unconditional(&self.model, system, false)) {
                self.note_writes(draft, &mut in_stage);
                if is_fixed && self.model.stages[stage].run_if.is_empty() && system.every == 1 {
                    self.note_writes(draft, &mut in_step);
                }
            }
            for used in uses.iter().filter(|used| !is_read_ahead(used)) {
                let is_unloaded = |kind| {
                    self.watched_tables(system, used.symbol, kind).is_some_and(|it| !loaded.covers(used.symbol, &it))
                };
                if draft.table.words(keys::system::REMOVED).any(|word| word.span == used.word.span) {
                    removals.push(lost_removals(draft.word, used.word));
                } else if self.finds_optional(system, used.symbol) {
                    report(used.symbol, Some(lost_presence(draft.word, used.word)));
                } else if is_unloaded(WatchKind::Due) {
                    report(used.symbol, Some(lost_timer(draft.word, used.word)));
                } else if is_unloaded(WatchKind::Changed) {
                    report(used.symbol, Some(false_change(draft.word, used.word)));
                } else {
                    report(used.symbol, self.leak_of_value(draft, used, &in_stage));
                }
            }
        }
        leaks.extend(removals);
        leaks
    }

    fn derived_uses(&self, draft: &Draft<'a>) -> Vec<Use<'a>> {
        let mut uses = self.all_uses(draft);
        uses.retain(|used| self.persistence_of(used.symbol) == Persistence::Derived);
        uses
    }

    fn note_writes(&self, draft: &Draft<'a>, rebuilt: &mut Rebuilt) {
        for used in self.derived_uses(draft).iter().filter(|used| used.access == Access::Write) {
            let tables = self.tables_with_term(&draft.system, used.symbol, Access::Write);
            rebuilt.items.get_or_default(used.symbol).extend(&tables);
        }
    }

    fn leak_of_value(&self, draft: &Draft, used: &Use, rebuilt: &Rebuilt) -> Option<Leak> {
        let tables = self.tables_with_term(&draft.system, used.symbol, Access::Read);
        let component = used.symbol.component_or_tag();
        let is_followed = draft.system.follows.iter().any(|follow| Some(follow.component) == component);
        let is_only_a_filter = component.is_some() && tables.is_empty() && !is_followed;
        if is_only_a_filter || rebuilt.covers(used.symbol, &tables) {
            return None;
        }
        let missed = rebuilt.items.get(&used.symbol).and_then(|written| tables.difference(written).next());
        let place = missed.map(|&table| format!(" of some `{}`", self.archetype_of(table))).unwrap_or_default();
        Some(Leak {
            span: used.word.span,
            message: format!(
                "after a restore or a load, `{}` uses the derived `{}`{place} before anything rebuilds it",
                draft.word, used.word
            ),
            help: REBUILD,
        })
    }

    fn queries_of<'s>(&'s self, system: &'s System) -> Vec<&'s Query> {
        let listed = system.queries.iter().map(|&query| &self.model.queries[query].query);
        system.own_queries().chain(listed).collect()
    }

    /// The tables in which the system has at least this access to the values of a component.
    fn tables_with_term(&self, system: &System, symbol: Symbol, access: Access) -> TableSet {
        let mut tables = TableSet::new();
        let Some(id) = symbol.component_or_tag() else { return tables };
        let component = &self.model.components[id];
        for query in self.queries_of(system) {
            if query.terms.iter().any(|term| term.component == id && term.access >= access) {
                tables.extend(query.tables.intersection(&component.required_in));
                tables.extend(query.tables.intersection(&component.optional_in));
            }
        }
        tables
    }

    /// The tables in which the system watches a component in this way, if it does. A path counts as `Changed`.
    fn watched_tables(&self, system: &System, symbol: Symbol, kind: WatchKind) -> Option<TableSet> {
        let id = symbol.component_or_tag()?;
        let subject = Watched::Component(id);
        let component = &self.model.components[id];
        if kind == WatchKind::Changed
            && system.watches.iter().any(|watch| watch.subject == subject && !watch.is_direct())
        {
            return Some(&component.required_in | &component.optional_in);
        }
        let watch = system.watches.iter().find(|watch| watch.subject == subject && watch.kind == kind)?;
        let mut tables = TableSet::new();
        for (query, _) in system.own_queries().zip(watch.ends).filter(|(_, is_watched)| *is_watched) {
            tables.extend(query.tables.intersection(&(&component.required_in | &component.optional_in)));
        }
        Some(tables)
    }

    /// Whether it is a component that is optional in a table that the system visits, queries or can follow a handle to.
    fn finds_optional(&self, system: &System, symbol: Symbol) -> bool {
        let Some(id) = symbol.component_or_tag() else { return false };
        let component = &self.model.components[id];
        let is_optional_in = |tables: &TableSet| tables.iter().any(|&table| component.is_optional_in(table));
        let is_named = |query: &Query| {
            let mut filters = query.with.iter().chain(&query.without).chain(&query.any);
            query.terms.iter().any(|term| term.component == id) || filters.any(|&it| it == Filter::Component(id))
        };
        let is_watched = system.watches.iter().any(|watch| watch.subject == Watched::Component(id));
        let is_followed = system.follows.iter().any(|follow| follow.component == id)
            || system.watched_follows.iter().any(|follow| [follow.handle.item, follow.component].contains(&id));
        self.queries_of(system).into_iter().any(|query| is_named(query) && is_optional_in(&query.tables))
            || is_watched && system.own_queries().any(|query| is_optional_in(&query.tables))
            || is_followed && is_optional_in(&component.optional_in)
    }
}

/// Whether the system visits all its entities each time that its stage runs. After a restore, `changed` gives all.
fn is_unconditional(model: &Model, system: &System, is_loader: bool) -> bool {
    system.stage.is_some_and(|id| model.stages[id].every == system.every)
        && system.run_if.is_empty()
        && system.watched_resources.is_empty()
        && (system.watches.is_empty() || is_loader && system.watches.iter().any(|it| it.kind == WatchKind::Changed))
}

const REBUILD: &str = "write it, wherever it is used, in a system without `run_if` or `added` in a stage with \
                       `run = \"load\"`; or take `derived` off it";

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

fn lost_timer(reader: Word, item: Word) -> Leak {
    Leak {
        span: item.span,
        message: format!("a restore or a load resets the derived timer `{item}`, for which `{reader}` waits"),
        help: REBUILD,
    }
}

fn false_change(reader: Word, item: Word) -> Leak {
    Leak {
        span: item.span,
        message: format!(
            "after a restore or a load, `{reader}` takes the next write of the derived `{item}` for a change"
        ),
        help: REBUILD,
    }
}
