//! `"Handle.Component"` under `read`: a component of the entity that a row's handle names.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::{Use, accesses, split_maybe};
use super::systems::Draft;
use crate::model::{Access, Body, ComponentId, Follow, Model, SystemKind, Ty, TypeShape};
use crate::parse::{Table, Word};

pub fn is_path(word: Word) -> bool {
    word.text.contains('.')
}

/// Each path that a system lists, with its two names.
fn paths(table: &Table) -> impl Iterator<Item = (Word<'_>, Access, [Word<'_>; 2])> {
    accesses(table).filter_map(|(written, access)| {
        let (handle, component) = split_maybe(written).0.text.split_once('.')?;
        Some((written, access, [handle, component].map(|text| Word { text, ..written })))
    })
}

/// The handles, which the system reads as if it listed them.
pub fn handles(table: &Table) -> impl Iterator<Item = (Word<'_>, Access)> {
    paths(table).map(|(_, _, [handle, _])| (handle, Access::Read))
}

fn is_handle(model: &Model, ty: &Ty, may_be_option: bool) -> bool {
    match ty {
        Ty::Entity | Ty::Id(_) => true,
        Ty::Option(inner) => may_be_option && is_handle(model, inner, false),
        Ty::Named(id) => matches!(&model.types[*id].shape, TypeShape::Alias(ty) if is_handle(model, ty, may_be_option)),
        _ => false,
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn follows(&mut self, draft: &mut Draft<'a>) {
        for (word, access, [handle, component]) in paths(draft.table) {
            // A faulty handle has been reported as a term.
            let Some(Symbol::Component(handle)) = self.declared.symbol(handle) else { continue };
            let Some(component) = self.term_component(component) else { continue };
            let follow = Follow { handle, component };
            if let Some((fault, help)) = self.fault_in(draft, follow, access) {
                self.error(word.span, format!("cannot follow `{word}`: {fault}")).help(help);
            } else if !draft.system.follows.iter().any(|it| (it.handle, it.component) == (handle, component)) {
                draft.system.follows.push(follow);
                draft.uses.push(Use { symbol: Symbol::Component(component), access, word });
            }
        }
    }

    fn fault_in(&self, draft: &Draft, follow: Follow, access: Access) -> Option<(String, &'static str)> {
        const USE_A_QUERY: &str = "look the entity up in a named query instead";
        let (model, system) = (&self.model, &draft.system);
        let (handle, name) = (&model.components[follow.handle], |id: ComponentId| {
            model.name_in(system.header.module(), &model.components[id].header)
        });
        let SystemKind::Each(own) = &system.kind else {
            return Some(("only a system that is called for each entity can".into(), USE_A_QUERY));
        };
        let in_queries = || system.queries.iter().flat_map(|&id| &model.queries[id].query.terms);
        let is_written = |term: &crate::model::Term| term.component == follow.component && term.access == Access::Write;
        let field = model.field_of(system, follow);
        let terms = own.terms.iter().map(|term| name(term.component).snake_text());
        let others =
            system.follows.iter().filter(|it| it.handle != follow.handle).map(|&it| model.field_of(system, it));
        Some(if !matches!(&handle.data.body, Body::Newtype { ty, .. } if is_handle(model, ty, true)) {
            (
                format!("`{}` is not a handle", handle.header.name),
                "its `type` must be an `Entity`, an `Id` or an `Option` of one",
            )
        } else if access == Access::Write || own.terms.iter().chain(in_queries()).any(is_written) {
            (format!("the system writes `{}`", name(follow.component)), USE_A_QUERY)
        } else if own.tables.iter().any(|&table| handle.is_optional_in(table)) {
            (format!("`{}` is optional in an archetype that the system matches", handle.header.name), USE_A_QUERY)
        } else if in_queries().any(|term| term.component == follow.handle) {
            (format!("one of the system's queries also names `{}`", handle.header.name), USE_A_QUERY)
        } else if terms.chain(others).any(|other| other == field) {
            (format!("its row already has a field `{field}`"), "rename one of the components")
        } else {
            return None;
        })
    }
}
