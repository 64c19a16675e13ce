//! `states.rs`, with a struct for each state of a partition that has data, and what makes those a move's destination.

use proc_macro2::TokenStream;

use super::Emitter;
use super::data::{Needs, default_impl, glam_from_array, glam_to_array};
use super::names::type_of;
use super::splits::part;
use super::tokens::{docs, entry_doc, number, own_doc};
use crate::collections::Set;
use crate::model::{ComponentId, Idx, Name, Partition, PartitionId, Split, StateId, Ty};
use crate::plan::{state_words, value_words};
use crate::template::quote;

impl<'a> Emitter<'a> {
    pub fn partitions_with_data(&self) -> impl Iterator<Item = (PartitionId, &'a Partition)> + use<'a> {
        self.model.partitions.iter().filter(|(_, partition)| partition.has_data())
    }

    /// The structs have the names of the states, so this file imports nothing.
    pub fn states(&self) -> TokenStream {
        let modules = self.partitions_with_data().map(|(_, partition)| {
            if let Some(import) = self.import(&partition.header, &quote!(schema::states), Name::snake) {
                return import;
            }
            let states = partition.states.iter().map(|(id, state)| {
                let (name, about) = (state.name.camel(), docs(state, "The {} state, with its values."));
                let values = Vec::from_iter(self.values_of(partition, id));
                let fields = values.iter().map(|&id| {
                    let header = &self.model.components[id].header;
                    let (field, ty, about) =
                        (header.name.snake(), type_of(header), own_doc(&format!("Its `{}`.", header.name)));
                    quote!(#about pub #field: super::super::#ty)
                });
                let derives = self.types().bundle_derives(&values);
                let derive = (!derives.is_empty()).then(|| quote!(#[derive(#(#derives),*)]));
                let body = if values.is_empty() { quote!(;) } else { quote!({ #(#fields,)* }) };
                let entry = entry_doc(&partition.header);
                quote!(#about #entry #derive pub struct #name #body)
            });
            let about = own_doc(&format!("The states of `{}`, for `move_to` and `in_state`.", partition.header.name));
            let module = partition.header.name.snake();
            let entry = entry_doc(&partition.header);
            quote!(#about #entry pub mod #module { #(#states)* })
        });
        modules.collect()
    }

    /// The components of a state that have data.
    fn values_of(&self, partition: &'a Partition, state: StateId) -> impl Iterator<Item = ComponentId> {
        partition.data[state].iter().copied().filter(|&id| self.has_data(id))
    }

    pub fn state_type(&self, id: PartitionId, state: StateId) -> TokenStream {
        let partition = &self.model.partitions[id];
        let (module, name) = (partition.header.name.snake(), partition.states[state].name.camel());
        quote!(super::states::#module::#name)
    }

    /// The constant that keeps a partition's enum out of moves, if one of its states cannot do without values.
    pub fn needs_values(&self, partition: &'a Partition) -> Option<TokenStream> {
        let mut tests = Vec::new();
        for (state, id) in
            partition.states.ids().flat_map(|state| partition.data[state].iter().map(move |&id| (state, id)))
        {
            let (component, mut needs) = (&self.model.components[id], Needs::default());
            let (name, state, module) =
                (&partition.header.name, &partition.states[state].name, partition.header.name.snake());
            let why = format!(
                "`{name}::{state}` has `{}`, which has no default: give each state of `{name}` as its struct, as in `{module}::{} {{ {} }}`",
                component.header.name,
                state.camel(),
                component.header.name.snake(),
            );
            if self.types().item_default(&component.header, &component.data.body, &mut needs).is_none() {
                return Some(quote!(const NEEDS_VALUES: Option<&'static str> = Some(#why);));
            }
            let ty = self.component_type(id);
            tests.extend((!needs.is_empty()).then(|| quote!(if rt::abilities!(#ty, DEFAULT).is_none() { Some(#why) })));
        }
        (!tests.is_empty()).then(|| quote!(const NEEDS_VALUES: Option<&'static str> = #(#tests else)* { None };))
    }

    pub fn destinations(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for (id, partition) in self.partitions_with_data() {
            code.extend(partition.states.ids().map(|state| self.destination(id, state)));
            let mut defaulted = Set::from_iter(partition.data[StateId::new(0)].iter().copied());
            for state in partition.states.ids() {
                let gained = partition.fallbacks(state).flat_map(|fallback| &partition.data[fallback]);
                defaulted.extend(gained.filter(|id| !partition.data[state].contains(id)));
            }
            for &id in &defaulted {
                let (component, ty, mut needs) =
                    (&self.model.components[id], self.component_type(id), Needs::default());
                self.types().item_default(&component.header, &component.data.body, &mut needs);
                code.extend((!needs.is_empty()).then(|| quote!(const _: () = rt::needs_default::<#ty>();)));
            }
        }
        code
    }

    pub fn state_default(&self, id: PartitionId, state: StateId) -> Option<TokenStream> {
        let (partition, mut needs) = (&self.model.partitions[id], Needs::default());
        let defaults = self.values_of(partition, state).map(|id| {
            let (component, field) = (&self.model.components[id], self.store_field(id));
            self.types()
                .item_default(&component.header, &component.data.body, &mut needs)
                .map(|value| quote!(#field: #value))
        });
        let default = defaults.collect::<Option<Vec<_>>>().map(|fields| quote!(Self { #(#fields),* }));
        default_impl(&self.state_type(id, state), default, &needs)
    }

    fn destination(&self, id: PartitionId, state: StateId) -> TokenStream {
        let (partition, ty, variant) = (&self.model.partitions[id], self.state_type(id, state), self.state(id, state));
        let (states, data) = (type_of(&partition.header), &partition.data[state]);
        let default = partition.header.origin.is_none().then(|| self.state_default(id, state));

        let fields = Vec::from_iter(self.values_of(partition, state).map(|id| self.field_in(&partition.header, id)));
        let (gives, write) = match state_words(self.model, data) {
            _ if fields.is_empty() => (quote!(Nothing), None),
            None => (quote!(Values), None),
            Some(_) => {
                let lanes = self.values_of(partition, state).flat_map(|id| self.written_lanes(partition, id));
                (
                    quote!(Words),
                    Some(quote!(#[inline(always)] fn write(self, to: &mut rt::Words<'_>) { #(to.put(#lanes);)* })),
                )
            }
        };
        let tags = data.iter().filter(|&&id| !self.has_data(id)).map(|&id| self.component_type(id));
        let unpack = (!fields.is_empty()).then(|| {
            quote! {
                #[inline(always)]
                fn unpack(self, to: &mut impl rt::Visitor<Schema>) { _ = (#(to.visit(self.#fields),)* #(to.visit(#tags),)*); }
            }
        });
        let may_queue =
            self.may_queue("MAY_QUEUE", &quote!(Self), data.iter().map(|&id| &self.model.components[id].data));
        quote! {
            impl rt::IntoState<Schema> for #ty {
                type State = #states;
                const GIVES: rt::Gives = rt::Gives::#gives;
                #may_queue
                #[inline(always)]
                fn state(&self) -> #states { #variant }
                #unpack
                #write
            }
            #default
        }
    }

    fn split_of(&self, id: ComponentId) -> Option<Split> {
        Split::of(self.model, &self.model.components[id].data.body)
    }

    fn written_lanes(&self, partition: &Partition, id: ComponentId) -> Vec<TokenStream> {
        let (split, field) = (self.split_of(id), self.field_in(&partition.header, id));
        let lanes = split.iter().flat_map(Split::lanes).map(|(path, ty)| {
            let lane = part(&quote!(self.#field), &path);
            match self.model.unaliased(ty) {
                Ty::Enum(_) => quote!(#lane as u32),
                Ty::Glam(glam) => glam_to_array(glam, &lane),
                _ => lane,
            }
        });
        lanes.collect()
    }

    /// The value whose lanes [`written_lanes`](Self::written_lanes) has written.
    fn read_value(&self, id: ComponentId) -> Option<TokenStream> {
        let split = self.split_of(id)?;
        let mut lanes = split.lanes().into_iter().map(|(_, ty)| match self.model.unaliased(ty) {
            Ty::Enum(id) => {
                let (ty, variants) =
                    (self.types().ty(ty), self.model.enums[*id].variants.iter().map(|it| it.header.name.camel()));
                quote!([#(#ty::#variants),*][from.take::<u32>() as usize])
            }
            Ty::Glam(glam) => glam_from_array(glam, &quote!(from.take())),
            _ => quote!(from.take()),
        });
        Some(self.assemble(&self.component_type(id), &split, &mut lanes))
    }

    /// What requests and moves need to know of each partition.
    pub fn partitions_impl(&self) -> TokenStream {
        let ids = self.model.partitions.ids();
        let (words, watched): (Vec<_>, Vec<_>) =
            ids.map(|id| (value_words(self.model, id), self.plan.tracking.watches_partition(self.model, id))).unzip();
        let list = words.iter().copied().map(number);
        let words =
            words.iter().any(|&count| count > 0).then(|| quote!(const VALUE_WORDS: &'static [usize] = &[#(#list),*];));
        let watched = watched.contains(&true).then(|| quote!(const WATCHED: &'static [bool] = &[#(#watched),*];));
        quote!(impl rt::Partitions for Partition { #words #watched })
    }

    /// The method of `Schema` that turns the words of a request back into values.
    pub fn read_request(&self) -> Option<TokenStream> {
        let mut arms = Vec::new();
        for (id, partition) in self.partitions_with_data() {
            for (state, _) in
                partition.data.iter().filter(|(_, data)| state_words(self.model, data).is_some_and(|words| words > 0))
            {
                let (kind, number, ty) = (self.partition_kind(id), number(state.index()), self.state_type(id, state));
                let fields = self
                    .values_of(partition, state)
                    .map(|id| (self.field_in(&partition.header, id), self.read_value(id)));
                let fields = fields.map(|(field, value)| quote!(#field: #value));
                arms.push(quote!((#kind, #number) => rt::IntoState::unpack(#ty { #(#fields),* }, to)));
            }
        }
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn read_request(partition: Partition, state: u8, from: &mut rt::Words<'_>, to: &mut impl rt::Visitor<Self>) {
                    match (partition, state) { #(#arms,)* _ => {} }
                }
            }
        })
    }
}
