//! The loops of a `near` system: packs of crowded sources, which the runtime takes past their targets, and the rest.

use proc_macro2::TokenStream;

use super::super::super::tokens::{mutability, nested, number};
use super::super::context::{Filling, Within};
use super::super::locals::constant;
use super::super::targets::skip_unless;
use super::KernelEmitter;
use super::call::SideAt;
use super::inputs::Surrounded;
use crate::model::ColumnId;
use crate::plan::systems::{Effects, Mirror, Near, Passing, TargetList};
use crate::template::quote;

impl KernelEmitter<'_> {
    fn list(&self) -> Option<(&TargetList<'_>, &Near<'_>)> {
        self.runner.targets.as_ref().and_then(|list| Some((list, list.near.as_ref()?)))
    }

    fn offset_pattern(&self) -> TokenStream {
        if self.system.wraps() { quote!(offset) } else { quote!(()) }
    }

    /// Finds where the sources of `run` are, and visits them in packs if it can.
    pub(super) fn ahead_of_near_rows(&self, packs: Option<Effects>) -> TokenStream {
        let Some((list, near)) = self.list() else { return quote!() };
        let at = quote!(run.at(i));
        let test = skip_unless(self.own_test(&at), &quote!(return None));
        let is_mirrored = match list.mirror {
            Mirror::Never => quote!(false),
            Mirror::Always => quote!(true),
            Mirror::Tested => self.is_on_side(1, &at),
        };
        let (input, point) = (near.points[0], self.point(near, 0));
        let locate = match self.kernel.bindings[input].passing {
            _ if near.notes_starts => quote!(locate_starts(run, |i| { #test Some(#is_mirrored) })),
            Passing::InPlace | Passing::Copied => {
                let (local, value) = (self.local(input), self.load(input));
                quote!(locate(run, |i| { #test let #local = &#value; Some((#point, #is_mirrored)) }))
            }
            _ => {
                let find = self.look_up_point(near, 0, &at);
                quote!(locate(run, |i| { #test #find Some((#point, #is_mirrored)) }))
            }
        };
        let packs = packs.map(|effects| self.packs(list, effects));
        quote!(targets.#locate; #packs)
    }

    fn packs(&self, list: &TargetList, effects: Effects) -> TokenStream {
        let kernel = self.kernel;
        let held = Vec::from_iter(self.fields(0).filter(|&(id, _)| kernel.bindings[id].passing != Passing::Present));
        let shares = Vec::from_iter(kernel.call.shares.iter().flat_map(|(.., columns)| columns.iter().copied()));
        let share = |id: ColumnId| self.locals.name(&id, "own", &self.column(id).to_string());
        let (share_locals, share_columns): (Vec<_>, Vec<_>) =
            shares.iter().map(|&id| (share(id), self.column(id))).unzip();

        let loads = held.iter().map(|&(id, _)| self.pass_input(id, &quote!(run.at(i)), &quote!()).before);
        let values = nested(held.iter().map(|&(id, _)| self.local(id)).chain(share_locals.clone()));
        let parameters = held.iter().map(|&(id, input)| (mutability(input.access), self.local(id)));
        let parameters = parameters.map(|(mutable, local)| quote!(#mutable #local));
        let parameters = nested(parameters.chain(share_locals.iter().map(|local| quote!(mut #local))));
        let stores = held.iter().filter(|(_, input)| input.writes()).map(|&(id, _)| self.store_back(id));

        let is_dry = effects == Effects::Dry;
        let context = self.context(&Filling { within: Within::Pack, is_dry, ..self.filling() });
        let parking = self.parking(&quote!(call.requests));
        let ends = [(quote!(call.indices[0]), quote!(call.words.0)), (quote!(call.indices[1]), quote!(call.words.1))];
        let entities = self.entities_of_call(&ends);
        let (call, listed, offset) = (self.call(), self.listed_locals(list), self.offset_pattern());
        let keep_shares = self.keep_shares(|id| quote::ToTokens::into_token_stream(share(id)));
        let (mode, has_given) = match effects {
            Effects::Dry => (quote!(rt::Dry), self.take_wanted()),
            Effects::Real if self.system.has_commands => {
                (quote!(rt::Real), quote!(cx.commands.count_if_grown().is_some()))
            }
            Effects::Real => (quote!(rt::Real), quote!(false)),
        };
        let requests = (0..2).map(|side| {
            let (partitions, words) = (constant(side, "PARTITIONS"), number(self.runner.sides[side].request.words()));
            if self.runner.takes_requests { quote!((#partitions, [0; #words])) } else { quote!((&[], [0; #words])) }
        });
        let (method, threads) = match kernel.dispatch.granule {
            Some(_) => (quote!(in_parallel_packs), quote!(, &state.dispatcher)),
            None => (quote!(in_packs), quote!()),
        };
        quote! {
            let visited = targets.#method(
                (Kernel, #mode #threads),
                (run, *time, state.streams.rng(seed)),
                (&mut state.queue, &mut state.requests),
                (#(#requests),*),
                |i| { #(#loads)* #(let #share_locals = #share_columns[i];)* #values },
                #[inline(always)]
                move |own, target, call| {
                    let #parameters = own;
                    let (#listed, #offset) = target;
                    #context
                    #parking
                    let e = #entities;
                    #call
                    #keep_shares
                    (#values, #has_given)
                },
            );
            for (i, #values) in visited { #(#stores)* #(#share_columns[i] = #share_locals;)* }
        }
    }

    /// A source stays in locals while it meets its neighbours.
    pub(super) fn near_pairs(&self) -> TokenStream {
        let Some((list, _)) = self.list() else { return quote!() };
        let ends = [SideAt { is_outer: true, ..SideAt::at(quote!(at)) }, SideAt::at(quote!(target))];
        let Surrounded { before, value: visit, after } = self.visit(&ends, None, &quote!(continue));
        let (listed, offset) = (self.listed_locals(list), self.offset_pattern());
        quote! {
            let mut pending = targets.pending(run);
            while let Some((i, neighbours)) = pending.next_source() {
                let at = run.at(i);
                #before
                for (target, #listed, #offset) in neighbours { #visit }
                #after
            }
        }
    }
}
