//! The values that fit 64 bits, and how each is rounded and packed.

use alloc::vec::Vec;

use ecsgen_runtime::Entity;

use super::saved::{put_number, take, take_number};
use crate::bits::{Bits, Reader, low, signed, unzigzag, width_of, zigzag};
use crate::error::{Malformed, require};

/// A kind of value. The numbers are widths in bits.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Bool,
    Char,
    Unsigned(u32),
    Signed(u32),
    /// A float, to the bit.
    Float(u32),
    /// A float as a signed count of steps. The least count is NaN, and the next and the greatest are the infinities.
    Stepped(u32, f64),
    Handle,
    /// The number of a variant or a state, of which there are this many.
    Choice(u64),
}

impl Word {
    /// Takes a value from the bytes that a save would hold.
    #[inline]
    pub fn take_saved(self, saved: &mut &[u8]) -> u64 {
        match self {
            Self::Bool => take(saved, 8),
            Self::Char => take(saved, 32),
            Self::Unsigned(width) | Self::Signed(width) => take(saved, width),
            Self::Handle => take(saved, 64),
            Self::Choice(_) => take_number(saved),
            // As in the feed of changes, there is one zero and one NaN.
            Self::Float(width) => match float(take(saved, width), width) {
                value if value.is_nan() => float_bits(f64::NAN, width),
                value => float_bits(value + 0.0, width),
            },
            Self::Stepped(width, step) => {
                let (value, most) = (float(take(saved, width), width), i64::MAX >> (64 - width));
                let count = match value {
                    _ if value.is_nan() => -most - 1,
                    f64::INFINITY => most,
                    f64::NEG_INFINITY => -most,
                    _ => ((value / step + if value < 0.0 { -0.5 } else { 0.5 }) as i64).clamp(1 - most, most - 1),
                };
                low(count as u64, width)
            }
        }
    }

    pub fn put_saved(self, word: u64, saved: &mut Vec<u8>) {
        let (bits, width) = match self {
            Self::Bool => (word, 8),
            Self::Char => (word, 32),
            Self::Unsigned(width) | Self::Signed(width) | Self::Float(width) => (word, width),
            Self::Handle => (word, 64),
            Self::Choice(_) => return put_number(word, saved),
            Self::Stepped(width, step) => (float_bits(unstepped(word, width, step), width), width),
        };
        saved.extend(&bits.to_le_bytes()[..width as usize / 8]);
    }

    pub fn is_finite(self, word: u64) -> bool {
        match self {
            Self::Float(width) => float(word, width).is_finite(),
            Self::Stepped(width, step) => float(float_bits(unstepped(word, width, step), width), width).is_finite(),
            _ => true,
        }
    }

    /// The width of a number that tends to change by little, so that its low bits can stand for it.
    #[inline]
    pub fn counted_width(self) -> Option<u32> {
        match self {
            Self::Unsigned(width) | Self::Signed(width) | Self::Stepped(width, _) => Some(width),
            _ => None,
        }
    }

    #[inline]
    pub fn write(self, word: u64, out: &mut Bits) {
        match self {
            Self::Bool => out.put(word, 1),
            Self::Char => out.sized(word, 21),
            Self::Unsigned(8) | Self::Signed(8) => out.put(word, 8),
            Self::Unsigned(width) => out.sized(word, width),
            Self::Signed(width) | Self::Stepped(width, _) => out.sized(zigzag(signed(word, width)), width),
            Self::Float(width) => out.put(word, width),
            Self::Handle => {
                out.sized(low(word, 32), 32);
                out.small((word >> 32) - 1, 0);
            }
            Self::Choice(count) => out.put(word, width_of(count.saturating_sub(1)).max(1)),
        }
    }

    pub fn read(self, from: &mut Reader<'_>) -> Result<u64, Malformed> {
        match self {
            Self::Bool => from.get(1),
            Self::Char => {
                let word = from.sized(21)?;
                require(char::from_u32(word as u32).is_some(), "a character is not valid").map(|()| word)
            }
            Self::Unsigned(8) | Self::Signed(8) => from.get(8),
            Self::Unsigned(width) => from.sized(width),
            Self::Signed(width) | Self::Stepped(width, _) => Ok(low(unzigzag(from.sized(width)?) as u64, width)),
            Self::Float(width) => from.get(width),
            Self::Handle => {
                let index = from.sized(32)? as u32;
                Ok(read_generation(index, from)?.to_bits())
            }
            Self::Choice(count) => {
                let word = from.get(width_of(count.saturating_sub(1)).max(1))?;
                require(word < count, "there is no such variant or state").map(|()| word)
            }
        }
    }
}

/// The handle that has this index, and the generation that comes next.
pub(crate) fn read_generation(index: u32, from: &mut Reader<'_>) -> Result<Entity, Malformed> {
    let generation = u32::try_from(from.small(0)? + 1).ok();
    let entity = generation.and_then(|generation| Entity::from_bits(u64::from(generation) << 32 | u64::from(index)));
    entity.ok_or(Malformed("a handle is not valid"))
}

#[inline]
fn float(bits: u64, width: u32) -> f64 {
    if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

#[inline]
fn float_bits(value: f64, width: u32) -> u64 {
    if width == 32 { (value as f32).to_bits().into() } else { value.to_bits() }
}

fn unstepped(word: u64, width: u32, step: f64) -> f64 {
    let (count, most) = (signed(word, width), i64::MAX >> (64 - width));
    match count {
        _ if count == most => f64::INFINITY,
        _ if count == -most => f64::NEG_INFINITY,
        _ if count < -most => f64::NAN,
        _ => count as f64 * step,
    }
}
