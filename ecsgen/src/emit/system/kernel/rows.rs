//! The blocks of a run, and the function `rows` that has the loop over one.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::super::super::tokens::{mutability, number};
use super::super::context::Filling;
use super::KernelEmitter;
use crate::model::{ColumnId, Idx};
use crate::plan::systems::{Drain, Frame, Guard, Passing, Sink, Visits, Walk, WriteBack};
use crate::template::quote;

impl KernelEmitter<'_> {
    /// Whether the loop tells, in `requested`, if its columns of requests have any.
    fn collects(&self) -> bool {
        self.kernel.after_block.iter().any(|drain| matches!(drain, Drain::Requests(_)))
    }

    /// The statements that visit all of `run`.
    pub(super) fn blocks(&self) -> TokenStream {
        let start = self.collects().then(|| quote!(let mut requested = 0;));
        let drains: TokenStream = self.kernel.after_block.iter().map(|drain| self.drain(drain)).collect();
        let is_dry = self.kernel.call.deferred.is_some();
        if let Walk::Tables { is_divisible: true } = self.kernel.walk {
            let (cut, work) =
                (self.shadow_slices(&quote!([start..][..run.indices.len()])), self.enter_rows(None, is_dry));
            return quote!(#start fours.each(run, #[inline(always)] |start, run| { #cut #work }); #drains);
        }
        let Some(rows) = self.kernel.block.map(number) else {
            let rows = self.enter_rows(None, is_dry);
            return quote!(#start #rows #drains);
        };
        let (cut, work) = (self.shadow_slices(&quote!([start..][..run.indices.len()])), self.enter_rows(None, is_dry));
        quote!(for (start, run) in run.blocks(#rows) { #cut #start #work #drains })
    }

    /// Visits `run`, with this range of each column.
    pub(super) fn enter_rows(&self, range: Option<&TokenStream>, is_dry: bool) -> TokenStream {
        let call = &self.kernel.call;
        let shared = matches!(self.kernel.visits, Visits::Chunk).then(|| self.open_and_divide_views(&call.viewed));
        let context = (!call.has_own_context).then(|| self.context(&Filling { is_dry, ..self.filling() }));
        if let Frame::Inline = self.kernel.frame {
            let (cut, body) = (range.map(|range| self.shadow_slices(range)), self.rows_body());
            return quote!(#cut #context #body);
        }
        let columns = self.slices().map(|id| match (range, self.column(id)) {
            (Some(range), _) => self.cut(id, range),
            (None, name) => quote!(#name),
        });
        let others = self.other_parameters().into_iter().map(|[_, argument]| argument);
        let (name, keep) = (self.rows_name(), self.collects().then(|| quote!(requested |=)));
        quote!(#shared #context #keep #name(cx, run, #(#columns,)* #(#others),*);)
    }

    fn rows_name(&self) -> Ident {
        match self.runner.kernels.len() {
            1 => format_ident!("rows"),
            _ => self.locals.name(&self.position, "rows", &self.position.index().to_string()),
        }
    }

    pub fn rows_function(&self) -> Option<TokenStream> {
        let Frame::Function(_) = self.kernel.frame else { return None };
        let columns = self.slices().map(|id| {
            let (name, item, mutable) =
                (self.column(id), self.item_type(id), mutability(self.kernel.columns[id].access));
            quote!(#name: &#mutable [#item])
        });
        let others = self.other_parameters().into_iter().map(|[parameter, _]| parameter);
        let (name, body) = (self.rows_name(), self.rows_body());
        let (returns, start, result) = match self.collects() {
            true => (quote!(-> u32), quote!(let mut requested = 0;), quote!(requested)),
            false => Default::default(),
        };
        Some(quote! {
            #[inline(always)]
            fn #name(mut cx: Context<'_>, run: rt::Run<'_>, #(#columns,)* #(#others),*) #returns {
                let structure = run.structure;
                #start
                #body
                #result
            }
        })
    }

    /// Each parameter of `rows` after its columns, with its argument.
    fn other_parameters(&self) -> Vec<[TokenStream; 2]> {
        let (kernel, mut parameters) = (self.kernel, Vec::new());
        let mut add = |name: &dyn quote::ToTokens, ty: TokenStream, argument: Option<TokenStream>| {
            parameters.push([quote!(#name: #ty), argument.unwrap_or(quote!(#name))]);
        };
        for &guard in &kernel.guards {
            if let Guard::Editing(id) = guard
                && !self.runner.inputs[id].is_plain
            {
                add(&self.touched(id), quote!(&mut bool), None);
            }
        }
        if self.takes_held() {
            add(&quote!(held), quote!(rt::Held), None);
        }
        if self.takes_picks() {
            add(&quote!(chosen), quote!(&[u32]), None);
        }
        if let Some(list) = &self.runner.targets {
            let copies = self.listed_types(list);
            add(&quote!(targets), quote!(&[(rt::Location, #copies)]), None);
        }
        if self.runner.inputs.values().any(|input| input.is_blended) {
            add(&quote!(time), quote!(&rt::Time), None);
        }
        if let Visits::Links { picks_pairs: true, .. } = kernel.visits {
            add(&quote!(picked), quote!(&rt::ChangedPairs), Some(quote!(&state.changed_pairs)));
        }
        let needs_requests = |(side, sink): (usize, &Sink)| matches!(sink, Sink::Queue) || self.parks(side);
        if kernel.call.requests.iter().enumerate().any(needs_requests) {
            let [_, lent] = self.requests_in_run();
            add(&quote!(requests), quote!(&mut rt::RequestQueue<Schema>), Some(lent));
        }
        if !matches!(kernel.call.write_back, WriteBack::Plain) {
            add(&quote!(writeback), quote!(rt::WriteBack), None);
        }
        let Frame::Function(loans) = &kernel.frame else { return parameters };
        let stores = self.parameters(loans).into_iter().zip(loans.keys().map(|&item| self.loan(item)));
        stores.map(|(parameter, name)| [parameter, quote!(#name)]).chain(parameters).collect()
    }

    /// The fetches and the visits of one block.
    fn rows_body(&self) -> TokenStream {
        let kernel = self.kernel;
        let in_row = |id| match kernel.bindings[id].passing {
            Passing::Fetched => {
                let block = self.block(id);
                quote!(#block.get(i))
            }
            _ => self.load(id),
        };
        let leave = if self.collects() { quote!(return 0) } else { quote!(return) };
        let rows = kernel.block.unwrap_or_default();
        let fetches = kernel.fetches.iter().map(|&fetch| self.fetch(fetch, rows, &in_row, &leave));
        let (targets, visits) = (self.find_targets(), self.visits());
        quote!(#targets #(#fetches)* #visits)
    }

    pub(super) fn collect_requests(&self, columns: &[ColumnId]) -> TokenStream {
        let ([requests, _], columns) = (self.requests_in_run(), columns.iter().map(|&id| self.column(id)));
        let collect = match self.kernel.visits {
            Visits::Target { relation, .. } => {
                let relation = self.emitter.relation_kind(relation);
                quote!(collect_pairs(run, #relation, [PARTITIONS, TARGET_PARTITIONS], [#(#columns),*]))
            }
            _ => quote!(collect(run, PARTITIONS, [#(#columns),*])),
        };
        quote!(if requested != 0 { #requests.#collect; })
    }
}
