//! Taking values apart into a stream of scalars, for checksums and files.
//!
//! The traits are implemented by a *codec* rather than by the value's type. Most types are their own codec; a foreign
//! one has a marker, so that no two schemas, and no two spellings of one type, ever compete for an implementation.

mod hasher;

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::Hash;
use core::marker::PhantomData;

pub(crate) use hasher::Hasher;

use crate::{Entity, Id};

/// Takes in the scalars of a value: a checksum, or the bytes of a save.
pub trait Sink {
    /// Whether it only hashes, so that what is equal must look the same to it.
    const HASHES: bool;

    /// An integer in little-endian order, or the contents of a text.
    fn bytes(&mut self, bytes: &[u8]);
    /// A length, a variant or another number that tends to be small.
    fn number(&mut self, number: u64);
    /// A float.
    fn f32(&mut self, value: f32);
    /// A double.
    fn f64(&mut self, value: f64);
    /// Notes that a user's type would not be taken apart.
    fn fail(&mut self, cause: &str);
    /// Notes a hash of the Rust types within a user's value. Files lack them, but they tell `3_u8` from `3_u32`.
    fn user_kinds(&mut self, _kinds: u64) {}

    /// A value with codec `K`.
    #[inline(always)]
    fn put<K: Encode>(&mut self, value: &K::Value)
    where
        Self: Sized,
    {
        K::encode(value, self);
    }

    /// A text, with its length.
    #[inline]
    fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.bytes(text.as_bytes());
    }
}

/// A struct gives its fields in the order of their names, and an enum numbers its variants in the order of theirs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` holds a type of yours that cannot be checksummed or saved",
    note = "it needs `Serialize` if the schema has the \"save\" or \"prefabs\" feature, and `Hash` otherwise"
)]
pub trait Encode: 'static {
    /// The type that this is a codec of.
    type Value: 'static;

    /// Gives one value to `out`.
    fn encode(value: &Self::Value, out: &mut impl Sink);
}

macro_rules! scalars {
    ($($type:ty: |$value:ident, $out:ident| $write:expr;)*) => {$(
        impl Encode for $type {
            type Value = Self;

            #[inline(always)]
            fn encode($value: &Self, $out: &mut impl Sink) {
                $write;
            }
        }
    )*};
    ($($integer:ty)*) => {
        scalars!($($integer: |value, out| out.bytes(&value.to_le_bytes());)*);
    };
}

scalars!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);
scalars! {
    usize: |value, out| u64::encode(&(*value as u64), out);
    isize: |value, out| i64::encode(&(*value as i64), out);
    bool: |value, out| out.bytes(&[u8::from(*value)]);
    char: |value, out| u32::encode(&u32::from(*value), out);
    f32: |value, out| out.f32(*value);
    f64: |value, out| out.f64(*value);
    String: |value, out| out.text(value);
    Entity: |value, out| u64::encode(&value.to_bits(), out);
}

impl<A: 'static> Encode for Id<A> {
    type Value = Self;

    #[inline(always)]
    fn encode(value: &Self, out: &mut impl Sink) {
        Entity::encode(&value.entity(), out);
    }
}

impl<K: Encode> Encode for Option<K> {
    type Value = Option<K::Value>;

    #[inline]
    fn encode(value: &Self::Value, out: &mut impl Sink) {
        bool::encode(&value.is_some(), out);
        if let Some(value) = value {
            K::encode(value, out);
        }
    }
}

impl<K: Encode> Encode for Vec<K> {
    type Value = Vec<K::Value>;

    fn encode(values: &Self::Value, out: &mut impl Sink) {
        out.number(values.len() as u64);
        values.iter().for_each(|value| K::encode(value, out));
    }
}

impl<K: Encode, const N: usize> Encode for [K; N] {
    type Value = [K::Value; N];

    #[inline]
    fn encode(values: &Self::Value, out: &mut impl Sink) {
        values.iter().for_each(|value| K::encode(value, out));
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Encode, $($rest: Encode),*> Encode for ($first, $($rest,)*) {
            type Value = ($first::Value, $($rest::Value,)*);

            #[inline]
            fn encode(($first, $($rest,)*): &Self::Value, out: &mut impl Sink) {
                $first::encode($first, out);
                $($rest::encode($rest, out);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

/// The codec of a user's type in a schema that only checksums it.
pub struct Hashed<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Hash + 'static> Encode for Hashed<T> {
    type Value = T;

    fn encode(value: &T, out: &mut impl Sink) {
        value.hash(&mut Forward { out, length: None });
    }
}

struct Forward<'a, O> {
    out: &'a mut O,
    /// The last thing written, if it may be the length of a slice.
    length: Option<usize>,
}

/// The trait's own methods would pass on the machine's byte order.
macro_rules! little_endian {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, number: $type) {
            self.length = None;
            self.out.bytes(&number.to_le_bytes());
        }
    )*};
}

impl<O: Sink> core::hash::Hasher for Forward<'_, O> {
    little_endian!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    // A slice of integers comes as its length and then its memory, with nothing to tell a `usize` from a `u64`. So
    // 64-bit words that all fit 32 bits count as those halves, which is what a 32-bit target writes for a `usize`.
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        let numbers = words.iter().map(|&word| i64::from_ne_bytes(word));
        let is_slice = self.length.take() == Some(words.len()) && rest.is_empty();
        let (unsigned, signed) = (|number| u32::try_from(number).is_ok(), |number| i32::try_from(number).is_ok());
        if is_slice && (numbers.clone().all(unsigned) || numbers.clone().all(signed)) {
            self.out.bytes(&Vec::from_iter(numbers.flat_map(|number| (number as u32).to_ne_bytes())));
        } else {
            self.out.bytes(bytes);
        }
    }

    // Lengths and discriminants come this way, and must not depend on the size of a pointer.
    fn write_usize(&mut self, number: usize) {
        self.length = Some(number);
        self.out.number(number as u64);
    }

    // The trait's own method would not extend the sign of a 32-bit number.
    fn write_isize(&mut self, number: isize) {
        self.length = None;
        self.out.number(number as i64 as u64);
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// The codec of a tag, or of any other struct without fields.
pub struct Unit<T>(PhantomData<T>);

impl<T: 'static> Encode for Unit<T> {
    type Value = T;

    #[inline(always)]
    fn encode(_: &T, out: &mut impl Sink) {
        // With a byte each, a file cannot claim more of them than it has room for.
        out.bytes(&[0]);
    }
}
