//! What makes a name valid, and when two names collide.

use crate::collections::Map;
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::model::{Header, Name, Scalar};
use crate::parse::{Node, Table, Word, keys};

pub const BUILT_IN_TYPES: [&str; 5] = ["Entity", "Id", "String", "Vec", "Option"];

/// The fields that a system's context has besides those named after what it lists.
pub const CONTEXT_FIELDS: [&str; 4] = ["time", "rng", "commands", "removed"];

pub fn built_in(text: &'static str) -> Name {
    Name::new(text).expect("built-in names are valid")
}

pub fn is_built_in(name: &Name) -> bool {
    let camel = name.camel();
    BUILT_IN_TYPES.iter().chain(&["Self_"]).any(|reserved| camel == reserved)
        || Scalar::ALL.iter().any(|scalar| scalar.name() == name.as_str())
        || name.as_str() == "str"
}

fn checked(word: Word, diagnostics: &mut Diagnostics) -> Option<Name> {
    if word.text.len() > limits::NAME_LENGTH {
        diagnostics.error(word.span, format!("a name may have {} characters", limits::NAME_LENGTH));
        return None;
    }
    Name::new(word.text).or_else(|| {
        diagnostics
            .error(word.span, format!("`{word}` is not a valid name"))
            .help("a name is an ASCII letter followed by letters, digits and underscores");
        None
    })
}

pub fn name(word: Word, diagnostics: &mut Diagnostics) -> Name {
    checked(word, diagnostics).unwrap_or_else(|| built_in("Invalid"))
}

pub fn doc(table: &Table) -> Option<String> {
    table.text(keys::DOC).filter(|doc| !doc.trim().is_empty()).map(str::to_owned)
}

/// Something that the schema declares.
pub struct Item<'a> {
    pub word: Word<'a>,
    pub table: &'a Table,
    pub header: Header,
}

/// As a type, and as a field. One set can hold both, as only the first starts with a capital.
pub fn spellings(name: &Name) -> [String; 2] {
    [name.camel().to_string(), name.snake_text()]
}

/// Names that meet in one Rust scope.
#[derive(Default)]
pub struct Scope<'a> {
    by_spelling: Map<String, Word<'a>>,
}

impl<'a> Scope<'a> {
    pub fn declare(&mut self, word: Word<'a>, table: &'a Table, diagnostics: &mut Diagnostics) -> Item<'a> {
        let name = checked(word, diagnostics).inspect(|name| self.claim(name, word, diagnostics));
        let was =
            table.words(keys::WAS).filter(|former| !is_place(*former)).map(|former| former.text.to_owned()).collect();
        Item {
            word,
            table,
            header: Header {
                name: name.unwrap_or_else(|| built_in("Invalid")),
                doc: doc(table),
                was,
                origin: None,
                entry: None,
            },
        }
    }

    fn claim(&mut self, name: &Name, word: Word<'a>, diagnostics: &mut Diagnostics) {
        let spellings = spellings(name);
        match spellings.iter().find_map(|spelling| Some((spelling, self.by_spelling.get(spelling)?))) {
            Some((_, first)) if first.text == word.text => {
                diagnostics
                    .error(word.span, format!("the name `{word}` is declared twice"))
                    .related(first.span, "also declared here");
            }
            Some((spelling, first)) => {
                diagnostics
                    .error(word.span, format!("`{word}` and `{first}` are both `{spelling}` in Rust"))
                    .related(first.span, "the other name")
                    .help("rename one of them");
            }
            None => self.by_spelling.extend(spellings.map(|spelling| (spelling, word))),
        }
    }
}

/// What `was` can list on the items of one kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Formers {
    Names,
    /// For components, resources and their fields.
    NamesAndPlaces,
}

/// Whether a word under `was` is a place in another item, such as `Cooldown.period`.
pub fn is_place(former: Word) -> bool {
    former.text.contains('.')
}

/// Declares names that have a scope to themselves.
pub fn scoped<'a>(
    members: impl Iterator<Item = (Word<'a>, &'a Table)>,
    formers: Formers,
    diagnostics: &mut Diagnostics,
) -> Vec<Item<'a>> {
    let mut scope = Scope::default();
    let mut items: Vec<Item> = members.map(|(word, table)| scope.declare(word, table, diagnostics)).collect();
    settle_former_names(&mut items, formers, diagnostics);
    items
}

/// The members of a list, each a name or a table with a `name`.
pub fn members<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> impl Iterator<Item = (Word<'a>, &'a Table)> {
    nodes.into_iter().filter_map(|node| Some((node.word_or(keys::NAME)?, node.table())))
}

/// Declares those.
pub fn listed<'a>(nodes: impl IntoIterator<Item = &'a Node>, diagnostics: &mut Diagnostics) -> Vec<Item<'a>> {
    scoped(members(nodes), Formers::Names, diagnostics)
}

/// A name in a save must lead to one item only. A module cannot know the names in its games, so it gives way.
pub fn settle_former_names(items: &mut [Item], formers: Formers, diagnostics: &mut Diagnostics) {
    let mut taken: Map<_, _> = items.iter().map(|item| (item.header.name.to_string(), item.word.span)).collect();
    for former in items.iter().filter(|item| item.header.origin.is_none()).flat_map(|item| item.table.words(keys::WAS))
    {
        if is_place(former) {
            if formers == Formers::Names {
                diagnostics
                    .error(former.span, format!("`{former}` is not a valid name"))
                    .help("only a component, a resource or a field of one can take its value from another item");
            }
        } else if checked(former, diagnostics).is_some()
            && let Some(other) = taken.insert(former.text.to_owned(), former.span)
        {
            diagnostics
                .error(former.span, format!("the former name `{former}` is in use, so a save would be ambiguous"))
                .related(other, "used here");
        }
    }
    for Item { word, header, .. } in items.iter_mut().filter(|item| item.header.origin.is_some()) {
        header.was.retain(|former| taken.insert(former.clone(), word.span).is_none());
    }
}
