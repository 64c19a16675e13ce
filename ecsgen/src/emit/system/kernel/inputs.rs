//! How each input gets from its store into a row, and back.

use proc_macro2::{Ident, TokenStream};

use super::super::super::tokens::mutability;
use super::KernelEmitter;
use crate::model::InputId;
use crate::plan::systems::{Input, Passing, Subject};
use crate::template::quote;

/// Some code, with what goes before and after it.
#[derive(Default)]
pub struct Surrounded {
    pub before: TokenStream,
    pub value: TokenStream,
    pub after: TokenStream,
}

impl KernelEmitter<'_> {
    /// The value of an input's field, once its [`passage`](Self::passage) has begun.
    pub(super) fn value(&self, id: InputId) -> TokenStream {
        let input @ &Input { maybe, is_plain, .. } = &self.runner.inputs[id];
        let (local, mutable, touched) = (self.local(id), mutability(input.access), self.touched(id));
        let is_guarded = input.writes() && !is_plain;
        let in_column = match (self.kernel.bindings[id].passing, input.writes(), maybe) {
            (Passing::Present, ..) => return quote!(true),
            _ if input.is_tag => return quote!(#local.is_some()),
            (Passing::InPlace, ..) => {
                let place = self.load(id);
                if is_guarded {
                    quote!(rt::Tracked::wrap(&mut #place, &mut #touched))
                } else {
                    quote!(&#mutable #place)
                }
            }
            (Passing::Copied, ..) => quote!(&#mutable #local),
            (Passing::Held, true, _) => return quote!(#local),
            (Passing::Referenced, ..) if !input.is_watched => return quote!(#local),
            (Passing::LookedUp, false, _) if !is_plain => return quote!(#local),
            (Passing::LookedUp | Passing::Lent, true, false) if is_guarded => {
                let guard = if matches!(input.subject, Subject::Payload(_)) { quote!(PayloadMut) } else { quote!(Mut) };
                return quote!(rt::#guard::tracked(&mut #local));
            }
            (Passing::LookedUp | Passing::Lent, true, true) if is_guarded => {
                return quote!(#local.as_mut().map(rt::Mut::tracked));
            }
            (Passing::LookedUp | Passing::Lent, true, true) => return quote!(#local.as_deref_mut()),
            (Passing::Lent, false, true) => return quote!(#local.as_deref()),
            (Passing::InTransit, _, false) if is_guarded => {
                return quote!(rt::Tracked::wrap(&mut #local, &mut #touched));
            }
            (Passing::InTransit, _, true) if is_guarded => {
                return quote!(#local.as_mut().zip(Some(&mut #touched)).map(|(value, touched)| rt::Tracked::wrap(value, touched)));
            }
            (Passing::LookedUp, false, false) if matches!(input.subject, Subject::Payload(_)) => return quote!(#local),
            (_, _, false) => return quote!(&#mutable #local),
            (_, false, true) => return quote!(#local.as_ref()),
            (_, true, true) => return quote!(#local.as_mut()),
        };
        if maybe { quote!(Some(#in_column)) } else { in_column }
    }

    /// What goes before and after a call for an input. `at` is the location of its side, and `skip` passes over the call
    /// if the entity lacks the value.
    pub(super) fn pass_input(&self, id: InputId, at: &TokenStream, skip: &TokenStream) -> Surrounded {
        let (input, binding) = (&self.runner.inputs[id], &self.kernel.bindings[id]);
        let (local, store, mutable) = (self.local(id), self.store(id), mutability(input.access));
        let bind = |found: TokenStream| match input.maybe {
            true => quote!(let #mutable #local = #found;),
            false => quote!(let Some(#mutable #local) = #found else { #skip };),
        };
        let touched = self.touched(id);
        let untouched = (input.writes() && !input.is_plain).then(|| quote!(let mut #touched = false;));
        let (before, after) = match binding.passing {
            Passing::Present | Passing::Listed => Default::default(),
            Passing::InPlace => match binding.changes.map(|id| self.column(id)) {
                // The flag is set for the length of the call, which may panic after a write.
                Some(changes) => {
                    let (was, row) = (self.of_input(id, &(), "was"), self.flag_row());
                    let set = quote!(let #was = ::core::mem::replace(&mut #changes[#row], 1););
                    (quote!(#untouched #set), quote!(#changes[#row] = #was | u8::from(#touched);))
                }
                None => (quote!(#untouched), quote!()),
            },
            Passing::Copied => {
                let value = self.load(id);
                (quote!(let #mutable #local = #value;), if input.writes() { self.store_back(id) } else { quote!() })
            }
            Passing::Fetched => {
                let block = self.block(id);
                (quote!(let #local = #block.get(i);), quote!())
            }
            Passing::Referenced => return self.referenced(id, at, skip),
            Passing::Held => {
                let method = if input.writes() { quote!(held_mut) } else { quote!(copy_held) };
                (quote!(let Some(#local) = #store.#method(held) else { #skip };), quote!())
            }
            Passing::LookedUp => (bind(self.look_up(id, at)), quote!()),
            Passing::Lent => {
                let view = input.component().map(|id| self.view(id));
                (bind(quote!(#view.lend(#at))), quote!())
            }
            // The value leaves its store for the length of the call, so that the system's queries can borrow that.
            Passing::InTransit => {
                let take = bind(quote!(#store.in_transit.pop()));
                let put = if input.maybe { quote!(extend) } else { quote!(push) };
                (quote!(#take #untouched), quote!(#store.in_transit.#put(#local);))
            }
        };
        Surrounded { before, after, value: quote!() }
    }

    /// An `Option` of a copy of plain data that is read, of a reference to other data, or of a guard.
    fn look_up(&self, id: InputId, at: &TokenStream) -> TokenStream {
        let (input, store) = (&self.runner.inputs[id], self.store(id));
        match input.subject {
            Subject::Payload(_) if input.writes() => quote!(#store.get_mut(key)),
            Subject::Payload(_) => quote!(#store.get(key)),
            Subject::Component(_) if input.writes() => quote!(rt::ViewMut::new(#store, structure).claim(#at)),
            Subject::Component(_) if input.is_plain => quote!(#store.copy(structure, #at)),
            Subject::Component(_) => quote!(#store.get(structure, #at)),
            Subject::Followed(holder, _) => {
                let local = self.local(holder);
                let is_in_place = self.kernel.bindings[holder].passing == Passing::InPlace;
                let handle = self.handle(id, &if is_in_place { self.load(holder) } else { quote!(#local) });
                let method = if input.is_plain { quote!(copy_behind) } else { quote!(behind) };
                quote!(#store.#method(structure, #handle))
            }
        }
    }

    /// The local that refers to an input where it lies.
    fn reference(&self, id: InputId) -> Ident {
        if self.runner.inputs[id].is_watched { self.of_input(id, &(), "place") } else { self.local(id) }
    }

    /// If both ends name the component, the source finds the two values. A watched one is written through a copy, so
    /// that a panic cannot leave it changed and unmarked.
    fn referenced(&self, id: InputId, at: &TokenStream, skip: &TokenStream) -> Surrounded {
        let inputs = &self.runner.inputs;
        let (store, reference, local) = (self.store(id), self.reference(id), self.local(id));
        let ends = Vec::from_iter(inputs.ids().filter(|&other| inputs[other].component() == inputs[id].component()));
        let before = match ends[..] {
            _ if !ends.iter().any(|&end| inputs[end].writes()) => {
                quote!(let Some(#reference) = #store.value(structure, #at) else { #skip };)
            }
            [source, target] if source == id => {
                let other = self.reference(target);
                quote!(let Some([#reference, #other]) = #store.both_mut(structure, [at, target]) else { #skip };)
            }
            [_, _] => quote!(),
            _ => quote!(let Some(#reference) = #store.value_mut(structure, #at) else { #skip };),
        };
        if !inputs[id].is_watched {
            return Surrounded { before, ..Surrounded::default() };
        }
        let after = quote! {
            let same = rt::is_same::<Schema, _>(&#local, #reference);
            *#reference = #local;
            #store.mark_unless(same, structure, #at);
        };
        Surrounded { before: quote!(#before let mut #local = *#reference;), after, value: quote!() }
    }
}
