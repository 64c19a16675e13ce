//! From bytes and their shape to a [`Value`].

use alloc::string::ToString;
use alloc::vec::Vec;

use super::{Decode, Fault, Field, Input, Scalar, Shape, Value};
use crate::Entity;

/// A file chooses both the names in a shape and how often they repeat, so the memory for one value is capped at this
/// many times the bytes that it has taken up, beyond a first allowance.
const GROWTH: usize = 512;
const ALLOWANCE: usize = 1 << 20;

pub(crate) fn decode_tree(shape: &Shape, input: &mut Input<'_>) -> Result<Value, Fault> {
    TreeDecoder { start: input.remaining(), input, spent: 0, for_text: false }.value(shape)
}

/// Gives each `f32` as the `f64` that prints as briefly as it does.
#[cfg(feature = "json")]
pub(crate) fn decode_tree_for_text(shape: &Shape, input: &mut Input<'_>) -> Result<Value, Fault> {
    TreeDecoder { start: input.remaining(), input, spent: 0, for_text: true }.value(shape)
}

struct TreeDecoder<'a, 'b> {
    input: &'a mut Input<'b>,
    start: usize,
    spent: usize,
    for_text: bool,
}

impl TreeDecoder<'_, '_> {
    fn spend(&mut self, name: &str) -> Result<(), Fault> {
        self.spent += size_of::<Value>() + name.len();
        if self.spent.saturating_sub(ALLOWANCE) / GROWTH > self.start - self.input.remaining() {
            return Err(Fault::new("a value needs memory out of all proportion to its size"));
        }
        Ok(())
    }

    fn name(&mut self, field: &Field) -> Result<Value, Fault> {
        self.spend(&field.name).map(|()| field.name.as_str().into())
    }

    fn value(&mut self, shape: &Shape) -> Result<Value, Fault> {
        self.spend("")?;
        match shape {
            Shape::Scalar(scalar) => self.scalar(*scalar),
            Shape::User(_) => Value::read_tagged(self.input, 0),
            Shape::Option(inner) if bool::decode(self.input)? => self.value(inner).map(Value::some),
            Shape::Option(_) => Ok(Value::None),
            Shape::List(inner) => self.input.length().and_then(|len| self.list((0..len).map(|_| &**inner))),
            Shape::Array(inner, len) => self.list((0..*len).map(|_| &**inner)),
            Shape::Tuple(members) => self.list(members.iter()),
            Shape::Struct(fields) if fields.is_empty() => self.input.array::<1>().map(|_| Value::Map(Vec::new())),
            Shape::Struct(fields) => {
                let entries = fields.iter().map(|field| Ok((self.name(field)?, self.value(&field.shape)?)));
                entries.collect::<Result<_, _>>().map(Value::Map)
            }
            Shape::Enum(variants) => {
                let (_, variant) = self.input.variant(variants)?;
                let name = self.name(variant)?;
                if variant.shape.fields().is_empty() {
                    return Ok(name);
                }
                Ok(Value::Map(alloc::vec![(name, self.value(&variant.shape)?)]))
            }
        }
    }

    fn list<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>) -> Result<Value, Fault> {
        shapes.map(|shape| self.value(shape)).collect::<Result<_, _>>().map(Value::List)
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<Value, Fault> {
        let input = &mut *self.input;
        Ok(match scalar {
            Scalar::Bool => bool::decode(input)?.into(),
            Scalar::Char => char::decode(input)?.to_string().into(),
            Scalar::U8 => u8::decode(input)?.into(),
            Scalar::U16 => u16::decode(input)?.into(),
            Scalar::U32 => u32::decode(input)?.into(),
            Scalar::U64 => u64::decode(input)?.into(),
            Scalar::U128 => Value::of_u128(u128::decode(input)?),
            Scalar::I8 => i8::decode(input)?.into(),
            Scalar::I16 => i16::decode(input)?.into(),
            Scalar::I32 => i32::decode(input)?.into(),
            Scalar::I64 => i64::decode(input)?.into(),
            Scalar::I128 => i128::decode(input)?.into(),
            Scalar::F32 if self.for_text => {
                let float = f32::decode(input)?;
                // Rounding twice can land on a neighbour.
                float
                    .to_string()
                    .parse()
                    .ok()
                    .filter(|&brief: &f64| brief as f32 == float)
                    .unwrap_or(float.into())
                    .into()
            }
            Scalar::F32 => f32::decode(input)?.into(),
            Scalar::F64 => f64::decode(input)?.into(),
            Scalar::String => input.text()?.into(),
            Scalar::Entity => Entity::decode(input)?.into(),
        })
    }
}
