//! Which items a crate's schema can name, and what each is called where two crates use one name.

use super::names::{Item, Scope, spellings};
use crate::collections::{Map, Set};
use crate::diagnostic::{Diagnostics, one_of};
use crate::model::{ModuleId, Name, Origin};
use crate::packages::crate_name;
use crate::parse::{Place, Schema, Table, Unit, Word};
use crate::source::Span;

pub struct Scopes<'a> {
    schema: &'a Schema,
    /// For each unit: itself, and then each module that it reaches, depth first and in listed order.
    reach: Map<Unit, Vec<Unit>>,
}

impl<'a> Scopes<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let mut reach = Map::<Unit, Vec<Unit>>::new();
        for unit in schema.units() {
            let (used, mut seen) = (schema.files(unit).uses.iter(), Set::new());
            let others = used.flat_map(|&id| &reach[&Some(id)]).copied().filter(|&it| seen.insert(it));
            reach.insert(unit, [unit].into_iter().chain(others).collect());
        }
        Self { schema, reach }
    }

    pub fn reach(&self, unit: Unit) -> &[Unit] {
        &self.reach[&unit]
    }

    /// Whether what is written at this place can name the items of a unit.
    pub fn sees(&self, place: Span, unit: Unit) -> bool {
        self.reach(self.schema.unit_of(place)).contains(&unit)
    }

    fn crate_name(&self, unit: Unit) -> &'a str {
        self.schema.files(unit).package.as_ref().map_or("", |package| &package.name)
    }

    /// The module of this name, if what is written at the place can name it.
    pub fn module(&self, name: &str, place: Span) -> Option<ModuleId> {
        self.reach(self.schema.unit_of(place))
            .iter()
            .flatten()
            .copied()
            .find(|&id| self.crate_name(Some(id)) == crate_name(name))
    }

    /// Declares names that must differ within each crate. Their headers keep those names for now.
    pub fn declare(
        &self,
        members: impl Iterator<Item = (Word<'a>, &'a Table)>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Item<'a>> {
        let mut scopes = Map::<Unit, Scope>::new();
        let items = members.map(|(word, table)| {
            let unit = self.schema.unit_of(word.span);
            let mut item = scopes.get_or_default(unit).declare(word, table, diagnostics);
            item.header.origin =
                unit.map(|module| Origin { module, name: item.header.name.clone(), was: item.header.was.clone() });
            item
        });
        let mut items = Vec::from_iter(items);
        let places = self.schema.places(&items.iter().map(|item| item.word.span).collect());
        for item in &mut items {
            item.header.entry = places.get(&item.word.span).map(|place| self.entry(place, item.header.module()));
        }
        items
    }

    fn entry(&self, Place { keys, file }: &Place, unit: Unit) -> String {
        let module = unit.map(|_| format!(" of `{}`", self.crate_name(unit))).unwrap_or_default();
        match &keys[..] {
            [section, name, _] => format!("`{name}` under `[[{section}]]` in `{file}`{module}"),
            _ => format!("`[{}]` in `{file}`{module}", keys.join(".")),
        }
    }

    /// What the code of a unit calls each item that it can name.
    ///
    /// The first to declare a name keeps it, so that listing one more module renames nothing in a game or its saves.
    /// The others go by their crate's name and their own.
    pub fn names_in(&self, unit: Unit, items: &[Item], reserved: &[&Name]) -> Vec<Option<Name>> {
        let mut taken = Set::from_iter(reserved.iter().flat_map(|name| spellings(name)));
        let mut claim = |name: &Name| {
            let is_free = !spellings(name).iter().any(|spelling| taken.contains(spelling));
            taken.extend(spellings(name).into_iter().filter(|_| is_free));
            is_free
        };
        let of_unit = |&unit| (0..items.len()).filter(move |&index| items[index].header.module() == unit);
        let (mut names, in_order) =
            (vec![None; items.len()], Vec::from_iter(self.reach(unit).iter().flat_map(of_unit)));
        for &index in &in_order {
            let header = &items[index].header;
            names[index] = Some(header.declared_name().clone()).filter(|it| claim(it) || header.module() == unit);
        }
        for index in in_order {
            let (name, module) = (items[index].header.declared_name(), self.crate_name(items[index].header.module()));
            let qualified = name.qualified(module);
            let mut candidates = [qualified.clone()].into_iter().chain((2..).map(|it| format!("{qualified}{it}")));
            names[index] = names[index].take().or_else(|| candidates.find_map(|it| Name::new(&it).filter(&mut claim)));
        }
        names
    }

    /// Gives each header the name that it has in the root.
    pub fn rename(&self, items: &mut [Item], reserved: &[&Name]) {
        for (name, item) in self.names_in(None, items, reserved).into_iter().zip(items) {
            item.header.name = name.expect("the root reaches every module");
        }
    }
}

/// Names, each with what it means in the crates that declare it.
pub struct Namespace<'a, T> {
    scopes: &'a Scopes<'a>,
    meanings: Map<&'a str, Vec<Meaning<T>>>,
}

#[derive(Clone, Copy)]
struct Meaning<T> {
    unit: Unit,
    it: T,
    span: Span,
}

impl<'a, T: Copy> Namespace<'a, T> {
    pub fn new(scopes: &'a Scopes<'a>) -> Self {
        Self { scopes, meanings: Map::new() }
    }

    /// Returns whether the name is new to its crate.
    pub fn insert(&mut self, word: Word<'a>, it: T) -> bool {
        let (unit, meanings) = (self.scopes.schema.unit_of(word.span), self.meanings.get_or_default(word.text));
        meanings.push(Meaning { unit, it, span: word.span });
        meanings.iter().filter(|other| other.unit == unit).count() == 1
    }

    /// `module::Name` means that module's. A bare name means the crate's own, or else that of any of its modules.
    fn candidates(&self, word: Word) -> Vec<Meaning<T>> {
        let (own, scopes) = (self.scopes.schema.unit_of(word.span), self.scopes);
        let (units, name) = match word.text.split_once("::") {
            Some((module, name)) => (Vec::from_iter(scopes.module(module, word.span).map(Some)), name),
            None => (scopes.reach(own).to_vec(), word.text),
        };
        let meanings = self.meanings.get(name).into_iter().flatten().filter(|it| units.contains(&it.unit)).copied();
        meanings.clone().find(|it| it.unit == own).map_or_else(|| meanings.collect(), |it| vec![it])
    }

    /// Its one meaning, and where that is declared.
    pub fn get(&self, word: Word) -> Option<(T, Span)> {
        if let [only] = self.candidates(word)[..] { Some((only.it, only.span)) } else { None }
    }

    /// Reports a name that several modules declare, and returns whether it is one.
    pub fn report_if_ambiguous(&self, word: Word, diagnostics: &mut Diagnostics) -> bool {
        let candidates = self.candidates(word);
        if candidates.len() > 1 {
            let qualified = candidates.iter().map(|it| format!("{}::{word}", self.scopes.crate_name(it.unit)));
            let error = diagnostics.error(word.span, format!("more than one module declares `{word}`"));
            let error = error.help(format!("write {}", one_of(qualified)));
            candidates.iter().fold(error, |error, it| error.related(it.span, "declared here"));
        }
        candidates.len() > 1
    }

    /// What a misspelt word may have been meant as, written in the same form.
    pub fn names_near(&self, word: Word, test: impl Fn(T) -> bool) -> impl Iterator<Item = String> {
        let visible = self.iter().filter(move |&(_, it, span)| test(it) && self.sees(word, span));
        visible.map(move |(name, _, span)| match self.scopes.schema.unit_of(span) {
            unit @ Some(_) if word.text.contains("::") => format!("{}::{name}", self.scopes.crate_name(unit)),
            _ => name.to_owned(),
        })
    }

    fn sees(&self, word: Word, declaration: Span) -> bool {
        self.scopes.sees(word.span, self.scopes.schema.unit_of(declaration))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, T, Span)> {
        self.meanings.iter().flat_map(|(&name, meanings)| meanings.iter().map(move |it| (name, it.it, it.span)))
    }
}
