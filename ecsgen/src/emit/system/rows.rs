//! The loop over one run of rows.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::filters::combine;
use super::super::tokens::{mutability, number};
use super::SystemEmitter;
use super::terms::{Bound, Column, Passage};
use super::visit::Position;
use crate::model::{Filter, Pairs, SystemKind};
use crate::plan::{Passing, Requests, WriteBack};

/// How many rows are staged at a time for a function that may not be inlined.
const STAGED_ROWS: usize = 64;

impl SystemEmitter<'_> {
    pub fn has_rows_function(&self) -> bool {
        !self.runner.context_per_row && self.plan.order.is_none()
    }

    /// The statements that visit a run, and the function `rows` if they call it. If requests are buffered they leave
    /// `any_requested` in scope.
    pub fn rows(&self, columns: &[Column]) -> (TokenStream, TokenStream) {
        let body = match &self.system.kind {
            SystemKind::Chunk(_) => self.chunk_body(),
            SystemKind::Pair { pairs: Pairs::Searched(_), .. } => self.search_body(columns),
            SystemKind::Pair { .. } => self.pairs_body(columns),
            _ => self.each_body(),
        };
        let (fill, (copy_in, copy_out)) =
            (self.system.nearness().is_none().then(|| self.fill_scratch()), self.resource_copies());
        let is_buffered = self.runner.requests == Requests::Buffered;
        let start = is_buffered.then(|| quote!(let mut any_requested = 0;));
        if !self.has_rows_function() {
            let rows = quote!((run.indices, run.indices.len()));
            return (quote!(#copy_in let (indices, len) = #rows; #start #fill #body #copy_out), quote!());
        }
        let (parameters, arguments): (Vec<_>, Vec<_>) = self.rows_parameters(columns).into_iter().unzip();
        let (result, returns) = if is_buffered { (quote!(any_requested), quote!(-> u32)) } else { Default::default() };
        let function = quote! {
            #[inline(always)]
            fn rows(mut cx: Context<'_>, run: rt::Run<'_>, #(#parameters),*) #returns {
                let (structure, indices, len) = (run.structure, run.indices, run.indices.len());
                #start
                #fill
                #body
                #result
            }
        };
        let (shared, context) = (self.system.is_chunk().then(|| self.share_out()), self.context(&[]));
        let (call, keep) =
            (quote!(rows(cx, run, #(#arguments),*)), is_buffered.then(|| quote!(let mut any_requested =)));
        if !self.plan.runs_dry {
            return (quote!(#copy_in #shared #context #keep #call; #copy_out), function);
        }
        let (dry, add) = (self.dry_context(), is_buffered.then(|| quote!(any_requested |=)));
        let one_row = columns.iter().map(|column| column.cut(&quote!([i..][..1])));
        let work = quote! {
            #copy_in
            comment!("A dry run, which leaves a row as it was if it gives a command or sends an event.");
            #dry
            #keep #call;
            comment!("Those rows again, one by one.");
            rt::each_flagged(again, |i, again| {
                let run = run.piece(i, 1);
                #(#one_row)*
                #context
                #add #call;
            });
        };
        (work, function)
    }

    /// Prepares the scratch columns that the loop reads.
    pub fn fill_scratch(&self) -> TokenStream {
        let changes = self.sliced().filter_map(|bound| bound.changes.as_ref());
        let fetches = self.terms[0].iter().filter(|bound| bound.present.is_some()).map(|bound| {
            let (Bound { local, present, .. }, store) = (bound, self.store(bound.term.component));
            let keep = Column::keeper(local, &bound.columns);
            quote!(#store.fetch(run, #present, #keep);)
        });
        let shares = self.clear_shares();
        let fetches = fetches.chain(self.followed.iter().filter_map(|it| self.fetch_followed(it)));
        quote!(#(#changes.fill(0);)* #shares #(#fetches)*)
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
        let (searches, is_queued) =
            (self.system.search().is_some(), matches!(runner.requests, Requests::Queued | Requests::ByBlock));
        let targets = searches.then(|| self.targets_type());
        let others = [
            (searches, quote!(targets: &#targets), quote!(targets)),
            (runner.bindings.iter().flatten().any(|binding| binding.blended), quote!(time: &rt::Time), quote!(time)),
            (runner.picks_pairs, quote!(changed_pairs: &rt::ChangedPairs), quote!(&state.changed_pairs)),
            (is_queued, quote!(requests: &mut rt::Requests<Partition>), requests),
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

    /// Whether row `i` passes the tests, if they are all of flags.
    pub fn flag_mask(&self) -> Option<TokenStream> {
        (!self.runner.masks.is_empty()).then(|| {
            combine(&self.plan.sides[0].tests, |filter, wanted| {
                let Filter::State(partition, state) = filter else { return quote!(true) };
                let (column, state) = (self.mask_column(partition), self.emitter.state(partition, state));
                if wanted { quote!(#column[i] == #state as u8) } else { quote!(#column[i] != #state as u8) }
            })
        })
    }

    fn each_body(&self) -> TokenStream {
        let own = Position::new(quote!(at), quote!(indices[i]));
        self.row_loop(&self.visit(&[own], Passage::default(), self.flag_mask(), &quote!(continue)))
    }

    /// Runs `body` for each row `i` that passes the tests, at location `at`.
    pub fn row_loop(&self, body: &TokenStream) -> TokenStream {
        let at = self.runner.locates_rows().then(|| quote!(let at = run.at(i);));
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
            return quote!(let mut next = 0; #rows);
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
}
