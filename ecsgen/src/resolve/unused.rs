//! Warnings for items that can have no effect.
//!
//! Resources, relations and queries are never among them, since code outside systems can use those.

use super::Resolver;
use super::declarations::Symbol;
use super::types::type_arguments;
use crate::collections::Set;
use crate::model::{Model, SystemKind, Ty, TypeShape};
use crate::parse::keys;

impl Resolver<'_> {
    pub(super) fn warn_of_unused_items(&mut self) {
        let model = &self.model;
        let field_types = types_in_fields(model);
        let partitions: Set<_> = model.archetypes.values().flat_map(|archetype| &archetype.partitions).collect();
        for (name, symbol, span) in self.declared.symbols.iter() {
            let reason = match symbol {
                _ if self.is_in_module(span) => continue,
                Symbol::Enum(_) | Symbol::Type(_) if !field_types.contains(&symbol) => "no field has this type",
                Symbol::Component(id) | Symbol::Tag(id)
                    if model.components[id].required_in.is_empty()
                        && model.components[id].optional_in.is_empty()
                        && !self.item_types.contains_key(&symbol) =>
                {
                    "no entity can have it"
                }
                Symbol::Partition(id) if !partitions.contains(&id) => "no archetype lists it",
                Symbol::Archetype(id) if model.archetypes[id].tables.is_empty() => "no concrete archetype extends it",
                _ => continue,
            };
            self.diagnostics.warning(span, format!("`{name}` is unused: {reason}"));
        }
        let occupied: Set<_> = model.systems.values().filter_map(|system| system.stage).collect();
        for (_, stage) in
            model.stages.iter().filter(|(id, it)| !occupied.contains(id) && !model.is_of_module(&it.header))
        {
            let declared = self.schema.listed_as(keys::section::STAGES, &stage.header);
            if let Some(name) = declared.and_then(|node| node.word_or(keys::NAME)) {
                self.diagnostics.warning(name.span, format!("`{name}` is unused: no system runs in this stage"));
            }
        }
        self.warn_of_one_sided_events();
    }

    fn warn_of_one_sided_events(&mut self) {
        // A system with an error may seem to do less than it does.
        if self.diagnostics.error_count() > 0 {
            return;
        }
        let systems = || self.model.systems.values();
        let sent: Set<_> = systems().flat_map(|system| &system.sends).collect();
        let received: Set<_> = systems().flat_map(|system| &system.receives).collect();
        let any_can_send = systems().any(|system| matches!(system.kind, SystemKind::Exclusive));
        for (id, event) in self.model.events.iter().filter(|(_, it)| !self.model.is_of_module(&it.header)) {
            let name = self.declared.events[id].word;
            if !(event.input || any_can_send || sent.contains(&id)) {
                self.diagnostics
                    .warning(name.span, format!("no system can send `{name}`"))
                    .help("list it under a system's `write`, or give it `input = true` if the main loop sends it");
            } else if !(event.outgoing || received.contains(&id)) {
                self.diagnostics
                    .warning(name.span, format!("nothing receives `{name}`"))
                    .help("list it under a system's `read`, or give it `outgoing = true` for the main loop to drain");
            }
        }
    }
}

fn types_in_fields(model: &Model) -> Set<Symbol> {
    let data = (model.components.values().map(|component| &component.data))
        .chain(model.resources.values().map(|resource| &resource.data))
        .chain(model.events.values().map(|event| &event.data))
        .chain(model.relations.values().map(|relation| &relation.data));
    let mut pending: Vec<&Ty> = data.flat_map(|data| data.body.types()).collect();
    pending.extend(model.locals.values().map(|local| &local.ty));
    let mut used = Set::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Ty::Array(inner, _) | Ty::Vec(inner) | Ty::Option(inner) => pending.push(inner),
            Ty::Tuple(members) => pending.extend(members),
            Ty::Opaque { arguments, .. } => pending.extend(type_arguments(arguments)),
            Ty::Enum(id) if used.insert(Symbol::Enum(*id)) => {
                pending.extend(
                    model.enums[*id].variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty),
                );
            }
            Ty::Named(id) if used.insert(Symbol::Type(*id)) => match &model.types[*id].shape {
                TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => {
                    pending.extend(fields.iter().map(|field| &field.ty));
                }
                TypeShape::Alias(inner) | TypeShape::Newtype { ty: inner, .. } => pending.push(inner),
            },
            _ => {}
        }
    }
    used
}
