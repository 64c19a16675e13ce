//! From bytes and their shape to the calls that the value's own codec would make.

use super::{Decode, Fault, Input, Scalar, Shape, Value};
use crate::encode::Sink;

/// Reads one value and gives it to `out`.
pub(crate) fn transcode(shape: &Shape, input: &mut Input<'_>, out: &mut impl Sink) -> Result<(), Fault> {
    match shape {
        Shape::Scalar(scalar) => transcode_scalar(*scalar, input, out),
        Shape::User(_) => Value::read_tagged(input, 0).map(|value| value.write_tagged(out, 0)),
        Shape::Option(inner) => {
            let is_some = bool::decode(input)?;
            out.put::<bool>(&is_some);
            if is_some { transcode(inner, input, out) } else { Ok(()) }
        }
        Shape::List(inner) => {
            let len = input.length()?;
            out.number(len as u64);
            (0..len).try_for_each(|_| transcode(inner, input, out))
        }
        Shape::Array(inner, len) => (0..*len).try_for_each(|_| transcode(inner, input, out)),
        Shape::Tuple(members) => members.iter().try_for_each(|member| transcode(member, input, out)),
        Shape::Struct(fields) if fields.is_empty() => input.array::<1>().map(|_| out.bytes(&[0])),
        Shape::Struct(fields) => fields.iter().try_for_each(|field| transcode(&field.shape, input, out)),
        Shape::Enum(variants) => {
            let (number, variant) = input.variant(variants)?;
            out.number(number);
            variant.shape.fields().iter().try_for_each(|field| transcode(&field.shape, input, out))
        }
    }
}

fn transcode_scalar(scalar: Scalar, input: &mut Input<'_>, out: &mut impl Sink) -> Result<(), Fault> {
    fn pass<K: Decode>(input: &mut Input<'_>, out: &mut impl Sink) -> Result<(), Fault> {
        K::decode(input).map(|value| K::encode(&value, out))
    }
    match scalar {
        Scalar::Bool => pass::<bool>(input, out),
        Scalar::Char => pass::<char>(input, out),
        Scalar::U8 | Scalar::I8 => pass::<u8>(input, out),
        Scalar::U16 | Scalar::I16 => pass::<u16>(input, out),
        Scalar::U32 | Scalar::I32 => pass::<u32>(input, out),
        Scalar::U64 | Scalar::I64 => pass::<u64>(input, out),
        Scalar::U128 | Scalar::I128 => pass::<u128>(input, out),
        Scalar::F32 => pass::<f32>(input, out),
        Scalar::F64 => pass::<f64>(input, out),
        Scalar::String => pass::<alloc::string::String>(input, out),
        Scalar::Entity => pass::<crate::Entity>(input, out),
    }
}

/// Reads one value, checks it, and returns its bytes.
pub(crate) fn bytes_of_next<'a>(shape: &Shape, input: &mut Input<'a>) -> Result<&'a [u8], Fault> {
    let start = input.rest();
    transcode(shape, input, &mut Discard).map(|()| &start[..start.len() - input.remaining()])
}

struct Discard;

impl Sink for Discard {
    const HASHES: bool = false;

    fn bytes(&mut self, _: &[u8]) {}
    fn number(&mut self, _: u64) {}
    fn f32(&mut self, _: f32) {}
    fn f64(&mut self, _: f64) {}
    fn fail(&mut self, _: &str) {}
}
