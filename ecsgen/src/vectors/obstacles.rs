//! Finds what, in a loop, kept the compiler from packing it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::causes::{Cause, Finding};
use super::flow::Loop;
use super::ir::{Frame, Instruction};
use super::judge::Body;
use super::origin::{Origin, is_generated};
use crate::model::SystemId;

/// The C library's functions, which take one number at a time even where the IR gives them a vector.
const LIBRARY_MATH: &str = "sin cos sincos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 \
                            expm1 log log2 log10 log1p pow cbrt hypot fmod";
/// These are calls too, on an x86-64 with no more than SSE2.
const ROUNDING: &str = "floor ceil trunc round roundeven rint fma";
/// In the names of the runtime's functions that queue something.
const EFFECTS: [&str; 4] = ["command", "queue", "event", "spawn"];

impl<'a> Body<'a> {
    /// What a vector loop still does one row at a time.
    pub fn work_by_lane(&self, blocks: &BTreeSet<usize>) -> Vec<Finding> {
        let found = self.framed(blocks).filter_map(|(instruction, frames)| {
            let divides = matches!(instruction.opcode(), "udiv" | "sdiv" | "urem" | "srem");
            let by_variable = || instruction.text.split(", ").nth(1).is_some_and(|divisor| divisor.starts_with('%'));
            let cause = self.math(instruction).or((divides && by_variable()).then_some(Cause::Division))?;
            Some(self.finding(cause, frames))
        });
        found.collect()
    }

    pub fn obstacles(&self, system: SystemId, it: &Loop) -> Vec<Finding> {
        let mut findings = self.carried_values(it);
        findings.extend(self.framed(&it.blocks).filter_map(|(it, frames)| Some(self.finding(self.math(it)?, frames))));
        for block in &it.blocks {
            let exits = self.function.blocks[*block].successors.iter().filter(|next| !it.blocks.contains(next));
            let panic = exits.filter_map(|&exit| self.panic(exit)).next();
            for (instruction, frames) in self.game_code(system, [block]) {
                // In a dry run, all that is left of an effect is a flag.
                if frames.iter().map(|frame| frame.symbol).chain(instruction.callee()).any(is_effect) {
                    let is_real = instruction.opcode() == "store" || outlined_callee(instruction).is_some();
                    findings.extend(is_real.then(|| self.finding(Cause::Effect, frames)));
                    continue;
                }
                let exit = panic.clone().filter(|_| matches!(instruction.opcode(), "br" | "switch"));
                let cause = self.obstacle(instruction, frames).or(exit);
                findings.extend(cause.map(|cause| self.finding(cause, frames)));
            }
        }
        for inner in self.loops.iter().filter(|inner| it.surrounds(inner)) {
            let branches = self.game_code(system, &inner.own_blocks).filter(|(it, _)| it.opcode() == "br");
            let own = branches.last().filter(|(_, frames)| !frames.iter().any(|frame| is_effect(frame.symbol)));
            findings.extend(own.map(|(_, frames)| self.finding(Cause::InnerLoop, frames)));
        }
        findings
    }

    fn obstacle(&self, instruction: Instruction, frames: &[Frame]) -> Option<Cause> {
        if is_system_call(instruction, frames) {
            return Some(Cause::NotInlined);
        }
        let is_opaque =
            [" asm ", "load atomic", "load volatile", "store atomic", "store volatile", "atomicrmw", "cmpxchg"];
        if is_opaque.iter().any(|word| instruction.text.contains(word)) {
            return Some(Cause::Opaque);
        }
        if instruction.has_vector_type() && frames.iter().any(|frame| frame.symbol.contains("core_arch")) {
            return Some(Cause::VectorType);
        }
        outlined_callee(instruction).filter(|_| self.math(instruction).is_none()).map(|name| Cause::Call(name.into()))
    }

    fn math(&self, instruction: Instruction) -> Option<Cause> {
        let callee = if instruction.opcode() == "frem" { "fmod" } else { instruction.callee()? };
        let name = match callee.strip_prefix("llvm.") {
            Some(intrinsic) => intrinsic.split('.').next()?,
            None => callee.strip_suffix('f').unwrap_or(callee),
        };
        let (processor, features) = self.module.target(self.function);
        let is_in = |list: &str| list.split(' ').any(|it| it == name);
        let lacks_rounding =
            processor == "x86-64" && !features.contains(if name == "fma" { "+fma" } else { "+sse4.1" });
        (is_in(LIBRARY_MATH) || lacks_rounding && is_in(ROUNDING)).then(|| Cause::Math(name.into()))
    }

    /// The panic that a block leads straight to.
    fn panic(&self, block: usize) -> Option<Cause> {
        let blocks = &self.function.blocks;
        let is_jump = |block: usize| blocks[block].successors.len() == 1;
        let chain = std::iter::successors(Some(block), |&block| is_jump(block).then(|| blocks[block].successors[0]));
        let name = chain.take(3).flat_map(|block| &blocks[block].instructions).find_map(|instruction| {
            instruction
                .callee()
                .filter(|name| name.contains("panic") || name.ends_with("_fail") || name.ends_with("_failed"))
        })?;
        Some(if name.contains("bounds_check") || name.contains("index") { Cause::Indexing } else { Cause::Panic })
    }

    /// The values that one row works out from what the row before it left.
    fn carried_values(&self, it: &Loop) -> Vec<Finding> {
        let values = self.code(&it.blocks).filter_map(|(instruction, _)| Some((instruction.result()?, instruction)));
        let values: HashMap<&str, Instruction> = values.collect();
        let sources = |value: &'a str| {
            let (mut found, mut pending) = (BTreeSet::new(), vec![value]);
            while let Some(value) = pending.pop() {
                let operands = values.get(value).filter(|it| it.opcode() != "load").map(|it| it.operands());
                pending.extend(operands.into_iter().flatten().filter(|&operand| found.insert(operand)));
            }
            found
        };
        let mut findings = Vec::new();
        for (phi, _) in self.code([&it.header]).filter(|(phi, _)| phi.opcode() == "phi") {
            let Some(name) = phi.result() else { continue };
            let inputs = sources(name);
            let cycle = Vec::from_iter(self.framed(&it.blocks).filter(|(step, _)| {
                let is_on_cycle = |value| inputs.contains(value) && sources(value).contains(name);
                !matches!(step.opcode(), "phi" | "select") && step.result().is_some_and(is_on_cycle)
            }));
            let Some((_, frames)) = cycle.last() else { continue };
            let only = |opcodes: &[&str]| cycle.iter().all(|(step, _)| opcodes.contains(&step.opcode()));
            let whole_numbers = [&["add", "sub", "getelementptr"][..], &["or"], &["and"], &["xor"], &["mul"]];
            let is_extreme = |(step, _): &(Instruction, _)| {
                step.callee().is_some_and(|name| ["llvm.um", "llvm.sm"].iter().any(|start| name.starts_with(start)))
            };
            if frames.iter().any(|frame| is_effect(frame.symbol)) {
                continue;
            } else if only(&["fadd", "fsub"]) {
                findings.push(self.finding(Cause::FloatSum, frames));
            } else if !whole_numbers.into_iter().any(only) && !cycle.iter().all(is_extreme) {
                findings.push(self.finding(Cause::Carried, frames));
            }
        }
        // A sum in a large resource stays in memory.
        for (store, frames) in self.framed(&it.blocks).filter(|(store, _)| store.opcode() == "store") {
            if let [value, address] = Vec::from_iter(store.operands())[..]
                && !values.contains_key(address)
                && values.get(value).is_some_and(|value| matches!(value.opcode(), "fadd" | "fsub"))
            {
                findings.push(self.finding(Cause::FloatSum, frames));
            }
        }
        findings
    }

    /// All of a loop's instructions, since one that the optimiser moves out of a branch loses its frames in the game.
    fn framed(&self, blocks: &BTreeSet<usize>) -> impl Iterator<Item = (Instruction<'a>, &[Frame<'a>])> {
        self.code(blocks).map(|(it, origin)| (it, origin.and_then(Origin::game_frames).unwrap_or_default()))
    }

    /// Its place is the innermost one in the game's package, or else in the system's function.
    fn finding(&self, cause: Cause, frames: &[Frame]) -> Finding {
        let places = || frames.iter().filter(|frame| frame.line > 0).map(|it| (self.module.path(it.file), it.line));
        let is_own = |path: &Path| path.starts_with(self.package) && !is_generated(path);
        Finding { cause, place: places().find(|(path, _)| is_own(path)).or(places().next_back()) }
    }
}

/// Whether this instruction, with these frames in the game, is the call of the system's function.
pub fn is_system_call(instruction: Instruction, frames: &[Frame]) -> bool {
    frames.is_empty() && outlined_callee(instruction).is_some()
}

/// Intrinsics are written as calls too.
fn outlined_callee(instruction: Instruction<'_>) -> Option<&str> {
    instruction.callee().filter(|name| !name.starts_with("llvm."))
}

fn is_effect(symbol: &str) -> bool {
    let path = symbol.split_once("ecsgen_runtime").map_or("", |(_, path)| path).to_lowercase();
    EFFECTS.iter().any(|word| path.contains(word))
}
