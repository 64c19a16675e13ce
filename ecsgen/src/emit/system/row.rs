//! The types that stand for a system's entities: `Row`, or `Pair` with its `Source` and `Target`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::filters::named_archetype;
use super::super::names::type_of;
use super::super::tokens::{number, own_doc};
use super::SystemEmitter;
use crate::model::{Access, ArchetypeId, Body, SystemKind, Trigger};

impl SystemEmitter<'_> {
    /// The name of a side's constant or function, such as `TABLES` or `TARGET_TABLES`.
    pub fn of_side(side: usize, name: &str) -> Ident {
        match side {
            0 => format_ident!("{name}"),
            _ if name.starts_with(char::is_uppercase) => format_ident!("TARGET_{name}"),
            _ => format_ident!("target_{name}"),
        }
    }

    /// How many words a side's requests take: a byte for a despawn, and one for each partition.
    pub fn request_words(&self, side: usize) -> usize {
        (self.plan.sides[side].partitions.len() + 1).div_ceil(4)
    }

    pub fn observes_despawns(&self) -> bool {
        matches!(self.system.kind, SystemKind::Observer(Trigger::Despawn, _))
    }

    /// Whether rows have `despawn` and `move_to`.
    pub fn takes_requests(&self) -> bool {
        self.plan.has_commands && !self.observes_despawns() && !matches!(self.system.kind, SystemKind::Chunk(_))
    }

    pub fn constants(&self) -> TokenStream {
        let (mut constants, mut functions) = (TokenStream::new(), TokenStream::new());
        for (position, side) in self.plan.sides.iter().enumerate() {
            let (name, tables) = (Self::of_side(position, "TABLES"), self.emitter.table_set(&side.query.tables));
            constants.extend(quote!(const #name: &rt::TableSet = #tables;));
            if self.takes_requests() {
                let (name, kinds) = (
                    Self::of_side(position, "PARTITIONS"),
                    side.partitions.iter().map(|&id| self.emitter.partition_kind(id)),
                );
                constants.extend(quote!(const #name: &[Partition] = &[#(#kinds),*];));
            }
            if !side.tests.is_empty() && !self.tests_by_flags() {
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
            SystemKind::Pair { relation, source, target, .. } => {
                let only = |end: &crate::model::End| if let [only] = end.archetypes[..] { Some(only) } else { None };
                let declared = &self.model.relations[*relation];
                let source = self.row_type(
                    0,
                    "Source",
                    "The source of a pair.",
                    named_archetype(source).or(only(&declared.source)),
                );
                let target = self.row_type(
                    1,
                    "Target",
                    "The target of a pair.",
                    named_archetype(target).or(only(&declared.target)),
                );
                let payload = self.payload_access().map(|access| {
                    let ty = reference(
                        &self.emitter.relation_type(*relation),
                        access,
                        self.model.is_plain(&declared.data.body),
                    );
                    quote!(#[doc = " Its payload."] pub payload: #ty,)
                });
                quote! {
                    #[doc = " One pair."]
                    pub struct Pair<'a> {
                        #[doc = " Its source."]
                        pub source: Source<'a>,
                        #[doc = " Its target."]
                        pub target: Target<'a>,
                        #payload
                    }
                    #source
                    #target
                }
            }
        }
    }

    /// `None` unless it is a pair system whose relation has a payload.
    pub fn payload_access(&self) -> Option<Access> {
        let SystemKind::Pair { relation, .. } = self.system.kind else { return None };
        let access =
            if self.system.relations.contains(&(relation, Access::Write)) { Access::Write } else { Access::Read };
        (!matches!(self.model.relations[relation].data.body, Body::Unit)).then_some(access)
    }

    fn row_type(&self, side: usize, name: &str, about: &str, archetype: Option<ArchetypeId>) -> TokenStream {
        let (name, about, words) = (format_ident!("{name}"), own_doc(about), number(self.request_words(side)));
        let (mut fields, mut methods) = (Vec::new(), TokenStream::new());
        for binding in &self.bindings[side] {
            fields.push(self.emitter.term_field(
                binding.term,
                &binding.field,
                &reference(&binding.ty, binding.term.access, binding.plain),
            ));
        }
        let entity = if self.observes_despawns() {
            fields.push(quote!(entity_: Entity, world_: ::core::marker::PhantomData<&'a ()>));
            quote!(self.entity_)
        } else {
            fields.push(quote!(structure_: &'a rt::Structure, visit_: &'a mut rt::Visit<#words>));
            quote!(self.visit_.entity(self.structure_))
        };
        methods.extend(getter("Its handle.", &format_ident!("entity"), &quote!(Entity), &entity));
        if let Some(archetype) = archetype.map(|id| self.emitter.archetype_type(id)) {
            methods.extend(getter(
                "Its typed handle.",
                &format_ident!("id"),
                &quote!(Id<#archetype>),
                &quote!(rt::Handle::assume(#entity)),
            ));
        }
        if self.system.stage.is_none() {
            fields.push(quote!(reason_: rt::Reason));
            methods.extend(getter(
                "Why the observer is called.",
                &format_ident!("reason"),
                &quote!(rt::Reason),
                &quote!(self.reason_),
            ));
        }
        for binding in &self.bindings[side] {
            let (Some(blended), ty, field) = (&binding.blended, &binding.ty, &binding.field) else { continue };
            fields.push(quote!(#blended: Option<#ty>));
            let (ty, value) = if binding.term.maybe {
                (quote!(Option<#ty>), quote!(self.#blended))
            } else {
                (ty.clone(), quote!(self.#blended.unwrap_or(*self.#field)))
            };
            let component = &self.model.components[binding.term.component].header.name;
            let about = format!("Its `{component}`, blended between the last two steps.");
            methods.extend(getter(&about, &format_ident!("blended_{}", component.snake_text()), &ty, &value));
        }
        let has_states = !self.observes_despawns() && !self.plan.sides[side].partitions.is_empty();
        if has_states {
            methods.extend(quote! {
                #[doc = " Its state in partition `P`, if its archetype has that partition."]
                #[inline(always)]
                #[must_use]
                pub fn state<P: rt::State<Schema = Schema>>(&self) -> Option<P> where Self: rt::HasPartition<P> {
                    self.visit_.state(self.structure_)
                }
            });
        }
        let requests = self.takes_requests().then(|| self.request_methods(side));
        let partitions = self.plan.sides[side]
            .partitions
            .iter()
            .filter(|_| has_states)
            .map(|&id| type_of(&self.model.partitions[id].header));
        quote! {
            #about
            pub struct #name<'a> { #(#fields,)* }
            impl #name<'_> { #methods #requests }
            #(impl rt::HasPartition<#partitions> for #name<'_> {})*
        }
    }

    fn request_methods(&self, side: usize) -> TokenStream {
        let partitions = Self::of_side(side, "PARTITIONS");
        let move_to = (!self.plan.sides[side].partitions.is_empty()).then(|| {
            quote! {
                #[doc = " Moves it to a state at the next flush."]
                #[inline(always)]
                pub fn move_to<P: rt::State<Schema = Schema>>(&mut self, state: P) where Self: rt::HasPartition<P> {
                    self.visit_.move_to(#partitions, state);
                }
            }
        });
        quote! {
            #[doc = " Despawns it at the next flush."]
            #[inline(always)]
            pub fn despawn(&mut self) { self.visit_.despawn(); }
            #move_to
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

fn getter(about: &str, name: &Ident, ty: &TokenStream, value: &TokenStream) -> TokenStream {
    let about = own_doc(about);
    quote!(#about #[inline(always)] #[must_use] pub fn #name(&self) -> #ty { #value })
}
