//! Generates an entity component system for one game from a TOML schema.
//!
//! Call [`build`] from `build.rs`, and include what it writes with `ecsgen_runtime::include_schema!`:
//!
//! ```no_run
//! ecsgen::build("ecs.toml");
//! ```
//!
//! A build script has no use for the default `cli` feature, which is the `ecsgen` command.

mod build_script;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod collections;
#[cfg(feature = "cli")]
mod committed;
#[cfg(feature = "cli")]
mod describe;
mod diagnostic;
#[cfg(feature = "cli")]
mod diff;

mod emit;
mod game;
mod limits;
mod model;
mod output;
mod packages;
mod parse;
mod plan;
mod resolve;
mod source;
#[cfg(feature = "cli")]
mod stubs;
mod template;
#[cfg(feature = "cli")]
mod vectors;

use std::borrow::Cow;
use std::path::Path;
use std::thread;

pub use build_script::{Error, build, build_as, try_build, try_build_as};
use diagnostic::{Diagnostics, Report};
use model::Model;
use packages::Packages;
use plan::Plan;
use source::Sources;

/// Parsing recurses, and the deepest input within the limits needs more stack than a main thread may have.
const STACK_BYTES: usize = 64 << 20;

/// A schema's root file, and the way to its modules.
struct Input<'a> {
    path: &'a Path,
    packages: Packages,
}

#[cfg(feature = "cli")]
impl<'a> Input<'a> {
    /// For a schema that may lie outside its package.
    fn new(path: &'a Path, package: Option<&Path>) -> Self {
        Self { path, packages: Packages::around(package.unwrap_or(path)) }
    }
}

#[cfg(feature = "cli")]
impl<'a, P: AsRef<Path> + ?Sized> From<&'a P> for Input<'a> {
    fn from(path: &'a P) -> Self {
        Self::new(path.as_ref(), None)
    }
}

/// From a schema to the files of its module in `out`, which are there unless the report has errors.
#[cfg(feature = "cli")]
fn generate(path: &Path, out: &Path) -> (Option<Vec<emit::File>>, Report) {
    with_schema(path, |model, schema, sources, diagnostics| {
        let plan = Plan::new(model);
        plan.warn(schema, diagnostics);
        // A module's own output checks its files.
        let own = schema.files(None).sources().map(|file| &sources.files[file]);
        emit::emit_checked(&plan, &file_name(path), &committed::checks(own, out, model.world.is_module))
    })
}

/// What generated files call their schema: no directory, so that they are the same wherever they are made.
fn file_name(schema: &Path) -> Cow<'_, str> {
    schema.file_name().unwrap_or_default().to_string_lossy()
}

/// Loads a schema and, if it has no errors, hands its plan to `consume`.
fn with_plan<'a, T: Send>(
    input: impl Into<Input<'a>>,
    consume: impl FnOnce(&Plan, &Sources) -> T + Send,
) -> (Option<T>, Report) {
    with_schema(input, |model, schema, sources, diagnostics| {
        let plan = Plan::new(model);
        plan.warn(schema, diagnostics);
        consume(&plan, sources)
    })
}

/// Loads a schema and, if it has no errors, hands its model to `consume`.
#[cfg(feature = "cli")]
fn with_model<T: Send>(path: &Path, consume: impl FnOnce(&Model) -> T + Send) -> (Option<T>, Report) {
    with_schema(path, |model, _, _, _| consume(model))
}

/// Loads a schema as `with_model` does, for work that also needs the schema as it is written, or has warnings of its
/// own.
fn with_schema<'a, T: Send>(
    input: impl Into<Input<'a>>,
    consume: impl FnOnce(&Model, &parse::Schema, &Sources, &mut Diagnostics) -> T + Send,
) -> (Option<T>, Report) {
    let Input { path, mut packages } = input.into();
    let load = || {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let schema = parse::parse(path, &mut packages, &mut sources, &mut diagnostics);
        let model = schema.as_ref().and_then(|schema| resolve::resolve(schema, &mut diagnostics));
        let glam = packages.own().map(|package| packages::glam::math(&package)).unwrap_or_default();
        let model = model.map(|model| Model { glam, ..model });
        let product = model.zip(schema).map(|(model, schema)| consume(&model, &schema, &sources, &mut diagnostics));
        (product, Report::new(sources, diagnostics))
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, load);
        worker.expect("the system can start a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
