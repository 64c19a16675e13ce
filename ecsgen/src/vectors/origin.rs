//! Tells which system an instruction belongs to, and whether the game wrote it or the generator did.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use super::ir::{Frame, Instruction, Module};
use crate::emit::MARKER;
use crate::game::segments;
use crate::model::{Model, SystemId};

/// The generated file with the systems' loops.
pub const SYSTEMS_FILE: &str = "systems.rs";

pub struct Origin<'a> {
    pub system: SystemId,
    /// `None` for the generated code around the game's function.
    pub call: Option<Call<'a>>,
}

/// How an instruction is reached from the call of a system's function.
pub struct Call<'a> {
    /// From the instruction out to that function. There are none for the call itself.
    pub frames: Vec<Frame<'a>>,
    /// The lines and columns that lead to the call, which set one inlined copy of it apart from another.
    pub copy: Vec<(usize, usize)>,
}

/// For each line of a generated file: the system whose module it is in, and whether it calls that system's function.
type Lines = Vec<Option<(SystemId, bool)>>;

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
        let place = |frame: &Frame| *self.files.get(frame.file)?.get(frame.line)?;
        let Some(depth) = frames.iter().rposition(|frame| place(frame).is_some_and(|(_, is_call)| is_call)) else {
            return frames.iter().rev().find_map(place).map(|(system, _)| Origin { system, call: None });
        };
        let outer = frames.split_off(depth);
        let copy = outer.iter().map(|frame| (frame.line, frame.column)).collect();
        Some(Origin { system: place(&outer[0])?.0, call: Some(Call { frames, copy }) })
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
        let call = segments(system.function.clone()).join("::") + "(";
        (format!("pub mod {} {{", system.header.name.snake()), (id, call))
    });
    let (by_module, mut current) = (HashMap::<_, _>::from_iter(by_module), None);
    let lines = text.lines().map(|line| {
        if line.starts_with("pub mod ") {
            current = by_module.get(line);
        }
        let code = line.split("//").next().unwrap_or_default();
        current.map(|(id, call)| (*id, code.contains(call)))
    });
    // Lines count from 1.
    [None].into_iter().chain(lines).collect()
}
