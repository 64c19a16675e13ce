//! From the bytes of one shape to those of another. Only a part that changes its kind passes through a `Value`, which
//! takes 32 bytes for each scalar.

use alloc::vec::Vec;

use super::{Coercer, Decode, Fault, Field, Input, Shape, Value, bytes_of_next, decode_tree};
use crate::encode::Sink;

impl Coercer<'_> {
    /// Adds the next value of `input`, which has shape `from`. What it lacks comes from `base`, as for `push`.
    pub fn push_bytes(
        &mut self,
        from: &Shape,
        to: &Shape,
        input: &mut Input<'_>,
        base: Option<&Value>,
    ) -> Result<(), Fault> {
        self.transfer(from, to, input, base).map_err(|fault| fault.at(&self.path))
    }

    fn transfer(&mut self, from: &Shape, to: &Shape, input: &mut Input<'_>, base: Option<&Value>) -> Result<(), Fault> {
        match (from, to) {
            (Shape::Scalar(old), Shape::Scalar(new)) if old == new => {
                bytes_of_next(from, input).map(|bytes| self.out.bytes(bytes))
            }
            (Shape::Option(from), Shape::Option(to)) => {
                let is_some = bool::decode(input)?;
                self.out.put::<bool>(&is_some);
                if is_some { self.transfer(from, to, input, base.and_then(Value::as_option)) } else { Ok(()) }
            }
            // A user's type may be an `Option` itself.
            (_, Shape::Option(to)) if !matches!(from, Shape::User(_)) => {
                self.out.put::<bool>(&true);
                self.transfer(from, to, input, base.and_then(Value::as_option))
            }
            (Shape::List(from), Shape::List(to)) => {
                let len = input.length()?;
                self.out.number(len as u64);
                (0..len).try_for_each(|_| self.transfer(from, to, input, None))
            }
            (Shape::Array(from, len), Shape::List(to)) => {
                self.out.number(*len as u64);
                (0..*len).try_for_each(|_| self.transfer(from, to, input, None))
            }
            (Shape::Array(from, len), Shape::Array(to, new_len)) if len == new_len => {
                (0..*len).try_for_each(|_| self.transfer(from, to, input, None))
            }
            (Shape::Tuple(from), Shape::Tuple(to)) if from.len() == to.len() => {
                from.iter().zip(to).try_for_each(|(from, to)| self.transfer(from, to, input, None))
            }
            (Shape::Struct(from), Shape::Struct(to)) => {
                if from.is_empty() {
                    input.array::<1>()?;
                }
                if to.is_empty() {
                    self.out.bytes(&[0]);
                }
                self.transfer_fields(from, to, input, base)
            }
            (Shape::Enum(from), Shape::Enum(to)) => self.transfer_variant(input.variant(from)?.1, to, input, base),
            _ => self.value(to, decode_tree(from, input)?, base),
        }
    }

    fn transfer_fields(
        &mut self,
        from: &[Field],
        to: &[Field],
        input: &mut Input<'_>,
        base: Option<&Value>,
    ) -> Result<(), Fault> {
        let given = from.iter().map(|field| Ok((field, bytes_of_next(&field.shape, input)?)));
        let mut given = given.collect::<Result<Vec<_>, Fault>>()?;
        for field in to {
            let exact = given.iter().position(|(old, _)| old.name == field.name);
            let position = exact.or_else(|| given.iter().position(|(old, _)| is_renamed(old, field)));
            let (found, base) = (position.map(|at| given.remove(at)), base.and_then(|base| base.get(&field.name)));
            self.within(&field.name, |this| match found {
                Some((old, bytes)) => {
                    let own = if base.is_none() { field.default_to_fill_from()? } else { None };
                    this.transfer(&old.shape, &field.shape, &mut Input::new(bytes), base.or(own.as_ref()))
                }
                None => this.field(field, None, base),
            })?;
        }
        given.into_iter().for_each(|(old, _)| self.note_dropped(&old.name));
        Ok(())
    }

    fn transfer_variant(
        &mut self,
        from: &Field,
        to: &[Field],
        input: &mut Input<'_>,
        base: Option<&Value>,
    ) -> Result<(), Fault> {
        let mut matches = (0..).zip(to).filter(|(_, new)| new.name == from.name || is_renamed(from, new));
        let unknown = || Fault::unknown("variant", &from.name, to.iter().map(|variant| &*variant.name));
        let (number, variant) = matches.next().ok_or_else(unknown)?;
        if matches.next().is_some() {
            return Err(Fault::new("it stands for several variants"));
        }
        self.out.number(number);
        let base = base.and_then(|base| base.get(&variant.name));
        self.within(&variant.name, |this| {
            this.transfer_fields(from.shape.fields(), variant.shape.fields(), input, base)
        })
    }
}

/// In either direction, since a replay turns present values into those of the recording's schema.
fn is_renamed(a: &Field, b: &Field) -> bool {
    a.was.contains(&&*b.name) || b.was.contains(&&*a.name)
}
