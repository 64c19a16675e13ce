//! Brings a directory up to date with generated files, and leaves everything else in it alone.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::collections::sort_by;
use crate::emit::{File, MARKER};

/// What sets a directory apart from the files that it should hold.
pub struct Changes<'a> {
    directory: &'a Path,
    /// Missing, or different.
    pub outdated: Vec<&'a File>,
    /// Generated earlier, and no longer wanted.
    pub obsolete: Vec<PathBuf>,
}

impl<'a> Changes<'a> {
    /// Fails if a file would have to replace something that is not generated.
    pub fn find(directory: &'a Path, files: &'a [File]) -> io::Result<Self> {
        let mut changes = Self { directory, outdated: Vec::new(), obsolete: Vec::new() };
        let present: Vec<PathBuf> = match fs::read_dir(directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            listing => listing.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
        }
        .map_err(failed("read", directory))?;
        for file in files {
            if !is_current(&directory.join(&file.name), &file.text)? {
                changes.outdated.push(file);
            }
        }
        let is_wanted = |path: &Path| files.iter().any(|file| path.ends_with(&file.name));
        let is_rust = |path: &Path| path.extension().is_some_and(|extension| extension == "rs");
        let is_obsolete = |path: &PathBuf| is_rust(path) && !is_wanted(path) && is_generated(path).unwrap_or(false);
        changes.obsolete = present.into_iter().filter(is_obsolete).collect();
        sort_by(&mut changes.obsolete, Ord::cmp);
        Ok(changes)
    }

    /// Writes every file under a temporary name before replacing any, so that a full disk leaves the old output whole.
    pub fn apply(&self) -> io::Result<()> {
        fs::create_dir_all(self.directory).map_err(failed("create", self.directory))?;
        let mut staged = Temporaries(Vec::new());
        for file in &self.outdated {
            let temporary = self.directory.join(format!(".{}.{}.tmp", file.name, std::process::id()));
            staged.write(temporary, &file.text).map_err(failed("write", &self.directory.join(&file.name)))?;
        }
        for (file, temporary) in self.outdated.iter().zip(&staged.0) {
            let path = self.directory.join(&file.name);
            fs::rename(temporary, &path).map_err(failed("replace", &path))?;
        }
        self.obsolete.iter().try_for_each(|path| fs::remove_file(path).map_err(failed("remove", path)))
    }
}

/// Temporary files, which are removed unless they have been renamed.
struct Temporaries(Vec<PathBuf>);

impl Temporaries {
    fn write(&mut self, path: PathBuf, text: &str) -> io::Result<()> {
        let mut file = fs::File::create_new(&path)?;
        self.0.push(path);
        file.write_all(text.as_bytes())
    }
}

impl Drop for Temporaries {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = fs::remove_file(path);
        }
    }
}

fn is_current(path: &Path, text: &str) -> io::Result<bool> {
    match is_generated(path) {
        Ok(true) => {
            let present = fs::read(path).map_err(failed("read", path))?;
            // Git may check committed output out with Windows line ends.
            Ok(String::from_utf8_lossy(&present).replace("\r\n", "\n") == text)
        }
        Ok(false) => {
            let message =
                format!("`{}` was not written by ecsgen; move it, or choose another directory", path.display());
            Err(io::Error::new(io::ErrorKind::AlreadyExists, message))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(failed("read", path)(error)),
    }
}

/// A link is someone's own arrangement, whatever it points to.
fn is_generated(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.symlink_metadata()?.is_file() {
        fs::File::open(path)?.take(MARKER.len() as u64).read_to_end(&mut start)?;
    }
    Ok(start == MARKER.as_bytes())
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {verb} `{}`: {error}", path.display()))
}
