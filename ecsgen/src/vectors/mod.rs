//! What the compiler made of each system's loop.
//!
//! This reads the optimised IR, whose line tables lead from an instruction through every inlined call. LLVM's remarks
//! give only the innermost place, and none arrive from a build with several codegen units. Assembly no longer shows
//! whether a vector holds several rows or the fields of one.

mod cargo;
mod causes;
mod flow;
mod ir;
mod judge;
mod obstacles;
mod origin;
mod remaps;
mod text;

use std::collections::BTreeMap;
use std::fs;

pub use cargo::Package;
use judge::{Body, Level, Packing, Verdict};
use origin::Generated;

use crate::emit;
use crate::model::SystemId;
use crate::plan::Plan;

#[derive(Default)]
pub struct Survey {
    /// Of the copies at one level, the best: the others are for short runs, or for the rows that have rare work.
    verdicts: BTreeMap<SystemId, BTreeMap<Level, Verdict>>,
    /// Whether any code came from exactly what the schema generates.
    is_current: bool,
    /// What else bears on the verdicts.
    pub notes: Vec<String>,
}

impl Survey {
    /// Builds the package's crates in turn, until it has seen the loop of each system.
    pub fn new(plan: &Plan, schema_file_name: &str, package: &Package) -> Result<Self, String> {
        let files = emit::emit(plan, schema_file_name);
        let expected = files.iter().find(|file| file.name == origin::SYSTEMS_FILE).map_or("", |file| &file.text);
        let (mut survey, mut opt_level) = (Self::default(), None);
        for options in &package.crates {
            if plan.runners.iter().all(|(id, it)| !it.is_vectorized() || survey.has_loop(id)) {
                break;
            }
            let build = package.build(options)?;
            for file in &build.files {
                let text = fs::read(file).map_err(|error| format!("cannot read `{}`: {error}", file.display()))?;
                survey.read(&String::from_utf8_lossy(&text), plan, expected, package);
            }
            opt_level = build.opt_level;
        }
        if let Some(level) = opt_level.filter(|level| level != "2" && level != "3") {
            survey.notes.push(format!("the release profile has `opt-level = {level}`; loops need 2 or 3 to be packed"));
        }
        if !survey.is_current && !survey.verdicts.is_empty() {
            let note = "the game's generated code is not what this command makes of the schema; if it is committed, \
                        run `ecsgen generate`";
            survey.notes.push(note.into());
        }
        Ok(survey)
    }

    fn has_loop(&self, system: SystemId) -> bool {
        self.verdicts.get(&system).is_some_and(|levels| levels.values().any(|it| it.packing != Packing::NoWork))
    }

    fn read(&mut self, text: &str, plan: &Plan, expected: &str, package: &Package) {
        let module = ir::Module::parse(text, &package.remaps);
        let generated = Generated::in_module(&module, plan.model, expected);
        if generated.is_empty() || self.is_current && !generated.is_current {
            return;
        }
        if generated.is_current && !self.is_current {
            // What came before was of another schema with the same name.
            (self.verdicts, self.is_current) = (BTreeMap::new(), true);
        }
        for function in &module.functions {
            let body = Body::new(&module, function, &generated, &package.directory);
            for (system, verdict) in body.verdicts(plan.model) {
                let (levels, rank) =
                    (self.verdicts.entry(system).or_default(), |it: &Verdict| (it.packing, it.findings.len()));
                if levels.get(&body.level()).is_none_or(|best| rank(&verdict) < rank(best)) {
                    levels.insert(body.level(), verdict);
                }
            }
        }
    }
}
