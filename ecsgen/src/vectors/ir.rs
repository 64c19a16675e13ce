//! Reads as much of LLVM's textual IR as it takes to find loops and where their instructions came from.
//!
//! The `llvm-ir` crate would need LLVM itself, in the compiler's version. Lines that this does not know are ignored.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::remaps::Remaps;

/// Inlining nests no deeper in practice, and a cycle must not hang the command.
const DEEPEST_INLINING: usize = 512;

#[derive(Default)]
pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    /// By number, with its `!` or `#`: metadata, and the attributes of functions.
    definitions: HashMap<&'a str, &'a str>,
    remaps: Remaps,
}

pub struct Function<'a> {
    heading: &'a str,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub name: &'a str,
    pub instructions: Vec<Instruction<'a>>,
    pub successors: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// With all its lines.
    pub text: &'a str,
    /// The demangled name of what it calls, which the compiler gives in a comment.
    demangled: Option<&'a str>,
}

/// A place in a function. An instruction has one for each call that it was inlined through.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// For [`Module::path`].
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    /// The function's mangled name, in which its crate and modules can be read.
    pub symbol: &'a str,
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str, remaps: &Remaps) -> Self {
        let mut module = Self { remaps: remaps.clone(), ..Self::default() };
        let mut rest = text;
        while !rest.is_empty() {
            let end = if rest.starts_with("define ") { "\n}" } else { "\n" };
            let (item, after) = rest.split_once(end).unwrap_or((rest, ""));
            if item.starts_with("define ") {
                module.functions.push(Function::parse(item));
            } else if item.starts_with(['!', 'a']) {
                module.definitions.extend(item.trim_start_matches("attributes ").split_once(" = "));
            }
            rest = after;
        }
        module
    }

    /// The source files, each with the name by which frames refer to it.
    pub fn files(&self) -> impl Iterator<Item = (&'a str, PathBuf)> {
        let files = self.definitions.iter().filter(|(_, node)| node.starts_with("!DIFile("));
        files.map(|(&file, _)| (file, self.path(file)))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        let text = |key| unescape(quoted(self.definition(file), key).unwrap_or_default());
        let filename = PathBuf::from(text("filename: "));
        let shown = Path::new(&text("directory: ")).join(&filename);
        // A name that is remapped to a relative one does not start at the directory.
        let real = self.remaps.real_path(&shown).or_else(|| self.remaps.real_path(&filename));
        real.unwrap_or(shown).components().collect()
    }

    /// From the instruction's own place outwards.
    pub fn frames(&self, instruction: Instruction<'a>) -> Vec<Frame<'a>> {
        let node = |text, key| word(text, key).map(|name| self.definition(name));
        let locations = std::iter::successors(node(instruction.text, "!dbg "), |&it| node(it, "inlinedAt: "));
        let frame = |location| {
            let scopes = || std::iter::successors(node(location, "scope: "), |&scope| node(scope, "scope: "));
            let number = |key| word(location, key).and_then(|digits| digits.parse().ok()).unwrap_or(0);
            Frame {
                file: scopes().next().and_then(|scope| word(scope, "file: ")).unwrap_or_default(),
                line: number("line: "),
                column: number("column: "),
                symbol: scopes().take(DEEPEST_INLINING).find_map(|it| quoted(it, "linkageName: ")).unwrap_or_default(),
            }
        };
        locations.take(DEEPEST_INLINING).map(frame).collect()
    }

    /// Whether this closes a loop that the loop vectoriser made, or the one that it left for the last few rows.
    pub fn closes_vectorized_loop(&self, instruction: Instruction) -> bool {
        let properties = word(instruction.text, "!llvm.loop ").map_or("", |name| self.definition(name));
        properties.split([' ', ',', '{', '}']).any(|name| self.definition(name).contains("llvm.loop.isvectorized"))
    }

    /// The processor that a function is built for, and the features that it has beyond that one's.
    pub fn target(&self, function: &Function) -> (&'a str, &'a str) {
        let group = function.heading.split(' ').rfind(|word| word.starts_with('#'));
        let value = |key| group.and_then(|group| quoted(self.definition(group), key)).unwrap_or_default();
        (value("\"target-cpu\"="), value("\"target-features\"="))
    }

    fn definition(&self, name: &str) -> &'a str {
        self.definitions.get(name).copied().unwrap_or_default()
    }
}

impl<'a> Function<'a> {
    fn parse(text: &'a str) -> Self {
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let (mut blocks, mut demangled, mut start, mut end) = (Vec::<Block>::new(), None, 0, 0);
        for line in body.split_inclusive('\n') {
            end += line.len();
            if let Some(comment) = line.strip_prefix("; ") {
                demangled = comment.trim_end().split_once(' ').map(|(_, name)| name);
            } else if !line.starts_with(' ') {
                let label = line.split_once(": ").map(|(name, _)| name).or(line.trim_end().strip_suffix(':'));
                blocks.extend(label.map(|name| Block { name, instructions: Vec::new(), successors: Vec::new() }));
            } else if let Some(block) = blocks.last_mut().filter(|_| !line.trim_start().starts_with("#dbg")) {
                let continues = line.starts_with("   ") || line.starts_with("  ]");
                match block.instructions.last_mut().filter(|_| continues) {
                    Some(last) => last.text = body[start..end].trim(),
                    None => {
                        start = end - line.len();
                        block.instructions.push(Instruction { text: line.trim(), demangled: demangled.take() });
                    }
                }
            }
        }
        let numbers: HashMap<&str, usize> = blocks.iter().map(|block| block.name).zip(0..).collect();
        for block in &mut blocks {
            let targets = block.instructions.last().map_or("", |last| last.text).split("label %").skip(1);
            block.successors = targets.filter_map(|rest| numbers.get(name_at(rest)).copied()).collect();
        }
        Self { heading, blocks }
    }
}

impl<'a> Instruction<'a> {
    /// The name of the value that it gives, and the rest.
    fn parts(self) -> (Option<&'a str>, &'a str) {
        let assignment = self.text.strip_prefix('%').and_then(|text| text.split_once(" = "));
        assignment.map_or((None, self.text), |(name, rest)| (Some(name), rest))
    }

    pub fn result(self) -> Option<&'a str> {
        self.parts().0
    }

    pub fn opcode(self) -> &'a str {
        self.parts().1.split([' ', ',']).find(|word| !word.ends_with("tail")).unwrap_or_default()
    }

    /// The values and blocks that it names.
    pub fn operands(self) -> impl Iterator<Item = &'a str> {
        self.parts().1.split('%').skip(1).map(name_at)
    }

    /// For a call: the function's name, which is empty if it is not known.
    pub fn callee(self) -> Option<&'a str> {
        let symbol = || self.text.split('@').skip(1).find(|rest| rest[name_at(rest).len()..].starts_with('('));
        matches!(self.opcode(), "call" | "invoke").then(|| self.demangled.or(symbol().map(name_at)).unwrap_or_default())
    }

    pub fn has_vector_type(self) -> bool {
        let is_vector = |rest: &str| rest.split(' ').nth(1) == Some("x");
        self.text.split('<').skip(1).any(is_vector)
    }
}

/// The name that `text` starts with.
fn name_at(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(inside) => inside.find('"').map(|quote| quote + 2),
        None => text.find(|c: char| !c.is_ascii_alphanumeric() && !"._$-".contains(c)),
    };
    &text[..end.unwrap_or(text.len())]
}

fn word<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split([',', ')', ' ', '\n']).next()
}

fn quoted<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split('"').nth(1)
}

/// LLVM writes a backslash as two, and other unusual bytes as a backslash and two hexadecimal digits.
fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let byte = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(before.bytes().chain([byte.unwrap_or(b'\\')]));
        rest = after.get(if byte.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
