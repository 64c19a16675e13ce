//! What makes the two ends of a `near` pair neighbours.

use std::fmt::{self, Display, Formatter};

use super::{ComponentId, IndexKind, NamedQuery, Part, Point, ResourceId, Step};

#[derive(Debug)]
pub struct Nearness {
    /// A part of a component that is a term at both ends, and not `maybe`.
    pub by: Part<ComponentId>,
    pub point: Point,
    pub within: Radius,
    pub wrap: Option<Wrap>,
}

#[derive(Debug)]
pub enum Radius {
    /// Finite, and not negative.
    Fixed(f64),
    Resource(Number<ResourceId>),
    /// The sum of the source's and the target's, of which there is at least one. Each is of a term that is not `maybe`.
    Own([Option<Number<ComponentId>>; 2]),
}

/// A part of an item that is one number.
#[derive(Debug)]
pub struct Number<Id> {
    pub part: Part<Id>,
    /// The way from the item to the number.
    pub path: Vec<Step>,
}

/// The size of a world whose edges meet, with a number for each axis of the point.
#[derive(Debug)]
pub enum Wrap {
    /// The point's type can hold each, and none is negative.
    Fixed(Vec<f64>),
    /// If the point is of integers, so is this, and of the same type.
    Resource(Part<ResourceId>, Point),
}

impl Wrap {
    pub fn resource(&self) -> Option<ResourceId> {
        if let Self::Resource(part, _) = self { Some(part.item) } else { None }
    }
}

impl NamedQuery {
    /// If its `near` wraps: the size, and the kind of point.
    pub fn wrap(&self) -> Option<(&Wrap, &Point)> {
        self.indexes.iter().find_map(|index| match &index.kind {
            IndexKind::Near { point, wrap, .. } => Some((wrap.as_ref()?, point)),
            _ => None,
        })
    }
}

impl Nearness {
    /// Those that the search reads when the system starts.
    pub fn resources(&self) -> impl Iterator<Item = ResourceId> + use<> {
        let radius = if let Radius::Resource(number) = &self.within { Some(number.part.item) } else { None };
        radius.into_iter().chain(self.wrap.as_ref().and_then(Wrap::resource))
    }
}

impl Display for Radius {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(length) => write!(f, "{length}"),
            Self::Resource(number) => f.write_str(&number.part.text),
            Self::Own(ends) => {
                let ends = ends.iter().zip(["source", "target"]);
                let terms = ends.filter_map(|(it, end)| Some(format!("the {end}'s {}", it.as_ref()?.part.text)));
                f.write_str(&Vec::from_iter(terms).join(" plus "))
            }
        }
    }
}

impl Display for Wrap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(sizes) => f.write_str(&Vec::from_iter(sizes.iter().map(f64::to_string)).join(" by ")),
            Self::Resource(part, _) => f.write_str(&part.text),
        }
    }
}
