//! The walk over a kernel's runs of rows, and handing each to threads and to a vector level.

use proc_macro2::TokenStream;

use super::super::super::info::variant;
use super::super::super::names::type_of;
use super::super::super::splits::part;
use super::super::super::tokens::{nested, number};
use super::super::targets::skip_unless;
use super::KernelEmitter;
use super::call::SideAt;
use crate::model::{Access, Idx, Watch, Watched};
use crate::plan::Borrowed;
use crate::plan::systems::{Holds, Lead, Order, Visits, Walk, WriteBack};
use crate::template::quote;

impl KernelEmitter<'_> {
    /// The whole loop, over these of its tables.
    pub fn walk(&self, tables: &TokenStream) -> TokenStream {
        let columns = &self.kernel.columns;
        let scratch = || columns.ids().filter(|&id| columns[id].is_scratch());
        let cells = nested(scratch().map(|id| self.column(id)));
        let cell_types = nested(scratch().map(|id| self.item_type(id)));
        let slot = number(self.position.index());
        match &self.kernel.walk {
            Walk::Observed => self.visit(&[SideAt::at(quote!(observed.at))], None, &quote!(return)).value,
            &Walk::Descent { order, ref spreads, tests_tables, notes_origins } => {
                self.at_level(self.descent(order, spreads.as_deref(), tests_tables, notes_origins))
            }
            Walk::Changes => {
                let (body, write_back) = (self.one_run(), self.write_back_parameter());
                quote! {
                    let scratch = state.scratch.slot::<#cell_types>(#slot);
                    let runs = state.selection.drain(structure, #tables, rt::BLOCK);
                    runs.vectorized(Kernel, scratch, #[inline(always)] |run, #cells, #write_back| { #body });
                }
            }
            Walk::Tables { is_divisible } => {
                let fours = if *is_divisible { quote!(fours) } else { quote!(_) };
                let (body, write_back) = (self.one_run(), self.write_back_parameter());
                quote! {
                    let scratch = state.scratch.slot::<#cell_types>(#slot);
                    rt::vectorized_runs(Kernel, structure, #tables, scratch, #[inline(always)] |run, #cells, #write_back, #fours| { #body });
                }
            }
            Walk::Holders(components) => {
                let kinds = components.iter().map(|&id| self.emitter.component_kind(id));
                let held = if self.takes_held() { quote!(held) } else { quote!(_) };
                let (body, has_scratch) = (self.one_run(), scratch().next().is_some());
                let open =
                    has_scratch.then(|| quote!(let scratch = state.scratch.slot::<#cell_types>(#slot).columns();));
                let cut = has_scratch.then(|| quote!(let #cells = scratch.for_run(run);));
                quote! {
                    #open
                    for table in rt::Runs::new(structure, #tables, rt::WHOLE_TABLE) {
                        for (run, #held) in table.holding([#(#kinds),*]) { #cut #body }
                    }
                }
            }
            Walk::Picks(leads) => {
                let leads = leads.iter().map(|Lead { holder, path, components }| {
                    let (store, handle) = (self.store(*holder), part(&quote!(it), path));
                    let stores = components.iter().map(|&id| self.loan(Borrowed::Component(id)));
                    quote!(#store.prefetch_behind(run, chosen, |it| #handle, |at| { #(#stores.prefetch(at);)* });)
                });
                let (body, has_scratch) = (self.one_run(), scratch().next().is_some());
                let open =
                    has_scratch.then(|| quote!(let scratch = state.scratch.slot::<#cell_types>(#slot).columns();));
                let cut = has_scratch.then(|| quote!(let #cells = scratch.for_rows(chosen);));
                quote! {
                    #open
                    let mut picks = state.partners.kept::<rt::PickSpace>(0).picks(&mut state.selection, structure, #tables);
                    while let Some((run, chosen)) = picks.next_rows() { #(#leads)* #cut #body }
                }
            }
            &Walk::Runs { is_selected, is_bounded, is_cut_by_tests, ref stretches } => {
                let limit = if is_bounded { quote!(rt::BLOCK) } else { quote!(rt::WHOLE_TABLE) };
                let source = if is_selected { quote!(state.selection.drain) } else { quote!(rt::Runs::new) };
                let passing = is_cut_by_tests.then(|| self.own_test(&quote!(at))).flatten().into_iter();
                let kinds = stretches.iter().map(|&id| self.emitter.component_kind(id));
                let stretches =
                    (!stretches.is_empty()).then(|| quote!(.flat_map(|run| run.stretches([#(#kinds as usize),*]))));
                let runs = quote!(#source(structure, #tables, #limit) #(.flat_map(|run| run.passing(|at| #passing)))* #stretches);
                let body = self.one_run();
                let walk = match scratch().next() {
                    Some(_) => quote! {
                        let scratch = state.scratch.slot::<#cell_types>(#slot).columns();
                        for run in #runs { let #cells = scratch.for_run(run); #body }
                    },
                    None => quote!(for run in #runs { #body }),
                };
                if self.kernel.dispatch.granule.is_none() { self.at_level(walk) } else { walk }
            }
        }
    }

    fn write_back_parameter(&self) -> TokenStream {
        if matches!(self.kernel.call.write_back, WriteBack::Plain) { quote!(_) } else { quote!(writeback) }
    }

    fn at_level(&self, work: TokenStream) -> TokenStream {
        let write_back = self.write_back_parameter();
        match self.kernel.dispatch.at_each_level {
            true => quote!(rt::vectorized_as(Kernel, #[inline(always)] |#write_back| { #work });),
            false => work,
        }
    }

    fn one_run(&self) -> TokenStream {
        let (guards, columns, copies) = (self.guards(), self.take_columns(), self.copy_resources());
        let blocks = self.blocks();
        let (ahead, work) = match self.kernel.visits {
            Visits::Near { packs } => {
                let near = self.ahead_of_near_rows(packs);
                (quote!(#copies #near), blocks)
            }
            _ => (quote!(), quote!(#copies #blocks)),
        };
        let work = match self.kernel.dispatch.granule {
            Some(granule) => self.on_threads(granule, &self.at_level(work)),
            None => work,
        };
        let work = quote!(#columns #ahead #work);
        let drains: TokenStream = self.kernel.after_run.iter().map(|drain| self.drain(drain)).collect();
        // A detached column goes back at the end of the block.
        let detaches = self.kernel.bindings.values().any(|binding| binding.is_detached);
        if detaches && !drains.is_empty() { quote!(#guards { #work } #drains) } else { quote!(#guards #work #drains) }
    }

    fn copy_resources(&self) -> TokenStream {
        let copy = |&id| {
            let (loan, copy) = (self.loan(Borrowed::Resource(id)), self.of_item(Borrowed::Resource(id), "copy"));
            match self.system.resources.contains(&(id, Access::Write)) {
                true => quote!(let mut #copy = rt::Cached::new(#loan);),
                false => quote!(let #copy = *#loan;),
            }
        };
        self.kernel.call.copied.iter().map(copy).collect()
    }

    /// Shares `work` out among threads, each with a piece of the columns and places of its own to send to.
    fn on_threads(&self, granule: usize, work: &TokenStream) -> TokenStream {
        let mut sinks = vec![
            [quote!(queue), quote!(rt::CommandQueue<Schema>), quote!(&mut state.queue)],
            [quote!(requests), quote!(rt::RequestQueue<Schema>), quote!(&mut state.requests)],
        ];
        for id in self.model.events.ids() {
            let event = type_of(&self.model.events[id].header);
            sinks.extend(self.outbox(id).map(|name| [quote!(#name), quote!(Vec<#event>), quote!(&mut *#name)]));
        }
        let [sink_names, sink_types, lent_sinks] = [0, 1, 2].map(|part| nested(sinks.iter().map(|sink| &sink[part])));
        let (mut names, mut lent) = (vec![quote!(indices)], vec![quote!(run.indices)]);
        for (id, column) in self.kernel.columns.iter() {
            let name = self.column(id);
            let (pattern, value) = match (&column.holds, column.access) {
                (_, Access::Read) => (quote!(#name), quote!(#name)),
                (Holds::Values(_), Access::Write) => (quote!(mut #name), quote!(#name)),
                (_, Access::Write) => (quote!(#name), quote!(&mut *#name)),
            };
            names.push(pattern);
            lent.push(value);
        }
        let (names, lent, granule) = (nested(names), nested(lent), number(granule));
        let same_length = self.shadow_slices(&quote!([..indices.len()]));
        quote! {
            state.dispatcher.split::<#sink_types, _>(run.indices.len(), #granule, #lent, #lent_sinks, |offset, #names, #sink_names| {
                let run = run.piece(offset, indices.len());
                #same_length
                #work
            });
        }
    }

    fn descent(&self, order: Order, spreads: Option<&[Watch]>, tests_tables: bool, notes_origins: bool) -> TokenStream {
        let Visits::Links { relation, tests_tables: tests_targets, .. } = self.kernel.visits else { return quote!() };
        let (pairs, order) = (self.pair_ends(relation), variant(quote!(Order), order));
        let context = (!self.kernel.call.has_own_context).then(|| self.context(&self.filling()));
        let tests =
            tests_tables.then(|| quote!(TABLES.contains(at.table))).into_iter().chain(self.own_test(&quote!(at)));
        let test = skip_unless(tests.chain(self.target_tests(tests_targets)), &quote!(continue));
        let note = notes_origins.then(|| {
            let words = (0..2).flat_map(|side| self.byte_words(side));
            quote! {
                let requests = (#(#words)|* != 0).then(|| state.requests.count());
                state.origins.note(key.0, cx.commands.count_if_grown(), requests);
            }
        });
        let visit = self.visit_link();
        let Some(spreads) = spreads else {
            return quote!(#pairs #context for (key, at, target) in pairs.in_order(#order) { #test #visit #note });
        };
        let is_reached = Vec::from_iter(spreads.iter().filter_map(|&watch| {
            let Watched::Component(id) = watch.subject else { return None };
            let (store, watcher) =
                (self.loan(Borrowed::Component(id)), self.emitter.plan.tracking.watcher(self.id, watch));
            let watcher = number(watcher);
            Some(quote!(#store.is_unseen(#watcher, structure, target)))
        }));
        let and_below = !is_reached.is_empty();
        let skip = and_below.then(|| quote!(if !(#(#is_reached |)* state.changed_pairs.contains(key)) { continue; }));
        let prefetches =
            self.runner.inputs.iter().filter(|(_, input)| input.component().is_some()).map(|(id, input)| {
                let (store, end) = (self.store(id), number(1 + input.side));
                quote!(#store.prefetch(ahead.#end);)
            });
        quote! {
            #pairs
            #context
            let descent = state.partners.kept::<rt::Descent>(0);
            for ((key, at, target), ahead) in descent.list(pairs, #order, &state.changed_pairs, #and_below) {
                #(#prefetches)*
                #skip
                #test
                #visit
                #note
            }
        }
    }
}
