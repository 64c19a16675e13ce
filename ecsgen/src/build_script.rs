//! Generating from `build.rs`.

use std::path::Path;
use std::{env, fmt, process};

use crate::diagnostic::Report;
use crate::output::Changes;

/// Generates the code for `schema`, whose path is relative to the package.
///
/// The module goes to `$OUT_DIR/ecsgen/<the schema's file stem>/mod.rs`. Cargo runs the script again when the schema
/// or a file that it includes changes, and shows the schema's warnings.
///
/// On failure it prints the errors and ends the process, which fails the build.
pub fn build(schema: impl AsRef<Path>) {
    if let Err(error) = try_build(schema) {
        eprintln!("{error}");
        process::exit(1);
    }
}

/// Does what [`build`] does, but returns a failure to the caller.
///
/// # Errors
///
/// If the schema is invalid, a file cannot be read or written, or `OUT_DIR` is not set.
pub fn try_build(schema: impl AsRef<Path>) -> Result<(), Error> {
    let schema = schema.as_ref();
    let out_dir = env::var_os("OUT_DIR")
        .ok_or_else(|| Error::new("`OUT_DIR` is not set; outside a build script, run `ecsgen generate`"))?;
    let (files, report) = crate::generate(schema);
    for path in &report.sources.requested {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let files = files.ok_or_else(|| Error { text: report.render(false).trim_end().to_owned() })?;
    print_warnings(&report);
    let directory = Path::new(&out_dir).join("ecsgen").join(schema.file_stem().unwrap_or_default());
    Changes::find(&directory, &files).and_then(|changes| changes.apply()).map_err(Error::new)
}

/// Cargo shows a warning as one line.
fn print_warnings(report: &Report) {
    for warning in &report.diagnostics {
        let place = warning.span.map(|span| {
            let source = &report.sources.files[span.file];
            let (line, column) = source.position(span.start);
            format!("{}:{line}:{column}: ", source.path.display())
        });
        println!("cargo::warning={}{}", place.unwrap_or_default(), warning.message);
    }
}

/// Why generating failed. It prints as the diagnostics that `ecsgen check` would show.
pub struct Error {
    text: String,
}

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self { text: format!("error: {message}") }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same text as `Display`, since this is what `unwrap` and a `main` that returns a `Result` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
