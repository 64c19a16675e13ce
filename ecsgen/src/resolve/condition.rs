//! `run_if` and `when`.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::types::is_unknown;
use crate::diagnostic::one_of;
use crate::model::{Access, Body, Condition, ResourceId, Scalar, Ty};
use crate::parse::key::{Key, Words};
use crate::parse::{Table, Word};

const FORMS: &str = "write \"Game.running\", \"!Game.paused\", \"Game.screen == Shop\" or \"Game.screen != Shop\"";

impl<'a> Resolver<'a> {
    pub(super) fn conditions(&mut self, table: &'a Table, key: Key<Words>, uses: &mut Vec<Use<'a>>) -> Vec<Condition> {
        table.words(key).filter_map(|word| self.condition(key, word, uses)).collect()
    }

    fn condition(&mut self, key: Key<Words>, word: Word<'a>, uses: &mut Vec<Use<'a>>) -> Option<Condition> {
        let part = |text: &'a str| Word { text: text.trim(), ..word };
        let (subject, variant, negated) = if let Some((subject, variant)) = word.text.split_once("==") {
            (part(subject), Some(part(variant)), false)
        } else if let Some((subject, variant)) = word.text.split_once("!=") {
            (part(subject), Some(part(variant)), true)
        } else if let Some(subject) = word.text.trim().strip_prefix('!') {
            (part(subject), None, true)
        } else {
            (part(word.text), None, false)
        };
        let is_path =
            subject.text.split_once("::").is_some_and(|(module, _)| self.scopes.module(module, word.span).is_some());
        if subject.text.is_empty()
            || !subject.text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c) || c == ':' && is_path)
        {
            self.error(word.span, format!("`{word}` is not a condition")).help(FORMS);
            return None;
        }
        let (name, field) =
            subject.text.split_once('.').map_or((subject, None), |(name, field)| (part(name), Some(part(field))));
        let pick = |symbol| if let Symbol::Resource(id) = symbol { Some(id) } else { None };
        let resource = self.find(name, "a resource", pick)?;
        uses.push(Use { symbol: Symbol::Resource(resource), access: Access::Read, word: name });

        let (field, ty) = self.tested_value(key, resource, name, field)?;
        let variant = match (self.model.unaliased(&ty), variant) {
            (Ty::Scalar(Scalar::Bool), None) => None,
            (&Ty::Enum(id), Some(variant)) => Some((id, self.variant(id, variant)?)),
            (actual, _) if is_unknown(actual) => return None,
            _ => {
                let needed = if variant.is_some() { "a declared enum" } else { "a `bool`" };
                let message = format!("`{key}` needs {needed} here, but `{subject}` is `{}`", self.spelling(&ty));
                self.error(word.span, message).help(FORMS);
                return None;
            }
        };
        Some(Condition { resource, field, variant, negated })
    }

    /// The position and type of the field, or the type of a newtype.
    fn tested_value(
        &mut self,
        key: Key<Words>,
        id: ResourceId,
        name: Word,
        field: Option<Word>,
    ) -> Option<(Option<usize>, Ty)> {
        match (&self.model.resources[id].data.body, field) {
            (Body::Newtype { ty, .. }, None) => return Some((None, ty.clone())),
            (Body::Fields(fields), _) => {
                let names = || fields.iter().map(|field| field.header.name.as_str());
                let wanted = field.map_or("", |field| field.text);
                if let Some(position) = names().position(|name| name == wanted) {
                    return Some((Some(position), fields[position].ty.clone()));
                }
                let message = match field {
                    Some(field) => format!("`{name}` has no field `{field}`"),
                    None => format!("`{key}` must name a field of `{name}`"),
                };
                let help = format!("expected {}", one_of(names()));
                self.diagnostics.error(name.span, message).suggest(wanted, names()).help(help);
            }
            _ => {
                self.error(name.span, format!("`{name}` declares no field for `{key}` to test"))
                    .help("test one of a resource's `fields`, or name a resource with a `type` alone");
            }
        }
        None
    }
}
