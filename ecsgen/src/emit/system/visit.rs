//! One call of the user's function, for a row or a pair, with all that goes before and after it.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::super::splits::part;
use super::super::tokens::{field_value, mutability, number};
use super::SystemEmitter;
use super::terms::Passage;
use crate::model::Access;
use crate::plan::{Borrowed, Requests, Side, WriteBack};

/// Where one side of a visit is.
pub struct Position {
    /// Its `Location`. Only what is looked up, blended or left out of a query needs it.
    pub at: TokenStream,
    pub index: TokenStream,
    /// Whether it stays the same through an inner loop, outside which its columns and requests are then handled.
    pub is_outer: bool,
}

impl Position {
    pub fn new(at: TokenStream, index: TokenStream) -> Self {
        Self { at, index, is_outer: false }
    }
}

/// What becomes of a call's commands, events and requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effects {
    Made,
    /// They only set the row's flag in `again`.
    Flagged,
}

/// The parts of a visit, in the order in which they run.
#[derive(Default)]
struct Steps {
    blends: TokenStream,
    before: TokenStream,
    /// Straight after the call, while a dry run can still see what it gives.
    boxes: TokenStream,
    /// For a row that a dry run must leave as it was.
    undo: TokenStream,
    after: TokenStream,
    /// Before the inner loop, and after it.
    outer: [TokenStream; 2],
}

impl Steps {
    fn add(&mut self, is_outer: bool, before: TokenStream, after: TokenStream) {
        let [to_before, to_after] = if is_outer { self.outer.each_mut() } else { [&mut self.before, &mut self.after] };
        to_before.extend(before);
        to_after.extend(after);
    }
}

impl SystemEmitter<'_> {
    /// The columns that buffer requests: one for each word of each side.
    pub fn request_columns(&self) -> Vec<Ident> {
        let sides = match self.runner.requests {
            Requests::Buffered => &self.plan.sides[..],
            Requests::ByBlock => &self.plan.sides[..1],
            Requests::None | Requests::Queued => &[],
        };
        match sides.iter().map(|side| side.request.words()).sum() {
            1 => vec![format_ident!("requested")],
            words => (0..words).map(|word| format_ident!("requested_{word}_")).collect(),
        }
    }

    /// How many places a side's row has for moves whose values go into a command, if any.
    pub fn boxes(&self, side: usize) -> Option<Literal> {
        let Side { request, partitions, .. } = &self.plan.sides[side];
        (request.has_boxes && self.runner.requests != Requests::None).then(|| number(partitions.len()))
    }

    /// With a `mask`, values are loaded and stored regardless, and only the call depends on it.
    pub fn visit(
        &self,
        sides: &[Position],
        payload: Passage,
        mask: Option<TokenStream>,
        skip: &TokenStream,
    ) -> TokenStream {
        self.visit_with(sides, payload, Effects::Made, mask, skip).value
    }

    /// The same, with what an outer side needs before and after the inner loop.
    pub fn nested_visit(
        &self,
        sides: &[Position],
        effects: Effects,
        mask: Option<TokenStream>,
        skip: &TokenStream,
    ) -> Passage {
        self.visit_with(sides, Passage::default(), effects, mask, skip)
    }

    fn visit_with(
        &self,
        sides: &[Position],
        payload: Passage,
        effects: Effects,
        mask: Option<TokenStream>,
        skip: &TokenStream,
    ) -> Passage {
        let mut steps = Steps::default();
        let rows =
            Vec::from_iter(sides.iter().enumerate().map(|(side, at)| self.side(side, at, effects, skip, &mut steps)));
        let (entities, seek) = match &rows[..] {
            [source, target] => {
                let value = self.runner.payload.map(|_| field_value(&quote!(payload), &payload.value));
                (quote!(Pair { source: Source #source, target: Target #target, #value }), quote!(visit_pair))
            }
            _ => (quote!(Row #(#rows)*), quote!(visit)),
        };
        let own = Vec::from_iter(sides.iter().filter(|_| !self.system.observes_despawns()).map(|side| side.at.clone()));
        let (context, indices) =
            (self.runner.context_per_row.then(|| self.context(&own)), sides.iter().map(|side| &side.index));
        let user_call = self.call();
        let call = quote!(let e = #entities; #user_call);
        // A store under the mask would keep the compiler from turning the branch into a blend.
        let call = mask.map_or_else(|| call.clone(), |mask| quote!(if #mask { #call }));
        let (Steps { blends, before, boxes, undo, after, outer }, fetch_payload) = (steps, payload.before);
        let (start_shares, keep_shares, outlets) = (self.start_shares(), self.keep_shares(&quote!(i)), self.outlets());
        let undo = self.plan.runs_dry.then(|| {
            let undo =
                (!(undo.is_empty() && start_shares.is_empty())).then(|| quote!(if wanted { #undo #start_shares }));
            quote!(let wanted = #(cx.#outlets.take_wanted())|*; again[i] = u8::from(wanted); #undo)
        });
        let flag = (effects == Effects::Flagged).then(|| {
            self.outlets()
                .map(|outlet| quote!(again[i] |= u8::from(cx.#outlet.take_wanted());))
                .collect::<TokenStream>()
        });
        let call = quote!(#context cx.rng.#seek(#(#indices),*); #start_shares #call #boxes #undo #flag #keep_shares);
        let (open, divide, write_back) = (self.open_shared(), self.divide_shared(), self.write_back());
        let (value, [before, after]) =
            (quote!(#blends #fetch_payload #open #before #divide #call #write_back #after), outer);
        Passage { before, value, after }
    }

    /// The fields of one side's row, in braces.
    fn side(
        &self,
        side: usize,
        Position { at, index, is_outer }: &Position,
        effects: Effects,
        skip: &TokenStream,
        steps: &mut Steps,
    ) -> TokenStream {
        let mut fields = Vec::new();
        for bound in &self.terms[side] {
            let passage = self.passage(bound, at, skip);
            steps.add(*is_outer && bound.is_sliced(), passage.before, passage.after);
            if bound.writes() {
                let (local, old) = (&bound.local, bound.load(&quote!(i)));
                steps.undo.extend(quote!(#local = #old;));
            }
            fields.push(field_value(&bound.field, &passage.value));
            if bound.blended {
                let (field, store) = (self.blended_field(bound), self.store(bound.term.component));
                let local = self.fresh(&format!(
                    "blended_{}",
                    self.model.components[bound.term.component].header.name.snake_text()
                ));
                steps.blends.extend(quote!(let #local = #store.blended(structure, #at, time.alpha);));
                fields.push(quote!(#field: #local));
            }
        }
        for [before, field] in self.followed.iter().map(|followed| self.pass_followed(followed)) {
            steps.before.extend(before);
            fields.push(field);
        }
        let (request, partitions) = (Self::of_side(side, "request"), Self::of_side(side, "PARTITIONS"));
        // Word by word, since a debug build would make calls of anything shorter.
        let layout = &self.plan.sides[side].request;
        let all_words = Vec::from_iter((0..layout.words()).map(number));
        let words = &all_words[..layout.byte_words];
        if let Some(count) = self.boxes(side) {
            let boxed = Self::of_side(side, "boxed");
            steps.before.extend(quote!(let mut #boxed = [const { None }; #count];));
            steps.boxes.extend(quote!(cx.commands.queue_moves(#boxed);));
            fields.push(quote!(boxed_: &mut #boxed));
        }
        let is_hosted = self.system.header.origin.is_some();
        if is_hosted && self.runner.requests != Requests::None {
            fields.extend(self.boxes(side).is_none().then(|| quote!(boxed_: &mut [])));
            fields.push(quote!(partitions_: #partitions));
        }
        if self.system.observes_despawns() {
            fields.push(quote!(visit_: rt::Seen::new(observed.entity)));
        } else {
            let zeros = vec![number(0); all_words.len()];
            steps.undo.extend((self.runner.requests != Requests::None).then(|| quote!(#request = [#(#zeros),*];)));
            steps.add(*is_outer, quote!(let mut #request = [#(#zeros),*];), quote!());
            let any_words = is_hosted.then(|| quote!(::<[u32]>));
            fields.push(quote!(visit_: rt::Visit #any_words::new(structure, #index, &mut #request)));
        }
        match self.runner.requests {
            Requests::None => {}
            _ if effects == Effects::Flagged => {
                steps.after.extend(quote!(#(again[i] |= u8::from(#request[#words] != 0);)*))
            }
            Requests::ByBlock if side == 0 => {
                for (position, (word, column)) in words.iter().zip(self.request_columns()).enumerate() {
                    let has_flags = position == 0 && self.runner.is_interpolated[0];
                    let merged = if has_flags { quote!(merged_with_flags) } else { quote!(merged) };
                    steps.after.extend(
                        quote!(#column[i] = rt::#merged(#column[i], #request[#word]); any_requested |= #request[#word];),
                    );
                }
                let values = all_words.iter().zip(self.request_columns()).skip(layout.byte_words);
                for ((word, column), position) in values.zip(layout.value_words.iter().copied().map(number)) {
                    steps.after.extend(
                        quote!(#column[i] = rt::merged_values(#column[i], &#request, #word, #partitions, #position);),
                    );
                }
            }
            Requests::Queued | Requests::ByBlock => {
                let requests = self.requests();
                steps.add(*is_outer, quote!(), quote!(if #(#request[#words] != 0)||* { #requests.push(structure, #index, #partitions, #request); }));
            }
            Requests::Buffered => {
                let first = if side == 0 { 0 } else { self.plan.sides[0].request.words() };
                for (position, (word, column)) in all_words.iter().zip(&self.request_columns()[first..]).enumerate() {
                    let note = (position < layout.byte_words).then(|| quote!(any_requested |= #request[#word];));
                    steps.after.extend(quote!(#column[i] |= #request[#word]; #note));
                }
            }
        }
        fields.extend(self.system.stage.is_none().then(|| quote!(reason_: observed.reason)));
        let marker = self.marker();
        quote!({ #(#fields,)* #marker })
    }

    pub fn requests(&self) -> TokenStream {
        if self.has_rows_function() || self.plan.threaded { quote!(requests) } else { quote!(state.requests) }
    }

    fn write_back(&self) -> Option<TokenStream> {
        match &self.runner.write_back {
            WriteBack::Plain => None,
            WriteBack::DummyStore => Some(quote!(write_back.dummy_store(dummy, i);)),
            WriteBack::Opaque(component, path) => {
                let local = &self.terms[0].iter().find(|bound| bound.term.component == *component)?.local;
                let number = part(&quote!(#local), path);
                Some(quote!(#number = write_back.opaque(#number);))
            }
        }
    }

    /// The payload of the pair `key`.
    pub fn looked_up_payload(&self) -> Passage {
        let Some((relation, access)) = self.system.pair_relation().zip(self.runner.payload) else {
            return Passage::default();
        };
        let (payloads, mutable) = (&self.loans.names[&Borrowed::Relation(relation)], mutability(access));
        let (fetch, value) = match access {
            Access::Read => (quote!(get), quote!(payload)),
            Access::Write if self.model.is_plain(&self.model.relations[relation].data.body) => {
                (quote!(get_mut), quote!(&mut payload))
            }
            Access::Write => (quote!(get_mut), quote!(rt::PayloadMut::tracked(&mut payload))),
        };
        let before = quote!(let Some(#mutable payload) = #payloads.#fetch(key) else { continue };);
        Passage { before, value, after: quote!() }
    }

    pub fn observation(&self) -> TokenStream {
        let own = Position::new(quote!(observed.at), quote!(observed.at.index));
        self.visit(&[own], Passage::default(), None, &quote!(return))
    }
}
