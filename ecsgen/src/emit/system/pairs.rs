//! The loops of pair systems.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::components::part;
use super::super::tokens::number;
use super::SystemEmitter;
use super::terms::{Column, Passage};
use super::visit::Whereabouts;
use crate::model::{Cardinality, RelationId, SystemKind, Watched};
use crate::plan::{Rows, Shape};

/// How many pairs have their targets fetched ahead of the arithmetic.
const GATHERED_PAIRS: usize = 128;

impl SystemEmitter<'_> {
    fn relation(&self) -> RelationId {
        let SystemKind::Pair { relation, .. } = self.system.kind else {
            unreachable!("only a pair system has a relation")
        };
        relation
    }

    fn is_many_to_many(&self) -> bool {
        self.model.relations[self.relation()].cardinality == Cardinality::ManyToMany
    }

    /// `let pairs = ...;`, which finds the ends of a pair.
    fn pairs(&self) -> TokenStream {
        let relation = self.emitter.relation_type(self.relation());
        quote!(let pairs = structure.pair_targets::<Schema, #relation>();)
    }

    /// Finds the `target` of the pair `key`, and goes on to the next pair unless it matches.
    fn find_target(&self) -> TokenStream {
        let relation = &self.model.relations[self.relation()];
        let watches_pairs = self.system.watches.iter().any(|watch| watch.subject == Watched::Relation(self.relation()));
        let mut tests = Vec::new();
        tests.extend((watches_pairs && self.is_many_to_many()).then(|| quote!(changed_pairs.contains(key))));
        tests.extend(
            (self.plan.sides[1].query.tables != relation.target.tables)
                .then(|| quote!(TARGET_TABLES.contains(target.table))),
        );
        tests.extend(self.passes(1, &quote!(target)));
        let test = (!tests.is_empty()).then(|| quote!(if #(!#tests)||* { continue; }));
        quote!(let Some(target) = pairs.target(key) else { continue }; #test)
    }

    fn visit_pair(&self) -> TokenStream {
        let sides = [quote!(at), quote!(target)].map(|at| Whereabouts { index: quote!(#at.index()), at });
        let (find, visit) = (self.find_target(), self.visit(&sides, self.looked_up_payload(), None, &quote!(continue)));
        quote!(#find #visit)
    }

    pub fn pairs_targets_first(&self) -> TokenStream {
        let (relation, pairs, context, visit) =
            (self.emitter.relation_type(self.relation()), self.pairs(), self.context_ahead(), self.visit_pair());
        let watches = matches!(self.plan.rows, Rows::Changed);
        let chosen = if watches { quote!(selection.contains(at)) } else { quote!(TABLES.contains(at.table)) };
        let (passes, forget) = (self.passes(0, &quote!(at)).into_iter(), watches.then(|| quote!(selection.clear();)));
        quote! {
            #pairs
            #context
            for &key in pair_order.targets_first::<Schema, #relation>(structure) {
                let at = pairs.source(key);
                if !#chosen #(|| !#passes)* { continue; }
                #visit
            }
            #forget
        }
    }

    pub fn pairs_body(&self) -> TokenStream {
        let pairs = self.pairs();
        let test = self.passes(0, &quote!(at)).map(|passes| quote!(if !#passes { continue; }));
        let rows = if self.plan.is_vectorized() {
            self.gathering_loop(test)
        } else if self.is_many_to_many() {
            let (relation, visit) = (self.emitter.relation_type(self.relation()), self.visit_pair());
            self.row_loop(&quote!(#test for key in structure.leaving::<Schema, #relation>(at) { #visit }))
        } else {
            let visit = self.visit_pair();
            self.row_loop(&quote!(#test let key = at.only_pair(); #visit))
        };
        quote!(#pairs #rows)
    }

    /// Look-ups and arithmetic in separate loops: the first overlaps its cache misses, and the second vectorises.
    fn gathering_loop(&self, test: Option<TokenStream>) -> TokenStream {
        let (size, relation) = (number(GATHERED_PAIRS), self.relation());
        let (mut blocks, mut fetch, mut keep) = (quote!(), quote!(), quote!());
        let mut gather = |local: TokenStream, source: TokenStream, columns: &[Column]| {
            fetch.extend(quote!(let Some(#local) = #source else { continue };));
            for Column { name, item, path } in columns {
                let value = if path.is_empty() && local.to_string() == "payload" {
                    quote!(*payload)
                } else {
                    part(&local, path)
                };
                blocks.extend(quote!(let mut #name = [#item::default(); #size];));
                keep.extend(quote!(#name[j] = #value;));
            }
        };
        for binding in &self.bindings[1] {
            let (local, store) = (&binding.local, &self.grants.stores[&binding.term.component]);
            gather(quote!(#local), quote!(#store.get(structure, target)), &binding.columns);
        }
        let mut payload = Passage::default();
        if let Some(shape) = Shape::of(self.model, &self.model.relations[relation].data.body) {
            let (columns, payloads) = (
                Column::of_shape(self.emitter, &shape, "payload", &mut self.namer.borrow_mut()),
                &self.grants.payloads[&relation],
            );
            gather(quote!(payload), quote!(#payloads.get(key)), &columns);
            let mut lanes = columns.iter().map(|Column { name, .. }| quote!(#name[j]));
            let value = self.emitter.assemble(&self.emitter.relation_type(relation), &shape, &mut lanes);
            payload = Passage { before: quote!(let payload = #value;), value: quote!(&payload), after: quote!() };
        }
        let sides = [
            Whereabouts { at: quote!(run.at(i, indices[i])), index: quote!(indices[i]) },
            Whereabouts { at: quote!(), index: quote!(target_indices[j]) },
        ];
        let visit = self.visit(&sides, payload, Some(quote!(linked[j])), &quote!(continue));
        let (context, find, clear) = (self.context_ahead(), self.find_target(), self.clear_changes());
        quote! {
            #context
            let (mut linked, mut target_indices) = ([false; #size], [0; #size]);
            #blocks
            let mut start = 0;
            while start < len {
                let end = len.min(start + #size);
                comment!("First fetch what a block of pairs reads of its targets.");
                let mut next = start;
                while next < end {
                    let (j, at) = (next - start, run.at(next, indices[next]));
                    next += 1;
                    linked[j] = false;
                    #test
                    let key = at.only_pair();
                    #find
                    #fetch
                    (linked[j], target_indices[j]) = (true, target.index());
                    #keep
                }
                comment!("Then run them, in a loop with no look-ups.");
                let mut i = start;
                while i < end {
                    let j = i - start;
                    #clear
                    #visit
                    i += 1;
                }
                start = end;
            }
        }
    }
}
