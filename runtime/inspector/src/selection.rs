//! The selected entity, and those before it.

use ecsgen_runtime::Entity;
use ecsgen_runtime::inspect::Inspectable;

/// How many selections can be gone back through.
const VISITS: usize = 64;

pub struct Selection<S: Inspectable> {
    /// The selected entity is the last.
    visited: Vec<Entity>,
    /// The relation in which the next entity that is picked becomes a target of the selected one.
    pub linking: Option<S::Relation>,
    /// Whether the table or the tree has yet to scroll to the selected entity.
    pub is_new: bool,
}

impl<S: Inspectable> Default for Selection<S> {
    fn default() -> Self {
        Self { visited: Vec::new(), linking: None, is_new: false }
    }
}

impl<S: Inspectable> Selection<S> {
    pub fn entity(&self) -> Option<Entity> {
        self.visited.last().copied()
    }

    pub fn select(&mut self, entity: Entity) {
        if self.entity() != Some(entity) {
            self.visited.drain(..self.visited.len().saturating_sub(VISITS));
            self.visited.push(entity);
            (self.linking, self.is_new) = (None, true);
        }
    }

    pub fn has_previous(&self) -> bool {
        self.visited.len() > 1
    }

    pub fn go_back(&mut self) {
        self.visited.pop();
        (self.linking, self.is_new) = (None, true);
    }
}
