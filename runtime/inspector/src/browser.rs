//! Which entities are listed, and which is selected.

use ecsgen_runtime::Entity;
use ecsgen_runtime::inspect::{Filter, Inspectable, Listing};

/// How many selections can be gone back through.
const VISITS: usize = 64;

pub struct Browser<S: Inspectable> {
    pub filter: Filter<S>,
    pub listing: Listing,
    /// The filter and the time of the listing.
    pub listed: Option<(Filter<S>, f64)>,
    /// The selected entity is the last.
    pub visited: Vec<Entity>,
}

impl<S: Inspectable> Default for Browser<S> {
    fn default() -> Self {
        Self { filter: Filter::default(), listing: Listing::default(), listed: None, visited: Vec::new() }
    }
}

impl<S: Inspectable> Browser<S> {
    pub fn selected(&self) -> Option<Entity> {
        self.visited.last().copied()
    }

    pub fn select(&mut self, entity: Entity) {
        if self.selected() != Some(entity) {
            self.visited.drain(..self.visited.len().saturating_sub(VISITS));
            self.visited.push(entity);
        }
    }
}
