//! Values as the bytes that a save would hold. Generated code writes and reads those, and a form packs them.

use alloc::string::String;
use alloc::vec::Vec;

use ecsgen_runtime::internal::Sink;

/// The bytes of values that are being taken apart.
#[derive(Default)]
pub(crate) struct Saved {
    pub bytes: Vec<u8>,
    /// Why a type of the user's would not be.
    pub failure: Option<String>,
}

impl Sink for Saved {
    const HASHES: bool = false;

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn number(&mut self, number: u64) {
        put_number(number, &mut self.bytes);
    }

    #[inline]
    fn f32(&mut self, value: f32) {
        self.bytes(&value.to_le_bytes());
    }

    #[inline]
    fn f64(&mut self, value: f64) {
        self.bytes(&value.to_le_bytes());
    }

    fn fail(&mut self, cause: &str) {
        self.failure.get_or_insert_with(|| cause.into());
    }
}

/// LEB128.
pub(crate) fn put_number(mut number: u64, saved: &mut Vec<u8>) {
    while number >= 0x80 {
        saved.push(number as u8 | 0x80);
        number >>= 7;
    }
    saved.push(number as u8);
}

// Those below are given only what generated code has written, and so find what they expect.

pub(crate) fn take_number(saved: &mut &[u8]) -> u64 {
    let length = saved.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
    take_bytes(saved, length).iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7F))
}

#[inline]
pub(crate) fn take_bytes<'a>(saved: &mut &'a [u8], count: usize) -> &'a [u8] {
    saved.split_off(..count).expect("a value has the shape that its description gives")
}

/// An integer of `width` bits.
#[inline]
pub(crate) fn take(saved: &mut &[u8], width: u32) -> u64 {
    match *take_bytes(saved, width as usize / 8) {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        ref bytes => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}
