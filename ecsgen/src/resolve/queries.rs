//! The query keys: terms, filters and the tables that they select.

use super::Resolver;
use super::declarations::{Symbol, other_term};
use crate::diagnostic::one_of;
use crate::limits;
use crate::model::{
    Access, ComponentId, Coverage, Filter, Model, NamedQuery, PartitionId, Query, StateId, TableId, TableSet, Term,
};
use crate::parse::key::{Key, Words};
use crate::parse::{Table, Word, keys};
use crate::source::Span;

pub const FILTER_KEYS: [Key<Words>; 3] = [keys::filter::WITH, keys::filter::WITHOUT, keys::filter::ANY];

/// A place where a system or query touches an item. Filters count as reading.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub symbol: Symbol,
    pub access: Access,
    pub word: Word<'a>,
}

/// A filter, with the place that asks for it.
pub type Written<'a> = (Filter, Word<'a>);

/// What a system demands of its entities beyond the query keys.
#[derive(Default)]
pub struct Implied<'a> {
    /// The end of a pair.
    pub with: Option<Written<'a>>,
    /// What it watches.
    pub any: Vec<Written<'a>>,
}

/// The names under `read` and then `write`.
pub fn accesses(table: &Table) -> impl Iterator<Item = (Word<'_>, Access)> {
    let reads = table.words(keys::access::READ).map(|word| (word, Access::Read));
    reads.chain(table.words(keys::access::WRITE).map(|word| (word, Access::Write)))
}

/// The name without its trailing `?`, and whether it had one.
pub fn split_maybe(word: Word) -> (Word, bool) {
    word.text.strip_suffix('?').map_or((word, false), |text| (Word { text, ..word }, true))
}

impl<'a> Resolver<'a> {
    pub(super) fn named_queries(&mut self) {
        for item in self.declared.queries.values() {
            let mut uses = Vec::new();
            let (indexes, indexed) = self.indexes(item.table, &mut uses);
            let terms = indexed.into_iter().chain(accesses(item.table));
            let query = self.query(item.word, item.table, terms, &Implied::default(), &mut uses);
            self.warn_if_empty(item.word, &query);
            let includes_self = item.table.enabled(keys::query::INCLUDE_SELF).is_some();
            self.model.queries.push(NamedQuery { header: item.header.clone(), query, indexes, includes_self });
            self.query_uses.push(uses);
        }
    }

    pub(super) fn warn_if_empty(&mut self, owner: Word, query: &Query) {
        let is_excluded = |&id: &PartitionId| {
            self.model.partitions[id].states.ids().all(|state| query.without.contains(&Filter::State(id, state)))
        };
        let has_no_state = |&table: &TableId| {
            self.model.archetypes[self.model.tables[table].archetype].partitions.iter().any(is_excluded)
        };
        let reason = if self.is_in_module(owner.span) {
            return;
        } else if query.tables.is_empty() {
            "no archetype has all that it asks for"
        } else if query.tables.iter().all(has_no_state) {
            "it excludes every state of a partition"
        } else {
            return;
        };
        self.diagnostics.warning(owner.span, format!("`{owner}` can never match an entity")).help(reason);
    }

    /// The filters come from `table`, and the terms from `components`.
    pub(super) fn query(
        &mut self,
        owner: Word,
        table: &'a Table,
        components: impl Iterator<Item = (Word<'a>, Access)>,
        implied: &Implied<'a>,
        uses: &mut Vec<Use<'a>>,
    ) -> Query {
        let terms = self.terms(components, uses);
        let [with, without, any] = FILTER_KEYS.map(|key| self.filters(table, key, uses));
        let present = terms.iter().filter(|(term, _)| !term.maybe);
        let present = present.map(|(term, word)| (Filter::Component(term.component), *word));
        let required: Vec<Written> = present.chain(with.iter().copied()).chain(implied.with).collect();
        self.check_contradictions(&required, &without, [&any, &implied.any]);

        let tables = self.select_tables(owner.span, |model, table| {
            let possible = |(filter, _): &Written| model.coverage(*filter, table) != Coverage::None;
            required.iter().all(possible)
                && without.iter().all(|(filter, _)| model.coverage(*filter, table) != Coverage::All)
                && [&any, &implied.any].iter().all(|group| group.is_empty() || group.iter().any(possible))
        });
        let bare = |filters: Vec<Written>| filters.into_iter().map(|(filter, _)| filter).collect();
        let terms = terms.into_iter().map(|(term, _)| term).collect();
        Query { terms, with: bare(with), without: bare(without), any: bare(any), tables }
    }

    pub(super) fn select_tables(&mut self, span: Span, test: impl Fn(&Model, TableId) -> bool) -> TableSet {
        if self.table_matches > limits::TABLE_MATCHES {
            return TableSet::new();
        }
        let tables: TableSet = self.model.tables.ids().filter(|&table| test(&self.model, table)).collect();
        self.table_matches += tables.len();
        if self.table_matches > limits::TABLE_MATCHES {
            let limit = limits::TABLE_MATCHES;
            self.error(span, format!("a world's queries, systems and relations may match {limit} tables in all"));
        }
        tables
    }

    fn terms(
        &mut self,
        components: impl Iterator<Item = (Word<'a>, Access)>,
        uses: &mut Vec<Use<'a>>,
    ) -> Vec<(Term, Word<'a>)> {
        let mut terms: Vec<(Term, Word)> = Vec::new();
        for (written, access) in components {
            let (word, mut maybe) = split_maybe(written);
            let component = match self.declared.symbol(word) {
                Some(Symbol::Tag(id)) if maybe && access == Access::Read => Some(id),
                _ => self.term_component(word),
            };
            let Some(component) = component else { continue };
            if let Some(position) = terms.iter().position(|(term, _)| term.component == component) {
                maybe &= terms.remove(position).0.maybe;
            }
            terms.push((Term { component, access, maybe }, word));
            uses.push(Use { symbol: Symbol::Component(component), access, word });
        }
        terms
    }

    pub(super) fn term_component(&mut self, word: Word) -> Option<ComponentId> {
        let (symbol, help) = match self.declared.symbol(word) {
            Some(symbol @ Symbol::Tag(_)) => (
                symbol,
                "list it under `with` to filter by it, or under `read` with a `?` to learn whether it is there",
            ),
            Some(symbol @ Symbol::Archetype(_)) => (symbol, "list it under `with` to filter by it"),
            Some(symbol @ (Symbol::Resource(_) | Symbol::Event(_) | Symbol::Relation(_))) => {
                (symbol, "list it in the system's own `read` or `write`")
            }
            Some(symbol @ Symbol::Query(_)) => (symbol, "a system lists it under `queries`"),
            Some(symbol @ Symbol::Partition(_)) => (symbol, "call `e.state()`, or list one of its states under `with`"),
            _ => return self.find_or_advise(word, "a component", Symbol::component_or_tag, other_term),
        };
        self.error(word.span, format!("expected a component, but `{word}` is {}", symbol.noun())).help(help);
        None
    }

    fn filters(&mut self, table: &'a Table, key: Key<Words>, uses: &mut Vec<Use<'a>>) -> Vec<Written<'a>> {
        let mut filters: Vec<Written> = Vec::new();
        for word in table.words(key) {
            let Some(filter) = self.filter(word) else { continue };
            let symbol = match filter {
                Filter::Component(id) => Symbol::Component(id),
                Filter::Archetype(id) => Symbol::Archetype(id),
                Filter::State(id, _) => Symbol::Partition(id),
                Filter::Source(id) | Filter::Target(id) => Symbol::Relation(id),
            };
            uses.push(Use { symbol, access: Access::Read, word });
            if filters.iter().all(|(other, _)| *other != filter) {
                filters.push((filter, word));
            }
        }
        filters
    }

    fn filter(&mut self, word: Word) -> Option<Filter> {
        const EXPECTED: &str = "a component, tag, archetype, state or relation";
        if let Some((owner, member)) = word.text.split_once('.') {
            return self.qualified_filter(Word { text: owner, ..word }, Word { text: member, ..word });
        }
        let pick = |symbol| match symbol {
            Symbol::Component(id) | Symbol::Tag(id) => Some(Filter::Component(id)),
            Symbol::Archetype(id) => Some(Filter::Archetype(id)),
            Symbol::Relation(id) => Some(Filter::Source(id)),
            _ => None,
        };
        let (declared, partitions) = (self.declared, &self.model.partitions);
        if let Some(filter) = declared.symbol(word).and_then(pick) {
            return Some(filter);
        }
        if declared.symbols.report_if_ambiguous(word, self.diagnostics) {
            return None;
        }
        let scopes = self.scopes;
        let visible = || partitions.iter().filter(|(_, it)| scopes.sees(word.span, it.header.module()));
        let states = || visible().flat_map(|(id, partition)| partition.states.iter().map(move |state| (id, state)));
        let matches: Vec<(PartitionId, StateId)> = states()
            .filter(|(_, (_, header))| header.name.as_str() == word.text)
            .map(|(partition, (state, _))| (partition, state))
            .collect();
        match matches[..] {
            [(partition, state)] => return Some(Filter::State(partition, state)),
            [] if declared.symbol(word).is_some() => return self.find(word, EXPECTED, pick),
            [] => {
                let names = declared.symbols.names_near(word, |symbol| pick(symbol).is_some());
                let qualified = word.text.split_once("::");
                let state = qualified.filter(|(owner, _)| {
                    matches!(declared.symbol(Word { text: owner, ..word }), Some(Symbol::Partition(_)))
                });
                self.diagnostics
                    .error(word.span, format!("cannot find {EXPECTED} named `{word}`"))
                    .help_if_any(state.map(|(partition, state)| format!("a state is written `{partition}.{state}`")))
                    .suggest(word.text, names.chain(states().map(|(_, (_, header))| header.name.to_string())));
            }
            [(first, _), (second, _), ..] => {
                let spellings = matches.iter().map(|(id, _)| format!("{}.{word}", declared.partitions[*id].word));
                self.error(word.span, format!("`{word}` is a state of more than one partition"))
                    .related(declared.partitions[first].word.span, "it is a state of this")
                    .related(declared.partitions[second].word.span, "it is a state of this")
                    .help(format!("write {}", one_of(spellings)));
            }
        }
        None
    }

    pub(super) fn qualified_filter(&mut self, owner: Word, member: Word) -> Option<Filter> {
        let has_members = |symbol| matches!(symbol, Symbol::Partition(_) | Symbol::Relation(_)).then_some(symbol);
        match (self.find(owner, "a partition or relation", has_members)?, member.text) {
            (Symbol::Relation(id), "source") => Some(Filter::Source(id)),
            (Symbol::Relation(id), "target") => Some(Filter::Target(id)),
            (Symbol::Partition(id), _) => {
                let states = &self.model.partitions[id].states;
                let names = || states.values().map(|state| state.name.as_str());
                let found = states.iter().find(|(_, state)| state.name.as_str() == member.text);
                found.map(|(state, _)| Filter::State(id, state)).or_else(|| {
                    self.diagnostics
                        .error(member.span, format!("`{owner}` has no state `{member}`"))
                        .suggest(member.text, names())
                        .help(format!("expected {}", one_of(names())));
                    None
                })
            }
            _ => {
                self.error(member.span, format!("a relation has no end `{member}`"))
                    .help(format!("write `{owner}` for its sources, or `{owner}.target` for its targets"));
                None
            }
        }
    }

    fn check_contradictions(&mut self, required: &[Written], without: &[Written], groups: [&Vec<Written>; 2]) {
        let archetypes = &self.model.archetypes;
        let excluder = |(wanted, _): &Written| {
            let excludes = |excluded: Filter| match (*wanted, excluded) {
                (Filter::Archetype(child), Filter::Archetype(parent)) if child != parent => {
                    archetypes[child].ancestors.contains(&parent)
                }
                _ => *wanted == excluded,
            };
            without.iter().find(|(excluded, _)| excludes(*excluded)).map(|(_, word)| *word)
        };
        let hopeless = groups.into_iter().filter(|group| group.iter().all(|member| excluder(member).is_some()));
        for wanted @ (_, word) in required.iter().chain(hopeless.filter_map(|group| group.first())) {
            if let Some(excluded) = excluder(wanted) {
                self.diagnostics
                    .error(excluded.span, format!("`{word}` is both required and excluded"))
                    .related(word.span, "required here");
            }
        }
        for (index, (filter, word)) in required.iter().enumerate() {
            let &Filter::State(partition, _) = filter else { continue };
            let rival =
                required[..index].iter().find(|(other, _)| matches!(other, Filter::State(id, _) if *id == partition));
            if let Some((_, first)) = rival {
                self.error(word.span, format!("an entity cannot be both `{first}` and `{word}`"))
                    .related(first.span, "a state of the same partition")
                    .help("use `any` to accept either");
            }
        }
    }
}
