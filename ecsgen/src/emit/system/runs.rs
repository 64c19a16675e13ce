//! The body of `run`: the walk over a system's runs of rows, and the columns that it cuts out of each.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::names::type_of;
use super::super::tokens::{nested, number};
use super::SystemEmitter;
use super::terms::{Bound, Column};
use crate::model::{Access, PartitionId};
use crate::plan::{Requests, Rows, WriteBack};

impl<'a> SystemEmitter<'a> {
    pub fn sliced(&self) -> impl Iterator<Item = &Bound<'a>> {
        self.terms[0].iter().filter(|bound| bound.is_sliced())
    }

    pub fn mask_column(&self, id: PartitionId) -> Ident {
        format_ident!("{}_states_", self.model.partitions[id].header.name.snake_text())
    }

    /// The body of `run`, and the `rows` function if it calls one.
    pub fn over_runs(&self) -> (TokenStream, TokenStream) {
        let (mut columns, mut cut) = self.structure_columns();
        let (mut ahead, mut mark, mut detaches) = (TokenStream::new(), TokenStream::new(), false);
        for bound in self.sliced() {
            let (store, names) =
                (self.store(bound.term.component), nested(bound.columns.iter().map(|column| &column.name)));
            let (begin, end) = self.chunk_tracking(bound);
            let method = if bound.writes() { quote!(slices_mut) } else { quote!(slices) };
            ahead.extend(begin);
            cut.extend(if self.plan.detached.contains(&bound.term.component) {
                let detached = self.fresh(&format!("detached_{}", bound.local.to_string().trim_start_matches("r#")));
                detaches = true;
                quote!(let mut #detached = #store.detach(run); let (#store, #names) = #detached.#method();)
            } else {
                quote!(let #names = #store.#method(run);)
            });
            columns.extend(bound.columns.iter().cloned());
            mark.extend(end);
            mark.extend(bound.changes.iter().map(|changes| quote!(#store.mark_flagged(run, #changes);)));
        }

        let scratch = self.scratch_columns();
        let (cells, cell_types) =
            (nested(scratch.iter().map(|it| &it.name)), nested(scratch.iter().map(|column| &column.item)));
        let (has_scratch, words) = (!scratch.is_empty(), self.request_columns());
        columns.extend(scratch);

        let (ahead_of_rows, lanes) =
            self.system.nearness().map(|near| self.ahead_of_near_rows(near, &columns)).unwrap_or_default();
        let (work, rows) = self.rows(&columns);
        let work = if self.plan.threaded { self.threaded(&work, &columns) } else { work };
        let (work, function) = (quote!(#ahead_of_rows #work), quote!(#lanes #rows));
        let collect = (self.runner.requests == Requests::Buffered).then(|| match self.system.pair_relation() {
            Some(relation) => {
                let relation = self.emitter.relation_kind(relation);
                quote!(collect_pairs(run, #relation, [PARTITIONS, TARGET_PARTITIONS], [#(#words),*]))
            }
            None => quote!(collect(run, PARTITIONS, [#(#words),*])),
        });
        let collect = collect.map(|collect| quote!(if any_requested != 0 { state.requests.#collect; }));
        // A detached column goes back at the end of the block.
        let work = if detaches { quote!({ #cut #work #collect }) } else { quote!(#cut #work #collect) };
        let (fold, write_back) = (self.fold_shares(), self.write_back_parameter());
        let body = quote!(#ahead #work #mark #fold);
        let list = self.system.search().map(|_| self.list_targets());
        let is_dispatched = self.plan.has_vector_rows(self.system) && !self.plan.threaded;
        if is_dispatched && self.plan.visits_whole_tables(self.system) {
            let closure = quote!(#[inline(always)] |run, #cells, #write_back| { #body });
            return (
                quote!(#list rt::vectorized_runs::<#cell_types>(structure, TABLES, &mut state.scratch, #closure);),
                function,
            );
        }
        // Where a run is cut would decide the order of all pairs, and thin out the packs of near ones.
        let in_blocks = has_scratch && !self.plan.threaded && self.system.search().is_none();
        let (select, runs) = self.runs(&if in_blocks { quote!(rt::BLOCK) } else { quote!(rt::WHOLE_TABLE) });
        let walk = match has_scratch {
            true => quote! {
                let scratch = state.scratch.of::<#cell_types>();
                for run in #runs { let #cells = scratch.for_run(run); #body }
            },
            false => quote!(for run in #runs { #body }),
        };
        let walk =
            if is_dispatched { quote!(rt::vectorized(#[inline(always)] |#write_back| { #walk });) } else { walk };
        (quote!(#list #select #walk), function)
    }

    fn scratch_columns(&self) -> Vec<Column> {
        let column = |name: Ident, item: &TokenStream| Column::new(name, item.clone(), Access::Write);
        let flags = [
            ("dummy", matches!(self.runner.write_back, WriteBack::DummyStore)),
            ("again", self.plan.runs_dry),
            ("pending", self.system.nearness().is_some()),
        ];
        let flags = flags.into_iter().filter(|(_, is_needed)| *is_needed).map(|(name, _)| format_ident!("{name}"));
        let bytes = self.sliced().filter_map(|bound| bound.changes.clone()).chain(flags);
        let mut columns = Vec::from_iter(bytes.map(|name| column(name, &quote!(u8))));
        let requests = self.request_columns().into_iter().filter(|_| self.runner.requests == Requests::Buffered);
        columns.extend(requests.map(|name| column(name, &quote!(u32))));
        for (bound, present) in self.terms[0].iter().filter_map(|bound| Some((bound, bound.present.clone()?))) {
            columns.push(column(present, &quote!(u8)));
            columns.extend(bound.columns.iter().cloned());
        }
        columns.extend(self.followed.iter().flat_map(|followed| followed.columns.iter().cloned()));
        columns.extend(self.shares.iter().flat_map(|share| share.columns.iter().cloned()));
        columns
    }

    /// The columns that the structure has for the loop, and the statements that cut them out.
    fn structure_columns(&self) -> (Vec<Column>, TokenStream) {
        let (mut columns, mut cut) = (Vec::new(), TokenStream::new());
        for &id in &self.runner.masks {
            let (name, partition) = (self.mask_column(id), self.emitter.partition_kind(id));
            cut.extend(quote!(let #name = run.states(#partition);));
            columns.push(Column::new(name, quote!(u8), Access::Read));
        }
        if let Some(relation) = self.plan.target_rows.map(|id| self.emitter.relation_kind(id)) {
            cut.extend(quote!(let target_rows = run.target_rows(#relation);));
            columns.push(Column::new(format_ident!("target_rows"), quote!(u32), Access::Read));
            if self.plan.has_target_tables() {
                cut.extend(quote!(let target_tables = run.target_tables(#relation);));
                columns.push(Column::new(format_ident!("target_tables"), quote!(rt::TableId), Access::Read));
            }
        }
        (columns, cut)
    }

    fn write_back_parameter(&self) -> TokenStream {
        if matches!(self.runner.write_back, WriteBack::Plain) { quote!(_) } else { quote!(write_back) }
    }

    /// The statements that choose the rows, and an iterator over their runs.
    fn runs(&self, limit: &TokenStream) -> (TokenStream, TokenStream) {
        let add = |&id: &_| {
            let ty = self.emitter.component_type(id);
            quote!(state.selection.add_with::<Schema, #ty>(structure, TABLES))
        };
        let select = match &self.plan.rows {
            Rows::All | Rows::Changed => quote!(),
            Rows::RarestOf(components) if components.len() > 1 => {
                let (types, adds) =
                    (components.iter().map(|&id| self.emitter.component_type(id)), components.iter().map(add));
                let cases = (0..components.len() - 1).map(number).map(|case| quote!(#case)).chain([quote!(_)]);
                quote!(match rt::Selection::rarest([#(structure.count_with::<Schema, #types>()),*]) { #(#cases => #adds,)* })
            }
            Rows::RarestOf(components) | Rows::AnyOf(components) => {
                components.iter().map(add).map(|add| quote!(#add;)).collect()
            }
        };
        let runs = match self.plan.rows {
            Rows::All => quote!(rt::Runs::new(structure, TABLES, #limit)),
            _ => quote!(state.selection.drain(structure, TABLES, #limit)),
        };
        let passes = self.passes(0, &quote!(at)).filter(|_| self.system.is_chunk());
        let passing = passes.map(|passes| quote!(.flat_map(|run| run.passing(|at| #passes))));
        let kinds = Vec::from_iter(self.runner.stretched.iter().map(|&id| self.emitter.component_kind(id)));
        let stretches = (!kinds.is_empty()).then(|| quote!(.flat_map(|run| run.stretches([#(#kinds as usize),*]))));
        (select, quote!(#runs #passing #stretches))
    }

    /// Shares `work` out among threads, each with a piece of the columns and places of its own to send to.
    fn threaded(&self, work: &TokenStream, columns: &[Column]) -> TokenStream {
        let mut sinks = vec![
            (quote!(queue), quote!(rt::CommandQueue<Schema>), quote!(&mut state.queue)),
            (quote!(requests), quote!(rt::Requests<Partition>), quote!(&mut state.requests)),
        ];
        sinks.extend(self.loans.outboxes.iter().map(|(&id, name)| {
            let event = type_of(&self.model.events[id].header);
            (quote!(#name), quote!(Vec<#event>), quote!(&mut *#name))
        }));
        let (sink_names, sink_types) =
            (nested(sinks.iter().map(|sink| &sink.0)), nested(sinks.iter().map(|sink| &sink.1)));
        let lent_sinks = nested(sinks.iter().map(|sink| &sink.2));
        let names =
            nested([quote!(indices)].into_iter().chain(columns.iter().map(|Column { name, .. }| quote!(#name))));
        let lent = columns.iter().map(|Column { name, access, .. }| match access {
            Access::Read => quote!(#name),
            Access::Write => quote!(&mut *#name),
        });
        let lent = nested([quote!(run.indices)].into_iter().chain(lent));
        let same_length = columns.iter().map(|column| column.cut(&quote!([..indices.len()])));
        let (result, keep) = match self.runner.requests {
            Requests::Buffered => (quote!(any_requested), quote!(let any_requested =)),
            _ => (quote!(0), quote!()),
        };
        let work = quote!(let run = run.piece(offset, indices.len()); #(#same_length)* #work #result);
        let write_back = self.write_back_parameter();
        let work = if self.plan.has_vector_rows(self.system) {
            quote!(rt::vectorized(#[inline(always)] |#write_back| { #work }))
        } else {
            work
        };
        let granule = match () {
            () if self.system.is_chunk() => quote!(rt::BLOCK),
            () if self.system.pairs_all() => quote!(rt::SOURCE_BLOCK),
            () => quote!(1),
        };
        quote! {
            #keep state.dispatcher.split::<#sink_types, _>(
                run.indices.len(), #granule, #lent, #lent_sinks, |offset, #names, #sink_names| { #work }
            );
        }
    }
}
