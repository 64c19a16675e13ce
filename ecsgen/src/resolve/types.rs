//! Field types: from Rust syntax to `Ty`, within the limits on nesting and size.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Resolver;
use super::declarations::Symbol;
use super::known::{glam, usual_meaning};
use super::names::BUILT_IN_TYPES;
use crate::limits;
use crate::model::{Glam, Scalar, Ty, TypeArgument, TypeShape, path_spelling};
use crate::parse::Word;
use crate::source::Span;
use crate::template::quote;

/// Declared types are resolved on first use, which is also how a cycle shows.
#[derive(Clone, Copy)]
pub enum Progress {
    Started,
    Finished(Extent),
    /// It is too large to be walked, and has been reported.
    Refused,
}

/// How large a type is once the declared types in it are written out.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub parts: usize,
    pub depth: usize,
    /// Without padding, and with a guess of nothing for the user's types.
    pub bytes: usize,
}

/// Stands in for a type that has been reported.
pub fn unknown() -> Ty {
    Ty::Opaque { path: TokenStream::new(), arguments: Vec::new() }
}

pub fn is_unknown(ty: &Ty) -> bool {
    matches!(ty, Ty::Opaque { path, .. } if path.is_empty())
}

/// A path to `Box` that holds without `std` too.
fn boxed() -> TokenStream {
    quote!(::ecsgen_runtime::internal::Box)
}

impl Resolver<'_> {
    /// `depth` is the number of types that enclose this one.
    pub(super) fn ty(&mut self, word: Word, depth: usize) -> Ty {
        self.rust(word, "type").and_then(|syntax| self.convert(&syntax, word, depth)).unwrap_or_else(unknown)
    }

    /// The type as a schema would write it, without aliases. Equal spellings mean one Rust type.
    pub(super) fn spelling(&self, ty: &Ty) -> String {
        let model = &self.model;
        let list = |types: Vec<String>| types.join(", ");
        let ty = model.unaliased(ty);
        match ty {
            Ty::Scalar(scalar) => scalar.name(),
            Ty::String => "String".to_owned(),
            Ty::Entity => "Entity".to_owned(),
            Ty::Timer => "Timer".to_owned(),
            Ty::Id(id) => format!("Id<{}>", self.declared.archetypes[*id].word),
            Ty::Array(inner, len) => format!("[{}; {len}]", self.spelling(inner)),
            Ty::Tuple(members) => format!("({})", list(members.iter().map(|member| self.spelling(member)).collect())),
            Ty::Vec(inner) => format!("Vec<{}>", self.spelling(inner)),
            Ty::Option(inner) => format!("Option<{}>", self.spelling(inner)),
            Ty::Enum(id) => model.enums[*id].header.name.to_string(),
            Ty::Named(id) => match &model.types[*id].shape {
                TypeShape::Described { path, .. } => path_spelling(path),
                _ => model.types[*id].header.name.to_string(),
            },
            Ty::Glam(glam) => format!("glam::{}", glam.name),
            Ty::Opaque { path, arguments } if arguments.is_empty() => path_spelling(path),
            Ty::Opaque { path, arguments } => {
                let arguments = arguments.iter().map(|argument| match argument {
                    TypeArgument::Type(ty) => self.spelling(ty),
                    TypeArgument::Slice(ty) => format!("[{}]", self.spelling(ty)),
                    TypeArgument::Other(tokens) => tokens.to_string(),
                });
                let (path, arguments) = (path_spelling(path), list(arguments.collect()));
                if ty.is_reference() {
                    format!("{path} {arguments}")
                } else if path == path_spelling(&boxed()) {
                    format!("std::boxed::Box<{arguments}>")
                } else {
                    format!("{path}<{arguments}>")
                }
            }
        }
    }

    fn convert(&mut self, syntax: &syn::Type, word: Word, depth: usize) -> Option<Ty> {
        if depth >= limits::TYPE_DEPTH {
            return self.too_deep(word.span);
        }
        match syntax {
            syn::Type::Paren(inner) => self.convert(&inner.elem, word, depth + 1),
            syn::Type::Array(array) => {
                let len = match &array.len {
                    syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(len), .. }) => len.base10_parse().ok(),
                    _ => None,
                };
                let Some(len) = len.filter(|len| (1..=limits::ARRAY_LENGTH).contains(len)) else {
                    let message = format!("an array's length must be a number from 1 to {}", limits::ARRAY_LENGTH);
                    self.error(word.span, message);
                    return None;
                };
                Some(Ty::Array(Box::new(self.convert(&array.elem, word, depth + 1)?), len))
            }
            syn::Type::Tuple(tuple) if (1..=limits::TUPLE_MEMBERS).contains(&tuple.elems.len()) => {
                let members = tuple.elems.iter().map(|member| self.convert(member, word, depth + 1));
                members.collect::<Option<_>>().map(Ty::Tuple)
            }
            syn::Type::Tuple(_) => {
                self.error(word.span, format!("a tuple must have from 1 to {} members", limits::TUPLE_MEMBERS));
                None
            }
            syn::Type::Path(syn::TypePath { qself: None, path }) => match path.segments.first() {
                Some(only) if path.segments.len() == 1 && path.leading_colon.is_none() => self.bare(only, word, depth),
                _ => self.foreign(path, word, depth),
            },
            syn::Type::Reference(reference) => self.reference(reference, word, depth),
            syn::Type::Slice(_) => {
                self.error(word.span, format!("the slice in `{word}` has no size"))
                    .help("write `Vec<T>`, `Box<[T]>` or `[T; 3]`");
                None
            }
            _ => self.unsupported(word),
        }
    }

    fn bare(&mut self, segment: &syn::PathSegment, word: Word, depth: usize) -> Option<Ty> {
        let name = segment.ident.to_string();
        let arguments = self.arguments(segment, word)?;
        match (name.as_str(), &arguments[..]) {
            ("Vec", [syn::GenericArgument::Type(inner)]) => Some(Ty::Vec(self.convert(inner, word, depth + 1)?.into())),
            ("Option", [syn::GenericArgument::Type(inner)]) => {
                Some(Ty::Option(self.convert(inner, word, depth + 1)?.into()))
            }
            ("Id", [syn::GenericArgument::Type(inner)]) => {
                let archetype = Word { text: &path_spelling(&inner.to_token_stream()), span: word.span };
                self.find(archetype, "an archetype", Symbol::archetype).map(Ty::Id)
            }
            // `Box` is not reserved, so the schema's own comes first.
            ("Box", [syn::GenericArgument::Type(inner)]) if !self.declared.is_type(Word { text: "Box", ..word }) => {
                let arguments = vec![self.type_argument(inner, word, depth + 1)?];
                Some(Ty::Opaque { path: boxed(), arguments })
            }
            ("Vec" | "Option" | "Id", _) => {
                self.error(word.span, format!("`{name}` takes one type argument"));
                None
            }
            (_, arguments) => {
                let ty = self.named(Word { text: &name, span: word.span }, depth)?;
                if !arguments.is_empty() {
                    self.error(word.span, format!("`{name}` takes no type arguments"));
                }
                Some(ty)
            }
        }
    }

    pub(super) fn named(&mut self, name: Word, depth: usize) -> Option<Ty> {
        if let Some(scalar) = Scalar::ALL.into_iter().find(|scalar| scalar.name() == name.text) {
            return Some(Ty::Scalar(scalar));
        }
        let declared = self.declared;
        let (symbol, declaration) = match (name.text, declared.symbols.get(name)) {
            ("String", _) => return Some(Ty::String),
            ("Entity", _) => return Some(Ty::Entity),
            (_, Some(found @ (Symbol::Enum(_) | Symbol::Type(_) | Symbol::Component(_) | Symbol::Resource(_), _))) => {
                found
            }
            (_, Some((symbol, span))) => {
                let help = match symbol {
                    Symbol::Archetype(_) => format!("a handle to one is `Id<{name}>`"),
                    _ => "declare what both need under `[types]` or `[enums]`".to_owned(),
                };
                self.error(name.span, format!("`{name}` is {}, not a field type", symbol.noun()))
                    .related(span, "declared here")
                    .help(help);
                return None;
            }
            (_, None) if declared.symbols.report_if_ambiguous(name, self.diagnostics) => return None,
            (_, None) => {
                let types =
                    declared.symbols.names_near(name, |symbol| matches!(symbol, Symbol::Enum(_) | Symbol::Type(_)));
                let known = types.chain(BUILT_IN_TYPES.map(str::to_owned)).chain(Scalar::ALL.map(Scalar::name));
                self.error(name.span, format!("cannot find a type named `{name}`"))
                    .help_if_any(usual_meaning(name.text))
                    .suggest(name.text, known)
                    .help(format!("a type of yours needs a path, like `crate::{name}`"));
                return None;
            }
        };
        if matches!(symbol, Symbol::Component(id) if self.is_timer(id)) {
            self.error(name.span, format!("`{name}` is a timer, not a field type"))
                .related(declaration, "declared here")
                .help("a timer runs only as a component of its own; keep a length here, in seconds or steps");
            return None;
        }
        match self.declared_type(symbol, depth + 1) {
            Progress::Finished(extent) if depth + extent.depth >= limits::TYPE_DEPTH => self.too_deep(name.span),
            Progress::Finished(_) => match symbol {
                Symbol::Enum(id) => Some(Ty::Enum(id)),
                Symbol::Type(id) => Some(Ty::Named(id)),
                Symbol::Component(id) => Some(self.type_of_item(symbol, &declared.components[id])),
                Symbol::Resource(id) => Some(self.type_of_item(symbol, &declared.resources[id])),
                _ => None,
            },
            Progress::Refused => None,
            Progress::Started => {
                self.error(name.span, format!("`{name}` contains itself"))
                    .related(declaration, "declared here")
                    .help("link entities with a relation, or define the recursive type in Rust and give its path");
                None
            }
        }
    }

    fn foreign(&mut self, path: &syn::Path, word: Word, depth: usize) -> Option<Ty> {
        let qualified = Word { text: &path.to_token_stream().to_string().replace(' ', ""), ..word };
        if self.declared.symbol(qualified).is_some() {
            return self.named(qualified, depth);
        }
        self.check_absolute(path, word, false).then_some(())?;
        let last = path.segments.last()?;
        let mut stem = path.clone();
        stem.segments.last_mut()?.arguments = syn::PathArguments::None;
        if stem.segments.iter().any(|segment| !segment.arguments.is_none()) {
            return self.unsupported(word);
        }
        let stem = self.rebased(stem.to_token_stream(), word.span);
        if let Some(glam) = glam(&last.ident.to_string())
            && path.segments[0].ident == "glam"
            && last.arguments.is_none()
        {
            return Some(Ty::Glam(Glam { path: self.rebased(glam.path, word.span), ..glam }));
        }
        self.import(path, word.span);
        let arguments = self.arguments(last, word)?.into_iter().map(|argument| match argument {
            syn::GenericArgument::Type(ty) => self.type_argument(ty, word, depth + 1),
            syn::GenericArgument::Lifetime(lifetime) if lifetime.ident == "static" => {
                Some(TypeArgument::Other(lifetime.to_token_stream()))
            }
            syn::GenericArgument::Const(constant) => {
                let text = &constant.to_token_stream().to_string();
                self.expression(Word { text, span: word.span }).map(TypeArgument::Other)
            }
            _ => self.unsupported(word),
        });
        Some(Ty::Opaque { arguments: arguments.collect::<Option<_>>()?, path: stem })
    }

    /// A type behind a pointer or within one of the user's, where it needs no size.
    fn type_argument(&mut self, syntax: &syn::Type, word: Word, depth: usize) -> Option<TypeArgument> {
        match syntax {
            syn::Type::Path(ty) if ty.qself.is_none() && ty.path.is_ident("str") => {
                Some(TypeArgument::Other(quote!(str)))
            }
            syn::Type::Tuple(tuple) if tuple.elems.is_empty() => Some(TypeArgument::Other(quote!(()))),
            syn::Type::Slice(slice) => self.convert(&slice.elem, word, depth + 1).map(TypeArgument::Slice),
            syn::Type::TraitObject(object) if object.dyn_token.is_some() => {
                let bounds = object.bounds.iter().map(|bound| self.bound(bound, word)).collect::<Option<Vec<_>>>()?;
                Some(TypeArgument::Other(quote!(dyn #(#bounds)+*)))
            }
            _ => self.convert(syntax, word, depth).map(TypeArgument::Type),
        }
    }

    fn bound(&mut self, bound: &syn::TypeParamBound, word: Word) -> Option<TokenStream> {
        match bound {
            syn::TypeParamBound::Lifetime(lifetime) if lifetime.ident == "static" => Some(quote!(#lifetime)),
            syn::TypeParamBound::Trait(syn::TraitBound {
                paren_token: None,
                modifier: syn::TraitBoundModifier::None,
                lifetimes: None,
                path,
            }) if path.segments.iter().all(|segment| segment.arguments.is_none()) => {
                // A schema may have a `Send` of its own.
                if path.is_ident("Send") || path.is_ident("Sync") {
                    return Some(quote!(::core::marker::#path));
                }
                self.import(path, word.span);
                self.check_absolute(path, word, false).then(|| self.rebased(quote!(#path), word.span))
            }
            _ => self.unsupported(word),
        }
    }

    fn reference(&mut self, reference: &syn::TypeReference, word: Word, depth: usize) -> Option<Ty> {
        if reference.mutability.is_some() || reference.lifetime.as_ref().is_none_or(|it| it.ident != "static") {
            self.error(word.span, format!("a world cannot keep the reference in `{word}`"))
                .help("use `&'static` without `mut`, or a type that owns its data");
            return None;
        }
        Some(Ty::reference_to(self.type_argument(&reference.elem, word, depth + 1)?))
    }

    fn arguments<'s>(&mut self, segment: &'s syn::PathSegment, word: Word) -> Option<Vec<&'s syn::GenericArgument>> {
        match &segment.arguments {
            syn::PathArguments::None => Some(Vec::new()),
            syn::PathArguments::AngleBracketed(list) => Some(list.args.iter().collect()),
            syn::PathArguments::Parenthesized(_) => self.unsupported(word),
        }
    }

    fn unsupported<T>(&mut self, word: Word) -> Option<T> {
        self.error(word.span, format!("a schema cannot spell out the type `{word}`"))
            .help("give it an alias in Rust, and use the path of that");
        None
    }

    fn too_deep(&mut self, span: Span) -> Option<Ty> {
        self.error(span, format!("types may nest {} deep", limits::TYPE_DEPTH));
        None
    }

    /// The extent of a struct made of `types`, if that is within the limits. `owner` is its name.
    pub(super) fn measure<'t>(&mut self, owner: Word, types: impl Iterator<Item = &'t Ty>) -> Option<Extent> {
        let extent = self.extent_of_all(types);
        if extent.parts > limits::TYPE_PARTS {
            self.error(owner.span, format!("`{owner}` is made of more than {} types", limits::TYPE_PARTS))
                .help("a declared type counts in full each time it is used; an array counts its element once");
        } else if extent.bytes > limits::TYPE_BYTES {
            self.error(owner.span, format!("a value of `{owner}` is larger than {} MiB", limits::TYPE_BYTES >> 20))
                .help("keep large data in a `Vec` of small items: one item of a collection counts as well");
        } else {
            return Some(extent);
        }
        None
    }

    fn extent_of_all<'t>(&self, types: impl IntoIterator<Item = &'t Ty>) -> Extent {
        types.into_iter().map(|ty| self.extent(ty)).fold(Extent::default(), |sum, extent| Extent {
            parts: sum.parts.saturating_add(extent.parts),
            depth: sum.depth.max(extent.depth),
            bytes: sum.bytes.saturating_add(extent.bytes),
        })
    }

    fn extent(&self, ty: &Ty) -> Extent {
        let leaf = |bytes| Extent { bytes, ..Extent::default() };
        let declared = |symbol| match self.type_progress.get(&symbol) {
            Some(Progress::Finished(extent)) => *extent,
            _ => Extent::default(),
        };
        let inside = match ty {
            Ty::Scalar(scalar) => leaf(scalar.bytes()),
            Ty::String => leaf(size_of::<String>()),
            Ty::Entity | Ty::Id(_) => leaf(8),
            Ty::Timer => leaf(crate::model::TIMER_BYTES),
            Ty::Glam(glam) => leaf(glam.scalar.bytes() * glam.len),
            Ty::Array(inner, len) => {
                let element = self.extent(inner);
                Extent { bytes: element.bytes.max(1).saturating_mul(*len), ..element }
            }
            Ty::Tuple(members) => self.extent_of_all(members),
            Ty::Vec(inner) | Ty::Option(inner) => self.extent(inner),
            Ty::Enum(id) => declared(Symbol::Enum(*id)),
            Ty::Named(id) => declared(Symbol::Type(*id)),
            Ty::Opaque { arguments, .. } => self.extent_of_all(type_arguments(arguments)),
        };
        Extent { parts: inside.parts.saturating_add(1), depth: inside.depth + 1, ..inside }
    }
}

pub fn type_arguments(arguments: &[TypeArgument]) -> impl Iterator<Item = &Ty> {
    arguments.iter().filter_map(|argument| match argument {
        TypeArgument::Type(ty) | TypeArgument::Slice(ty) => Some(ty),
        TypeArgument::Other(_) => None,
    })
}
