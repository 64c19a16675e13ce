//! Printing that survives a closed pipe, in colour only where that is wanted.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{Group, Level, Renderer};

use super::Reported;
use crate::diagnostic::Report;

/// Writes a command's result to stdout. A reader that has stopped listening is no failure.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Reported> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(fail(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Shows a schema's diagnostics, and passes on what was made from the schema if it had no errors.
pub fn show<T>((product, report): (Option<T>, Report)) -> Result<T, Reported> {
    tell(&report.render(true));
    product.ok_or(Reported)
}

pub fn fail(message: impl Display) -> Reported {
    let title = Level::ERROR.primary_title(message.to_string());
    tell(&(Renderer::styled().render(&[Group::with_title(title)]) + "\n"));
    Reported
}

pub fn note(message: impl Display) {
    let title = Level::NOTE.primary_title(message.to_string());
    tell(&(Renderer::styled().render(&[Group::with_title(title)]) + "\n"));
}

/// `anstream` strips the colour for a pipe or under `NO_COLOR`. If stderr fails, there is nowhere left to say so.
fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
