//! The former names under which saves, prefabs and levels may hold an item.

use proc_macro2::TokenStream;

use crate::emit::Emitter;
use crate::model::{FormerPlace, Header, ModuleItem};
use crate::template::quote;

impl Emitter<'_> {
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
        let former_places = self.former_places();
        let module_items = self.module_items();
        quote!(impl rt::Renames for Schema { #constant #former_places #module_items })
    }

    fn former_places(&self) -> Option<TokenStream> {
        let places = self.model.former_places.iter().filter(|_| self.model.world.features.save).map(|place| {
            let FormerPlace { is_resource, item, field, source, path, keeps_structs } = place;
            let namespace = if *is_resource { quote!(Resource) } else { quote!(Component) };
            quote!(rt::FormerPlace {
                namespace: rt::Namespace::#namespace, item: #item, field: &[#(#field),*], source: #source,
                path: &[#(#path),*], keeps_structs: #keeps_structs
            })
        });
        let places = Vec::from_iter(places);
        (!places.is_empty()).then(|| quote!(const FORMER_PLACES: &'static [rt::FormerPlace] = &[#(#places),*];))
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
}
