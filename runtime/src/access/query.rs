//! Named queries.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::structure::{Graph, Items, Location, Structure, TableId, TableIds, TableSet};
use crate::world::schema::{Relation, Schema, StateIn};
use crate::{Entity, Handle};

/// A world without edges.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flat;

/// The marker type of a `[queries]` entry.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a named query")]
pub trait NamedQuery: Sized + 'static {
    /// The schema that declares it.
    type Schema: Schema;
    /// The handle of a match: an `Id` if `with` names an archetype.
    type Handle: Handle;
    /// One match, with a field for each component that the query names.
    type Row<'a>;

    #[doc(hidden)]
    type Views<'a>;
    /// How the places join up that its `near` searches.
    #[doc(hidden)]
    type Topology: Copy + Default;
    #[doc(hidden)]
    const TABLES: &'static TableSet;
    /// Whether every row of those tables matches.
    #[doc(hidden)]
    const WHOLE_TABLES: bool = true;

    #[doc(hidden)]
    #[inline(always)]
    fn matches(_structure: &Structure, _at: Location) -> bool {
        true
    }

    #[doc(hidden)]
    #[inline(always)]
    fn topology(_resources: &<Self::Schema as Schema>::Resources) -> Self::Topology {
        Self::Topology::default()
    }

    #[doc(hidden)]
    fn views_mut<'a>(stores: &'a mut <Self::Schema as Schema>::Stores, structure: &'a Structure) -> Self::Views<'a>;
    #[doc(hidden)]
    fn reborrow<'a>(views: &'a mut Self::Views<'_>) -> Self::Views<'a>;
    #[doc(hidden)]
    fn prefetch(views: &Self::Views<'_>, at: Location);
    #[doc(hidden)]
    fn row<'a>(views: &mut Self::Views<'a>, at: Location, entity: Entity) -> Option<Self::Row<'a>>;
}

/// A named query that writes nothing.
#[diagnostic::on_unimplemented(message = "the query `{Self}` writes components, so use `query_mut`")]
pub trait ReadOnly: NamedQuery {
    #[doc(hidden)]
    fn views<'a>(stores: &'a <Self::Schema as Schema>::Stores, structure: &'a Structure) -> Self::Views<'a>;
    #[doc(hidden)]
    fn copy<'a>(views: &Self::Views<'a>) -> Self::Views<'a>;
}

/// Which entities a query has, apart from their values.
pub(crate) struct Matches<'a, Q> {
    pub structure: &'a Structure,
    /// The running system's own entities.
    left_out: [Option<Location>; 2],
    query: PhantomData<fn() -> Q>,
}

impl<Q> Clone for Matches<'_, Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Copy for Matches<'_, Q> {}

impl<'a, Q: NamedQuery> Matches<'a, Q> {
    /// For a location in one of the query's tables.
    #[inline(always)]
    fn accepts(self, at: Location) -> bool {
        // A loop knows its row, and would have to load its index.
        let is_own = |own: Location| own.row == at.row && own.table == at.table;
        let is_other = |left_out: Option<Location>| !matches!(left_out, Some(own) if is_own(own));
        is_other(self.left_out[0]) && is_other(self.left_out[1]) && Q::matches(self.structure, at)
    }

    #[inline(always)]
    fn locate(self, entity: Entity) -> Option<Location> {
        self.matching(self.structure.locate(entity)?)
    }

    /// For an entity that is alive.
    #[inline(always)]
    pub fn at(self, index: u32) -> Option<Location> {
        self.matching(self.structure.at(index))
    }

    #[inline(always)]
    pub fn matching(self, at: Location) -> Option<Location> {
        if Q::TABLES.contains(at.table) && self.accepts(at) { Some(at) } else { None }
    }

    #[inline(always)]
    fn scan(self) -> impl Iterator<Item = Location> + 'a {
        self.structure.scan(Q::TABLES).filter(move |&at| self.accepts(at))
    }

    #[inline]
    fn len(self) -> usize {
        if !Q::WHOLE_TABLES {
            return self.scan().count();
        }
        self.structure.count(Q::TABLES)
            - self.left_out.iter().flatten().filter(|at| Q::TABLES.contains(at.table)).count()
    }

    /// `usize::MAX` stands for none.
    #[inline(always)]
    fn rows_left_out(self, table: TableId) -> [usize; 2] {
        let row = |at: Option<Location>| at.filter(|at| at.table == table).map_or(usize::MAX, |at| at.row as usize);
        [row(self.left_out[0]), row(self.left_out[1])]
    }

    #[inline]
    fn nth(self, mut position: usize) -> Option<Location> {
        if !Q::WHOLE_TABLES {
            return self.scan().nth(position);
        }
        for table in Q::TABLES.iter() {
            let rows = self.structure.rows(table);
            let [a, b] = self.rows_left_out(table);
            let len = rows.len() - usize::from(a != usize::MAX) - usize::from(b != usize::MAX);
            if position < len {
                let row = [a.min(b), a.max(b)].iter().fold(position, |row, &skipped| row + usize::from(skipped <= row));
                return Some(Location { table, row: row as u32, index: rows[row] });
            }
            position -= len;
        }
        None
    }

    #[inline(always)]
    pub fn row<'v>(self, views: &mut Q::Views<'v>, at: Location) -> Option<Q::Row<'v>> {
        Q::row(views, at, self.structure.entity(at.index))
    }
}

/// The methods that need no values.
macro_rules! membership {
    () => {
        #[doc(hidden)]
        #[inline(always)]
        pub fn wrapping(self, topology: Q::Topology) -> Self {
            Self { topology, ..self }
        }

        /// How many entities match. It is O(1) if the query selects whole tables, and a scan otherwise.
        #[inline]
        pub fn len(&self) -> usize {
            self.matches.len()
        }

        /// Whether none does.
        #[inline]
        pub fn is_empty(&self) -> bool {
            self.matches.nth(0).is_none()
        }

        /// Whether this entity does.
        #[inline]
        pub fn contains(&self, entity: impl Into<Entity>) -> bool {
            self.matches.locate(entity.into()).is_some()
        }

        /// The state of a match in partition `P`, if it has the partition.
        #[inline]
        pub fn state<P: StateIn<Q::Schema>>(&self, entity: impl Into<Entity>) -> Option<P> {
            self.matches.structure.state_of::<Q::Schema, P>(self.matches.locate(entity.into())?.index)
        }

        /// The handle of each match, in table order. The iterator does not borrow the query.
        #[inline]
        pub fn entities(&self) -> impl Iterator<Item = Q::Handle> + use<'a, Q> {
            let matches = self.matches;
            matches.scan().map(move |at| Handle::assume(matches.structure.entity(at.index)))
        }

        /// The matches that relation `R` links to `target`, in link order. The iterator does not borrow the query.
        #[inline]
        pub fn linked_to<R: Relation<Q::Schema>>(&self, target: impl Into<Entity>) -> LinkedTo<'a, Q> {
            let structure = self.matches.structure;
            let (graph, keys) =
                (structure.graph_of::<Q::Schema, R>(), structure.arriving::<Q::Schema, R>(target.into()));
            LinkedTo { matches: self.matches, graph, keys, others: Vec::new() }
        }
    };
}

/// The matches of a named query that only reads.
pub struct Query<'a, Q: ReadOnly> {
    pub(crate) matches: Matches<'a, Q>,
    pub(crate) views: Q::Views<'a>,
    #[allow(dead_code, reason = "only `near` reads it")]
    pub(crate) topology: Q::Topology,
}

impl<'a, Q: ReadOnly> Query<'a, Q> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(structure: &'a Structure, left_out: [Option<Location>; 2], views: Q::Views<'a>) -> Self {
        Self { matches: Matches { structure, left_out, query: PhantomData }, views, topology: Default::default() }
    }

    membership!();

    /// Each match, in table order.
    #[inline(always)]
    pub fn iter(&self) -> Rows<'a, Q> {
        Rows::new(self.matches, Q::copy(&self.views))
    }

    /// This entity, if it is alive and matches.
    #[inline(always)]
    pub fn get(&self, entity: impl Into<Entity>) -> Option<Q::Row<'a>> {
        let entity = entity.into();
        Q::row(&mut Q::copy(&self.views), self.matches.locate(entity)?, entity)
    }

    /// The match at this position of [`iter`](Self::iter). It is O(1) if the query selects whole tables.
    #[inline]
    pub fn nth(&self, position: usize) -> Option<Q::Row<'a>> {
        self.matches.row(&mut Q::copy(&self.views), self.matches.nth(position)?)
    }
}

/// The matches of a named query that writes.
pub struct QueryMut<'a, Q: NamedQuery> {
    pub(crate) matches: Matches<'a, Q>,
    pub(crate) views: Q::Views<'a>,
    #[allow(dead_code, reason = "only `near` reads it")]
    pub(crate) topology: Q::Topology,
}

impl<'a, Q: NamedQuery> QueryMut<'a, Q> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(structure: &'a Structure, left_out: [Option<Location>; 2], views: Q::Views<'a>) -> Self {
        Self { matches: Matches { structure, left_out, query: PhantomData }, views, topology: Default::default() }
    }

    membership!();

    /// Each match, in table order.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> Rows<'_, Q> {
        Rows::new(self.matches, Q::reborrow(&mut self.views))
    }

    /// This entity, if it is alive and matches.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: impl Into<Entity>) -> Option<Q::Row<'_>> {
        let entity = entity.into();
        Q::row(&mut Q::reborrow(&mut self.views), self.matches.locate(entity)?, entity)
    }

    /// The match at this position of [`iter_mut`](Self::iter_mut). It is O(1) if the query selects whole tables.
    #[inline]
    pub fn nth_mut(&mut self, position: usize) -> Option<Q::Row<'_>> {
        self.matches.row(&mut Q::reborrow(&mut self.views), self.matches.nth(position)?)
    }
}

/// An iterator over the matches of a named query.
pub struct Rows<'a, Q: NamedQuery> {
    matches: Matches<'a, Q>,
    views: Q::Views<'a>,
    tables: TableIds<'a>,
    table: TableId,
    /// The present table's rows up to the next that is left out, so that no row is tested for that.
    stretch: &'a [u32],
    row: usize,
}

impl<'a, Q: NamedQuery> Rows<'a, Q> {
    #[inline(always)]
    fn new(matches: Matches<'a, Q>, views: Q::Views<'a>) -> Self {
        Self { matches, views, tables: Q::TABLES.iter(), table: TableId(0), stretch: &[], row: usize::MAX }
    }

    #[inline(always)]
    fn next_stretch(&mut self) -> Option<()> {
        let structure = self.matches.structure;
        if self.row != usize::MAX && self.row < structure.rows(self.table).len() {
            self.row += 1;
        } else {
            (self.table, self.row) = (self.tables.next()?, 0);
        }
        let (rows, [a, b]) = (structure.rows(self.table), self.matches.rows_left_out(self.table));
        let ahead = |row| if row >= self.row { row } else { usize::MAX };
        self.stretch = &rows[..rows.len().min(ahead(a)).min(ahead(b))];
        Some(())
    }
}

impl<'a, Q: NamedQuery> Iterator for Rows<'a, Q> {
    type Item = Q::Row<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Q::Row<'a>> {
        loop {
            while self.row >= self.stretch.len() {
                self.next_stretch()?;
            }
            let table = Q::TABLES.only().unwrap_or(self.table);
            let at = Location { table, row: self.row as u32, index: self.stretch[self.row] };
            self.row += 1;
            if Q::matches(self.matches.structure, at) {
                return self.matches.row(&mut self.views, at);
            }
        }
    }
}

impl<'a, Q: ReadOnly> IntoIterator for Query<'a, Q> {
    type Item = Q::Row<'a>;
    type IntoIter = Rows<'a, Q>;

    fn into_iter(self) -> Rows<'a, Q> {
        self.iter()
    }
}

impl<'a, Q: ReadOnly> IntoIterator for &Query<'a, Q> {
    type Item = Q::Row<'a>;
    type IntoIter = Rows<'a, Q>;

    fn into_iter(self) -> Rows<'a, Q> {
        self.iter()
    }
}

impl<'a, Q: NamedQuery> IntoIterator for QueryMut<'a, Q> {
    type Item = Q::Row<'a>;
    type IntoIter = Rows<'a, Q>;

    fn into_iter(self) -> Rows<'a, Q> {
        Rows::new(self.matches, self.views)
    }
}

impl<'a, Q: NamedQuery> IntoIterator for &'a mut QueryMut<'_, Q> {
    type Item = Q::Row<'a>;
    type IntoIter = Rows<'a, Q>;

    fn into_iter(self) -> Rows<'a, Q> {
        self.iter_mut()
    }
}

/// An iterator over the handles of a query's matches that are linked to given targets.
pub struct LinkedTo<'a, Q> {
    matches: Matches<'a, Q>,
    graph: &'a Graph,
    keys: Items<'a>,
    /// Further relations, each with the index of its target if that is alive.
    others: Vec<(&'a Graph, Option<u32>)>,
}

impl<Q: NamedQuery> LinkedTo<'_, Q> {
    /// Keeps those that relation `R` also links to `target`.
    #[must_use]
    pub fn and<R: Relation<Q::Schema>>(mut self, target: impl Into<Entity>) -> Self {
        let structure = self.matches.structure;
        self.others.push((structure.graph_of::<Q::Schema, R>(), structure.locate(target.into()).map(|at| at.index)));
        self
    }
}

impl<Q: NamedQuery> Iterator for LinkedTo<'_, Q> {
    type Item = Q::Handle;

    #[inline]
    fn next(&mut self) -> Option<Q::Handle> {
        let structure = self.matches.structure;
        let at = self.keys.by_ref().map(|key| structure.at(self.graph.source(key))).find(|&at| {
            let is_linked =
                |(graph, target): &(&Graph, Option<u32>)| target.and_then(|to| graph.find(at.index, to)).is_some();
            Q::TABLES.contains(at.table) && self.matches.accepts(at) && self.others.iter().all(is_linked)
        })?;
        Some(Handle::assume(structure.entity(at.index)))
    }
}

/// Implements the methods of [`NamedQuery`], and [`ReadOnly`] if it is, that only pass on a view for each term.
#[doc(hidden)]
#[macro_export]
macro_rules! __views {
    (@type $a:lifetime read $item:ident) => { $crate::internal::View<$a, Schema, data::$item> };
    (@type $a:lifetime write $item:ident) => { $crate::internal::ViewMut<$a, Schema, data::$item> };
    (@open read $store:ident, $structure:ident) => { $crate::internal::View::new($store, $structure) };
    (@open write $store:ident, $structure:ident) => { $crate::internal::ViewMut::new($store, $structure) };
    (@borrow read $store:expr) => { &$store };
    (@borrow write $store:expr) => { &mut $store };
    (@lend $stores:ident; $($access:ident $field:ident)*) => {
        ($($crate::internal::views!(@borrow $access $stores.$field),)*)
    };
    (@lend $stores:ident $lender:expr; $($_:tt)*) => { $lender($stores) };
    (@again read $view:ident) => { *$view };
    (@again write $view:ident) => { $view.reborrow() };
    (read only $query:ident $(<$schema:ident>)?: $($item:ident),*) => {
        #[allow(clippy::unused_unit, unused_variables)]
        impl$(<$schema: Host>)? $crate::ReadOnly for super::$query$(<$schema>)? {
            #[inline(always)]
            fn views<'a>(
                stores: &'a <Schema as $crate::Schema>::Stores,
                structure: &'a $crate::internal::Structure,
            ) -> Self::Views<'a> {
                ($($crate::internal::View::new(<data::$item as $crate::Component<Schema>>::store(stores), structure),)*)
            }

            #[inline(always)]
            fn copy<'a>(views: &Self::Views<'a>) -> Self::Views<'a> {
                *views
            }
        }
    };
    (@topology) => { $crate::internal::Flat };
    (@topology $topology:ty) => { $topology };
    ($($access:ident $item:ident in $field:ident),* $(; lent by $lender:expr)? $(=> $topology:ty)?) => {
        type Topology = $crate::internal::views!(@topology $($topology)?);
        type Views<'a> = ($($crate::internal::views!(@type 'a $access $item),)*);

        #[inline(always)]
        #[allow(clippy::let_unit_value, clippy::unused_unit, unused_variables)]
        fn views_mut<'a>(
            stores: &'a mut <Schema as $crate::Schema>::Stores,
            structure: &'a $crate::internal::Structure,
        ) -> Self::Views<'a> {
            let ($($field,)*) = $crate::internal::views!(@lend stores $($lender)?; $($access $field)*);
            ($($crate::internal::views!(@open $access $field, structure),)*)
        }

        #[inline(always)]
        #[allow(clippy::unused_unit)]
        fn reborrow<'a>(($($field,)*): &'a mut Self::Views<'_>) -> Self::Views<'a> {
            ($($crate::internal::views!(@again $access $field),)*)
        }

        #[inline(always)]
        fn prefetch(($($field,)*): &Self::Views<'_>, _at: $crate::internal::Location) {
            $($field.prefetch(_at);)*
        }
    };
}
