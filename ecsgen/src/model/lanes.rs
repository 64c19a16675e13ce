//! Plain data taken apart into lanes, each of which can be a column.

use super::{Body, Field, Glam, GlamForm, GlamMath, Model, Name, Scalar, Ty, TypeShape};

/// Past this many lanes, moving a row costs more than vectors gain.
pub const MOST_LANES: usize = 16;

/// Up to this size, copying a value costs less than it saves.
const SMALL_BYTES: usize = 64;

pub(super) const GLAM_FIELDS: [&str; 4] = ["x", "y", "z", "w"];

/// How a value comes apart.
#[derive(Clone)]
pub enum Split {
    Lane(Ty),
    /// A struct of this type, or with `None` the item's own.
    Struct(Option<Ty>, Vec<Member>),
    /// The item's own newtype.
    Newtype(Box<Split>),
    Array(Vec<Split>),
    Tuple(Vec<Split>),
    /// A type of glam's that is made from an array of floats, whose type comes second.
    Floats(Glam, Ty),
}

#[derive(Clone)]
pub struct Member {
    pub step: Step,
    pub shape: Split,
}

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Field(Name),
    /// A field of a type that the generator does not define, so its name stays as written.
    ForeignField(String),
    Inner,
    Index(usize),
    Position(usize),
}

impl Split {
    /// As fine as `MOST_LANES` allows, and at least a lane per field. `None` if there is no data.
    pub fn of(model: &Model, body: &Body) -> Option<Self> {
        let at_depth = |depth| match body {
            Body::Unit => None,
            Body::Fields(fields) => Some(Self::Struct(None, members(model, fields, depth, Step::Field))),
            Body::Newtype { ty, .. } => Some(Self::Newtype(Box::new(Self::of_type(model, ty, depth + 1)))),
            Body::Extern { ty, .. } => Some(Self::of_type(model, ty, depth + 1)),
        };
        let fitting = (1..4).rev().filter_map(at_depth).find(|shape| shape.lanes().len() <= MOST_LANES);
        fitting.or_else(|| at_depth(0))
    }

    /// As [`of`](Self::of), and then glam's quaternions, matrices and aligned vectors too, where that fits and lets
    /// arithmetic on them vectorise.
    pub fn finest(model: &Model, body: &Body) -> Option<Self> {
        let coarse = Self::of(model, body)?;
        let mut fine = coarse.clone();
        fine.split_floats(model);
        Some(if fine.lanes().len() <= MOST_LANES { fine } else { coarse })
    }

    fn split_floats(&mut self, model: &Model) {
        match self {
            Self::Lane(ty) => {
                if let Ty::Glam(glam) = model.unaliased(ty)
                    && glam.scalar.is_float()
                    && (!glam.is_simd() || model.glam == GlamMath::Scalar)
                {
                    *self = Self::Floats(glam.clone(), Ty::Scalar(glam.scalar));
                }
            }
            Self::Struct(_, members) => members.iter_mut().for_each(|member| member.shape.split_floats(model)),
            Self::Newtype(inner) => inner.split_floats(model),
            Self::Array(items) | Self::Tuple(items) => items.iter_mut().for_each(|item| item.split_floats(model)),
            Self::Floats(..) => {}
        }
    }

    /// Whether a pattern can take it apart.
    pub fn is_pattern(&self) -> bool {
        match self {
            Self::Lane(_) => true,
            Self::Struct(_, members) => members.iter().all(|member| member.shape.is_pattern()),
            Self::Newtype(inner) => inner.is_pattern(),
            Self::Array(items) | Self::Tuple(items) => items.iter().all(Self::is_pattern),
            Self::Floats(..) => false,
        }
    }

    fn of_type(model: &Model, ty: &Ty, depth: usize) -> Self {
        let Some(deeper) = depth.checked_sub(1) else { return Self::Lane(ty.clone()) };
        let parts = |members: Vec<Member>| match members.is_empty() {
            true => Self::Lane(ty.clone()),
            false => Self::Struct(Some(ty.clone()), members),
        };
        match ty {
            Ty::Array(inner, len @ 1..=MOST_LANES) => Self::Array(vec![Self::of_type(model, inner, deeper); *len]),
            Ty::Tuple(members) => Self::Tuple(members.iter().map(|ty| Self::of_type(model, ty, deeper)).collect()),
            Ty::Glam(glam) if glam.form == GlamForm::ScalarVector => {
                let member = |name: &&str| Member {
                    step: Step::ForeignField((*name).into()),
                    shape: Self::Lane(Ty::Scalar(glam.scalar)),
                };
                parts(GLAM_FIELDS[..glam.len].iter().map(member).collect())
            }
            Ty::Named(id) => match &model.types[*id].shape {
                TypeShape::Alias(inner) => Self::of_type(model, inner, depth),
                TypeShape::Newtype { ty: inner, .. } => {
                    parts(vec![Member { step: Step::Inner, shape: Self::of_type(model, inner, depth) }])
                }
                TypeShape::Struct(fields) => parts(members(model, fields, deeper, Step::Field)),
                TypeShape::Described { fields, .. } => {
                    parts(members(model, fields, deeper, |name| Step::ForeignField(name.to_string())))
                }
            },
            _ => Self::Lane(ty.clone()),
        }
    }

    /// Each lane in order, with the way to it from the whole value.
    pub fn lanes(&self) -> Vec<(Vec<Step>, &Ty)> {
        let parts: Vec<(Step, &Self)> = match self {
            Self::Lane(ty) => return vec![(Vec::new(), ty)],
            Self::Floats(glam, ty) => return (0..glam.len).map(|position| (way_to(glam, position), ty)).collect(),
            Self::Struct(_, members) => members.iter().map(|member| (member.step.clone(), &member.shape)).collect(),
            Self::Newtype(inner) => vec![(Step::Inner, inner)],
            Self::Array(items) => (0..).map(Step::Index).zip(items).collect(),
            Self::Tuple(items) => (0..).map(Step::Position).zip(items).collect(),
        };
        let mut lanes = Vec::new();
        for (step, shape) in parts {
            lanes.extend(shape.lanes().into_iter().map(|(rest, ty)| ([vec![step.clone()], rest].concat(), ty)));
        }
        lanes
    }

    /// Whether it is a few numbers that can be added and compared.
    pub fn is_arithmetic(&self) -> bool {
        let lanes = self.lanes();
        let is_number = |ty: &Ty| matches!(ty, Ty::Scalar(scalar) if !matches!(scalar, Scalar::Bool | Scalar::Char));
        lanes.len() <= MOST_LANES && lanes.iter().all(|(_, ty)| is_number(ty))
    }
}

/// The fields that lead to one float of a glam type's array.
fn way_to(glam: &Glam, position: usize) -> Vec<Step> {
    let rows = if glam.form == GlamForm::Matrix { glam.len.isqrt() } else { glam.len };
    let (column, field) = (position / rows, GLAM_FIELDS[position % rows].to_owned());
    let axis = format!("{}_axis", GLAM_FIELDS[column]);
    let names = match glam.form {
        GlamForm::Matrix if glam.len == rows * rows => vec![axis, field],
        GlamForm::Matrix if column < rows => vec![format!("matrix{rows}"), axis, field],
        GlamForm::Matrix => vec!["translation".into(), field],
        _ => vec![field],
    };
    names.into_iter().map(Step::ForeignField).collect()
}

fn members(model: &Model, fields: &[Field], depth: usize, step: fn(Name) -> Step) -> Vec<Member> {
    let member = |field: &Field| Member {
        step: step(field.header.name.clone()),
        shape: Split::of_type(model, &field.ty, depth),
    };
    fields.iter().map(member).collect()
}

impl Model {
    /// Whether a loop can work on copies of it.
    pub fn is_small(&self, body: &Body) -> bool {
        self.is_plain(body) && self.body_bytes(body).is_some_and(|bytes| bytes <= SMALL_BYTES)
    }

    /// The first type within it that glam may keep in SIMD registers.
    pub fn simd_type(&self, body: &Body) -> Option<String> {
        let found = std::cell::OnceCell::new();
        let note = |ty: &Ty| matches!(ty, Ty::Glam(glam) if glam.is_simd() && found.set(glam.name.clone()).is_ok());
        body.types().any(|ty| self.any_within(ty, &note));
        found.into_inner()
    }

    /// About how many bytes a value takes on a 64-bit target, without padding. `None` if it holds an unknown type.
    pub fn bytes(&self, ty: &Ty) -> Option<usize> {
        let sum = |fields: &[Field]| fields.iter().map(|field| self.bytes(&field.ty)).sum::<Option<usize>>();
        Some(match ty {
            Ty::Scalar(scalar) => scalar.bytes(),
            Ty::Entity | Ty::Id(_) => 8,
            Ty::Timer => super::TIMER_BYTES,
            Ty::String | Ty::Vec(_) => 24,
            Ty::Array(inner, len) => self.bytes(inner)?.saturating_mul(*len),
            Ty::Tuple(members) => members.iter().map(|ty| self.bytes(ty)).sum::<Option<usize>>()?,
            Ty::Option(inner) if matches!(**inner, Ty::Entity | Ty::Id(_) | Ty::String | Ty::Vec(_)) => {
                self.bytes(inner)?
            }
            Ty::Option(inner) => self.bytes(inner).map(|bytes| bytes + bytes.min(8))?,
            Ty::Enum(id) => {
                let variants = self.enums[*id].variants.iter().map(|variant| sum(&variant.fields));
                1 + variants.collect::<Option<Vec<_>>>()?.into_iter().max()?
            }
            Ty::Named(id) => match &self.types[*id].shape {
                TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => sum(fields)?,
                TypeShape::Alias(inner) | TypeShape::Newtype { ty: inner, .. } => self.bytes(inner)?,
            },
            Ty::Glam(glam) if glam.form == GlamForm::SimdVector => glam.scalar.bytes() * 4,
            Ty::Glam(glam) => glam.scalar.bytes() * glam.len,
            Ty::Opaque { .. } => return None,
        })
    }

    pub fn body_bytes(&self, body: &Body) -> Option<usize> {
        body.types().map(|ty| self.bytes(ty)).sum()
    }
}
