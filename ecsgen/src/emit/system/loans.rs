//! What a stage lends to a system's `run`, and how `run` unpacks it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::super::Emitter;
use super::super::names::{Namer, type_of};
use super::super::tokens::{mutability, number};
use super::SystemEmitter;
use crate::collections::Map;
use crate::model::{Access, ComponentId, EventId, System, SystemId};
use crate::plan::{Borrowed, Borrows, LogSubject, Runner, Tracking};

#[derive(Default)]
pub struct Loans {
    /// The parameter for each.
    pub names: Map<Borrowed, Ident>,
    /// The slice of what has not been read of each log.
    pub unread: Map<LogSubject, Ident>,
    pub outboxes: Map<EventId, Ident>,
    /// Statements at the start of `run`, and at its end.
    pub opening: TokenStream,
    pub closing: TokenStream,
}

impl Loans {
    pub fn new(emitter: &Emitter, system: &System, runner: &Runner, namer: &mut Namer) -> Self {
        let mut loans = Self::default();
        loans.opening.extend((system.every > 1).then(|| quote!(let time = &state.with_interval(time);)));
        for (&item, &access) in &runner.loans {
            let suffix = match item {
                Borrowed::Component(_) => "_store",
                Borrowed::Relation(_) => "_payloads",
                Borrowed::Resource(_) | Borrowed::Local(_) => "",
                Borrowed::FormerPairs(_) => "_pairs",
                Borrowed::Event(_) | Borrowed::Removals(_) => "_log",
            };
            let text = item.header(emitter.model).name.snake_text();
            let name = namer.fresh(&format!("{text}{suffix}"));
            if let Some(log) = log_of(item) {
                let is_read = Tracking::logs_of(system).any(|read| read == log);
                let unread = is_read.then(|| namer.fresh(&format!("unread_{text}")));
                let outbox = (access == Access::Write).then(|| namer.fresh(&format!("{text}_outbox")));
                loans.open_log(system, log, &name, unread, outbox);
            }
            loans.names.insert(item, name);
        }
        loans
    }

    fn open_log(
        &mut self,
        system: &System,
        log: LogSubject,
        name: &Ident,
        unread: Option<Ident>,
        outbox: Option<Ident>,
    ) {
        let cursor = number(Tracking::cursor(system, log));
        self.opening.extend(match (&unread, &outbox) {
            (_, None) => quote!(let #unread = #name.unread(state.cursors[#cursor]);),
            (None, _) => quote!(let #outbox = #name.outbox();),
            _ => quote!(let (#unread, #outbox) = #name.unread_and_outbox(state.cursors[#cursor]);),
        });
        self.closing.extend((unread.is_some() && outbox.is_some()).then(|| quote!(#name.post();)));
        self.unread.extend(unread.map(|unread| (log, unread)));
        if let (LogSubject::Event(id), Some(outbox)) = (log, outbox) {
            self.outboxes.insert(id, outbox);
        }
    }
}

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
    pub fn store(&self, id: ComponentId) -> &Ident {
        &self.loans.names[&Borrowed::Component(id)]
    }

    /// `name: type` for each.
    pub fn parameters(&self, loans: &Borrows) -> Vec<TokenStream> {
        let parameters = loans.iter().map(|(&item, &access)| {
            let (name, mutable, ty) = (&self.loans.names[&item], mutability(access), type_of(item.header(self.model)));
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
