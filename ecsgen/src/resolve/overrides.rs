//! `[overrides]`: how a game moves, gates or leaves out the systems of its modules.

use super::Resolver;
use super::names::{self, Item};
use super::scopes::Namespace;
use super::systems::Draft;
use crate::model::{Access, StageRun};
use crate::parse::keys::{self, overriding, placing, section, system};
use crate::parse::{EMPTY, Table, Word};

/// The systems that are not omitted, in declared order.
pub struct Roster<'a> {
    pub items: Vec<Item<'a>>,
    /// What the game says of each, which may be nothing.
    pub overrides: Vec<&'a Table>,
    /// The position of each, or `None` for one that is omitted.
    positions: Vec<Option<usize>>,
    /// Into `positions`.
    names: Namespace<'a, usize>,
}

impl<'a> Resolver<'a> {
    pub(super) fn roster(&mut self) -> Roster<'a> {
        let mut items = self.scopes.declare(names::members(self.schema.listed(section::SYSTEMS)), self.diagnostics);
        self.scopes.rename(&mut items, &[]);
        names::settle_former_names(&mut items, names::Formers::Names, self.diagnostics);
        let mut roster = Roster {
            items: Vec::new(),
            overrides: Vec::new(),
            positions: Vec::new(),
            names: Namespace::new(self.scopes),
        };
        items.iter().enumerate().for_each(|(index, item)| _ = roster.names.insert(item.word, index));

        let mut overrides = vec![None::<(Word, &Table)>; items.len()];
        for entry in self.schema.named(section::OVERRIDES) {
            let (word, table) = (entry.key(), entry.node.table());
            let Some(index) = self.declared_system(&roster, word) else { continue };
            if items[index].header.origin.is_none() {
                self.error(word.span, format!("`{word}` is this schema's own system"))
                    .related(items[index].word.span, "declared here")
                    .help("change it there; a module's system of the same name is `module::name`");
            } else if let Some((first, _)) = overrides[index].replace((word, table)) {
                self.error(word.span, format!("`{word}` is overridden twice")).related(first.span, "also here");
            } else if table.enabled(overriding::OMIT).is_some() {
                let others = [
                    placing::STAGE.rule,
                    placing::AFTER.rule,
                    placing::BEFORE.rule,
                    keys::RUN_IF.rule,
                    system::EVERY.rule,
                ];
                self.refuse_keys(table, &others, "an omitted system", "it never runs");
            }
        }
        for (item, written) in items.into_iter().zip(overrides) {
            let table = written.map_or(&EMPTY, |(_, table)| table);
            let is_kept = table.enabled(overriding::OMIT).is_none();
            roster.positions.push(is_kept.then_some(roster.items.len()));
            roster.items.extend(is_kept.then_some(item));
            roster.overrides.extend(is_kept.then_some(table));
        }
        roster
    }

    fn declared_system(&mut self, roster: &Roster, word: Word) -> Option<usize> {
        let found = roster.names.get(word).map(|(index, _)| index);
        if found.is_none() && !roster.names.report_if_ambiguous(word, self.diagnostics) {
            self.error(word.span, format!("cannot find a system named `{word}`"))
                .suggest(word.text, roster.names.names_near(word, |_| true));
        }
        found
    }

    /// Its position in the roster, unless it is unknown, which is reported, or omitted.
    pub(super) fn find_system(&mut self, roster: &Roster, word: Word) -> Option<usize> {
        roster.positions[self.declared_system(roster, word)?]
    }

    /// A module's function is compiled once for all its games, so its row cannot change with its stage.
    pub(super) fn check_blending(&mut self, draft: &Draft, overrides: &Table) {
        let (model, system) = (&self.model, &draft.system);
        let Some(stage) = system.stage.map(|id| &model.stages[id]).filter(|it| it.run != StageRun::Frame) else {
            return;
        };
        let terms = system.own_queries().filter(|_| system.blends && !system.is_chunk()).flat_map(|it| &it.terms);
        let mut read = terms.filter(|term| term.access == Access::Read).map(|term| &model.components[term.component]);
        let blended = read.find(|component| component.interpolate);
        drop(read);
        if let Some(component) = blended {
            let (name, blended, stage) = (draft.word, &component.header.name, &stage.header.name);
            let message = format!("`{name}` blends `{blended}` between steps, and `{stage}` is not a frame stage");
            self.error(overrides.word(placing::STAGE).unwrap_or(name).span, message);
        }
    }
}
