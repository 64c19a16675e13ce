//! What every generated newtype has.

/// Lets a newtype stand for the value in it.
#[doc(hidden)]
#[macro_export]
macro_rules! __deref {
    ($newtype:ident => $inner:ty) => {
        impl ::core::ops::Deref for $newtype {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl ::core::ops::DerefMut for $newtype {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }
    };
}
