//! The loops of pair systems over a relation.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::tokens::number;
use super::SystemEmitter;
use super::terms::{Column, Passage};
use super::visit::Position;
use crate::model::{Access, Cardinality, RelationId, Split};
use crate::plan::Borrowed;

/// How many pairs have their targets fetched ahead of the arithmetic.
const GATHERED_PAIRS: usize = 128;

impl SystemEmitter<'_> {
    pub fn relation(&self) -> RelationId {
        self.system.pair_relation().expect("these loops are for a relation")
    }

    fn is_many_to_many(&self) -> bool {
        self.model.relations[self.relation()].cardinality == Cardinality::ManyToMany
    }

    /// `let pairs = ...;`, which finds the ends of a pair.
    pub(super) fn pairs(&self) -> TokenStream {
        let relation = self.emitter.relation_type(self.relation());
        quote!(let pairs = structure.pair_ends::<Schema, #relation>();)
    }

    /// Finds the `target` of the pair `key`, and goes on to the next pair unless it matches.
    fn find_target(&self) -> TokenStream {
        let test = self.test_target();
        quote!(let Some(target) = pairs.target(key) else { continue }; #test)
    }

    pub(super) fn test_target(&self) -> Option<TokenStream> {
        let relation = &self.model.relations[self.relation()];
        let changed = if self.has_rows_function() { quote!(changed_pairs) } else { quote!(state.changed_pairs) };
        let mut tests = Vec::new();
        tests.extend(self.runner.picks_pairs.then(|| quote!(#changed.contains(key))));
        tests.extend(
            (self.plan.sides[1].query.tables != relation.target.tables)
                .then(|| quote!(TARGET_TABLES.contains(target.table))),
        );
        tests.extend(self.passes(1, &quote!(target)));
        (!tests.is_empty()).then(|| quote!(if #(!#tests)||* { continue; }))
    }

    /// Visits the pair `key`, whose ends are `at` and `target`.
    pub(super) fn visit_pair(&self) -> TokenStream {
        let sides = [quote!(at), quote!(target)].map(|at| Position::new(at.clone(), quote!(#at.index)));
        self.visit(&sides, self.looked_up_payload(), None, &quote!(continue))
    }

    pub fn pairs_body(&self, columns: &[Column]) -> TokenStream {
        if self.plan.is_vectorized() {
            return self.gathering_loop(columns);
        }
        let (pairs, find, visit) = (self.pairs(), self.find_target(), self.visit_pair());
        let rows = self.row_loop(&match self.is_many_to_many() {
            true => quote!(for key in pairs.leaving(at) { #find #visit }),
            false => quote!(let key = rt::PairKey(at.index); #find #visit),
        });
        quote!(#pairs #rows)
    }

    /// Look-ups and arithmetic in separate loops: the first overlaps its cache misses, and the second vectorises.
    fn gathering_loop(&self, columns: &[Column]) -> TokenStream {
        let size = number(GATHERED_PAIRS);
        let (payload_columns, fetch_payload, payload) = self.gathered_payload();
        let blocks = self.terms[1].iter().flat_map(|bound| &bound.columns).chain(&payload_columns);
        let blocks = blocks.map(|Column { name, item, .. }| quote!(let mut #name = [#item::default(); #size];));
        let Gathering { ahead, fetch, linked, index } = match self.plan.target_rows {
            Some(_) if self.plan.has_target_tables() => self.by_target_tables(),
            Some(_) => self.by_target_rows(),
            None => self.by_slots(),
        };
        let sides =
            [Position::new(quote!(run.at(i)), quote!(indices[i])), Position::new(quote!(), quote!(target_index))];
        let visit = self.visit(&sides, payload, Some(linked), &quote!(continue));
        let block = columns.iter().map(|column| column.cut(&quote!([start..][..len])));
        quote! {
            #ahead
            #(#blocks)*
            let mut start = 0;
            while start < len {
                let len = (len - start).min(#size);
                let (run, indices) = (run.piece(start, len), &indices[start..][..len]);
                #(#block)*
                comment!("First fetch what a block of pairs reads of its targets.");
                let mut next = 0;
                while next < len {
                    let i = next;
                    next += 1;
                    #fetch_payload
                    #fetch
                }
                comment!("Then run them, in a loop with no look-ups.");
                let mut i = 0;
                while i < len {
                    let target_index = #index;
                    #visit
                    i += 1;
                }
                start += len;
            }
        }
    }

    /// Nothing depends on finding the payload, so the compiler drops all this for a function that does not use it.
    fn gathered_payload(&self) -> (Vec<Column>, TokenStream, Passage) {
        let relation = self.relation();
        let Some(split) = Split::of(self.model, &self.model.relations[relation].data.body) else {
            return Default::default();
        };
        let columns = Column::of_split(self.emitter, &split, "payload", Access::Read, &mut self.namer.borrow_mut());
        let (payloads, keep) = (&self.loans.names[&Borrowed::Relation(relation)], keep(&quote!(payload), &columns));
        let fetch = quote!(if let Some(&payload) = #payloads.get(rt::PairKey(indices[i])) { #keep });
        let mut lanes = columns.iter().map(|Column { name, .. }| quote!(#name[i]));
        let value = self.emitter.assemble(&self.emitter.relation_type(relation), &split, &mut lanes);
        (columns, fetch, Passage { before: quote!(let payload = #value;), value: quote!(&payload), after: quote!() })
    }

    fn by_slots(&self) -> Gathering {
        let (size, pairs, find) = (number(GATHERED_PAIRS), self.pairs(), self.find_target());
        let test = self.passes(0, &quote!(at)).map(|passes| quote!(if !#passes { continue; }));
        let values = self.terms[1].iter().map(|bound| {
            let (local, read) = (&bound.local, self.read(bound, &quote!(target)));
            let keep = keep(&quote!(#local), &bound.columns);
            quote!(let Some(#local) = #read else { continue }; #keep)
        });
        Gathering {
            ahead: quote!(#pairs let (mut linked, mut target_indices) = ([false; #size], [0; #size]);),
            fetch: quote! {
                linked[i] = false;
                let at = run.at(i);
                #test
                let key = rt::PairKey(at.index);
                #find
                #(#values)*
                (linked[i], target_indices[i]) = (true, target.index);
            },
            linked: quote!(linked[i]),
            index: quote!(target_indices[i]),
        }
    }

    fn by_target_tables(&self) -> Gathering {
        let fetch = self.terms[1].iter().map(|bound| {
            let (local, store) = (&bound.local, self.store(bound.term.component));
            let keep = keep(&quote!(#local), &bound.columns);
            quote!(if let Some(#local) = #store.in_row(target_tables[i], target_rows[i]) { #keep })
        });
        Gathering {
            ahead: quote!(),
            fetch: fetch.collect(),
            linked: quote!(target_rows[i] != u32::MAX),
            index: quote!(structure.index_or_zero(target_tables[i], target_rows[i])),
        }
    }

    fn by_target_rows(&self) -> Gathering {
        let pairs = self.pairs();
        let (mut ahead, mut fetch) = (TokenStream::new(), TokenStream::new());
        for bound in &self.terms[1] {
            let (local, store) = (&bound.local, self.store(bound.term.component));
            let (column, keep) = (self.fresh(&format!("{local}_rows")), keep(&quote!(#local), &bound.columns));
            ahead.extend(quote!(let #column = #store.gather(target_table);));
            fetch.extend(quote!(if let Some(#local) = #column.read(target_rows[i]) { #keep }));
        }
        Gathering {
            ahead: quote! {
                #pairs
                let target_table = pairs.target_table();
                #ahead
            },
            fetch,
            linked: quote!(target_rows[i] != u32::MAX),
            index: quote!(target_table.index_or_zero(target_rows[i])),
        }
    }
}

/// One way for a vector loop over pairs to reach its targets.
struct Gathering {
    /// Before the loops.
    ahead: TokenStream,
    /// Fills place `i` of the blocks.
    fetch: TokenStream,
    /// Whether that row has a pair to run.
    linked: TokenStream,
    /// The index of its target.
    index: TokenStream,
}

/// Puts each lane of `value` in place `i` of its block.
fn keep(value: &TokenStream, columns: &[Column]) -> TokenStream {
    columns.iter().map(|column| column.keep(value)).collect()
}
