//! Finds the vectorised systems whose functions the compiler is free to leave out of line.

use std::path::PathBuf;

use super::{Game, segments};
use crate::model::SystemId;
use crate::plan::Plan;

#[derive(Default)]
pub struct Findings {
    pub lapses: Vec<Lapse>,
    /// The files and directories in which an edit could change them. All exist, since Cargo would rebuild every time
    /// for one that does not.
    pub depends_on: Vec<PathBuf>,
}

/// A function that lacks `#[inline(always)]`.
pub struct Lapse {
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `check` points at the schema"))]
    pub id: SystemId,
    system: String,
    function: String,
    /// The file, line and column of the function.
    pub place: String,
}

impl Lapse {
    pub fn message(&self) -> String {
        let Self { system, function, .. } = self;
        format!("the function `{function}` lacks `#[inline(always)]`, so the vector loop of `{system}` may be slow")
    }
}

/// Says nothing of a function that it cannot find.
pub fn check(plan: &Plan, game: &mut Game) -> Findings {
    let mut findings = Findings::default();
    for (id, system) in plan.model.systems.iter() {
        // A module's own build checks its functions.
        if !plan.runners[id].is_vectorized() || system.header.origin.is_some() {
            continue;
        }
        let mut path = segments(system.function.clone());
        let mut search = game.search(&path);
        if search.function.is_none() && search.met_gap && game.directory.is_dir() {
            search.files.push(game.directory.clone());
        }
        for file in search.files {
            if !findings.depends_on.contains(&file) {
                findings.depends_on.push(file);
            }
        }
        if let Some(function) = search.function.filter(|function| !function.always_inlined) {
            let (file, line, column) = (function.file.display(), function.position.line, function.position.column + 1);
            findings.lapses.push(Lapse {
                id,
                system: system.header.name.to_string(),
                function: path.pop().unwrap_or_default(),
                place: format!("{file}:{line}:{column}"),
            });
        }
    }
    findings
}
