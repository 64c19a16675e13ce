//! The byte stream that values are written to and read from.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Decode, Fault, Field};
use crate::encode::Sink;

#[derive(Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    fault: Option<Fault>,
    /// One for each value of a user's type: see [`Sink::user_kinds`].
    user_kinds: Vec<u64>,
}

impl Output {
    /// The bytes that `write` writes.
    pub fn of(write: impl FnOnce(&mut Self)) -> Result<Vec<u8>, Fault> {
        let mut out = Self::default();
        write(&mut out);
        out.finish()
    }

    /// Reads all that has been written, with each user's type checking that it comes back as it was.
    pub fn proofread(&self, read: fn(&mut Input<'_>) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut input = Input(&self.bytes, &self.user_kinds);
        while self.fault.is_none() && !input.0.is_empty() {
            read(&mut input)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, Fault> {
        self.fault.map_or(Ok(self.bytes), Err)
    }
}

impl Sink for Output {
    const HASHES: bool = false;

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// LEB128.
    #[inline]
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    #[inline(always)]
    fn f32(&mut self, value: f32) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline(always)]
    fn f64(&mut self, value: f64) {
        self.bytes(&value.to_le_bytes());
    }

    fn user_kinds(&mut self, kinds: u64) {
        self.user_kinds.push(kinds);
    }

    fn fail(&mut self, cause: &str) {
        self.fault.get_or_insert_with(|| Fault::new(cause));
    }
}

/// Bytes that nobody vouches for. Every value takes at least one, which bounds the work that they can ask for.
pub struct Input<'a>(&'a [u8], #[cfg_attr(not(feature = "serde"), allow(dead_code))] &'a [u64]);

impl<'a> Input<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes, &[])
    }

    /// What `read` makes of all of these bytes.
    pub fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut input = Self::new(bytes);
        let value = read(&mut input)?;
        input.finish().map(|()| value)
    }

    pub(crate) fn finish(&self) -> Result<(), Fault> {
        if self.0.is_empty() { Ok(()) } else { Err(Fault::new("bytes are left over")) }
    }

    /// While an [`Output`] is proofread, the kinds that the next value of a user's type was written with.
    #[cfg(feature = "serde")]
    pub(crate) fn user_kinds(&mut self) -> Option<u64> {
        self.1.split_off_first().copied()
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// The number of an enum's variant, and that variant.
    pub(crate) fn variant<'f>(&mut self, variants: &'f [Field]) -> Result<(u64, &'f Field), Fault> {
        let number = self.number()?;
        let variant = usize::try_from(number).ok().and_then(|number| variants.get(number));
        Ok((number, variant.ok_or_else(|| self.unknown_variant())?))
    }

    pub(crate) fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(|| Fault::new("the data ends early"))?;
        self.0 = rest;
        Ok(*bytes)
    }

    /// The next value, with codec `K`.
    #[inline(always)]
    pub fn take<K: Decode>(&mut self) -> Result<K::Value, Fault> {
        K::decode(self)
    }

    /// What [`Sink::number`] wrote.
    #[inline]
    pub fn number(&mut self) -> Result<u64, Fault> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 && (shift < 63 || byte < 2) {
                return Ok(number);
            }
        }
        Err(Fault::new("a number is too long"))
    }

    /// The length of what follows.
    #[inline]
    pub(crate) fn length(&mut self) -> Result<usize, Fault> {
        let length = usize::try_from(self.number()?).ok().filter(|&length| length <= self.0.len());
        length.ok_or_else(|| Fault::new("a length runs past the end of the data"))
    }

    pub(crate) fn blob(&mut self) -> Result<&'a [u8], Fault> {
        let length = self.length()?;
        let (blob, rest) = self.0.split_at(length);
        self.0 = rest;
        Ok(blob)
    }

    pub(crate) fn text(&mut self) -> Result<String, Fault> {
        str::from_utf8(self.blob()?).map(String::from).map_err(|_| Fault::new("a string is not UTF-8"))
    }

    /// Memory grows with the items that are really there, whatever the length claims.
    pub(crate) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let length = self.length()?;
        let mut items = Vec::with_capacity(length.min(512 / size_of::<T>().max(1)));
        for _ in 0..length {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The fault for a variant's number that is out of range.
    pub fn unknown_variant(&self) -> Fault {
        Fault::new("an enum has no such variant")
    }
}
