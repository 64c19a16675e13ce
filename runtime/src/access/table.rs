//! An archetype's tables as slices: what a renderer uploads, and what a physics engine fills.
//!
//! The generated module has a struct for each archetype under `schema::tables`, with a field for each component that it
//! requires. That is a slice of values if the component's layout is whole, and a struct with a slice for each field if
//! it is split. Give a component a `layout` before relying on either. The data of a state is an `Option` of the same.

use core::marker::PhantomData;

pub use crate::storage::{Access, Read, Write};
use crate::structure::{Location, Run, Structure, TableId, TableRange};
use crate::world::World;
use crate::world::schema::{Bundle, Component, ComponentOp, HasPartition, Schema, State, StateStorage};
use crate::{Handle, Id, Kind};

impl<S: Schema> World<S> {
    /// The entities and the columns of each table of archetype `A` that is not empty, in table order. An archetype
    /// that extends `A` has tables of its own, which are not among them.
    pub fn tables_of<A: Bundle<Schema = S>>(&self) -> Tables<'_, A> {
        Tables { stores: &self.stores, runs: Stretches::new(&self.structure) }
    }

    /// The same, to write.
    pub fn tables_of_mut<A: Bundle<Schema = S>>(&mut self) -> TablesMut<'_, A> {
        TablesMut { stores: &mut self.stores, runs: Stretches::new(&self.structure) }
    }
}

/// An iterator over tables. See [`World::tables_of`].
pub struct Tables<'a, A: Bundle, F = ()> {
    stores: &'a <A::Schema as Schema>::Stores,
    runs: Stretches<'a, A, F>,
}

impl<'a, A: Bundle, F: Filter> Tables<'a, A, F> {
    /// Keeps the rows that are in this state. With `storage = "flag"`, each stretch of them comes as a table.
    pub fn in_state<P: State<Schema = A::Schema>>(self, state: P) -> Tables<'a, A, (F, P)>
    where
        A: HasPartition<P>,
    {
        Tables { stores: self.stores, runs: self.runs.in_state(state) }
    }
}

impl<'a, A: Bundle, F: Filter> Iterator for Tables<'a, A, F> {
    type Item = (Entities<'a, A>, A::Table<'a, Read>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.runs.next().map(|run| (Entities(run, PhantomData), A::read_table(self.stores, run)))
    }
}

/// Tables to write. See [`World::tables_of_mut`].
#[must_use = "`for_each` gives the tables"]
pub struct TablesMut<'a, A: Bundle, F = ()> {
    stores: &'a mut <A::Schema as Schema>::Stores,
    runs: Stretches<'a, A, F>,
}

impl<'a, A: Bundle, F: Filter> TablesMut<'a, A, F> {
    /// See [`Tables::in_state`].
    pub fn in_state<P: State<Schema = A::Schema>>(self, state: P) -> TablesMut<'a, A, (F, P)>
    where
        A: HasPartition<P>,
    {
        TablesMut { stores: self.stores, runs: self.runs.in_state(state) }
    }

    /// Calls `edit` on each. Afterwards, a watched plain value has changed if its bits have, and a watched column of
    /// other data has changed in every row if it was used mutably.
    #[inline]
    pub fn for_each(self, mut edit: impl FnMut(Entities<'_, A>, A::Table<'_, Write>)) {
        for run in self.runs {
            let lent = Lent::<A>::new(self.stores, run);
            edit(Entities(run, PhantomData), A::write_table(lent.stores, run));
        }
    }
}

/// Rows that are lent to be written. Its drop marks what has changed, even after a panic.
struct Lent<'a, A: Bundle> {
    stores: &'a mut <A::Schema as Schema>::Stores,
    run: Run<'a>,
}

impl<'a, A: Bundle> Lent<'a, A> {
    #[inline]
    fn new(stores: &'a mut <A::Schema as Schema>::Stores, run: Run<'a>) -> Self {
        let mut lent = Self { stores, run };
        lent.tell_watched::<true>();
        lent
    }

    #[inline]
    fn tell_watched<const BEGINS: bool>(&mut self) {
        struct Edit<'a, Stores, const BEGINS: bool>(&'a mut Stores, Run<'a>);

        impl<S: Schema, const BEGINS: bool> ComponentOp<S> for Edit<'_, S::Stores, BEGINS> {
            type Output = ();

            #[inline]
            fn apply<C: Component<S>>(self) {
                if const { !C::WATCHERS.is_empty() } && self.1.has::<S, C>() {
                    let store = C::store_mut(self.0);
                    if BEGINS { store.begin_edit(self.1) } else { store.end_edit(self.1) }
                }
            }
        }

        let info = A::Schema::INFO.archetype(A::KIND);
        for &column in info.required.iter().chain(info.of_states.iter().map(|data| &data.component)) {
            A::Schema::with_component(column, Edit::<_, BEGINS>(self.stores, self.run));
        }
    }
}

impl<A: Bundle> Drop for Lent<'_, A> {
    #[inline]
    fn drop(&mut self) {
        self.tell_watched::<false>();
    }
}

impl Run<'_> {
    /// Whether the rows of a table, which all have the component or all lack it, have it.
    #[inline(always)]
    pub fn has<S: Schema, C: Component<S>>(self) -> bool {
        self.structure.has::<S, C>(self.at(0))
    }
}

/// The entity of each row of a table.
pub struct Entities<'a, A>(Run<'a>, PhantomData<fn() -> A>);

impl<'a, A: Bundle> Entities<'a, A> {
    /// The number of rows, which is never zero.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.indices.len()
    }

    /// The entity in one row.
    pub fn get(&self, row: usize) -> Option<Id<A>> {
        self.0.indices.get(row).map(|&index| Id::assume(self.0.structure.entity(index)))
    }

    /// The entities, in row order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Id<A>> + use<'a, A> {
        self.0.entities().map(Id::assume)
    }

    /// The [`index`](crate::Entity::index) of each.
    pub fn indices(&self) -> &'a [u32] {
        self.0.indices
    }
}

/// The states that rows must be in.
#[doc(hidden)]
pub trait Filter: Copy {
    /// Whether rows of one table can differ.
    fn has_flag(table: TableId) -> bool;
    fn admits(self, structure: &Structure, at: Location) -> bool;
}

impl Filter for () {
    fn has_flag(_: TableId) -> bool {
        false
    }

    fn admits(self, _: &Structure, _: Location) -> bool {
        true
    }
}

impl<F: Filter, P: State> Filter for (F, P) {
    fn has_flag(table: TableId) -> bool {
        F::has_flag(table) || P::Schema::INFO.owner_of(table).storage_of(P::PARTITION) == Some(StateStorage::Flag)
    }

    fn admits(self, structure: &Structure, at: Location) -> bool {
        self.0.admits(structure, at) && structure.is_in(at, self.1)
    }
}

/// The longest runs of an archetype's rows that pass a filter.
struct Stretches<'a, A, F> {
    tables: TableRange,
    /// What is left of the present table.
    rest: Run<'a>,
    filter: F,
    archetype: PhantomData<fn() -> A>,
}

impl<'a, A: Bundle> Stretches<'a, A, ()> {
    fn new(structure: &'a Structure) -> Self {
        let TableRange { start, end } = A::Schema::INFO.archetype(A::KIND).tables;
        let (tables, rest) = (TableRange::new(start + 1, end), structure.table(TableId(start)));
        Self { tables, rest, filter: (), archetype: PhantomData }
    }
}

impl<'a, A, F> Stretches<'a, A, F> {
    fn in_state<P>(self, state: P) -> Stretches<'a, A, (F, P)> {
        Stretches { tables: self.tables, rest: self.rest, filter: (self.filter, state), archetype: PhantomData }
    }
}

impl<'a, A: Bundle, F: Filter> Iterator for Stretches<'a, A, F> {
    type Item = Run<'a>;

    fn next(&mut self) -> Option<Run<'a>> {
        loop {
            let Self { rest, filter, .. } = *self;
            let admits = |at| filter.admits(rest.structure, at);
            let found = match F::has_flag(rest.table) {
                true => rest.passing(admits).next(),
                false => Some(rest).filter(|rest| !rest.indices.is_empty() && admits(rest.at(0))),
            };
            let info = A::Schema::INFO.archetype(A::KIND);
            let found = match info.of_flags().next() {
                Some(_) => found.and_then(|run| run.stretches(info.of_flags().map(Kind::index)).next()),
                None => found,
            };
            if let Some(run) = found {
                let passed = run.start + run.indices.len() - rest.start;
                self.rest = rest.piece(passed, rest.indices.len() - passed);
                return found;
            }
            self.rest = rest.structure.table(self.tables.iter().next()?);
            self.tables.start += 1;
        }
    }
}
