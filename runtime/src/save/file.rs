//! Whole files, written so that a crash leaves either the old one or the new.

use alloc::format;
use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{LoadError, SaveError};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, LoadError> {
    fs::read(path).map_err(|error| LoadError::Io(path.into(), error))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    // Through a link, so that the link stays one.
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let written = match fs::metadata(&real) {
        // A rename would put a file in the place of a device or a pipe.
        Ok(existing) if !existing.is_file() => fs::write(&real, bytes),
        existing => replace(&real, bytes, existing.ok().map(|existing| existing.permissions())),
    };
    written.map_err(|error| SaveError::Io(path.into(), error))
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    static WRITES: AtomicUsize = AtomicUsize::new(0);

    let (draft, mut file) = loop {
        let name = format!(".ecsgen-{}-{}.tmp", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
        let draft = path.with_file_name(name);
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (draft, file?),
        }
    };
    let written = permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions));
    let written = written.and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))?;
    // This makes the rename itself last through a power cut. Not every system can open a directory.
    _ = File::open(path.with_file_name(".")).and_then(|directory| directory.sync_all());
    Ok(())
}
