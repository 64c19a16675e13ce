//! Finding values by entity for a loop: ahead of it for a whole run, or in place for one pair.

use core::borrow::Borrow;

use super::packed::Gather;
use super::{Column, Layout, Packed, Ref, Store, Stored, Whole, ones, pack_flags};
use crate::Entity;
use crate::structure::{Location, Run, Structure, TableId};

impl<S, C: Stored<S>> Store<S, C> {
    /// Sets the flag of each row of a run to whether it has a value, and passes those values to `keep`.
    #[inline(always)]
    pub fn fetch(&self, run: Run<'_>, present: &mut [u8], mut keep: impl FnMut(usize, &C)) {
        let (optional, len) = (run.structure.optional(C::INDEX), run.indices.len());
        if C::REQUIRED_IN.contains(run.table) {
            present.fill(1);
            let values = self.columns[run.table.index()].range(run.start, len);
            (0..len).zip(values).for_each(|(i, value)| keep(i, value.borrow()));
        } else if C::OPTIONAL_IN.contains(run.table) && !optional.entities().is_empty() {
            // Two passes, since a branch on each row could not be predicted.
            optional.flag(run.indices, present);
            for (block, flags) in present.chunks(64).enumerate() {
                for i in ones(pack_flags(flags)).map(|offset| block * 64 + offset) {
                    let value =
                        optional.row(run.indices[i]).and_then(|row| self.columns[Self::OPTIONAL_COLUMN].get(row));
                    value.into_iter().for_each(|value| keep(i, value.borrow()));
                }
            }
        } else {
            present.fill(0);
        }
    }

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

    /// [`fetch`](Self::fetch), for the entity behind each row's handle.
    ///
    /// Inlined into a wide vector level, it would be built of gather instructions, which are slower than plain loads.
    #[inline(never)]
    pub fn fetch_behind<H: Follow>(
        &self,
        structure: &Structure,
        handle: impl Fn(usize) -> H,
        present: &mut [u8],
        mut keep: impl FnMut(usize, &C),
    ) {
        // Two short loops overlap more cache misses than one long one.
        const BLOCK: usize = 128;
        let mut places = [(0, 0); BLOCK];
        for (block, present) in present.chunks_mut(BLOCK).enumerate() {
            for (offset, place) in places[..present.len()].iter_mut().enumerate() {
                let at = handle(block * BLOCK + offset).entity().and_then(|entity| structure.locate(entity));
                let found = at.and_then(|at| Self::place(structure, at));
                *place = found.map_or((u32::MAX, 0), |place| (place.column as u32, place.row as u32));
            }
            for (offset, (present, &(column, row))) in present.iter_mut().zip(&places).enumerate() {
                let value = self.columns.get(column as usize).and_then(|column| column.get(row as usize));
                *present = u8::from(value.is_some());
                value.into_iter().for_each(|value| keep(block * BLOCK + offset, value.borrow()));
            }
        }
    }

    /// The value in a row of a table that requires the component; `None` for row `u32::MAX`.
    #[inline(always)]
    pub fn in_row(&self, table: TableId, row: u32) -> Option<C> {
        C::Column::copy_of(self.columns.get(table.index())?.get(row as usize)?.borrow())
    }

    /// The plain values of a whole table, for reading in any order.
    #[inline(always)]
    pub fn gather<L: Layout>(&self, table: Run<'_>) -> Gather<'_, L>
    where
        C: Stored<S, Column = Packed<L>>,
    {
        Gather::new(&self.columns[table.table.index()], table.indices.len())
    }
}

impl<S, C: Stored<S, Column = Packed<Whole<C>>> + Copy> Store<S, C> {
    /// An entity's value where it lies.
    #[inline(always)]
    pub fn value(&self, structure: &Structure, at: Location) -> Option<&C> {
        let place = Self::place(structure, at)?;
        self.columns.get(place.column)?.as_slice().get(place.row)
    }

    /// The same, to write. The caller sees to the marks.
    #[inline(always)]
    pub fn value_mut(&mut self, structure: &Structure, at: Location) -> Option<&mut C> {
        let place = Self::place(structure, at)?;
        self.columns.get_mut(place.column)?.as_mut_slice().get_mut(place.row)
    }

    /// The same for two entities.
    #[inline(always)]
    pub fn values_mut(&mut self, structure: &Structure, [a, b]: [Location; 2]) -> Option<[&mut C; 2]> {
        let (a, b) = (Self::place(structure, a)?, Self::place(structure, b)?);
        if a.column == b.column {
            return self.columns.get_mut(a.column)?.as_mut_slice().get_disjoint_mut([a.row, b.row]).ok();
        }
        let [first, second] = self.columns.get_disjoint_mut([a.column, b.column]).ok()?;
        Some([first.as_mut_slice().get_mut(a.row)?, second.as_mut_slice().get_mut(b.row)?])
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
