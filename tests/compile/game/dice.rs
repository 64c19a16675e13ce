//! What the functions of random games compute with. A function feeds all that it can read to its dice, and draws all
//! that it does from them, so a wrong value anywhere spreads to the world's checksum.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ecsgen_runtime::{Entity, Id, Timer};

use crate::user::{Full, Span};

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Write,
    Move,
    Spawn,
    Despawn,
    Link,
    Send,
    Search,
}

static HAS_HAPPENED: [AtomicBool; 7] = [const { AtomicBool::new(false) }; 7];

/// Games whose functions did nothing would agree about anything.
pub fn assert_every_effect_happened() {
    use Effect::*;
    for effect in [Write, Move, Spawn, Despawn, Link, Send, Search] {
        assert!(HAS_HAPPENED[effect as usize].load(Ordering::Relaxed), "no system got to {effect:?}");
    }
}

static COMPLAINTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

/// Unlike an assertion, it lets the game go on to be compared with its twins.
pub fn expect(holds: bool, complaint: &'static str) {
    if !holds {
        COMPLAINTS.lock().unwrap().insert(complaint);
    }
}

pub fn assert_no_complaints() {
    assert_eq!(*COMPLAINTS.lock().unwrap(), BTreeSet::new());
}

pub struct Dice {
    state: u64,
    /// The entity that handles and links are made to. It starts as a guess, and may be dead.
    pub other: Entity,
    /// Whether numbers take their type's whole range. Otherwise they are small, so that keys repeat and points are near.
    pub is_extreme: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let other = Entity::from_bits(1 << 32 | seed % 48).unwrap();
        Self { state: seed, other, is_extreme: false }
    }

    /// SplitMix64.
    pub fn roll(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.roll() % limit as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn does(&mut self, effect: Effect, odds: usize) -> bool {
        let does = self.one_in(odds);
        HAS_HAPPENED[effect as usize].fetch_or(does, Ordering::Relaxed);
        does
    }

    pub fn feed_bits(&mut self, bits: u64) {
        self.state = self.roll() ^ bits;
    }

    pub fn feed(&mut self, value: &impl Value) {
        value.feed(self);
    }

    pub fn meet(&mut self, entity: impl Into<Entity>) {
        self.feed(&entity.into());
    }

    pub fn make<T: Value>(&mut self) -> T {
        T::make(self)
    }
}

pub trait Value {
    fn feed(&self, dice: &mut Dice);
    fn make(dice: &mut Dice) -> Self;
}

/// Implements `Value` for a type, by way of a simpler one.
macro_rules! values {
    ($($ty:ty: |$value:ident| $parts:expr, |$dice:ident| $make:expr;)*) => {$(
        impl Value for $ty {
            fn feed(&self, dice: &mut Dice) {
                let $value = self;
                dice.feed(&$parts);
            }

            fn make($dice: &mut Dice) -> Self {
                $make
            }
        }
    )*};
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Value for $ty {
            fn feed(&self, dice: &mut Dice) {
                dice.feed_bits(*self as u64);
            }

            fn make(dice: &mut Dice) -> Self {
                if dice.is_extreme { [Self::MIN, Self::MAX, Self::MAX - 1][dice.below(3)] } else { dice.below(4) as Self }
            }
        }
    )*};
}

integers!(u8 i8 u16 i32 u32 u64 usize i128);

values! {
    bool: |it| u8::from(*it), |dice| dice.one_in(2);
    char: |it| u32::from(*it), |dice| ['a', 'é', '🦀'][dice.below(3)];
    f32: |it| it.to_bits(), |dice| dice.make::<f64>() as f32;
    f64: |it| it.to_bits(), |dice| (dice.below(16) as f64 - 3.0) * 0.3;
    String: |it| it.clone().into_bytes(), |dice| "né".repeat(dice.below(3));
    VecDeque<u8>: |it| Vec::from(it.clone()), |dice| dice.make::<Vec<_>>().into();
    (u8,): |it| it.0, |dice| (dice.make(),);
    (f32, bool): |it| [it.0, it.1.into()], |dice| (dice.make(), dice.make());
    glam::Vec2: |it| it.to_array(), |dice| Self::from_array(dice.make());
    glam::Vec3: |it| it.to_array(), |dice| Self::from_array(dice.make());
    glam::IVec2: |it| it.to_array(), |dice| Self::from_array(dice.make());
    glam::Quat: |it| it.to_array(), |dice| Self::from_array(dice.make());
    glam::Mat4: |it| it.to_cols_array(), |dice| Self::from_cols_array(&dice.make());
    Timer: |it| format!("{it:?}"), |dice| [Self::STOPPED, Self::seconds(0.05), Self::steps(dice.make())][dice.below(3)];
    Full: |it| it.0, |dice| Self(dice.make());
    Span: |it| [it.from, it.to.into()], |dice| Self { from: dice.make(), to: dice.make() };
}

impl Value for Entity {
    fn feed(&self, dice: &mut Dice) {
        dice.feed_bits(self.to_bits());
        if dice.one_in(2) {
            dice.other = *self;
        }
    }

    fn make(dice: &mut Dice) -> Self {
        dice.other
    }
}

impl<A: 'static> Value for Id<A> {
    fn feed(&self, dice: &mut Dice) {
        dice.meet(*self);
    }

    fn make(dice: &mut Dice) -> Self {
        use serde::de::{Deserialize, IntoDeserializer, value::Error};
        // Only a world or a file gives typed handles.
        Self::deserialize(IntoDeserializer::<Error>::into_deserializer(dice.other.to_string())).unwrap()
    }
}

impl<T: Value> Value for Option<T> {
    fn feed(&self, dice: &mut Dice) {
        self.iter().for_each(|it| dice.feed(it));
    }

    fn make(dice: &mut Dice) -> Self {
        (!dice.one_in(4)).then(|| dice.make())
    }
}

impl<T: Value> Value for Vec<T> {
    fn feed(&self, dice: &mut Dice) {
        self.iter().for_each(|it| dice.feed(it));
    }

    fn make(dice: &mut Dice) -> Self {
        Self::from_iter((0..dice.below(4)).map(|_| dice.make()))
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn feed(&self, dice: &mut Dice) {
        self.iter().for_each(|it| dice.feed(it));
    }

    fn make(dice: &mut Dice) -> Self {
        std::array::from_fn(|_| dice.make())
    }
}

/// Implements `Value` for a declared struct or newtype, or for an enum of `None`, `Type` and `Some` with these fields.
#[macro_export]
macro_rules! declared {
    (struct $ty:ty { $($field:tt)* }) => {
        impl $crate::dice::Value for $ty {
            fn feed(&self, dice: &mut $crate::dice::Dice) {
                dice.feed_bits(1);
                $(dice.feed(&self.$field);)*
            }

            fn make(dice: &mut $crate::dice::Dice) -> Self {
                Self { $($field: dice.make()),* }
            }
        }
    };
    (enum $ty:ty { $($field:ident)* }) => {
        impl $crate::dice::Value for $ty {
            fn feed(&self, dice: &mut $crate::dice::Dice) {
                match self {
                    Self::None => dice.feed_bits(1),
                    Self::Type => dice.feed_bits(2),
                    Self::Some { $($field),* } => { $(dice.feed($field);)* }
                }
            }

            fn make(dice: &mut $crate::dice::Dice) -> Self {
                match dice.below(4) {
                    0 => Self::None,
                    1 => Self::Type,
                    _ => Self::Some { $($field: dice.make()),* },
                }
            }
        }
    };
}
