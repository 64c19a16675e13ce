//! What a system borrows from the world, and how `run` unpacks it.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::Emitter;
use super::super::names::{Namer, type_of};
use super::super::tokens::{mutability, number};
use super::Parameter;
use crate::model::{Access, ComponentId, EventId, Header, RelationId, Removable, ResourceId, SystemId, SystemKind};
use crate::plan::{LogSubject, Route, Tracking};

/// One parameter of `run`, and what the stage passes for it.
pub struct Loan {
    pub parameter: Parameter,
    pub argument: TokenStream,
}

#[derive(Default)]
pub struct Grants {
    pub loans: Vec<Loan>,
    /// Statements at the start of `run`, and at its end.
    pub opening: TokenStream,
    pub closing: TokenStream,
    pub stores: BTreeMap<ComponentId, Ident>,
    pub payloads: BTreeMap<RelationId, Ident>,
    pub resources: BTreeMap<ResourceId, Ident>,
    /// The slice of what has not been read of each log.
    pub unread: BTreeMap<LogSubject, Parameter>,
    pub outboxes: BTreeMap<EventId, Parameter>,
}

impl Grants {
    pub fn new(emitter: &Emitter, id: SystemId, namer: &mut Namer) -> Self {
        let (model, system) = (emitter.model, &emitter.model.systems[id]);
        let mut grants = Self::default();

        let own = emitter.plan.loops[id]
            .sides
            .iter()
            .flat_map(|side| &side.terms)
            .filter(|(_, route)| *route != Route::Remains);
        let terms =
            own.map(|(term, _)| term).chain(system.queries.iter().flat_map(|&id| &model.queries[id].query.terms));
        let mut components: Vec<_> = terms.map(|term| (term.component, term.access)).collect();
        let mut relations = system.relations.clone();
        if let SystemKind::Pair { relation, .. } = system.kind {
            relations.push((relation, Access::Read));
        }
        for removable in &system.removed {
            match *removable {
                Removable::Component(id) => components.push((id, Access::Read)),
                Removable::Relation(id) => relations.push((id, Access::Read)),
                Removable::Archetype(_) => {}
            }
        }
        let (components, relations) = (strongest(components), strongest(relations));

        for (&id, &access) in &components {
            let (header, ty) = (&model.components[id].header, emitter.component_type(id));
            let name = grants.lend(namer, header, "_store", quote!(Store<#ty>), access, "stores");
            grants.stores.insert(id, name);
        }
        for (&id, &access) in &relations {
            let (header, ty) = (&model.relations[id].header, emitter.relation_type(id));
            let name = grants.lend(namer, header, "_payloads", quote!(Payloads<#ty>), access, "stores");
            grants.payloads.insert(id, name);
        }
        for &(id, access) in &system.resources {
            let header = &model.resources[id].header;
            let name = grants.lend(namer, header, "", type_of(header), access, "resources");
            grants.resources.insert(id, name);
        }
        let events = system
            .receives
            .iter()
            .map(|&id| (id, Access::Read))
            .chain(system.sends.iter().map(|&id| (id, Access::Write)));
        for (event, access) in strongest(events.collect()) {
            grants.open_event(emitter, id, event, access, namer);
        }
        for &removable in &system.removed {
            let written = match removable {
                Removable::Component(id) => components[&id] == Access::Write,
                Removable::Relation(id) => relations[&id] == Access::Write,
                Removable::Archetype(_) => false,
            };
            grants.open_removals(emitter, id, removable, written, namer);
        }
        if !system.spawn.is_empty() {
            let parameter = Parameter { name: format_ident!("allocator"), ty: quote!(&mut rt::Allocator) };
            grants.loans.push(Loan { parameter, argument: quote!(parts.allocator) });
        }
        grants
    }

    fn lend(
        &mut self,
        namer: &mut Namer,
        header: &Header,
        suffix: &str,
        ty: TokenStream,
        access: Access,
        home: &str,
    ) -> Ident {
        let name = namer.fresh(&format!("{}{suffix}", header.name.snake_text()));
        let (field, home, mutable) = (header.name.snake(), format_ident!("{home}"), mutability(access));
        let parameter = Parameter { name: name.clone(), ty: quote!(&#mutable #ty) };
        self.loans.push(Loan { parameter, argument: quote!(&#mutable parts.#home.#field) });
        name
    }

    fn open_event(&mut self, emitter: &Emitter, id: SystemId, event: EventId, access: Access, namer: &mut Namer) {
        let (system, header) = (&emitter.model.systems[id], &emitter.model.events[event].header);
        let (ty, text, subject) = (type_of(header), header.name.snake_text(), LogSubject::Event(event));
        let log = self.lend(namer, header, "_log", quote!(rt::Log<#ty>), access, "stores");
        let cursor = number(Tracking::cursor(system, subject));
        let (unread, outbox) = (namer.fresh(&format!("unread_{text}")), namer.fresh(&format!("{text}_outbox")));
        let receives = system.receives.contains(&event);
        self.opening.extend(match access {
            Access::Read => quote!(let #unread = #log.unread(cursors[#cursor]);),
            Access::Write if receives => quote!(let (#unread, #outbox) = #log.unread_and_outbox(cursors[#cursor]);),
            Access::Write => quote!(let #outbox = #log.outbox();),
        });
        if receives {
            self.unread.insert(subject, Parameter { name: unread, ty: quote!(&[#ty]) });
        }
        if access == Access::Write {
            self.closing.extend(receives.then(|| quote!(#log.post();)));
            self.outboxes.insert(event, Parameter { name: outbox, ty: quote!(&mut Vec<#ty>) });
        }
    }

    fn open_removals(
        &mut self,
        emitter: &Emitter,
        id: SystemId,
        removable: Removable,
        written: bool,
        namer: &mut Namer,
    ) {
        let subject = LogSubject::Removals(removable);
        let (header, cursor) =
            (emitter.log_owner(subject), number(Tracking::cursor(&emitter.model.systems[id], subject)));
        let (item, unread) =
            (emitter.removal_type(removable), namer.fresh(&format!("removed_{}", header.name.snake_text())));
        let owner = match removable {
            Removable::Component(id) => self.stores[&id].clone(),
            Removable::Relation(id) => self.payloads[&id].clone(),
            Removable::Archetype(_) => self.lend(namer, header, "_log", quote!(rt::Log<#item>), Access::Read, "stores"),
        };
        self.opening.extend(match removable {
            Removable::Archetype(_) => quote!(let #unread = #owner.unread(cursors[#cursor]);),
            _ if !written => quote!(let #unread = #owner.removed.unread(cursors[#cursor]);),
            _ => {
                let apart = namer.fresh(&format!("{}_apart", header.name.snake_text()));
                quote! {
                    let mut #apart = rt::LogApart::new(#owner, |owner| &mut owner.removed);
                    let (#owner, #unread) = #apart.unread(cursors[#cursor]);
                }
            }
        });
        self.unread.insert(subject, Parameter { name: unread, ty: quote!(&[#item]) });
    }
}

impl Emitter<'_> {
    pub fn removal_type(&self, removable: Removable) -> TokenStream {
        match removable {
            Removable::Archetype(_) => quote!(rt::Departure),
            Removable::Component(id) => {
                let ty = self.component_type(id);
                quote!(rt::Removed<#ty>)
            }
            Removable::Relation(id) => {
                let (ty, relation) = (self.relation_type(id), &self.model.relations[id]);
                let (source, target) = (self.end_handle(&relation.source), self.end_handle(&relation.target));
                quote!(rt::RemovedPair<#ty, #source, #target>)
            }
        }
    }
}

/// Each item once, as a write if any of its uses is.
fn strongest<T: Ord>(mut uses: Vec<(T, Access)>) -> BTreeMap<T, Access> {
    uses.sort();
    uses.into_iter().collect()
}
