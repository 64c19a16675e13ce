//! An item's value, or a field within it, as `near`, `within`, `key` and `sort` name one.

use super::lanes::GLAM_FIELDS;
use super::{Body, Field, GlamForm, Model, Name, Scalar, Step, Ty, TypeShape};

#[derive(Clone, Debug)]
pub struct Part<Id> {
    pub item: Id,
    /// The way from the item's value, and the type there. `None` for all of it.
    pub field: Option<(Vec<Step>, Ty)>,
    /// As the schema writes it.
    pub text: String,
}

impl<Id> Part<Id> {
    pub fn path(&self) -> &[Step] {
        self.field.as_ref().map_or(&[], |(path, _)| path)
    }
}

/// Two or three numbers of one type.
#[derive(Clone, Debug)]
pub struct Point {
    pub scalar: Scalar,
    /// The way to each, from the part that holds them.
    pub axes: Vec<Vec<Step>>,
}

/// A name that can follow a dot, the way to it, and its type.
type Named = (String, Vec<Step>, Ty);

/// A point has no more numbers than this, so there is no need to list more.
const MOST_AXES: usize = 3;

impl Model {
    /// The fields of an item. Those of a newtype are the fields of what it wraps.
    pub fn fields_in_body(&self, body: &Body) -> Vec<Named> {
        match body {
            Body::Unit => Vec::new(),
            Body::Fields(fields) => named(fields, Step::Field),
            Body::Newtype { ty, .. } => {
                let within = |(name, path, ty)| (name, [vec![Step::Inner], path].concat(), ty);
                self.fields_in(ty).into_iter().map(within).collect()
            }
            Body::Extern { ty, .. } => self.fields_in(ty),
        }
    }

    pub fn fields_in(&self, ty: &Ty) -> Vec<Named> {
        let numbered = |step: fn(usize) -> Step, types: &[Ty]| {
            types.iter().enumerate().map(|(i, ty)| (i.to_string(), vec![step(i)], ty.clone())).collect()
        };
        match ty {
            Ty::Named(id) => match &self.types[*id].shape {
                TypeShape::Alias(inner) => self.fields_in(inner),
                TypeShape::Newtype { ty, .. } => vec![("0".into(), vec![Step::Inner], ty.clone())],
                TypeShape::Struct(fields) => named(fields, Step::Field),
                TypeShape::Described { fields, .. } => named(fields, |name| Step::ForeignField(name.to_string())),
            },
            Ty::Glam(glam) if matches!(glam.form, GlamForm::ScalarVector | GlamForm::SimdVector) => {
                let field =
                    |&name: &&str| (name.into(), vec![Step::ForeignField(name.into())], Ty::Scalar(glam.scalar));
                GLAM_FIELDS[..glam.len].iter().filter(|_| glam.scalar != Scalar::Bool).map(field).collect()
            }
            Ty::Tuple(members) => numbered(Step::Position, members),
            Ty::Array(inner, len) => numbered(Step::Index, &vec![Ty::clone(inner); *len]),
            _ => Vec::new(),
        }
    }

    /// The numbers in a part of an item, if it has nothing else, and they are few and of one type that can be measured.
    pub fn numbers_in<Id>(&self, part: &Part<Id>, body: &Body) -> Option<Point> {
        let mut pending = match (&part.field, body) {
            (Some((_, ty)), _) | (None, Body::Extern { ty, .. }) => vec![(Vec::new(), ty.clone())],
            (None, Body::Newtype { ty, .. }) => vec![(vec![Step::Inner], ty.clone())],
            (None, _) => self.fields_in_body(body).into_iter().rev().map(|(_, path, ty)| (path, ty)).collect(),
        };
        let (mut scalar, mut axes) = (None, Vec::new());
        while let Some((path, ty)) = pending.pop() {
            match self.unaliased(&ty) {
                Ty::Scalar(Scalar::Bool | Scalar::Char | Scalar::U128 | Scalar::I128) => return None,
                Ty::Scalar(it) if *scalar.get_or_insert(*it) == *it && axes.len() < MOST_AXES => axes.push(path),
                _ => {
                    let fields = Some(self.fields_in(&ty)).filter(|fields| !fields.is_empty())?;
                    pending.extend(fields.into_iter().rev().map(|(_, rest, ty)| ([path.clone(), rest].concat(), ty)));
                }
            }
        }
        Some(Point { scalar: scalar?, axes })
    }

    /// The type behind any aliases.
    pub fn unaliased<'a>(&'a self, ty: &'a Ty) -> &'a Ty {
        match ty {
            Ty::Named(id) => match &self.types[*id].shape {
                TypeShape::Alias(inner) => self.unaliased(inner),
                _ => ty,
            },
            _ => ty,
        }
    }
}

fn named(fields: &[Field], step: fn(Name) -> Step) -> Vec<Named> {
    let name = |field: &Field| field.header.name.clone();
    fields.iter().map(|field| (name(field).to_string(), vec![step(name(field))], field.ty.clone())).collect()
}
