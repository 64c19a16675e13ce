//! The ways to change relations, one to a method.

use ecsgen_runtime::Error;

use crate::Scene;
use crate::ecs::*;

impl Scene {
    /// Adds a relation to all that a query matches: whatever is on no layer goes to the foreground.
    pub fn fill_foreground(&mut self) -> Result<(), Error> {
        self.world.link_matches::<Unlayered>(OnLayer, self.foreground)
    }

    /// Retargets all that a query matches: whatever is hidden goes backstage.
    pub fn move_hidden_backstage(&mut self) -> Result<(), Error> {
        self.world.retarget_matches::<HiddenNodes, OnLayer>(self.backstage)
    }

    /// Adds or retargets one pair: the node, with all below it, gets this parent.
    pub fn reparent(&mut self, node: Id<Node>, parent: Id<Node>) -> Result<(), Error> {
        match self.world.target::<ChildOf>(node) {
            Some(_) => self.world.retarget::<ChildOf>(node, parent),
            None => self.world.link(node, ChildOf, parent),
        }
    }

    /// Exchanges one relation for another: the node becomes a root that only likes its former parent.
    pub fn set_free(&mut self, node: Id<Node>) -> Result<(), Error> {
        if let Some(parent) = self.world.target::<ChildOf>(node) {
            self.world.unlink::<ChildOf>(node, parent)?;
            self.world.link(node, Likes { strength: 1.0 }, parent)?;
        }
        Ok(())
    }

    /// The same exchange for all that a query matches.
    pub fn free_the_afflicted(&mut self) -> Result<(), Error> {
        let afflicted: Vec<_> = self.world.query::<Afflicted>().entities().collect();
        afflicted.into_iter().try_for_each(|node| self.set_free(node))
    }

    /// Gives the orphans of dead layers a living one.
    pub fn adopt_orphans(&mut self, layer: Id<Category>) -> Result<(), Error> {
        let orphans: Vec<_> = self.world.relation::<OnLayer>().orphans().collect();
        self.world.retarget_batch::<OnLayer>(orphans, layer)
    }
}
