//! The sentences that open a loop: which entities it visits, and why it has its form.

use super::super::super::compact::filled;
use super::KernelEmitter;
use crate::collections::Set;
use crate::model::{Filter, Nearness, TableSet, WatchKind};
use crate::plan::Tests;
use crate::plan::systems::{Effects, Passing, Visits, Walk};

/// A longer list of archetypes is cut short.
const MOST_NAMED: usize = 4;

impl KernelEmitter<'_> {
    pub fn about(&self) -> String {
        let text = format!("Calls `{}` {}. {}", self.system.header.name, self.visited(), self.form());
        // It is printed as a comment, some way in.
        let lines = filled(&Vec::from_iter(text.split_whitespace()), 12);
        Vec::from_iter(lines.iter().map(|line| line.trim_start())).join("\n")
    }

    fn visited(&self) -> String {
        let own = self.entities(0, &self.kernel.tables, &self.kernel.tests);
        let target = self.runner.sides.get(1).map(|side| self.entities(1, &side.query.tables, &side.tests));
        let target = target.unwrap_or_default();
        let visited = match &self.kernel.visits {
            Visits::Row if matches!(self.kernel.walk, Walk::Observed) => format!("for the {own} that it observes"),
            Visits::Row => format!("for each {own}"),
            Visits::Chunk => format!("for each run of rows of {own}"),
            Visits::Links { relation, .. } | Visits::Target { relation, .. } => {
                format!("for each `{}` from a {own} to a {target}", self.model.relations[*relation].header.name)
            }
            Visits::All => format!("for each {own} with each other {target}"),
            Visits::Near { .. } => {
                format!("for each {own} with each other {target} {}", self.nearness_text())
            }
        };
        let watched = |is_due: bool| {
            let watches = self.system.watches.iter().filter(|watch| (watch.kind == WatchKind::Due) == is_due);
            let names = watches.filter_map(|watch| self.model.watched_name(self.system, watch));
            listed(names.map(|name| format!("`{name}`")), "or")
        };
        match (watched(false), watched(true)) {
            (Some(changed), Some(due)) => {
                format!("{visited}, where {changed} is new or has changed, or {due} has run out")
            }
            (Some(changed), None) => format!("{visited}, where {changed} is new or has changed"),
            (None, Some(due)) => format!("{visited}, where {due} has run out"),
            (None, None) => visited,
        }
    }

    fn nearness_text(&self) -> String {
        let Some(Nearness { within, wrap, .. }) = self.system.nearness() else { return String::new() };
        let wrap = wrap.as_ref().map_or(String::new(), |wrap| format!(", in a world that wraps at {wrap}"));
        format!("within {within} of it{wrap}")
    }

    /// Such as "`Ship` or `Rock` without `Frozen`".
    fn entities(&self, side: usize, tables: &TableSet, tests: &Tests) -> String {
        let archetypes: Set<_> = tables.iter().map(|&table| self.model.tables[table].archetype).collect();
        let names = archetypes.iter().map(|&id| format!("`{}`", self.model.archetypes[id].header.name));
        let others = archetypes
            .len()
            .checked_sub(MOST_NAMED + 1)
            .map(|_| format!("one of {} more", archetypes.len() - MOST_NAMED));
        let mut text =
            listed(names.take(MOST_NAMED).chain(others), "or").unwrap_or("entity (there can be none)".into());
        let query = self.runner.sides[side].query;
        for (word, written, tested, joint) in [
            ("with", &query.with, &tests.with, "and"),
            ("without", &query.without, &tests.without, "or"),
            ("with one of", &query.any, &tests.any, "and"),
        ] {
            // The tables have decided the other filters, and the names of the archetypes do not show their states.
            let states = written.iter().filter(|it| matches!(it, Filter::State(..)) && !tested.contains(it));
            let names = tested.iter().chain(states).map(|&filter| format!("`{}`", self.model.filter_name(filter)));
            text.extend(listed(names, joint).map(|names| format!(" {word} {names}")));
        }
        text
    }

    fn form(&self) -> String {
        let kernel = self.kernel;
        let fetched = kernel.bindings.iter().filter(|(_, binding)| binding.passing == Passing::Fetched);
        let fetched = listed(fetched.map(|(id, _)| format!("`{}`", self.field_text(id))), "and");
        let packs = if let Visits::Near { packs } = kernel.visits { packs } else { None };
        let sentences = [
            match kernel.why_scalar(self.model) {
                Some(why) => Some(format!("The loop is not built to vectorise, because {why}.")),
                None if packs.is_some() => {
                    Some("Crowded sources go through a vector loop in packs, and others one by one.".into())
                }
                None => kernel.dispatch.at_each_level.then(|| "The loop is built to vectorise.".into()),
            },
            fetched.map(|fetched| format!("It fetches {fetched} ahead, so that it has no look-ups.")),
            (kernel.call.deferred.is_some() || packs == Some(Effects::Dry))
                .then(|| "It runs dry, and then again for each entity that gave a command or sent an event.".into()),
            kernel.dispatch.granule.map(|_| "Threads share its rows.".into()),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}

/// Such as "a, b or c".
fn listed(items: impl Iterator<Item = String>, joint: &str) -> Option<String> {
    match &Vec::from_iter(items)[..] {
        [] => None,
        [only] => Some(only.clone()),
        [others @ .., last] => Some(format!("{} {joint} {last}", others.join(", "))),
    }
}
