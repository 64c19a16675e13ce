//! The shortest way to give a type its `Default`, and the functions that hold long defaults.

use proc_macro2::TokenStream;

use super::super::tokens::own_doc;
use super::{Needs, Types};
use crate::model::{Body, Defaulted, Field, SharedDefault, Ty, TypeShape};
use crate::template::quote;

/// The longest array that has `Default`.
const DEFAULT_ARRAY: usize = 32;

impl<'a> Types<'a> {
    /// Whether `Default::default()` is sure to exist, and to give what the schema means by the type's own default.
    pub(super) fn has_own_default(self, ty: &'a Ty) -> bool {
        match self.model.unaliased(ty) {
            Ty::Scalar(_) | Ty::String | Ty::Vec(_) | Ty::Option(_) | Ty::Glam(_) | Ty::Timer => true,
            Ty::Entity | Ty::Id(_) | Ty::Opaque { .. } => false,
            Ty::Array(item, len) => *len <= DEFAULT_ARRAY && self.has_own_default(item),
            Ty::Tuple(members) => members.iter().all(|member| self.has_own_default(member)),
            Ty::Named(id) if matches!(self.model.types[*id].shape, TypeShape::Described { .. }) => false,
            Ty::Named(_) | Ty::Enum(_) => {
                let mut needs = Needs::default();
                self.value_or_default(ty, None, &mut needs).is_some() && needs.is_empty()
            }
        }
    }

    pub(super) fn can_derive_default(self, fields: &'a [Field]) -> bool {
        fields.iter().all(|field| field.default.is_none() && self.has_own_default(&field.ty))
    }

    /// Whether a component's type is sure to have a `Default` that gives its own default.
    pub(super) fn item_has_own_default(self, body: &'a Body) -> bool {
        if let Body::Extern { ty, default } = body {
            return default.is_none() && self.has_own_default(ty);
        }
        let mut needs = Needs::default();
        self.item_value(&quote!(Self), body, None, &mut needs).is_some() && needs.is_empty()
    }

    pub(super) fn call_shared(self, shared: &SharedDefault, needs: &mut Needs) -> TokenStream {
        let holds_opaque = match &shared.of {
            Defaulted::Type(ty) => self.is_opaque(ty),
            Defaulted::Component(id) => self.model.components[*id].data.body.types().any(|ty| self.is_opaque(ty)),
        };
        // Only the user's types can need anything, so most values are not walked again.
        if holds_opaque {
            self.shared_value(shared, needs);
        }
        let function = &shared.function;
        if self.in_data { quote!(#function()) } else { quote!(data::#function()) }
    }

    pub(super) fn shared_function(self, shared: &SharedDefault) -> TokenStream {
        let mut needs = Needs::default();
        let (ty, value) = self.shared_value(shared, &mut needs);
        let (function, bounds) = (&shared.function, needs.where_clause(&quote!(::core::default::Default)));
        let docs = own_doc("A default that is too long to repeat.");
        quote!(#docs pub(super) fn #function() -> #ty #bounds { #value })
    }

    /// Its type, and the value written out.
    fn shared_value(self, shared: &SharedDefault, needs: &mut Needs) -> (TokenStream, Option<TokenStream>) {
        match &shared.of {
            Defaulted::Type(ty) => (self.ty(ty), self.value_or_default(ty, Some(&shared.value), needs)),
            Defaulted::Component(id) => {
                let component = &self.model.components[*id];
                let ty = self.declared(&component.header);
                let value = self.item_value(&ty, &component.data.body, Some(&shared.value), needs);
                (ty, value)
            }
        }
    }
}
