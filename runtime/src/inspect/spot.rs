//! The address of a value in a world.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Inspectable, Key};
use crate::{Entity, Kind};

/// One whole value of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item<S: Inspectable> {
    /// An entity's archetype, which is absent unless it is alive.
    Archetype(Entity),
    /// Its state in a partition.
    State(Entity, S::Partition),
    /// One of its components or tags.
    Component(Entity, S::Component),
    /// The entities that it is linked to, or for an orphan the dead one.
    Targets(Entity, S::Relation),
    /// The payload of its pair with one of those.
    Payload(Entity, S::Relation, Entity),
    /// The entities that are linked to it.
    Sources(Entity, S::Relation),
    /// Its row in its table, which decides when systems visit it.
    Row(Entity),
    /// The resource with this name in the schema, or the `local` state that is named `system.Type`.
    Resource(&'static str),
    /// The step, the seed, and how many streams of random numbers have been given out.
    Clock,
    /// The handles that the next spawns get.
    FreeHandles,
}

impl<S: Inspectable> Item<S> {
    /// The entity that it belongs to.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Archetype(entity)
            | Self::State(entity, _)
            | Self::Component(entity, _)
            | Self::Targets(entity, _)
            | Self::Payload(entity, ..)
            | Self::Sources(entity, _)
            | Self::Row(entity) => Some(entity),
            Self::Resource(_) | Self::Clock | Self::FreeHandles => None,
        }
    }

    /// Its name, without its entity.
    pub fn label(self) -> String {
        match self {
            Self::Archetype(_) => "(archetype)".into(),
            Self::State(_, partition) => partition.name().into(),
            Self::Component(_, component) => component.name().into(),
            Self::Targets(_, relation) => format!("{} targets", relation.name()),
            Self::Payload(_, relation, target) => format!("{} to {target}", relation.name()),
            Self::Sources(_, relation) => format!("{} sources", relation.name()),
            Self::Row(_) => "(row)".into(),
            Self::Resource(name) => name.into(),
            Self::Clock => "(clock)".into(),
            Self::FreeHandles => "(handles)".into(),
        }
    }
}

/// An [`Item`], or a part of one. It prints as `3v1 Health.current`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot<S: Inspectable> {
    /// The whole value.
    pub item: Item<S>,
    /// The way from there to the part.
    pub path: Vec<Key>,
}

impl<S: Inspectable> Spot<S> {
    /// A component of an entity.
    pub fn component(entity: impl Into<Entity>, component: S::Component) -> Self {
        Item::Component(entity.into(), component).into()
    }

    /// The resource with this name in the schema.
    pub fn resource(name: &'static str) -> Self {
        Item::Resource(name).into()
    }

    /// Its name without its entity, as in `Health.current`.
    pub fn label(&self) -> String {
        self.path.iter().fold(self.item.label(), |label, key| match key {
            Key::Field(name) => format!("{label}.{name}"),
            Key::Index(index) => format!("{label}[{index}]"),
        })
    }

    /// A field of this.
    #[must_use]
    pub fn field(mut self, name: &'static str) -> Self {
        self.path.push(Key::Field(name));
        self
    }

    /// An item of this list.
    #[must_use]
    pub fn index(mut self, index: usize) -> Self {
        self.path.push(Key::Index(index));
        self
    }
}

impl<S: Inspectable> From<Item<S>> for Spot<S> {
    fn from(item: Item<S>) -> Self {
        Self { item, path: Vec::new() }
    }
}

impl<S: Inspectable> fmt::Display for Spot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.item.entity() {
            write!(f, "{entity} ")?;
        }
        f.write_str(&self.label())
    }
}
