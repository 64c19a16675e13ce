//! Default values, checked against their types.

use proc_macro2::TokenStream;

use super::Resolver;
use super::types::is_unknown;
use crate::diagnostic::one_of;
use crate::model::{Body, EnumId, Field, Name, NamedType, Scalar, Ty, TypeArgument, TypeShape, Value};
use crate::parse::{Node, Table, Toml, Word, keys};
use crate::source::Span;
use crate::template::quote;

/// What a default needs to know of a field. It is a copy, so that errors can be reported while it is held.
struct Slot {
    name: Name,
    ty: Ty,
    has_default: bool,
}

/// Stands in for a value that has been reported.
fn invalid() -> Value {
    Value::Rust(TokenStream::new())
}

impl Resolver<'_> {
    /// The user's types are trusted to have one.
    pub(super) fn has_default(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Entity | Ty::Id(_) => false,
            Ty::Array(inner, _) => self.has_default(inner),
            Ty::Tuple(members) => members.iter().all(|member| self.has_default(member)),
            Ty::Enum(id) => {
                self.model.enums[*id].variants.first().is_none_or(|first| self.fields_have_defaults(&first.fields))
            }
            Ty::Named(id) => match &self.model.types[*id].shape {
                TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => self.fields_have_defaults(fields),
                TypeShape::Newtype { ty, default } => default.is_some() || self.has_default(ty),
                TypeShape::Alias(inner) => self.has_default(inner),
            },
            _ => true,
        }
    }

    pub(super) fn fields_have_defaults(&self, fields: &[Field]) -> bool {
        fields.iter().all(|field| field.default.is_some() || self.has_default(&field.ty))
    }

    pub(super) fn body_has_default(&self, body: &Body) -> bool {
        match body {
            Body::Unit => true,
            Body::Fields(fields) => self.fields_have_defaults(fields),
            Body::Newtype { ty, default } | Body::Extern { ty, default } => default.is_some() || self.has_default(ty),
        }
    }

    /// An archetype's default for a component.
    pub(super) fn component_value(&mut self, name: Word, node: &Node, id: crate::model::ComponentId) -> Value {
        match &self.model.components[id].data.body {
            Body::Unit => {
                self.error(name.span, format!("`{name}` has no data to give a default to"));
                invalid()
            }
            Body::Fields(fields) => self.struct_value(node, name.text, &self.slots(fields)),
            Body::Newtype { ty, .. } | Body::Extern { ty, .. } => self.value(node, &ty.clone()),
        }
    }

    pub(super) fn value(&mut self, node: &Node, ty: &Ty) -> Value {
        let ty = self.model.unaliased(ty).clone();
        if let Ty::Named(id) = ty {
            let NamedType { header, shape, .. } = &self.model.types[id];
            match shape {
                TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => {
                    return self.struct_value(node, &header.name.to_string(), &self.slots(fields));
                }
                TypeShape::Newtype { ty, .. } => return Value::Struct(vec![Some(self.value(node, &ty.clone()))]),
                TypeShape::Alias(_) => {}
            }
        }
        if let Some(expression) = self.rust_value(node.table()) {
            return expression;
        }
        match (&ty, &node.value) {
            (Ty::Scalar(scalar), value) => scalar_value(*scalar, value),
            (Ty::Timer, value) => super::timers::start(value).map(Value::Timer),
            (Ty::String, Toml::Text(text)) => Some(Value::String(text.clone())),
            (Ty::Option(inner), _) => Some(Value::Some(Box::new(self.value(node, inner)))),
            (Ty::Vec(inner), Toml::List(members)) => Some(self.list(members, std::iter::repeat(&**inner))),
            (Ty::Array(inner, len), Toml::List(members)) if members.len() == *len => {
                Some(self.list(members, std::iter::repeat(&**inner)))
            }
            (Ty::Tuple(types), Toml::List(members)) if members.len() == types.len() => {
                Some(self.list(members, types.iter()))
            }
            (Ty::Glam(glam), Toml::List(members)) if members.len() == glam.len => {
                Some(self.list(members, std::iter::repeat(&Ty::Scalar(glam.scalar))))
            }
            (Ty::Enum(id), Toml::Text(text)) => {
                Some(self.variant_value(*id, Word { text, span: node.span }, &Table::default()))
            }
            (Ty::Enum(id), Toml::Table(Table { entries })) => match &entries[..] {
                [only] if matches!(only.node.value, Toml::Table(_)) => {
                    Some(self.variant_value(*id, only.key(), only.node.table()))
                }
                _ => None,
            },
            (Ty::Opaque { arguments, .. }, Toml::Text(text)) if points_to_str(arguments) => {
                Some(Value::Rust(if ty.is_reference() {
                    quote!(#text)
                } else {
                    quote!(::core::convert::From::from(#text))
                }))
            }
            _ if is_unknown(&ty) => Some(invalid()),
            _ => None,
        }
        .unwrap_or_else(|| {
            let message = format!("{} is not a value of `{}`", node.describe(), self.spelling(&ty));
            self.error(node.span, message).help(format!("expected {}", expectation(&ty)));
            invalid()
        })
    }

    fn rust_value(&mut self, table: &Table) -> Option<Value> {
        let word = table.word(keys::RUST).filter(|_| table.entries.len() == 1)?;
        Some(self.expression(word).map_or_else(invalid, Value::Rust))
    }

    fn list<'t>(&mut self, members: &[Node], types: impl Iterator<Item = &'t Ty>) -> Value {
        Value::List(members.iter().zip(types).map(|(member, ty)| self.value(member, ty)).collect())
    }

    fn slots(&self, fields: &[Field]) -> Vec<Slot> {
        let slot = |field: &Field| Slot {
            name: field.header.name.clone(),
            ty: field.ty.clone(),
            has_default: self.fields_have_defaults(std::slice::from_ref(field)),
        };
        fields.iter().map(slot).collect()
    }

    fn struct_value(&mut self, node: &Node, owner: &str, slots: &[Slot]) -> Value {
        let Toml::Table(table) = &node.value else {
            self.error(node.span, format!("{} is not a value of `{owner}`", node.describe()))
                .help("expected a table of its fields");
            return invalid();
        };
        // A field that is itself called `rust` takes precedence.
        if slots.iter().all(|slot| slot.name.as_str() != keys::RUST.rule.name)
            && let Some(expression) = self.rust_value(table)
        {
            return expression;
        }
        Value::Struct(self.field_values(table, node.span, owner, slots))
    }

    fn field_values(&mut self, table: &Table, span: Span, owner: &str, slots: &[Slot]) -> Vec<Option<Value>> {
        for key in table.entries.iter().map(|entry| entry.key()) {
            if slots.iter().all(|slot| slot.name.as_str() != key.text) {
                self.error(key.span, format!("`{owner}` has no field `{key}`"))
                    .suggest(key.text, slots.iter().map(|slot| slot.name.as_str()));
            }
        }
        let value = |slot: &Slot| {
            let node = table.named(&slot.name);
            if node.is_none() && !slot.has_default {
                self.error(span, format!("the field `{}` of `{owner}` has no default, so it needs a value", slot.name));
            }
            node.map(|node| self.value(node, &slot.ty))
        };
        slots.iter().map(value).collect()
    }

    fn variant_value(&mut self, id: EnumId, name: Word, fields: &Table) -> Value {
        let Some(index) = self.variant(id, name) else { return invalid() };
        let slots = self.slots(&self.model.enums[id].variants[index].fields);
        Value::Variant { index, fields: self.field_values(fields, name.span, name.text, &slots) }
    }

    /// The position of a variant, written bare or after its enum's name.
    pub(super) fn variant(&mut self, id: EnumId, word: Word) -> Option<usize> {
        let declared = &self.model.enums[id];
        let owner = declared.header.declared_name().as_str();
        let qualified =
            word.text.strip_prefix(owner).and_then(|rest| rest.strip_prefix('.').or(rest.strip_prefix("::")));
        let bare = qualified.unwrap_or(word.text);
        let names = || declared.variants.iter().map(|variant| variant.header.name.as_str());
        names().position(|name| name == bare).or_else(|| {
            self.diagnostics
                .error(word.span, format!("`{owner}` has no variant `{word}`"))
                .suggest(bare, names())
                .help(format!("expected {}", one_of(names())));
            None
        })
    }
}

/// Whether these are the arguments of a type such as `Box<str>` or `Cow<'static, str>`.
fn points_to_str(arguments: &[TypeArgument]) -> bool {
    matches!(arguments.last(), Some(TypeArgument::Other(tokens)) if tokens.to_string() == "str")
}

fn scalar_value(scalar: Scalar, value: &Toml) -> Option<Value> {
    let float = |number: f64| {
        let overflows = scalar == Scalar::F32 && number.is_finite() && (number as f32).is_infinite();
        (!overflows).then_some(Value::Float(number))
    };
    match (scalar, value) {
        (Scalar::Bool, Toml::Flag(flag)) => Some(Value::Bool(*flag)),
        (Scalar::Char, Toml::Text(text)) => text.parse().ok().map(Value::Char),
        (Scalar::F32 | Scalar::F64, Toml::Float(number)) => float(*number),
        (Scalar::F32 | Scalar::F64, Toml::Integer(number)) => float(*number as f64),
        (_, Toml::Integer(number)) => integer_range(scalar)?.contains(number).then_some(Value::Integer(*number)),
        _ => None,
    }
}

fn integer_range(scalar: Scalar) -> Option<std::ops::RangeInclusive<i128>> {
    use Scalar::{I8, I16, I32, I64, I128, Isize, U8, U16, U32, U64, U128, Usize};
    let unused_bits = 128 - 8 * scalar.bytes();
    match scalar {
        I8 | I16 | I32 | I64 | I128 | Isize => Some(i128::MIN >> unused_bits..=i128::MAX >> unused_bits),
        U8 | U16 | U32 | U64 | U128 | Usize => Some(0..=(u128::MAX >> unused_bits).try_into().unwrap_or(i128::MAX)),
        _ => None,
    }
}

fn expectation(ty: &Ty) -> String {
    match ty {
        Ty::Scalar(Scalar::Bool) => "`true` or `false`".to_owned(),
        Ty::Scalar(Scalar::Char) => "a string of one character".to_owned(),
        Ty::Scalar(scalar) => match integer_range(*scalar) {
            Some(range) => format!("an integer from {} to {}", range.start(), range.end()),
            None => "a number that the type can hold".to_owned(),
        },
        Ty::String => "a string".to_owned(),
        Ty::Timer => "seconds from 0 up, `{ steps = 30 }` or \"stopped\"".to_owned(),
        Ty::Vec(_) => "a list".to_owned(),
        Ty::Array(_, len) => format!("a list of {len}"),
        Ty::Tuple(members) => format!("a list of {}", members.len()),
        Ty::Glam(glam) if glam.scalar == Scalar::Bool => format!("a list of {}, each `true` or `false`", glam.len),
        Ty::Opaque { arguments, .. } if points_to_str(arguments) => "a string".to_owned(),
        Ty::Glam(glam) => format!("a list of {} numbers", glam.len),
        Ty::Enum(_) => "the name of a variant, or `{ Variant = { field = value } }`".to_owned(),
        _ => "`{ rust = \"expression\" }`".to_owned(),
    }
}
