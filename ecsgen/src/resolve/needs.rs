//! The pairs that states need, and where an entity goes without them.

use super::Resolver;
use super::declarations::Symbol;
use super::names;
use crate::diagnostic::one_of;
use crate::model::{Filter, Idx, Need, PairEnd, PartitionId, Persistence, RelationId, StateId};
use crate::parse::keys::{self, state};
use crate::parse::{Table, Word};
use crate::source::Span;

impl Resolver<'_> {
    pub(super) fn needs(&mut self) {
        for (id, item) in self.declared.partitions.iter() {
            let mut places = Vec::new();
            for (name, table) in names::members(item.table.members(keys::partition::STATES)) {
                let Some(state) = self.state_named(id, name) else { continue };
                places.extend(self.needs_of(id, state, table).map(|span| (state, span)));
            }
            places.into_iter().for_each(|(state, span)| self.check_fallbacks(id, state, span));
        }
    }

    fn state_named(&self, partition: PartitionId, name: Word) -> Option<StateId> {
        let mut states = self.model.partitions[partition].states.iter();
        states.find(|(_, state)| state.name.as_str() == name.text).map(|(id, _)| id)
    }

    /// Returns the place that says where the state falls back to, if it needs anything.
    fn needs_of(&mut self, partition: PartitionId, state: StateId, table: &Table) -> Option<Span> {
        let held = table.words(state::HOLDS).map(|word| (word, true));
        let words = Vec::from_iter(held.chain(table.words(state::NEEDS).map(|word| (word, false))));
        let Some(&(first, _)) = words.first() else {
            let help = "it names the state to go to when a pair under `needs` or `holds` ends";
            self.refuse_keys(table, &[state::OTHERWISE.rule], "a state that needs no pair", help);
            return None;
        };
        if state.index() == 0 {
            let name = self.model.partitions[partition].states[state].name.to_string();
            self.error(first.span, format!("entities start in `{name}`, so it cannot need a pair"))
                .help("put a state that needs none first");
            return None;
        }
        let named = table.word(state::OTHERWISE);
        let otherwise = named.and_then(|word| self.fallback(partition, word)).unwrap_or(StateId::new(0));
        for (word, holds) in words {
            let Some((relation, end)) = self.needed_end(partition, word) else { continue };
            let needs = &mut self.model.partitions[partition].needs;
            if !needs.iter().any(|need| (need.state, need.relation, need.end) == (state, relation, end)) {
                needs.push(Need { state, relation, end, holds, otherwise });
            }
        }
        Some(named.unwrap_or(first).span)
    }

    fn fallback(&mut self, partition: PartitionId, word: Word) -> Option<StateId> {
        self.state_named(partition, word).or_else(|| {
            let partition = &self.model.partitions[partition];
            let names = || partition.states.values().map(|state| state.name.as_str());
            self.diagnostics
                .error(word.span, format!("`{}` has no state `{word}`", partition.header.name))
                .suggest(word.text, names())
                .help(format!("expected {}", one_of(names())));
            None
        })
    }

    fn needed_end(&mut self, partition: PartitionId, word: Word) -> Option<(RelationId, PairEnd)> {
        let (name, member) = word.text.split_once('.').unwrap_or((word.text, "source"));
        let [name, member] = [name, member].map(|text| Word { text, ..word });
        let id = self.find(name, "a relation", Symbol::relation)?;
        let is_target = self.qualified_filter(name, member)? == Filter::Target(id);
        let (model, relation) = (&self.model, &self.model.relations[id]);
        let (end, tables) = match is_target && !relation.symmetric {
            true => (PairEnd::Target, &relation.target.tables),
            false => (PairEnd::Source, &relation.source.tables),
        };
        let owners = model.archetypes.values().filter(|it| !it.is_abstract && it.partitions.contains(&partition));
        let owners = Vec::from_iter(owners.map(|archetype| &archetype.own_tables));
        let is_unreachable = !owners.is_empty() && owners.iter().all(|owner| owner.is_disjoint(tables));
        if relation.persistence != Persistence::Saved {
            self.error(word.span, format!("a state cannot need `{name}`, which is `transient`"))
                .help("saves and snapshots have the state, so they must have its pair");
        } else if is_unreachable && !self.is_in_module(word.span) {
            let partition = self.declared.partitions[partition].word;
            self.error(word.span, format!("no archetype with `{partition}` can be a {end} of `{name}`"))
                .help(format!("`{name}` stands for its sources, and `{name}.target` for its targets"));
        }
        Some((id, end))
    }

    fn check_fallbacks(&mut self, id: PartitionId, state: StateId, span: Span) {
        let partition = &self.model.partitions[id];
        let name = |state: StateId| partition.states[state].name.to_string();
        let lacks_default = |fallback: StateId| {
            let mut gained = partition.data[fallback].iter().filter(|id| !partition.data[state].contains(id));
            let lacking = gained.find(|&&id| !self.body_has_default(&self.model.components[id].data.body))?;
            Some((name(fallback), self.model.components[*lacking].header.name.to_string()))
        };
        // The first state has an error of its own.
        let lacking = partition.fallbacks(state).filter(|fallback| fallback.index() > 0).find_map(lacks_default);
        let (is_circular, name) = (partition.fallbacks(state).any(|fallback| fallback == state), name(state));
        if is_circular {
            self.error(span, format!("`otherwise` leads from `{name}` back to `{name}`"))
                .help("it must end in a state that needs no pair");
        } else if let Some((fallback, component)) = lacking {
            self.error(span, format!("`{name}` can end in `{fallback}`, so `{component}` needs a default"))
                .help("a handle has no default, but an `Option` of one has");
        }
    }
}
