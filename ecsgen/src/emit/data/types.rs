//! Types and default values.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::format_ident;

use super::super::tokens::number;
use crate::model::{
    Body, Field, Glam, GlamForm, Header, Model, Scalar, TimerStart, Ty, TypeArgument, TypeShape, Value, identifier,
};
use crate::template::quote;

/// Writes types and values as one generated file must name them.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub model: &'a Model,
    /// Whether the file is `data`, where declared names need no path.
    pub in_data: bool,
}

/// How the fields of a struct are spelled.
#[derive(Clone, Copy)]
pub enum Spelling {
    Snake,
    /// The struct is the user's.
    AsWritten,
}

impl Spelling {
    pub fn of(self, field: &Field) -> Ident {
        match self {
            Self::Snake => field.header.name.snake(),
            Self::AsWritten => identifier(field.header.name.as_str()),
        }
    }
}

impl<'a> Types<'a> {
    pub fn declared(self, header: &Header) -> TokenStream {
        let name = header.name.camel();
        if self.in_data { quote!(#name) } else { quote!(data::#name) }
    }

    pub fn ty(self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Scalar(scalar) => {
                let name = format_ident!("{}", scalar.name());
                quote!(#name)
            }
            Ty::String => quote!(String),
            Ty::Entity => quote!(Entity),
            Ty::Timer => quote!(rt::Timer),
            Ty::Id(id) => generic(quote!(Id), [self.declared(&self.model.archetypes[*id].header)]),
            Ty::Array(inner, len) => {
                let (inner, len) = (self.ty(inner), number(*len));
                quote!([#inner; #len])
            }
            Ty::Tuple(members) => tuple(members.iter().map(|member| self.ty(member))),
            Ty::Vec(inner) => generic(quote!(Vec), [self.ty(inner)]),
            Ty::Option(inner) => generic(quote!(Option), [self.ty(inner)]),
            Ty::Enum(id) => self.declared(&self.model.enums[*id].header),
            Ty::Named(id) => self.declared(&self.model.types[*id].header),
            Ty::Glam(glam) => glam.path.clone(),
            Ty::Opaque { path, arguments } if arguments.is_empty() => self.aliased(path),
            Ty::Opaque { path, arguments } => {
                let arguments = arguments.iter().map(|argument| match argument {
                    TypeArgument::Type(ty) => self.ty(ty),
                    TypeArgument::Slice(ty) => {
                        let item = self.ty(ty);
                        quote!([#item])
                    }
                    TypeArgument::Other(tokens) => self.aliased(tokens),
                });
                if ty.is_reference() { quote!(#path #(#arguments)*) } else { generic(self.aliased(path), arguments) }
            }
        }
    }

    /// The fields of a declared or described struct.
    pub fn fields_of(self, ty: &'a Ty) -> Option<(&'a [Field], Spelling)> {
        let Ty::Named(id) = self.model.unaliased(ty) else { return None };
        match &self.model.types[*id].shape {
            TypeShape::Struct(fields) => Some((fields, Spelling::Snake)),
            TypeShape::Described { fields, .. } => Some((fields, Spelling::AsWritten)),
            TypeShape::Alias(_) | TypeShape::Newtype { .. } => None,
        }
    }

    /// What a component or resource with a `type` wraps, and its default.
    pub fn wrapped_by(self, ty: &'a Ty) -> Option<(&'a Ty, Option<&'a Value>)> {
        let Ty::Named(id) = self.model.unaliased(ty) else { return None };
        if let TypeShape::Newtype { ty, default } = &self.model.types[*id].shape {
            Some((ty, default.as_ref()))
        } else {
            None
        }
    }

    pub fn is_opaque(self, ty: &Ty) -> bool {
        self.model.any_within(ty, &|ty| matches!(ty, Ty::Opaque { .. }))
    }

    /// Whether it holds a type of the user's, which may lack any trait.
    pub fn is_foreign(self, ty: &Ty) -> bool {
        let is_described =
            |ty: &Ty| matches!(ty, Ty::Named(id) if matches!(self.model.types[*id].shape, TypeShape::Described { .. }));
        self.is_opaque(ty) || self.model.any_within(ty, &is_described)
    }

    /// The value, or else the type's own default if it has one.
    pub fn value_or_default(self, ty: &'a Ty, value: Option<&Value>, needs: &mut Needs) -> Option<TokenStream> {
        let Some(value) = value else { return self.default(ty, needs) };
        let mut all = |items: &[Value], ty: &'a Ty| -> Option<Vec<_>> {
            items.iter().map(|item| self.value_or_default(ty, Some(item), needs)).collect()
        };
        Some(match (value, self.model.unaliased(ty)) {
            (Value::Rust(code), _) => self.aliased(code),
            (Value::Shared(shared), _) => self.call_shared(shared, needs),
            (Value::Timer(start), _) => timer(*start),
            (Value::String(text), _) => quote!(String::from(#text)),
            (Value::List(items), Ty::Array(inner, _)) => {
                let items = all(items, inner)?;
                quote!([#(#items),*])
            }
            (Value::List(items), Ty::Vec(_)) if items.is_empty() => quote!(Vec::new()),
            (Value::List(items), Ty::Vec(inner)) => {
                let items = all(items, inner)?;
                quote!(Vec::from([#(#items),*]))
            }
            (Value::List(items), Ty::Tuple(members)) => {
                let members = members.iter().zip(items).map(|(ty, item)| self.value_or_default(ty, Some(item), needs));
                tuple(members.collect::<Option<Vec<_>>>()?)
            }
            (Value::List(items), Ty::Glam(glam)) => {
                let items = items.iter().map(|item| scalar(item, glam.scalar)).collect::<Option<Vec<_>>>()?;
                glam_from_array(glam, &quote!([#(#items),*]))
            }
            (Value::Some(value), Ty::Option(inner)) => {
                let value = self.value_or_default(inner, Some(value), needs)?;
                quote!(Option::Some(#value))
            }
            (Value::Struct(values), ty) => {
                if let Some((inner, _)) = self.wrapped_by(ty) {
                    let (name, inner) = (self.ty(ty), self.value_or_default(inner, values.first()?.as_ref(), needs)?);
                    return Some(quote!(#name(#inner)));
                }
                let (fields, spelling) = self.fields_of(ty)?;
                self.literal(&self.ty(ty), fields, spelling, values, needs)?
            }
            (Value::Variant { index, fields }, Ty::Enum(id)) => {
                let (ty, variant) = (self.ty(ty), &self.model.enums[*id].variants[*index]);
                let name = variant.header.name.camel();
                self.literal(&quote!(#ty::#name), &variant.fields, Spelling::Snake, fields, needs)?
            }
            (_, Ty::Scalar(ty)) => scalar(value, *ty)?,
            _ => return None,
        })
    }

    fn default(self, ty: &'a Ty, needs: &mut Needs) -> Option<TokenStream> {
        let ty = self.model.unaliased(ty);
        let name = self.ty(ty);
        if let Some((inner, default)) = self.wrapped_by(ty) {
            return self.value_or_default(inner, default, needs).map(|_| quote!(#name::default()));
        }
        Some(match ty {
            Ty::Entity | Ty::Id(_) => return None,
            Ty::Scalar(Scalar::Bool) => quote!(false),
            Ty::Scalar(Scalar::Char) => quote!('\0'),
            Ty::Scalar(scalar) if scalar.is_float() => quote!(0.0),
            Ty::Scalar(_) => quote!(0),
            Ty::String => quote!(String::new()),
            Ty::Vec(_) => quote!(Vec::new()),
            Ty::Option(_) => quote!(Option::None),
            Ty::Array(_, 0) => quote!([]),
            Ty::Array(inner, len) => {
                let (item, len) = (self.default(inner, needs)?, number(*len));
                if self.model.is_plain_type(inner) {
                    quote!([#item; #len])
                } else {
                    quote!(::core::array::from_fn(|_| #item))
                }
            }
            Ty::Tuple(members) => tuple(members.iter().map(|ty| self.default(ty, needs)).collect::<Option<Vec<_>>>()?),
            Ty::Glam(_) => quote!(#name::default()),
            Ty::Timer => timer(TimerStart::Stopped),
            Ty::Opaque { .. } => {
                needs.add(&name);
                quote!(<#name as ::core::default::Default>::default())
            }
            Ty::Enum(id) => {
                let first = &self.model.enums[*id].variants[0];
                let variant = first.header.name.camel();
                self.literal(&quote!(#name::#variant), &first.fields, Spelling::Snake, &[], needs)?
            }
            Ty::Named(_) => match self.fields_of(ty)? {
                ([], _) => quote!(#name {}),
                (fields, Spelling::AsWritten) => self.literal(&name, fields, Spelling::AsWritten, &[], needs)?,
                (fields, Spelling::Snake) => {
                    self.literal(&name, fields, Spelling::Snake, &[], needs).map(|_| quote!(#name::default()))?
                }
            },
        })
    }

    /// A struct or variant whose fields take `values`, or their own defaults where that has none.
    pub fn literal(
        self,
        path: &TokenStream,
        fields: &'a [Field],
        spelling: Spelling,
        values: &[Option<Value>],
        needs: &mut Needs,
    ) -> Option<TokenStream> {
        let mut members = Vec::new();
        for (position, field) in fields.iter().enumerate() {
            let value = values.get(position).and_then(Option::as_ref).or(field.default.as_ref());
            let (name, value) = (spelling.of(field), self.value_or_default(&field.ty, value, needs)?);
            members.push(quote!(#name: #value));
        }
        Some(if members.is_empty() { path.clone() } else { quote!(#path { #(#members),* }) })
    }

    /// A value of a component, resource, event or relation, whose type is `path`.
    pub fn item_value(
        self,
        path: &TokenStream,
        body: &'a Body,
        value: Option<&Value>,
        needs: &mut Needs,
    ) -> Option<TokenStream> {
        match (body, value) {
            (_, Some(Value::Shared(shared))) => Some(self.call_shared(shared, needs)),
            (Body::Unit | Body::Fields(_), Some(Value::Rust(code))) => Some(self.aliased(code)),
            (Body::Unit, _) => Some(path.clone()),
            (Body::Fields(fields), Some(Value::Struct(values))) => {
                self.literal(path, fields, Spelling::Snake, values, needs)
            }
            (Body::Fields(fields), _) => self.literal(path, fields, Spelling::Snake, &[], needs),
            (Body::Newtype { ty, default }, _) => {
                let inner = self.value_or_default(ty, value.or(default.as_ref()), needs)?;
                Some(quote!(#path(#inner)))
            }
            (Body::Extern { ty, default }, _) => self.value_or_default(ty, value.or(default.as_ref()), needs),
        }
    }

    /// The shortest way to write an item's default from elsewhere.
    pub fn item_default(self, header: &Header, body: &'a Body, needs: &mut Needs) -> Option<TokenStream> {
        let path = self.declared(header);
        let value = self.item_value(&path, body, None, needs)?;
        Some(if matches!(body, Body::Unit | Body::Extern { .. }) { value } else { quote!(#path::default()) })
    }
}

/// The user's types that must have some trait for an impl to hold.
#[derive(Default)]
pub struct Needs(Vec<TokenStream>);

impl Needs {
    pub fn add(&mut self, ty: &TokenStream) {
        if !self.0.iter().any(|known| known.to_string() == ty.to_string()) {
            self.0.push(ty.clone());
        }
    }

    pub fn types(&self) -> &[TokenStream] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The binder puts the check off until the impl is used, so a type that lacks the trait is no error before then.
    pub fn where_clause(&self, bound: &TokenStream) -> TokenStream {
        let types = &self.0;
        if types.is_empty() { quote!() } else { quote!(where #(for<'a> #types: #bound),*) }
    }
}

pub fn tuple(members: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    match &Vec::from_iter(members)[..] {
        [only] => quote!((#only,)),
        members => quote!((#(#members),*)),
    }
}

fn generic(path: TokenStream, arguments: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let arguments = arguments.into_iter();
    quote!(#path<#(#arguments),*>)
}

pub fn glam_from_array(glam: &Glam, array: &TokenStream) -> TokenStream {
    let ty = &glam.path;
    if glam.form == GlamForm::Matrix { quote!(#ty::from_cols_array(&#array)) } else { quote!(#ty::from_array(#array)) }
}

pub fn glam_to_array(glam: &Glam, value: &TokenStream) -> TokenStream {
    if glam.form == GlamForm::Matrix {
        quote!(#value.to_cols_array())
    } else if glam.scalar == Scalar::Bool {
        // glam's masks have no `to_array`.
        let positions = (0..glam.len).map(number);
        quote!([#(#value.test(#positions)),*])
    } else {
        quote!(#value.to_array())
    }
}

fn timer(start: TimerStart) -> TokenStream {
    let (constructor, length) = match start {
        TimerStart::Stopped => return quote!(rt::Timer::STOPPED),
        TimerStart::Seconds(seconds) => (quote!(seconds), Literal::f32_unsuffixed(seconds.abs() as f32)),
        TimerStart::Steps(steps) => (quote!(steps), Literal::u32_unsuffixed(steps)),
    };
    quote!(rt::Timer::#constructor(#length))
}

fn scalar(value: &Value, ty: Scalar) -> Option<TokenStream> {
    let name = format_ident!("{}", ty.name());
    let (negative, magnitude) = match *value {
        Value::Bool(value) => return Some(quote!(#value)),
        Value::Char(value) => return Some(quote!(#value)),
        Value::Float(value) if value.is_nan() => return Some(quote!(#name::NAN)),
        Value::Float(f64::INFINITY) => return Some(quote!(#name::INFINITY)),
        Value::Float(f64::NEG_INFINITY) => return Some(quote!(#name::NEG_INFINITY)),
        Value::Float(value) if ty == Scalar::F32 => {
            (value.is_sign_negative(), Literal::f32_unsuffixed(value.abs() as f32))
        }
        Value::Float(value) => (value.is_sign_negative(), Literal::f64_unsuffixed(value.abs())),
        Value::Integer(value) => (value < 0, Literal::u128_unsuffixed(value.unsigned_abs())),
        _ => return None,
    };
    Some(if negative { quote!(-#magnitude) } else { quote!(#magnitude) })
}
