//! Reaching one field of a generated type.

/// Borrows one field of a `Whole`.
pub struct Accessor<Whole, Part>(pub fn(&Whole) -> &Part, pub fn(&mut Whole) -> &mut Part);

/// Puts a value that has been read into its field. It cannot fail, so it waits until nothing else can.
pub(crate) type Assignment<Whole> = alloc::boxed::Box<dyn FnOnce(&mut Whole)>;

#[doc(hidden)]
#[macro_export]
macro_rules! __lens {
    ($($field:ident).+) => {
        $crate::internal::Accessor(|whole| &whole.$($field).+, |whole| &mut whole.$($field).+)
    };
}
