//! An archetype's tables as slices: what a renderer uploads, and what a physics engine fills.
//!
//! The generated module has a struct for each archetype under `schema::tables`, with a field for each component that it
//! requires. That is a slice of values if the component's layout is whole, and a struct with a slice for each field if
//! it is split. Give a component a `layout` before relying on either. The data of a state is an `Option` of the same.

use core::marker::PhantomData;

pub use crate::storage::{Access, Read, Write};
use crate::structure::{Location, Run, Structure, TableId, TableRange};
use crate::world::World;
use crate::world::schema::{BundleIn, Component, ComponentOp, HasPartition, Schema, StateIn, StateStorage};
use crate::{Handle, Id, Kind};

impl<S: Schema> World<S> {
    /// The entities and the columns of each table of archetype `A` that is not empty, in table order. An archetype
    /// that extends `A` has tables of its own, which are not among them.
    ///
    /// The columns are a struct in the generated `schema::tables`. It has a field for each required component that has
    /// data, and an `Option` of one for the data of each state. With `storage = "flag"`, a table ends wherever the next
    /// row's state data does not follow in memory, which may be after every row.
    pub fn tables_of<A: BundleIn<S>>(&self) -> Tables<'_, S, A> {
        Tables { stores: &self.stores, runs: Stretches::new(&self.structure) }
    }

    /// An archetype's tables, to write.
    ///
    /// A column of data that is not plain comes through a [`Tracked`](crate::Tracked) guard.
    pub fn tables_of_mut<A: BundleIn<S>>(&mut self) -> TablesMut<'_, S, A> {
        TablesMut { stores: &mut self.stores, runs: Stretches::new(&self.structure) }
    }
}

/// An iterator over tables. See [`World::tables_of`].
pub struct Tables<'a, S: Schema, A: BundleIn<S>, F = ()> {
    stores: &'a S::Stores,
    runs: Stretches<'a, S, A, F>,
}

impl<'a, S: Schema, A: BundleIn<S>, F: Filter<S>> Tables<'a, S, A, F> {
    /// Keeps the rows that are in this state. With `storage = "flag"`, each stretch of them comes as a table.
    pub fn in_state<P: StateIn<S>>(self, state: P) -> Tables<'a, S, A, (F, P)>
    where
        A: HasPartition<P>,
    {
        Tables { stores: self.stores, runs: self.runs.in_state(state) }
    }
}

impl<'a, S: Schema, A: BundleIn<S>, F: Filter<S>> Iterator for Tables<'a, S, A, F> {
    type Item = (Entities<'a, A>, A::Table<'a, Read>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.runs.next().map(|run| (Entities(run, PhantomData), A::read_table(self.stores, run)))
    }
}

/// Tables to write. See [`World::tables_of_mut`].
#[must_use = "`for_each` gives the tables"]
pub struct TablesMut<'a, S: Schema, A: BundleIn<S>, F = ()> {
    stores: &'a mut S::Stores,
    runs: Stretches<'a, S, A, F>,
}

impl<'a, S: Schema, A: BundleIn<S>, F: Filter<S>> TablesMut<'a, S, A, F> {
    /// See [`Tables::in_state`].
    pub fn in_state<P: StateIn<S>>(self, state: P) -> TablesMut<'a, S, A, (F, P)>
    where
        A: HasPartition<P>,
    {
        TablesMut { stores: self.stores, runs: self.runs.in_state(state) }
    }

    /// Calls `edit` on each. Afterwards, a watched plain value has changed if it differs, and a watched column of
    /// other data has changed in every row if it was used mutably.
    #[inline]
    pub fn for_each(self, mut edit: impl FnMut(Entities<'_, A>, A::Table<'_, Write>)) {
        for run in self.runs {
            let lent = Lent::<S, A>::new(self.stores, run);
            edit(Entities(run, PhantomData), A::write_table(lent.stores, run));
        }
    }
}

/// Rows that are lent to be written. Its drop marks what has changed, even after a panic.
struct Lent<'a, S: Schema, A: BundleIn<S>> {
    stores: &'a mut S::Stores,
    run: Run<'a>,
    archetype: PhantomData<fn() -> A>,
}

impl<'a, S: Schema, A: BundleIn<S>> Lent<'a, S, A> {
    #[inline]
    fn new(stores: &'a mut S::Stores, run: Run<'a>) -> Self {
        let mut lent = Self { stores, run, archetype: PhantomData };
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

        let info = S::INFO.archetype(A::ARCHETYPE);
        for &column in info.required.iter().chain(info.of_states.iter().map(|data| &data.component)) {
            S::with_component(column, Edit::<_, BEGINS>(self.stores, self.run));
        }
    }
}

impl<S: Schema, A: BundleIn<S>> Drop for Lent<'_, S, A> {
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

impl<'a, A: 'static> Entities<'a, A> {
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
pub trait Filter<S>: Copy {
    /// Whether rows of one table can differ.
    fn has_flag(table: TableId) -> bool;
    fn admits(self, structure: &Structure, at: Location) -> bool;
}

impl<S> Filter<S> for () {
    fn has_flag(_: TableId) -> bool {
        false
    }

    fn admits(self, _: &Structure, _: Location) -> bool {
        true
    }
}

impl<S: Schema, F: Filter<S>, P: StateIn<S>> Filter<S> for (F, P) {
    fn has_flag(table: TableId) -> bool {
        F::has_flag(table) || S::INFO.owner_of(table).storage_of(P::KIND) == Some(StateStorage::Flag)
    }

    fn admits(self, structure: &Structure, at: Location) -> bool {
        self.0.admits(structure, at) && structure.is_in::<S, P>(at, self.1)
    }
}

/// The longest runs of an archetype's rows that pass a filter.
struct Stretches<'a, S, A, F> {
    tables: TableRange,
    /// What is left of the present table.
    rest: Run<'a>,
    filter: F,
    archetype: PhantomData<fn() -> (S, A)>,
}

impl<'a, S: Schema, A: BundleIn<S>> Stretches<'a, S, A, ()> {
    fn new(structure: &'a Structure) -> Self {
        let TableRange { start, end } = S::INFO.archetype(A::ARCHETYPE).tables;
        let (tables, rest) = (TableRange::new(start + 1, end), structure.table(TableId(start)));
        Self { tables, rest, filter: (), archetype: PhantomData }
    }
}

impl<'a, S, A, F> Stretches<'a, S, A, F> {
    fn in_state<P>(self, state: P) -> Stretches<'a, S, A, (F, P)> {
        Stretches { tables: self.tables, rest: self.rest, filter: (self.filter, state), archetype: PhantomData }
    }
}

impl<'a, S: Schema, A: BundleIn<S>, F: Filter<S>> Iterator for Stretches<'a, S, A, F> {
    type Item = Run<'a>;

    fn next(&mut self) -> Option<Run<'a>> {
        loop {
            let Self { rest, filter, .. } = *self;
            let admits = |at| filter.admits(rest.structure, at);
            let found = match F::has_flag(rest.table) {
                true => rest.passing(admits).next(),
                false => Some(rest).filter(|rest| !rest.indices.is_empty() && admits(rest.at(0))),
            };
            let info = S::INFO.archetype(A::ARCHETYPE);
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
