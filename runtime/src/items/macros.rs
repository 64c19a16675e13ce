//! The macros with which generated code describes its types. They expand where `rt` and `Schema` are in scope.
//!
//! ```text
//! rt::record!(#[decoded] foreign::Stats => data::Stats {
//!     max_speed as "maxSpeed" was ["speed"]: f32 = Some(|| 2.0),
//!     armour: u8,
//! } declared ["armour", "maxSpeed"] = data::Stats::default());
//! ```
//!
//! | Part | Is there if |
//! |---|---|
//! | `#[decoded]` | A file can hold the type |
//! | `marker =>` | The type is defined elsewhere, so that a marker implements its traits |
//! | `as`, `was`, `=` on a field | Its name in the schema is not its name in Rust, it has former names, it has a default |
//! | `declared` | The schema has another order than files, where fields and variants go in the order of their names |
//! | `=` at the end | The type has a default, and can be the item of a list |

/// Describes a struct with named fields.
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($(#[$decoded:ident])? $type:ty { $($fields:tt)* } $($rest:tt)*) => {
        rt::record!($(#[$decoded])? $type => $type { $($fields)* } $($rest)*);
    };
    (
        $(#[$decoded:ident])? $codec:ty => $type:ty {
            $($field:ident $(as $label:literal)? $(was $was:tt)?: $of:ty $(= $default:expr)?),* $(,)?
        }
        $(declared $order:tt)? $(= $own_default:expr)?
    ) => {
        rt::describe! {
            [$($decoded)?] $codec => $type, $($own_default)?;
            parts [$($of),*];
            encode |value, out| {
                $(out.put::<$of>(&value.$field);)*
                if rt::is_empty!($($field)*) { out.put::<rt::Unit<()>>(&()) }
            };
            shape rt::Shape::of_struct([$(
                rt::Field::of::<$of>(rt::label!($field $($label)?), rt::or_none!($($default)?)) $(.was(&$was))?
            ),*]);
            decode |input| {
                if rt::is_empty!($($field)*) { input.take::<rt::Unit<()>>()? }
                Ok(Described { $($field: input.take::<$of>()?),* })
            };
            handles |value, map| { $(<$of as rt::Description<Schema>>::map_handles(&mut value.$field, map);)* };
            reflection rt::Fields::<$type>::NONE
                $(.field(
                    rt::label!($field $($label)?),
                    rt::field!(Described.$field),
                    <$of as rt::Description<Schema>>::reflection(),
                ))*
                $(.in_order(&$order))?
                .finish();
        }
    };
}

/// Describes a struct that wraps one value.
#[doc(hidden)]
#[macro_export]
macro_rules! __newtype {
    ($(#[$decoded:ident])? $type:ty: $($rest:tt)*) => {
        rt::newtype!($(#[$decoded])? $type => $type: $($rest)*);
    };
    ($(#[$decoded:ident])? $codec:ty => $type:ty: $of:ty $(= $own_default:expr)?) => {
        rt::describe! {
            [$($decoded)?] $codec => $type, $($own_default)?;
            parts [$of];
            encode |value, out| out.put::<$of>(&value.0);
            shape rt::Shape::of::<$of>();
            decode |input| Ok(Described { 0: input.take::<$of>()? });
            handles |value, map| <$of as rt::Description<Schema>>::map_handles(&mut value.0, map);
            reflection rt::Reflection::newtype(rt::field!(Described.0), <$of as rt::Description<Schema>>::reflection());
        }
    };
}

/// Describes an enum. A variant has its number in files before it, and after it the function that makes one.
#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    ($(#[$decoded:ident])? $type:ty as $($rest:tt)*) => {
        rt::enumeration!($(#[$decoded])? $type => $type as $($rest)*);
    };
    (
        $(#[$decoded:ident])? $codec:ty => $type:ty as $name:literal {$(
            $number:literal $variant:ident $(as $variant_label:literal)? $(was $variant_was:tt)? {
                $($field:ident $(as $label:literal)? $(was $was:tt)?: $of:ty $(= $default:expr)?),* $(,)?
            }
            $(declared $field_order:tt)? $(= $make:expr)?
        ),* $(,)?}
        $(declared $order:tt)? $(= $own_default:expr)?
    ) => {
        rt::describe! {
            [$($decoded)?] $codec => $type, $($own_default)?;
            parts [$($($of,)*)*];
            encode |value, out| match value {$(
                Described::$variant { $($field),* } => {
                    out.number($number);
                    $(out.put::<$of>($field);)*
                }
            )*};
            shape rt::Shape::of_enum([$(
                rt::Field::variant(rt::label!($variant $($variant_label)?), [$(
                    rt::Field::of::<$of>(rt::label!($field $($label)?), rt::or_none!($($default)?)) $(.was(&$was))?
                ),*]) $(.was(&$variant_was))?
            ),*]);
            decode |input| match input.number()? {
                $($number => Ok(Described::$variant { $($field: input.take::<$of>()?),* }),)*
                _ => Err(input.unknown_variant()),
            };
            handles |value, map| match value {$(
                Described::$variant { $($field),* } => { $(<$of as rt::Description<Schema>>::map_handles($field, map);)* }
            )*};
            reflection rt::Choice::<$type>::of($name)
                $(.variant(
                    rt::label!($variant $($variant_label)?),
                    |value| matches!(value, Described::$variant { .. }),
                    rt::variant_maker!($variant [$($field)*] $($make)?),
                    rt::Fields::<$type>::NONE
                        $(.field(
                            rt::label!($field $($label)?),
                            rt::Accessor(
                                |value| match value { Described::$variant { $field, .. } => $field, _ => unreachable!() },
                                |value| match value { Described::$variant { $field, .. } => $field, _ => unreachable!() },
                            ),
                            <$of as rt::Description<Schema>>::reflection(),
                        ))*
                        $(.in_order(&$field_order))?,
                ))*
                $(.in_order(&$order))?
                .finish();
        }
    };
}

/// Describes a type of glam's as an array, whose items have these names.
#[doc(hidden)]
#[macro_export]
macro_rules! __numbers {
    ($codec:ty => $type:ty as $array:ty, $names:expr, |$value:ident| $to:expr, |$numbers:ident| $from:expr $(,)?) => {
        rt::describe! {
            [decoded] $codec => $type, <$type>::default();
            parts [];
            encode |$value, out| out.put::<$array>(&$to);
            shape rt::Shape::of::<$array>();
            decode |input| input.take::<$array>().map(|$numbers| $from);
            handles |value, map| ();
            reflection rt::Reflection::numbers(&$names, |$value: &$type| $to, |$numbers: $array| $from);
        }
    };
}

/// Describes a type that the schema cannot see into, by whichever traits it has.
///
/// A standard container has a second codec, over its `contents`, for when serde cannot write those. The last part finds
/// the type's handles.
#[doc(hidden)]
#[macro_export]
macro_rules! __opaque {
    (
        $codec:ty => $type:ty, by $first:ty $(, or $second:ty, contents $contents:ty)?
        $(, |$value:ident, $map:ident| $handles:expr)? $(,)?
    ) => {
        const _: () = {
            use rt::Unsupported as _;

            const BY_FIRST: rt::Support = rt::Support {
                encodes: rt::Attempt::<$first, $type>::ENCODES,
                decodes: rt::Attempt::<$first, $type>::DECODES,
                has_handles: !rt::is_empty!($($value)?),
            };

            impl rt::Encode for $codec {
                type Value = $type;

                #[inline]
                fn encode(value: &$type, out: &mut impl rt::Sink) {
                    $(if !BY_FIRST.decodes { return rt::Attempt::<$second, $type>::encode(value, out) })?
                    rt::Attempt::<$first, $type>::encode(value, out);
                }
            }

            rt::if_decoding! {
                impl rt::Decode for $codec {
                    #[inline]
                    fn shape() -> rt::Shape {
                        $(if !BY_FIRST.decodes { return rt::Attempt::<$second, $type>::shape() })?
                        rt::Attempt::<$first, $type>::shape()
                    }

                    #[inline]
                    fn decode(input: &mut rt::Input<'_>) -> Result<$type, rt::Fault> {
                        $(if !BY_FIRST.decodes { return rt::Attempt::<$second, $type>::decode(input) })?
                        rt::Attempt::<$first, $type>::decode(input)
                    }
                }
            }

            impl rt::Description<Schema> for $codec {
                const SUPPORT: rt::Support = $(if !BY_FIRST.decodes {
                    let contents = <$contents as rt::Description<Schema>>::SUPPORT;
                    rt::Support {
                        encodes: contents.encodes && rt::Attempt::<$second, $type>::ENCODES,
                        decodes: contents.decodes && rt::Attempt::<$second, $type>::DECODES,
                        ..BY_FIRST
                    }
                } else)? { BY_FIRST };

                $(rt::if_trees! {
                    #[inline]
                    fn map_handles($value: &mut $type, $map: &mut rt::HandleMap<'_>) {
                        use rt::Closed as _;
                        $handles;
                    }
                })?

                $crate::if_inspected! {
                    #[inline]
                    fn reflection() -> rt::Reflection<$type> {
                        rt::opaque_reflection!($type)
                    }
                }
            }
        };
    };
}

/// Implements the traits of a description, with the parts that the runtime's features call for. With `inline`, a game
/// generates no machine code for the functions that it never calls.
#[doc(hidden)]
#[macro_export]
macro_rules! __describe {
    (
        [$($decoded:ident)?] $codec:ty => $type:ty, $($default:expr)?;
        parts [$($part:ty),* $(,)?];
        encode |$value:ident, $out:ident| $encode:expr;
        shape $shape:expr;
        decode |$input:ident| $decode:expr;
        handles |$holder:ident, $map:ident| $handles:expr;
        reflection $reflection:expr;
    ) => {
        const _: () = {
            // A literal or a pattern cannot start with a `$type`.
            type Described = $type;

            impl rt::Encode for $codec {
                type Value = $type;

                #[inline]
                fn encode($value: &$type, $out: &mut impl rt::Sink) {
                    $encode
                }
            }

            rt::if_decoding! {
                impl rt::Decode for $codec {
                    #[inline]
                    fn shape() -> rt::Shape {
                        rt::decoded!($($decoded)? { $shape })
                    }

                    #[inline]
                    fn decode($input: &mut rt::Input<'_>) -> Result<$type, rt::Fault> {
                        rt::decoded!($($decoded)? { $decode })
                    }
                }
            }

            impl rt::Description<Schema> for $codec {
                const SUPPORT: rt::Support = rt::Support { decodes: !rt::is_empty!($($decoded)?), ..rt::Support::PLAIN }
                    $(.and(<$part as rt::Description<Schema>>::SUPPORT))*;

                rt::if_trees! {
                    #[inline]
                    fn map_handles($holder: &mut $type, $map: &mut rt::HandleMap<'_>) {
                        $handles
                    }
                }

                $crate::if_inspected! {
                    $(const DEFAULT: Option<fn() -> $type> = Some(|| $default);)?

                    #[inline]
                    fn reflection() -> rt::Reflection<$type> {
                        $reflection
                    }
                }
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __decoded {
    (decoded $code:block) => {
        $code
    };
    ($code:block) => {
        rt::unsupported()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __is_empty {
    () => {
        true
    };
    ($($token:tt)+) => {
        false
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __or_none {
    () => {
        None
    };
    ($option:expr) => {
        $option
    };
}

/// The name of a field or a variant in the schema.
#[doc(hidden)]
#[macro_export]
macro_rules! __label {
    ($name:ident) => {
        ::core::stringify!($name)
    };
    ($name:ident $label:literal) => {
        $label
    };
}

/// A variant without fields needs no function to be written for it.
#[doc(hidden)]
#[macro_export]
macro_rules! __variant_maker {
    ($variant:ident []) => {
        Some(|| Described::$variant {})
    };
    ($variant:ident $fields:tt $($make:expr)?) => {
        rt::or_none!($($make)?)
    };
}
