//! Finding the handles in a type that the schema cannot see into, and refusing those that would stay hidden.

use proc_macro2::TokenStream;

use super::descriptions::{Descriptions, Wants};
use crate::emit::Emitter;
use crate::emit::data::Types;
use crate::emit::print::print;
use crate::emit::tokens::verbatim;
use crate::model::{Data, Header, Interior, Replicated, Ty};
use crate::template::quote;

impl Emitter<'_> {
    /// A check of each type in a component or payload that might keep a handle from `map_handles`.
    pub(super) fn refuse_hidden_handles(&self) -> Option<TokenStream> {
        let components = self.model.components.values().map(|it| (&it.header, &it.data));
        let relations = self.model.relations.values().map(|it| (&it.header, &it.data));
        let checks = self.handle_checks(components.chain(relations), "a clone or a transfer");
        (!checks.is_empty()).then(|| {
            let function = print(quote!(fn refuse_hidden_handles<Caller>() { use rt::Closed as _; #(#checks)* }));
            let lines = String::from_iter(function.lines().map(|line| format!("    {line}\n")));
            verbatim(&format!("rt::if_trees! {{\n{lines}}}"))
        })
    }

    /// The same for replicated events, whose handles decide who may send or get them.
    pub fn refuse_hidden_handles_in_events(&self) -> Option<TokenStream> {
        let events = self.model.events.iter().filter(|&(id, _)| self.model.is_replicated(Replicated::Event(id)));
        let checks = self.handle_checks(events.map(|(_, it)| (&it.header, &it.data)), "a server");
        (!checks.is_empty())
            .then(|| quote!(fn refuse_hidden_handles_in_events<Caller>() { use rt::Closed as _; #(#checks)* }))
    }

    fn handle_checks<'a>(&self, items: impl Iterator<Item = (&'a Header, &'a Data)>, seeker: &str) -> Vec<TokenStream> {
        let (types, mut checks) = (self.types(), Vec::new());
        for (header, data) in items.filter(|(_, data)| !data.no_hidden_handles) {
            for (ty, handles) in data.body.types().flat_map(|ty| probed_types(types, ty)) {
                let item = &header.name;
                let message = format!(
                    "{seeker} cannot find the handles in `{}`, in `{item}`: implement \
                     `ecsgen_runtime::MapHandles` for your type or, if it holds none, give `{item}` the key \
                     `no_hidden_handles = true`",
                    types.as_written(&ty)
                );
                checks.push(quote!(const { #handles.refuse_hidden::<Caller>(#message) };));
            }
        }
        checks
    }
}

/// The expression that passes the handles in `value` to `map`, unless the opaque type surely holds none.
pub fn opaque_handles(descriptions: &mut Descriptions, ty: &Ty) -> Option<TokenStream> {
    let types = descriptions.types;
    handles_in(types, ty)?;
    let name = types.ty(ty);
    let Interior::Items(contents) = Interior::of(ty) else { return Some(quote!(rt::Inside::<#name>::map(value, map))) };
    let item = descriptions.of(&contents, Wants::new(false, true));
    let each = quote!(rt::Inside::<#name>::each(value, map, <#item as rt::Description<Schema>>::map_handles));
    // To open a shared pointer or a set takes a copy of it.
    Some(match handles_in(types, &contents).filter(|_| types.is_opaque(&contents)) {
        Some(handles) => quote!(if #handles.any_shown { #each }),
        None => each,
    })
}

/// The outermost opaque types within a type that may hold a handle, each with its `rt::Handles`.
fn probed_types(types: Types, ty: &Ty) -> Vec<(Ty, TokenStream)> {
    let parts = types.model.handles_and_opaques(ty).into_iter().filter(|part| matches!(part, Ty::Opaque { .. }));
    parts.filter_map(|part| handles_in(types, &part).map(|handles| (part, handles))).collect()
}

/// A constant `rt::Handles`, unless the type surely holds none.
fn handles_in(types: Types, ty: &Ty) -> Option<TokenStream> {
    let of_part = |part: Ty| {
        if !matches!(part, Ty::Opaque { .. }) {
            return Some(quote!(rt::Handles::SHOWN));
        }
        let name = types.ty(&part);
        let (contents, opens) = match Interior::of(&part) {
            Interior::Empty => return None,
            Interior::Unknown => return Some(quote!(rt::Inside::<#name>::HANDLES)),
            Interior::Items(item) => (item, quote!(OPENS)),
            Interior::Mixed(members) => (Ty::Tuple(members), quote!(MAPS)),
        };
        handles_in(types, &contents).map(|handles| quote!(#handles.within(rt::Inside::<#name>::#opens)))
    };
    let mut parts = Vec::from_iter(types.model.handles_and_opaques(ty).into_iter().filter_map(of_part));
    parts.sort_by_cached_key(TokenStream::to_string);
    parts.dedup_by_key(|part| part.to_string());
    parts.into_iter().reduce(|all, part| quote!(#all.and(#part)))
}
