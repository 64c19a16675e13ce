//! What stands for the release is never edited. If one of these fails, undo the edit and put new tests elsewhere.

use std::fs;
use std::path::Path;

/// FNV-1a over the names and contents of a folder's files.
fn hash(folder: &str) -> u64 {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut files: Vec<_> = entries
        .map(|entry| entry.unwrap())
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .filter(|(name, _)| !name.starts_with('.'))
        .collect();
    files.sort();
    let bytes = files.into_iter().flat_map(|(name, path)| name.into_bytes().into_iter().chain(fs::read(path).unwrap()));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn the_program_is_unedited() {
    assert_eq!(format!("{:016x}", hash("tests/surface")), "de663c752d600471");
}

#[test]
fn the_fixtures_are_unedited() {
    assert_eq!(format!("{:016x}", hash("fixtures")), "f6806780a16ff45e");
}

#[test]
fn their_schemas_are_unedited() {
    assert_eq!(format!("{:016x}", hash("schemas")), "ae0874bb45ee87b5");
}
