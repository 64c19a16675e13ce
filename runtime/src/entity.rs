//! Handles.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::num::NonZeroU32;

/// The most entities that a world holds at once.
pub const MAX_ENTITIES: usize = 1 << 30;

/// A slot keeps its table in the low bits of the word that holds its generation, so that one comparison checks both.
pub(crate) const TABLE_BITS: u32 = 12;
pub(crate) const TABLE_MASK: u32 = (1 << TABLE_BITS) - 1;

/// A handle to one entity. It survives moves and conversions, and never reaches another entity once its own is gone.
///
/// It takes 8 bytes, as does `Option<Entity>`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(8))]
pub struct Entity {
    pub(crate) index: u32,
    /// The generation, shifted left by `TABLE_BITS`.
    pub(crate) stamp: NonZeroU32,
}

impl Entity {
    #[inline(always)]
    pub(crate) const fn new(index: u32, stamp: u32) -> Self {
        let stamp = match NonZeroU32::new(stamp & !TABLE_MASK) {
            Some(stamp) => stamp,
            None => const { NonZeroU32::new(1 << TABLE_BITS).unwrap() },
        };
        Self { index, stamp }
    }

    /// A small number that no other living entity has. It is used again after this one dies.
    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities have had this index, counting this one.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.stamp.get() >> TABLE_BITS
    }

    /// The handle as one number, for a physics engine's user data or a network message.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation() as u64) << 32 | self.index as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits); `None` for a number that it never gives.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        Self::from_parts(bits as u32, (bits >> 32) as u32)
    }

    #[inline]
    pub(crate) const fn from_parts(index: u32, generation: u32) -> Option<Self> {
        if generation == 0 || generation > u32::MAX >> TABLE_BITS {
            return None;
        }
        Some(Self::new(index, generation << TABLE_BITS))
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation())
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An [`Entity`] that was of archetype `A` when the handle was made.
#[repr(transparent)]
pub struct Id<A>(Entity, PhantomData<fn() -> A>);

impl<A> Id<A> {
    /// The untyped handle.
    #[inline(always)]
    pub const fn entity(self) -> Entity {
        self.0
    }

    /// See [`Entity::index`].
    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.0.index
    }
}

/// An [`Entity`] or an [`Id`].
pub trait Handle: Copy + Into<Entity> + 'static {
    #[doc(hidden)]
    fn assume(entity: Entity) -> Self;
}

impl Handle for Entity {
    #[inline(always)]
    fn assume(entity: Entity) -> Self {
        entity
    }
}

impl<A: 'static> Handle for Id<A> {
    #[inline(always)]
    fn assume(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

impl<A> From<Id<A>> for Entity {
    #[inline(always)]
    fn from(id: Id<A>) -> Self {
        id.0
    }
}

impl<A> Clone for Id<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Id<A> {}

impl<A> PartialEq for Id<A> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<A> Eq for Id<A> {}

impl<A> PartialEq<Entity> for Id<A> {
    fn eq(&self, other: &Entity) -> bool {
        self.0 == *other
    }
}

impl<A> PartialEq<Id<A>> for Entity {
    fn eq(&self, other: &Id<A>) -> bool {
        *self == other.0
    }
}

impl<A> PartialOrd for Id<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> Ord for Id<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<A> Hash for Id<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<A> fmt::Display for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<A> fmt::Debug for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// Why an entity came, went or moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It was spawned.
    Spawned,
    /// It was added from stored content, such as a prefab.
    Loaded,
    /// It came from another world.
    Transferred,
    /// It is a copy of another entity.
    Cloned,
    /// It was added for a reason that the game defines.
    Custom(u32),
    /// It was despawned.
    Despawned,
    /// It died with the other end of a relation.
    Cascaded,
    /// It was taken out into a holder.
    TakenOut,
    /// It moved to another state.
    Moved,
    /// It became another archetype.
    Converted,
}
