//! Reaching one field of a generated type.

/// Borrows one field of a `Whole`. The accessor of a variant's field must be given a value of that variant.
pub struct Accessor<Whole, Part>(pub fn(&Whole) -> &Part, pub fn(&mut Whole) -> &mut Part);

/// Puts a value that has been read into its field. It cannot fail, so it waits until nothing else can.
pub(crate) type Assignment<Whole> = alloc::boxed::Box<dyn FnOnce(&mut Whole)>;

/// The [`Accessor`] of a field such as `Resources.config`.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    ($whole:ident $(.$field:tt)+) => {
        $crate::internal::Accessor::<$whole, _>(|whole| &whole$(.$field)+, |whole| &mut whole$(.$field)+)
    };
}
