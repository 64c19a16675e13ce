//! No two things that a system holds at once may reach the same value if one of them writes it.

use super::Resolver;
use super::declarations::Symbol;
use super::systems::Draft;
use crate::model::{
    Access, Cardinality, ComponentId, NamedQuery, PairOrder, Pairs, Query, QueryId, SystemKind, TableId, Term,
};
use crate::parse::{Word, keys};
use crate::source::Span;

fn writes(query: &Query) -> bool {
    query.terms.iter().any(|term| term.access == Access::Write)
}

impl Resolver<'_> {
    pub(super) fn check_aliasing(&mut self, draft: &Draft) {
        let listed: Vec<_> =
            draft.system.queries.iter().copied().zip(draft.table.words(keys::system::QUERIES)).collect();
        for (index, &(id, word)) in listed.iter().enumerate() {
            let query = &self.model.queries[id].query;
            let rivals = listed[..index].iter().map(|&(other, word)| (&self.model.queries[other].query, word));
            // Other systems keep the current entity out of their queries, but a chunk is many entities.
            let own = if let SystemKind::Chunk(own) = &draft.system.kind { Some((own, draft.word)) } else { None };
            if let Some((rival, overlap)) =
                rivals.chain(own).find_map(|(other, word)| Some((word, self.overlap(query, other)?)))
            {
                let (component, archetype) = self.describe_overlap(overlap);
                self.error(
                    word.span,
                    format!("`{word}` and `{rival}` both reach `{component}` of `{archetype}`, and one writes it"),
                )
                .related(rival.span, "the other access")
                .help("use one query for both, or filter them to different archetypes or table states");
            }
            if let Some(component) = self.held_twice(draft, id) {
                let component = self.declared.components[component].word;
                self.error(
                    word.span,
                    format!("`{word}` includes the current entity, whose `{component}` `{}` holds too", draft.word),
                )
                .related(draft.word.span, "the other access")
                .help(format!("take `{component}` off the system, and reach the entity's own through the query"));
            }
        }
        if let Some(span) = draft.table.enabled(keys::system::PARALLEL).filter(|_| draft.system.parallel) {
            self.check_parallel(draft, span);
        }
    }

    /// A component that a row and a query with `include_self` could both hold of one entity. A row that only reads
    /// plain data has a copy, which is harmless.
    fn held_twice(&self, draft: &Draft, id: QueryId) -> Option<ComponentId> {
        let NamedQuery { query, includes_self, .. } = &self.model.queries[id];
        let rows = draft
            .system
            .own_queries()
            .filter(|_| *includes_self && !(draft.system.is_chunk() || draft.system.observes_despawns()));
        let mut terms = rows.filter(|own| !own.tables.is_disjoint(&query.tables)).flat_map(|own| &own.terms);
        let clashes = |own: &&Term| {
            query.terms.iter().filter(|term| term.component == own.component).any(|term| {
                let is_plain = self.model.is_plain(&self.model.components[own.component].data.body);
                own.access == Access::Write || term.access == Access::Write && !is_plain
            })
        };
        terms.find(clashes).map(|term| term.component)
    }

    /// A component that both name and one writes, and a table in which both can reach it.
    fn overlap(&self, first: &Query, second: &Query) -> Option<(ComponentId, TableId)> {
        first.terms.iter().find_map(|term| {
            let other = second.terms.iter().find(|other| other.component == term.component)?;
            (term.access.max(other.access) == Access::Write).then_some(())?;
            Some((term.component, *first.tables.intersection(&second.tables).next()?))
        })
    }

    fn describe_overlap(&self, (component, table): (ComponentId, TableId)) -> (String, String) {
        (self.declared.components[component].word.to_string(), self.archetype_of(table).to_string())
    }

    fn check_parallel(&mut self, draft: &Draft, span: Span) {
        if !(self.model.world.features.parallel || self.model.world.is_module) {
            self.error(span, "`parallel` needs the world's \"parallel\" feature")
                .help("add it to `features` under `[world]`");
        }
        for (place, obstacle) in self.obstacles_to_threads(draft) {
            self.error(place, format!("a parallel system cannot {obstacle}")).related(span, "it is parallel here");
        }
    }

    fn obstacles_to_threads(&self, draft: &Draft) -> Vec<(Span, String)> {
        let (table, system) = (draft.table, &draft.system);
        let mut obstacles = Vec::new();
        let mut note = |word: Option<Word>, obstacle: String| obstacles.extend(word.map(|word| (word.span, obstacle)));
        note(table.words(keys::system::SPAWN).next(), "spawn".to_owned());
        note(table.words(keys::system::LOCAL).next(), "have local state".to_owned());
        let (own, own_relation) = match &system.kind {
            SystemKind::Each(query) | SystemKind::Chunk(query) => (query, None),
            // What threads could not write keeps it on one thread, with a warning.
            SystemKind::Pair { pairs: Pairs::Searched(_), source, .. } => (source, None),
            SystemKind::Pair { pairs: Pairs::Linked(relation), source, target, order } => {
                if self.model.relations[*relation].cardinality == Cardinality::ManyToMany {
                    note(table.word(keys::system::PAIR), "visit a many-to-many relation".to_owned());
                }
                if *order == PairOrder::TargetsFirst {
                    note(table.word(keys::system::ORDER), "visit pairs in order".to_owned());
                }
                if writes(target) {
                    note(
                        table.table(keys::system::TARGET).words(keys::access::WRITE).next(),
                        "write to targets".to_owned(),
                    );
                } else if let Some(overlap) = self.overlap(source, target) {
                    let (component, archetype) = self.describe_overlap(overlap);
                    let obstacle =
                        format!("write `{component}` of sources and read it of targets, as `{archetype}` can be both");
                    note(table.key(keys::system::TARGET), obstacle);
                }
                (source, Some(*relation))
            }
            _ => return Vec::new(),
        };
        for used in draft.uses.iter().filter(|used| used.access == Access::Write) {
            match used.symbol {
                Symbol::Resource(id) if system.resources.contains(&(id, Access::Write)) => {
                    note(
                        Some(used.word),
                        format!("write the resource `{}`, except by `sum`, `min` or `max`", used.word),
                    );
                }
                Symbol::Relation(id) if Some(id) != own_relation => {
                    note(Some(used.word), format!("write the payloads of `{}`", used.word));
                }
                _ => {}
            }
        }
        for (&id, word) in system.queries.iter().zip(table.words(keys::system::QUERIES)) {
            let query = &self.model.queries[id].query;
            if writes(query) {
                note(Some(word), format!("write through the query `{word}`"));
            } else if let Some(overlap) = self.overlap(own, query) {
                let (component, archetype) = self.describe_overlap(overlap);
                note(Some(word), format!("write `{component}` of `{archetype}` while `{word}` reads it"));
            }
        }
        obstacles
    }
}
