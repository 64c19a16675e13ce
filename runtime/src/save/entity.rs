//! A saved entity, as a hook sees it.

use alloc::string::String;
use alloc::vec::Vec;

use super::moves::Held;
use crate::Entity;
use crate::codec::Value;

/// One entity of a save, for [`LoadOptions::convert_entities`](crate::LoadOptions::convert_entities).
///
/// Its components have their saved values, less those that `was` has moved. They go by their present names, and those
/// that are gone by their saved ones.
#[derive(Debug)]
pub struct SavedEntity<'a> {
    pub(super) handle: Entity,
    pub(super) archetype: &'static str,
    /// Each with its partition.
    pub(super) states: Vec<(&'static str, &'static str)>,
    pub(super) components: Vec<Held<'a>>,
}

impl SavedEntity<'_> {
    /// Its handle.
    pub fn handle(&self) -> Entity {
        self.handle
    }

    /// The present name of its archetype.
    pub fn archetype(&self) -> &'static str {
        self.archetype
    }

    /// The present name of its state in a partition.
    pub fn state(&self, partition: &str) -> Option<&'static str> {
        self.states.iter().find(|(own, _)| *own == partition).map(|(_, state)| *state)
    }

    /// The names of its components and tags.
    pub fn components(&self) -> impl Iterator<Item = &str> {
        self.components.iter().map(|held| &*held.name)
    }

    /// A component's value. That of a tag is a struct without fields.
    pub fn get(&self, component: &str) -> Option<&Value> {
        self.position(component).map(|position| &self.components[position].value)
    }

    /// A component's value, to edit. If the component is gone and all its fields are removed, nothing counts as dropped.
    pub fn get_mut(&mut self, component: &str) -> Option<&mut Value> {
        let held = self.components.iter_mut().find(|held| held.name == component)?;
        (held.is_opened, held.is_edited) = (true, true);
        Some(&mut held.value)
    }

    /// Takes a component out, which does not count as dropping it. A required one then takes its default.
    pub fn remove(&mut self, component: &str) -> Option<Value> {
        self.position(component).map(|position| self.components.remove(position).value)
    }

    /// Adds or replaces a component. Fields that the value lacks take their defaults.
    pub fn set(&mut self, component: &str, value: impl Into<Value>) {
        self.remove(component);
        self.components.push(Held { is_edited: true, ..Held::new(String::from(component), value.into(), None) });
    }

    /// How an error names it.
    pub(super) fn title(&self) -> String {
        alloc::format!("{} {}", self.archetype, self.handle)
    }

    fn position(&self, component: &str) -> Option<usize> {
        self.components.iter().position(|held| held.name == component)
    }
}
