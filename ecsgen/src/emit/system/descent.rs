//! The loop of a pair system with `order = "targets-first"`.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::info::variant;
use super::super::tokens::number;
use super::SystemEmitter;
use crate::model::Watched;
use crate::plan::Order;

impl SystemEmitter<'_> {
    pub fn descent(&self, order: Order) -> TokenStream {
        let (pairs, test_target, visit) = (self.pairs(), self.test_target(), self.visit_pair());
        let context = (!self.runner.context_per_row).then(|| self.context(&[]));
        let is_narrower = self.plan.sides[0].query.tables != self.model.relations[self.relation()].source.tables;
        let tests =
            is_narrower.then(|| quote!(TABLES.contains(at.table))).into_iter().chain(self.passes(0, &quote!(at)));
        let tests = Vec::from_iter(tests);
        let test = (!tests.is_empty()).then(|| quote!(if #(!#tests)||* { continue; }));
        let note = (order == Order::ByRow && self.system.has_commands).then(|| {
            let words = self.plan.sides.iter().enumerate().flat_map(|(side, it)| {
                (0..it.request.byte_words).map(number).map(move |word| (Self::of_side(side, "request"), word))
            });
            let words = words.map(|(request, word)| quote!(#request[#word]));
            quote! {
                let requests = (#(#words)|* != 0).then(|| state.requests.count());
                state.origins.note(key, cx.commands.count_if_grown(), requests);
            }
        });
        let order = variant(quote!(Order), order);
        let changed = Vec::from_iter(self.runner.propagates.iter().filter_map(|&watch| {
            let Watched::Component(component) = watch.subject else { return None };
            let (store, watcher) = (self.store(component), number(self.emitter.plan.tracking.watcher(self.id, watch)));
            Some(quote!(#store.is_unseen(#watcher, structure, target)))
        }));
        let body = quote!(#test #test_target #visit #note);
        if !self.plan.selects_pairs {
            return quote!(#pairs #context for (key, at, target) in pairs.in_order(#order) { #body });
        }
        let and_below = !changed.is_empty();
        let skip = and_below.then(|| quote!(if !(#(#changed |)* state.changed_pairs.contains(key)) { continue; }));
        let prefetches = self.terms.iter().zip([quote!(ahead), quote!(target_ahead)]).flat_map(|(terms, at)| {
            let stores = terms.iter().map(|bound| self.store(bound.term.component));
            stores.map(move |store| quote!(#store.prefetch(#at);))
        });
        quote! {
            #pairs
            #context
            for ((key, at, target), (_, ahead, target_ahead)) in state.descent.list(pairs, #order, &state.changed_pairs, #and_below) { #(#prefetches)* #skip #body }
        }
    }
}
