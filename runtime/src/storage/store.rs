//! All the values of one component, and how to find one.
//!
//! ```text
//!                   table 0    table 1    table 2    optional
//! Store<Position>   column     column     (empty)    column
//! Store<Speed>      (empty)    column
//! ```
//!
//! Memory goes by component rather than by table, so a system borrows what it names as ordinary fields of a struct, and
//! a look-up by handle is an index and not a `match`.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::past::Past;
use super::{Column, Columns, Mark, Marks, Watch};
use crate::Entity;
use crate::structure::{Location, Run, Structure, TableId, TableSet};
use crate::timer::Timing;

/// What the storage of schema `S` knows of a component.
pub trait Stored<S>: Sized + 'static {
    /// What reading it gives. A module can require this of a world, as it could not one of the column's.
    type Ref<'a>: Borrow<Self> + Copy;
    /// How one table keeps it.
    type Column: for<'a> Column<Item = Self, Ref<'a> = Self::Ref<'a>>;
    /// Where its store keeps those.
    type Columns: Columns<Self::Column>;

    /// Its position among the components.
    const INDEX: usize;
    /// The tables that have a column of it.
    const REQUIRED_IN: &'static TableSet = &TableSet::new(&[]);
    /// The tables whose entities may have it.
    const OPTIONAL_IN: &'static TableSet = &TableSet::new(&[]);
    /// The tables whose entities have it exactly in some states. With a flag partition, they are among `OPTIONAL_IN`.
    const BY_STATE: &'static TableSet = &TableSet::new(&[]);
    /// What each system that watches it looks for, and then an entry for each index of it.
    const WATCHERS: &'static [Watch] = &[];
    /// Whether its values at the ends of the last two steps are kept.
    const INTERPOLATED: bool = false;
    /// For a component with `timer = true`.
    const TIMER: Option<Timing<Self>> = None;
    /// False if systems may run on other threads, and it is not `Send`.
    const MAY_QUEUE: bool = true;

    /// Generated only for plain data that is watched or interpolated.
    fn is_same(&self, _other: &Self) -> bool {
        false
    }
}

/// What reading a component gives: a copy if it is plain data, and a reference otherwise.
pub type Ref<'a, S, C> = <C as Stored<S>>::Ref<'a>;

/// Whether two values of a watched component are the same, as a checksum sees them.
#[inline(always)]
pub fn is_same<S, C: Stored<S>>(a: &C, b: &C) -> bool {
    a.is_same(b)
}

/// Where one value is, and whose.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub column: usize,
    pub row: usize,
    pub index: u32,
}

impl From<Location> for Place {
    #[inline(always)]
    fn from(at: Location) -> Self {
        Self { column: at.table.0 as usize, row: at.row as usize, index: at.index }
    }
}

/// All the values of one component, and which have changed.
pub struct Store<S, C: Stored<S>> {
    /// By table, up to the last that requires it; then, if it is optional anywhere, the column for that.
    pub(crate) columns: C::Columns,
    /// By column, if it is interpolated.
    pub(super) past: Box<[Past<C::Column>]>,
    pub(crate) marks: Marks,
    /// While slices are lent out: the plain values as they were, or whether other data has been written.
    pub(super) before_edit: (Vec<C>, bool),
    /// Values that are in no row: a dead entity's while observers see it, or those that come and go with a change.
    pub in_transit: Vec<C>,
    /// Empty stores, to lend columns out in.
    pub(super) parts: Vec<Self>,
}

impl<S, C: Stored<S>> Default for Store<S, C> {
    fn default() -> Self {
        let count = Self::OPTIONAL_COLUMN + usize::from(Self::OPTIONAL);
        Self {
            columns: Columns::new(count),
            past: if C::INTERPOLATED { (0..count).map(|_| Past::default()).collect() } else { Box::default() },
            marks: Marks::new(C::WATCHERS, Self::OPTIONAL_COLUMN),
            before_edit: (Vec::new(), false),
            in_transit: Vec::new(),
            parts: Vec::new(),
        }
    }
}

impl<S, C: Stored<S>> Store<S, C> {
    pub(crate) const OPTIONAL_COLUMN: usize = C::REQUIRED_IN.end();
    pub(crate) const OPTIONAL: bool = !C::OPTIONAL_IN.is_empty();
    const ONLY_TABLE: Option<TableId> = if Self::OPTIONAL { None } else { C::REQUIRED_IN.only() };
    pub(super) const WATCHED: bool = !C::WATCHERS.is_empty();
    pub(super) const INDEXED: bool = matches!(C::WATCHERS.last(), Some(Watch::Index));

    /// Where an entity is, if it is alive. It may also be `None` if the entity lacks the component.
    #[inline(always)]
    pub(crate) fn locate(structure: &Structure, entity: Entity) -> Option<Location> {
        let Some(table) = Self::ONLY_TABLE else { return structure.locate(entity) };
        Some(Location { table, row: structure.row_in(table, entity)?, index: entity.index })
    }

    /// Where the entity's value would be. The column may not exist, or may never have had that row.
    #[inline(always)]
    pub(crate) fn place(structure: &Structure, at: Location) -> Option<Place> {
        let (row, index) = (at.row as usize, at.index);
        if let Some(TableId(only)) = Self::ONLY_TABLE {
            return if at.table.0 == only { Some(Place { column: only as usize, row, index }) } else { None };
        }
        if !Self::OPTIONAL || C::REQUIRED_IN.contains(at.table) {
            return Some(Place { column: at.table.0 as usize, row, index });
        }
        Some(Self::optional_place(structure.optional(C::INDEX).row(index)?, index))
    }

    #[inline(always)]
    pub(crate) fn optional_place(row: usize, index: u32) -> Place {
        Place { column: Self::OPTIONAL_COLUMN, row, index }
    }

    /// Each column in use, with the index of each row's entity.
    pub(crate) fn extents(structure: &Structure) -> impl Iterator<Item = (usize, &[u32])> {
        let optional = Self::OPTIONAL.then(|| (Self::OPTIONAL_COLUMN, structure.optional(C::INDEX).entities()));
        C::REQUIRED_IN.iter().map(|table| (table.index(), structure.rows(table))).chain(optional)
    }

    /// The entity's value, if it has one.
    #[inline(always)]
    pub fn get(&self, structure: &Structure, at: Location) -> Option<Ref<'_, S, C>> {
        let Place { column, row, .. } = Self::place(structure, at)?;
        if column < self.columns.len() { self.columns[column].get(row) } else { None }
    }

    /// The column and the first row of a run's values. They are in its table or, as the data of a flag's state, the
    /// run is one of [`Run::stretches`].
    #[inline(always)]
    pub(super) fn start_of(run: Run<'_>) -> (usize, usize) {
        if const { C::BY_STATE.overlaps(C::OPTIONAL_IN) }
            && let Some(Place { column, row, .. }) = Self::place(run.structure, run.at(0))
        {
            return (column, row);
        }
        (run.table.index(), run.start)
    }

    /// The values of a run, whose entities have the component.
    #[inline(always)]
    pub fn slices(&self, run: Run<'_>) -> <C::Column as Column>::Slices<'_> {
        let (column, start) = Self::start_of(run);
        self.columns[column].slices(start, run.indices.len())
    }

    #[inline(always)]
    pub(crate) fn mark_of(place: Place) -> Mark {
        let is_optional = Self::OPTIONAL && place.column == Self::OPTIONAL_COLUMN;
        if is_optional { Mark::Key(place.index) } else { Mark::Row(TableId(place.column as u16), place.row) }
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, event: Watch, place: Place) {
        self.marks.mark(C::WATCHERS, event, Self::mark_of(place));
    }
}
