//! What saves, prefabs and levels hold, and the former names that they may hold it under.

use proc_macro2::TokenStream;

use super::codecs::{Codecs, default_function};
use crate::emit::Emitter;
use crate::emit::data::Needs;
use crate::emit::names::type_of;
use crate::emit::tokens::number;
use crate::model::{Body, Header, ModuleItem, Persistence, Relation, Removable, Resource};
use crate::plan::LogSubject;
use crate::template::quote;

impl<'a> Emitter<'a> {
    pub(super) fn renames(&self) -> TokenStream {
        let (model, mut renames) = (self.model, Vec::new());
        let mut add = |namespace: TokenStream, headers: &mut dyn Iterator<Item = &Header>| {
            for Header { name, was, .. } in headers {
                let name = name.as_str();
                renames.extend(was.iter().map(|former| quote!((rt::Namespace::#namespace, #former, #name))));
            }
        };
        add(quote!(Archetype), &mut model.archetypes.values().map(|it| &it.header));
        add(quote!(Component), &mut model.components.values().map(|it| &it.header));
        add(quote!(Event), &mut model.events.values().map(|it| &it.header));
        add(quote!(Partition), &mut model.partitions.values().map(|it| &it.header));
        add(quote!(Relation), &mut model.relations.values().map(|it| &it.header));
        add(quote!(Resource), &mut model.resources.values().map(|it| &it.header));
        add(quote!(Stage), &mut model.stages.values().map(|it| &it.header));
        add(quote!(System), &mut model.systems.values().map(|it| &it.header));
        for partition in model.partitions.values() {
            let name = partition.header.name.as_str();
            add(quote!(State(#name)), &mut partition.states.values());
        }
        for local in model.locals.values() {
            let label = local.label();
            renames
                .extend(local.former_labels().iter().map(|former| quote!((rt::Namespace::Resource, #former, #label))));
        }
        let constant =
            quote!(const RENAMES: &'static [(rt::Namespace, &'static str, &'static str)] = &[#(#renames),*];);
        let constant = (!renames.is_empty()).then_some(constant);
        let module_items = self.module_items();
        quote!(impl rt::Renames for Schema { #constant #module_items })
    }

    fn module_items(&self) -> Option<TokenStream> {
        let items = self.model.module_items().into_iter().filter(|_| self.model.world.features.save).map(|item| {
            let ModuleItem { name, is_system, module, declared, qualified } = item;
            quote!(rt::ModuleItem {
                name: #name, is_system: #is_system, module: #module, declared: &[#(#declared),*], qualified: #qualified
            })
        });
        let items = Vec::from_iter(items);
        (!items.is_empty()).then(|| quote!(const MODULE_ITEMS: &'static [rt::ModuleItem] = &[#(#items),*];))
    }

    pub(super) fn saves(&self, codecs: &mut Codecs<'a>) -> TokenStream {
        let components: Vec<_> = self.saved_components().map(|it| codecs.item(&it.header, &it.data.body)).collect();
        let relations: Vec<_> = self.saved_relations().map(|it| codecs.item(&it.header, &it.data.body)).collect();
        let resources = self.resources_that_are(Persistence::Saved).map(|Resource { header, data, .. }| {
            let (codec, label, field) = (codecs.item(header, &data.body), header.name.as_str(), header.name.snake());
            let default = self.default_of(header, &data.body);
            quote! {
                let default: Option<fn() -> _> = #default;
                items.resource::<#codec>(#label, rt::lens!(#field), default);
            }
        });
        let resources: Vec<_> = resources.collect();
        let locals = self.saved_locals().map(|(local, field)| {
            let (codec, label, mut needs) = (codecs.of(&local.ty), local.label(), Needs::default());
            let default = self.types().value_or_default(&local.ty, None, &mut needs);
            let default = default_function(default, &Needs::default(), &self.types().ty(&local.ty));
            quote!(items.local::<#codec>(#label, rt::lens!(#field), #default);)
        });
        let locals: Vec<_> = locals.collect();
        let inputs = self.resources_that_are(Persistence::Saved).filter(|resource| resource.input);
        let inputs: Vec<_> = inputs.map(|resource| resource.header.name.as_str()).collect();
        let inputs = (!inputs.is_empty()).then(|| quote!(items.inputs(&[#(#inputs),*]);));
        let transient_inputs = self.transient_inputs(codecs);
        let events = self.model.events.iter().filter(|(_, event)| event.input).map(|(id, event)| {
            let (log, label) = (LogSubject::Event(id), event.header.name.as_str());
            let (position, field) = (number(self.plan.tracking.position(log)), self.log_field(log));
            let codec = self.log_codec(log, codecs);
            quote!(items.input_event::<#codec>(#position, #label, rt::lens!(#field));)
        });
        let events: TokenStream = events.collect();
        let abstracts = self.model.archetypes.values().filter(|it| it.is_abstract).map(|it| &it.header);
        let subjects = self.model.events.values().map(|it| &it.header).chain(abstracts);
        let subjects: Vec<_> = subjects.map(|header| header.name.as_str()).collect();
        let subjects = (!subjects.is_empty()).then(|| quote!(items.other_subjects(&[#(#subjects),*]);));
        let logs = self.saved_logs().map(|(position, log, place)| {
            let (codec, position, label) =
                (self.log_codec(log, codecs), number(position), self.log_owner(log).name.as_str());
            quote!(items.log::<#codec>(#position, #label, rt::lens!(#place));)
        });
        let reset = self.reset_resources(&quote!(reset_transient), Persistence::Transient);
        quote! {
            impl rt::Saves for Schema {
                fn list(items: &mut rt::Items<Self>) {
                    #(items.component::<#components>();)*
                    #(items.relation::<#relations>();)*
                    #(#resources)*
                    #(#locals)*
                    #inputs
                    #transient_inputs
                    #events
                    #subjects
                    #(#logs)*
                }
                #reset
            }
        }
    }

    /// They are recorded if their types allow it, so they ask for neither serde's traits nor the runtime's feature.
    fn transient_inputs(&self, codecs: &mut Codecs<'a>) -> Option<TokenStream> {
        let needs_serde = codecs.has_user_types;
        let inputs = self.resources_that_are(Persistence::Transient).filter(|resource| resource.input);
        let inputs = inputs.map(|Resource { header, data, .. }| {
            let (codec, label, field) = (codecs.item(header, &data.body), header.name.as_str(), header.name.snake());
            quote!(rt::TransientInput::<#codec>::add(items, #label, rt::lens!(#field));)
        });
        let inputs: Vec<_> = inputs.collect();
        codecs.has_user_types = needs_serde;
        (!inputs.is_empty()).then(|| quote!({ use rt::Unrecordable as _; #(#inputs)* }))
    }

    fn log_codec(&self, log: LogSubject, codecs: &mut Codecs<'a>) -> TokenStream {
        let (model, header) = (self.model, self.log_owner(log));
        match log {
            LogSubject::Event(id) => codecs.item(header, &model.events[id].data.body),
            LogSubject::Removals(Removable::Archetype(_)) => quote!(rt::Departure),
            LogSubject::Removals(Removable::Component(id)) => {
                let value = codecs.item(header, &model.components[id].data.body);
                quote!(rt::Removal<#value>)
            }
            LogSubject::Removals(Removable::Relation(id)) => {
                let payload = codecs.item(header, &model.relations[id].data.body);
                quote!(rt::PairRemoval<Self, #payload>)
            }
        }
    }

    pub(super) fn prefabs(&self, codecs: &mut Codecs<'a>) -> TokenStream {
        let components: Vec<_> =
            self.model.components.values().map(|it| codecs.item(&it.header, &it.data.body)).collect();
        let level_items = self.level_items(codecs);
        let fallback = codecs.has_user_types.then(|| {
            quote!(
                use rt::{Unreadable as _, UnreadableItem as _};
            )
        });
        quote! {
            #fallback
            impl rt::Prefabs for Schema {
                const READERS: &'static [rt::PrefabReader<Self>] = &[#(rt::Prefab::<Self, #components>::READER),*];
                #level_items
            }
        }
    }

    fn level_items(&self, codecs: &mut Codecs<'a>) -> Option<TokenStream> {
        let mut items = TokenStream::new();
        for Relation { header, data, .. } in self.model.relations.values() {
            let (codec, ty, default) =
                (codecs.item(header, &data.body), type_of(header), self.default_of(header, &data.body));
            items.extend(quote! {
                let default: Option<fn() -> #ty> = #default;
                rt::LevelItem::<#codec>::relation(items, default);
            });
        }
        for Resource { header, data, .. } in self.model.resources.values() {
            let (codec, label, field) = (codecs.item(header, &data.body), header.name.as_str(), header.name.snake());
            items.extend(quote!(rt::LevelItem::<#codec>::resource(items, #label, rt::lens!(#field));));
        }
        (!items.is_empty()).then(|| quote!(#[inline] fn list_for_levels(items: &mut rt::LevelItems<Self>) { #items }))
    }

    fn default_of(&self, header: &Header, body: &'a Body) -> TokenStream {
        let mut needs = Needs::default();
        let default = self.types().item_default(header, body, &mut needs);
        default_function(default, &needs, &type_of(header))
    }
}
