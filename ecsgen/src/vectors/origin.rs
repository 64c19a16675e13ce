//! Tells which system an instruction belongs to, and whether the game wrote it or the generator did.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::ir::{Frame, Instruction, Module};
use crate::emit::MARKER;
use crate::game::segments;
use crate::model::{Model, SystemId};

/// The generated file with the systems' loops.
pub const SYSTEMS_FILE: &str = "systems.rs";

pub struct Origin<'a> {
    pub system: SystemId,
    pub role: Role<'a>,
    /// The lines and columns that lead to the loop, which set one inlined copy of it apart from another.
    pub copy: Vec<(usize, usize)>,
}

pub enum Role<'a> {
    /// The system's function, with the frames from the instruction out to it. There are none for the call itself.
    Game(Vec<Frame<'a>>),
    /// Written in the generated loop that holds the call. What the optimiser moves out of a branch may end up here too.
    Row,
    /// The rest of the system's module, and what it calls of the runtime.
    Other,
}

impl<'a> Origin<'a> {
    /// Whether it is in the system's function, or in the loop around that.
    pub fn is_work_of(&self, system: SystemId) -> bool {
        self.system == system && !matches!(self.role, Role::Other)
    }

    pub fn game_frames(&self) -> Option<&[Frame<'a>]> {
        if let Role::Game(frames) = &self.role { Some(frames) } else { None }
    }
}

/// A line in the module of a system.
#[derive(Clone, Copy)]
struct Line {
    system: SystemId,
    is_call: bool,
    /// Where the innermost loop around the call of the system's function starts, if this is in that loop.
    row_loop: Option<usize>,
}

type Lines = Vec<Option<Line>>;

/// The files of one schema that a module was compiled from.
pub struct Generated<'a> {
    files: HashMap<&'a str, Lines>,
    /// Whether their text is what the schema gives now.
    pub is_current: bool,
}

impl<'a> Generated<'a> {
    /// `expected` is the text of the file as this generator writes it.
    pub fn in_module(module: &Module<'a>, model: &Model, expected: &str) -> Self {
        let named = module.files().filter(|(_, path)| path.ends_with(SYSTEMS_FILE));
        let mut texts = Vec::from_iter(named.filter_map(|(file, path)| Some((file, generated_text(&path)?))));
        // The first line names the schema's file, but two schemas may have one name.
        let is_current = texts.iter().any(|(_, text)| text == expected);
        texts.retain(
            |(_, text)| if is_current { text == expected } else { text.lines().next() == expected.lines().next() },
        );
        Self { files: texts.iter().map(|(file, text)| (*file, lines(text, model))).collect(), is_current }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn origin(&self, module: &Module<'a>, instruction: Instruction<'a>) -> Option<Origin<'a>> {
        let mut frames = module.frames(instruction);
        let line = |(depth, frame): (usize, &Frame)| Some((depth, (*self.files.get(frame.file)?.get(frame.line)?)?));
        let lines = || frames.iter().enumerate().filter_map(line);
        let (depth, line) = lines().rfind(|(_, line)| line.is_call).or(lines().next())?;
        let outer = frames.split_off(depth);
        let copy = outer[1..].iter().map(|frame| (frame.line, frame.column));
        let role = match line {
            Line { is_call: true, .. } => Role::Game(frames),
            Line { row_loop: Some(_), .. } if depth == 0 => Role::Row,
            _ => Role::Other,
        };
        Some(Origin { system: line.system, role, copy: copy.chain(line.row_loop.map(|start| (start, 0))).collect() })
    }
}

pub fn is_generated(path: &Path) -> bool {
    let mut start = [0; MARKER.len()];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MARKER.as_bytes()
}

fn generated_text(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().filter(|text| text.starts_with(MARKER)).map(|text| text.replace("\r\n", "\n"))
}

fn lines(text: &str, model: &Model) -> Lines {
    let by_module = model.systems.iter().map(|(id, system)| {
        let arguments = if system.header.origin.is_some() { "::<" } else { "(" };
        let call = segments(system.function.clone()).join("::") + arguments;
        (format!("pub mod {} {{", system.header.name.snake()), (id, call))
    });
    let (by_module, mut current) = (HashMap::<_, _>::from_iter(by_module), None);
    // Lines count from 1.
    let texts = Vec::from_iter([""].into_iter().chain(text.lines()));
    let mut lines = Lines::new();
    for text in &texts {
        if text.starts_with("pub mod ") {
            current = by_module.get(*text);
        }
        let code = text.split("//").next().unwrap_or_default();
        lines.push(current.map(|(system, call)| Line {
            system: *system,
            is_call: code.contains(call),
            row_loop: None,
        }));
    }
    for call in 0..lines.len() {
        if lines[call].is_some_and(|line| line.is_call)
            && let Some(range) = enclosing_loop(&texts, call)
        {
            lines[range.clone()].iter_mut().flatten().for_each(|line| line.row_loop = Some(range.start));
        }
    }
    lines
}

/// Generated code is indented, so that shows how it nests.
fn enclosing_loop(texts: &[&str], inside: usize) -> Option<Range<usize>> {
    let indent = |line: usize| texts[line].find(|c| c != ' ').unwrap_or(usize::MAX);
    let mut parents = std::iter::successors(Some(inside), |&child| (0..child).rfind(|&it| indent(it) < indent(child)));
    let start =
        parents.find(|&it| ["while ", "for ", "loop "].iter().any(|word| texts[it].trim_start().starts_with(word)))?;
    Some(start..(inside..texts.len()).find(|&it| indent(it) <= indent(start))?)
}
