//! Creating entities.

use alloc::vec::Vec;

use super::World;
use crate::blueprint::Builder;
use crate::schema::{Bundle, Component, Kind, Relation, Schema, StoreOp, Trigger};
use crate::storage::Store;
use crate::structure::{Location, MAX_ENTITIES, TableId};
use crate::{Blueprint, Entity, Error, Handle, Id, Reason};

impl<S: Schema> World<S> {
    /// Spawns an entity and returns its handle.
    ///
    /// A blueprint with links gives a `Result`, and is refused if a target is dead or of the wrong archetype.
    ///
    /// # Panics
    /// If the world already holds [`MAX_ENTITIES`]. [`reserve`](Self::reserve) tells of that beforehand.
    #[inline(always)]
    pub fn spawn<B: Blueprint<Schema = S>>(&mut self, blueprint: B) -> B::Outcome<Id<B::Archetype>> {
        if let Err(error) = blueprint.check(&self.structure) {
            return B::outcome(Err(error));
        }
        let id = self.build(blueprint);
        self.settle();
        B::outcome(Ok(id))
    }

    /// Spawns an entity for each blueprint and returns their handles. If one is refused, none is spawned.
    ///
    /// # Panics
    /// If they would take the world past [`MAX_ENTITIES`].
    #[inline]
    pub fn spawn_batch<B: Blueprint<Schema = S>>(
        &mut self,
        blueprints: impl IntoIterator<Item = B>,
    ) -> B::Outcome<Vec<Id<B::Archetype>>> {
        if !B::CAN_FAIL {
            return B::outcome(Ok(B::spawn_all(self, blueprints.into_iter())));
        }
        let blueprints = Vec::from_iter(blueprints);
        let checked = blueprints.iter().try_for_each(|blueprint| blueprint.check(&self.structure));
        B::outcome(checked.map(|()| self.build_all(blueprints.into_iter())))
    }

    /// Makes room for this many more entities of archetype `A`, shared evenly among its tables.
    ///
    /// # Errors
    /// If they would be too many, or there is no memory for them.
    pub fn reserve<A: Bundle<Schema = S>>(&mut self, additional: usize) -> Result<(), Error> {
        self.reserve_rows(A::KIND, additional)
    }

    #[inline(always)]
    pub(crate) fn build_all<B: Blueprint<Schema = S>>(
        &mut self,
        blueprints: impl Iterator<Item = B>,
    ) -> Vec<Id<B::Archetype>> {
        let expected = blueprints.size_hint().0;
        // Without the memory now, the tables try again as they grow.
        if let Err(error @ Error::TooManyEntities { .. }) = self.reserve::<B::Archetype>(expected) {
            panic!("{error}");
        }
        let ids = blueprints.map(|blueprint| self.build(blueprint)).collect();
        self.settle();
        ids
    }

    /// Bare bundles all go to one table, so its columns can be filled first and the handles given out afterwards.
    #[inline]
    pub(crate) fn build_bundles<A: Bundle<Schema = S>>(&mut self, bundles: impl Iterator<Item = A>) -> Vec<Id<A>> {
        let (expected, table) = (bundles.size_hint().0, S::INFO.archetype(A::KIND).tables.first());
        let may_run_out = expected > MAX_ENTITIES.saturating_sub(self.allocator.fresh as usize);
        if Self::has_observers(Trigger::Spawn)
            || may_run_out
            || self.reserve_in(A::KIND, [table].into_iter(), expected).is_err()
        {
            return self.build_all(bundles);
        }
        let (mut bundles, mut ids) = (bundles.fuse(), Vec::new());
        let mut filled = Filled { world: self, table, rows: 0, ids: &mut ids };
        A::append(&mut filled.world.stores, table, bundles.by_ref().take(expected).inspect(|_| filled.rows += 1));
        drop(filled);
        ids.extend(bundles.map(|bundle| self.build(bundle)));
        self.settle();
        ids
    }

    #[inline(always)]
    fn build<B: Blueprint<Schema = S>>(&mut self, blueprint: B) -> Id<B::Archetype> {
        let table = blueprint.table();
        let row = self.structure.rows(table).len() as u32;
        let entity = self.allocator.occupy(&mut self.structure.slots, table, row);
        let at = self.structure.push_row::<S>(B::Archetype::KIND, table, entity.index);
        blueprint.build(&mut Direct { world: self, at });
        self.announce(entity, at, Reason::Spawned);
        Id::assume(entity)
    }

    /// Brings a reserved handle to life. The caller pushes its components next.
    #[inline(always)]
    pub(crate) fn place_row(&mut self, entity: Entity, archetype: S::Archetype, table: TableId) -> Location {
        let at = self.structure.push_row::<S>(archetype, table, entity.index);
        self.structure.slots.place(entity, table, at.row);
        at
    }

    pub(super) fn reserve_rows(&mut self, archetype: S::Archetype, wanted: usize) -> Result<(), Error> {
        self.reserve_in(archetype, S::INFO.archetype(archetype).tables.iter(), wanted)
    }

    fn reserve_in(
        &mut self,
        archetype: S::Archetype,
        tables: impl ExactSizeIterator<Item = TableId>,
        wanted: usize,
    ) -> Result<(), Error> {
        struct Reserve(TableId, usize, bool);

        impl<S: Schema> StoreOp<S> for Reserve {
            type Output = ();

            fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
                self.2 = self.2 && store.try_reserve(self.0, self.1);
            }
        }

        if wanted == 0 {
            return Ok(());
        }
        let alive = self.len();
        if wanted > MAX_ENTITIES - alive {
            return Err(Error::TooManyEntities { wanted });
        }
        let slots = &mut self.structure.slots.0;
        let mut reserved = slots.try_reserve((alive + wanted).saturating_sub(slots.len())).is_ok();
        let rows = wanted.div_ceil(tables.len());
        for table in tables {
            let own = &mut self.structure.tables[table.index()];
            reserved = reserved && own.entities.try_reserve(rows).is_ok();
            reserved = reserved && own.flags.iter_mut().all(|flag| flag.states.try_reserve(rows).is_ok());
            let mut reserve = Reserve(table, rows, reserved);
            S::each_required(archetype, &mut self.stores, &mut reserve);
            reserved = reserve.2;
        }
        if reserved { Ok(()) } else { Err(Error::OutOfMemory { wanted }) }
    }
}

/// Values at the end of a table's columns. Its drop makes entities of them, even if the batch's iterator panics.
struct Filled<'a, A: Bundle> {
    world: &'a mut World<A::Schema>,
    table: TableId,
    rows: usize,
    ids: &'a mut Vec<Id<A>>,
}

impl<A: Bundle> Drop for Filled<'_, A> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.ids = self.world.structure.push_rows(&mut self.world.allocator, self.table, self.rows);
    }
}

struct Direct<'a, S: Schema> {
    world: &'a mut World<S>,
    at: Location,
}

impl<S: Schema> Builder<S> for Direct<'_, S> {
    #[inline(always)]
    fn bundle<A: Bundle<Schema = S>>(&mut self, bundle: A) {
        bundle.push(&mut self.world.stores, self.at.table);
    }

    #[inline(always)]
    fn flag(&mut self, partition: S::Partition, state: u8) {
        self.world.structure.set_flag(self.at, partition.index(), state);
    }

    #[inline(always)]
    fn optional<C: Component<S>>(&mut self, component: C) {
        self.world.put(self.at, component);
    }

    #[inline(always)]
    fn link<R: Relation<S>>(&mut self, payload: R, target: Entity) {
        self.world.put_link(self.at.index, payload, target.index);
    }
}
