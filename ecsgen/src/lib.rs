//! Generates an entity component system for one game from a TOML schema.

mod diagnostic;
mod limits;
mod model;
mod parse;
mod resolve;
mod source;

use std::path::Path;
use std::thread;

use diagnostic::{Diagnostics, Report};
use model::Model;
use source::Sources;

/// Parsing recurses, and the deepest input within the limits needs more stack than a main thread may have.
const STACK_BYTES: usize = 64 << 20;

/// Loads the schema at `path` and, if it has no errors, hands its model to `consume`.
fn with_model<T: Send>(path: &Path, consume: impl FnOnce(&Model) -> T + Send) -> (Option<T>, Report) {
    let load = || {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let schema = parse::parse(path, &mut sources, &mut diagnostics);
        let model = schema.and_then(|schema| resolve::resolve(&schema, &mut diagnostics));
        (model.as_ref().map(consume), Report::new(sources, diagnostics))
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, load);
        worker.expect("the system can start a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
