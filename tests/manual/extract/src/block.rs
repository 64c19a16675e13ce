//! Finds a page's blocks, and reads the words after their language.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// A fenced block, or one in an HTML comment.
#[derive(Debug)]
pub struct Block {
    /// The page's path from the root of the repository.
    pub page: String,
    /// The line of the opening fence, counted from 1.
    pub line: usize,
    /// What stands between the fences.
    pub text: String,
    /// What is done with the text.
    pub role: Role,
    /// `from=PATH`: the file that it quotes.
    pub source: Option<String>,
    /// `example=NAME`: it starts an example of that name.
    pub example: Option<String>,
    /// `in=FOLDER`: it starts an example that the package in that folder compiles.
    pub package: Option<String>,
}

/// What is done with a block.
#[derive(Debug, PartialEq)]
pub enum Role {
    /// `toml`: a part of the example's schema.
    Schema {
        /// `warns`: the schema must give a warning.
        warns: bool,
    },
    /// `rust`: functions and other items.
    Items,
    /// `rust test`: statements that are run.
    Test,
    /// `rust no_run`: statements that are only compiled.
    NoRun,
    /// `file=NAME`: a file for tests to read.
    File(String),
    /// `toml manifest`: a part of a Cargo.toml.
    Manifest,
    /// `from=PATH` without `compiled`: it is only compared with that file.
    Excerpt,
    /// `test=NAME`: the test of that name deals with it.
    Claimed(String),
}

const TUTORIAL_TEST: &str = "the_tutorial_works_as_written";

/// The blocks of some Markdown that a test must deal with, or the first that breaks the conventions.
pub fn blocks_in(page: &str, markdown: &str) -> Result<Vec<Block>, String> {
    let (mut blocks, mut text, mut info) = (Vec::new(), String::new(), String::new());
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let (info, text) = match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                info = if let CodeBlockKind::Fenced(words) = kind { words.to_string() } else { String::new() };
                text.clear();
                continue;
            }
            Event::Text(part) => {
                text.push_str(&part);
                continue;
            }
            Event::End(TagEnd::CodeBlock) => (info.as_str(), text.as_str()),
            Event::End(TagEnd::HtmlBlock) => match commented(&markdown[range.clone()]) {
                Some(parts) => parts,
                None => continue,
            },
            _ => continue,
        };
        let line = markdown[..range.start].matches('\n').count() + 1;
        blocks.extend(Block::new(page, line, info, text).map_err(|error| format!("{page}:{line}: {error}"))?);
    }
    Ok(blocks)
}

/// The first line and the rest of an HTML comment that holds a block.
fn commented(html: &str) -> Option<(&str, &str)> {
    let (info, text) = html.trim().strip_prefix("<!--")?.strip_suffix("-->")?.split_once('\n')?;
    matches!(info.split_whitespace().next()?, "rust" | "toml").then_some((info, text))
}

impl Block {
    fn new(page: &str, line: usize, info: &str, text: &str) -> Result<Option<Self>, String> {
        let mut words = info.split_whitespace();
        let language = words.next().ok_or("the block names no language; `text` will do")?;
        let (mut source, mut example, mut package) = (None, None, None);
        let mut is_compiled = false;
        let mut role = match language {
            "toml" => Some(Role::Schema { warns: false }),
            "rust" => Some(Role::Items),
            "sh" | "console" | "text" | "json" | "html" | "js" | "gdscript" | "mermaid" => None,
            _ => return Err(format!("unknown language `{language}`")),
        };
        let is_tutorial = page.ends_with("/tutorial.md");
        for word in words {
            match (language, word.split_once('=').unwrap_or((word, ""))) {
                (_, ("example", name)) => example = Some(name.to_owned()),
                (_, ("in", folder)) => package = Some(folder.to_owned()),
                ("toml", ("warns", "")) => role = Some(Role::Schema { warns: true }),
                ("toml", ("manifest", "")) => role = Some(Role::Manifest),
                ("rust", ("test", "")) => role = Some(Role::Test),
                ("rust", ("no_run", "")) => role = Some(Role::NoRun),
                (_, ("file", name)) => role = Some(Role::File(name.to_owned())),
                (_, ("from", path)) => source = Some(path.to_owned()),
                ("toml" | "rust", ("compiled", "")) => is_compiled = true,
                (_, ("test", name)) => role = Some(Role::Claimed(name.to_owned())),
                (_, ("replace" | "append" | "run", _)) if is_tutorial => {
                    role = Some(Role::Claimed(TUTORIAL_TEST.to_owned()));
                }
                _ => return Err(format!("unknown word `{word}` after `{language}`")),
            }
        }
        if source.is_some() && !is_compiled {
            role = Some(Role::Excerpt);
        }
        let text = format!("{}\n", text.trim_end());
        Ok(role.map(|role| Self { page: page.to_owned(), line, text, role, source, example, package }))
    }

    /// Its page and line, for a message.
    pub fn place(&self) -> String {
        format!("{}:{}", self.page, self.line)
    }
}
