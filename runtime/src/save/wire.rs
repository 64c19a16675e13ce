//! The binary form of the records in a file, and the header that guards them.

use alloc::string::String;
use alloc::vec::Vec;

use super::{LoadError, VERSION};
use crate::codec::{Decode, Fault, Input, Output, Shape, Value};
use crate::encode::{Encode, Hasher, Sink};

pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Output);
    fn get(input: &mut Input<'_>) -> Result<Self, Fault>;
}

/// Defines structs that a file holds as their fields, in order.
macro_rules! records {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        pub(crate) struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $crate::save::Wire for $name {
            fn put(&self, out: &mut $crate::codec::Output) {
                $(self.$field.put(out);)*
            }

            fn get(input: &mut $crate::codec::Input<'_>) -> Result<Self, $crate::codec::Fault> {
                Ok(Self { $($field: $crate::save::Wire::get(input)?,)* })
            }
        }
    )*};
}

pub(crate) use records;

#[derive(Default, PartialEq)]
pub(crate) struct Blob(pub Vec<u8>);

macro_rules! leaves {
    ($($type:ty: |$value:ident, $out:ident| $put:expr, |$input:ident| $get:expr;)*) => {$(
        impl Wire for $type {
            #[inline]
            fn put(&self, $out: &mut Output) {
                let $value = self;
                $put;
            }

            #[inline]
            fn get($input: &mut Input<'_>) -> Result<Self, Fault> {
                $get
            }
        }
    )*};
}

leaves! {
    u64: |number, out| out.number(*number), |input| input.number();
    u32: |number, out| out.number((*number).into()),
        |input| input.number()?.try_into().map_err(|_| Fault::new("a number is too large"));
    bool: |flag, out| bool::encode(flag, out), |input| bool::decode(input);
    String: |text, out| out.text(text), |input| input.text();
    Blob: |blob, out| { out.number(blob.0.len() as u64); out.bytes(&blob.0) }, |input| Ok(Blob(input.blob()?.into()));
    Shape: |shape, out| shape.to_value().write_tagged(out, 0), |input| Shape::from_value(&Value::read_tagged(input, 0)?);
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Output) {
        out.number(self.len() as u64);
        self.iter().for_each(|item| item.put(out));
    }

    fn get(input: &mut Input<'_>) -> Result<Self, Fault> {
        input.list(T::get)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum FileKind {
    Save,
    Recording,
}

const HEADER_BYTES: usize = 28;

impl FileKind {
    const fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"ECSGSAVE",
            Self::Recording => b"ECSGTAPE",
        }
    }

    pub fn write(self, version: u32, contents: impl FnOnce(&mut Output)) -> Vec<u8> {
        let written = Output::of(|out| {
            out.bytes(self.magic());
            out.bytes(&version.to_le_bytes());
            out.bytes(&[0; 16]);
            contents(out);
        });
        let mut file = written.expect("no declared type is nested more deeply than a file allows");
        let (header, body) = file.split_at_mut(HEADER_BYTES);
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&checksum(body).to_le_bytes());
        file
    }

    /// The version and the body of a file whose header holds.
    pub fn open(self, file: &[u8]) -> Result<(u32, &[u8]), LoadError> {
        let Some(rest) = file.strip_prefix(self.magic()) else {
            return Err(match self {
                _ if file.is_empty() => LoadError::Foreign("empty"),
                _ if self.magic().starts_with(file) => LoadError::Truncated,
                _ if file.starts_with(Self::Save.magic()) => LoadError::Foreign("a save, not a recording"),
                _ if file.starts_with(Self::Recording.magic()) => LoadError::Foreign("a recording, not a save"),
                Self::Save => LoadError::Foreign("not a save"),
                Self::Recording => LoadError::Foreign("not a recording"),
            });
        };
        let mut header = Input::new(rest);
        let version = u32::decode(&mut header).map_err(|_| LoadError::Truncated)?;
        check_version(version)?;
        let (length, expected) = <(u64, u64)>::decode(&mut header).map_err(|_| LoadError::Truncated)?;
        let body = &file[HEADER_BYTES..];
        if (body.len() as u64) < length {
            return Err(LoadError::Truncated);
        }
        if body.len() as u64 != length || checksum(body) != expected {
            return Err(LoadError::corrupt("its checksum does not match"));
        }
        Ok((version, body))
    }
}

pub(super) fn check_version(version: u32) -> Result<(), LoadError> {
    match version {
        0 => Err(LoadError::corrupt("it has no format version")),
        1..=VERSION => Ok(()),
        _ => Err(LoadError::TooNew(version)),
    }
}

fn checksum(body: &[u8]) -> u64 {
    let mut hasher = Hasher::new();
    hasher.bytes(body);
    hasher.finish()
}
