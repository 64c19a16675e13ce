//! Writes the system functions that a game lacks.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use crate::emit::docs::doc;
use crate::emit::print::print;
use crate::emit::root::is_exported;
use crate::game::{self, Game, ItemPath, segments};
use crate::model::{Access, System, SystemId, SystemKind, identifier};
use crate::plan::Plan;
use crate::template::quote;

pub struct Stubs {
    /// Imports and functions; empty if the module lacks none.
    pub code: String,
    pub functions: Vec<String>,
    /// The other modules that lack a function.
    pub other_modules: BTreeSet<ItemPath>,
}

/// The functions that `module` lacks. `generated` is the module of the generated code.
pub fn missing(plan: &Plan, game: &mut Game, module: &[String], generated: &[String]) -> Stubs {
    let paths = plan.model.systems.iter().filter(|(_, system)| system.header.origin.is_none());
    let paths = paths.map(|(id, system)| (id, segments(system.function.clone())));
    let lacking = Vec::from_iter(paths.filter(|(_, path)| game.search(path).function.is_none()));
    let mut scope = Scope { module: game.modules.get(module), generated, imports: BTreeSet::new() };
    let (mut code, mut functions, mut other_modules) = (TokenStream::new(), Vec::new(), BTreeSet::new());
    for (id, path) in lacking {
        let Some((name, parent)) = path.split_last() else { continue };
        if parent != module {
            other_modules.extend((path[0] == "crate").then(|| parent.to_vec()));
        } else if !functions.contains(name) {
            code.extend(stub(plan, id, &ident(name), &mut scope));
            functions.push(name.clone());
        }
    }
    let (root, names) = (scope.root(), Vec::from_iter(&scope.imports));
    let imports = (!names.is_empty()).then(|| quote!(use #root::{#(#names),*};));
    Stubs { code: print(quote!(#imports #code)), functions, other_modules }
}

fn ident(segment: &str) -> Ident {
    if segment == "crate" { format_ident!("crate") } else { identifier(segment.trim_start_matches("r#")) }
}

/// The names in the module that the stubs go into.
struct Scope<'a> {
    module: Option<&'a game::Module>,
    generated: &'a [String],
    imports: BTreeSet<Ident>,
}

impl Scope<'_> {
    fn root(&self) -> TokenStream {
        let segments = self.generated.iter().map(|segment| ident(segment));
        quote!(#(#segments)::*)
    }

    /// How to write an item of the generated module: by its bare name, unless that means something else here.
    fn refer_to(&mut self, name: &Ident, full_path: TokenStream) -> TokenStream {
        let text = name.to_string();
        let import = self.module.and_then(|module| module.imports.get(&text));
        if self.module.is_some_and(|module| module.types.contains(&text))
            || import.is_some_and(|path| !path.starts_with(self.generated) || path.last() != Some(&text))
            || !is_exported(name)
        {
            return full_path;
        }
        if import.is_none() && !self.module.is_some_and(|module| module.globs.iter().any(|it| it == self.generated)) {
            self.imports.insert(name.clone());
        }
        quote!(#name)
    }
}

fn stub(plan: &Plan, id: SystemId, function: &Ident, scope: &mut Scope) -> TokenStream {
    let (system, root) = (&plan.model.systems[id], scope.root());
    let (generics, w) = match plan.model.world.is_module {
        true => {
            let path = quote!(#root::schema::Host);
            let mut items = plan.model.data_headers().chain(plan.model.queries.values().map(|it| &it.header));
            let is_shadowed = items.any(|item| item.name.camel() == "Host");
            let host = if is_shadowed { path } else { scope.refer_to(&format_ident!("Host"), path) };
            (quote!(<W: #host>), quote!(<W>))
        }
        false => Default::default(),
    };
    let parameters = if let SystemKind::Exclusive = system.kind {
        let world = plan.model.world.name.camel();
        let world = scope.refer_to(&world, quote!(#root::#world));
        quote!(_world: &mut #world #w)
    } else {
        let name = system.header.name.snake();
        let module = scope.refer_to(&name, quote!(#root::systems::#name));
        let row = system.kind.row_type().map(|row| format_ident!("{row}")).map(|row| quote!(_e: #module::#row #w,));
        quote!(#row _cx: &mut #module::Context #w)
    };
    let fallback = format!("The `{}` system.", system.header.name);
    let docs = doc(system.header.doc.as_ref().unwrap_or(&fallback));
    let inline = plan.runners[id].gains_from_inlining().then(|| quote!(#[inline(always)]));
    let lines: Vec<_> = [(Access::Read, "Reads"), (Access::Write, "Writes")]
        .into_iter()
        .map(|(access, verb)| (verb, fields(plan, system, access)))
        .filter(|(_, fields)| !fields.is_empty())
        .map(|(verb, fields)| format!("{verb} {}.", fields.join(", ")))
        .collect();
    let body = (!lines.is_empty()).then(|| lines.join("\n")).map(|text| quote!(comment!(#text);));
    quote!(#docs #inline pub fn #function #generics(#parameters) { #body })
}

/// What the function can reach with this access, as it would write it.
fn fields(plan: &Plan, system: &System, access: Access) -> Vec<String> {
    let model = plan.model;
    let sides: &[&str] = if let SystemKind::Pair { .. } = system.kind { &["e.source", "e.target"] } else { &["e"] };
    let mut fields = Vec::new();
    for (side, query) in sides.iter().zip(system.own_queries()) {
        let terms = query.terms.iter().filter(|term| term.access == access);
        fields.extend(terms.map(|term| format!("{side}.{}", model.components[term.component].header.name.snake())));
    }
    let follows = system.follows.iter().filter(|_| access == Access::Read);
    fields.extend(follows.map(|it| format!("{}.{}", sides[it.side], model.field_of(system, it))));
    if let Some(relation) = system.pair_relation() {
        let own = system.relations.iter().find(|it| it.0 == relation).map_or(Access::Read, |it| it.1);
        if own == access && model.relations[relation].data.body.types().next().is_some() {
            fields.push("e.payload".to_owned());
        }
    }
    fields.extend((access == Access::Read && system.wraps()).then(|| "e.offset".to_owned()));
    let resources = system.resources.iter().copied().chain(system.folds.iter().map(|it| (it.0, Access::Write)));
    let resources = resources.filter(|it| it.1 == access).map(|it| &model.resources[it.0].header);
    let relations = system.relations.iter().filter(|it| it.1 == access).map(|it| &model.relations[it.0].header);
    let events = if access == Access::Read { &system.receives } else { &system.sends };
    let queries = system.queries.iter().map(|&id| &model.queries[id]);
    let queries =
        queries.filter(|it| it.query.terms.iter().map(|term| term.access).fold(Access::Read, Ord::max) == access);
    let locals = system.locals.iter().filter(|_| access == Access::Write).map(|&id| &model.locals[id].header);
    let items = (resources.chain(locals).chain(relations))
        .chain(events.iter().map(|&id| &model.events[id].header))
        .chain(queries.map(|named| &named.header));
    fields.extend(items.map(|header| format!("cx.{}", header.name.snake())));
    fields
}
