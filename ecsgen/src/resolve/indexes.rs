//! `near`, `key` and `sort` on a query, and the parts of items that they and `pair` name.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::types::is_unknown;
use crate::diagnostic::one_of;
use crate::model::{Access, Body, ComponentId, Index, IndexKind, Part, Point};
use crate::parse::keys::{index, near};
use crate::parse::{Table, Word};

/// The name of the item that a part is of.
pub fn owner(word: Word) -> Word {
    Word { text: word.text.split('.').next().unwrap_or_default(), ..word }
}

impl<'a> Resolver<'a> {
    /// The indexes, and their components, which the query reads as if it listed them.
    pub(super) fn indexes(
        &mut self,
        table: &'a Table,
        uses: &mut Vec<Use<'a>>,
    ) -> (Vec<Index>, Vec<(Word<'a>, Access)>) {
        let near = table.table(index::NEAR);
        let cell = near.number(near::CELL).unwrap_or(1.0);
        if let Some(node) = near.get(near::CELL).filter(|_| !(cell > 0.0 && cell.is_finite())) {
            self.error(node.span, format!("`cell` must be finite and above 0, but is {cell}"));
        }
        let near = near.word(near::BY).and_then(|word| {
            let (by, point) = self.point(word)?;
            let wrap = self.wrap(near, (&by, &point), uses);
            Some((Index { by, kind: IndexKind::Near { point, cell, wrap } }, word))
        });
        let by_value = [(index::KEY, IndexKind::Key), (index::SORT, IndexKind::Sort)].map(|(key, kind)| {
            let word = table.word(key)?;
            Some((Index { by: self.component_part(word)?, kind }, word))
        });
        near.into_iter()
            .chain(by_value.into_iter().flatten())
            .map(|(it, word)| (it, (owner(word), Access::Read)))
            .unzip()
    }

    pub(super) fn point(&mut self, word: Word) -> Option<(Part<ComponentId>, Point)> {
        let part = self.component_part(word)?;
        let body = &self.model.components[part.item].data.body;
        let point = self.model.numbers_in(&part, body).filter(|point| point.axes.len() > 1);
        if point.is_none() && !body.types().any(is_unknown) {
            self.error(word.span, format!("`{word}` is not two or three numbers of one type")).help(
                "name a component, or a field of one as in \"Transform.translation\", that holds only floats or only \
                 integers of up to 64 bits",
            );
        }
        Some((part, point?))
    }

    pub(super) fn component_part(&mut self, word: Word) -> Option<Part<ComponentId>> {
        let pick = |symbol| if let Symbol::Component(id) = symbol { Some(id) } else { None };
        let id = self.find(owner(word), "a component", pick)?;
        if matches!(self.model.components[id].data.body, Body::Unit) {
            self.error(word.span, format!("`{}` has no data to index", owner(word)))
                .help("list it under `with` to filter by it");
            return None;
        }
        if self.is_timer(id) {
            self.error(word.span, format!("`{}` is a timer, which cannot be searched by", owner(word)))
                .help("list it under a system's `due` to visit those that run out");
            return None;
        }
        self.part(word, id, |model| &model.components[id].data.body)
    }

    /// Follows the names after the item's own.
    pub(super) fn part<Id>(
        &mut self,
        word: Word,
        item: Id,
        body: impl Fn(&crate::model::Model) -> &Body,
    ) -> Option<Part<Id>> {
        let mut part = Part { item, field: None, text: owner(word).text.to_owned() };
        for name in word.text.split('.').skip(1) {
            let fields = match &part.field {
                None => self.model.fields_in_body(body(&self.model)),
                Some((_, ty)) => self.model.fields_in(ty),
            };
            let names = || fields.iter().map(|(name, ..)| name);
            let Some((_, path, ty)) = fields.iter().find(|(field, ..)| field == name) else {
                let message = format!("`{}` has no field `{}`", part.text, Word { text: name, ..word });
                self.error(word.span, message).suggest(name, names()).help(match fields.is_empty() {
                    true => "it has none that the schema describes".into(),
                    false => format!("expected {}", one_of(names())),
                });
                return None;
            };
            part.field = Some(([part.path(), path].concat(), ty.clone()));
            part.text += &format!(".{name}");
        }
        Some(part)
    }
}
