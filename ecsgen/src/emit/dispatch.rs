//! The `Schema` impl: a `match` from each of the schema's enums to the types behind it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::data::Needs;
use super::tokens::number;
use crate::model::{Removable, SystemKind, Watched};
use crate::plan::LogSubject;

impl Emitter<'_> {
    pub fn dispatch(&self) -> TokenStream {
        let (rows, items, tracking, running) =
            (self.row_methods(), self.item_methods(), self.tracking_methods(), self.run_methods());
        quote! {
            impl rt::Schema for Schema {
                type Resources = Resources;
                type Component = Component;
                type Archetype = Archetype;
                type Partition = Partition;
                type Relation = Relation;
                type Stage = Stage;
                type System = System;
                type Value = Value;
                type Stores = Stores;
                type Bundle = tables::Bundle;
                type Payload = storage::Payload;
                const INFO: &'static rt::Info<Self> = &INFO;
                #rows
                #items
                #tracking
                #running
            }
        }
    }

    fn row_methods(&self) -> TokenStream {
        let (mut visits, mut discards, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        for id in self.concrete_archetypes() {
            let (archetype, kind) = (&self.model.archetypes[id], self.archetype_kind(id));
            let fields: Vec<_> = archetype.components.iter().map(|&id| self.store_field(id)).collect();
            visits.push(quote!(#kind => { #(op.apply(&mut stores.#fields);)* }));
            discards.push(quote!(#kind => { _ = (#(stores.#fields.discard(at, entity),)*); }));
            for (&id, value) in &archetype.defaults {
                let (component, name) = (&self.model.components[id], self.component_kind(id));
                let value = self.types().item_value(
                    &self.component_type(id),
                    &component.data.body,
                    Some(value),
                    &mut Needs::default(),
                );
                let variant = component.header.name.camel();
                defaults.extend(value.map(|value| quote!((#kind, #name) => Some(Value::#variant(#value)))));
            }
        }
        let default_in = (!defaults.is_empty()).then(|| {
            quote! {
                fn default_in(archetype: Archetype, component: Component) -> Option<Value> {
                    match (archetype, component) { #(#defaults,)* _ => None }
                }
            }
        });
        quote! {
            #[inline]
            fn each_required(archetype: Archetype, stores: &mut Stores, op: &mut impl rt::StoreOp<Self>) {
                match archetype { #(#visits)* }
            }
            #[inline]
            fn discard_row(archetype: Archetype, stores: &mut Stores, at: rt::Location, entity: Entity) {
                match archetype { #(#discards)* }
            }
            #default_in
        }
    }

    fn item_methods(&self) -> TokenStream {
        let model = self.model;
        let components: Vec<_> = model.components.values().map(|it| it.header.name.camel()).collect();
        let fields = model.components.ids().map(|id| self.store_field(id));
        let archetypes = self.concrete_archetypes().map(|id| model.archetypes[id].header.name.camel());
        let relations: Vec<_> = model.relations.values().map(|it| it.header.name.camel()).collect();
        quote! {
            #[inline]
            fn with_store<O: rt::StoreOp<Self>>(component: Component, stores: &mut Stores, op: &mut O) -> O::Output {
                match component { #(Component::#components => op.apply(&mut stores.#fields),)* }
            }
            #[inline]
            fn with_type<O: rt::TypeOp<Self>>(component: Component, op: O) -> O::Output {
                match component { #(Component::#components => op.apply::<data::#components>(),)* }
            }
            #[inline]
            fn with_value<O: rt::ValueOp<Self>>(value: Value, op: O) -> O::Output {
                match value { #(Value::#components(value) => op.apply(value),)* }
            }
            #[inline]
            fn kind_of(value: &Value) -> Component {
                match *value { #(Value::#components(_) => Component::#components,)* }
            }
            #[inline]
            fn with_bundle<O: rt::BundleOp<Self>>(bundle: tables::Bundle, op: O) -> O::Output {
                match bundle { #(tables::Bundle::#archetypes(bundle) => op.apply(bundle),)* }
            }
            #[inline]
            fn with_relation<O: rt::RelationOp<Self>>(relation: Relation, op: O) -> O::Output {
                match relation { #(Relation::#relations => op.apply::<data::#relations>(),)* }
            }
            #[inline]
            fn with_payload<O: rt::PayloadOp<Self>>(payload: storage::Payload, op: O) -> O::Output {
                match payload { #(storage::Payload::#relations(payload) => op.apply(payload),)* }
            }
        }
    }

    fn tracking_methods(&self) -> TokenStream {
        let tracking = &self.plan.tracking;
        let marks = tracking.watchers.keys().map(|&subject| {
            let field = match subject {
                Watched::Component(id) => self.store_field(id),
                Watched::Relation(id) => self.model.relations[id].header.name.snake(),
            };
            let subject = self.subject(subject);
            quote!(#subject => Some(&mut stores.#field.marks))
        });
        let (mut logs, mut departures) = (Vec::new(), Vec::new());
        for (position, &log) in tracking.logs.keys().enumerate() {
            let (position, field) = (number(position), self.log_owner(log).name.snake());
            let within = matches!(log, LogSubject::Removals(Removable::Component(_) | Removable::Relation(_)))
                .then(|| quote!(.removed));
            logs.push(quote!(#position => Some(stores.#field #within.control())));
            if let LogSubject::Removals(Removable::Archetype(id)) = log {
                let archetype = self.archetype_type(id);
                departures.push(quote!(stores.#field.depart::<#archetype>(entity, from, to, why);));
            }
        }
        let mut code = TokenStream::new();
        if !tracking.watchers.is_empty() {
            code.extend(quote! {
                #[inline]
                fn marks(stores: &mut Stores, subject: rt::Subject<Self>) -> Option<&mut rt::Marks> {
                    match subject { #(#marks,)* _ => None }
                }
            });
        }
        if !logs.is_empty() {
            code.extend(quote! {
                #[inline]
                fn log(stores: &mut Stores, log: usize) -> Option<rt::LogControl<'_>> {
                    match log { #(#logs,)* _ => None }
                }
            });
        }
        if !departures.is_empty() {
            code.extend(quote! {
                #[inline]
                fn log_departure(stores: &mut Stores, entity: Entity, from: rt::TableId, to: Option<rt::TableId>, why: rt::Reason) {
                    #(#departures)*
                }
            });
        }
        code
    }

    fn run_methods(&self) -> TokenStream {
        let stages = self.model.stages.iter().map(|(id, stage)| {
            let (kind, function) = (self.stage_kind(id), stage.header.name.snake());
            if self.plan.waves[id].is_empty() {
                quote!(#kind => {})
            } else {
                quote!(#kind => schedule::#function(world),)
            }
        });
        let observers = self.model.systems.iter().filter(|(_, system)| matches!(system.kind, SystemKind::Observer(..)));
        let (kinds, modules): (Vec<_>, Vec<_>) =
            observers.map(|(id, system)| (self.system_kind(id), system.header.name.snake())).unzip();
        let observing = (!kinds.is_empty()).then(|| {
            quote! {
                #[inline]
                fn observes(observer: System, structure: &rt::Structure, at: rt::Location) -> bool {
                    match observer { #(#kinds => systems::#modules::observes(structure, at),)* _ => false }
                }
                fn run_observer(world: &mut rt::World<Self>, observer: System, observed: rt::Observed<'_, Self>) {
                    match observer { #(#kinds => schedule::observers::#modules(world, observed),)* _ => {} }
                }
            }
        });
        quote! {
            #[inline]
            fn run_stage(world: &mut rt::World<Self>, stage: Stage) {
                match stage { #(#stages)* }
            }
            #observing
        }
    }
}
