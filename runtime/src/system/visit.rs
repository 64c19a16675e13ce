//! The part of a generated row that stands for its entity, and the methods that rows share.

use core::marker::PhantomData;

use super::requests::{DESPAWN, SKIP_BLENDING};
use crate::Entity;
use crate::structure::Structure;

/// A living entity, and the words that its requests go to: an array or, where a module cannot know how many, a slice.
pub struct Visit<'a, W: ?Sized> {
    /// The structure that has it.
    pub structure: &'a Structure,
    /// Its index.
    pub index: u32,
    pub(crate) requested: &'a mut W,
}

impl<'a, W: ?Sized + AsMut<[u32]>> Visit<'a, W> {
    /// Makes one.
    #[inline(always)]
    pub fn new(structure: &'a Structure, index: u32, requested: &'a mut W) -> Self {
        Self { structure, index, requested }
    }

    /// Its handle.
    #[inline(always)]
    pub fn entity(&self) -> Entity {
        self.structure.entity(self.index)
    }

    /// Records a despawn.
    #[inline(always)]
    pub fn request_despawn(&mut self) {
        self.requested.as_mut()[0] |= DESPAWN as u32;
    }

    /// Records a teleport.
    #[inline(always)]
    pub fn request_skip_blending(&mut self) {
        self.requested.as_mut()[0] |= SKIP_BLENDING as u32;
    }
}

/// An entity that takes no requests: a query's match, or one that has died.
///
/// It is not an [`Entity`], whose niche would make an `Option` of the row load and test a handle that may go unused.
pub struct Seen<'a>([u32; 2], PhantomData<&'a ()>);

impl Seen<'_> {
    /// Makes one.
    #[inline(always)]
    pub fn new(entity: Entity) -> Self {
        Self([entity.index, entity.stamp.get()], PhantomData)
    }

    /// Its handle.
    #[inline(always)]
    pub fn entity(&self) -> Entity {
        Entity::new(self.0[0], self.0[1])
    }
}

/// Gives these methods to a row type, whose field `visit_` is a [`Visit`] or a [`Seen`].
#[doc(hidden)]
#[macro_export]
macro_rules! __row_methods {
    (@entity) => {
        /// Its handle.
        #[inline(always)]
        #[must_use]
        pub fn entity(&self) -> $crate::Entity {
            self.visit_.entity()
        }
    };
    (@id $archetype:ty) => {
        /// Its typed handle.
        #[inline(always)]
        #[must_use]
        pub fn id(&self) -> $crate::Id<$archetype> {
            $crate::Handle::assume(self.visit_.entity())
        }
    };
    (@reason) => {
        /// Why the observer is called.
        #[inline(always)]
        #[must_use]
        pub fn reason(&self) -> $crate::Reason {
            self.reason_
        }
    };
    (@state) => {
        /// Its state in partition `P`, if its archetype has that partition.
        #[inline(always)]
        #[must_use]
        pub fn state<P: $crate::StateIn<Schema>>(&self) -> Option<P>
        where
            Self: $crate::internal::HasPartition<P>,
        {
            self.visit_.structure.state_of::<Schema, P>(self.visit_.index)
        }
    };
    (@despawn) => {
        /// Despawns it at the next flush.
        #[inline(always)]
        pub fn despawn(&mut self) {
            self.visit_.request_despawn();
        }
    };
    (@skip_blending) => {
        /// Makes a teleport of what has been written to it by the next flush: frames do not blend across that.
        #[inline(always)]
        pub fn skip_blending(&mut self) {
            self.visit_.request_skip_blending();
        }
    };
    (@move_to $($listed:ident)? $(.$own:ident)? $(, $parking:ident)?) => {
        /// Moves it to a state at the next flush.
        #[inline(always)]
        pub fn move_to<P: $crate::IntoState<Schema>>(&mut self, state: P)
        where
            Self: $crate::internal::HasPartition<P::State>,
        {
            let _parking = $crate::internal::Parking::<Schema>::NONE;
            $(let _parking = self.$parking;)?
            self.visit_.request_move($($listed)? $(self.$own)?, _parking, state);
        }
    };
    ($row:ident $(<$schema:ident>)?: $($method:ident $(($($argument:tt)*))?),*) => {
        impl$(<$schema: Host>)? $row<'_, $($schema)?> {
            $($crate::internal::row_methods!(@$method $($($argument)*)?);)*
        }
    };
}
