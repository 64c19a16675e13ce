//! The types that stand for a system's entities: `Row`, or `Pair` with its `Source` and `Target`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::filters::named_archetype;
use super::super::modules::Generics;
use super::super::names::type_of;
use super::super::tokens::{number, own_doc};
use super::SystemEmitter;
use super::terms::Bound;
use crate::model::{Access, ArchetypeId, SystemKind};
use crate::plan::{Mirror, Requests};

impl SystemEmitter<'_> {
    /// The name of a side's constant or function, such as `TABLES` or `TARGET_TABLES`.
    pub fn of_side(side: usize, name: &str) -> Ident {
        match side {
            0 => format_ident!("{name}"),
            _ if name.starts_with(char::is_uppercase) => format_ident!("TARGET_{name}"),
            _ => format_ident!("target_{name}"),
        }
    }

    pub fn constants(&self) -> TokenStream {
        let (mut constants, mut functions) = (TokenStream::new(), TokenStream::new());
        for (position, side) in self.plan.sides.iter().enumerate() {
            let (name, tables) = (Self::of_side(position, "TABLES"), self.emitter.table_set(&side.query.tables));
            constants.extend(quote!(const #name: &rt::TableSet = #tables;));
            if self.runner.requests != Requests::None {
                let (name, kinds) = (
                    Self::of_side(position, "PARTITIONS"),
                    side.partitions.iter().map(|&id| self.emitter.partition_kind(id)),
                );
                constants.extend(quote!(const #name: &[Partition] = &[#(#kinds),*];));
            }
            let is_masked = position == 0 && !self.runner.masks.is_empty() && self.plan.mirror != Mirror::Tested;
            if !side.tests.is_empty() && !is_masked {
                let (name, passes) = (Self::of_side(position, "matches"), self.emitter.passes(&side.tests));
                functions.extend(
                    quote!(#[inline(always)] fn #name(structure: &rt::Structure, at: rt::Location) -> bool { #passes }),
                );
            }
        }
        if self.system.stage.is_none() {
            let passes = self.passes(0, &quote!(at)).into_iter();
            functions.extend(quote! {
                #[inline]
                pub(in super::super) fn observes(structure: &rt::Structure, at: rt::Location) -> bool {
                    TABLES.contains(at.table) #(&& #passes)*
                }
            });
        }
        quote!(#constants #functions)
    }

    /// The call of a side's row-by-row tests, if it has any.
    pub fn passes(&self, side: usize, at: &TokenStream) -> Option<TokenStream> {
        let function = Self::of_side(side, "matches");
        (!self.plan.sides[side].tests.is_empty()).then(|| quote!(#function(structure, #at)))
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
                let payload = self.runner.payload.zip(relation).map(|(access, relation)| {
                    let ty = reference(
                        &self.emitter.relation_type(relation),
                        access,
                        self.model.is_plain(&self.model.relations[relation].data.body),
                    );
                    quote!(#[doc = " Its payload."] pub payload: #ty,)
                });
                let Generics { declared, used, .. } = &self.emitter.generics;
                quote! {
                    #[doc = " One pair."]
                    pub struct Pair<'a #declared> {
                        #[doc = " Its source."]
                        pub source: Source<'a #used>,
                        #[doc = " Its target."]
                        pub target: Target<'a #used>,
                        #payload
                    }
                    #source
                    #target
                }
            }
        }
    }

    fn row_type(&self, side: usize, name: &str, about: &str, archetype: Option<ArchetypeId>) -> TokenStream {
        let (ty, about, its_side) = (format_ident!("{name}"), own_doc(about), &self.plan.sides[side]);
        let (mut fields, mut blends) = (Vec::new(), TokenStream::new());
        let Generics { of_impl, declared, used, hidden, marker, .. } = &self.emitter.generics;
        for bound in &self.terms[side] {
            let held = reference(&bound.ty, bound.term.access, bound.plain);
            fields.push(self.emitter.term_field(bound.term, &bound.field, &held));
        }
        fields.extend(self.followed.iter().map(|followed| self.followed_field(followed)));
        for bound in self.terms[side].iter().filter(|bound| bound.blended) {
            let (blended, ty) = (self.blended_field(bound), &bound.ty);
            fields.push(quote!(#hidden #blended: Option<#ty>));
            blends.extend(self.blended_method(bound));
        }
        let (is_alive, takes_requests) = (!self.system.observes_despawns(), self.runner.requests != Requests::None);
        // A module cannot know which partitions its entities will have, nor so how many words their requests take.
        let is_module = self.model.world.is_module;
        let partitions = if is_module { self.model.partitions.ids().collect() } else { its_side.partitions.clone() };
        let (words, listed) = (number(its_side.request.words()), Self::of_side(side, "PARTITIONS"));
        let words = if is_module { quote!([u32]) } else { quote!([u32; #words]) };
        fields.push(if is_alive {
            quote!(#hidden visit_: rt::Visit<'a, #words>)
        } else {
            quote!(#hidden visit_: rt::Seen<'a>)
        });
        fields.extend(self.system.stage.is_none().then(|| quote!(#hidden reason_: rt::Reason)));
        let moving = match self.boxes(side) {
            _ if is_module && takes_requests => {
                fields.push(quote!(#hidden partitions_: &'static [Schema::Partition]));
                fields.push(quote!(#hidden boxed_: &'a mut [rt::BoxedMove<Schema>]));
                ".partitions_, boxed_".to_owned()
            }
            Some(count) => {
                fields.push(quote!(boxed_: &'a mut [rt::BoxedMove<Schema>; #count]));
                format!("{listed}, boxed_")
            }
            None => listed.to_string(),
        };

        let has_states = is_alive && !partitions.is_empty();
        let methods = [
            (self.system.stage.is_none(), "reason".into()),
            (has_states, "state".into()),
            (takes_requests, "despawn".into()),
            (takes_requests && self.runner.is_interpolated[side], "skip_blending".into()),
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

    pub fn blended_field(&self, bound: &Bound) -> Ident {
        format_ident!("{}_blended_", self.name_of(&self.model.components[bound.term.component].header).snake_text())
    }

    fn blended_method(&self, bound: &Bound) -> TokenStream {
        let (component, blended) =
            (&self.model.components[bound.term.component].header.name, self.blended_field(bound));
        let (Bound { ty, field, .. }, name) = (bound, format_ident!("blended_{}", component.snake_text()));
        let about = own_doc(&format!("Its `{component}`, blended between the last two steps."));
        let signature = quote!(#about #[inline(always)] #[must_use] pub fn #name(&self));
        match bound.term.maybe {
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
