//! `"Handle.Component"` under `read`: a component of the entity that a row's handle names.

use super::Resolver;
use super::declarations::Symbol;
use super::indexes::owner;
use super::queries::{Use, accesses, split_maybe};
use super::systems::Draft;
use crate::model::{Access, Body, ComponentId, Follow, Model, Part, Step, SystemKind, Term, Ty, TypeShape};
use crate::parse::keys::system;
use crate::parse::{Table, Word};

pub fn is_path(word: Word) -> bool {
    word.text.contains('.')
}

/// Each path that a system or an end of its pairs lists, with the part that holds the handle, and the component.
fn paths(table: &Table) -> impl Iterator<Item = (Word<'_>, Access, [Word<'_>; 2])> {
    accesses(table).filter_map(|(written, access)| Some((written, access, halves(split_maybe(written).0)?)))
}

/// The part of a path that holds the handle, and the component.
pub fn halves(path: Word) -> Option<[Word; 2]> {
    let (handle, component) = path.text.rsplit_once('.')?;
    Some([handle, component].map(|text| Word { text, ..path }))
}

/// The components that hold the handles, which the system reads as if it listed them.
pub fn handles(table: &Table) -> impl Iterator<Item = (Word<'_>, Access)> {
    paths(table).map(|(_, _, [handle, _])| (owner(handle), Access::Read))
}

/// The way from a component to the handle that a part of it is, if it is one.
fn path_to_handle(model: &Model, part: &Part<ComponentId>) -> Option<Vec<Step>> {
    let (path, ty) = match (&part.field, &model.components[part.item].data.body) {
        (Some((path, ty)), _) => (path.clone(), ty),
        (None, Body::Newtype { ty, .. }) => (vec![Step::Inner], ty),
        (None, _) => return None,
    };
    is_handle(model, ty, true).then_some(path)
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
        let sides = match draft.system.kind {
            SystemKind::Once | SystemKind::Exclusive => vec![],
            SystemKind::Pair { .. } => vec![draft.table.table(system::SOURCE), draft.table.table(system::TARGET)],
            _ => vec![draft.table],
        };
        for (side, table) in sides.into_iter().enumerate() {
            for (word, access, names) in paths(table) {
                self.follow(draft, (side, access), word, names);
            }
        }
    }

    fn follow(
        &mut self,
        draft: &mut Draft<'a>,
        (side, access): (usize, Access),
        word: Word<'a>,
        [handle, component]: [Word<'a>; 2],
    ) {
        // A faulty holder of the handle has been reported as a term.
        let Some(Symbol::Component(holder)) = self.declared.symbol(owner(handle)) else { return };
        let Some((handle, path)) = self.handle(word, handle, holder) else { return };
        let Some(component) = self.term_component(component) else { return };
        let follow = Follow { side, handle, path, component };
        let is_same = |it: &Follow| (it.side, &it.handle.text, it.component) == (side, &follow.handle.text, component);
        if draft.system.follows.iter().any(is_same) && access == Access::Read {
            return;
        }
        if let Some((fault, help)) = self.fault_in(draft, &follow, access) {
            self.error(word.span, format!("cannot follow `{word}`: {fault}")).help(help);
            return;
        }
        draft.system.follows.push(follow);
        draft.uses.push(Use { symbol: Symbol::Component(component), access, word });
    }

    /// The part of `holder` that the first half of the path `word` names, and the way to the handle in it.
    pub(super) fn handle(
        &mut self,
        word: Word,
        half: Word,
        holder: ComponentId,
    ) -> Option<(Part<ComponentId>, Vec<Step>)> {
        let handle = self.part(half, holder, |model| &model.components[holder].data.body)?;
        let path = path_to_handle(&self.model, &handle);
        if path.is_none() {
            self.error(word.span, format!("cannot follow `{word}`: `{}` is not a handle", handle.text)).help(
                "name a component or a field, as in \"Brain.quarry.Position\", whose type is an `Entity`, an `Id` or \
                 an `Option` of one",
            );
        }
        Some((handle, path?))
    }

    fn fault_in(&self, draft: &Draft, follow: &Follow, access: Access) -> Option<(String, &'static str)> {
        const USE_A_QUERY: &str = "look the entity up in a named query instead";
        let (model, system) = (&self.model, &draft.system);
        let name = |id: ComponentId| model.name_in(system.header.module(), &model.components[id].header);
        let queries = system.own_queries().chain(system.queries.iter().map(|&id| &model.queries[id].query));
        let is_written = |term: &Term| term.component == follow.component && term.access == Access::Write;
        let field = model.field_of(system, follow);
        let terms = system.own_queries().nth(follow.side)?.terms.iter().map(|term| name(term.component).snake_text());
        let others = system.follows.iter().filter(|it| it.side == follow.side).map(|it| model.field_of(system, it));
        Some(if system.is_chunk() {
            ("a chunk system is given only columns".into(), USE_A_QUERY)
        } else if access == Access::Write || queries.flat_map(|query| &query.terms).any(is_written) {
            (format!("the system writes `{}`", name(follow.component)), USE_A_QUERY)
        } else if terms.chain(others).any(|other| other == field) {
            (format!("its row already has a field `{field}`"), "rename one of the components")
        } else {
            return None;
        })
    }
}
