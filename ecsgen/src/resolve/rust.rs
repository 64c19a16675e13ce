//! The Rust that a schema quotes: paths, attributes and expressions.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parse;
use syn::visit_mut::{self, VisitMut};

use super::Resolver;
use super::declarations::Symbol;
use crate::limits;
use crate::model::Name;
use crate::parse::{Table, Word, keys};
use crate::source::Span;

const ABSOLUTE: &str = "start it with `crate::` or the name of a crate, as generated code uses it in several modules";

impl Resolver<'_> {
    pub(super) fn rust<T: Parse>(&mut self, word: Word, noun: &str) -> Option<T> {
        if word.text.len() > limits::RUST_BYTES {
            self.error(word.span, format!("a Rust {noun} may be {} bytes long", limits::RUST_BYTES));
            return None;
        }
        syn::parse_str(word.text)
            .inspect_err(|_| {
                self.error(word.span, format!("`{word}` is not a Rust {noun}"));
            })
            .ok()
    }

    /// A path without generic arguments. With `bare`, a single name is enough.
    pub(super) fn path(&mut self, word: Word, bare: bool) -> Option<TokenStream> {
        let path: syn::Path = self.rust(word, "path")?;
        if path.segments.iter().any(|segment| !segment.arguments.is_none()) {
            self.error(word.span, format!("the path `{word}` cannot have generic arguments"));
            return None;
        }
        self.check_absolute(&path, word, bare).then(|| self.rebased(path.to_token_stream(), word.span))
    }

    /// A full path that the output uses in several places.
    pub(super) fn imported_path(&mut self, word: Word, import: fn(&mut Self, &syn::Path, Span)) -> Option<TokenStream> {
        let tokens = self.path(word, false)?;
        let path = self.rust(word, "path")?;
        import(self, &path, word.span);
        Some(tokens)
    }

    pub(super) fn check_absolute(&mut self, path: &syn::Path, word: Word, bare: bool) -> bool {
        let is_relative = |(index, segment): (usize, &syn::PathSegment)| {
            ["self", "super", "Self"].iter().any(|keyword| segment.ident == keyword)
                || (segment.ident == "crate" && (index > 0 || path.leading_colon.is_some()))
        };
        let absolute = (bare || path.segments.len() > 1) && !path.segments.iter().enumerate().any(is_relative);
        if !absolute {
            self.error(word.span, format!("`{word}` is not a full path")).help(ABSOLUTE);
        }
        absolute
    }

    pub(super) fn expression(&mut self, word: Word) -> Option<TokenStream> {
        let mut expression: syn::Expr = self.rust(word, "expression")?;
        let mut survey = Survey::default();
        survey.visit_expr_mut(&mut expression);
        if survey.relative_path {
            self.error(word.span, format!("`{word}` has a relative path")).help(ABSOLUTE);
        } else if survey.unusual_syntax {
            self.error(word.span, format!("`{word}` is too elaborate for a default"))
                .help("move it to a function of yours, and call that");
        }
        Qualifier { resolver: self, place: word.span }.visit_expr_mut(&mut expression);
        Some(self.rebased(expression.to_token_stream(), word.span))
    }

    pub(super) fn attributes(&mut self, table: &Table) -> Vec<TokenStream> {
        table.words(keys::ATTRIBUTES).filter_map(|word| self.attribute(word)).collect()
    }

    fn attribute(&mut self, word: Word) -> Option<TokenStream> {
        let inside = word.text.trim().strip_prefix("#[").and_then(|rest| rest.strip_suffix(']'));
        let mut meta: syn::Meta = self.rust(Word { text: inside.unwrap_or(word.text), ..word }, "attribute")?;
        let is_packed = |list: &syn::MetaList| {
            list.tokens.clone().into_iter().any(|token| matches!(token, TokenTree::Ident(name) if name == "packed"))
        };
        let mut survey = Survey::default();
        survey.visit_meta_mut(&mut meta);
        let objection = match &meta {
            _ if meta.path().is_ident("derive") => "list the macros under `derive`",
            _ if meta.path().is_ident("cfg") => "the rest of the generated code needs the item to exist",
            syn::Meta::List(list) if list.path.is_ident("repr") && is_packed(list) => {
                "generated code borrows fields, so they must be aligned"
            }
            _ if survey.relative_path => ABSOLUTE,
            _ if survey.unusual_syntax => "give it a literal value",
            _ => return Some(meta.to_token_stream()),
        };
        self.error(word.span, format!("the attribute `{word}` cannot be used here")).help(objection);
        None
    }
}

/// Gives the bare name of a declared type a path, since a default is also written out far from that type.
struct Qualifier<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    place: Span,
}

impl VisitMut for Qualifier<'_, '_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let first = path.segments.first().filter(|_| path.leading_colon.is_none());
        let text = first.map(|segment| segment.ident.to_string()).unwrap_or_default();
        let symbol = self.resolver.declared.symbols.get(Word { text: &text, span: self.place });
        let is_type = symbol.is_some_and(|(symbol, _)| !matches!(symbol, Symbol::Query(_)));
        if !is_type || Name::new(&text).is_none_or(|name| name.camel() != text) {
            return self.resolver.import_for_value(path, self.place);
        }
        if self.resolver.is_in_module(self.place) {
            *path = syn::parse_quote!(crate::ecs::data::#path);
        } else {
            *path = syn::parse_quote!(data::#path);
            self.resolver.model.quotes_data = true;
        }
    }

    /// In `<T>::Name`, that is no bare name.
    fn visit_expr_path_mut(&mut self, expression: &mut syn::ExprPath) {
        match &mut expression.qself {
            Some(qualified) => self.visit_qself_mut(qualified),
            None => self.visit_path_mut(&mut expression.path),
        }
    }
}

/// Looks for what parses but cannot be emitted. It changes nothing, but `Visit` would be one more feature to compile.
#[derive(Default)]
struct Survey {
    relative_path: bool,
    /// Items, and unstable syntax that `syn` keeps as bare tokens and the printer may not know.
    unusual_syntax: bool,
}

impl VisitMut for Survey {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        self.relative_path |= path.segments.iter().any(|segment| segment.ident == "self" || segment.ident == "super");
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_expr_mut(&mut self, expression: &mut syn::Expr) {
        self.unusual_syntax |= matches!(expression, syn::Expr::Verbatim(_));
        visit_mut::visit_expr_mut(self, expression);
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        self.unusual_syntax |= matches!(ty, syn::Type::Verbatim(_) | syn::Type::ImplTrait(_));
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_type_param_bound_mut(&mut self, bound: &mut syn::TypeParamBound) {
        self.unusual_syntax |= matches!(bound, syn::TypeParamBound::Verbatim(_));
        visit_mut::visit_type_param_bound_mut(self, bound);
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        self.unusual_syntax |= matches!(pattern, syn::Pat::Verbatim(_));
        visit_mut::visit_pat_mut(self, pattern);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {
        self.unusual_syntax = true;
    }
}
