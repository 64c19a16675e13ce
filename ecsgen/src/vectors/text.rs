//! The survey as text: a line for each system that has a loop, and its causes below that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Survey;
use super::causes::Finding;
use super::judge::{Level, Packing, Verdict};
use crate::describe::tables;
use crate::plan::Plan;

const UNSEEN: &str = "not found: nothing in the build runs it, it does nothing, or its code is merged with that of an \
                      identical system";
const NO_WORK: &str = "no loop: its function is left with nothing to do but copy or fill";

impl Survey {
    pub fn to_text(&self, plan: &Plan) -> String {
        let mut entries = Vec::new();
        for (id, system) in plan.model.systems.iter() {
            let runner = &plan.runners[id];
            let mut lines = match (runner.is_vectorized(), self.verdicts.get(&id)) {
                (false, _) => Vec::new(),
                (_, Some(levels)) if self.has_loop(id) => lines(levels),
                (_, Some(_)) => vec![NO_WORK.into()],
                (_, None) => vec![UNSEEN.into()],
            };
            for kernel in runner.kernels.values() {
                let scope = runner.is_vectorized().then(|| format!(" for {}", tables(plan.model, &kernel.tables)));
                let scope = scope.unwrap_or_default();
                lines.extend(kernel.why_scalar(plan.model).map(|reason| format!("scalar by plan{scope}: {reason}")));
            }
            entries.extend((!lines.is_empty()).then(|| (system.header.name.as_str(), lines)));
        }
        let width = entries.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let lines =
            entries.iter().flat_map(|(name, lines)| [*name].into_iter().chain(std::iter::repeat("")).zip(lines));
        lines.map(|(name, line)| format!("{name:width$}  {line}\n")).collect()
    }
}

fn lines(levels: &BTreeMap<Level, Verdict>) -> Vec<String> {
    let mut by_packing = BTreeMap::<_, Vec<_>>::new();
    for (level, verdict) in levels.iter().filter(|(_, verdict)| verdict.packing != Packing::NoWork) {
        by_packing.entry(verdict.packing).or_default().push(match level {
            Level::Baseline => "baseline",
            Level::Avx2 => "AVX2",
            Level::Avx512 => "AVX-512",
        });
    }
    let verdicts = by_packing.iter().map(|(packing, levels)| match packing {
        Packing::Packed => format!("packed ({})", levels.join(", ")),
        Packing::Partly => format!("partly packed ({})", levels.join(", ")),
        Packing::Scalar | Packing::NoWork => format!("scalar ({})", levels.join(", ")),
    });
    let mut lines = vec![Vec::from_iter(verdicts).join("; ")];
    let findings = BTreeSet::from_iter(levels.values().flat_map(|verdict| &verdict.findings));
    for alike in Vec::from_iter(findings).chunk_by(|a, b| a.cause == b.cause) {
        let (cause, remedy) = alike[0].cause.explain();
        lines.push(format!("  cause: {cause}"));
        lines.extend(alike.iter().filter_map(|finding| place(finding)));
        lines.push(format!("   help: {remedy}"));
    }
    lines
}

fn place(finding: &Finding) -> Option<String> {
    let ((file, line), here) = (finding.place.as_ref()?, std::env::current_dir().unwrap_or_default());
    Some(format!("     at: {}:{line}", Path::strip_prefix(file, here).unwrap_or(file).display()))
}
