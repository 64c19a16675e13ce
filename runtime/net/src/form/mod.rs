//! How the values of one type are packed into bits, as its shape decides.

mod saved;
mod word;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ecsgen_runtime::internal::remote::{Scalar, length_of_user_value};
use ecsgen_runtime::internal::{Field, Shape};
pub(crate) use saved::Saved;
use saved::{put_number, take_bytes, take_number};
pub(crate) use word::{Word, read_generation};

use crate::ClientId;
use crate::bits::{Bits, Reader};
use crate::error::{Malformed, require};

/// An array with more leaves than this is one leaf, and is sent whole when any of it changes.
const MOST_LEAVES: usize = 64;

/// But for a sender, every value takes at least a bit, which bounds the work that a packet can ask for.
#[derive(Clone)]
pub(crate) enum Form {
    Word(Word),
    /// The field of an input that the server fills in.
    Sender,
    /// A struct without fields.
    Unit,
    Text,
    /// A type of the user's, as serde wrote it.
    User,
    List(Box<Form>),
    Array(Box<Form>, usize),
    Tuple(Vec<Form>),
    /// Also an `Option`, since a save has the same bytes for `false` and `true` as for the first two variants.
    Enum(Vec<Form>),
}

impl Form {
    pub fn of(shape: &Shape, step: Option<f64>) -> Self {
        let of = |shape| Self::of(shape, step);
        let float = |width| step.map_or(Word::Float(width), |step| Word::Stepped(width, step));
        let of_fields = |fields: &[Field]| Self::Tuple(fields.iter().map(|it| Self::of(it.shape(), step)).collect());
        match shape {
            Shape::Scalar(scalar) => Self::Word(match scalar {
                Scalar::String => return Self::Text,
                Scalar::U128 => return Self::Tuple(vec![Self::Word(Word::Unsigned(64)); 2]),
                Scalar::I128 => return Self::Tuple(vec![Self::Word(Word::Signed(64)); 2]),
                Scalar::Bool => Word::Bool,
                Scalar::Char => Word::Char,
                Scalar::U8 => Word::Unsigned(8),
                Scalar::U16 => Word::Unsigned(16),
                Scalar::U32 => Word::Unsigned(32),
                Scalar::U64 => Word::Unsigned(64),
                Scalar::I8 => Word::Signed(8),
                Scalar::I16 => Word::Signed(16),
                Scalar::I32 => Word::Signed(32),
                Scalar::I64 => Word::Signed(64),
                Scalar::F32 => float(32),
                Scalar::F64 => float(64),
                Scalar::Entity => Word::Handle,
            }),
            Shape::User(_) => Self::User,
            Shape::Option(inner) => Self::Enum(vec![Self::Tuple(Vec::new()), of(inner)]),
            Shape::List(inner) => Self::List(Box::new(of(inner))),
            Shape::Array(inner, len) => Self::Array(Box::new(of(inner)), *len),
            Shape::Tuple(members) => Self::Tuple(members.iter().map(of).collect()),
            Shape::Struct(fields) if fields.is_empty() => Self::Unit,
            Shape::Struct(fields) => of_fields(fields),
            Shape::Enum(variants) if variants.iter().all(|variant| fields(variant.shape()).is_empty()) => {
                Self::Word(Word::Choice(variants.len() as u64))
            }
            Shape::Enum(variants) => Self::Enum(variants.iter().map(|it| of_fields(fields(it.shape()))).collect()),
        }
    }

    /// The form of an input, which is a struct with the field `sender`.
    pub fn of_input(shape: &Shape, step: Option<f64>) -> Self {
        let of = |field: &Field| if field.name() == "sender" { Self::Sender } else { Self::of(field.shape(), step) };
        Self::Tuple(fields(shape).iter().map(of).collect())
    }

    /// The parts that are sent, or not, each by itself.
    pub fn leaves(self) -> Vec<Self> {
        match self {
            Self::Tuple(members) => members.into_iter().flat_map(Self::leaves).collect(),
            Self::Array(item, len) => match item.clone().leaves() {
                leaves if leaves.len() * len <= MOST_LEAVES => vec![leaves; len].concat(),
                _ => vec![Self::Array(item, len)],
            },
            leaf => vec![leaf],
        }
    }

    /// Packs the value with which `saved` starts.
    pub fn pack(&self, saved: &mut &[u8], out: &mut Bits) {
        match self {
            Self::Word(word) => word.write(word.take_saved(saved), out),
            Self::Sender => _ = take_bytes(saved, 8),
            Self::Unit => out.put(take_bytes(saved, 1)[0].into(), 1),
            Self::Text | Self::User => {
                let length = match self {
                    Self::Text => take_number(saved) as usize,
                    _ => length_of_user_value(saved).unwrap_or(saved.len()),
                };
                out.blob(take_bytes(saved, length).iter().copied());
            }
            Self::List(item) => {
                let length = take_number(saved);
                out.small(length, 0);
                (0..length).for_each(|_| item.pack(saved, out));
            }
            Self::Array(item, len) => (0..*len).for_each(|_| item.pack(saved, out)),
            Self::Tuple(members) => members.iter().for_each(|member| member.pack(saved, out)),
            Self::Enum(variants) => {
                let number = take_number(saved);
                Word::Choice(variants.len() as u64).write(number, out);
                variants[number as usize].pack(saved, out);
            }
        }
    }

    /// Adds the next value to `saved`. What has a `sender` is an input, whose floats must be finite.
    pub fn unpack(
        &self,
        from: &mut Reader<'_>,
        sender: Option<ClientId>,
        saved: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        match self {
            Self::Word(kind) => {
                let word = kind.read(from)?;
                require(sender.is_none() || kind.is_finite(word), "a float in an input is not finite")?;
                kind.put_saved(word, saved);
            }
            Self::Sender => saved.extend(sender.unwrap_or(0).to_le_bytes()),
            Self::Unit => saved.push(from.get(1).map(|_| 0)?),
            Self::Text => {
                let text = from.blob()?;
                put_number(text.len() as u64, saved);
                saved.extend(text);
            }
            Self::User => {
                // With bytes left over, it could pass those off as the fields that follow.
                let value = from.blob()?;
                require(length_of_user_value(&value) == Some(value.len()), "a value of the game's type is not valid")?;
                saved.extend(value);
            }
            Self::List(item) => {
                let length = from.count(1)?;
                put_number(length as u64, saved);
                (0..length).try_for_each(|_| item.unpack(from, sender, saved))?;
            }
            Self::Array(item, len) => (0..*len).try_for_each(|_| item.unpack(from, sender, saved))?,
            Self::Tuple(members) => members.iter().try_for_each(|member| member.unpack(from, sender, saved))?,
            Self::Enum(variants) => {
                let number = Word::Choice(variants.len() as u64).read(from)?;
                put_number(number, saved);
                variants[number as usize].unpack(from, sender, saved)?;
            }
        }
        Ok(())
    }
}

fn fields(shape: &Shape) -> &[Field] {
    if let Shape::Struct(fields) = shape { fields } else { &[] }
}

/// A shape as text, for the difference between two schemas.
pub(crate) fn spelled(shape: &Shape) -> String {
    let list = |parts: Vec<String>| parts.join(", ");
    let named = |fields: &[Field], mark| {
        list(fields.iter().map(|it| [it.name(), mark, &spelled(it.shape())].concat()).collect())
    };
    match shape {
        Shape::Scalar(scalar) => scalar.name().into(),
        Shape::User(_) => "serde".into(),
        Shape::Option(inner) => format!("Option<{}>", spelled(inner)),
        Shape::List(inner) => format!("Vec<{}>", spelled(inner)),
        Shape::Array(inner, len) => format!("[{}; {len}]", spelled(inner)),
        Shape::Tuple(members) => format!("({})", list(members.iter().map(spelled).collect())),
        Shape::Struct(fields) => format!("{{{}}}", named(fields, ": ")),
        Shape::Enum(variants) => format!("enum {{{}}}", named(variants, " ")),
    }
}
