//! Codecs for the standard library's containers of declared types, which have no serde traits of their own.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Deref;

use super::{Decode, Fault, Input, Shape};
use crate::encode::{Encode, Hasher, Sink};

/// The codec of a collection `C` of items with codec `K`, such as a `VecDeque`. `HASHED` if their order is chance.
pub struct Collection<C, K, const HASHED: bool>(PhantomData<(C, K)>);

impl<C: 'static, K: Encode, const HASHED: bool> Encode for Collection<C, K, HASHED>
where
    for<'a> &'a C: IntoIterator<Item = &'a K::Value>,
{
    type Value = C;

    fn encode(items: &C, out: &mut impl Sink) {
        let mut items = Vec::from_iter(items);
        if HASHED {
            items.sort_by_cached_key(|item| rank::<K>(item));
        }
        out.number(items.len() as u64);
        items.into_iter().for_each(|item| K::encode(item, out));
    }
}

impl<C: FromIterator<K::Value> + 'static, K: Decode, const HASHED: bool> Decode for Collection<C, K, HASHED>
where
    Self: Encode<Value = C>,
{
    fn shape() -> Shape {
        Vec::<K>::shape()
    }

    fn decode(input: &mut Input<'_>) -> Result<C, Fault> {
        input.list(K::decode).map(C::from_iter)
    }
}

/// The codec of a map `C` whose keys and values have codecs `K` and `V`. It is saved as a list of pairs.
pub struct Dictionary<C, K, V, const HASHED: bool>(PhantomData<(C, K, V)>);

impl<C: 'static, K: Encode, V: Encode, const HASHED: bool> Encode for Dictionary<C, K, V, HASHED>
where
    for<'a> &'a C: IntoIterator<Item = (&'a K::Value, &'a V::Value)>,
{
    type Value = C;

    fn encode(entries: &C, out: &mut impl Sink) {
        let mut entries = Vec::from_iter(entries);
        if HASHED {
            entries.sort_by_cached_key(|(key, _)| rank::<K>(key));
        }
        out.number(entries.len() as u64);
        for (key, value) in entries {
            K::encode(key, out);
            V::encode(value, out);
        }
    }
}

impl<C: FromIterator<(K::Value, V::Value)> + 'static, K: Decode, V: Decode, const HASHED: bool> Decode
    for Dictionary<C, K, V, HASHED>
where
    Self: Encode<Value = C>,
{
    fn shape() -> Shape {
        Vec::<(K, V)>::shape()
    }

    fn decode(input: &mut Input<'_>) -> Result<C, Fault> {
        input.list(<(K, V)>::decode).map(C::from_iter)
    }
}

/// An order that equal hash maps share, so that they give one checksum and one save.
fn rank<K: Encode>(key: &K::Value) -> u64 {
    let mut hasher = Hasher::new();
    K::encode(key, &mut hasher);
    hasher.finish()
}

/// The codec of a `Box`, `Rc` or `Arc` of a value with codec `K`.
pub struct Pointer<P, K>(PhantomData<(P, K)>);

impl<P: Deref<Target = K::Value> + 'static, K: Encode> Encode for Pointer<P, K> {
    type Value = P;

    fn encode(pointer: &P, out: &mut impl Sink) {
        K::encode(pointer, out);
    }
}

impl<P: Deref<Target = K::Value> + From<K::Value> + 'static, K: Decode> Decode for Pointer<P, K> {
    fn shape() -> Shape {
        K::shape()
    }

    fn decode(input: &mut Input<'_>) -> Result<P, Fault> {
        K::decode(input).map(P::from)
    }
}
