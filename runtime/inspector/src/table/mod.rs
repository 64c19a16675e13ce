//! The rows and columns of the table of entities.

mod columns;
mod scan;
mod search;

pub use columns::Column;
use columns::KnownColumns;
use ecsgen_runtime::inspect::{Attribute, Filter, Inspectable, Listing};
use ecsgen_runtime::{Entity, World};
use scan::Scan;
use search::Search;

use crate::moment::Moment;

/// A listing that tests more rows is not made in each frame.
const ROWS_PER_FRAME: usize = 50_000;

#[derive(Clone, PartialEq)]
pub enum SortBy<S: Inspectable> {
    Handle,
    Column(Column<S>),
}

#[derive(Clone, PartialEq)]
pub struct Sort<S: Inspectable> {
    pub by: SortBy<S>,
    pub is_descending: bool,
}

/// What the user wants to see.
#[derive(Clone, PartialEq)]
pub struct Query<S: Inspectable> {
    pub filter: Filter<S>,
    pub search: String,
    pub sort: Option<Sort<S>>,
    pub hidden: Vec<Attribute<S>>,
}

enum Rows {
    /// In table order, which costs nothing for each row.
    Listed(Listing),
    Found(Vec<Entity>),
}

pub struct Table<S: Inspectable> {
    pub query: Query<S>,
    pub columns: Vec<Column<S>>,
    /// What is wrong with the search.
    pub complaint: Option<String>,
    /// How many entities the world had when the rows were made.
    pub total: usize,
    known: KnownColumns<S>,
    rows: Rows,
    /// What the rows, or the scan that is under way, are for; and when it ended or else began.
    made: Option<(Query<S>, Moment)>,
    scan: Option<Scan<S>>,
    /// Whether the rows are still those of another query.
    is_behind: bool,
}

impl<S: Inspectable> Default for Table<S> {
    fn default() -> Self {
        Self {
            query: Query { filter: Filter::default(), search: String::new(), sort: None, hidden: Vec::new() },
            columns: Vec::new(),
            complaint: None,
            total: 0,
            known: KnownColumns::default(),
            rows: Rows::Found(Vec::new()),
            made: None,
            scan: None,
            is_behind: false,
        }
    }
}

impl<S: Inspectable> Table<S> {
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Listed(listing) => listing.len(),
            Rows::Found(entities) => entities.len(),
        }
    }

    pub fn get(&self, world: &World<S>, row: usize) -> Option<Entity> {
        match &self.rows {
            Rows::Listed(listing) => listing.get(world, row),
            Rows::Found(entities) => entities.get(row).copied(),
        }
    }

    pub fn is_scanning(&self) -> bool {
        self.scan.is_some()
    }

    /// How far the first scan for a new query has come.
    pub fn percent_done(&self) -> Option<usize> {
        self.scan.as_ref().filter(|_| self.is_behind).map(Scan::percent_done)
    }

    /// Goes from table order to ascending, to descending, and back.
    pub fn cycle_sort(&mut self, by: SortBy<S>) {
        self.query.sort = match self.query.sort.take().filter(|sort| sort.by == by) {
            None => Some(Sort { by, is_descending: false }),
            Some(sort) => (!sort.is_descending).then_some(Sort { by, is_descending: true }),
        };
    }

    pub fn refresh(&mut self, world: &World<S>, now: Moment) {
        let shown = world.attributes(self.query.filter).into_iter().filter(|it| !self.query.hidden.contains(it));
        self.columns = shown.flat_map(|attribute| self.known.of(world, attribute)).collect();
        // No heading would be left to undo the sort with.
        self.query.sort.take_if(|sort| matches!(&sort.by, SortBy::Column(column) if !self.columns.contains(column)));

        let made = self.made.as_ref().filter(|(query, _)| *query == self.query).map(|(_, made)| *made);
        self.is_behind |= made.is_none();
        let is_due = made.is_none_or(|made| match (&self.scan, &self.rows) {
            (Some(_), _) => now.has_changes_since(made),
            (None, Rows::Listed(listing)) if listing.rows_tested() <= ROWS_PER_FRAME => true,
            (None, _) => now.outdates(made),
        });
        if is_due {
            self.start(world);
            self.made = Some((self.query.clone(), now));
        }
        if let Some(mut found) = self.scan.as_mut().and_then(|scan| scan.advance(world)) {
            found.retain(|&entity| world.contains(entity));
            self.total = world.len();
            (self.rows, self.scan, self.made) = (Rows::Found(found), None, Some((self.query.clone(), now)));
        }
        self.is_behind &= self.scan.is_some();
    }

    fn start(&mut self, world: &World<S>) {
        let Query { filter, search, sort, .. } = &self.query;
        let listing = world.list_entities(*filter);
        (self.scan, self.complaint) = (None, None);
        match Search::parse(search, &self.columns) {
            Ok(_) if search.trim().is_empty() && sort.is_none() => {
                (self.rows, self.total) = (Rows::Listed(listing), world.len())
            }
            Ok(search) => {
                let entities = (0..listing.len()).filter_map(|row| listing.get(world, row)).collect();
                self.scan = Some(Scan::new(entities, search, sort.clone()));
            }
            Err(complaint) => (self.rows, self.complaint) = (Rows::Found(Vec::new()), Some(complaint)),
        }
    }
}
