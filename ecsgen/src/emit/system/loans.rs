//! What a stage lends to a system's `run`, and how `run` unpacks it.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::super::Emitter;
use super::super::names::type_of;
use super::super::tokens::{mutability, number};
use super::SystemEmitter;
use crate::collections::Map;
use crate::model::{Access, EventId, InputId, SystemId};
use crate::plan::{Borrowed, Borrows, LogSubject, Tracking};
use crate::template::quote;

fn log_of(item: Borrowed) -> Option<LogSubject> {
    match item {
        Borrowed::Event(id) => Some(LogSubject::Event(id)),
        Borrowed::Removals(removable) => Some(LogSubject::Removals(removable)),
        _ => None,
    }
}

impl Emitter<'_> {
    /// The arguments for the system's `run`: out of `parts`, but for the stores that are `parted`.
    pub fn loans(&self, id: SystemId, parted: &Map<Borrowed, Ident>) -> impl Iterator<Item = TokenStream> {
        let loans = self.plan.runners[id].loans.iter().map(|(&item, &access)| {
            if let Some(store) = parted.get(&item) {
                return quote!(#store);
            }
            let (mutable, own) = (mutability(access), item.header(self.model).name.snake());
            let field = match item {
                Borrowed::Resource(_) => return quote!(&#mutable parts.resources.#own),
                Borrowed::Local(id) => self.local_field(id),
                Borrowed::FormerPairs(id) => self.former_pairs_field(id).into_token_stream(),
                _ => log_of(item).and_then(|log| self.log_field(log)).unwrap_or(&own).into_token_stream(),
            };
            quote!(&#mutable parts.stores.#field)
        });
        loans.chain(self.model.systems[id].spawns.then(|| quote!(parts.allocator)))
    }
}

impl SystemEmitter<'_> {
    /// The parameter for an item.
    pub fn loan(&self, item: Borrowed) -> Ident {
        let role = match item {
            Borrowed::Component(_) => "store",
            Borrowed::Relation(_) => "payloads",
            Borrowed::Resource(_) => "resource",
            Borrowed::Local(_) => "local",
            Borrowed::FormerPairs(_) => "pairs",
            Borrowed::Event(_) | Borrowed::Removals(_) => "log",
        };
        self.of_item(item, role)
    }

    pub fn store(&self, id: InputId) -> Ident {
        self.loan(self.runner.inputs[id].store())
    }

    /// The slice of what the system has not read of a log, if it reads that.
    pub fn unread(&self, item: Borrowed) -> Option<Ident> {
        Tracking::logs_of(self.system).any(|log| Some(log) == log_of(item)).then(|| self.of_item(item, "unread"))
    }

    /// Where it sends an event, if it does.
    pub fn outbox(&self, id: EventId) -> Option<Ident> {
        self.system.sends.contains(&id).then(|| self.of_item(Borrowed::Event(id), "outbox"))
    }

    /// The statements that open its logs at the start of `run`, and those that close them at its end.
    pub fn log_statements(&self) -> [TokenStream; 2] {
        let [mut opening, mut closing] = [TokenStream::new(), TokenStream::new()];
        for (&item, &access) in &self.runner.loans {
            let Some(log) = log_of(item) else { continue };
            let name = self.loan(item);
            let cursor = number(Tracking::cursor(self.system, log));
            let outbox = self.of_item(item, "outbox");
            match (self.unread(item), access) {
                (unread, Access::Read) => opening.extend(quote!(let #unread = #name.unread(state.cursors[#cursor]);)),
                (None, Access::Write) => opening.extend(quote!(let #outbox = #name.outbox();)),
                (unread, Access::Write) => {
                    opening.extend(quote!(let (#unread, #outbox) = #name.unread_and_outbox(state.cursors[#cursor]);));
                    closing.extend(quote!(#name.post();));
                }
            }
        }
        [opening, closing]
    }

    /// `name: type` for each.
    pub fn parameters(&self, loans: &Borrows) -> Vec<TokenStream> {
        let parameters = loans.iter().map(|(&item, &access)| {
            let (name, mutable, ty) = (self.loan(item), mutability(access), type_of(item.header(self.model)));
            match (item, log_of(item).map(|log| self.emitter.log_item(log))) {
                (_, Some(ty)) => quote!(#name: &#mutable rt::Log<#ty>),
                (Borrowed::Component(_), _) => quote!(#name: &#mutable Store<#ty>),
                (Borrowed::Relation(_), _) => quote!(#name: &#mutable Payloads<#ty>),
                (Borrowed::FormerPairs(_), _) => quote!(#name: &rt::FormerPairs<Schema, #ty>),
                _ => quote!(#name: &#mutable #ty),
            }
        });
        parameters.collect()
    }
}
