//! Dividing a system's tables into classes, so that those which can have a vector loop get one.

use super::obstacles::Obstacle;
use super::{Outline, Subject};
use crate::model::{InputId, List, PairOrder, SystemKind, TableSet};
use crate::plan::Tests;

/// Each is another copy of the system's function at every vector level.
const MOST_VECTOR_CLASSES: usize = 4;

/// Some tables that one loop serves.
pub struct Class {
    pub tables: TableSet,
    /// The tests of its rows, or of its sources.
    pub tests: Tests,
    pub(super) routes: List<InputId, Route>,
    /// `None` if its loop is built to vectorise.
    pub obstacle: Option<Obstacle>,
}

/// Where a loop finds an input, whatever the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// In the columns of a run.
    Sliced,
    /// In a block that is filled ahead of a vector loop.
    Fetched,
    /// In the list of targets.
    Listed,
    /// Entity by entity.
    LookedUp,
    /// The entity is dead, and its value has left its row.
    InTransit,
}

impl Outline<'_> {
    pub(super) fn classify(&self) -> Vec<Class> {
        let Some(all) = self.sides.first().map(|side| &side.query.tables) else { return Vec::new() };
        let whole = self.class(all.clone());
        if !whole.obstacle.is_some_and(Obstacle::may_be_local) {
            return vec![whole];
        }
        let mut groups = Vec::<(Tests, TableSet)>::new();
        for &table in all {
            let Class { tests, obstacle: None, .. } = self.class([table].into()) else { continue };
            let masks = if self.masks_rows() { tests } else { Tests::default() };
            match groups.iter().position(|(others, _)| *others == masks) {
                Some(group) => _ = groups[group].1.insert(table),
                None if groups.len() < MOST_VECTOR_CLASSES => groups.push((masks, [table].into())),
                None => {}
            }
        }
        let mut classes = Vec::from_iter(groups.into_iter().map(|(_, tables)| self.class(tables)));
        classes.retain(|class| class.obstacle.is_none());
        let rest = classes.iter().fold(all.clone(), |rest, class| &rest - &class.tables);
        classes.extend((classes.is_empty() || !rest.is_empty()).then(|| self.class(rest)));
        classes
    }

    /// Whether a vector loop makes the tests of its rows itself. Other pairs' tests are made while their targets are
    /// found, and a chunk's between its runs.
    pub(super) fn masks_rows(&self) -> bool {
        matches!(self.system.kind, SystemKind::Each(_)) || self.system.pairs_all()
    }

    fn class(&self, tables: TableSet) -> Class {
        let tests = Tests::new(self.model, self.sides[0].query, &tables);
        // Packs load what they need for themselves.
        let routes = self.routes(&tables, self.system.nearness().is_none());
        let mut class = Class { tables, tests, routes, obstacle: None };
        class.obstacle = self.obstacle(&class);
        if class.obstacle.is_some() {
            class.routes = self.routes(&class.tables, false);
        }
        class
    }

    fn routes(&self, tables: &TableSet, fetches: bool) -> List<InputId, Route> {
        let mut routes = List::default();
        for (id, input) in self.inputs.iter() {
            let own = input.component().filter(|_| input.side == 0);
            let is_column = |id| tables.is_subset(&self.model.components[id].required_in);
            routes.push(match self.system.kind {
                _ if own.is_some() && self.system.observes_despawns() => Route::InTransit,
                SystemKind::Observer(..) | SystemKind::Pair { order: PairOrder::TargetsFirst, .. } => Route::LookedUp,
                SystemKind::Chunk(_) => Route::Sliced,
                _ if self.is_listed(id) => Route::Listed,
                _ if own.is_some_and(|id| is_column(id) && !self.sharing.shared.contains(&id)) => Route::Sliced,
                _ if fetches && self.can_copy_ahead(id, &routes) => Route::Fetched,
                _ => Route::LookedUp,
            });
        }
        routes
    }

    /// Whether a copy of an input, made before some other calls, is what its own call would find.
    pub(super) fn can_copy_ahead(&self, id: InputId, routes: &List<InputId, Route>) -> bool {
        let (input, searches) = (&self.inputs[id], self.system.search().is_some());
        let is_at_hand = match input.subject {
            // The targets of a search have their list.
            _ if input.side == 1 && searches => false,
            Subject::Component(id) => !self.sharing.shared.contains(&id) && (input.maybe || input.side == 1),
            // In a search a source has many calls, and any could write its handle.
            Subject::Followed(handle, _) => {
                routes[handle] != Route::LookedUp && !(searches && self.inputs[handle].writes())
            }
            Subject::Payload(_) => true,
        };
        is_at_hand && input.is_small && !input.writes()
    }
}
