//! The walk over a system's runs of rows, and the function that loops over one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::filters::combine;
use super::super::names::type_of;
use super::super::tokens::{free_words, nested, number};
use super::terms::{Binding, Passage};
use super::visit::Whereabouts;
use super::{Parameter, SystemEmitter};
use crate::model::{Filter, PartitionId, SystemKind};
use crate::plan::{Route, Rows};

/// How many rows are staged at a time for a function that may not be inlined.
const STAGED_ROWS: usize = 64;

impl<'a> SystemEmitter<'a> {
    pub fn sliced(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.bindings[0].iter().filter(|binding| binding.route == Route::Sliced)
    }

    /// Whether the row's tests read state columns, as a mask.
    pub fn tests_by_flags(&self) -> bool {
        let (SystemKind::Each(query), true) = (&self.system.kind, self.plan.is_vectorized()) else { return false };
        let tests = &self.plan.sides[0].tests;
        !tests.is_empty() && tests.are_flags(self.model, query)
    }

    fn flag_columns(&self) -> std::collections::BTreeMap<PartitionId, Ident> {
        let filters = self.plan.sides[0].tests.filters().filter(|_| self.tests_by_flags());
        let partitions = filters.filter_map(|filter| if let Filter::State(id, _) = filter { Some(id) } else { None });
        partitions
            .map(|id| (id, format_ident!("{}_states_", self.model.partitions[id].header.name.snake_text())))
            .collect()
    }

    /// The body of `run`, and the `rows` function that it calls.
    pub fn over_runs(&self) -> (TokenStream, TokenStream) {
        let parameter = |name: &Ident, ty| Parameter { name: name.clone(), ty };
        let spare = self.needs_spare_bytes().then(|| format_ident!("spare"));
        let changes: Vec<_> = self.sliced().filter_map(|binding| binding.changes.as_ref()).chain(&spare).collect();
        let asks = self.ask_columns();

        let mut columns = vec![parameter(&format_ident!("indices"), quote!(&[u32]))];
        let mut cut = TokenStream::new();
        for (&partition, name) in &self.flag_columns() {
            let ty = type_of(&self.model.partitions[partition].header);
            cut.extend(quote!(let #name = structure.states::<#ty>(run);));
            columns.push(parameter(name, quote!(&[u8])));
        }
        if let Some(relation) = self.plan.target_rows {
            let relation = self.emitter.relation_type(relation);
            cut.extend(quote!(let target_rows = structure.target_rows::<Schema, #relation>(run);));
            columns.push(parameter(&format_ident!("target_rows"), quote!(&[u32])));
        }
        let (mut ahead, mut mark) = (TokenStream::new(), TokenStream::new());
        for binding in self.sliced() {
            let (store, names) = (
                &self.grants.stores[&binding.term.component],
                nested(binding.columns.iter().map(|column| &column.name)),
            );
            let (remember, compare) = self.chunk_tracking(binding);
            let method = if binding.writes() { quote!(slices_mut) } else { quote!(slices) };
            ahead.extend(remember);
            cut.extend(if self.plan.shared.contains(&binding.term.component) {
                let apart = self.fresh(&format!("{store}_apart"));
                quote!(let mut #apart = #store.column_apart(run); let (#store, #names) = #apart.#method();)
            } else {
                quote!(let #names = #store.#method(run);)
            });
            columns.extend(binding.slices());
            mark.extend(compare);
            mark.extend(binding.changes.iter().map(|changes| quote!(#store.mark_flagged(run, #changes);)));
        }
        let mut scratch = Vec::from_iter(changes.iter().map(|name| parameter(name, quote!(&mut [u8]))));
        scratch.extend(asks.iter().map(|name| parameter(name, quote!(&mut [u32]))));
        let in_blocks = !scratch.is_empty() && !self.plan.threaded;
        let buffers = quote!(([#(#asks),*], [#(#changes),*]));
        let lend = in_blocks.then(|| quote!(let #buffers = scratch.for_blocks();));
        if in_blocks {
            cut.extend(scratch.iter().map(|buffer| buffer.cut(&quote!([..run.len]))));
        } else if !scratch.is_empty() {
            cut.extend(quote!(let #buffers = scratch.for_rows(run.len);));
        }
        columns.extend(scratch);

        let (function, call) = self.rows_function(&columns);
        let collect = match self.system.kind {
            SystemKind::Pair { relation, .. } => {
                let relation = self.emitter.relation_type(relation);
                quote!(collect_pairs::<#relation, _>(structure, [PARTITIONS, TARGET_PARTITIONS], run, [#(#asks),*]))
            }
            _ => quote!(collect(structure, PARTITIONS, run, [#(#asks),*])),
        };
        let call = match self.buffers_requests() {
            true => quote!(let any_asked = #call; if any_asked != 0 { requests.#collect; }),
            false => quote!(#call;),
        };
        let limit = if in_blocks { quote!(rt::Runs::BLOCK) } else { quote!(rt::Runs::WHOLE_TABLES) };
        let (select, runs) = self.runs(&limit);
        // A column that a chunk took apart from its store goes back at the end of the block.
        let takes_apart = self.sliced().any(|binding| self.plan.shared.contains(&binding.term.component));
        let work = if takes_apart { quote!({ #cut #call }) } else { quote!(#cut #call) };
        let walk = quote!(#lend for (run, indices) in #runs { #ahead #work #mark });
        let walk = if self.plan.is_vectorized() && !self.plan.threaded {
            let at_each_level = self.at_each_level(&quote!({ #walk }));
            quote!(#at_each_level;)
        } else {
            walk
        };
        (quote!(#select #walk), function)
    }

    fn at_each_level(&self, body: &TokenStream) -> TokenStream {
        let unmask = if self.unmask().is_some() { quote!(unmask) } else { quote!(_) };
        quote!(rt::vectorized(#[inline(always)] |#unmask| #body))
    }

    /// The statements that choose the rows, and an iterator over their runs.
    fn runs(&self, limit: &TokenStream) -> (TokenStream, TokenStream) {
        let add = |&id: &_| {
            let ty = self.emitter.component_type(id);
            quote!(selection.add_holders::<Schema, #ty>(structure, TABLES))
        };
        let select = match &self.plan.rows {
            Rows::All | Rows::Changed => quote!(),
            Rows::RarestOf(components) if components.len() > 1 => {
                let (types, adds) =
                    (components.iter().map(|&id| self.emitter.component_type(id)), components.iter().map(add));
                let cases = (0..components.len() - 1).map(number).map(|case| quote!(#case)).chain([quote!(_)]);
                quote!(match rt::Selection::rarest([#(structure.holder_count::<Schema, #types>()),*]) { #(#cases => #adds,)* })
            }
            Rows::RarestOf(components) | Rows::HoldersOfAny(components) => {
                components.iter().map(add).map(|add| quote!(#add;)).collect()
            }
        };
        let runs = match self.plan.rows {
            Rows::All => quote!(rt::Runs::new(structure, TABLES, #limit)),
            _ => quote!(selection.drain(structure, TABLES, #limit)),
        };
        match (&self.system.kind, self.passes(0, &quote!(at))) {
            (SystemKind::Chunk(_), Some(passes)) => {
                (select, quote!(#runs.flat_map(|(run, _)| structure.passing(run, |at| #passes))))
            }
            _ => (select, runs),
        }
    }

    /// `rows`, and the expression that calls it.
    fn rows_function(&self, columns: &[Parameter]) -> (TokenStream, TokenStream) {
        let (copy_in, copy_out) = self.resource_copies();
        let body = match &self.system.kind {
            SystemKind::Chunk(_) => self.chunk_body(),
            SystemKind::Pair { .. } => self.pairs_body(columns),
            _ => self.each_body(),
        };
        let same_length = columns.iter().skip(1).map(|column| column.cut(&quote!([..len])));
        let (start, result, returns) = match self.buffers_requests() {
            true => (quote!(let mut any_asked = 0;), quote!(any_asked), quote!(-> u32)),
            false => Default::default(),
        };
        let body = quote!(let len = indices.len(); #(#same_length)* #copy_in #start #body #copy_out #result);

        let words = free_words(&body);
        let surroundings =
            self.surroundings().into_iter().filter(|parameter| words.contains(&parameter.name.to_string()));
        let (names, types): (Vec<_>, Vec<_>) =
            surroundings.chain(columns.iter().cloned()).map(|it| (it.name, it.ty)).unzip();
        let arguments = names.iter().map(|name| if name == "rng" { quote!(&rng) } else { quote!(#name) });
        let mut call = quote!(rows(#(#arguments),*));
        if self.plan.threaded {
            call = self.threaded(call, columns);
        }
        let inline = if self.plan.is_vectorized() { quote!(#[inline(always)]) } else { quote!(#[inline]) };
        (quote!(#inline fn rows(#(#names: #types),*) #returns { #body }), call)
    }

    /// All that `run` has in scope and `rows` may need, besides columns.
    fn surroundings(&self) -> Vec<Parameter> {
        let built_in = [
            ("unmask", quote!(rt::Unmask)),
            ("structure", quote!(&rt::Structure)),
            ("time", quote!(&rt::Time)),
            ("rng", quote!(&rt::Rng)),
            ("queue", quote!(&mut rt::Queue<Schema>)),
            ("requests", quote!(&mut rt::Requests<Schema>)),
            ("changed_pairs", quote!(&rt::ChangedPairs)),
            ("run", quote!(rt::Run)),
        ];
        let built_in = built_in.into_iter().map(|(name, ty)| Parameter { name: format_ident!("{name}"), ty });
        let loans = self.grants.loans.iter().map(|loan| &loan.parameter);
        built_in
            .chain(loans.chain(self.grants.unread.values()).chain(self.grants.outboxes.values()).cloned())
            .chain(self.chunk_flags())
            .collect()
    }

    /// Shares `call` out among threads, each with a piece of the columns and places of its own to send to.
    fn threaded(&self, call: TokenStream, columns: &[Parameter]) -> TokenStream {
        let events = self
            .grants
            .outboxes
            .iter()
            .map(|(&id, outbox)| (outbox.name.clone(), type_of(&self.model.events[id].header)));
        let mut sinks = vec![
            (format_ident!("queue"), quote!(rt::Queue<Schema>)),
            (format_ident!("requests"), quote!(rt::Requests<Schema>)),
        ];
        sinks.extend(events.map(|(name, event)| (name, quote!(Vec<#event>))));
        let (sink_types, sink_names) =
            (nested(sinks.iter().map(|(_, ty)| ty)), nested(sinks.iter().map(|(name, _)| name)));
        let lent_sinks = nested(sinks.iter().map(|(name, _)| quote!(&mut *#name)));
        let names = nested(columns.iter().map(|column| &column.name));
        let lent = nested(columns.iter().map(Parameter::reborrow));
        let call = if self.plan.is_vectorized() { self.at_each_level(&call) } else { call };
        let result = if self.buffers_requests() { call } else { quote!(#call; 0) };
        let granule =
            if matches!(self.system.kind, SystemKind::Chunk(_)) { quote!(rt::Runs::BLOCK) } else { quote!(1) };
        quote!(pacer.split::<#sink_types, _>(run.len, #granule, #lent, #lent_sinks, |offset, #names, #sink_names| {
            let run = run.piece(offset, indices.len());
            #result
        }))
    }

    fn each_body(&self) -> TokenStream {
        let flags = self.flag_columns();
        let mask = self.tests_by_flags().then(|| {
            combine(&self.plan.sides[0].tests, |filter, wanted| {
                let Filter::State(partition, state) = filter else { return quote!(true) };
                let (column, state) = (&flags[&partition], self.emitter.state(partition, state));
                if wanted { quote!(#column[i] == #state as u8) } else { quote!(#column[i] != #state as u8) }
            })
        });
        let own = Whereabouts { at: quote!(at), index: quote!(indices[i]) };
        let visit = self.visit(&[own], Passage::default(), mask, &quote!(continue));
        self.row_loop(&visit)
    }

    /// Runs `body` for each row `i` that passes the tests, at location `at`.
    pub fn row_loop(&self, body: &TokenStream) -> TokenStream {
        let at = free_words(body).contains("at").then(|| quote!(let at = run.at(i, indices[i]);));
        let (context, clear) = (self.context_ahead(), self.clear_changes());
        let staged: Vec<_> = self.sliced().filter_map(|binding| Some((binding, binding.stage.as_ref()?))).collect();
        let end = if staged.is_empty() { quote!(len) } else { quote!(end) };
        // A `for` loop would be several times slower in a debug build.
        let rows = match self.passes(0, &quote!(run.at(i, indices[i]))).filter(|_| !self.tests_by_flags()) {
            // A loop that only tests keeps what it reads in registers.
            Some(passes) => {
                quote!(while let Some(i) = rt::first_of(next, #end, |i| #passes) { next = i + 1; #at #body })
            }
            None => quote!(while next < #end { let i = next; next += 1; #at #body }),
        };
        if staged.is_empty() {
            return quote!(#clear #context let mut next = 0; #rows);
        }
        let (mut blocks, mut fill, mut empty, size) = (quote!(), quote!(), quote!(), number(STAGED_ROWS));
        for (binding, stage) in staged {
            let (ty, local, load, store) =
                (&binding.ty, &binding.local, binding.load(&quote!(start + j)), binding.store());
            blocks.extend(quote!(let mut #stage = rt::Staged::<#ty, #size>::new();));
            fill.extend(quote!(#stage.fill(end - start, |j| #load);));
            if binding.writes() {
                empty.extend(quote!(for (i, &#local) in (start..end).zip(#stage.iter()) { #store }));
            }
        }
        quote! {
            #clear
            #context
            comment!("Whole values are put together a block ahead of the calls, so that no call waits for its stores.");
            #blocks
            let mut next = 0;
            while next < len {
                let (start, end) = (next, len.min(next + #size));
                #fill
                #rows
                #empty
                next = end;
            }
        }
    }

    pub fn clear_changes(&self) -> TokenStream {
        self.sliced().filter_map(|binding| binding.changes.as_ref()).map(|changes| quote!(#changes.fill(0);)).collect()
    }
}
