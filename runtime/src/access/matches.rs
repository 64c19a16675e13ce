//! Named queries on the world, and changes to all that one matches.

use alloc::vec::Vec;

use super::{NamedQuery, Query, QueryMut, ReadOnly};
use crate::world::World;
use crate::world::schema::{IntoState, Relation, Schema, TakesSource, TakesTarget, ToOne};
use crate::{Entity, Error};

impl<S: Schema> World<S> {
    /// The matches of a named query that only reads.
    #[inline(always)]
    pub fn query<Q: ReadOnly<Schema = S>>(&self) -> Query<'_, Q> {
        Query::new(&self.structure, [None; 2], Q::views(&self.stores, &self.structure))
            .wrapping(Q::topology(&self.resources))
    }

    /// The matches of a named query that writes.
    #[inline(always)]
    pub fn query_mut<Q: NamedQuery<Schema = S>>(&mut self) -> QueryMut<'_, Q> {
        QueryMut::new(&self.structure, [None; 2], Q::views_mut(&mut self.stores, &self.structure))
            .wrapping(Q::topology(&self.resources))
    }

    /// Despawns all that a named query matches, and returns how many that is.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn despawn_matches<Q: NamedQuery<Schema = S>>(&mut self) -> usize {
        let matches = self.matches_of::<Q>();
        let count = matches.len();
        self.despawn_batch(matches).map_or(0, |()| count)
    }

    /// Moves all that a named query matches to a state.
    ///
    /// # Errors
    /// If any one of them cannot move.
    pub fn move_matches<Q: NamedQuery<Schema = S>>(&mut self, state: impl IntoState<S> + Clone) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.move_batch(matches, state)
    }

    /// Links all that a named query matches to one target.
    ///
    /// # Errors
    /// If any one link would fail.
    pub fn link_matches<Q: NamedQuery<Schema = S>>(
        &mut self,
        payload: impl Relation<S> + TakesSource<S, Entity> + TakesTarget<S, Entity> + Clone,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.link_batch(matches, payload, target.into())
    }

    /// Removes the pairs of relation `R` whose sources a named query matches, and returns how many those are.
    pub fn unlink_matches<Q: NamedQuery<Schema = S>, R: Relation<S>>(&mut self) -> usize {
        let matches = self.matches_of::<Q>();
        self.change(|world| matches.into_iter().filter_map(|source| world.apply_unlink_all::<R>(source).ok()).sum())
    }

    /// Retargets all that a named query matches to one target.
    ///
    /// # Errors
    /// If that would fail for any one of them.
    pub fn retarget_matches<Q: NamedQuery<Schema = S>, R: ToOne<S> + Clone>(
        &mut self,
        target: impl Into<Entity>,
    ) -> Result<(), Error> {
        let matches = self.matches_of::<Q>();
        self.retarget_batch::<R>(matches, target)
    }

    fn matches_of<Q: NamedQuery<Schema = S>>(&mut self) -> Vec<Entity> {
        self.query_mut::<Q>().entities().map(Into::into).collect()
    }
}
