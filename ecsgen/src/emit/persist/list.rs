//! The one list of the schema's items, for checksums, snapshots, saves, levels and the inspector.

use proc_macro2::TokenStream;

use super::descriptions::{Descriptions, Wants};
use crate::emit::Emitter;
use crate::emit::compact::LINE_WIDTH;
use crate::emit::data::Needs;
use crate::emit::names::type_of;
use crate::emit::print::{expression_text, type_text};
use crate::emit::tokens::verbatim;
use crate::model::{Body, Header, LocalId, Persistence, Removable, Resource};
use crate::plan::LogSubject;
use crate::template::quote;

/// The width that is left in the body of a method.
const WIDTH: usize = LINE_WIDTH - 8;

impl<'a> Emitter<'a> {
    pub(super) fn items(&self, descriptions: &mut Descriptions<'a>) -> TokenStream {
        let model = self.model;
        let features = model.world.features;
        let wants =
            |persistence| Wants::new(features.prefabs || features.save && persistence == Persistence::Saved, true);
        let mut calls = Vec::new();
        for component in model.components.values() {
            let wants = self.or_sent(wants(component.persistence), &component.header);
            let description = descriptions.item(&component.header, &component.data.body, wants);
            let keeping = self.keeping(component.persistence, &component.header, component.copy.as_ref());
            calls.push(call("component", &description, &[keeping]));
        }
        for relation in model.relations.values() {
            let wants = self.or_sent(wants(relation.persistence), &relation.header);
            let description = descriptions.item(&relation.header, &relation.data.body, wants);
            let keeping = self.keeping(relation.persistence, &relation.header, None);
            let default =
                features.prefabs.then(|| self.item_maker(&relation.header, &relation.data.body, descriptions));
            calls.push(call("relation", &description, &[keeping, default.flatten().unwrap_or_else(|| "None".into())]));
        }
        calls.extend(model.resources.values().map(|resource| self.resource_call(resource, descriptions)));
        calls.extend(model.locals.ids().map(|id| self.local_call(id, descriptions)));
        calls.extend(self.plan.tracking.logs.keys().filter_map(|&log| self.log_call(log, descriptions)));
        let calls = (!calls.is_empty()).then(|| verbatim(&calls.join("\n")));
        let (copies, declaration) = self.saved_resources();
        let refusals = self.refuse_hidden_handles();
        quote! {
            #declaration
            impl rt::Items for Schema {
                type SavedResources = #copies;
                fn list(list: &mut impl rt::ItemList<Self>) { #calls }
                #refusals
            }
        }
    }

    /// A replicated item is read back from packets, and searched for handles.
    fn or_sent(&self, wants: Wants, item: &Header) -> Wants {
        let mut sent = self.model.network.items.keys().map(|&it| self.model.replicated_header(it));
        if sent.any(|header| header.name == item.name) { Wants::new(true, true) } else { wants }
    }

    fn resource_call(&self, resource: &'a Resource, descriptions: &mut Descriptions<'a>) -> String {
        let features = self.model.world.features;
        let Resource { header, data, persistence, .. } = resource;
        if resource.is_constant() {
            let description = type_text(&descriptions.item(header, &data.body, Wants::default()));
            let field = header.name.snake();
            return format!(
                "list.constant::<{description}>({});",
                member(header.name.as_str(), &quote!(Resources.#field), [])
            );
        }
        let is_saved = *persistence == Persistence::Saved;
        // A `transient` input is recorded if its types allow that.
        let is_in_files = features.prefabs || features.save && (is_saved || resource.input);
        let description =
            descriptions.item(header, &data.body, self.or_sent(Wants::new(is_in_files, features.prefabs), header));
        let field = header.name.snake();
        let needs_default = features.save || features.snapshot && *persistence == Persistence::Derived;
        let default = needs_default.then(|| self.item_maker(header, &data.body, descriptions)).flatten();
        let options = [
            resource.input.then(|| ".input()".into()),
            default.map(|default| format!(".or({default})")),
            (features.snapshot && is_saved).then(|| format!(".copied_to(rt::field!(SavedResources.{field}))")),
        ];
        let member = member(header.name.as_str(), &quote!(Resources.#field), options);
        call("resource", &description, &[self.keeping(*persistence, header, resource.copy.as_ref()), member])
    }

    fn local_call(&self, id: LocalId, descriptions: &mut Descriptions<'a>) -> String {
        let local = &self.model.locals[id];
        let is_in_files = self.model.world.features.save && local.is_saved;
        let description = descriptions.of(&local.ty, Wants::new(is_in_files, false));
        let default = is_in_files.then(|| self.types().value_or_default(&local.ty, None, &mut Needs::default()));
        // `Locals` does not compile without this default, so there is no need to ask whether it exists.
        let default =
            default.flatten().map(|value| descriptions.maker(&self.types().ty(&local.ty), &value, &Needs::default()));
        let field = self.local_field(id);
        let member = member(&local.label(), &quote!(Stores.#field), [default.map(|default| format!(".or({default})"))]);
        call("local", &description, &[self.keeping_if(local.is_saved), member])
    }

    fn log_call(&self, log: LogSubject, descriptions: &mut Descriptions<'a>) -> Option<String> {
        let model = self.model;
        let features = model.world.features;
        let header = self.log_owner(log);
        let is_saved = self.is_saved_log(log);
        let field = self.log_field(log);
        let member = |is_input: bool| {
            member(header.name.as_str(), &quote!(Stores.#field), [is_input.then(|| ".input()".into())])
        };
        let removable = match log {
            LogSubject::Event(id) => {
                let event = &model.events[id];
                let wants = self.or_sent(Wants::new(features.save && (is_saved || event.input), false), header);
                let description = descriptions.item(header, &event.data.body, wants);
                return Some(call("event", &description, &[self.keeping_if(is_saved), member(event.input)]));
            }
            LogSubject::Removals(removable) if is_saved && (features.snapshot || features.save) => removable,
            LogSubject::Removals(_) => return None,
        };
        let wants = Wants::new(features.save, false);
        let (codec, copy) = match removable {
            Removable::Archetype(_) => (quote!(rt::Departure), None),
            Removable::Component(id) => {
                let value = descriptions.item(header, &model.components[id].data.body, wants);
                (quote!(rt::Removal<#value>), model.components[id].copy.as_ref())
            }
            Removable::Relation(id) => {
                let payload = descriptions.item(header, &model.relations[id].data.body, wants);
                (quote!(rt::PairRemoval<Self, #payload>), None)
            }
        };
        let position = self.plan.tracking.position(log).to_string();
        Some(call("removals", &codec, &[self.keeping(Persistence::Saved, header, copy), position, member(false)]))
    }

    fn keeping(&self, persistence: Persistence, header: &Header, copy: Option<&TokenStream>) -> String {
        let ty = type_of(header);
        match (persistence, self.copy_function(copy).filter(|_| self.model.world.features.snapshot)) {
            (Persistence::Saved, Some(copy)) => expression_text(&quote!(rt::CopiedBy::<#ty>(#copy))),
            (Persistence::Derived, _) => "rt::Derived".into(),
            _ => self.keeping_if(persistence == Persistence::Saved),
        }
    }

    fn keeping_if(&self, is_saved: bool) -> String {
        let saved = if self.model.world.features.snapshot { "rt::Cloned" } else { "rt::Saved" };
        if is_saved { saved } else { "rt::Transient" }.into()
    }

    /// The type in which a snapshot holds resources, and its declaration.
    fn saved_resources(&self) -> (TokenStream, TokenStream) {
        let resources = self.resources_that_are(Persistence::Saved).filter(|_| self.model.world.features.snapshot);
        let (names, types): (Vec<_>, Vec<_>) =
            resources.map(|it| (it.header.name.snake(), type_of(&it.header))).unzip();
        if names.is_empty() {
            return (quote!(()), quote!());
        }
        let declaration = quote! {
            #[doc = " The resources that a snapshot holds."]
            #[derive(Default)]
            pub struct SavedResources { #(#names: Option<#types>,)* }
        };
        (quote!(SavedResources), declaration)
    }

    /// The function that gives an item's default, unless the item surely has none.
    fn item_maker(&self, header: &Header, body: &'a Body, descriptions: &mut Descriptions<'a>) -> Option<String> {
        let mut needs = Needs::default();
        let value = self.types().item_default(header, body, &mut needs)?;
        Some(descriptions.maker(&type_of(header), &value, &needs))
    }
}

fn member(name: &str, field: &TokenStream, options: impl IntoIterator<Item = Option<String>>) -> String {
    let mut parts = vec![format!("rt::member!({name:?}, {})", field.to_string().replace(' ', ""))];
    parts.extend(options.into_iter().flatten());
    let line = parts.concat();
    if line.len() + 5 <= WIDTH { line } else { parts.join("\n        ") }
}

/// The printer would give each type argument a line of its own.
fn call(method: &str, description: &TokenStream, arguments: &[String]) -> String {
    let head = format!("list.{method}::<{}, _>", type_text(description));
    let line = format!("{head}({});", arguments.join(", "));
    if line.len() <= WIDTH { line } else { format!("{head}(\n    {},\n);", arguments.join(",\n    ")) }
}
