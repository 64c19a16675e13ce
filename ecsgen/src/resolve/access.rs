//! What a system may reach beyond its own entity, and what it watches.

use super::Resolver;
use super::declarations::{Symbol, other_term};
use super::follows::is_path;
use super::queries::{Use, Written, accesses, split_maybe};
use super::systems::Draft;
use crate::collections::Set;
use crate::limits;
use crate::model::{Access, Body, Filter, Removable, Trigger, Watch, WatchKind, Watched};
use crate::parse::{Word, keys};

impl<'a> Resolver<'a> {
    /// Returns what is left of `read` and `write`, which should be components.
    pub(super) fn context_items(&mut self, draft: &mut Draft<'a>) -> Vec<(Word<'a>, Access)> {
        let mut components = Vec::new();
        for (written, access) in accesses(draft.table) {
            let (word, maybe) = split_maybe(written);
            let system = &mut draft.system;
            let symbol = self.declared.symbol(word);
            match symbol {
                Some(Symbol::Resource(id)) => set_access(&mut system.resources, id, access),
                Some(Symbol::Event(id)) if access == Access::Read => system.receives.push(id),
                Some(Symbol::Event(id)) => system.sends.push(id),
                Some(Symbol::Relation(id)) => {
                    if access == Access::Write && matches!(self.model.relations[id].data.body, Body::Unit) {
                        self.error(word.span, format!("`{word}` has no payload to write")).help(
                            "linking and unlinking are commands, which any system may give; `read` lets it navigate",
                        );
                    }
                    set_access(&mut system.relations, id, access);
                }
                Some(_) => {
                    components.push((written, access));
                    continue;
                }
                None if is_path(word) => continue,
                None => {
                    let pick = |symbol| {
                        matches!(
                            symbol,
                            Symbol::Component(_) | Symbol::Resource(_) | Symbol::Event(_) | Symbol::Relation(_)
                        )
                        .then_some(())
                    };
                    self.find_or_advise(word, "a component, resource, event or relation", pick, other_term);
                    continue;
                }
            }
            if maybe {
                self.error(word.span, format!("only a component can take a `?`, and `{word}` is not one"));
            }
            draft.uses.extend(symbol.map(|symbol| Use { symbol, access, word }));
        }
        self.listed_queries(draft);
        self.removals(draft);
        self.spawns(draft);
        self.locals(draft);
        components
    }

    fn listed_queries(&mut self, draft: &mut Draft<'a>) {
        if let Some(excess) = draft.table.words(keys::system::QUERIES).nth(limits::QUERIES_PER_SYSTEM) {
            self.error(excess.span, format!("a system may have {} queries", limits::QUERIES_PER_SYSTEM));
            return;
        }
        for word in draft.table.words(keys::system::QUERIES) {
            let pick = |symbol| if let Symbol::Query(id) = symbol { Some(id) } else { None };
            draft.system.queries.extend(self.find(word, "a query", pick));
        }
    }

    fn removals(&mut self, draft: &mut Draft<'a>) {
        let pick = |symbol| match symbol {
            Symbol::Component(id) | Symbol::Tag(id) => Some((symbol, Removable::Component(id))),
            Symbol::Relation(id) => Some((symbol, Removable::Relation(id))),
            Symbol::Archetype(id) => Some((symbol, Removable::Archetype(id))),
            _ => None,
        };
        for word in draft.table.words(keys::system::REMOVED) {
            if let Some((symbol, removable)) = self.find(word, "a component, tag, archetype or relation", pick) {
                match (draft.table.choice(keys::system::ON), removable) {
                    (Some(Trigger::Despawn), Removable::Relation(id)) => draft.system.former_pairs.push(id),
                    (Some(Trigger::Despawn), _) => {
                        self.error(
                            word.span,
                            format!(
                                "a despawn observer has only relations under `removed`, and `{word}` is {}",
                                symbol.noun()
                            ),
                        )
                        .help("list a component under `read` to see its last value");
                    }
                    _ => draft.system.removed.push(removable),
                }
                draft.uses.push(Use { symbol, access: Access::Read, word });
            }
        }
    }

    fn spawns(&mut self, draft: &mut Draft<'a>) {
        let mut seen = Set::new();
        for word in draft.table.words(keys::system::SPAWN) {
            let Some(id) = self.find(word, "an archetype", Symbol::archetype) else { continue };
            let archetype = &self.model.archetypes[id];
            let tables = if archetype.is_abstract { &archetype.tables } else { &archetype.own_tables };
            let concrete = tables.iter().map(|&table| self.model.tables[table].archetype);
            draft.system.spawn.extend(concrete.filter(|&id| seen.insert(id)));
            draft.system.spawns |= !draft.system.spawn.is_empty() || self.is_in_module(word.span);
        }
    }

    /// Resolves `changed`, `added` and `due`. Returns the filters of which a visited entity passes at least one.
    pub(super) fn watches(&mut self, draft: &mut Draft<'a>) -> Vec<Written<'a>> {
        let pick =
            |symbol| matches!(symbol, Symbol::Component(_) | Symbol::Tag(_) | Symbol::Relation(_)).then_some(symbol);
        let mut filters = Vec::new();
        for (key, kind) in [(keys::system::CHANGED, WatchKind::Changed), (keys::system::ADDED, WatchKind::Added)] {
            for word in draft.table.words(key) {
                if is_path(word) && kind == WatchKind::Changed {
                    filters.extend(self.watch_behind(draft, 0, word));
                    continue;
                } else if is_path(word) {
                    self.error(word.span, format!("`added` cannot follow `{word}`"))
                        .help("list it under `changed`, which includes additions");
                    continue;
                }
                if let (Some(symbol @ (Symbol::Resource(_) | Symbol::Partition(_))), WatchKind::Changed) =
                    (self.declared.symbol(word), kind)
                {
                    filters.extend(self.watch_whole(draft, symbol).into_iter().map(|filter| (filter, word)));
                    draft.uses.push(Use { symbol, access: Access::Read, word });
                    continue;
                }
                if let Some((symbol, help)) =
                    self.declared.symbol(word).and_then(|it| Some((it, instead_of_watching(it)?)))
                {
                    self.error(
                        word.span,
                        format!("expected a component, tag or relation, but `{word}` is {}", symbol.noun()),
                    )
                    .help(help);
                    continue;
                }
                let Some(symbol) = self.find(word, "a component, tag or relation", pick) else { continue };
                let (subject, filter, data) = match symbol {
                    Symbol::Component(id) | Symbol::Tag(id) => {
                        (Watched::Component(id), Filter::Component(id), &self.model.components[id].data)
                    }
                    Symbol::Relation(id) => (Watched::Relation(id), Filter::Source(id), &self.model.relations[id].data),
                    _ => continue,
                };
                // An addition counts as a change, so `added` says nothing more of what is under `changed`.
                if draft.system.watches.iter().any(|watch| watch.subject == subject && watch.is_direct()) {
                    continue;
                }
                let kind = if matches!(data.body, Body::Unit) { WatchKind::Added } else { kind };
                draft.system.watches.push(Watch { subject, kind, ends: [true, false] });
                draft.uses.push(Use { symbol, access: Access::Read, word });
                filters.push((filter, word));
            }
        }
        filters.extend(self.due_timers(draft));
        // A resource that changes sets it off for every entity.
        if draft.system.watched_resources.is_empty() { filters } else { Vec::new() }
    }

    /// Adds a resource or a partition under `changed`, and returns the partition's states.
    fn watch_whole(&self, draft: &mut Draft, symbol: Symbol) -> Vec<Filter> {
        match symbol {
            Symbol::Resource(id) => draft.system.watched_resources.push(id),
            Symbol::Partition(id) => {
                draft.system.watches.push(Watch {
                    subject: Watched::Partition(id),
                    kind: WatchKind::Changed,
                    ends: [true, false],
                });
                return self.model.partitions[id].states.ids().map(|state| Filter::State(id, state)).collect();
            }
            _ => {}
        }
        Vec::new()
    }

    /// Resolves `changed` under a pair system's `target`.
    pub(super) fn target_watches(&mut self, draft: &mut Draft<'a>) {
        let pick =
            |symbol| if let Symbol::Component(id) | Symbol::Tag(id) = symbol { Some((symbol, id)) } else { None };
        for word in draft.table.table(keys::system::TARGET).words(keys::target::CHANGED) {
            if is_path(word) {
                self.watch_behind(draft, 1, word);
                continue;
            }
            let Some((symbol, id)) = self.find(word, "a component or tag", pick) else { continue };
            let (subject, has_data) =
                (Watched::Component(id), !matches!(self.model.components[id].data.body, Body::Unit));
            let kind = if has_data { WatchKind::Changed } else { WatchKind::Added };
            let is_of_writes = |watch: &Watch| watch.is_direct() && watch.kind != WatchKind::Due;
            match draft.system.watches.iter_mut().find(|watch| watch.subject == subject && is_of_writes(watch)) {
                Some(watch) if watch.kind == kind => watch.ends[1] = true,
                Some(_) => {
                    self.error(word.span, format!("this system already has `{word}` under `added`"))
                        .help("it can watch a component at both ends only with `changed`");
                }
                None => draft.system.watches.push(Watch { subject, kind, ends: [false, true] }),
            }
            draft.uses.push(Use { symbol, access: Access::Read, word });
        }
    }
}

fn instead_of_watching(symbol: Symbol) -> Option<&'static str> {
    match symbol {
        Symbol::Resource(_) | Symbol::Partition(_) => Some("list it under `changed`"),
        Symbol::Archetype(_) => Some("to hear of a new entity, use an observer with `on = \"spawn\"`"),
        _ => None,
    }
}

/// Writes come after reads, so they win.
fn set_access<I: PartialEq>(items: &mut Vec<(I, Access)>, id: I, access: Access) {
    items.retain(|(listed, _)| *listed != id);
    items.push((id, access));
}
