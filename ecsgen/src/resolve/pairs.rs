//! Pair systems: where their pairs come from, and their two ends.

use super::Resolver;
use super::declarations::Symbol;
use super::follows::{handles, is_path};
use super::indexes::owner;
use super::queries::{Implied, Use, Written, accesses, split_maybe};
use super::systems::{Draft, WATCH_KEYS};
use crate::model::{Access, Filter, PairOrder, Pairs, Query, Search, SystemKind, Watched};
use crate::parse::Word;
use crate::parse::keys::{self, pair, radii, system};
use crate::source::Span;

impl<'a> Resolver<'a> {
    pub(super) fn pair(
        &mut self,
        draft: &mut Draft<'a>,
        components: &[(Word, Access)],
        watched: Vec<Written<'a>>,
    ) -> Option<SystemKind> {
        const HELP: &str = "put it under `source` or `target`";
        self.refuse_keys(draft.table, keys::filter::ALL, "a pair system", HELP);
        for &(component, _) in components {
            let (name, maybe) = split_maybe(component);
            if maybe && matches!(self.declared.symbol(name), Some(Symbol::Tag(_)))
                || self.term_component(name).is_some()
            {
                self.error(component.span, format!("a pair system must say which end has `{component}`")).help(HELP);
            }
        }
        match draft.table.word(system::PAIR).filter(|word| word.text != "*") {
            Some(relation) => self.linked_pairs(draft, relation, watched),
            None => self.searched_pairs(draft, watched),
        }
    }

    /// Each reads its part of `also`, as if it listed that.
    fn ends(
        &mut self,
        draft: &mut Draft<'a>,
        implied: [Implied<'a>; 2],
        also: [[Option<Word<'a>>; 2]; 2],
    ) -> [Query; 2] {
        let ([of_source, of_target], table) = (implied, draft.table);
        let ends = [(system::SOURCE, of_source, also[0]), (system::TARGET, of_target, also[1])];
        let [source, target] = ends.map(|(key, implied, also)| {
            let listed = accesses(table.table(key)).filter(|(word, _)| !is_path(*word));
            let terms = also
                .into_iter()
                .flatten()
                .map(|word| (word, Access::Read))
                .chain(handles(table.table(key)))
                .chain(listed);
            self.query(draft.word, table.table(key), terms, &implied, &mut draft.uses)
        });
        self.warn_if_empty(draft.word, if source.tables.is_empty() { &source } else { &target });
        [source, target]
    }

    fn linked_pairs(
        &mut self,
        draft: &mut Draft<'a>,
        word: Word<'a>,
        mut watched: Vec<Written<'a>>,
    ) -> Option<SystemKind> {
        let table = draft.table;
        let relation = self.find(word, "a relation", Symbol::relation)?;
        let is_symmetric = self.model.relations[relation].symmetric;
        if is_symmetric {
            let subject = "a system over a symmetric relation";
            self.refuse_keys(table, &[system::ORDER.rule], subject, "its pairs have no roots to start from");
        } else {
            let help = "each link is visited once, unless the relation is `symmetric`";
            self.refuse_keys(table, &[system::UNORDERED.rule], "a system over this relation", help);
        }
        draft.uses.push(Use { symbol: Symbol::Relation(relation), access: Access::Read, word });
        for (_, word) in watched.iter().filter(|(filter, _)| matches!(filter, Filter::Source(id) if *id != relation)) {
            self.error(word.span, format!("this pair system cannot watch `{word}`"))
                .help("it can watch its own relation, and components of its ends");
        }
        self.target_watches(draft);
        // A source needs none of them if its pair or its target can set the system off.
        if draft.system.watches.iter().any(|watch| watch.ends[1] || watch.subject == Watched::Relation(relation)) {
            watched.clear();
        }
        let implied = [(Filter::Source(relation), watched), (Filter::Target(relation), Vec::new())];
        let [source, target] =
            self.ends(draft, implied.map(|(end, any)| Implied { with: Some((end, word)), any }), Default::default());
        if let Some(order) =
            table.word(system::ORDER).filter(|_| !(self.model.relations[relation].acyclic || is_symmetric))
        {
            let declaration = self.declared.relations[relation].word.span;
            self.error(order.span, format!("`order` needs an acyclic relation, and `{word}` is not one"))
                .related(declaration, "declared here")
                .help("give the relation `acyclic = true`");
        }
        let order = match table.enabled(system::UNORDERED) {
            Some(span) => {
                self.warn_if_never_mirrored(draft, span, [&source, &target]);
                PairOrder::Unordered
            }
            None => table.choice(system::ORDER).unwrap_or(PairOrder::Sources),
        };
        Some(SystemKind::Pair { pairs: Pairs::Linked(relation), source, target, order })
    }

    fn searched_pairs(&mut self, draft: &mut Draft<'a>, watched: Vec<Written<'a>>) -> Option<SystemKind> {
        const SUBJECT: &str = "a pair system without a relation";
        let (table, unordered) = (draft.table, draft.table.enabled(system::UNORDERED));
        self.refuse_keys(table, &[system::ORDER.rule], SUBJECT, "its pairs have no roots to start from");
        let help = "the system's own `changed` selects sources";
        self.refuse_keys(table.table(system::TARGET), keys::target::ALL, &format!("the target of {SUBJECT}"), help);
        if unordered.is_some() {
            let help = "it selects sources, and either entity of an unordered pair may be the source";
            self.refuse_keys(table, WATCH_KEYS, "a system with `unordered`", help);
        }
        let by = table.table(system::PAIR).word(pair::NEAR);
        if by.is_none() {
            let subject = "a system with `pair = \"*\"`";
            self.refuse_keys(table, &[system::RARE_EFFECTS.rule], subject, "it cannot undo one pair of many");
        }
        let near = match by {
            None => None,
            Some(word) => Some(self.nearness(word, table.table(system::PAIR), &mut draft.uses)?),
        };
        let radii = table.table(system::PAIR).table(pair::WITHIN);
        let also = [radii::SOURCE, radii::TARGET].map(|end| [by, radii.word(end)].map(|word| word.map(owner)));
        let implied = [Implied { with: None, any: watched }, Implied::default()];
        let [source, target] = self.ends(draft, implied, also);
        if let Some(span) = unordered {
            self.warn_if_never_mirrored(draft, span, [&source, &target]);
        }
        let pairs = Pairs::Searched(Box::new(Search { near, unordered: unordered.is_some() }));
        Some(SystemKind::Pair { pairs, source, target, order: PairOrder::Sources })
    }

    /// `unordered` is the place of that key.
    fn warn_if_never_mirrored(&mut self, draft: &Draft, unordered: Span, [source, target]: [&Query; 2]) {
        if !self.is_in_module(unordered) && source.tables.is_disjoint(&target.tables) {
            self.diagnostics
                .warning(unordered, format!("`unordered` does nothing in `{}`", draft.word))
                .help("no entity can be both a source and a target, so no pair comes twice");
        }
    }
}
