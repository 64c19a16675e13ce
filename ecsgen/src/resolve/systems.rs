//! Systems: their kinds, and which keys go with each.

use proc_macro2::TokenStream;

use super::Resolver;
use super::declarations::Symbol;
use super::names::Item;
use super::queries::{FILTER_KEYS, Implied, Use, accesses, split_maybe};
use crate::collections::Map;
use crate::diagnostic::one_of;
use crate::model::{Access, Query, Side, StageId, StageRun, System, SystemKind, TableId, Trigger};
use crate::parse::grammar::KeyRule;
use crate::parse::keys::{self, Calling, system};
use crate::parse::{Table, Unit, Word};
use crate::template::quote;

pub const WATCH_KEYS: &[KeyRule] = &[system::CHANGED.rule, system::ADDED.rule, system::DUE.rule];
const LOOP_KEYS: &[KeyRule] = &[
    system::PARALLEL.rule,
    system::VECTORIZE.rule,
    system::RARE_EFFECTS.rule,
    system::SUM.rule,
    system::MIN.rule,
    system::MAX.rule,
];

const OBSERVER_HELP: &str = "it is called for one entity at a time, as things happen to them";

fn stage_name(system: &Table) -> &str {
    system.text(keys::placing::STAGE).unwrap_or("Update")
}

/// A system in the making, with all that it has been seen to touch.
pub struct Draft<'a> {
    pub word: Word<'a>,
    pub table: &'a Table,
    pub system: System,
    pub uses: Vec<Use<'a>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn systems(&mut self) {
        let functions: Map<_, _> = self.schema.units().map(|unit| (unit, self.functions_of(unit))).collect();
        let roster = self.roster();
        let drafts = roster.items.iter().zip(&roster.overrides);
        let drafts: Vec<Draft> =
            drafts.map(|(item, overrides)| self.system(item, overrides, &functions[&item.header.module()])).collect();
        self.check_determinism(&drafts);
        let stages: Vec<_> = drafts.iter().map(|draft| draft.system.stage).collect();
        let Some(running) = self.running_order(&roster, &stages) else { return };
        self.check_unsaved_state(running.order.iter().map(|&index| &drafts[index]).collect());
        self.schedule(running, drafts.into_iter().map(|draft| draft.system).collect());
    }

    /// The Rust module that has a unit's system functions.
    fn functions_of(&mut self, unit: Unit) -> TokenStream {
        match unit.map(|id| self.model.modules[id].generated()) {
            Some(generated) => quote!(#generated::systems),
            None => {
                let written = self.schema.world().word(keys::world::SYSTEMS).and_then(|word| self.path(word, true));
                written.unwrap_or_else(|| quote!(crate::systems))
            }
        }
    }

    fn system(&mut self, item: &Item<'a>, overrides: &'a Table, functions: &TokenStream) -> Draft<'a> {
        let (table, errors_before) = (item.table, self.diagnostics.error_count());
        let (name, unit) = (item.header.declared_name().snake(), item.header.module());
        let function = match unit {
            Some(_) => Some(quote!(#functions::#name::call)),
            None => table.word(keys::placing::FUNCTION).and_then(|word| self.path(word, false)),
        };
        let (is_observer, restored) = (table.has(system::ON), table.enabled(system::RESTORED).is_some());
        let run = self.run_as_declared(unit, stage_name(table)).filter(|_| !is_observer);
        let is_deterministic = self.schema.files(unit).world().enabled(keys::world::DETERMINISTIC).is_some();
        let has_threads = unit.is_none() || self.model.world.features.parallel;
        let stage = if is_observer { None } else { self.stage(item, overrides) };
        let system = System {
            header: item.header.clone(),
            function: function.unwrap_or_else(|| quote!(#functions::#name)),
            stage,
            kind: SystemKind::Once,
            after: Vec::new(),
            resources: Vec::new(),
            folds: Vec::new(),
            receives: Vec::new(),
            sends: Vec::new(),
            relations: Vec::new(),
            queries: Vec::new(),
            watches: Vec::new(),
            watched_follows: Vec::new(),
            watched_resources: Vec::new(),
            locals: Vec::new(),
            follows: Vec::new(),
            removed: Vec::new(),
            former_pairs: Vec::new(),
            restored,
            spawn: Vec::new(),
            spawns: false,
            has_commands: !((matches!(run, Some(StageRun::Frame | StageRun::Load)) || restored) && is_deterministic),
            blends: run == Some(StageRun::Frame),
            parallel: has_threads && table.enabled(system::PARALLEL).is_some(),
            vectorize: table.flag(system::VECTORIZE),
            side: Side::Server,
            rare_effects: table.enabled(system::RARE_EFFECTS).is_some(),
            run_if: Vec::new(),
            every: self.every_of_system(if overrides.has(system::EVERY) { overrides } else { table }, stage),
        };
        let mut draft = Draft { word: item.word, table, system, uses: Vec::new() };
        for table in [table, overrides] {
            let conditions = self.conditions(table, keys::RUN_IF, &mut draft.uses);
            draft.system.run_if.extend(conditions);
            let (every, help) = (&[system::EVERY.rule], "its stage does not repeat");
            match draft.system.stage.map(|stage| self.model.stages[stage].run) {
                Some(StageRun::Startup | StageRun::Load) => {
                    self.refuse_keys(table, every, "a startup or load system", help)
                }
                Some(StageRun::Enter | StageRun::Exit) => {
                    self.refuse_keys(table, every, "an enter or exit system", help)
                }
                _ => {}
            }
        }
        if is_observer {
            self.refuse_keys(overrides, &[keys::placing::STAGE.rule, system::EVERY.rule], "an observer", OBSERVER_HELP);
        }
        draft.uses.extend(draft.system.stage.iter().flat_map(|&stage| &self.stage_uses[stage]));
        draft.system.kind = self.kind(&mut draft);
        self.folds(&mut draft);
        self.follows(&mut draft);
        self.refuse_writes_to_constants(&draft);
        self.side(&mut draft, overrides);
        self.check_restored(&draft);
        self.check_blending(&draft, overrides);
        // With a name missing, the system would seem to match more than it does.
        if self.diagnostics.error_count() == errors_before {
            self.check_aliasing(&draft);
            self.warn_if_idle(&draft);
        }
        draft
    }

    fn stage(&mut self, item: &Item, overrides: &Table) -> Option<StageId> {
        let table = if overrides.has(keys::placing::STAGE) { overrides } else { item.table };
        let (written, wanted) = (table.word(keys::placing::STAGE), stage_name(table));
        let names = || self.model.stages.values().map(|stage| stage.header.name.as_str());
        let found = self.model.stages.iter().find(|(_, stage)| stage.header.name.as_str() == wanted);
        found.map(|(id, _)| id).or_else(|| {
            let error = match written {
                Some(word) => self
                    .diagnostics
                    .error(word.span, format!("cannot find a stage named `{word}`"))
                    .suggest(wanted, names()),
                None => {
                    let message = format!("`{}` needs a `stage`, as none is named `Update`", item.word);
                    self.diagnostics.error(item.word.span, message)
                }
            };
            let remedy =
                if item.header.origin.is_some() { "; the game can move the system under `[overrides]`" } else { "" };
            error.help(format!("expected {}{remedy}", one_of(names())));
            None
        })
    }

    fn kind(&mut self, draft: &mut Draft<'a>) -> SystemKind {
        let table = draft.table;
        let mut selectors = table.keys_among(&[system::KIND.rule, system::PAIR.rule, system::ON.rule]);
        if let (Some(first), Some(second)) = (selectors.next(), selectors.next()) {
            self.error(second.span, format!("a system cannot have both `{first}` and `{second}`"))
                .related(first.span, "this already says how it is called");
            return SystemKind::Once;
        }
        if !table.has(system::PAIR) {
            let help = "say which pairs with `pair`";
            self.refuse_keys(
                table,
                &[system::SOURCE.rule, system::TARGET.rule, system::ORDER.rule, system::UNORDERED.rule],
                "a system that visits no pairs",
                help,
            );
        }
        if table.choice(system::KIND) == Some(Calling::Exclusive) {
            let items = [system::QUERIES.rule, system::LOCAL.rule, system::REMOVED.rule, system::SPAWN.rule];
            let keys = [keys::access::ALL, &items, keys::filter::ALL, WATCH_KEYS, LOOP_KEYS].concat();
            self.refuse_keys(table, &keys, "an exclusive system", "it is called once, with the whole world");
            return SystemKind::Exclusive;
        }
        let components = Vec::from_iter(super::follows::handles(table).chain(self.context_items(draft)));
        let watched = self.watches(draft);
        if table.has(system::PAIR) {
            return self.pair(draft, &components, watched).unwrap_or(SystemKind::Once);
        }
        let mut narrowing = FILTER_KEYS.into_iter().chain([system::ADDED, system::DUE]);
        let selects_entities = !components.is_empty()
            || narrowing.any(|key| table.words(key).next().is_some())
            || table.words(system::CHANGED).count() > draft.system.watched_resources.len();
        if !selects_entities && !table.has(system::ON) {
            if accesses(table).any(|(word, _)| self.declared.symbol(split_maybe(word).0).is_none()) {
                // The unknown name, already reported, may have been meant as a component.
                return SystemKind::Once;
            }
            if let Some(kind) = table.word(system::KIND) {
                self.error(kind.span, "a chunk system needs a component or a filter");
            } else {
                self.refuse_keys(table, LOOP_KEYS, "a system that is called once", "it has no component or filter");
            }
            return SystemKind::Once;
        }
        let implied = Implied { with: None, any: watched };
        let query = self.query(draft.word, table, components.into_iter(), &implied, &mut draft.uses);
        self.warn_if_empty(draft.word, &query);
        if let Some(trigger) = table.choice(system::ON) {
            self.check_observer(draft, trigger, &query);
            SystemKind::Observer(trigger, query)
        } else if table.has(system::KIND) {
            self.check_chunk_terms(draft, &query);
            self.refuse_keys(table, &[system::RARE_EFFECTS.rule], "a chunk system", "its function has the loop");
            SystemKind::Chunk(query)
        } else {
            SystemKind::Each(query)
        }
    }

    fn check_observer(&mut self, draft: &Draft, trigger: Trigger, query: &Query) {
        let mut keys = [&[keys::placing::STAGE.rule, system::EVERY.rule], WATCH_KEYS, LOOP_KEYS].concat();
        keys.extend((trigger != Trigger::Despawn).then_some(system::REMOVED.rule));
        if let (Trigger::Enter | Trigger::Exit, Some(on)) = (trigger, draft.table.word(system::ON))
            && query.partitions_named().next().is_none()
            && query.with.len() == draft.table.words(keys::filter::WITH).count()
        {
            self.error(on.span, format!("an {on} observer needs a state under `with`"))
                .help("it is called for the states that it names there, as in `with = [\"Mode.Stunned\"]`");
        }
        self.refuse_keys(draft.table, &keys, "an observer", OBSERVER_HELP);
        for used in
            draft.uses.iter().filter(|used| matches!((used.symbol, used.access), (Symbol::Event(_), Access::Read)))
        {
            self.error(used.word.span, format!("an observer cannot receive the event `{}`", used.word))
                .help(OBSERVER_HELP);
        }
    }

    fn check_chunk_terms(&mut self, draft: &Draft, query: &Query) {
        for (word, maybe) in accesses(draft.table).map(|(word, _)| split_maybe(word)) {
            let Some(Symbol::Component(id) | Symbol::Tag(id)) = self.declared.symbol(word) else { continue };
            let component = &self.model.components[id];
            // A flag keeps the data of all tables together, so a chunk cannot take its own away from a query.
            let is_shared = draft
                .system
                .queries
                .iter()
                .any(|&it| self.model.queries[it].query.terms.iter().any(|term| term.component == id));
            let has_gaps = |&table: &TableId| {
                component.is_optional_in(table) || is_shared && component.optional_in.contains(&table)
            };
            if maybe {
                self.error(word.span, format!("a chunk system cannot take `{word}?`")).help("a column has no gaps");
            } else if let Some(table) = query.tables.iter().copied().find(has_gaps) {
                let archetype = self.archetype_of(table);
                self.error(
                    word.span,
                    format!("a chunk system cannot take `{word}`, which is optional in `{archetype}`"),
                )
                .related(archetype.span, "it has no column here")
                .help("use `with` or `without` to match only archetypes that require it");
            }
        }
    }
}
