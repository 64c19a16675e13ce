//! Creating entities.

use alloc::vec::Vec;
use core::iter::Fuse;
use core::ops::Range;

use super::checks::Claims;
use super::schema::{BundleIn, Component, ComponentOp, Gives, Schema, Trigger};
use super::{BlueprintIn, World};
use crate::storage::NewRow;
use crate::structure::{Location, TableId, TableRange};
use crate::system::Skipped;
use crate::{Entity, Error, Handle, Id, Kind, MAX_ENTITIES, Reason};

impl<S: Schema> World<S> {
    /// Spawns an entity and returns its handle.
    ///
    /// A blueprint with links gives a `Result`, and is refused if a target is dead, of the wrong archetype or
    /// [taken](Error::Taken).
    ///
    /// # Panics
    /// If the world already holds [`MAX_ENTITIES`]. [`reserve`](Self::reserve) tells of that beforehand.
    #[inline(always)]
    pub fn spawn<B: BlueprintIn<S>>(&mut self, blueprint: B) -> B::Checked<Id<B::Bundle>> {
        if B::CAN_FAIL
            && let Err(error) = blueprint.check(&self.structure, &mut Claims::default())
        {
            return B::outcome(Err(error));
        }
        B::outcome(Ok(self.change(
            #[inline(always)]
            |world| world.build(blueprint),
        )))
    }

    /// Spawns an entity for each blueprint and returns their handles. If one is refused, none is spawned.
    ///
    /// # Panics
    /// If they would take the world past [`MAX_ENTITIES`].
    #[inline]
    pub fn spawn_batch<B: BlueprintIn<S>>(
        &mut self,
        blueprints: impl IntoIterator<Item = B>,
    ) -> B::Checked<Vec<Id<B::Bundle>>> {
        if !B::CAN_FAIL {
            return B::outcome(Ok(B::spawn_all(self, blueprints.into_iter())));
        }
        let blueprints = Vec::from_iter(blueprints);
        let mut claims = Claims::default();
        let checked = blueprints.iter().try_for_each(|blueprint| {
            claims.next_entity();
            blueprint.check(&self.structure, &mut claims)
        });
        B::outcome(checked.map(|()| self.build_all(blueprints.into_iter())))
    }

    /// Makes room for this many more entities of archetype `A`, shared evenly among its tables.
    ///
    /// # Errors
    /// If they would be too many, or there is no memory for them.
    pub fn reserve<A: BundleIn<S>>(&mut self, additional: usize) -> Result<(), Error> {
        self.reserve_in(S::INFO.archetype(A::ARCHETYPE).tables, additional)
    }

    #[inline(always)]
    pub(super) fn build_all<B: BlueprintIn<S>>(&mut self, blueprints: impl Iterator<Item = B>) -> Vec<Id<B::Bundle>> {
        let expected = blueprints.size_hint().0;
        // Without the memory now, the tables try again as they grow.
        if let Err(error @ Error::TooManyEntities { .. }) = self.reserve::<B::Bundle>(expected) {
            panic!("{error}");
        }
        self.change(|world| blueprints.map(|blueprint| world.build(blueprint)).collect())
    }

    /// Bare bundles all go to one table, so its columns can be filled first and the handles given out afterwards.
    #[inline]
    pub(super) fn build_bundles<A: BundleIn<S>>(&mut self, bundles: impl Iterator<Item = A>) -> Vec<Id<A>> {
        let info = S::INFO.archetype(A::ARCHETYPE);
        let (expected, table) = (bundles.size_hint().0, info.tables.first());
        let may_run_out = expected > MAX_ENTITIES.saturating_sub(self.allocator.issued() as usize);
        if Self::has_observers(Trigger::Spawn)
            || info.partitions.iter().any(|&(partition, _)| Self::is_watched(partition))
            || info.of_states.iter().any(|data| data.is_of(0))
            || S::HAS_FEED
            || may_run_out
            || self.reserve_in(TableRange::new(table.0, table.0 + 1), expected).is_err()
        {
            return self.build_all(bundles);
        }
        let (mut ids, first) = (Vec::new(), self.structure.rows(table).len());
        let mut filled = Filled { world: self, table, rows: 0, ids: &mut ids };
        let bundles =
            push_rows::<S, A, _>(&mut *filled.world.stores, first..first + expected, &mut filled.rows, bundles);
        drop(filled);
        ids.extend(bundles.map(|bundle| self.build(bundle)));
        ids
    }

    #[inline(always)]
    fn build<B: BlueprintIn<S>>(&mut self, blueprint: B) -> Id<B::Bundle> {
        let bookkeeping = S::INFO.archetype(B::Bundle::ARCHETYPE).bookkeeping;
        self.supply_blueprint(&blueprint);
        let (entity, at) = self.allocator.place_new(&mut self.structure, blueprint.table(), bookkeeping);
        self.fill(entity, at, blueprint, None);
        Id::assume(entity)
    }

    /// Brings a reserved handle to life.
    #[inline(always)]
    pub(crate) fn apply_spawn<B: BlueprintIn<S>>(&mut self, entity: Entity, blueprint: B, skipped: &mut Skipped) {
        self.supply_blueprint(&blueprint);
        let at = self.structure.place(entity, blueprint.table(), S::INFO.archetype(B::Bundle::ARCHETYPE).bookkeeping);
        self.fill(entity, at, blueprint, Some(skipped));
    }

    /// Puts the defaults in transit that a new entity's states need.
    #[inline(always)]
    fn supply_blueprint<B: BlueprintIn<S>>(&mut self, blueprint: &B) {
        let lacking = |partition| match B::state_in(blueprint, partition) {
            (state, Gives::Nothing) => Some(state),
            _ => None,
        };
        if let Err(error) = self.supply_state_data(B::Bundle::ARCHETYPE, None, lacking) {
            unreachable!("a spawn that needs values does not build: {error}");
        }
    }

    #[inline(always)]
    fn fill<B: BlueprintIn<S>>(&mut self, entity: Entity, at: Location, blueprint: B, skipped: Option<&mut Skipped>) {
        if const { Self::HAS_STATE_DATA } {
            // Its flags say which data it keeps.
            for data in S::INFO.archetype(B::Bundle::ARCHETYPE).of_states {
                self.structure.set_flag(at, data.partition.index(), B::state_in(&blueprint, data.partition).0);
            }
        }
        blueprint.fill(self, at, skipped);
        self.drop_state_data(B::Bundle::ARCHETYPE);
        let at = self.start_within_needs(entity, at);
        self.announce(entity, at, Reason::Spawned);
    }

    /// The tables are of one archetype.
    pub(super) fn reserve_in(&mut self, tables: TableRange, wanted: usize) -> Result<(), Error> {
        struct Reserve<'a, Stores>(&'a mut Stores, TableId, usize);

        impl<S: Schema> ComponentOp<S> for Reserve<'_, S::Stores> {
            type Output = bool;

            fn apply<C: Component<S>>(self) -> bool {
                C::store_mut(self.0).try_reserve(self.1, self.2)
            }
        }

        if wanted == 0 {
            return Ok(());
        }
        let (alive, share) = (self.len(), wanted.div_ceil(tables.iter().len()));
        if wanted > MAX_ENTITIES - alive {
            return Err(Error::TooManyEntities { wanted });
        }
        let is_reserved = self.structure.reserve_slots(alive + wanted)
            && tables.iter().all(|table| {
                let (rows, mut columns) = (self.structure.rows(table).len() + share, S::INFO.columns(table));
                self.structure.reserve_rows(table, share)
                    && columns.all(|component| S::with_component(component, Reserve(&mut *self.stores, table, rows)))
            });
        if is_reserved { Ok(()) } else { Err(Error::OutOfMemory { wanted }) }
    }
}

/// A function of its own, so that the compiler knows that no column lies within the stores or the count.
#[inline(never)]
fn push_rows<S: Schema, A: BundleIn<S>, I: Iterator<Item = A>>(
    stores: &mut S::Stores,
    rows: Range<usize>,
    pushed: &mut usize,
    bundles: I,
) -> Fuse<I> {
    /// Keeps the count in a register until the end, or a panic.
    struct Count<'a>(usize, &'a mut usize);

    impl Drop for Count<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            *self.1 = self.0;
        }
    }

    let (table, mut count) = (S::INFO.archetype(A::ARCHETYPE).tables.first(), Count(0, pushed));
    let mut bundles = bundles.fuse();
    for row in rows {
        let Some(bundle) = bundles.next() else { break };
        A::push_row(stores, NewRow { table, row, is_reserved: true }, bundle);
        count.0 += 1;
    }
    bundles
}

/// Values at the end of a table's columns. Its drop makes entities of them, even if the batch's iterator panics.
struct Filled<'a, S: Schema, A: BundleIn<S>> {
    world: &'a mut World<S>,
    table: TableId,
    rows: usize,
    ids: &'a mut Vec<Id<A>>,
}

impl<S: Schema, A: BundleIn<S>> Drop for Filled<'_, S, A> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.ids = self.world.allocator.place_all(&mut self.world.structure, self.table, self.rows);
    }
}
