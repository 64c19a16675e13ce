//! The descriptions of the types that every schema has.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Description, Support};
#[cfg(feature = "inspect")]
use crate::accessor::Accessor;
use crate::encode::Unit;
#[cfg(feature = "trees")]
use crate::handles::HandleMap;
#[cfg(feature = "inspect")]
use crate::reflection::{Fields, Reflection};
use crate::world::schema::ArchetypeIn;
use crate::{Entity, Id};

const HANDLE: Support = Support { has_handles: true, ..Support::PLAIN };

fn default_of<S, K: Description<S>>() -> K::Value {
    K::DEFAULT.expect("a type has a default only if all its parts have")()
}

macro_rules! scalars {
    ($($type:ty)*) => {$(
        impl<S> Description<S> for $type {
            const DEFAULT: Option<fn() -> Self> = Some(Self::default);

            #[cfg(feature = "inspect")]
            fn reflection() -> Reflection<Self> {
                Reflection::leaf()
            }
        }
    )*};
}

scalars!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char String);

impl<S> Description<S> for Entity {
    const SUPPORT: Support = HANDLE;

    #[cfg(feature = "trees")]
    fn map_handles(entity: &mut Self, map: &mut HandleMap<'_>) {
        map.apply(entity);
    }

    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<Self> {
        Reflection::leaf()
    }
}

impl<S: 'static, A: ArchetypeIn<S>> Description<S> for Id<A> {
    const SUPPORT: Support = HANDLE;

    #[cfg(feature = "trees")]
    fn map_handles(id: &mut Self, map: &mut HandleMap<'_>) {
        map.apply_typed::<S, A>(id);
    }

    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<Self> {
        Reflection::leaf_in::<S>()
    }
}

impl<S, T: Default + 'static> Description<S> for Unit<T> {
    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<T> {
        Fields::NONE.finish()
    }
}

impl<S, K: Description<S>> Description<S> for Option<K> {
    const SUPPORT: Support = K::SUPPORT;
    const DEFAULT: Option<fn() -> Self::Value> = Some(|| None);

    #[cfg(feature = "trees")]
    fn map_handles(value: &mut Self::Value, map: &mut HandleMap<'_>) {
        map_each::<S, K>(value.as_mut_slice(), map);
    }

    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<Self::Value> {
        K::reflection().optional(K::DEFAULT)
    }
}

impl<S, K: Description<S>> Description<S> for Vec<K> {
    const SUPPORT: Support = K::SUPPORT;
    const DEFAULT: Option<fn() -> Self::Value> = Some(Vec::new);

    #[cfg(feature = "trees")]
    fn map_handles(values: &mut Self::Value, map: &mut HandleMap<'_>) {
        map_each::<S, K>(values, map);
    }

    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<Self::Value> {
        K::reflection().vec(K::DEFAULT)
    }
}

impl<S, K: Description<S>, const N: usize> Description<S> for [K; N] {
    const SUPPORT: Support = K::SUPPORT;
    const DEFAULT: Option<fn() -> Self::Value> =
        if N == 0 || K::DEFAULT.is_some() { Some(|| core::array::from_fn(|_| default_of::<S, K>())) } else { None };

    #[cfg(feature = "trees")]
    fn map_handles(values: &mut Self::Value, map: &mut HandleMap<'_>) {
        map_each::<S, K>(values, map);
    }

    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<Self::Value> {
        K::reflection().array()
    }
}

#[cfg(feature = "trees")]
fn map_each<S, K: Description<S>>(values: &mut [K::Value], map: &mut HandleMap<'_>) {
    if K::SUPPORT.has_handles {
        values.iter_mut().for_each(|value| K::map_handles(value, map));
    }
}

/// Takes the members of the last tuple, and then those that the longer ones add.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $position:tt $member:ident $($rest:tt)*) => {
        tuples!(@one $($done)* $position $member);
        tuples!([$($done)* $position $member] $($rest)*);
    };
    (@one $($position:tt $member:ident)*) => {
        impl<S, $($member: Description<S>),*> Description<S> for ($($member,)*) {
            const SUPPORT: Support = Support::PLAIN $(.and($member::SUPPORT))*;
            const DEFAULT: Option<fn() -> Self::Value> =
                if $($member::DEFAULT.is_some())&&* { Some(|| ($(default_of::<S, $member>(),)*)) } else { None };

            #[cfg(feature = "trees")]
            fn map_handles(tuple: &mut Self::Value, map: &mut HandleMap<'_>) {
                $($member::map_handles(&mut tuple.$position, map);)*
            }

            #[cfg(feature = "inspect")]
            fn reflection() -> Reflection<Self::Value> {
                Fields::<Self::Value>::NONE
                    $(.field(
                        stringify!($position),
                        Accessor(|tuple| &tuple.$position, |tuple| &mut tuple.$position),
                        $member::reflection(),
                    ))*
                    .finish()
            }
        }
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
