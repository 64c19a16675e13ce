//! `was = ["Cooldown.period"]`: a value that older saves hold in another component or resource.

use super::Resolver;
use super::declarations::Symbol;
use super::names::{Item, is_place};
use crate::collections::{Map, sort_by_key};
use crate::model::{Body, Field, FormerPlace, Header, Model, Name, Persistence, Ty, TypeShape};
use crate::parse::{Word, keys};

/// The path of all of an item's value, as of a newtype in Rust.
const WHOLE: &str = "0";

const FORMS: &str = "write \"Cooldown.period\" for a field, or \"Period.0\" for the whole value of an item";

impl Resolver<'_> {
    pub(super) fn former_places(&mut self) {
        let declared = self.declared;
        let components = declared.components.iter().map(|(id, item)| (Symbol::Component(id), item));
        let mut claimed = Map::new();
        for (symbol, item) in components.chain(declared.resources.iter().map(|(id, item)| (Symbol::Resource(id), item)))
        {
            let fields = item.table.entries(keys::FIELDS).iter().map(|entry| (Some(entry.key()), entry.node.table()));
            for (field, table) in [(None, item.table)].into_iter().chain(fields) {
                let formers = table.words(keys::WAS).filter(|word| field.is_some() && !is_place(*word));
                let field = Vec::from_iter(field.into_iter().chain(formers).map(|name| name.text.to_owned()));
                for word in table.words(keys::WAS).filter(|word| is_place(*word)) {
                    let Some(place) = self.former_place(symbol, item, field.clone(), word) else { continue };
                    match claimed.insert((place.is_resource, place.source.clone(), place.path.clone()), word.span) {
                        Some(other) => {
                            self.error(
                                word.span,
                                format!("the former place `{word}` is in use, so a save would be ambiguous"),
                            )
                            .related(other, "used here")
                            .help("`LoadOptions::convert_entities` can copy a value to several places");
                        }
                        None => self.model.former_places.push(place),
                    }
                }
            }
        }
        sort_by_key(&mut self.model.former_places, |place| std::cmp::Reverse(place.path.len()));
    }

    fn former_place(&mut self, target: Symbol, item: &Item, field: Vec<String>, word: Word) -> Option<FormerPlace> {
        let (head, path) = word.text.split_once('.')?;
        let path = Vec::from_iter(path.split('.').filter(|_| path != WHOLE).map(str::to_owned));
        let name = head.rsplit("::").next().and_then(Name::new);
        let Some(name) = name.filter(|_| path.iter().all(|field| Name::new(field).is_some())) else {
            self.error(word.span, format!("`{word}` is not a name, nor a place in another item")).help(FORMS);
            return None;
        };
        if path.is_empty() && field.is_empty() {
            self.error(word.span, format!("`{word}` is all of `{head}`, so `{}` only has a new name", item.word))
                .help(format!("write \"{head}\""));
            return None;
        }
        if self.persistence_of(target) != Persistence::Saved || matches!(self.stored(target)?.1, Body::Unit) {
            self.error(
                word.span,
                format!("no save holds a value of `{}`, so it cannot take that of `{word}`", item.word),
            );
            return None;
        }
        let is_resource = matches!(target, Symbol::Resource(_));
        let mut place = FormerPlace {
            is_resource,
            item: item.header.name.to_string(),
            field,
            source: String::new(),
            path,
            keeps_structs: false,
        };
        let Some(source) = self.source_of(Word { text: head, ..word }, is_resource) else {
            place.source = self.name_of_gone(&name, Word { text: head, ..word });
            return Some(place);
        };
        let is_same_kind = matches!(source, Symbol::Resource(_)) == is_resource;
        let Some((header, body)) = self.stored(source).filter(|_| is_same_kind) else {
            self.error(word.span, format!("`{head}` is {}, and `{}` is {}", source.noun(), item.word, target.noun()))
                .help("a value can move between two components, or between two resources");
            return None;
        };
        let is_saved = self.persistence_of(source) == Persistence::Saved;
        place.source = header.name.to_string();
        place.keeps_structs = is_saved && fields_of_body(&self.model, body).is_some();
        if is_saved && holds(&self.model, body, &place.path) {
            self.error(word.span, format!("the former place `{word}` is in use, so a save would be ambiguous"))
                .help(format!("`{}` still has that value", place.source));
            return None;
        }
        Some(place)
    }

    fn stored(&self, symbol: Symbol) -> Option<(&Header, &Body)> {
        match symbol {
            Symbol::Component(id) | Symbol::Tag(id) => {
                Some((&self.model.components[id].header, &self.model.components[id].data.body))
            }
            Symbol::Resource(id) => Some((&self.model.resources[id].header, &self.model.resources[id].data.body)),
            _ => None,
        }
    }

    /// The item that has or had a name. An enum or a type may have taken the name of one that is gone.
    fn source_of(&self, name: Word, is_resource: bool) -> Option<Symbol> {
        let components = self.model.components.ids().filter(|_| !is_resource).map(Symbol::Component);
        let mut items = components.chain(self.model.resources.ids().filter(|_| is_resource).map(Symbol::Resource));
        let had_it = |header: &Header| {
            let was = header.origin.as_ref().map_or(&header.was, |origin| &origin.was);
            was.iter().any(|former| former == name.text) && self.scopes.sees(name.span, header.module())
        };
        let renamed = items.find(|&symbol| self.stored(symbol).is_some_and(|(header, _)| had_it(header)));
        renamed.or(self.declared.symbol(name).filter(|_| !self.declared.is_type(name)))
    }

    /// What saves call an item that is gone. If another crate's item has its name, a module's had the module's in front.
    fn name_of_gone(&self, name: &Name, written: Word) -> String {
        let module = match written.text.split_once("::") {
            Some((module, _)) => self.scopes.module(module, written.span),
            None => self.schema.unit_of(written.span),
        };
        let mut items = self
            .model
            .components
            .values()
            .map(|it| &it.header)
            .chain(self.model.resources.values().map(|it| &it.header));
        match module.filter(|_| items.any(|header| header.name == *name)) {
            Some(module) => name.qualified(&self.model.modules[module].name),
            None => name.to_string(),
        }
    }
}

/// Whether saves of the present schema have a value at this path. A struct is never moved whole from an item that is one.
fn holds(model: &Model, body: &Body, path: &[String]) -> bool {
    let mut fields = fields_of_body(model, body);
    for name in path {
        let is_it = |field: &&Field| field.header.name.as_str() == name || field.header.was.contains(name);
        let Some(field) = fields.and_then(|fields| fields.iter().find(is_it)) else { return false };
        fields = fields_of(model, &field.ty);
    }
    !path.is_empty() || fields.is_none()
}

/// `None` unless it is saved as a struct.
fn fields_of_body<'m>(model: &'m Model, body: &'m Body) -> Option<&'m [Field]> {
    match body {
        Body::Unit => Some(&[]),
        Body::Fields(fields) => Some(fields),
        Body::Newtype { ty, .. } | Body::Extern { ty, .. } => fields_of(model, ty),
    }
}

fn fields_of<'m>(model: &'m Model, ty: &Ty) -> Option<&'m [Field]> {
    let Ty::Named(id) = ty else { return None };
    match &model.types[*id].shape {
        TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => Some(fields),
        TypeShape::Alias(ty) | TypeShape::Newtype { ty, .. } => fields_of(model, ty),
    }
}
