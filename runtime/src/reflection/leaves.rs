//! Reflections of values without parts: numbers, text, handles, and types that the schema cannot see into.

use alloc::string::{String, ToString};
use core::fmt::{self, Write};
use core::marker::PhantomData;

use super::heap::{HeapSize, Scale, Weighing};
use super::{Checked, Comparison, Reflect, Reflection, replace_with};
use super::{Datum, Edit, EditError, Key};
use crate::structure::Structure;
use crate::world::schema::{ArchetypeIn, Probe};
use crate::{Entity, Handle, Id};

/// A type that is read whole and edited as text. A typed handle is one in schema `S`.
pub trait Leaf<S = ()>: PartialEq + HeapSize + Sized + 'static {
    #[doc(hidden)]
    fn datum(&self) -> Datum;
    #[doc(hidden)]
    fn parse(text: &str, structure: &Structure) -> Result<Self, EditError>;
}

fn misfit<T>(given: &str) -> EditError {
    let name = core::any::type_name::<T>();
    EditError::DoesNotFit { given: given.into(), expected: name.rsplit("::").next().unwrap_or(name) }
}

macro_rules! leaves {
    ($($($type:ty),*: |$value:ident| $datum:expr, |$text:ident| $parsed:expr;)*) => {$($(
        #[allow(clippy::unnecessary_cast, reason = "the widest integers share a line with the others")]
        impl Leaf for $type {
            #[inline]
            fn datum(&self) -> Datum {
                let $value = self;
                $datum
            }

            #[inline]
            fn parse($text: &str, _: &Structure) -> Result<Self, EditError> {
                $parsed.ok_or_else(|| misfit::<Self>($text))
            }
        }
    )*)*};
}

leaves! {
    bool: |value| Datum::Bool(*value), |text| text.trim().parse().ok();
    u8, u16, u32, u64, u128, usize: |value| Datum::Unsigned(*value as u128), |text| text.trim().parse().ok();
    i8, i16, i32, i64, i128, isize: |value| Datum::Signed(*value as i128), |text| text.trim().parse().ok();
    f32: |value| Datum::F32(*value), |text| parse_float(text, Self::is_infinite);
    f64: |value| Datum::F64(*value), |text| parse_float(text, Self::is_infinite);
    char, String: |value| Datum::Text(value.to_string()), |text| text.parse().ok();
}

/// `FromStr` makes infinity of digits that are too large.
fn parse_float<F: core::str::FromStr + Copy>(text: &str, is_infinite: fn(F) -> bool) -> Option<F> {
    text.trim().parse().ok().filter(|&number| !(is_infinite(number) && text.contains(char::is_numeric)))
}

impl Leaf for Entity {
    fn datum(&self) -> Datum {
        Datum::Entity(*self)
    }

    fn parse(text: &str, structure: &Structure) -> Result<Self, EditError> {
        let (index, generation) = text.trim().split_once('v').unwrap_or_default();
        let parts = index.parse().ok().zip(generation.parse().ok());
        let entity = parts.and_then(|(index, generation)| Self::from_parts(index, generation));
        let entity = entity.ok_or_else(|| misfit::<Self>(text))?;
        structure.check_alive(entity).map(|_| entity).map_err(EditError::Refused)
    }
}

impl<S, A: ArchetypeIn<S>> Leaf<S> for Id<A> {
    fn datum(&self) -> Datum {
        Datum::Entity(self.entity())
    }

    fn parse(text: &str, structure: &Structure) -> Result<Self, EditError> {
        let entity = Entity::parse(text, structure)?;
        let fits = structure.locate(entity).is_some_and(|at| A::TABLES.contains(at.table));
        if fits { Ok(Self::assume(entity)) } else { Err(misfit::<A>(text)) }
    }
}

struct OfLeaf<S>(PhantomData<fn() -> S>);

impl<S, T: Leaf<S>> Reflect<T> for OfLeaf<S> {
    fn read(&self, value: &T, path: &[Key], _: usize) -> Option<Datum> {
        path.is_empty().then(|| value.datum())
    }

    fn compare(&self, values: [&T; 2], comparison: &mut Comparison) {
        // As in a checksum, every NaN is the same value.
        if values[0] != values[1] && !values.iter().all(|value| T::ne(value, value)) {
            comparison.report(self, values.map(Some));
        }
    }

    fn weigh(&self, value: &T, scale: &mut Scale) {
        scale.bytes += value.heap_bytes();
    }

    fn check(&self, _: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError> {
        match (path, edit) {
            ([], Edit::Set(text)) => T::parse(text, structure).map(replace_with),
            ([], _) => Err(EditError::Unsupported),
            _ => Err(EditError::Absent),
        }
    }

    fn parse(&self, text: &str, structure: &Structure) -> Result<T, EditError> {
        T::parse(text, structure)
    }
}

type Show<T> = fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result;
type Equal<T> = fn(&T, &T) -> bool;

struct Opaque<T> {
    debug: Option<Show<T>>,
    eq: Option<Equal<T>>,
    weighing: Weighing<T>,
}

struct Shown<'a, T>(&'a T, Show<T>);

impl<T> fmt::Display for Shown<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

/// Ends the writing once it has this many bytes.
struct Bounded(String, usize);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|char| if self.0.len() < self.1 { self.0.write_char(char) } else { Err(fmt::Error) })
    }
}

impl<T> Opaque<T> {
    /// As many bytes stand for one item of a list.
    const ITEM_BYTES: usize = 32;

    fn text(&self, value: &T, limit: usize) -> String {
        let Some(debug) = self.debug else { return core::any::type_name::<T>().into() };
        let mut text = Bounded(String::new(), limit.saturating_mul(Self::ITEM_BYTES));
        if write!(text, "{}", Shown(value, debug)).is_err() {
            text.0.push('…');
        }
        text.0
    }
}

impl<T> Reflect<T> for Opaque<T> {
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum> {
        path.is_empty().then(|| Datum::Opaque(self.text(value, limit)))
    }

    fn compare(&self, values @ [ours, theirs]: [&T; 2], comparison: &mut Comparison) {
        // Equal hash maps print differently, and what holds a NaN does not equal itself.
        let is_same = match self.eq {
            Some(eq) if eq(ours, theirs) => true,
            Some(eq) if eq(ours, ours) => false,
            _ => self.text(ours, usize::MAX) == self.text(theirs, usize::MAX),
        };
        if !is_same {
            comparison.report(self, values.map(Some));
        }
    }

    fn weigh(&self, value: &T, scale: &mut Scale) {
        scale.add_opaque(value, &self.weighing, self.debug.map(|debug| Shown(value, debug)));
    }

    fn check(&self, _: &T, _: &[Key], _: &Edit, _: &Structure) -> Result<Checked<T>, EditError> {
        Err(EditError::Unsupported)
    }
}

impl<T: 'static> Reflection<T> {
    /// The reflection of a number, text or untyped handle.
    pub fn leaf() -> Self
    where
        T: Leaf,
    {
        Self::leaf_in::<()>()
    }

    /// The reflection of a typed handle, in schema `S`.
    pub fn leaf_in<S: 'static>() -> Self
    where
        T: Leaf<S>,
    {
        Self::new(OfLeaf::<S>(PhantomData))
    }

    /// The reflection of a type of the game's, with the traits that it happens to have.
    pub fn opaque(debug: Option<Show<T>>, eq: Option<Equal<T>>, weighing: Weighing<T>) -> Self {
        Self::new(Opaque { debug, eq, weighing })
    }
}

#[doc(hidden)]
impl<T: PartialEq> Probe<T> {
    pub const EQ: Option<Equal<T>> = Some(T::eq);
}

/// Has that constant for a type that is not `PartialEq`.
#[doc(hidden)]
pub trait LacksEq<T> {
    const EQ: Option<Equal<T>> = None;
}

impl<T> LacksEq<T> for Probe<T> {}

/// The reflection of a type of the game's.
#[doc(hidden)]
#[macro_export]
macro_rules! __opaque_reflection {
    ($type:ty) => {{
        #[allow(unused_imports)]
        use $crate::internal::{LacksEq as _, LacksWeight as _};
        let debug = $crate::internal::abilities!($type, DEBUG);
        let weighing = $crate::internal::Weighing {
            exact: $crate::internal::Probe::<$type>::HEAP_SIZE,
            address: $crate::internal::Probe::<$type>::ADDRESS,
        };
        $crate::internal::Reflection::<$type>::opaque(debug, $crate::internal::Probe::<$type>::EQ, weighing)
    }};
}
