//! What a restored or loaded world makes anew.

use proc_macro2::TokenStream;

use crate::emit::Emitter;
use crate::emit::data::Needs;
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
        let restored = model.systems.values().any(|system| system.restored).then(|| self.restored());
        let unproven = model.components.ids().filter(|&id| self.rests_on_a_users_default(id));
        let unproven = unproven.map(|id| self.component_type(id));
        quote! {
            impl rt::Resumable for Schema { #(#constants)* #restored }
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
}
