//! The enums that list a schema's items.

use core::fmt;

/// A generated enum that lists a schema's items of one kind.
pub trait Kind: Copy + Eq + fmt::Debug + Send + Sync + 'static {
    /// Every one of them.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    /// Its position in [`ALL`](Self::ALL).
    fn index(self) -> usize;

    /// Its name in the schema.
    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// The one with this name in the schema.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.name() == name)
    }
}

/// Implements [`Kind`] for an enum, which it also declares if it is given as `pub enum`. A variant is followed by its
/// name in the schema where the two differ.
#[doc(hidden)]
#[macro_export]
macro_rules! __kind {
    (@index $self:ident) => { match $self {} };
    (@index $self:ident $($variant:ident)+) => { $self as usize };
    ($(#[$doc:meta])* pub enum $kind:ident { $($variant:ident $(= $name:literal)?),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $kind { $(#[doc = ::core::concat!("`", ::core::stringify!($variant), "`.")] $variant),* }

        $crate::internal::kind!(impl $kind { $($variant $(= $name)?),* });
    };
    (impl $kind:ty { $($variant:ident $(= $name:literal)?),* $(,)? }) => {
        impl $crate::Kind for $kind {
            const ALL: &'static [Self] = &[$(Self::$variant),*];
            const NAMES: &'static [&'static str] = &[$([$($name,)? ::core::stringify!($variant)][0]),*];

            #[inline(always)]
            fn index(self) -> usize {
                $crate::internal::kind!(@index self $($variant)*)
            }
        }
    };
}
