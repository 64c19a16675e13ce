//! Any bytes, loaded as a save, give a sound world or an error that leaves the world as it was.
#![no_main]

use ecsgen_fuzz::{exercise, populated};
use ecsgen_runtime::LoadOptions;
use ecsgen_runtime::internal::{Hasher, Sink};
use libfuzzer_sys::fuzz_target;

/// Puts a binary save's length and checksum right, or no mutation would get past its header.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut save = bytes.to_vec();
    if let Some((header, body)) = save.split_at_mut_checked(28).filter(|_| bytes.starts_with(b"ECSGSAVE")) {
        let mut hasher = Hasher::new();
        hasher.bytes(body);
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&hasher.finish().to_le_bytes());
    }
    save
}

fuzz_target!(|bytes: &[u8]| {
    let mut world = populated();
    let before = world.checksum();
    let options = if bytes.len().is_multiple_of(2) { LoadOptions::new() } else { LoadOptions::new().allow_dropping() };
    match world.load_with(&sealed(bytes), options) {
        Ok(_) => exercise(world),
        Err(error) => assert!(!error.to_string().is_empty() && world.checksum() == before),
    }
});
