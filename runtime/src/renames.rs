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
    /// The states of the partition with this name.
    State(&'static str),
    /// Systems and observers.
    System,
}

/// A schema that reads files.
pub trait Renames: Schema {
    /// Each former name, followed by the present one.
    const RENAMES: &'static [(Namespace, &'static str, &'static str)] = &[];
    /// The values that have moved between components, or between resources. Those with longer paths come first.
    const FORMER_PLACES: &'static [FormerPlace] = &[];
    /// What its modules declare.
    const MODULE_ITEMS: &'static [ModuleItem] = &[];
}

/// Where older saves have the value of a component or resource, or of one of its fields: `was = ["Cooldown.period"]`.
pub struct FormerPlace {
    /// That of components, or of resources.
    pub namespace: Namespace,
    /// The item that has the value now.
    pub item: &'static str,
    /// The name of its field there, and then that field's former names. Empty if the value is all of the item.
    pub field: &'static [&'static str],
    /// The item that had it, by its present name if it has one.
    pub source: &'static str,
    /// The fields that led to it. Empty if it was all of that item.
    pub path: &'static [&'static str],
    /// Whether the source is a struct now, so that a saved struct is its own and no whole value to move.
    pub keeps_structs: bool,
}

/// An item or a system of a module's. Its name in a world can change while the module does not.
pub struct ModuleItem {
    /// Its name in this world.
    pub name: &'static str,
    /// Systems have their names to themselves.
    pub is_system: bool,
    /// The module's crate.
    pub module: &'static str,
    /// Its name in the module, and then its former ones there.
    pub declared: &'static [&'static str],
    /// Its name in a world where something else has the module's name for it.
    pub qualified: &'static str,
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

/// Whether a log that was saved under one name is the log that now has the other.
pub(crate) fn is_log<S: Renames>(saved: &str, name: &str) -> bool {
    let namespaces = [Namespace::Archetype, Namespace::Component, Namespace::Event, Namespace::Relation];
    namespaces.into_iter().any(|namespace| present_name::<S>(namespace, saved) == name)
}
