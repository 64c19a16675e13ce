//! The text of a schema's files, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::limits;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(file: usize, range: Range<usize>) -> Self {
        Self { file, start: range.start, end: range.end }
    }
}

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    /// Without a byte order mark, and with `\n` line ends.
    pub text: String,
}

impl Source {
    /// The line and the column in characters, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    /// The part of `span` that is on its first line.
    pub fn first_line_of(&self, span: Span) -> Range<usize> {
        let start = self.boundary(span.start);
        let end = self.boundary(span.end).max(start);
        start..self.text[start..end].find('\n').map_or(end, |newline| start + newline)
    }

    fn boundary(&self, offset: usize) -> usize {
        (0..=offset.min(self.text.len())).rev().find(|&index| self.text.is_char_boundary(index)).unwrap_or(0)
    }
}

/// The files read so far; `Span::file` indexes them.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
    /// With those that could not be read, since mending one changes the outcome too.
    pub requested: Vec<PathBuf>,
}

impl Sources {
    /// Adds a file, or says why it cannot be read.
    pub fn read(&mut self, path: &Path) -> Result<usize, String> {
        self.requested.push(path.to_owned());
        let room = limits::SCHEMA_BYTES - self.files.iter().map(|file| file.text.len()).sum::<usize>();
        let bytes = read_at_most(path, room + 1).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            _ => error.to_string(),
        })?;
        if bytes.len() > room {
            return Err(format!("a schema's files may hold {} MiB in all", limits::SCHEMA_BYTES >> 20));
        }
        self.files.push(Source { path: path.to_owned(), text: decode(&bytes)? });
        Ok(self.files.len() - 1)
    }
}

fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Opening a named pipe could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] | [1..=0x7F, 0, ..] = bytes {
        return Err("it is encoded as UTF-16; save it as UTF-8".to_owned());
    }
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        Err(error) => {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            Err(format!("line {line} is not valid UTF-8; save the file as UTF-8"))
        }
    }
}
