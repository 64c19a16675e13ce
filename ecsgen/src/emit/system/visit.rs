//! One call of the user's function, for a row or a pair, with all that goes before and after it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::tokens::{field_value, mutability, number};
use super::SystemEmitter;
use super::terms::Passage;
use crate::model::{Access, SystemKind};
use crate::plan::Route;

/// Where one side of a visit is.
pub struct Whereabouts {
    /// Its `Location`. Only what is looked up, blended or left out of a query needs it.
    pub at: TokenStream,
    pub index: TokenStream,
}

impl SystemEmitter<'_> {
    /// Whether a row's requests go to a buffer, which lets the loop vectorise, rather than to the queue.
    pub fn buffers_requests(&self) -> bool {
        self.takes_requests() && self.plan.is_vectorized()
    }

    /// The buffers for those requests: one for each word of each side.
    pub fn ask_columns(&self) -> Vec<Ident> {
        match (0..self.plan.sides.len()).map(|side| self.request_words(side)).sum() {
            _ if !self.buffers_requests() => Vec::new(),
            1 => vec![format_ident!("asks")],
            words => (0..words).map(|word| format_ident!("asks_{word}_")).collect(),
        }
    }

    /// With a `mask`, values are loaded and stored regardless, and only the call depends on it.
    pub fn visit(
        &self,
        sides: &[Whereabouts],
        payload: Passage,
        mask: Option<TokenStream>,
        skip: &TokenStream,
    ) -> TokenStream {
        let (mut blends, mut before, mut after, mut rows) =
            (TokenStream::new(), TokenStream::new(), TokenStream::new(), Vec::new());
        for (side, Whereabouts { at, index }) in sides.iter().enumerate() {
            let (mut fields, mut later) = (Vec::new(), TokenStream::new());
            for binding in &self.bindings[side] {
                let passage = self.passage(binding, at, skip);
                // What reads the remains borrows them, so it comes after all that is taken out.
                if binding.route == Route::Remains && !binding.writes() { &mut later } else { &mut before }
                    .extend(passage.before);
                after.extend(passage.after);
                fields.push(field_value(&binding.field, &passage.value));
                if let Some(field) = &binding.blended {
                    let (local, store) = (
                        self.fresh(&format!("blended_{}", field.to_string().trim_end_matches("_blended_"))),
                        &self.grants.stores[&binding.term.component],
                    );
                    blends.extend(quote!(let #local = #store.blended(structure, #at, time.alpha);));
                    fields.push(quote!(#field: #local));
                }
            }
            before.extend(later);
            let (visit, partitions) = (Self::of_side(side, "visit"), Self::of_side(side, "PARTITIONS"));
            // Word by word, since a debug build would make calls of anything shorter.
            let words: Vec<_> = (0..self.request_words(side)).map(number).collect();
            if self.observes_despawns() {
                fields.push(quote!(entity_: observed.entity, world_: ::core::marker::PhantomData));
            } else {
                let zeros = words.iter().map(|_| number(0));
                before.extend(quote!(let mut #visit = rt::Visit { index: #index, asked: [#(#zeros),*] };));
                fields.push(quote!(structure_: structure, visit_: &mut #visit));
            }
            if self.buffers_requests() {
                let first = if side == 0 { 0 } else { self.request_words(0) };
                for (word, asks) in words.iter().zip(&self.ask_columns()[first..]) {
                    after.extend(quote!(#asks[i] |= #visit.asked[#word]; any_asked |= #visit.asked[#word];));
                }
            } else if self.takes_requests() {
                after.extend(
                    quote!(if #(#visit.asked[#words] != 0)||* { requests.push(structure, #partitions, #visit); }),
                );
            }
            fields.extend(self.system.stage.is_none().then(|| quote!(reason_: observed.reason)));
            rows.push(quote!({ #(#fields),* }));
        }

        let indices = sides.iter().map(|side| &side.index);
        let (entities, seek) = match &rows[..] {
            [source, target] => {
                let value = self.payload_access().map(|_| field_value(&quote!(payload), &payload.value));
                (quote!(Pair { source: Source #source, target: Target #target, #value }), quote!(visit_pair))
            }
            _ => (quote!(Row #(#rows)*), quote!(visit)),
        };
        let own: Vec<_> = sides.iter().filter(|_| !self.observes_despawns()).map(|side| side.at.clone()).collect();
        let context = (self.has_context_per_row() || self.system.stage.is_none()).then(|| self.context(&own));
        let (open, divide, user_call, fetch_payload) =
            (self.open_shared(), self.divide_shared(), self.call(), payload.before);
        let call = quote! {
            #context
            cx.rng.#seek(#(#indices),*);
            let e = #entities;
            #user_call
        };
        let call = mask.map_or_else(|| call.clone(), |mask| quote!(if #mask { #call }));
        let unmask = self.unmask();
        quote!(#blends #fetch_payload #open #before #divide #call #unmask #after)
    }

    /// The payload of the pair `key`.
    pub fn looked_up_payload(&self) -> Passage {
        let (SystemKind::Pair { relation, .. }, Some(access)) = (&self.system.kind, self.payload_access()) else {
            return Passage::default();
        };
        let (payloads, mutable) = (&self.grants.payloads[relation], mutability(access));
        let (fetch, value) = match access {
            Access::Read => (quote!(get), quote!(payload)),
            Access::Write if self.model.is_plain(&self.model.relations[*relation].data.body) => {
                (quote!(get_mut), quote!(&mut payload))
            }
            Access::Write => (quote!(get_mut), quote!(rt::PayloadMut::tracked(&mut payload))),
        };
        Passage {
            before: quote!(let Some(#mutable payload) = #payloads.#fetch(key) else { continue };),
            value,
            after: quote!(),
        }
    }

    /// The context, where one serves every row.
    pub fn context_ahead(&self) -> Option<TokenStream> {
        (!self.has_context_per_row()).then(|| self.context(&[]))
    }

    pub fn observation(&self) -> TokenStream {
        let own = Whereabouts { at: quote!(observed.at), index: quote!(observed.entity.index()) };
        self.visit(&[own], Passage::default(), None, &quote!(return))
    }
}
