//! A module's `schema.rs`: the `Host` trait, and the impls for its types that hold in every world.

use proc_macro2::TokenStream;

use super::{Member, fingerprint};
use crate::emit::Emitter;
use crate::emit::data::tuple;
use crate::emit::names::type_of;
use crate::emit::print::type_text;
use crate::emit::tokens::{mutability, own_doc, verbatim};
use crate::model::{Cardinality, Header, NamedQuery, QueryId, identifier};
use crate::template::quote;

const ABOUT: &str = "The schema of any world that uses this module. The module's functions are generic over it.";

fn is_own(header: &Header) -> bool {
    header.origin.is_none()
}

/// The supertrait by which each `Host` is known to give a type these traits.
fn has(ty: &TokenStream, traits: impl IntoIterator<Item = TokenStream>) -> String {
    let traits = Vec::from_iter(traits.into_iter().map(|it| type_text(&it)));
    format!("rt::Has<{}, Is: {}>", type_text(ty), traits.join(" + "))
}

impl Emitter<'_> {
    pub fn host(&self) -> TokenStream {
        let model = self.model;
        let queries =
            model.queries.iter().filter(|(_, it)| is_own(&it.header)).map(|(id, it)| self.query_members(id, it));
        let spawners = model.systems.values().filter(|it| it.spawns && is_own(&it.header));
        let spawns = spawners.map(|system| Member::Spawns.of(&system.header));
        let members = quote!(#(#queries)* #(#[doc(hidden)] const #spawns: &'static [Self::Archetype] = &[];)*);

        // The printer would put all the bounds on one line.
        let bounds: String = self.host_bounds().iter().map(|bound| format!("\n    + {bound}")).collect();
        let items =
            verbatim(&format!("/// What every [`Host`] has.\npub trait Items:\n    rt::Schema{bounds}\n{{\n}}"));

        let (crates, states) = (
            self.crates(),
            self.partitions_with_data().next().map(|_| {
                quote!(
                    pub use super::states;
                )
            }),
        );
        let (version, checks) = (model.fingerprint.map(fingerprint), self.version_checks());
        let (impls, about) = (self.impls_for_any_world(), own_doc(ABOUT));
        quote! {
            #states
            comment!("Games look for the generated code in `pub mod ecs`, in the root of the crate.");
            #[doc(hidden)]
            pub use crate::ecs as _;
            use crate::ecs::schema::Host as _;

            #[doc(hidden)]
            pub const FINGERPRINT: u64 = #version;
            #checks

            #[doc = " A bag of components that is not in any world."]
            pub type Holder<Schema> = rt::Holder<Schema>;

            #items
            #about
            pub trait Host: Items { #members }
            #impls
            #crates
        }
    }

    fn host_bounds(&self) -> Vec<String> {
        let (model, features) = (self.model, self.model.world.features);
        let used = model.modules.values().filter(|module| model.crates.contains(&module.name));
        let mut bounds = Vec::from_iter(used.map(|module| format!("{}::schema::Host", type_text(&module.generated()))));
        let features =
            [(features.snapshot, "rt::Snapshots"), (features.save, "rt::Saves"), (features.prefabs, "rt::Prefabs")];
        bounds.extend(features.into_iter().filter(|(has, _)| *has).map(|(_, bound)| bound.to_owned()));

        for (id, component) in model.components.iter().filter(|(_, it)| is_own(&it.header)) {
            let kind = if self.plan.layouts[id].plain { quote!(PlainComponent) } else { quote!(OtherComponent) };
            let blends = component.interpolate.then(|| quote!(rt::Interpolated<Self>));
            bounds.push(has(&type_of(&component.header), [quote!(rt::#kind<Self>)].into_iter().chain(blends)));
        }
        for (id, partition) in model.partitions.iter().filter(|(_, it)| is_own(&it.header)) {
            let ty = type_of(&partition.header);
            bounds.push(has(&ty, [quote!(rt::StateIn<Self>)]));
            let states =
                partition.states.ids().filter(|_| partition.has_data()).map(|state| self.state_type(id, state));
            bounds.extend(states.map(|state| has(&state, [quote!(rt::IntoState<Self, State = #ty>)])));
        }
        for archetype in model.archetypes.values().filter(|it| is_own(&it.header)) {
            let kind = if archetype.is_abstract { quote!(ArchetypeIn) } else { quote!(BundleIn) };
            bounds.push(has(&type_of(&archetype.header), [quote!(rt::#kind<Self>)]));
        }
        bounds.extend(self.relation_bounds());
        let resources = model.resources.values().filter(|it| is_own(&it.header));
        for resource in resources {
            let kind = if resource.is_constant() { quote!(ReadableResource) } else { quote!(ModuleResource) };
            bounds.push(has(&type_of(&resource.header), [quote!(rt::#kind<Self>)]));
        }
        for event in model.events.values().filter(|it| is_own(&it.header)) {
            let kind = if event.outgoing { quote!(GoesOut) } else { quote!(Event) };
            bounds.push(has(&type_of(&event.header), [quote!(rt::#kind<Self>)]));
        }
        bounds
    }

    /// Another module's relation can take the handles of this one's archetypes too.
    fn relation_bounds(&self) -> Vec<String> {
        let (model, mut bounds) = (self.model, Vec::new());
        for relation in model.relations.values() {
            let (ty, is_its_own) = (type_of(&relation.header), is_own(&relation.header));
            let [source, target] = [&relation.source, &relation.target].map(|end| self.end_handle(end));
            let to_one = (relation.cardinality != Cardinality::ManyToMany).then(|| quote!(rt::ToOne<Self>));
            let traits = [quote!(rt::Relation<Self, Source = #source, Target = #target>)].into_iter().chain(to_one);
            bounds.extend(is_its_own.then(|| has(&ty, traits)));

            let archetypes = model.archetypes.iter().filter(|(_, it)| is_its_own || is_own(&it.header));
            let typed = archetypes.map(|(id, it)| {
                let archetype = type_of(&it.header);
                (quote!(Id<#archetype>), [&relation.source, &relation.target].map(|end| end.takes(model, id)))
            });
            for (handle, [as_source, as_target]) in
                is_its_own.then(|| (quote!(Entity), [true; 2])).into_iter().chain(typed)
            {
                let source = as_source.then(|| quote!(rt::TakesSource<Self, #handle>));
                let target = as_target.then(|| quote!(rt::TakesTarget<Self, #handle>));
                bounds.extend((as_source || as_target).then(|| has(&ty, source.into_iter().chain(target))));
            }
        }
        bounds
    }

    fn query_members(&self, id: QueryId, NamedQuery { header, indexes, .. }: &NamedQuery) -> TokenStream {
        let [tables, is_whole, matches, positions] =
            [Member::Tables, Member::WholeTables, Member::Matches, Member::Indexes].map(|member| member.of(header));
        let indexes = (!indexes.is_empty()).then(|| quote!(#[doc(hidden)] const #positions: &'static [usize];));
        let stores = self.stores_signature(id);
        quote! {
            #[doc(hidden)]
            const #tables: &'static rt::TableSet;
            #[doc(hidden)]
            const #is_whole: bool = true;
            #indexes
            #[doc(hidden)]
            #[inline(always)]
            fn #matches(_: &rt::Structure, _: rt::Location) -> bool { true }
            #[doc(hidden)]
            #stores;
        }
    }

    /// Only a game can borrow several of its stores at once.
    pub(super) fn stores_signature(&self, id: QueryId) -> TokenStream {
        let NamedQuery { header, query, .. } = &self.model.queries[id];
        let stores = query.terms.iter().map(|term| {
            let (mutable, ty) = (mutability(term.access), self.component_type(term.component));
            quote!(&#mutable rt::Store<Self, #ty>)
        });
        let (name, stores) = (Member::Stores.of(header), tuple(stores));
        let result = (!query.terms.is_empty()).then(|| quote!(-> #stores));
        quote!(fn #name(stores: &mut Self::Stores) #result)
    }

    /// A game may not implement a trait for another crate's type unless the trait names the game's schema.
    fn impls_for_any_world(&self) -> TokenStream {
        let (model, mut code) = (self.model, TokenStream::new());
        for (id, partition) in model.partitions.iter().filter(|(_, it)| is_own(&it.header)) {
            code.extend(self.states_as_kind(partition));
            code.extend(
                partition.states.ids().filter(|_| partition.has_data()).filter_map(|it| self.state_default(id, it)),
            );
        }
        for (id, archetype) in model.archetypes.iter().filter(|(_, it)| is_own(&it.header)) {
            let (ty, partitions) = (type_of(&archetype.header), self.has_partitions(archetype));
            let spawned = (!archetype.is_abstract)
                .then(|| quote!(impl rt::IsArchetype for #ty {} impl rt::ModuleBlueprint for #ty {}));
            let accepted = self.accepted(id, "rt::Declared");
            code.extend(quote!(#spawned #partitions #accepted));
        }
        code
    }

    fn crates(&self) -> Option<TokenStream> {
        let crates = self.model.crates.iter().map(|name| match identifier(name.trim_start_matches("r#")) {
            name if name == "alloc" => quote!(
                pub extern crate alloc;
            ),
            name => quote!(pub use ::#name;),
        });
        (!self.model.crates.is_empty()).then(|| {
            quote! {
                #[doc = " The crates that the schema names, for games that do not depend on them."]
                #[doc(hidden)]
                pub mod crates { #(#crates)* }
            }
        })
    }
}
