//! Fetching values into blocks, and from those the list of targets of a pair system that has no relation.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::ToTokens;

use super::super::indexes::{place, point};
use super::super::splits::part;
use super::super::tokens::{nested, number};
use super::SystemEmitter;
use super::locals::constant;
use crate::model::{InputId, Number, Point, QueryId, Radius, Ty, Wrap};
use crate::plan::Borrowed;
use crate::plan::systems::{FETCHED_ROWS, Fetch, Mirror, Near, Subject, TargetList, Whose};
use crate::template::quote;

impl SystemEmitter<'_> {
    /// The local that holds the block of a fetched input.
    pub fn block(&self, id: InputId) -> Ident {
        self.of_input(id, &(), "block")
    }

    /// Fills the block of an input for `run`, which has at most `rows`. `in_row` gives the value of another input in row
    /// `i`, and `leave` is for when no row has a value that the function needs.
    pub fn fetch(
        &self,
        Fetch { input, whose }: Fetch,
        rows: usize,
        in_row: &dyn Fn(InputId) -> TokenStream,
        leave: &TokenStream,
    ) -> TokenStream {
        let (block, store, rows) = (self.block(input), self.store(input), number(rows));
        let whose = match whose {
            Whose::Row => quote!(run),
            Whose::Target => quote!(targets),
            Whose::Handle(holder) => {
                let handle = self.handle(input, &in_row(holder));
                quote!(run.behind(|i| #handle))
            }
        };
        let fetch = match self.runner.inputs[input].maybe {
            true => quote!(let #block = #store.fetch(#whose, block);),
            false => quote!(let Some(#block) = #store.fetch_full(#whose, block) else { #leave };),
        };
        quote!(let block = &mut rt::Block::<_, #rows>::new(); #fetch)
    }

    /// The handle behind which an input is, given the component that holds it.
    pub fn handle(&self, id: InputId, holder: &TokenStream) -> TokenStream {
        match self.runner.inputs[id].subject {
            Subject::Followed(_, follow) => part(holder, &follow.path),
            _ => holder.clone(),
        }
    }

    /// The pattern for the copies in an entry of the list.
    pub fn listed_locals(&self, list: &TargetList) -> TokenStream {
        nested(list.fetches.iter().map(|fetch| self.local(fetch.input)))
    }

    pub fn listed_types(&self, list: &TargetList) -> TokenStream {
        nested(list.fetches.iter().map(|fetch| {
            let ty = self.input_type(fetch.input);
            if self.runner.inputs[fetch.input].maybe { quote!(Option<#ty>) } else { ty }
        }))
    }

    /// Whether the entity at a location is among those of a side.
    pub fn is_on_side(&self, side: usize, at: &TokenStream) -> TokenStream {
        let tables = constant(side, "TABLES");
        let passes = self.passes(side, &self.runner.sides[side].tests, at).into_iter();
        quote!(#tables.contains(#at.table) #(&& #passes)*)
    }

    /// The point in the local of a side's input.
    pub fn point(&self, near: &Near, side: usize) -> TokenStream {
        point(&near.nearness.point, &self.local(near.points[side]).into_token_stream(), near.nearness.by.path())
    }

    /// Finds the value that has a side's point, in a closure that returns an `Option`.
    pub fn look_up_point(&self, near: &Near, side: usize, at: &TokenStream) -> TokenStream {
        let (local, store) = (self.local(near.points[side]), self.store(near.points[side]));
        quote!(let #local = #store.get(structure, #at)?;)
    }

    /// `let targets = ...;`, at the start of `run`.
    pub fn list_targets(&self, list: &TargetList) -> TokenStream {
        let in_row = |id| {
            let block = self.block(id);
            quote!(#block.get(i))
        };
        let fetches = list.fetches.iter().map(|&fetch| self.fetch(fetch, FETCHED_ROWS, &in_row, &quote!(continue)));
        let fetches: TokenStream = fetches.collect();
        let (locals, types) = (self.listed_locals(list), self.listed_types(list));
        let copies = nested(list.fetches.iter().map(|fetch| in_row(fetch.input)));
        let test = skip_unless(self.passes(1, &self.runner.sides[1].tests, &quote!(run.at(i))), &quote!(return None));
        let (ty, clear, entry, finish) = match &list.near {
            None => (quote!(rt::Targets<#types>), quote!(), quote!(Some(#copies)), quote!(finish();)),
            Some(near) => {
                let scalar = self.emitter.types().ty(&Ty::Scalar(near.nearness.point.scalar));
                let axes = number(near.nearness.point.axes.len());
                let (topology, of_world) = match &near.nearness.wrap {
                    None => (quote!(rt::Flat), quote!(rt::Flat)),
                    Some(wrap) => {
                        (self.emitter.torus_type(&near.nearness.point), self.torus(wrap, &near.nearness.point))
                    }
                };
                let radii = near.radii.map(|_| quote!(, rt::OwnRadii<#scalar, #axes>));
                let (finish, notes) = (self.finish_list(near), self.notes(list, near));
                let is_listed = list.fetches.iter().any(|fetch| fetch.input == near.points[1]);
                let locate = (!is_listed).then(|| self.look_up_point(near, 1, &quote!(run.at(i))));
                let copies = list.fetches.iter().map(|fetch| (self.local(fetch.input), in_row(fetch.input)));
                let copies: TokenStream = copies.map(|(local, copy)| quote!(let #local = #copy;)).collect();
                let point = self.point(near, 1);
                (
                    quote!(rt::Neighbours<#scalar, #axes, #types, #topology #radii>),
                    quote!(structure, TARGET_TABLES, #of_world),
                    quote!(#copies #locate Some((#point, #locals))),
                    quote!(#finish; #notes),
                )
            }
        };
        let rows = number(FETCHED_ROWS);
        quote! {
            let targets = state.partners.kept::<#ty>(0);
            targets.clear(#clear);
            for run in rt::Runs::new(structure, TARGET_TABLES, #rows) {
                #fetches
                targets.extend(run, |i| { #test #entry });
            }
            let targets = targets.#finish
        }
    }

    fn torus(&self, wrap: &Wrap, point: &Point) -> TokenStream {
        self.emitter.torus(wrap, point, |id| self.loan(Borrowed::Resource(id)).into_token_stream())
    }

    /// The local that holds the size of the world, for a query with `wrap`.
    pub fn topology(&self, id: QueryId) -> Option<Ident> {
        let named = &self.model.queries[id];
        named.wrap().map(|_| self.locals.name(&id, &named.header.name.snake_text(), "topology"))
    }

    /// Fills those locals, at the start of `run`.
    pub fn topologies(&self) -> TokenStream {
        let topology = |&id: &QueryId| {
            let (wrap, point) = self.model.queries[id].wrap()?;
            let (local, torus) = (self.topology(id), self.torus(wrap, point));
            Some(quote!(let #local = #torus;))
        };
        self.system.queries.iter().filter_map(topology).collect()
    }

    /// The call that sorts the list, for the radius or the radii.
    fn finish_list(&self, near: &Near) -> TokenStream {
        let radius = match &near.nearness.within {
            Radius::Fixed(length) => Literal::f64_unsuffixed(*length).into_token_stream(),
            Radius::Resource(Number { part, path }) => {
                let number = place(&self.loan(Borrowed::Resource(part.item)).into_token_stream(), path);
                quote!(rt::Coordinate::to_f64(#number))
            }
            Radius::Own(_) => {
                let radii = near.radii.into_iter().flatten().map(|radius| {
                    let Some((input, path)) = radius else { return quote!(|_| Some(0.0)) };
                    let (local, store) = (self.local(input), self.store(input));
                    let number = place(&local.to_token_stream(), path);
                    quote!(|at| #store.get(structure, at).map(|#local| rt::Coordinate::to_f64(#number)))
                });
                return quote!(finish(structure, TABLES, #(#radii),*));
            }
        };
        quote!(finish(structure, #radius))
    }

    /// What the list must know of the sources before any is visited.
    fn notes(&self, list: &TargetList, near: &Near) -> TokenStream {
        let sources = (list.mirror == Mirror::Tested).then(|| self.is_on_side(0, &quote!(at))).into_iter();
        let starts = near.notes_starts.then(|| {
            let (locate, point) = (self.look_up_point(near, 0, &quote!(at)), self.point(near, 0));
            quote!(targets.note_starts(structure, TABLES, |at| { #locate Some(#point) });)
        });
        quote!(#(targets.note_sources(structure, |at| #sources);)* #starts)
    }
}

/// A statement that leaves unless all the tests hold.
pub fn skip_unless(tests: impl IntoIterator<Item = TokenStream>, leave: &TokenStream) -> Option<TokenStream> {
    let tests = Vec::from_iter(tests);
    (!tests.is_empty()).then(|| quote!(if #(!#tests)||* { #leave; }))
}
