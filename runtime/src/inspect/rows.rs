//! Counting what a system is about to visit. It is done apart from the loops, so that they are the same with a profiler.

use super::Inspectable;
use crate::structure::{Location, Structure, TableSet};
use crate::{Kind, World};

/// What a system is called for.
pub enum Visits<S: Inspectable> {
    /// Nothing: it is called once.
    Once,
    /// The world, after a flush.
    World,
    /// The entity that an observer is told of.
    Observed,
    /// Entities, or the pairs that leave them.
    Rows(VisitedRows<S>),
}

/// The entities that a system is called for.
pub struct VisitedRows<S: Inspectable> {
    /// Their tables.
    pub tables: &'static TableSet,
    /// Where in those tables the loop looks.
    pub source: RowSource<S>,
    /// What is left to test row by row.
    pub passes: Option<fn(&Structure, Location) -> bool>,
    /// The relation of a pair system.
    pub relation: Option<S::Relation>,
}

impl<S: Inspectable> VisitedRows<S> {
    /// Every row of these tables.
    pub const fn of(tables: &'static TableSet) -> Self {
        Self { tables, source: RowSource::All, passes: None, relation: None }
    }
}

/// The rows that a loop looks at.
pub enum RowSource<S: Inspectable> {
    /// Every one.
    All,
    /// Those that have changed.
    Changed,
    /// Those that have whichever of these components is the rarest.
    RarestOf(&'static [S::Component]),
}

impl<S: Inspectable> World<S> {
    /// How many entities, or pairs of a relation, the system has selected for the run that is starting.
    pub(super) fn rows_of(&self, system: S::System) -> usize {
        let (catalog, structure, state) = (self.catalog(), &self.structure, &self.systems[system.index()]);
        let (tables, source, passes, relation) = match &S::SYSTEMS[system.index()].1 {
            Visits::Once | Visits::World => return 0,
            Visits::Observed => return 1,
            Visits::Rows(VisitedRows { tables, source, passes, relation }) => (*tables, source, passes, relation),
        };
        if S::INFO.system(system).pairs.as_ref().is_some_and(|pairs| pairs.are_picked()) {
            return state.changed_pairs.0.count();
        }
        let calls = |at: Location| match relation.map(|relation| structure.graph(relation.index())) {
            _ if passes.is_some_and(|passes| !passes(structure, at)) => 0,
            Some(graph) => graph.leaving(at.index).filter(|&key| graph.target(key).is_some()).count(),
            None => 1,
        };
        let whole = |table| match (passes, relation) {
            (None, None) => structure.rows(table).len(),
            _ => structure.table(table).locations().map(calls).sum(),
        };
        match source {
            RowSource::All => tables.iter().map(whole).sum(),
            RowSource::Changed => {
                let rows = |table| state.selection.rows(table).map(move |row| structure.table(table).at(row));
                tables.iter().flat_map(rows).map(calls).sum()
            }
            RowSource::RarestOf(components) => {
                let holders = |component: &&S::Component| structure.optional(component.index()).entities();
                let Some(rarest) = components.iter().min_by_key(|it| holders(it).len()) else { return 0 };
                let required = tables.iter().filter(|&table| catalog.required_in[rarest.index()].contains(table));
                let optional = holders(&rarest).iter().map(|&index| structure.at(index));
                required.map(whole).chain(optional.filter(|at| tables.contains(at.table)).map(calls)).sum()
            }
        }
    }
}
