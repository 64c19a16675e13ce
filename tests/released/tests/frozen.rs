//! What stands for a release is never edited, but for a step from the changelog in a program or its schema. If one of
//! these fails, undo the edit and put new tests elsewhere.

use std::fs;
use std::path::Path;

/// FNV-1a over the names and contents of a folder's files. A manifest follows the workspace, so it is left out.
fn hash(folder: &str) -> u64 {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut files: Vec<_> = entries
        .map(|entry| entry.unwrap())
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .filter(|(name, _)| !name.starts_with('.') && name != "Cargo.toml")
        .filter(|(_, path)| path.is_file())
        .collect();
    files.sort();
    let bytes = files.into_iter().flat_map(|(name, path)| name.into_bytes().into_iter().chain(fs::read(path).unwrap()));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn the_program_is_unedited() {
    assert_eq!(format!("{:016x}", hash("tests/surface")), "16e2a15f4e2286e5");
}

#[test]
fn the_fixtures_are_unedited() {
    assert_eq!(format!("{:016x}", hash("fixtures")), "f6806780a16ff45e");
}

#[test]
fn their_schemas_are_unedited() {
    assert_eq!(format!("{:016x}", hash("schemas")), "ae0874bb45ee87b5");
}

#[test]
fn what_stands_for_commit_8fca185_is_unedited() {
    let folders = [
        ("authored", "8f377dfd66e7db4f"),
        ("fixtures", "f4e4cfd88355dabe"),
        ("game", "fbb2e4822d8925e6"),
        ("lanterns", "08e4dbe94c72c45a"),
        ("lanterns/src", "07c6d6e7f963bed0"),
        ("surface", "3f1feb2e5c5e7aa9"),
        ("surface/seen", "e3ec96fab99dc13e"),
    ];
    for (folder, expected) in folders {
        assert_eq!(format!("{:016x}", hash(&format!("8fca185/{folder}"))), expected, "{folder}");
    }
}
