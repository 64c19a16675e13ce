//! The data keys, and the declared enums and types.

use super::Resolver;
use super::declarations::Symbol;
use super::names::{self, Formers, Item};
use super::types::{self, Extent, Progress};
use crate::limits;
use crate::model::{
    Body, Data, Defaulted, Enum, EnumId, Field, NamedType, Ty, TypeId, TypeShape, Value, Variant, path_spelling,
};
use crate::parse::{Table, Word, keys};
use crate::template::quote;

impl Resolver<'_> {
    pub(super) fn declared_types(&mut self) {
        let declared = self.declared;
        for item in declared.enums.values() {
            let header = item.header.clone();
            self.model.enums.push(Enum { header, variants: Vec::new(), derives: Vec::new(), attributes: Vec::new() });
        }
        for item in declared.types.values() {
            let (header, shape) = (item.header.clone(), TypeShape::Struct(Vec::new()));
            self.model.types.push(NamedType {
                header,
                shape,
                is_item: false,
                derives: Vec::new(),
                attributes: Vec::new(),
            });
        }
        for symbol in declared.enums.ids().map(Symbol::Enum).chain(declared.types.ids().map(Symbol::Type)) {
            self.declared_type(symbol, 1);
        }
    }

    /// The data of a component or resource.
    pub(super) fn item_data(&mut self, symbol: Symbol) -> Data {
        self.declared_type(symbol, 0);
        self.item_data.get(&symbol).cloned().unwrap_or_default()
    }

    fn item(&mut self, symbol: Symbol, item: &Item, role: &'static str, depth: usize) -> Option<Extent> {
        let data = self.data(item, role, depth);
        let extent = self.measure(item.word, data.body.types());
        self.item_data.insert(symbol, data);
        extent
    }

    /// The type of a component or resource that has been resolved.
    pub(super) fn type_of_item(&mut self, symbol: Symbol, item: &Item) -> Ty {
        if !self.item_types.contains_key(&symbol) {
            let Data { body, mut derives, attributes, .. } = self.item_data(symbol);
            let shape = match body {
                Body::Unit => {
                    derives.extend([quote!(Eq), quote!(Hash)]);
                    TypeShape::Struct(Vec::new())
                }
                Body::Fields(fields) => TypeShape::Struct(fields),
                Body::Newtype { ty, default } => TypeShape::Newtype { ty, default },
                Body::Extern { ty, .. } => TypeShape::Alias(ty),
            };
            let id = self.model.types.push(NamedType {
                header: item.header.clone(),
                shape,
                is_item: true,
                derives,
                attributes,
            });
            self.type_progress.insert(Symbol::Type(id), self.type_progress[&symbol]);
            self.item_types.insert(symbol, id);
        }
        Ty::Named(self.item_types[&symbol])
    }

    /// Resolves an enum, type, component or resource, unless that has begun already.
    pub(super) fn declared_type(&mut self, symbol: Symbol, depth: usize) -> Progress {
        if let Some(&progress) = self.type_progress.get(&symbol) {
            return progress;
        }
        self.type_progress.insert(symbol, Progress::Started);
        let extent = match symbol {
            Symbol::Enum(id) => self.enumeration(id, depth),
            Symbol::Type(id) => self.named_type(id, depth),
            Symbol::Component(id) | Symbol::Tag(id) => {
                self.item(symbol, &self.declared.components[id], "component", depth)
            }
            Symbol::Resource(id) => self.item(symbol, &self.declared.resources[id], "resource", depth),
            _ => None,
        };
        let progress = extent.map_or(Progress::Refused, Progress::Finished);
        self.type_progress.insert(symbol, progress);
        progress
    }

    fn enumeration(&mut self, id: EnumId, depth: usize) -> Option<Extent> {
        let item = &self.declared.enums[id];
        let nodes = item.table.members(keys::enumeration::VARIANTS);
        if !(1..=limits::ITEMS).contains(&nodes.len()) {
            self.error(item.word.span, format!("an enum must have from 1 to {} variants", limits::ITEMS));
            return None;
        }
        let variants: Vec<Variant> = names::listed(nodes, self.diagnostics)
            .into_iter()
            .map(|variant| Variant {
                fields: self.fields(variant.table, Formers::Names, depth),
                header: variant.header,
            })
            .collect();
        let types: Vec<&Ty> = variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty).collect();
        let extent = self.measure(item.word, types.iter().copied())?;
        let derives = self.derives(item, &types, self.fields_have_defaults(&variants.first()?.fields));
        let attributes = self.attributes(item.table);
        self.model.enums[id] = Enum { header: item.header.clone(), variants, derives, attributes };
        Some(extent)
    }

    fn named_type(&mut self, id: TypeId, depth: usize) -> Option<Extent> {
        let item = &self.declared.types[id];
        let (path, has_fields) = (item.table.word(keys::named_type::PATH), item.table.has(keys::FIELDS));
        if path.is_some() {
            self.refuse_rust_keys(item.table, "a type with a `path`");
        }
        if let Some(path) = path.filter(|_| !has_fields) {
            let ty = self.ty(path, depth);
            let extent = self.measure(item.word, [&ty].into_iter());
            self.model.types[id].shape = TypeShape::Alias(ty);
            return extent;
        }
        if !has_fields {
            self.error(item.word.span, format!("the type `{}` needs `fields`, a `path` or both", item.word));
            return None;
        }
        let fields = self.fields(item.table, Formers::Names, depth);
        let types: Vec<&Ty> = fields.iter().map(|field| &field.ty).collect();
        let extent = self.measure(item.word, types.iter().copied())?;
        self.model.types[id].shape = if let Some(word) = path {
            self.check_described_fields(item.table, &fields);
            let path = self.imported_path(word, Self::import)?;
            self.claim_foreign_type("described type", path_spelling(&path), word);
            TypeShape::Described { path, fields }
        } else {
            self.model.types[id].derives = self.derives(item, &types, self.fields_have_defaults(&fields));
            self.model.types[id].attributes = self.attributes(item.table);
            TypeShape::Struct(fields)
        };
        Some(extent)
    }

    fn check_described_fields(&mut self, table: &Table, fields: &[Field]) {
        for (entry, field) in table.entries(keys::FIELDS).iter().zip(fields) {
            let (written, name) = (entry.key(), &field.header.name);
            self.refuse_rust_keys(entry.node.table(), "a field of your own type");
            if name.as_str() == written.text && name.snake().to_string().trim_start_matches("r#") != written.text {
                self.error(written.span, format!("the field `{written}` of your own type must be in snake case"));
            }
        }
    }

    fn refuse_rust_keys(&mut self, table: &Table, subject: &str) {
        self.refuse_keys(table, keys::DEFINITION, subject, "put it on the definition in Rust");
    }

    /// Generated code tells items of one kind apart by their Rust type.
    fn claim_foreign_type(&mut self, role: &'static str, spelling: String, word: Word) {
        if let Some(first) = self.foreign_types.insert((role, spelling), word.span) {
            self.error(word.span, format!("`{word}` is already another {role}"))
                .related(first, "the same Rust type")
                .help("give each its own type");
        }
    }

    fn fields(&mut self, owner: &Table, formers: Formers, depth: usize) -> Vec<Field> {
        let entries = owner.entries(keys::FIELDS);
        let items =
            names::scoped(entries.iter().map(|entry| (entry.key(), entry.node.table())), formers, self.diagnostics);
        let field = |(item, entry): (Item, &crate::parse::Entry)| {
            let ty = entry.node.word_or(keys::field::TYPE).map_or_else(types::unknown, |word| self.ty(word, depth));
            let default = self.default(&item, &ty);
            Field { header: item.header, ty, default, attributes: self.attributes(item.table) }
        };
        items.into_iter().zip(entries).map(field).collect()
    }

    /// `role` is the kind of item, as a noun.
    pub(super) fn data(&mut self, item: &Item, role: &'static str, depth: usize) -> Data {
        let table = item.table;
        let mut written = table.keys_among(keys::BODIES);
        if let (Some(first), Some(second)) = (written.next(), written.next()) {
            self.error(second.span, format!("`{}` cannot have both `{first}` and `{second}`", item.word))
                .related(first.span, "its data is given here too");
        }
        let mut body = self.body(item, role, depth);
        if self.measure(item.word, body.types()).is_none() {
            body = Body::Newtype { ty: types::unknown(), default: None };
        }
        let no_hidden_handles = table.enabled(keys::NO_HIDDEN_HANDLES).is_some();
        if table.has(keys::data::EXTERN) {
            self.refuse_rust_keys(table, "an `extern` item");
            return Data { body, no_hidden_handles, ..Data::default() };
        }
        let derives = self.derives(item, &body.types().collect::<Vec<_>>(), self.body_has_default(&body));
        Data { body, derives, attributes: self.attributes(table), no_hidden_handles }
    }

    fn default(&mut self, item: &Item, ty: &Ty) -> Option<Value> {
        let value = self.value(item.table.get(keys::DEFAULT)?, ty);
        Some(self.share(value, Defaulted::Type(ty.clone()), &[&item.header.name]))
    }

    fn body(&mut self, item: &Item, role: &'static str, depth: usize) -> Body {
        let table = item.table;
        if table.enabled(keys::component::TIMER).is_some() {
            self.refuse_keys(table, keys::BODIES, "a timer", "keep other data in another component");
            return Body::Newtype { ty: Ty::Timer, default: self.default(item, &Ty::Timer) };
        }
        let Some(word) = table.word(keys::data::TYPE).or(table.word(keys::data::EXTERN)) else {
            let help = "give each field its own: `x = { type = \"f32\", default = 1.0 }`";
            self.refuse_keys(table, &[keys::DEFAULT.rule], "an item without `type` or `extern`", help);
            let formers = if matches!(self.declared.symbol(item.word), Some(Symbol::Component(_) | Symbol::Resource(_)))
            {
                Formers::NamesAndPlaces
            } else {
                Formers::Names
            };
            let fields = self.fields(table, formers, depth);
            return if fields.is_empty() { Body::Unit } else { Body::Fields(fields) };
        };
        let ty = self.ty(word, depth);
        let default = self.default(item, &ty);
        if table.has(keys::data::TYPE) {
            return Body::Newtype { ty, default };
        }
        match self.model.unaliased(&ty) {
            actual if types::is_unknown(actual) => {}
            actual @ (Ty::Opaque { .. } | Ty::Glam(_) | Ty::Named(_) | Ty::Enum(_)) if !matches!(actual, &Ty::Named(id) if self.model.types[id].is_item) =>
            {
                self.claim_foreign_type(role, self.spelling(&ty), word);
            }
            _ => {
                self.error(word.span, format!("`extern` is for a type of your own, not `{word}`"))
                    .help("use `type` to wrap it");
            }
        }
        Body::Extern { ty, default }
    }
}
