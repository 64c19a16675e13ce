//! How each type is taken apart, put together and described. Fields and variants go in the order of their names.

use std::cell::RefCell;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use crate::collections::{Map, Set, sort_by_key};
use crate::emit::data::{Needs, Spelling, Types, glam_from_array, glam_to_array, tuple};
use crate::emit::names::{Namer, type_of};
use crate::emit::tokens::{field_value, number};
use crate::model::{Body, Container, Enum, Field, Glam, Header, Name, NamedType, Ty, TypeShape};
use crate::template::quote;

/// Names the codec of a type, and collects the implementations that this takes.
pub struct Codecs<'a> {
    types: Types<'a>,
    /// Whether values are also read back, and so whether a user's type goes through serde or through `Hash`.
    decodes: bool,
    /// By the codec's path.
    impls: Map<String, TokenStream>,
    foreign: Set<Name>,
    /// The marker of each of glam's types, by its path.
    glam: Map<String, Ident>,
    /// The Rust type of each container that has a marker.
    containers: Vec<String>,
    pub has_user_types: bool,
}

struct Functions {
    encode: TokenStream,
    shape: TokenStream,
    decode: TokenStream,
}

impl<'a> Codecs<'a> {
    pub fn new(types: Types<'a>, decodes: bool) -> Self {
        let (impls, foreign, glam) = Default::default();
        Self { types, decodes, impls, foreign, glam, containers: Vec::new(), has_user_types: false }
    }

    /// What a user's type needs in order to be checksummed.
    pub fn encode_bound(&self) -> TokenStream {
        if self.decodes { quote!(rt::Serialize) } else { quote!(::core::hash::Hash) }
    }

    pub fn user_types(&self, within: impl IntoIterator<Item = &'a Ty>) -> Needs {
        let needs = RefCell::new(Needs::default());
        within.into_iter().for_each(|ty| self.add_user_types(ty, &needs));
        needs.into_inner()
    }

    fn add_user_types(&self, ty: &Ty, needs: &RefCell<Needs>) {
        self.types.model.any_within(ty, &|part| {
            match self.container(part) {
                Some(container) => container.contents().into_iter().for_each(|ty| self.add_user_types(ty, needs)),
                None if matches!(part, Ty::Opaque { .. }) => needs.borrow_mut().add(&self.types.ty(part)),
                None => {}
            }
            false
        });
    }

    fn container<'t>(&self, ty: &'t Ty) -> Option<Container<'t>> {
        self.types.model.container(ty).filter(|_| self.decodes)
    }

    /// The codec of a component, resource, event or relation.
    pub fn item(&mut self, header: &Header, body: &'a Body) -> TokenStream {
        let name = type_of(header);
        match body {
            Body::Unit => quote!(rt::Unit<#name>),
            Body::Extern { ty, .. } => self.of(ty),
            Body::Fields(fields) => {
                let (codec, path) = self.codec_of(header);
                self.define(codec, path.clone(), body.types(), |this| this.structure(&path, fields, Spelling::Snake))
            }
            Body::Newtype { ty, .. } => self.newtype(header, ty),
        }
    }

    /// The codec of a declared type, and how its impls name the type. This crate's own types are their own codecs.
    fn codec_of(&mut self, header: &Header) -> (TokenStream, TokenStream) {
        if header.origin.is_some() { self.marker_of(header) } else { (type_of(header), quote!(Self)) }
    }

    fn marker_of(&mut self, header: &Header) -> (TokenStream, TokenStream) {
        let marker = header.name.camel();
        self.foreign.insert(header.name.clone());
        (quote!(foreign::#marker), type_of(header))
    }

    fn newtype(&mut self, header: &Header, ty: &'a Ty) -> TokenStream {
        let (codec, path) = self.codec_of(header);
        self.define(codec, path.clone(), [ty], |this| {
            let inner = this.of(ty);
            Functions {
                encode: quote!(out.put::<#inner>(&value.0);),
                shape: quote!(rt::Shape::of::<#inner>()),
                decode: quote!(input.take::<#inner>().map(#path)),
            }
        })
    }

    pub fn of(&mut self, ty: &'a Ty) -> TokenStream {
        let (types, name) = (self.types, self.types.ty(ty));
        if let Some(container) = self.container(ty) {
            return self.of_container(ty, container);
        }
        match ty {
            Ty::Scalar(_) | Ty::String | Ty::Entity | Ty::Id(_) => name,
            Ty::Array(inner, len) => {
                let (inner, len) = (self.of(inner), number(*len));
                quote!([#inner; #len])
            }
            Ty::Tuple(members) => tuple(members.iter().map(|member| self.of(member))),
            Ty::Vec(inner) => {
                let inner = self.of(inner);
                quote!(Vec<#inner>)
            }
            Ty::Option(inner) => {
                let inner = self.of(inner);
                quote!(Option<#inner>)
            }
            Ty::Enum(id) => {
                let declared = &types.model.enums[*id];
                let (codec, path) = self.codec_of(&declared.header);
                self.define(codec, path.clone(), [ty], |this| this.enumeration(&path, declared))
            }
            Ty::Named(id) => {
                let NamedType { header, shape, .. } = &types.model.types[*id];
                let ((codec, path), fields, spelling) = match shape {
                    TypeShape::Alias(inner) => return self.of(inner),
                    TypeShape::Newtype { ty: inner, .. } => return self.newtype(header, inner),
                    TypeShape::Struct(fields) => (self.codec_of(header), fields, Spelling::Snake),
                    TypeShape::Described { fields, .. } => (self.marker_of(header), fields, Spelling::AsWritten),
                };
                self.define(codec, path.clone(), [ty], |this| this.structure(&path, fields, spelling))
            }
            Ty::Glam(glam) => {
                let marker = match self.glam.get(&glam.path.to_string()) {
                    Some(marker) => marker.clone(),
                    None => {
                        let taken = Vec::from_iter(self.glam.values().map(Ident::to_string));
                        let mut names =
                            [glam.name.clone()].into_iter().chain((2..).map(|it| format!("{}Of{it}", glam.name)));
                        format_ident!("{}", names.find(|name| !taken.contains(name)).unwrap_or_default())
                    }
                };
                self.glam.insert(glam.path.to_string(), marker.clone());
                self.define(quote!(math::#marker), name, [], |_| as_array(glam))
            }
            Ty::Opaque { .. } => {
                self.has_user_types = true;
                if self.decodes { quote!(rt::Serde<#name>) } else { quote!(rt::Hashed<#name>) }
            }
        }
    }

    /// A game may have written serde's traits for the contents by hand, and then its saves hold what those write.
    fn of_container(&mut self, ty: &'a Ty, container: Container<'a>) -> TokenStream {
        let name = self.types.ty(ty);
        let position = self.containers.iter().position(|known| *known == name.to_string()).unwrap_or_else(|| {
            self.containers.push(name.to_string());
            self.containers.len() - 1
        });
        let marker = format_ident!("Container{position}");
        self.define(quote!(containers::#marker), name.clone(), [ty], |this| {
            let contents: Vec<_> = container.contents().into_iter().map(|ty| this.of(ty)).collect();
            let codec = match container {
                Container::Collection { is_hashed, .. } => quote!(rt::Collection<#name, #(#contents),*, #is_hashed>),
                Container::Map { is_hashed, .. } => quote!(rt::Dictionary<#name, #(#contents),*, #is_hashed>),
                Container::Pointer(_) => quote!(rt::Pointer<#name, #(#contents),*>),
            };
            let call = |call| quote!(use rt::Otherwise as _; rt::Prefer::<rt::Serde<#name>, #codec>::#call);
            Functions {
                encode: call(quote!(encode(value, out);)),
                shape: call(quote!(shape())),
                decode: call(quote!(decode(input))),
            }
        })
    }

    fn define(
        &mut self,
        codec: TokenStream,
        value: TokenStream,
        within: impl IntoIterator<Item = &'a Ty>,
        functions: impl FnOnce(&mut Self) -> Functions,
    ) -> TokenStream {
        if self.impls.contains_key(&codec.to_string()) {
            return codec;
        }
        let (needs, Functions { encode, shape, decode }) = (self.user_types(within), functions(self));
        let (encodes, decodes) = (needs.where_clause(&self.encode_bound()), needs.where_clause(&quote!(rt::Portable)));
        let decoding = self.decodes.then(|| {
            quote! {
                impl rt::Decode for #codec #decodes {
                    fn shape() -> rt::Shape { #shape }
                    #[inline]
                    fn decode(input: &mut rt::Input<'_>) -> Result<#value, rt::Fault> { #decode }
                }
            }
        });
        let code = quote! {
            impl rt::Encode for #codec #encodes {
                type Value = #value;
                #[inline]
                fn encode(value: &#value, out: &mut impl rt::Sink) { #encode }
            }
            #decoding
        };
        self.impls.insert(codec.to_string(), code);
        codec
    }

    fn structure(&mut self, path: &TokenStream, fields: &'a [Field], spelling: Spelling) -> Functions {
        let (names, codecs, shapes) = self.fields(fields, spelling);
        let shape = quote!(rt::Shape::of_struct([#(#shapes),*]));
        if fields.is_empty() {
            let decode = quote!(input.take::<rt::Unit<()>>().map(|()| #path {}));
            return Functions { encode: quote!(out.put::<rt::Unit<()>>(&());), shape, decode };
        }
        Functions {
            encode: quote!(#(out.put::<#codecs>(&value.#names);)*),
            shape,
            decode: quote!(Ok(#path { #(#names: input.take::<#codecs>()?),* })),
        }
    }

    fn enumeration(&mut self, path: &TokenStream, declared: &'a Enum) -> Functions {
        let mut variants = Vec::from_iter(&declared.variants);
        sort_by_key(&mut variants, |variant| &variant.header.name);
        let (mut writes, mut shapes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
        for (position, variant) in variants.into_iter().enumerate() {
            let (position, name, label) = (number(position), variant.header.name.camel(), variant.header.name.as_str());
            let ((names, codecs, fields), was) = (self.fields(&variant.fields, Spelling::Snake), was(&variant.header));
            shapes.push(quote!(rt::Field::variant(#label, [#(#fields),*]) #was));
            if names.is_empty() {
                writes.push(quote!(#path::#name => out.number(#position),));
                reads.push(quote!(#position => Ok(#path::#name),));
                continue;
            }
            let mut namer = Namer::new(&["out"]);
            let locals: Vec<_> =
                names.iter().map(|name| namer.fresh(name.to_string().trim_start_matches("r#"))).collect();
            let bindings = names.iter().zip(&locals).map(|(name, local)| field_value(name, local));
            writes.push(
                quote!(#path::#name { #(#bindings),* } => { out.number(#position); #(out.put::<#codecs>(#locals);)* }),
            );
            reads.push(quote!(#position => Ok(#path::#name { #(#names: input.take::<#codecs>()?),* }),));
        }
        Functions {
            encode: quote!(match value { #(#writes)* }),
            shape: quote!(rt::Shape::of_enum([#(#shapes),*])),
            decode: quote!(match input.number()? { #(#reads)* _ => Err(input.unknown_variant()), }),
        }
    }

    /// The Rust name, codec and description of each field.
    fn fields(
        &mut self,
        fields: &'a [Field],
        spelling: Spelling,
    ) -> (Vec<TokenStream>, Vec<TokenStream>, Vec<TokenStream>) {
        let mut fields = Vec::from_iter(fields);
        sort_by_key(&mut fields, |field| &field.header.name);
        let each = fields.into_iter().map(|field| {
            let (codec, label, was) = (self.of(&field.ty), field.header.name.as_str(), was(&field.header));
            let mut needs = Needs::default();
            let value = self.types.value_or_default(&field.ty, field.default.as_ref(), &mut needs);
            let default = default_function(value, &needs, &self.types.ty(&field.ty));
            let shape = quote!(rt::Field::of::<#codec>(#label, #default) #was);
            (spelling.of(field).into_token_stream(), codec, shape)
        });
        each.collect()
    }

    pub fn finish(self) -> TokenStream {
        let markers = |module: TokenStream, about: &str, names: Vec<_>| {
            (!names.is_empty()).then(|| quote!(#[doc = #about] mod #module { #(pub(super) struct #names;)* }))
        };
        let foreign = self.foreign.iter().map(Name::camel).collect();
        let about = " The codecs of types whose fields the schema knows, and that are defined elsewhere.";
        let (foreign, glam) = (markers(quote!(foreign), about, foreign), self.glam.into_values().collect());
        let (glam, impls) = (markers(quote!(math), " The codecs of glam's types.", glam), self.impls.into_values());
        let containers = (0..self.containers.len()).map(|position| format_ident!("Container{position}")).collect();
        let containers =
            markers(quote!(containers), " The codecs of standard containers of declared types.", containers);
        quote!(#foreign #containers #glam #(#impls)*)
    }
}

fn as_array(glam: &Glam) -> Functions {
    let (scalar, len) = (format_ident!("{}", glam.scalar.name()), number(glam.len));
    let (array, value) =
        (glam_to_array(glam, &quote!(value)), glam_from_array(glam, &quote!(input.take::<[#scalar; #len]>()?)));
    Functions {
        encode: quote!(out.put::<[#scalar; #len]>(&#array);),
        shape: quote!(rt::Shape::of::<[#scalar; #len]>()),
        decode: quote!(Ok(#value)),
    }
}

fn was(header: &Header) -> Option<TokenStream> {
    let names = &header.was;
    (!names.is_empty()).then(|| quote!(.was(&[#(#names),*])))
}

/// An `Option<fn() -> T>`. Where the value rests on a user's `Default`, the compiler finds out whether there is one.
pub fn default_function(value: Option<TokenStream>, needs: &Needs, ty: &TokenStream) -> TokenStream {
    let Some(value) = value else { return quote!(None) };
    match syn::parse2(value.clone()) {
        _ if !needs.is_empty() => quote!(rt::abilities!(#ty).default),
        Ok(syn::ExprCall { func, args, .. }) if args.is_empty() && matches!(*func, syn::Expr::Path(_)) => {
            quote!(Some(#func))
        }
        _ => quote!(Some(|| #value)),
    }
}
