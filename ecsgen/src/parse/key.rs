//! Keys that know what they hold, and the only ways to read one from a table.
//!
//! The tree has been checked against the grammar, so a value of another kind counts as absent.

use super::grammar::{Grammar, KeyRule, Record};
use super::tree::{EMPTY, Entry, Node, Table, Toml, Word};
use crate::source::Span;

/// A key of the schema language. `K` decides which of [`Table`]'s methods take it.
#[derive(Clone, Copy)]
pub struct Key<K> {
    pub rule: KeyRule,
    kind: K,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name;
    )*};
}

kinds! {
    Text,
    Flag,
    Number,
    Count,
    /// A list of strings.
    Words,
    /// A list of things that each have a name.
    Members,
    /// A table whose keys are the user's names.
    Entries,
    /// A table with fixed keys.
    Nested,
    /// A string, or a table with fixed keys.
    TextOrNested,
    /// `true`, or a table with fixed keys.
    FlagOrNested,
    /// A number, the name of one, or a table with fixed keys.
    Quantity,
    /// A number or a list of them, or the name of either.
    Quantities,
    /// A default value, which only its type can check.
    Literal,
}

/// One of some strings, each of which stands for a `T`.
#[derive(Clone, Copy)]
pub struct Choice<T: 'static>(&'static [&'static str], &'static [T]);

/// A list of them.
#[derive(Clone, Copy)]
pub struct Choices<T: 'static>(Choice<T>);

/// The kinds that are written as one string.
pub trait IsWord {}

impl IsWord for Text {}

impl<T> IsWord for Choice<T> {}

impl IsWord for TextOrNested {}

impl IsWord for Quantity {}

impl IsWord for Quantities {}

/// The kinds that are written as a table with fixed keys.
pub trait IsNested {}

impl IsNested for Nested {}

impl IsNested for TextOrNested {}

impl IsNested for Quantity {}

impl IsNested for FlagOrNested {}

/// The kinds that are written as `true` or `false`.
pub trait IsFlag: Copy {}

impl IsFlag for Flag {}

impl IsFlag for FlagOrNested {}

/// The kinds that are written as a number.
pub trait IsNumber {}

impl IsNumber for Number {}

impl IsNumber for Quantity {}

const fn key<K>(kind: K, name: &'static str, grammar: Grammar, doc: &'static str) -> Key<K> {
    Key { rule: KeyRule { name, grammar, doc, required: false }, kind }
}

const WORDS: Grammar = Grammar::List(&Grammar::Text);

pub const fn text(name: &'static str, doc: &'static str) -> Key<Text> {
    key(Text, name, Grammar::Text, doc)
}

pub const fn flag(name: &'static str, doc: &'static str) -> Key<Flag> {
    key(Flag, name, Grammar::Flag, doc)
}

pub const fn number(name: &'static str, doc: &'static str) -> Key<Number> {
    key(Number, name, Grammar::Number, doc)
}

pub const fn count(name: &'static str, min: u32, max: u32, doc: &'static str) -> Key<Count> {
    key(Count, name, Grammar::Count(min, max), doc)
}

pub const fn words(name: &'static str, doc: &'static str) -> Key<Words> {
    key(Words, name, WORDS, doc)
}

pub const fn word_or_words(name: &'static str, doc: &'static str) -> Key<Words> {
    key(Words, name, Grammar::Either(&[Grammar::Text, WORDS]), doc)
}

/// A list, or `"*"`.
pub const fn words_or_all(name: &'static str, doc: &'static str) -> Key<Words> {
    key(Words, name, Grammar::Either(&[WORDS, Grammar::Choice(&["*"])]), doc)
}

pub const fn members(name: &'static str, each: &'static Grammar, doc: &'static str) -> Key<Members> {
    key(Members, name, Grammar::List(each), doc)
}

pub const fn entries(name: &'static str, each: &'static Grammar, doc: &'static str) -> Key<Entries> {
    key(Entries, name, Grammar::Map(each), doc)
}

pub const fn nested(name: &'static str, record: &'static Record, doc: &'static str) -> Key<Nested> {
    key(Nested, name, Grammar::Record(record), doc)
}

/// `forms` are those of a string and of the table.
pub const fn text_or_nested(name: &'static str, forms: &'static [Grammar; 2], doc: &'static str) -> Key<TextOrNested> {
    key(TextOrNested, name, Grammar::Either(forms), doc)
}

/// `forms` are those of a flag and of the table, which counts as `true`.
pub const fn flag_or_nested(name: &'static str, forms: &'static [Grammar; 2], doc: &'static str) -> Key<FlagOrNested> {
    key(FlagOrNested, name, Grammar::Either(forms), doc)
}

/// `forms` are those of a number, of a string and of the table.
pub const fn quantity(name: &'static str, forms: &'static [Grammar; 3], doc: &'static str) -> Key<Quantity> {
    key(Quantity, name, Grammar::Either(forms), doc)
}

pub const fn quantities(name: &'static str, doc: &'static str) -> Key<Quantities> {
    key(Quantities, name, Grammar::Either(&[Grammar::List(&Grammar::Number), Grammar::Number, Grammar::Text]), doc)
}

pub const fn literal(name: &'static str, doc: &'static str) -> Key<Literal> {
    key(Literal, name, Grammar::Any, doc)
}

pub const fn choice<T>(name: &'static str, among: Choice<T>, doc: &'static str) -> Key<Choice<T>> {
    let grammar = Grammar::Choice(among.0);
    key(among, name, grammar, doc)
}

/// `each` is the grammar of `among`, which a `const fn` could not borrow for long enough.
pub const fn choices<T>(
    name: &'static str,
    among: Choice<T>,
    each: &'static Grammar,
    doc: &'static str,
) -> Key<Choices<T>> {
    key(Choices(among), name, Grammar::List(each), doc)
}

impl<T: Copy> Choice<T> {
    pub const fn new<const N: usize>(words: &'static [&'static str; N], meanings: &'static [T; N]) -> Self {
        Self(words, meanings)
    }

    pub const fn grammar(self) -> Grammar {
        Grammar::Choice(self.0)
    }

    fn meaning(self, node: &Node) -> Option<T> {
        let written = node.word()?;
        Some(self.1[self.0.iter().position(|word| *word == written.text)?])
    }
}

impl<K> Key<K> {
    pub const fn required(mut self) -> Self {
        self.rule.required = true;
        self
    }
}

impl<K> std::fmt::Display for Key<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.rule.name)
    }
}

impl Node {
    /// The string itself, or the one under `key`: for things that have a short and a long form.
    pub fn word_or(&self, key: Key<Text>) -> Option<Word<'_>> {
        self.word().or_else(|| self.table().word(key))
    }

    fn number(&self) -> Option<f64> {
        match self.value {
            Toml::Integer(number) => Some(number as f64),
            Toml::Float(number) => Some(number),
            _ => None,
        }
    }
}

impl Table {
    pub fn get<K>(&self, key: Key<K>) -> Option<&Node> {
        self.entry(key.rule.name).map(|entry| &entry.node)
    }

    pub fn has<K>(&self, key: Key<K>) -> bool {
        self.get(key).is_some()
    }

    /// The key itself, if it is written.
    pub fn key<K>(&self, key: Key<K>) -> Option<Word<'_>> {
        self.entry(key.rule.name).map(Entry::key)
    }

    /// The keys among `rules` that are written.
    pub fn keys_among(&self, rules: &[KeyRule]) -> impl Iterator<Item = Word<'_>> {
        rules.iter().filter_map(|rule| self.entry(rule.name).map(Entry::key))
    }

    pub fn word(&self, key: Key<impl IsWord>) -> Option<Word<'_>> {
        self.get(key)?.word()
    }

    pub fn text(&self, key: Key<Text>) -> Option<&str> {
        self.word(key).map(|word| word.text)
    }

    pub fn choice<T: Copy>(&self, key: Key<Choice<T>>) -> Option<T> {
        key.kind.meaning(self.get(key)?)
    }

    pub fn choices<T: Copy>(&self, key: Key<Choices<T>>) -> impl Iterator<Item = T> {
        self.list(key).iter().filter_map(move |node| key.kind.0.meaning(node))
    }

    /// The choices under a key, as they are written.
    pub fn choice_words<T>(&self, key: Key<Choices<T>>) -> impl Iterator<Item = Word<'_>> {
        self.list(key).iter().filter_map(Node::word)
    }

    pub fn table(&self, key: Key<impl IsNested>) -> &Table {
        self.get(key).map_or(&EMPTY, Node::table)
    }

    pub fn entries(&self, key: Key<Entries>) -> &[Entry] {
        self.get(key).map_or(&[], |node| &node.table().entries)
    }

    pub fn members(&self, key: Key<Members>) -> &[Node] {
        self.list(key)
    }

    pub fn words(&self, key: Key<Words>) -> impl Iterator<Item = Word<'_>> + use<'_> {
        self.list(key).iter().filter_map(Node::word)
    }

    pub fn flag(&self, key: Key<impl IsFlag>) -> Option<bool> {
        match self.get(key)?.value {
            Toml::Flag(flag) => Some(flag),
            Toml::Table(_) => Some(true),
            _ => None,
        }
    }

    /// The place of `key`, if it is set to true.
    pub fn enabled(&self, key: Key<impl IsFlag>) -> Option<Span> {
        self.key(key).filter(|_| self.flag(key) == Some(true)).map(|key| key.span)
    }

    pub fn number(&self, key: Key<impl IsNumber>) -> Option<f64> {
        self.get(key)?.number()
    }

    pub fn numbers(&self, key: Key<Quantities>) -> impl Iterator<Item = (f64, Span)> + use<'_> {
        self.list(key).iter().filter_map(|node| Some((node.number()?, node.span)))
    }

    pub fn count(&self, key: Key<Count>) -> Option<u32> {
        match self.get(key)?.value {
            Toml::Integer(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// A lone value counts as a list of one.
    fn list<K>(&self, key: Key<K>) -> &[Node] {
        match self.get(key) {
            Some(Node { value: Toml::List(members), .. }) => members,
            Some(node) => std::slice::from_ref(node),
            None => &[],
        }
    }
}
