//! `derive` lists. The standard traits are checked here, so that a bad one is reported on the schema.

use proc_macro2::TokenStream;

use super::Resolver;
use super::names::Item;
use crate::collections::Set;

use crate::model::{Model, Ty, TypeShape, path_spelling};
use crate::parse::keys;

impl Resolver<'_> {
    /// `types` are those of the item's fields.
    pub(super) fn derives(&mut self, item: &Item, types: &[&Ty], has_default: bool) -> Vec<TokenStream> {
        let mut seen = Set::new();
        let listed: Vec<_> = item
            .table
            .words(keys::DERIVE)
            .filter_map(|word| Some((word, self.path(word, true)?)))
            .filter(|(_, path)| seen.insert(trait_name(path)))
            .collect();
        for (word, path) in &listed {
            let name = trait_name(path);
            let obstacle = match name.as_str() {
                "Default" if !has_default => Some("it has a field with no default".to_owned()),
                "Ord" if !(seen.contains("Eq") && seen.contains("PartialOrd")) => {
                    Some("it must also derive `Eq` and `PartialOrd`".to_owned())
                }
                "Copy" | "Eq" | "Hash" | "Ord" | "PartialOrd" => types
                    .iter()
                    .find(|ty| self.model.any_within(ty, &|part| lacks(&self.model, part, &name)))
                    .map(|ty| format!("it holds `{}`, which is not `{name}`", self.spelling(ty))),
                _ => None,
            };
            if let Some(obstacle) = obstacle {
                self.error(word.span, format!("`{}` cannot derive `{name}`: {obstacle}", item.word));
            }
        }
        listed.into_iter().map(|(_, path)| path).collect()
    }
}

/// The bare name for a trait of the standard library, and the whole path for any other.
fn trait_name(path: &TokenStream) -> String {
    let spelling = path_spelling(path);
    match spelling.rsplit_once("::") {
        Some((module, name)) if module.starts_with("std::") || module.starts_with("core::") => name.to_owned(),
        _ => spelling,
    }
}

/// Whether `ty` itself, apart from the types within it, is known not to implement the trait.
fn lacks(model: &Model, ty: &Ty, name: &str) -> bool {
    let omits = |derives: &[TokenStream]| !derives.iter().any(|path| trait_name(path) == name);
    let is_ordering = matches!(name, "Ord" | "PartialOrd");
    match ty {
        Ty::String | Ty::Vec(_) => name == "Copy",
        Ty::Scalar(scalar) => scalar.is_float() && matches!(name, "Eq" | "Hash" | "Ord"),
        Ty::Timer => is_ordering,
        Ty::Glam(glam) => is_ordering || (glam.scalar.is_float() && name != "Copy"),
        // Plain data is `Copy` without asking.
        Ty::Enum(_) | Ty::Named(_) if name == "Copy" && model.is_plain_type(ty) => false,
        Ty::Enum(id) => {
            let declared = &model.enums[*id];
            let has_fields = declared.variants.iter().any(|variant| !variant.fields.is_empty());
            (has_fields || is_ordering) && omits(&declared.derives)
        }
        Ty::Named(id) => {
            matches!(model.types[*id].shape, TypeShape::Struct(_) | TypeShape::Newtype { .. })
                && omits(&model.types[*id].derives)
        }
        _ => false,
    }
}
