//! The columns of a run: their names and types, cutting them out, and moving values to and from them.

use proc_macro2::{Ident, TokenStream};

use super::super::super::splits::{lane_name, part};
use super::super::super::tokens::{mutability, nested};
use super::super::context::fold_type;
use super::KernelEmitter;
use crate::model::{Access, ColumnId, InputId};
use crate::plan::Borrowed;
use crate::plan::systems::{Drain, Guard, Holds};
use crate::template::quote;

impl KernelEmitter<'_> {
    pub(super) fn column(&self, id: ColumnId) -> Ident {
        match &self.kernel.columns[id].holds {
            Holds::Whole(input) | Holds::Values(input) => self.of_input(*input, &(), "column"),
            Holds::Lane(input, position, path, _) => self.of_input(*input, position, &lane_name("", path)),
            Holds::Changes(input) => self.of_input(*input, &(), "changes"),
            Holds::States(id) => self.locals.name(id, &self.model.partitions[*id].header.name.snake_text(), "states"),
            Holds::Request(side, word) => {
                self.locals.name(&(), &format!("{}s", self.request(*side)), &word.to_string())
            }
            Holds::Share(id, position, path, _) => {
                let stem = self.model.resources[*id].header.name.snake_text();
                self.locals.name(&(id, position), &stem, &lane_name("share", path))
            }
            Holds::Deferred => quote::format_ident!("deferred"),
            Holds::Dummy => quote::format_ident!("dummy"),
        }
    }

    pub(super) fn item_type(&self, id: ColumnId) -> TokenStream {
        match &self.kernel.columns[id].holds {
            Holds::Whole(input) | Holds::Values(input) => self.input_type(*input),
            Holds::Lane(.., ty) | Holds::Share(.., ty) => self.emitter.types().ty(ty),
            Holds::Request(..) => quote!(u32),
            Holds::States(_) | Holds::Changes(_) | Holds::Deferred | Holds::Dummy => quote!(u8),
        }
    }

    /// The columns that are slices.
    pub(super) fn slices(&self) -> impl Iterator<Item = ColumnId> {
        self.kernel.columns.ids().filter(|&id| !matches!(self.kernel.columns[id].holds, Holds::Values(_)))
    }

    /// Some of the rows of a slice.
    pub(super) fn cut(&self, id: ColumnId, range: &TokenStream) -> TokenStream {
        let (name, mutable) = (self.column(id), mutability(self.kernel.columns[id].access));
        quote!(&#mutable #name #range)
    }

    /// Shadows each slice with some of its rows.
    pub(super) fn shadow_slices(&self, range: &TokenStream) -> TokenStream {
        let shadow = |id| {
            let (name, cut) = (self.column(id), self.cut(id, range));
            quote!(let #name = #cut;)
        };
        self.slices().map(shadow).collect()
    }

    pub(super) fn touched(&self, id: InputId) -> Ident {
        self.of_input(id, &(), "touched")
    }

    pub(super) fn guards(&self) -> TokenStream {
        let guard = |&guard: &Guard| {
            let (Guard::Marking(input, _) | Guard::Editing(input)) = guard;
            let (name, store) = (self.of_input(input, &(), "guard"), self.store(input));
            let (flags, make) = match guard {
                Guard::Marking(_, changes) => {
                    let changes = self.column(changes);
                    match self.takes_picks() {
                        true => (changes.clone(), quote!(marking_rows(run, chosen, #changes))),
                        false => (changes.clone(), quote!(marking(run, #changes))),
                    }
                }
                Guard::Editing(_) => (self.touched(input), quote!(editing(run))),
            };
            quote!(let mut #name = #store.#make; let (#store, #flags) = #name.parts();)
        };
        self.kernel.guards.iter().map(guard).collect()
    }

    /// The statements that take the columns of `run` out of the world, and prepare its scratch columns.
    pub(super) fn take_columns(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for &(partition, id) in &self.kernel.call.masks {
            let (name, partition) = (self.column(id), self.emitter.partition_kind(partition));
            code.extend(quote!(let #name = run.states(#partition);));
        }
        for (id, binding) in self.kernel.bindings.iter() {
            let Some(&first) = binding.columns.first() else { continue };
            let (store, names) = (self.store(id), nested(binding.columns.iter().map(|&id| self.column(id))));
            let take = match self.kernel.columns[first].access {
                Access::Read => quote!(slices),
                Access::Write => quote!(slices_mut),
            };
            code.extend(match (&self.kernel.columns[first].holds, self.runner.inputs[id].access) {
                (Holds::Values(_), Access::Read) => quote!(let #names = #store.values(run);),
                (Holds::Values(_), Access::Write) => quote!(let mut #names = #store.values_mut(run);),
                _ if binding.is_detached => {
                    let detached = self.of_input(id, &(), "detached");
                    quote!(let mut #detached = #store.detach(run); let (#store, #names) = #detached.#take();)
                }
                _ => quote!(let #names = #store.#take(run);),
            });
        }
        for (_, fold, columns) in &self.kernel.call.shares {
            let (fold, names) = (fold_type(*fold), columns.iter().map(|&id| self.column(id)));
            code.extend(quote!(#(#names.fill(#fold::IDENTITY);)*));
        }
        code
    }

    /// The value of an input in row `i` of its columns.
    pub(super) fn load(&self, id: InputId) -> TokenStream {
        let columns = &self.kernel.bindings[id].columns;
        let mut lanes = columns.iter().map(|&id| self.column(id)).map(|name| quote!(#name[i]));
        let split = self.runner.inputs[id].component().and_then(|id| self.emitter.plan.layouts[id].split.as_ref());
        match (&self.kernel.columns[columns[0]].holds, split) {
            (Holds::Lane(..), Some(split)) => self.emitter.assemble(&self.input_type(id), split, &mut lanes),
            (Holds::Values(_), _) => {
                let name = self.column(columns[0]);
                quote!(#name.get(i))
            }
            _ => lanes.collect(),
        }
    }

    /// Writes the local of an input to row `i` of its columns, and notes whether that is a change.
    pub(super) fn store_back(&self, id: InputId) -> TokenStream {
        let (binding, local) = (&self.kernel.bindings[id], self.local(id));
        let note = binding.changes.map(|changes| {
            let (changes, row, old) = (self.column(changes), self.flag_row(), self.load(id));
            quote!(#changes[#row] |= u8::from(!rt::is_same::<Schema, _>(&#local, &#old));)
        });
        let stores = binding.columns.iter().map(|&id| match (&self.kernel.columns[id].holds, self.column(id)) {
            (Holds::Values(_), name) => quote!(#name.set(i, #local);),
            (Holds::Lane(_, _, path, _), name) => {
                let lane = part(&quote!(#local), path);
                quote!(#name[i] = #lane;)
            }
            (_, name) => quote!(#name[i] = #local;),
        });
        quote!(#note #(#stores)*)
    }

    /// Adds the shares of a call to what `place` gives for each of their columns.
    pub(super) fn keep_shares(&self, place: impl Fn(ColumnId) -> TokenStream) -> TokenStream {
        let mut code = TokenStream::new();
        for (resource, fold, columns) in &self.kernel.call.shares {
            let (fold, field) = (fold_type(*fold), self.name_of(&self.model.resources[*resource].header).snake());
            for &id in columns {
                let Holds::Share(_, _, path, _) = &self.kernel.columns[id].holds else { continue };
                let (place, share) = (place(id), part(&quote!(cx.#field), path));
                code.extend(quote!(#place = #fold::combine(#place, #share);));
            }
        }
        code
    }

    pub(super) fn drain(&self, drain: &Drain) -> TokenStream {
        match *drain {
            Drain::Deferred(deferred) => {
                let (deferred, call) = (self.column(deferred), self.enter_rows(Some(&quote!([i..][..1])), false));
                quote! {
                    comment!("The rows that gave a command or sent an event again, one by one.");
                    rt::each_flagged(#deferred, |i, #deferred| { let run = run.piece(i, 1); #call });
                }
            }
            Drain::Requests(ref columns) => self.collect_requests(columns),
            Drain::Marks(input) => {
                let guard = self.of_input(input, &(), "guard");
                quote!(#guard.finish();)
            }
            Drain::Fold(fold, id) => {
                let Holds::Share(resource, _, path, _) = &self.kernel.columns[id].holds else { return quote!() };
                let (fold, shares, whole) =
                    (fold_type(fold), self.column(id), self.loan(Borrowed::Resource(*resource)));
                let total = if path.is_empty() { quote!(*#whole) } else { part(&quote!(#whole), path) };
                quote!(#total = #fold::fold(#total, #shares);)
            }
        }
    }
}
