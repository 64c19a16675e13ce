//! Finding values by entity for a loop: a block of them ahead of it, or one at a time.

use core::borrow::Borrow;

use super::{Block, Column, Full, Packed, Ref, Sparse, Store, Stored, Whole, ones, pack_flags};
use crate::Entity;
use crate::structure::{Held, Location, MaybePlace, Run, Structure};

/// Whose value each row of a run wants: its own, or that of another entity.
pub trait Whose {
    /// Whether each row wants its own value.
    const IS_OWN: bool = false;

    /// The rows.
    fn run(&self) -> Run<'_>;

    /// The entity for one row, if there is one.
    fn at(&self, row: usize) -> Option<Location>;

    /// Passes on each row whose entity has a value, with that value. There are at most `N` rows.
    fn find<S, C: Stored<S> + Copy, const N: usize>(&self, store: &Store<S, C>, found: impl FnMut(usize, C));
}

impl<S, C: Stored<S> + Copy> Store<S, C> {
    /// A copy of the entity's value, if it has one.
    #[inline(always)]
    pub fn copy(&self, structure: &Structure, at: Location) -> Option<C> {
        Some(*self.get(structure, at)?.borrow())
    }

    /// A copy of an optional value whose place is known.
    #[inline(always)]
    pub fn copy_held(&self, held: Held) -> Option<C> {
        Some(*self.columns[Self::OPTIONAL_COLUMN].get(held.0)?.borrow())
    }

    /// Copies values into a block, so that the loop which follows has no look-ups and can vectorise.
    #[inline(always)]
    pub fn fetch<'a, const N: usize>(&self, whose: impl Whose, block: &'a mut Block<C, N>) -> Sparse<'a, C, N> {
        let mut values = block.clear(whose.run().indices.len());
        whose.find::<S, C, N>(
            self,
            #[inline(always)]
            |row, value| values.set(row, value),
        );
        values
    }

    /// Copies values into a block, for a loop that passes over the rows without a value. Those get that of another row,
    /// so the loop need not test for one. `None` if no row has one.
    #[inline(always)]
    pub fn fetch_full<'a, W: Whose, const N: usize>(
        &self,
        whose: W,
        block: &'a mut Block<C, N>,
    ) -> Option<Full<'a, C, N>> {
        let Run { structure, indices, table, start } = whose.run();
        if W::IS_OWN && C::REQUIRED_IN.contains(table) {
            let mut values = self.columns[table.index()].range(start, indices.len());
            return Some(block.fill(indices.len(), |_| *values.next().expect("it has each row").borrow()));
        }
        let filler = (0..indices.len()).find_map(|row| self.copy(structure, whose.at(row)?))?;
        let mut values = block.fill(indices.len(), |_| filler);
        whose.find::<S, C, N>(
            self,
            #[inline(always)]
            |row, value| values.set(row, value),
        );
        Some(values)
    }
}

impl Whose for Run<'_> {
    const IS_OWN: bool = true;

    #[inline(always)]
    fn run(&self) -> Run<'_> {
        *self
    }

    #[inline(always)]
    fn at(&self, row: usize) -> Option<Location> {
        Some(Run::at(self, row))
    }

    #[inline(always)]
    fn find<S, C: Stored<S> + Copy, const N: usize>(&self, store: &Store<S, C>, mut found: impl FnMut(usize, C)) {
        let (optional, len) = (self.structure.optional(C::INDEX), self.indices.len());
        if C::REQUIRED_IN.contains(self.table) {
            let values = store.columns[self.table.index()].range(self.start, len);
            (0..len).zip(values).for_each(|(row, value)| found(row, *value.borrow()));
        } else if C::OPTIONAL_IN.contains(self.table) && !optional.entities().is_empty() {
            let column = &store.columns[Store::<S, C>::OPTIONAL_COLUMN];
            let mut take = |row, place| column.get(place).into_iter().for_each(|value| found(row, *value.borrow()));
            if let Some(holders) = self.holders(C::INDEX) {
                return holders.for_each(|(row, held)| take(row, held.0));
            }
            // Two passes, since a branch on each row could not be predicted.
            let is_present = &mut [0; N][..len];
            optional.flag(self.indices, is_present);
            for (word, flags) in is_present.chunks(64).enumerate() {
                for row in ones(pack_flags(flags)).map(|bit| word * 64 + bit) {
                    optional.row(self.indices[row]).into_iter().for_each(|place| take(row, place));
                }
            }
        }
    }
}

/// The entity that a handle names, for each row of a run.
pub struct Behind<'a, F> {
    run: Run<'a>,
    handle: F,
}

impl<'a> Run<'a> {
    /// The entity behind the handle that each row has.
    #[inline(always)]
    pub fn behind<H: Follow, F: Fn(usize) -> H>(self, handle: F) -> Behind<'a, F> {
        Behind { run: self, handle }
    }
}

impl<H: Follow, F: Fn(usize) -> H> Whose for Behind<'_, F> {
    #[inline(always)]
    fn run(&self) -> Run<'_> {
        self.run
    }

    #[inline(always)]
    fn at(&self, row: usize) -> Option<Location> {
        self.run.structure.locate((self.handle)(row).entity()?)
    }

    /// Inlined into a wide vector level, it would be built of gather instructions, which are slower than plain loads.
    #[inline(never)]
    fn find<S, C: Stored<S> + Copy, const N: usize>(&self, store: &Store<S, C>, mut found: impl FnMut(usize, C)) {
        // Two short loops overlap more cache misses than one long one.
        let (structure, slots) = (self.run.structure, self.run.structure.slots());
        let places = &mut [MaybePlace::NONE; N][..self.run.indices.len()];
        for (row, place) in places.iter_mut().enumerate() {
            *place = match Store::<S, C>::OPTIONAL {
                true => {
                    let place = self.at(row).and_then(|at| Store::<S, C>::place(structure, at));
                    place.map_or(MaybePlace::NONE, |place| MaybePlace::new(place.column, place.row))
                }
                false => slots.place((self.handle)(row).entity()),
            };
        }
        for (row, place) in places.iter().enumerate() {
            // A dead entity's place is past every column, and a table without the component has no rows in its own.
            if let Some(value) = store.columns.get(place.column()).and_then(|column| column.get(place.row())) {
                found(row, *value.borrow());
            }
        }
    }
}

/// A handle, or an `Option` of one.
pub trait Follow {
    /// The entity that it names.
    fn entity(self) -> Option<Entity>;
}

impl<H: crate::Handle> Follow for H {
    #[inline(always)]
    fn entity(self) -> Option<Entity> {
        Some(self.into())
    }
}

impl<H: crate::Handle> Follow for Option<H> {
    #[inline(always)]
    fn entity(self) -> Option<Entity> {
        self.map(Into::into)
    }
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Starts to load the value of an entity whose table requires the component.
    #[inline(always)]
    pub fn prefetch(&self, at: Location) {
        if let Some(column) = self.columns.get(C::REQUIRED_IN.only().unwrap_or(at.table).index()) {
            column.prefetch(at.row as usize);
        }
    }

    /// The value of the entity behind a handle, if that is alive and has one.
    #[inline(always)]
    pub fn behind(&self, structure: &Structure, handle: impl Follow) -> Option<Ref<'_, S, C>> {
        self.get(structure, structure.locate(handle.entity()?)?)
    }

    /// A copy of the value behind a handle.
    #[inline(always)]
    pub fn copy_behind(&self, structure: &Structure, handle: impl Follow) -> Option<C>
    where
        C: Copy,
    {
        Some(*self.behind(structure, handle)?.borrow())
    }
}

impl<S, C: Stored<S, Column = Packed<Whole<C>>> + Copy> Store<S, C> {
    /// An entity's value where it lies.
    #[inline(always)]
    pub fn value(&self, structure: &Structure, at: Location) -> Option<&C> {
        let place = Self::place(structure, at)?;
        self.columns.get(place.column)?.as_slice().get(place.row)
    }

    /// An optional value whose place is known, to write. It must have no watcher.
    #[inline(always)]
    pub fn held_mut(&mut self, held: Held) -> Option<&mut C> {
        self.columns[Self::OPTIONAL_COLUMN].as_mut_slice().get_mut(held.0)
    }

    /// An entity's value where it lies, to write. The caller sees to the marks.
    #[inline(always)]
    pub fn value_mut(&mut self, structure: &Structure, at: Location) -> Option<&mut C> {
        let place = Self::place(structure, at)?;
        self.columns.get_mut(place.column)?.as_mut_slice().get_mut(place.row)
    }

    /// The values of two entities, to write.
    #[inline(always)]
    pub fn both_mut(&mut self, structure: &Structure, [a, b]: [Location; 2]) -> Option<[&mut C; 2]> {
        let (a, b) = (Self::place(structure, a)?, Self::place(structure, b)?);
        if a.column == b.column {
            return self.columns.get_mut(a.column)?.as_mut_slice().get_disjoint_mut([a.row, b.row]).ok();
        }
        let [first, second] = self.columns.get_disjoint_mut([a.column, b.column]).ok()?;
        Some([first.as_mut_slice().get_mut(a.row)?, second.as_mut_slice().get_mut(b.row)?])
    }
}
