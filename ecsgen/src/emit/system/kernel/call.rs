//! One call of the system's function, for a row or a pair, with all that goes before and after it.

use proc_macro2::TokenStream;

use super::super::super::splits::part;
use super::super::super::tokens::{field_value, number};
use super::super::context::Filling;
use super::super::locals::constant;
use super::KernelEmitter;
use super::inputs::Surrounded;
use crate::plan::systems::{Passing, Sink, WriteBack};
use crate::template::quote;

/// Where one side of a call is.
pub struct SideAt {
    /// Its `Location`. Only what is looked up, blended or left out of a query needs it.
    pub at: TokenStream,
    pub index: TokenStream,
    /// Whether it stays the same through an inner loop, outside which its columns and requests are then handled.
    pub is_outer: bool,
}

impl SideAt {
    pub fn at(at: TokenStream) -> Self {
        Self { index: quote!(#at.index), at, is_outer: false }
    }
}

impl KernelEmitter<'_> {
    /// The call, and what an outer side needs before and after the inner loop. `skip` passes over it. With a `mask`,
    /// values are loaded and stored regardless, and only the call depends on it.
    pub(super) fn visit(&self, places: &[SideAt], mask: Option<TokenStream>, skip: &TokenStream) -> Surrounded {
        let (kernel, is_alive) = (self.kernel, !self.system.observes_despawns());
        let [mut inner, mut outer] = [Surrounded::default(), Surrounded::default()];
        let mut blends = TokenStream::new();
        for (id, input) in self.runner.inputs.iter() {
            let SideAt { at, is_outer, .. } = &places[input.side];
            let Surrounded { before, after, .. } = self.pass_input(id, at, skip);
            let steps = if *is_outer && !kernel.bindings[id].columns.is_empty() { &mut outer } else { &mut inner };
            steps.before.extend(before);
            steps.after.extend(after);
            if input.is_blended {
                let (local, store) = (self.of_input(id, &(), "blended"), self.store(id));
                blends.extend(quote!(let #local = #store.blended(structure, #at, time.alpha);));
            }
        }
        let mut ends = Vec::new();
        for (side, SideAt { index, is_outer, .. }) in places.iter().enumerate() {
            let (request, zeros) = (self.request(side), self.no_request(side));
            let steps = if *is_outer { &mut outer } else { &mut inner };
            steps.before.extend(is_alive.then(|| quote!(let mut #request = #zeros;)));
            steps.after.extend(self.keep_request(side, index));
            ends.push((index.clone(), quote!(&mut #request)));
        }

        let own = Vec::from_iter(places.iter().filter(|_| is_alive).map(|place| place.at.clone()));
        let context = kernel.call.has_own_context.then(|| self.context(&Filling { own: &own, ..self.filling() }));
        let seek = if places.len() == 2 { quote!(visit_pair) } else { quote!(visit) };
        let indices = places.iter().map(|place| &place.index);
        let (parking, entities, call) = (self.parking(&self.requests()[1]), self.entities_of_call(&ends), self.call());
        let call = quote!(#parking let e = #entities; #call);
        // A store under the mask would keep the compiler from turning the branch into a blend.
        let call = mask.map_or_else(|| call.clone(), |mask| quote!(if #mask { #call }));
        let (open, divide) = (self.open_views(&kernel.call.viewed), self.divide_views(&kernel.call.viewed));
        let (start_shares, undo, write_back) = (self.start_shares(), self.undo(), self.write_back());
        let keep_shares = self.keep_shares(|id| {
            let shares = self.column(id);
            quote!(#shares[i])
        });
        let Surrounded { before, after, .. } = inner;
        let value = quote! {
            #blends #open #before #divide #context
            cx.rng.#seek(#(#indices),*);
            #start_shares #call #undo #keep_shares #write_back #after
        };
        Surrounded { value, ..outer }
    }

    /// The `Row` or the `Pair`, given the index of each side and a reference to its request.
    pub(super) fn entities_of_call(&self, ends: &[(TokenStream, TokenStream)]) -> TokenStream {
        let rows =
            Vec::from_iter(ends.iter().enumerate().map(|(side, (index, request))| self.row(side, index, request)));
        let [source, target] = &rows[..] else { return quote!(Row #(#rows)*) };
        let payload = self.payload().map(|id| field_value(&self.field(id), &self.value(id)));
        let offset = self.system.wraps().then(|| quote!(offset));
        quote!(Pair { source: Source #source, target: Target #target, #payload #offset })
    }

    /// The fields of one side's row, in braces.
    fn row(&self, side: usize, index: &TokenStream, request: &TokenStream) -> TokenStream {
        let mut fields = Vec::new();
        for (id, input) in self.fields(side) {
            fields.push(field_value(&self.field(id), &self.value(id)));
            fields.extend(
                input.is_blended.then(|| field_value(&self.blended_field(id), &self.of_input(id, &(), "blended"))),
            );
        }
        let is_hosted = self.system.header.origin.is_some();
        if is_hosted && self.runner.takes_requests {
            let partitions = constant(side, "PARTITIONS");
            fields.push(quote!(partitions_: #partitions));
        }
        if self.has_parking(side) {
            fields.push(if self.parks(side) { quote!(parking_: parking) } else { quote!(parking_: rt::Parking::NONE) });
        }
        let any_words = is_hosted.then(|| quote!(::<[u32]>));
        fields.push(match self.system.observes_despawns() {
            true => quote!(visit_: rt::Seen::new(observed.entity)),
            false => quote!(visit_: rt::Visit #any_words::new(structure, #index, #request)),
        });
        fields.extend(self.system.stage.is_none().then(|| quote!(reason_: observed.reason)));
        let marker = self.marker();
        quote!({ #(#fields,)* #marker })
    }

    /// Whether a move of the side can have values that do not fit in its request.
    pub(super) fn parks(&self, side: usize) -> bool {
        self.runner.takes_requests && self.runner.sides[side].request.parks
    }

    pub(super) fn parking(&self, requests: &TokenStream) -> Option<TokenStream> {
        (0..self.runner.sides.len())
            .any(|side| self.parks(side))
            .then(|| quote!(let parking = rt::Parking::new(#requests);))
    }

    /// Word by word, since a debug build would make a call of anything shorter.
    fn no_request(&self, side: usize) -> TokenStream {
        let zeros = vec![number(0); self.runner.sides[side].request.words()];
        quote!([#(#zeros),*])
    }

    /// The words of a side's request that say whether it has one.
    pub(super) fn byte_words(&self, side: usize) -> Vec<TokenStream> {
        let (request, words) = (self.request(side), 0..self.runner.sides[side].request.byte_words);
        words.map(number).map(|word| quote!(#request[#word])).collect()
    }

    fn keep_request(&self, side: usize, index: &TokenStream) -> TokenStream {
        let its_side = &self.runner.sides[side];
        let (request, partitions, bytes) = (self.request(side), constant(side, "PARTITIONS"), self.byte_words(side));
        let (columns, is_merged) = match &self.kernel.call.requests[side] {
            Sink::None => return quote!(),
            Sink::Queue => {
                let [requests, _] = self.requests();
                return quote!(if #(#bytes != 0)||* { #requests.push(structure, #index, #partitions, #request); });
            }
            Sink::Columns(columns) => (columns, false),
            Sink::Merged(columns) => (columns, true),
        };
        let keep = columns.iter().enumerate().map(|(position, &id)| {
            let (column, word) = (self.column(id), number(position));
            let values_of = position.checked_sub(bytes.len()).map(|it| number(its_side.request.value_words[it]));
            match values_of {
                _ if !is_merged => quote!(#column[i] |= #request[#word];),
                Some(partition) => {
                    quote!(#column[i] = rt::merged_values(#column[i], &#request, #word, #partitions, #partition);)
                }
                None if position == 0 && its_side.is_interpolated => {
                    quote!(#column[i] = rt::merged_with_flags(#column[i], #request[#word]);)
                }
                None => quote!(#column[i] = rt::merged(#column[i], #request[#word]);),
            }
        });
        quote!(#(#keep)* requested |= #(#bytes)|*;)
    }

    fn start_shares(&self) -> TokenStream {
        let start = |&(id, fold, _): &(_, _, _)| {
            let (field, identity) = (self.name_of(&self.model.resources[id].header).snake(), self.identity(id, fold));
            quote!(cx.#field = #identity;)
        };
        self.kernel.call.shares.iter().map(start).collect()
    }

    /// Whether a dry call gave a command or sent an event.
    pub(super) fn take_wanted(&self) -> TokenStream {
        let recipients = self.recipients();
        quote!(#(cx.#recipients.take_wanted())|*)
    }

    /// Leaves a row as it was, if a dry call wanted to give a command or send an event.
    fn undo(&self) -> Option<TokenStream> {
        let deferred = self.column(self.kernel.call.deferred?);
        let mut undo = self.start_shares();
        for (id, input) in self.runner.inputs.iter() {
            if input.writes() && self.kernel.bindings[id].passing == Passing::Copied {
                let (local, old) = (self.local(id), self.load(id));
                undo.extend(quote!(#local = #old;));
            }
        }
        for side in (0..self.runner.sides.len()).filter(|_| self.runner.takes_requests) {
            let (request, zeros) = (self.request(side), self.no_request(side));
            undo.extend(quote!(#request = #zeros;));
        }
        let (wanted, undo) = (self.take_wanted(), (!undo.is_empty()).then(|| quote!(if wanted { #undo })));
        Some(quote!(let wanted = #wanted; #deferred[i] = u8::from(wanted); #undo))
    }

    fn write_back(&self) -> Option<TokenStream> {
        match &self.kernel.call.write_back {
            WriteBack::Plain => None,
            WriteBack::DummyStore(dummy) => {
                let dummy = self.column(*dummy);
                Some(quote!(writeback.dummy_store(#dummy, i);))
            }
            WriteBack::Opaque(input, path) => {
                let local = self.local(*input);
                let number = part(&quote!(#local), path);
                Some(quote!(#number = writeback.opaque(#number);))
            }
        }
    }
}
