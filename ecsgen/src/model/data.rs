//! Data definitions: field types, default values, structs and enums.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};

use super::{ArchetypeId, ComponentId, EnumId, Header, Model, TypeId};
use crate::template::quote;

/// The data keys of a component, resource, event or relation.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub body: Body,
    /// Paths of derive macros, as written and without repeats.
    pub derives: Vec<TokenStream>,
    /// The inside of each `#[...]`.
    pub attributes: Vec<TokenStream>,
    /// The schema's promise that a clone or a transfer misses no handle in it.
    pub no_hidden_handles: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    /// No data: a tag, or an item with no data key or no fields.
    #[default]
    Unit,
    Fields(Vec<Field>),
    Newtype {
        ty: Ty,
        default: Option<Value>,
    },
    /// The user's own type. No two items of one kind name the same one.
    Extern {
        ty: Ty,
        default: Option<Value>,
    },
}

#[derive(Clone, Debug)]
pub struct Field {
    pub header: Header,
    pub ty: Ty,
    pub default: Option<Value>,
    pub attributes: Vec<TokenStream>,
}

#[derive(Debug)]
pub struct Enum {
    pub header: Header,
    /// Never empty; the first is the default.
    pub variants: Vec<Variant>,
    pub derives: Vec<TokenStream>,
    pub attributes: Vec<TokenStream>,
}

#[derive(Debug)]
pub struct Variant {
    pub header: Header,
    pub fields: Vec<Field>,
}

/// A `[types]` entry, or a component or resource that is used as a type. No type or enum contains itself, even through a `Vec`.
#[derive(Debug)]
pub struct NamedType {
    pub header: Header,
    pub shape: TypeShape,
    /// Whether it is a component or resource, whose definition it shares.
    pub is_item: bool,
    pub derives: Vec<TokenStream>,
    pub attributes: Vec<TokenStream>,
}

#[derive(Debug)]
pub enum TypeShape {
    /// A struct that the generator defines.
    Struct(Vec<Field>),
    /// Only for an item.
    Newtype { ty: Ty, default: Option<Value> },
    /// A short name for another type.
    Alias(Ty),
    /// The user's struct, with all its fields public and listed under their Rust names.
    Described { path: TokenStream, fields: Vec<Field> },
}

#[derive(Clone, Debug)]
pub enum Ty {
    Scalar(Scalar),
    String,
    Entity,
    Id(ArchetypeId),
    Array(Box<Ty>, usize),
    /// From 1 to 12 members.
    Tuple(Vec<Ty>),
    Vec(Box<Ty>),
    Option(Box<Ty>),
    Enum(EnumId),
    Named(TypeId),
    Glam(Glam),
    /// Only as all that a component with `timer = true` wraps.
    Timer,
    /// A type that the generator knows nothing about, such as `crate::Mood` or `std::collections::VecDeque<Entity>`.
    Opaque {
        path: TokenStream,
        arguments: Vec<TypeArgument>,
    },
}

/// The size of the runtime's `Timer`.
pub const TIMER_BYTES: usize = 16;

impl Ty {
    /// A `&'static T` is as opaque as a `Box<T>`, and has `&'static` for its path.
    pub fn reference_to(referent: TypeArgument) -> Self {
        Self::Opaque { path: quote!(&'static), arguments: vec![referent] }
    }

    /// Whether it is a float, or one of glam's types of floats.
    pub fn is_float(&self) -> bool {
        matches!(self, Self::Scalar(scalar) | Self::Glam(Glam { scalar, .. }) if scalar.is_float())
    }

    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Opaque { path, .. } if path.to_string().starts_with('&'))
    }
}

#[derive(Clone, Debug)]
pub enum TypeArgument {
    Type(Ty),
    /// `[T]`.
    Slice(Ty),
    /// A constant, `'static`, `str`, `()` or a trait object.
    Other(TokenStream),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Scalar { Bool, Char, U8, U16, U32, U64, U128, Usize, I8, I16, I32, I64, I128, Isize, F32, F64 }

impl Scalar {
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        Self::Bool, Self::Char, Self::U8, Self::U16, Self::U32, Self::U64, Self::U128, Self::Usize,
        Self::I8, Self::I16, Self::I32, Self::I64, Self::I128, Self::Isize, Self::F32, Self::F64,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// On a 64-bit target.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::Char | Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::Usize | Self::Isize | Self::F64 => 8,
            Self::U128 | Self::I128 => 16,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// A glam type, seen as an array of scalars.
#[derive(Clone, Debug)]
pub struct Glam {
    /// The way to it. A module's glam need not be the root's.
    pub path: TokenStream,
    /// Its name within the crate, such as `Vec3`.
    pub name: String,
    pub scalar: Scalar,
    pub len: usize,
    pub form: GlamForm,
}

impl Glam {
    /// Whether glam keeps its floats in SIMD registers unless it has `scalar-math`. A loop over rows is then not packed.
    pub fn is_simd(&self) -> bool {
        ["Vec3A", "Vec4", "Quat", "Mat2", "Mat3A", "Mat4", "Affine2", "Affine3A"].contains(&self.name.as_str())
    }
}

/// How a game's glam does its arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GlamMath {
    #[default]
    Unlisted,
    Simd,
    /// It has the `scalar-math` feature.
    Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlamForm {
    /// A vector whose fields `x`, `y`, `z` and `w` are ordinary scalars, so it can be split.
    ScalarVector,
    /// A vector held in a SIMD register (`Vec3A`, `Vec4`, `BVec3A`, `BVec4A`), which has no such fields.
    SimdVector,
    /// `to_array` and `from_array`.
    Quaternion,
    /// A matrix or affine transform: `to_cols_array` and `from_cols_array`.
    Matrix,
}

/// A default value. It has the shape of the type that it belongs to.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Char(char),
    Integer(i128),
    /// For any float type, even where the schema wrote an integer. It may be infinite or NaN.
    Float(f64),
    String(String),
    /// An array, tuple, `Vec` or glam type, with every member given.
    List(Vec<Value>),
    Some(Box<Value>),
    Timer(TimerStart),
    /// A value per field in declared order; `None` where the field keeps its own default, which it then has.
    Struct(Vec<Option<Value>>),
    Variant {
        index: usize,
        fields: Vec<Option<Value>>,
    },
    /// `{ rust = "..." }`: an expression of the type.
    Rust(TokenStream),
    /// A long default, wherever it is used or inherited. It is never part of another value.
    Shared(Rc<SharedDefault>),
}

#[derive(Clone, Copy, Debug)]
pub enum TimerStart {
    Stopped,
    /// Finite as an `f32`, and not negative.
    Seconds(f64),
    Steps(u32),
}

/// A default that the output has once, as a function.
#[derive(Debug)]
pub struct SharedDefault {
    /// No other has this name.
    pub function: Ident,
    pub of: Defaulted,
    pub value: Value,
}

#[derive(Debug)]
pub enum Defaulted {
    /// A field, a newtype or an `extern` item.
    Type(Ty),
    /// A component, in an archetype's `defaults`.
    Component(ComponentId),
}

impl Model {
    /// Whether `test` holds for `ty` or for any type within it.
    pub fn any_within(&self, ty: &Ty, test: &impl Fn(&Ty) -> bool) -> bool {
        let in_fields = |fields: &[Field]| fields.iter().any(|field| self.any_within(&field.ty, test));
        test(ty)
            || match ty {
                Ty::Array(inner, _) | Ty::Vec(inner) | Ty::Option(inner) => self.any_within(inner, test),
                Ty::Tuple(members) => members.iter().any(|member| self.any_within(member, test)),
                Ty::Enum(id) => self.enums[*id].variants.iter().any(|variant| in_fields(&variant.fields)),
                Ty::Named(id) => match &self.types[*id].shape {
                    TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => in_fields(fields),
                    TypeShape::Alias(inner) | TypeShape::Newtype { ty: inner, .. } => self.any_within(inner, test),
                },
                _ => false,
            }
    }

    /// Plain data is `Copy`, and the generator knows all its bits.
    pub fn is_plain_type(&self, ty: &Ty) -> bool {
        !self.any_within(ty, &|ty| matches!(ty, Ty::String | Ty::Vec(_) | Ty::Opaque { .. }))
    }

    pub fn is_plain(&self, body: &Body) -> bool {
        body.types().all(|ty| self.is_plain_type(ty))
    }
}

impl Body {
    pub fn is_timer(&self) -> bool {
        matches!(self, Self::Newtype { ty: Ty::Timer, .. })
    }

    /// The types of its fields, or its one type.
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        let (fields, single) = match self {
            Self::Unit => (&[][..], None),
            Self::Fields(fields) => (&fields[..], None),
            Self::Newtype { ty, .. } | Self::Extern { ty, .. } => (&[][..], Some(ty)),
        };
        fields.iter().map(|field| &field.ty).chain(single)
    }
}
