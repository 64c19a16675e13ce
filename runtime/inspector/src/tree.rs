//! Which relation the Tree page shows, and its rows.

use std::collections::HashSet;

use ecsgen_runtime::inspect::{Inspectable, TreeRow};
use ecsgen_runtime::{Entity, Kind, World};

use crate::moment::Moment;

/// The tree of a world with more entities is not made in each frame.
const ENTITIES_PER_FRAME: usize = 5_000;

pub struct Tree<S: Inspectable> {
    /// `None` if the schema has no relation.
    pub relation: Option<S::Relation>,
    pub rows: Vec<TreeRow>,
    starts_open: bool,
    toggled: HashSet<Entity>,
    made: Option<Moment>,
}

impl<S: Inspectable> Tree<S> {
    pub fn of(relation: Option<S::Relation>, starts_open: bool) -> Self {
        Self { relation, rows: Vec::new(), starts_open, toggled: HashSet::new(), made: None }
    }

    pub fn of_first_relation() -> Self {
        Self::of(S::Relation::ALL.first().copied(), true)
    }

    pub fn is_open(&self, entity: Entity) -> bool {
        self.starts_open != self.toggled.contains(&entity)
    }

    pub fn toggle(&mut self, entity: Entity) {
        if !self.toggled.remove(&entity) {
            self.toggled.insert(entity);
        }
        self.made = None;
    }

    pub fn refresh(&mut self, world: &World<S>, now: Moment) {
        let is_due = world.len() <= ENTITIES_PER_FRAME || self.made.is_none_or(|made| now.outdates(made));
        if let Some(relation) = self.relation.filter(|_| is_due) {
            (self.rows, self.made) = (world.tree_rows(relation, |entity| self.is_open(entity)), Some(now));
        }
    }
}
