//! `reflect.rs`: the loop of each system and the schema's `doc` texts, for the runtime's `inspect` feature.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::collections::{Map, Set};
use crate::model::{Body, Field, Header, Model, SystemId, SystemKind, Ty, TypeShape};
use crate::plan::systems::Selection;
use crate::template::quote;

/// The one module that is compiled only with a feature of the runtime's.
pub const MODULE: &str = "reflect";

impl Emitter<'_> {
    pub fn reflect(&self) -> TokenStream {
        let systems = self.model.systems.ids().map(|id| self.system_facts(id));
        let snapshot =
            if self.model.world.features.snapshot { quote!(schema::Snapshot) } else { quote!(rt::NoSnapshot) };
        let docs = Docs::of(self.model).constant();
        quote! {
            #[allow(clippy::redundant_closure_for_method_calls)]
            impl rt::Inspectable for Schema {
                type Snapshot = #snapshot;
                const RESOURCES: rt::Abilities<Resources> = rt::abilities!(Resources);
                const SYSTEMS: &'static [(rt::Looping, rt::Visits<Self>)] = &[#(#systems),*];
                #docs
            }
        }
    }

    fn system_facts(&self, id: SystemId) -> TokenStream {
        let (system, runner) = (&self.model.systems[id], &self.plan.runners[id]);
        let looping = match runner.why_scalar(self.model) {
            Some(why) => quote!(Scalar(#why)),
            None if runner.is_vectorized() => quote!(Vectorized),
            None => quote!(None),
        };
        let visits = match (&system.kind, runner.sides.first()) {
            (SystemKind::Exclusive, _) => quote!(World),
            (SystemKind::Observer(..), _) => quote!(Observed),
            (_, None) => quote!(Once),
            (_, Some(side)) => {
                let source = match &runner.selection {
                    Selection::All | Selection::AnyOf(_) => None,
                    Selection::Changed if system.watches.is_empty() => None,
                    Selection::Changed => Some(quote!(source: rt::RowSource::Changed)),
                    Selection::RarestOf(components) => {
                        let kinds = components.iter().map(|&id| self.component_kind(id));
                        Some(quote!(source: rt::RowSource::RarestOf(&[#(#kinds),*])))
                    }
                };
                let passes = (!side.tests.is_empty()).then(|| self.passes(&side.tests));
                let passes = passes.map(|passes| quote!(passes: Some(|structure, at| #passes)));
                let relation = system.pair_relation().map(|id| self.relation_kind(id));
                let relation = relation.map(|relation| quote!(relation: Some(#relation)));
                let fields = Vec::from_iter([source, passes, relation].into_iter().flatten());
                let tables = self.table_set(&side.query.tables);
                match fields.is_empty() {
                    true => quote!(Rows(rt::VisitedRows::of(#tables))),
                    false => quote!(Rows(rt::VisitedRows { #(#fields,)* ..rt::VisitedRows::of(#tables) })),
                }
            }
        };
        quote!((rt::Looping::#looping, rt::Visits::#visits))
    }
}

/// What the runtime's `Docs` holds. A type's texts are listed once, however many fields have that type.
#[derive(Default)]
struct Docs {
    texts: Map<String, String>,
    types: Map<String, String>,
}

impl Docs {
    fn of(model: &Model) -> Self {
        let mut docs = Self::default();
        let components = model.components.iter().map(|(_, it)| (&it.header, &it.data));
        let resources = model.resources.iter().map(|(_, it)| (&it.header, &it.data));
        let relations = model.relations.iter().map(|(_, it)| (&it.header, &it.data));
        for (header, data) in components.chain(resources).chain(relations) {
            let path = docs.add("", header);
            match &data.body {
                Body::Unit => {}
                Body::Fields(fields) => docs.add_fields(model, &path, fields),
                Body::Newtype { ty, .. } | Body::Extern { ty, .. } => docs.add_type(model, &path, ty),
            }
        }
        for (_, named) in model.types.iter() {
            let path = docs.add("", &named.header);
            match &named.shape {
                TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => {
                    docs.add_fields(model, &path, fields)
                }
                TypeShape::Newtype { ty, .. } | TypeShape::Alias(ty) => docs.add_type(model, &path, ty),
            }
        }
        for (_, declared) in model.enums.iter() {
            let prefix = docs.add("", &declared.header) + ".";
            for variant in &declared.variants {
                let path = docs.add(&prefix, &variant.header);
                docs.add_fields(model, &path, &variant.fields);
            }
        }
        for (_, partition) in model.partitions.iter() {
            let prefix = docs.add("", &partition.header) + ".";
            partition.states.iter().for_each(|(_, state)| drop(docs.add(&prefix, state)));
        }
        model.archetypes.iter().for_each(|(_, it)| drop(docs.add("", &it.header)));
        model.events.iter().for_each(|(_, it)| drop(docs.add("", &it.header)));
        model.systems.iter().for_each(|(_, it)| drop(docs.add("system ", &it.header)));
        model.stages.iter().for_each(|(_, it)| drop(docs.add("stage ", &it.header)));
        docs.drop_undocumented_types();
        docs
    }

    /// Returns its path.
    fn add(&mut self, prefix: &str, header: &Header) -> String {
        let path = format!("{prefix}{}", header.name);
        if let Some(doc) = &header.doc {
            // A tooltip wraps its own lines.
            let words = |paragraph: &str| Vec::from_iter(paragraph.split_whitespace()).join(" ");
            self.texts.insert(path.clone(), Vec::from_iter(doc.trim().split("\n\n").map(words)).join("\n\n"));
        }
        path
    }

    fn add_fields(&mut self, model: &Model, owner: &str, fields: &[Field]) {
        for field in fields {
            let path = self.add(&format!("{owner}."), &field.header);
            self.add_type(model, &path, &field.ty);
        }
    }

    fn add_type(&mut self, model: &Model, path: &str, ty: &Ty) {
        let name = match ty {
            Ty::Named(id) => &model.types[*id].header.name,
            Ty::Enum(id) => &model.enums[*id].header.name,
            Ty::Array(item, _) | Ty::Vec(item) => return self.add_type(model, path, item),
            Ty::Option(inner) => return self.add_type(model, &format!("{path}.Some.0"), inner),
            Ty::Tuple(members) => {
                return members.iter().zip(0..).for_each(|(ty, at)| self.add_type(model, &format!("{path}.{at}"), ty));
            }
            _ => return,
        };
        if name.as_str() != path {
            self.types.insert(path.into(), name.to_string());
        }
    }

    fn drop_undocumented_types(&mut self) {
        loop {
            let owner = |path: &String| path.split('.').next().unwrap_or_default().to_owned();
            let documented = Set::from_iter(self.texts.keys().chain(self.types.keys()).map(owner));
            let before = self.types.len();
            let kept = self.types.iter().filter(|(_, name)| documented.contains(*name));
            self.types = kept.map(|(path, name)| (path.clone(), name.clone())).collect();
            if self.types.len() == before {
                return;
            }
        }
    }

    fn constant(&self) -> Option<TokenStream> {
        let pairs = |map: &Map<String, String>| {
            let pairs = map.iter().map(|(path, value)| quote!((#path, #value)));
            quote!(&[#(#pairs),*])
        };
        let (texts, types) = (pairs(&self.texts), pairs(&self.types));
        (!self.texts.is_empty()).then(|| quote!(const DOCS: rt::Docs = rt::Docs { texts: #texts, types: #types };))
    }
}
