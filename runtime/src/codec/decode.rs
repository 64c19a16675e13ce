//! Putting values together again.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{Fault, Input, Scalar, Shape, Value};
use crate::encode::Encode;
use crate::{Entity, Handle, Id};

/// The reverse of [`Encode`], and a description of what passes between the two.
#[diagnostic::on_unimplemented(
    message = "`{Self}` holds a type of yours that cannot be loaded",
    note = "it needs `Serialize` and `Deserialize`, unless what holds it is `transient` or `derived`"
)]
pub trait Decode: Encode {
    /// The description that files hold.
    fn shape() -> Shape;
    /// Reads one value.
    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault>;

    /// What a prefab writes for a whole item, in the form of [`shape`](Self::shape).
    fn spelled_out(written: Value) -> Result<Value, Fault> {
        Ok(written)
    }
}

macro_rules! scalars {
    ($($type:ty as $scalar:ident: |$input:ident| $read:expr;)*) => {$(
        impl Decode for $type {
            fn shape() -> Shape {
                Shape::Scalar(Scalar::$scalar)
            }

            #[inline]
            fn decode($input: &mut Input<'_>) -> Result<Self, Fault> {
                $read
            }
        }
    )*};
    ($($type:ty as $scalar:ident),*) => {
        scalars!($($type as $scalar: |input| input.array().map(Self::from_le_bytes);)*);
    };
}

scalars!(u8 as U8, u16 as U16, u32 as U32, u64 as U64, u128 as U128, f32 as F32);
scalars!(i8 as I8, i16 as I16, i32 as I32, i64 as I64, i128 as I128, f64 as F64);
scalars! {
    usize as U64: |input| u64::decode(input)?.try_into().map_err(|_| Fault::new("a `usize` is too large for this machine"));
    isize as I64: |input| i64::decode(input)?.try_into().map_err(|_| Fault::new("an `isize` is too large for this machine"));
    bool as Bool: |input| u8::decode(input).and_then(|byte| if byte < 2 { Ok(byte == 1) } else { Err(invalid("bool")) });
    char as Char: |input| char::from_u32(u32::decode(input)?).ok_or_else(|| invalid("character"));
    String as String: |input| input.text();
    Entity as Entity: |input| Entity::from_bits(u64::decode(input)?).ok_or_else(|| invalid("handle"));
}

fn invalid(what: &str) -> Fault {
    Fault::new(format_args!("a {what} is not valid"))
}

impl<A: 'static> Decode for Id<A> {
    fn shape() -> Shape {
        Entity::shape()
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<Self, Fault> {
        Entity::decode(input).map(Self::assume)
    }
}

impl<K: Decode> Decode for Option<K> {
    fn shape() -> Shape {
        Shape::Option(Box::new(K::shape()))
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
        bool::decode(input)?.then(|| K::decode(input)).transpose()
    }
}

impl<K: Decode> Decode for Vec<K> {
    fn shape() -> Shape {
        Shape::List(Box::new(K::shape()))
    }

    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
        input.list(K::decode)
    }
}

impl<K: Decode, const N: usize> Decode for [K; N] {
    fn shape() -> Shape {
        Shape::Array(Box::new(K::shape()), N)
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
        // The quick way holds the array several times over, which a large one must not do on the stack.
        if size_of::<Self::Value>() <= 256 { small_array::<K, N>(input) } else { large_array::<K, N>(input) }
    }
}

#[inline]
fn small_array<K: Decode, const N: usize>(input: &mut Input<'_>) -> Result<[K::Value; N], Fault> {
    let mut items = [const { None }; N];
    for item in &mut items {
        *item = Some(K::decode(input)?);
    }
    Ok(items.map(|item| item.expect("the loop filled every place")))
}

fn large_array<K: Decode, const N: usize>(input: &mut Input<'_>) -> Result<[K::Value; N], Fault> {
    let items = (0..N).map(|_| K::decode(input)).collect::<Result<Vec<_>, _>>()?;
    items.try_into().map_err(|_| invalid("list"))
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Decode, $($rest: Decode),*> Decode for ($first, $($rest,)*) {
            fn shape() -> Shape {
                Shape::Tuple(vec![$first::shape(), $($rest::shape()),*])
            }

            #[inline]
            fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
                Ok(($first::decode(input)?, $($rest::decode(input)?,)*))
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

impl<T: Default + 'static> Decode for crate::encode::Unit<T> {
    fn shape() -> Shape {
        Shape::Struct(Vec::new())
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<T, Fault> {
        input.array::<1>().map(|_| T::default())
    }
}
