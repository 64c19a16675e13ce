//! What a snapshot copies, and what a restored or loaded world makes anew.

use proc_macro2::TokenStream;

use crate::emit::Emitter;
use crate::emit::data::Needs;
use crate::emit::names::type_of;
use crate::model::{ComponentId, Persistence, Removable};
use crate::plan::LogSubject;
use crate::template::quote;

impl Emitter<'_> {
    pub(super) fn resumable(&self) -> TokenStream {
        let model = self.model;
        let constant = |declaration: TokenStream, items: Vec<TokenStream>| {
            (!items.is_empty()).then(|| quote!(const #declaration = &[#(#items),*];))
        };
        let components = |persistence| {
            let ids = model.components.ids().filter(|&id| model.components[id].persistence == persistence);
            ids.map(|id| self.component_kind(id)).collect()
        };
        let relations = model.relations.ids().filter(|&id| model.relations[id].persistence != Persistence::Saved);
        let relations = relations.map(|id| self.relation_kind(id)).collect();
        let constants = [
            constant(quote!(TRANSIENT: &'static [Component]), components(Persistence::Transient)),
            constant(quote!(DERIVED: &'static [Component]), components(Persistence::Derived)),
            constant(quote!(TRANSIENT_RELATIONS: &'static [Relation]), relations),
        ];
        let reset = self.reset_resources(&quote!(reset_derived), Persistence::Derived);
        let restored = model.systems.values().any(|system| system.restored).then(|| self.restored());
        let unproven = model.components.ids().filter(|&id| self.rests_on_a_users_default(id));
        let unproven = unproven.map(|id| self.component_type(id));
        quote! {
            impl rt::Resumable for Schema { #(#constants)* #restored #reset }
            #(const _: () = rt::needs_default::<#unproven>();)*
        }
    }

    /// What it takes to list the entities that have vanished.
    fn restored(&self) -> TokenStream {
        let logs = self.plan.tracking.logs.keys();
        let logs =
            logs.filter(|log| matches!(log, LogSubject::Removals(Removable::Component(_) | Removable::Archetype(_))));
        let logs = Vec::from_iter(logs.map(|&log| self.log_field(log)));
        let removals = (!logs.is_empty()).then(|| {
            quote! {
                fn unread_removals(stores: &Stores, entities: &mut Vec<Entity>) {
                    #(entities.extend(stores.#logs.unread(0).iter().map(|removal| removal.entity));)*
                }
            }
        });
        quote!(const LISTS_RESTORED: bool = true; #removals)
    }

    /// Whether some entity that comes back could get the component only from a `Default` of the user's.
    fn rests_on_a_users_default(&self, id: ComponentId) -> bool {
        let (component, mut needs) = (&self.model.components[id], Needs::default());
        self.types().item_default(&component.header, &component.data.body, &mut needs);
        let mut archetypes = self.concrete_archetypes().map(|archetype| &self.model.archetypes[archetype]);
        component.persistence != Persistence::Saved
            && !needs.is_empty()
            && archetypes.any(|archetype| {
                (archetype.components.contains(&id) || archetype.of_states.contains_key(&id))
                    && !archetype.defaults.contains_key(&id)
            })
    }

    pub(super) fn snapshots(&self) -> TokenStream {
        let components = self.saved_components().map(|component| {
            match (type_of(&component.header), self.copy_function(component.copy.as_ref())) {
                (ty, Some(copy)) => quote!(state.component_by::<#ty>(#copy);),
                (ty, None) => quote!(state.component::<#ty>();),
            }
        });
        let relations = self.saved_relations().map(|relation| type_of(&relation.header));
        let logs = self.saved_logs().map(|(_, log, field)| match log {
            LogSubject::Removals(Removable::Component(id)) if self.model.components[id].copy.is_some() => {
                let copy = self.copy_function(self.model.components[id].copy.as_ref());
                quote!(state.removals_by(rt::lens!(#field), #copy);)
            }
            _ => quote!(state.log(rt::lens!(#field));),
        });
        let copies = self.resources_that_are(Persistence::Saved).map(|it| {
            match (it.header.name.snake(), self.copy_function(it.copy.as_ref())) {
                (name, Some(copy)) => quote!(state.resource_by(rt::lens!(#name), rt::lens!(#name), #copy);),
                (name, None) => quote!(state.resource(rt::lens!(#name), rt::lens!(#name));),
            }
        });
        let locals = self.saved_locals().map(|(_, field)| quote!(state.local(rt::lens!(#field));));
        let resources = self.resources_that_are(Persistence::Saved);
        let (names, types): (Vec<_>, Vec<_>) =
            resources.map(|it| (it.header.name.snake(), type_of(&it.header))).unzip();
        let copy_resources = (!names.is_empty()).then(|| {
            quote! {
                fn copy_resources(state: &mut rt::CopyingResources<'_, Self>) {
                    #(#copies)*
                }
            }
        });
        quote! {
            #[doc = " The resources that a snapshot holds."]
            #[derive(Default)]
            pub struct SavedResources { #(#names: Option<#types>,)* }
            impl rt::Snapshots for Schema {
                type SavedResources = SavedResources;
                fn copy(state: &mut rt::Copying<'_, Self>) {
                    #(#components)*
                    #(state.relation::<#relations>();)*
                    #(#locals)*
                    #(#logs)*
                }
                #copy_resources
            }
        }
    }
}
