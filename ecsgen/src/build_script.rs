//! Generating from `build.rs`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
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
    exit_on_failure(try_build(schema));
}

/// Does what [`build`] does, but under `name` instead of the file's stem, for `include_schema!` to find it by.
///
/// Schemas whose files have one stem need this:
///
/// ```no_run
/// ecsgen::build_as("client/ecs.toml", "client");
/// ecsgen::build_as("server/ecs.toml", "server");
/// ```
pub fn build_as(schema: impl AsRef<Path>, name: &str) {
    exit_on_failure(try_build_as(schema, name));
}

fn exit_on_failure(result: Result<(), Error>) {
    if let Err(error) = result {
        eprintln!("{error}");
        process::exit(1);
    }
}

/// Does what [`build`] does, but returns a failure to the caller.
///
/// # Errors
///
/// If the schema is invalid, a file cannot be read or written, `OUT_DIR` is not set, or this script has
/// built another schema under the same name.
pub fn try_build(schema: impl AsRef<Path>) -> Result<(), Error> {
    let schema = schema.as_ref();
    write_module(schema, schema.file_stem().unwrap_or_default())
}

/// Does what [`build_as`] does, but returns a failure to the caller.
///
/// # Errors
///
/// As for [`try_build`], and if `name` is not made of ASCII letters, digits, `_` and `-`.
pub fn try_build_as(schema: impl AsRef<Path>, name: &str) -> Result<(), Error> {
    let schema = schema.as_ref();
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        let schema = schema.display();
        return Err(Error::new(format!("cannot build `{schema}` as {name:?}: use ASCII letters, digits, `_` and `-`")));
    }
    write_module(schema, name.as_ref())
}

/// The schema behind each directory that this run of the script has written.
static BUILT: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());

fn write_module(schema: &Path, name: &OsStr) -> Result<(), Error> {
    let out_dir = env::var_os("OUT_DIR")
        .ok_or_else(|| Error::new("`OUT_DIR` is not set; outside a build script, run `ecsgen generate`"))?;
    let (files, report) = crate::generate(schema);
    for path in &report.sources.requested {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let files = files.ok_or_else(|| Error { text: report.render(false).trim_end().to_owned() })?;
    print_warnings(&report);
    let directory = Path::new(&out_dir).join("ecsgen").join(name);
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let changes = Changes::find(&directory, &files).map_err(Error::new)?;
    // A copy of the first schema replaces nothing.
    if let Some(first) = built.get(&identity(&directory))
        && identity(first) != identity(schema)
        && !changes.outdated.is_empty()
    {
        let (first, second, name) = (first.display(), schema.display(), name.display());
        return Err(Error::new(format!(
            "`{first}` and `{second}` are both built as \"{name}\", so one would replace the other\n\
             help: rename a file, or call `ecsgen::build_as({schema:?}, \"other\")` and `include_schema!(\"other\")`"
        )));
    }
    changes.apply().map_err(Error::new)?;
    built.insert(identity(&directory), schema.to_owned());
    Ok(())
}

/// The same for all paths to one file, even where the file system ignores case.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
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
