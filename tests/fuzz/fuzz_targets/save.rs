//! Any bytes, loaded as a save, give a sound world or an error that leaves the world as it was.
#![no_main]

use ecsgen_fuzz::{exercise, populated};
use ecsgen_runtime::LoadOptions;
use libfuzzer_sys::fuzz_target;

/// As docs/save-format.md gives it.
fn checksum(body: &[u8]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let words = body.chunks(8).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    let hash = words.fold(ODD, |hash, word| (hash ^ word).wrapping_mul(ODD).rotate_left(29));
    let hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    hash ^ hash >> 31
}

/// Puts a binary save's length and checksum right, or no mutation would get past its header.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut save = bytes.to_vec();
    if let Some((header, body)) = save.split_at_mut_checked(28).filter(|_| bytes.starts_with(b"ECSGSAVE")) {
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&checksum(body).to_le_bytes());
    }
    save
}

fn check_sealing() {
    let save = populated().save().unwrap();
    assert_eq!(sealed(&save), save);
}

fuzz_target!(init: check_sealing(), |bytes: &[u8]| {
    let mut world = populated();
    let before = world.checksum();
    let options = if bytes.len().is_multiple_of(2) { LoadOptions::new() } else { LoadOptions::new().allow_dropping() };
    match world.load_with(&sealed(bytes), options) {
        Ok(_) => exercise(world),
        Err(error) => assert!(!error.to_string().is_empty() && world.checksum() == before),
    }
});
