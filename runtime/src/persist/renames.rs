//! The `was` keys of a schema's items. Those of fields and variants are part of their shapes.

use crate::Kind;
use crate::world::schema::Schema;

/// A set of names that cannot meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    /// Abstract ones too.
    Archetype,
    /// Components and tags.
    Component,
    /// Events.
    Event,
    /// Partitions.
    Partition,
    /// Relations.
    Relation,
    /// Resources.
    Resource,
    /// Stages.
    Stage,
    /// Of the partition with this name.
    State(&'static str),
    /// Systems and observers.
    System,
}

/// A schema that reads files.
pub trait Renames: Schema {
    /// Each former name, followed by the present one.
    const RENAMES: &'static [(Namespace, &'static str, &'static str)] = &[];
}

pub(crate) fn present_name<S: Renames>(namespace: Namespace, name: &str) -> &str {
    let rename = S::RENAMES.iter().find(|rename| rename.0 == namespace && rename.1 == name);
    rename.map_or(name, |rename| rename.2)
}

/// The item that has or had this name.
pub(crate) fn item_named<S: Renames, K: Kind>(namespace: Namespace, name: &str) -> Option<K> {
    K::from_name(present_name::<S>(namespace, name))
}

pub(crate) fn state_named<S: Renames>(partition: S::Partition, name: &str) -> Option<u8> {
    let name = present_name::<S>(Namespace::State(partition.name()), name);
    S::INFO.states[partition.index()].iter().position(|state| *state == name).map(|state| state as u8)
}
