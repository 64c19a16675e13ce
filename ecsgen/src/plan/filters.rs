//! The part of a query that its choice of tables does not decide.

use crate::model::{Coverage, Filter, Model, Query, TableSet};

/// What must be tested row by row.
#[derive(Clone, Default, PartialEq)]
pub struct Tests {
    pub with: Vec<Filter>,
    pub without: Vec<Filter>,
    /// Empty if every row passes one of the query's `any`.
    pub any: Vec<Filter>,
}

impl Tests {
    /// In some of the query's tables.
    pub fn new(model: &Model, query: &Query, tables: &TableSet) -> Self {
        let everywhere = |filter, coverage| tables.iter().all(|&table| model.coverage(filter, table) == coverage);
        let terms = query.terms.iter().filter(|term| !term.maybe).map(|term| Filter::Component(term.component));
        let mut with = Vec::new();
        for filter in terms.chain(query.with.iter().copied()) {
            if !everywhere(filter, Coverage::All) && !with.contains(&filter) {
                with.push(filter);
            }
        }
        let possible =
            |filters: &[Filter]| filters.iter().copied().filter(|&f| !everywhere(f, Coverage::None)).collect();
        let is_decided = |&table| query.any.iter().any(|&filter| model.coverage(filter, table) == Coverage::All);
        let any = if tables.iter().all(is_decided) { Vec::new() } else { possible(&query.any) };
        Self { with, without: possible(&query.without), any }
    }

    pub fn is_empty(&self) -> bool {
        self.filters().next().is_none()
    }

    pub fn filters(&self) -> impl Iterator<Item = Filter> {
        self.with.iter().chain(&self.without).chain(&self.any).copied()
    }

    /// Whether every test reads a state column that all the tables have, so that it can be a vector mask.
    pub fn are_flags(&self, model: &Model, tables: &TableSet) -> bool {
        let is_column = |filter| tables.iter().all(|&table| model.coverage(filter, table) == Coverage::Some);
        self.filters().all(|filter| matches!(filter, Filter::State(..)) && is_column(filter))
    }
}
