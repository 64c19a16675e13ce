//! The types that stand for a system's entities: `Row`, or `Pair` with its `Source` and `Target`.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::super::filters::named_archetype;
use super::super::modules::Generics;
use super::super::names::type_of;
use super::super::tokens::{number, own_doc};
use super::SystemEmitter;
use super::locals::constant;
use crate::model::{Access, ArchetypeId, InputId, Nearness, Scalar, SystemKind, Term, Ty, identifier};
use crate::plan::systems::{Input, Subject};
use crate::template::quote;

impl<'a> SystemEmitter<'a> {
    /// The inputs that are fields of a side's row.
    pub fn fields(&self, side: usize) -> impl Iterator<Item = (InputId, &'a Input<'a>)> + Clone + use<'a> {
        let inputs = self.runner.inputs.iter();
        inputs.filter(move |(_, input)| input.side == side && !matches!(input.subject, Subject::Payload(_)))
    }

    pub fn payload(&self) -> Option<InputId> {
        self.runner.inputs.ids().find(|&id| matches!(self.runner.inputs[id].subject, Subject::Payload(_)))
    }

    pub fn input_type(&self, id: InputId) -> TokenStream {
        type_of(self.runner.inputs[id].store().header(self.model))
    }

    /// The name of an input's field, before it is made an identifier.
    pub fn field_text(&self, id: InputId) -> String {
        match self.runner.inputs[id].subject {
            Subject::Component(id) => self.name_of(&self.model.components[id].header).snake_text(),
            Subject::Followed(_, follow) => self.model.field_of(self.system, follow),
            Subject::Payload(_) => "payload".into(),
        }
    }

    pub fn field(&self, id: InputId) -> Ident {
        identifier(&self.field_text(id))
    }

    pub fn blended_field(&self, id: InputId) -> Ident {
        format_ident!("{}_blended_", self.field_text(id))
    }

    /// Whether a side's row has a field for where it parks the values of a move.
    pub fn has_parking(&self, side: usize) -> bool {
        self.runner.takes_requests
            && (self.runner.sides[side].request.parks || self.model.is_of_module(&self.system.header))
    }

    fn field_declaration(&self, id: InputId) -> TokenStream {
        let Input { subject, access, maybe, is_plain, .. } = self.runner.inputs[id];
        let (field, held) = (self.field(id), reference(&self.input_type(id), access, is_plain));
        match subject {
            Subject::Component(component) => self.emitter.term_field(Term { component, access, maybe }, &field, &held),
            Subject::Followed(_, follow) => {
                let (handle, name) = (&follow.handle.text, &self.model.components[follow.component].header.name);
                let docs = own_doc(&format!("The `{name}` of its `{handle}`, if that is alive and has one."));
                quote!(#docs pub #field: Option<#held>)
            }
            Subject::Payload(_) => quote!(#[doc = " Its payload."] pub #field: #held),
        }
    }

    fn offset_declaration(&self) -> Option<TokenStream> {
        let Nearness { by, point, .. } = self.system.nearness().filter(|_| self.system.wraps())?;
        let scalar = Ty::Scalar(if point.scalar.is_float() { point.scalar } else { Scalar::I64 });
        let (scalar, axes) = (self.emitter.types().ty(&scalar), number(point.axes.len()));
        let docs = own_doc(&format!("The shortest way from the source's `{}` to the target's.", by.text));
        Some(quote!(#docs pub offset: [#scalar; #axes]))
    }

    pub fn row_types(&self) -> TokenStream {
        match &self.system.kind {
            SystemKind::Once | SystemKind::Exclusive => quote!(),
            SystemKind::Chunk(_) => self.chunk_type(),
            SystemKind::Each(query) | SystemKind::Observer(_, query) => {
                self.row_type(0, "Row", "One entity.", named_archetype(query))
            }
            SystemKind::Pair { source, target, .. } => {
                let only = |end: &crate::model::End| if let [only] = end.archetypes[..] { Some(only) } else { None };
                let relation = self.system.pair_relation();
                let declared = relation.map(|id| &self.model.relations[id]);
                let source = self.row_type(
                    0,
                    "Source",
                    "The source of a pair.",
                    named_archetype(source).or(declared.and_then(|it| only(&it.source))),
                );
                let target = self.row_type(
                    1,
                    "Target",
                    "The target of a pair.",
                    named_archetype(target).or(declared.and_then(|it| only(&it.target))),
                );
                let payload = self.payload().map(|id| self.field_declaration(id));
                let offset = self.offset_declaration();
                let Generics { declared, used, .. } = &self.emitter.generics;
                quote! {
                    #[doc = " One pair."]
                    pub struct Pair<'a #declared> {
                        #[doc = " Its source."]
                        pub source: Source<'a #used>,
                        #[doc = " Its target."]
                        pub target: Target<'a #used>,
                        #payload
                        #offset
                    }
                    #source
                    #target
                }
            }
        }
    }

    fn row_type(&self, side: usize, name: &str, about: &str, archetype: Option<ArchetypeId>) -> TokenStream {
        let (ty, about, its_side) = (format_ident!("{name}"), own_doc(about), &self.runner.sides[side]);
        let Generics { of_impl, declared, used, hidden, marker, .. } = &self.emitter.generics;
        let mut fields = Vec::from_iter(self.fields(side).map(|(id, _)| self.field_declaration(id)));
        let mut blends = TokenStream::new();
        for (id, _) in self.fields(side).filter(|(_, input)| input.is_blended) {
            let (blended, ty) = (self.blended_field(id), self.input_type(id));
            fields.push(quote!(#hidden #blended: Option<#ty>));
            blends.extend(self.blended_method(id));
        }
        let (is_alive, takes_requests) = (!self.system.observes_despawns(), self.runner.takes_requests);
        // A module cannot know which partitions its entities will have, nor so how many words their requests take.
        let is_module = self.model.world.is_module;
        let partitions = if is_module { self.model.partitions.ids().collect() } else { its_side.partitions.clone() };
        let (words, listed) = (number(its_side.request.words()), constant(side, "PARTITIONS"));
        let words = if is_module { quote!([u32]) } else { quote!([u32; #words]) };
        fields.push(if is_alive {
            quote!(#hidden visit_: rt::Visit<'a, #words>)
        } else {
            quote!(#hidden visit_: rt::Seen<'a>)
        });
        fields.extend(self.system.stage.is_none().then(|| quote!(#hidden reason_: rt::Reason)));
        let mut moving = listed.to_string();
        if is_module && takes_requests {
            fields.push(quote!(#hidden partitions_: &'static [Schema::Partition]));
            moving = ".partitions_".into();
        }
        if self.has_parking(side) {
            fields.push(quote!(#hidden parking_: rt::Parking<'a, Schema>));
            moving += ", parking_";
        }

        let has_states = is_alive && !partitions.is_empty();
        let methods = [
            (self.system.stage.is_none(), "reason".into()),
            (has_states, "state".into()),
            (takes_requests, "despawn".into()),
            (takes_requests && its_side.is_interpolated, "skip_blending".into()),
            (takes_requests && has_states, format!("move_to({moving})")),
        ];
        let methods = Vec::from_iter(methods.into_iter().filter(|(has, _)| *has).map(|(_, method)| method));
        let methods = self.emitter.row_methods(name, archetype, &methods);
        let blends = (!blends.is_empty()).then(|| quote!(impl #of_impl #ty<'_ #used> { #blends }));
        let partitions = partitions.iter().filter(|_| has_states).map(|&id| type_of(&self.model.partitions[id].header));
        quote! {
            #about
            pub struct #ty<'a #declared> { #(#fields,)* #marker }
            #methods
            #blends
            #(impl #of_impl rt::HasPartition<#partitions> for #ty<'_ #used> {})*
        }
    }

    fn blended_method(&self, id: InputId) -> TokenStream {
        let input = &self.runner.inputs[id];
        let component = &input.store().header(self.model).name;
        let (ty, field, blended) = (self.input_type(id), self.field(id), self.blended_field(id));
        let name = format_ident!("blended_{}", component.snake_text());
        let about = own_doc(&format!("Its `{component}`, blended between the last two steps."));
        let signature = quote!(#about #[inline(always)] #[must_use] pub fn #name(&self));
        match input.maybe {
            true => quote!(#signature -> Option<#ty> { self.#blended }),
            false => quote!(#signature -> #ty { self.#blended.unwrap_or(*self.#field) }),
        }
    }
}

/// How a row holds a value.
pub fn reference(ty: &TokenStream, access: Access, plain: bool) -> TokenStream {
    match access {
        Access::Read => quote!(&'a #ty),
        Access::Write if plain => quote!(&'a mut #ty),
        Access::Write => quote!(rt::Tracked<'a, #ty>),
    }
}
