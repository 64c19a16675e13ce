//! Finds each system's loop in an optimised function, and says whether it is packed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::causes::{Cause, Finding};
use super::flow::{self, Loop};
use super::ir::{Frame, Function, Instruction, Module};
use super::obstacles::is_system_call;
use super::origin::{Generated, Origin, Role};
use crate::model::{Model, SystemId};

/// How the loop vectoriser names its values. Vectors within one row, from glam or the SLP vectoriser, have no such name.
const WIDE_VALUES: [&str; 6] = ["%wide.", "%vec.phi", "%vec.ind", "%strided.vec", "%broadcast.splat", "%predphi"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Baseline,
    Avx2,
    Avx512,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Packing {
    Packed,
    Partly,
    Scalar,
    /// Its code is there, but no loop has any of its function in it.
    NoWork,
}

pub struct Verdict {
    pub packing: Packing,
    pub findings: Vec<Finding>,
}

/// A function, with the origin of each instruction.
pub struct Body<'a> {
    pub module: &'a Module<'a>,
    pub function: &'a Function<'a>,
    /// The game's directory, in whose files causes are shown.
    pub package: &'a Path,
    pub loops: Vec<Loop>,
    origins: Vec<Vec<Option<Origin<'a>>>>,
}

impl<'a> Body<'a> {
    pub fn new(
        module: &'a Module<'a>,
        function: &'a Function<'a>,
        generated: &Generated<'a>,
        package: &'a Path,
    ) -> Self {
        let origin = |&instruction: &_| generated.origin(module, instruction);
        let origins = function.blocks.iter().map(|block| block.instructions.iter().map(origin).collect()).collect();
        Self { module, function, package, loops: flow::loops(&function.blocks), origins }
    }

    pub fn level(&self) -> Level {
        let has = |feature: &str| self.module.target(self.function).1.split(',').any(|it| it == feature);
        let wide = [("+avx512f", Level::Avx512), ("+avx2", Level::Avx2)];
        wide.into_iter().find(|(feature, _)| has(feature)).map_or(Level::Baseline, |(_, level)| level)
    }

    /// A verdict for each copy of a system's loop that the function has.
    pub fn verdicts(&self, model: &Model) -> Vec<(SystemId, Verdict)> {
        let mut systems = Vec::from_iter(self.origins.iter().flatten().flatten().map(|origin| origin.system));
        systems.sort_unstable();
        systems.dedup();
        let mut verdicts = Vec::new();
        for system in systems {
            let mut copies = BTreeMap::<_, Vec<_>>::new();
            for it in self.innermost_loops(system, model) {
                if let Some(origin) = self.work(system, it) {
                    copies.entry(&origin.copy).or_default().push(it);
                }
            }
            let judge = if model.systems[system].nearness().is_some() { Self::pack_verdict } else { Self::verdict };
            verdicts.extend(copies.iter().map(|(copy, loops)| (system, judge(self, system, copy, loops))));
            // A chunk system's loops are in its function, so there are none here if that is not inlined.
            let everywhere = Vec::from_iter(0..self.origins.len());
            let verdict = match self.game_code(system, &everywhere).any(|(it, frames)| is_system_call(it, frames)) {
                true => Verdict { packing: Packing::Scalar, findings: vec![Finding::anywhere(Cause::NotInlined)] },
                false => Verdict { packing: Packing::NoWork, findings: Vec::new() },
            };
            verdicts.push((system, verdict));
        }
        verdicts
    }

    pub fn code<'b>(
        &self,
        blocks: impl IntoIterator<Item = &'b usize>,
    ) -> impl Iterator<Item = (Instruction<'a>, Option<&Origin<'a>>)> {
        blocks.into_iter().flat_map(|&block| {
            self.function.blocks[block].instructions.iter().copied().zip(self.origins[block].iter().map(Option::as_ref))
        })
    }

    /// The instructions that come from the system's function, each with its frames in there.
    pub fn game_code<'b>(
        &self,
        system: SystemId,
        blocks: impl IntoIterator<Item = &'b usize>,
    ) -> impl Iterator<Item = (Instruction<'a>, &[Frame<'a>])> {
        self.code(blocks).filter_map(move |(instruction, origin)| {
            Some((instruction, origin.filter(|origin| origin.system == system)?.game_frames()?))
        })
    }

    /// What shows that a loop runs the system's function, and does not only prepare for it or clear up after it.
    fn work(&self, system: SystemId, it: &Loop) -> Option<&Origin<'a>> {
        self.code(&it.blocks).find_map(|(instruction, origin)| {
            origin.filter(|origin| origin.system == system).filter(|origin| match origin.role {
                Role::Game(_) => true,
                Role::Row => instruction.opcode() == "store" || instruction.has_vector_type(),
                Role::Other => false,
            })
        })
    }

    /// The innermost of the loops around the system's function or, for a chunk system, of the game's own.
    fn innermost_loops(&self, system: SystemId, model: &Model) -> Vec<&Loop> {
        let (is_chunk, is_near) = (model.systems[system].is_chunk(), model.systems[system].nearness().is_some());
        let is_generated = |it: &Loop| {
            // The loop over a pack is the runtime's, so no generated line leads to it.
            let may_be_of_packs = is_near && self.game_code(system, &it.own_blocks).next().is_some();
            self.code(&it.own_blocks).any(|(instruction, origin)| {
                instruction.opcode() != "phi"
                    && origin.map_or(may_be_of_packs, |it| it.system == system && it.game_frames().is_none())
            })
        };
        let is_candidate = |it: &&Loop| match is_chunk {
            true => !is_generated(it) && self.game_code(system, &it.own_blocks).next().is_some(),
            false => is_generated(it),
        };
        let candidates = Vec::from_iter(self.loops.iter().filter(is_candidate));
        let is_innermost = |it: &&Loop| !candidates.iter().any(|other| it.surrounds(other));
        // Unrolling leaves these for the last few rounds, and does not mark them as the vectoriser's.
        let is_leftover = |it: &&Loop| {
            [".prol", ".epil."].iter().any(|end| format!("{}.", self.function.blocks[it.header].name).contains(end))
        };
        candidates.iter().copied().filter(is_innermost).filter(|it| !is_leftover(it)).collect()
    }

    /// There are several loops if the compiler has made one for each side of a branch, and besides each vector loop.
    fn verdict(&self, system: SystemId, copy: &[(usize, usize)], loops: &[&Loop]) -> Verdict {
        let is_marked =
            |it: &&Loop| self.code(&it.own_blocks).any(|(last, _)| self.module.closes_vectorized_loop(last));
        let (vectorized, refused): (Vec<&Loop>, Vec<&Loop>) = loops.iter().copied().partition(is_marked);
        // The vectoriser also marks a loop that it has only unrolled.
        let has_wide = |blocks: &&BTreeSet<usize>| self.code(*blocks).any(|(instruction, _)| is_wide(instruction));
        let mut wide = Vec::from_iter(vectorized.iter().map(|it| &it.blocks).filter(has_wide));
        let unrolled = self.wide_blocks(system, copy);
        if wide.is_empty() && !vectorized.is_empty() && !unrolled.is_empty() {
            wide.push(&unrolled);
        }
        let mut findings = Vec::from_iter(wide.iter().flat_map(|blocks| self.work_by_lane(blocks)));
        let is_packed = |&blocks: &&BTreeSet<usize>| {
            // Beside a refused loop, one with none of the game's code is for a case in which there is nothing to do.
            (refused.is_empty() || self.game_code(system, blocks).next().is_some())
                && self.work_by_lane(blocks).iter().all(|it| it.cause == Cause::Division)
        };
        let packing = match wide.iter().any(is_packed) {
            true if refused.is_empty() && findings.is_empty() => Packing::Packed,
            true => Packing::Partly,
            false => Packing::Scalar,
        };
        for it in if wide.is_empty() { loops } else { &refused } {
            findings.extend(self.obstacles(system, it));
        }
        if packing != Packing::Packed && findings.is_empty() {
            findings.extend(loops.iter().flat_map(|it| self.work_by_lane(&it.blocks)));
        }
        if packing != Packing::Packed && findings.is_empty() {
            findings.push(Finding::anywhere(Cause::NotWorthIt));
        }
        findings.sort();
        findings.dedup();
        Verdict { packing, findings }
    }

    /// For a `near` system. One round of vectors serves all of a pack's lanes, so those may be
    /// in the loop over targets, which the vectoriser has not marked.
    fn pack_verdict(&self, system: SystemId, copy: &[(usize, usize)], loops: &[&Loop]) -> Verdict {
        // The runtime forms no packs there.
        if self.level() == Level::Baseline {
            return Verdict { packing: Packing::Scalar, findings: Vec::new() };
        }
        let mut verdict = self.verdict(system, copy, loops);
        // Each lane has sums of its own, which it carries from target to target.
        verdict.findings.retain(|it| !matches!(it.cause, Cause::FloatSum | Cause::Carried | Cause::NotWorthIt));
        if verdict.packing != Packing::Packed && verdict.findings.is_empty() {
            let has_lanes = |it: &&Loop| {
                self.code(&it.blocks)
                    .any(|(code, origin)| origin.is_some_and(|it| it.is_work_of(system)) && works_across_lanes(code))
            };
            match loops.iter().any(has_lanes) {
                true => verdict.packing = Packing::Packed,
                false => verdict.findings.push(Finding::anywhere(Cause::NotWorthIt)),
            }
        }
        verdict
    }

    /// What is left of a vector loop with few rounds, which the compiler unrolls until it is no loop.
    fn wide_blocks(&self, system: SystemId, copy: &[(usize, usize)]) -> BTreeSet<usize> {
        let is_its = |it: &Origin| it.is_work_of(system) && it.copy == copy;
        let has_wide = |block: &usize| self.code([block]).any(|(it, origin)| is_wide(it) && origin.is_some_and(is_its));
        (0..self.origins.len()).filter(has_wide).collect()
    }
}

fn is_wide(instruction: Instruction) -> bool {
    instruction.has_vector_type() && WIDE_VALUES.iter().any(|name| instruction.text.contains(name))
}

/// Whether it computes with a vector that is too wide to be a value of one row, and is not of the loop's own flags.
fn works_across_lanes(instruction: Instruction) -> bool {
    const MOVES: [&str; 6] = ["load", "store", "phi", "insertelement", "extractelement", "shufflevector"];
    const VECTORS: [&str; 7] = ["8 x f", "8 x d", "4 x d", "8 x i16", "8 x i32", "8 x i64", "4 x i64"];
    let has_vector = instruction
        .text
        .split('<')
        .skip(1)
        .any(|rest| rest.starts_with("16 x ") || VECTORS.iter().any(|vector| rest.starts_with(vector)));
    has_vector && !MOVES.contains(&instruction.opcode())
}
