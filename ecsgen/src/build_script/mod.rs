//! Generating from `build.rs`.

mod stamp;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fmt, process};

use crate::diagnostic::Report;
use crate::game::{Game, inlining};
use crate::model::Model;
use crate::output::Changes;
use crate::packages::{self, Listed, Packages, SCHEMA_FILE};
use crate::{Input, emit};
use stamp::Stamp;

/// Generates the code for `schema`, whose path is relative to the package.
///
/// The module goes to `$OUT_DIR/ecsgen/<the schema's file stem>/mod.rs`. Cargo runs the script again when the schema
/// or a file that it includes, or the schema of one of its modules, changes, and shows the schema's warnings.
///
/// It also warns of a vectorised system whose function lacks `#[inline(always)]`. For that the script runs again when a
/// file with such a system's function changes, but does not generate again.
///
/// A schema in `tests/`, `examples/` or `benches/` is passed over if the package has come without that folder.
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

/// Each directory that this run of the script has written, with its schema.
static BUILT: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());

fn write_module(schema: &Path, name: &OsStr) -> Result<(), Error> {
    let out_dir = env::var_os("OUT_DIR")
        .ok_or_else(|| Error::new("`OUT_DIR` is not set; outside a build script, run `ecsgen generate`"))?;
    let directory = Path::new(&out_dir).join("ecsgen").join(name);
    let stamp_file = Path::new(&out_dir).join("ecsgen-stamps").join(name);
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| ".".into()));
    if is_left_out(schema, &package) {
        return Ok(());
    }
    let input = Input { path: schema, packages: Packages::Announced };
    let (product, report) = crate::with_plan(input, |plan, sources| {
        let stamp = Stamp::new(&stamp_file, &directory, sources, plan.model.glam);
        let files = (!stamp.is_current()).then(|| emit::emit(plan, &crate::file_name(schema)));
        if !plan.model.modules.is_empty() {
            // A module may come to be renamed there.
            watch(&["Cargo.toml".into()]);
        }
        if plan.model.components.values().any(|it| plan.model.simd_type(&it.data.body).is_some()) {
            watch(&packages::glam::manifests(&package));
        }
        let announced = if plan.model.world.is_module { announce(plan.model, schema, &package) } else { Ok(()) };
        (announced, stamp, files, inlining::check(plan, &mut Game::around(&package)))
    });
    watch(&report.sources.requested);
    let (announced, stamp, files, findings) =
        product.ok_or_else(|| Error { text: report.render(false).trim_end().to_owned() })?;
    announced?;
    watch(&findings.depends_on);
    print_warnings(&report);
    for lapse in &findings.lapses {
        println!(
            "cargo::warning={}: {}; add that, or give the system `vectorize = false`",
            lapse.place,
            lapse.message()
        );
    }

    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(files) = files {
        let changes = Changes::find(&directory, &files).map_err(Error::new)?;
        // A copy of the first schema replaces nothing.
        if let Some((_, first)) = built.iter().rfind(|(written, _)| *written == identity(&directory))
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
        stamp.record();
    }
    built.push((identity(&directory), schema.to_owned()));
    Ok(())
}

/// Whether the schema is of tests or the like, and the package has come without their folder.
fn is_left_out(schema: &Path, package: &Path) -> bool {
    let inner = schema.strip_prefix(package).or_else(|_| schema.strip_prefix(".")).unwrap_or(schema);
    ["tests", "examples", "benches"]
        .into_iter()
        .any(|folder| inner.starts_with(folder) && !package.join(folder).exists())
}

/// Tells the build scripts of a module's dependents where it is, and where the modules are that it uses.
fn announce(module: &Model, schema: &Path, package: &Path) -> Result<(), Error> {
    let (name, shown) = (env::var("CARGO_PKG_NAME").unwrap_or_default(), schema.display());
    if identity(schema) != identity(&package.join(SCHEMA_FILE)) {
        let message = format!("`{shown}` is a module's schema, so it must be the {SCHEMA_FILE} beside Cargo.toml");
        return Err(Error::new(message));
    } else if env::var_os("CARGO_MANIFEST_LINKS").is_none() {
        return Err(Error::new(format!(
            "`{shown}` is a module's schema, and Cargo tells games where that is only if the package has `links`\n\
             help: add `links = \"ecsgen-module-{name}\"` under `[package]` in Cargo.toml"
        )));
    }
    // Cargo keeps what a script has announced when its folder is moved or copied. A whole path among those that it
    // watches is then no longer within the package, and so has the script run again.
    watch(&[package.join(SCHEMA_FILE)]);
    packages::announce(&packages::crate_name(&name), Listed::Directly, package);
    module.modules.values().for_each(|used| packages::announce(&used.name, Listed::ByModule, &used.directory));
    Ok(())
}

fn watch(paths: &[PathBuf]) {
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
    }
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
