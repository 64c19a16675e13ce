//! The loop over one run of rows.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::filters::combine;
use super::super::tokens::{mutability, number};
use super::SystemEmitter;
use super::terms::{Column, Passage};
use super::visit::Position;
use crate::model::{Filter, PairOrder, SystemKind};
use crate::plan::{Passing, Requests, WriteBack};

/// How many rows are staged at a time for a function that may not be inlined.
const STAGED_ROWS: usize = 64;

impl SystemEmitter<'_> {
    pub fn has_rows_function(&self) -> bool {
        !self.runner.context_per_row
            && !matches!(self.system.kind, SystemKind::Pair { order: PairOrder::TargetsFirst, .. })
    }

    /// The statements that visit a run, and the function `rows` if they call it. If requests are buffered they leave
    /// `any_requested` in scope or, for a thread, end in its value.
    pub fn rows(&self, columns: &[Column]) -> (TokenStream, TokenStream) {
        let body = match &self.system.kind {
            SystemKind::Chunk(_) => self.chunk_body(),
            SystemKind::Pair { .. } => self.pairs_body(columns),
            _ => self.each_body(),
        };
        let is_buffered = self.runner.requests == Requests::Buffered;
        let ((copy_in, copy_out), start) =
            (self.resource_copies(), is_buffered.then(|| quote!(let mut any_requested = 0;)));
        let (result, returns) = if is_buffered { (quote!(any_requested), quote!(-> u32)) } else { Default::default() };
        if !self.has_rows_function() {
            let (rows, result) = (quote!((run.indices, run.indices.len())), self.plan.threaded.then_some(result));
            return (quote!(#copy_in let (indices, len) = #rows; #start #body #copy_out #result), quote!());
        }
        let (parameters, arguments): (Vec<_>, Vec<_>) = self.rows_parameters(columns).into_iter().unzip();
        let (shares, context) = (self.system.is_chunk().then(|| self.share_out()), self.context(&[]));
        let function = quote! {
            #[inline(always)]
            fn rows(mut cx: Context<'_>, run: rt::Run<'_>, #(#parameters),*) #returns {
                let (structure, indices, len) = (run.structure, run.indices, run.indices.len());
                #start
                #body
                #result
            }
        };
        let call = quote!(rows(cx, run, #(#arguments),*));
        let call = match is_buffered {
            true if self.plan.threaded => call,
            true => quote!(let any_requested = #call; #copy_out),
            false => quote!(#call; #copy_out),
        };
        (quote!(#copy_in #shares #context #call), function)
    }

    /// Each parameter of `rows` after the context and the run, with its argument.
    fn rows_parameters(&self, columns: &[Column]) -> Vec<(TokenStream, TokenStream)> {
        let runner = self.runner;
        let columns = columns.iter().map(|Column { name, item, access, .. }| {
            let mutable = mutability(*access);
            (quote!(#name: &#mutable [#item]), quote!(#name))
        });
        let looked_up = runner.looked_up.keys().map(|item| &self.loans.names[item]).map(|name| quote!(#name));
        let requests = if self.plan.threaded { quote!(requests) } else { quote!(&mut state.requests) };
        let others = [
            (runner.bindings.iter().flatten().any(|binding| binding.blended), quote!(time: &rt::Time), quote!(time)),
            (runner.picks_pairs, quote!(changed_pairs: &rt::ChangedPairs), quote!(&state.changed_pairs)),
            (runner.requests == Requests::Queued, quote!(requests: &mut rt::Requests<Partition>), requests),
            (!matches!(runner.write_back, WriteBack::Plain), quote!(write_back: rt::WriteBack), quote!(write_back)),
        ];
        columns
            .chain(self.parameters(&runner.looked_up).into_iter().zip(looked_up))
            .chain(self.chunk_flags().map(|name| (quote!(#name: &mut bool), quote!(#name))))
            .chain(
                others
                    .into_iter()
                    .filter(|(is_needed, ..)| *is_needed)
                    .map(|(_, parameter, argument)| (parameter, argument)),
            )
            .collect()
    }

    fn each_body(&self) -> TokenStream {
        let mask = (!self.runner.masks.is_empty()).then(|| {
            combine(&self.plan.sides[0].tests, |filter, wanted| {
                let Filter::State(partition, state) = filter else { return quote!(true) };
                let (column, state) = (self.mask_column(partition), self.emitter.state(partition, state));
                if wanted { quote!(#column[i] == #state as u8) } else { quote!(#column[i] != #state as u8) }
            })
        });
        let own = Position { at: quote!(at), index: quote!(indices[i]) };
        self.row_loop(&self.visit(&[own], Passage::default(), mask, &quote!(continue)))
    }

    /// Runs `body` for each row `i` that passes the tests, at location `at`.
    pub fn row_loop(&self, body: &TokenStream) -> TokenStream {
        let (at, clear) = (self.runner.locates_rows().then(|| quote!(let at = run.at(i);)), self.clear_changes());
        let staged = Vec::from_iter(self.sliced().filter(|bound| bound.passing == Passing::Staged));
        let end = if staged.is_empty() { quote!(len) } else { quote!(end) };
        // A `for` loop would be several times slower in a debug build.
        let rows = match self.passes(0, &quote!(run.at(i))).filter(|_| self.runner.masks.is_empty()) {
            // A loop that only tests keeps what it reads in registers.
            Some(passes) => {
                quote!(while let Some(i) = rt::first_of(next, #end, |i| #passes) { next = i + 1; #at #body })
            }
            None => quote!(while next < #end { let i = next; next += 1; #at #body }),
        };
        if staged.is_empty() {
            return quote!(#clear let mut next = 0; #rows);
        }
        let (mut blocks, mut fill, mut empty, size) = (quote!(), quote!(), quote!(), number(STAGED_ROWS));
        for bound in staged {
            let (ty, block, load, store) = (&bound.ty, &bound.local, bound.load(&quote!(start + j)), bound.store());
            blocks.extend(quote!(let mut #block = rt::Staged::<#ty, #size>::EMPTY;));
            fill.extend(quote!(#block.fill(end - start, |j| #load);));
            if bound.writes() {
                empty.extend(quote!(for (i, &#block) in (start..end).zip(#block.iter()) { #store }));
            }
        }
        quote! {
            #clear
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
        self.sliced().filter_map(|bound| bound.changes.as_ref()).map(|changes| quote!(#changes.fill(0);)).collect()
    }
}
