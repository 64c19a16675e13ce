//! The one description of each type, as a call of one of the runtime's macros. Fields and variants go in the order of
//! their names.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::handles::opaque_handles;
use crate::collections::{Map, Set, sort_by_key};
use crate::emit::compact::LINE_WIDTH;
use crate::emit::data::{Needs, Spelling, Types, glam_from_array, glam_to_array, tuple};
use crate::emit::names::type_of;
use crate::emit::print::{expression_text, type_text};
use crate::emit::tokens::{braced, number, verbatim};
use crate::model::{Body, Container, Enum, Field, Glam, GlamForm, Header, Name, NamedType, Ty, TypeShape};
use crate::template::quote;

/// A default that is longer than this gets a function of its own.
const LONGEST_DEFAULT: usize = 60;

/// The parts of a description that not every type needs, and that not every type of the user's would compile with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wants {
    /// A file can hold the value.
    pub decoding: bool,
    /// A clone or a level looks for the value's handles.
    pub handles: bool,
    /// An inspector can add the value to a list.
    default: bool,
}

impl Wants {
    pub fn new(decoding: bool, handles: bool) -> Self {
        Self { decoding, handles, default: false }
    }

    fn or(self, other: Self) -> Self {
        Self {
            decoding: self.decoding || other.decoding,
            handles: self.handles || other.handles,
            default: self.default || other.default,
        }
    }

    fn attribute(self) -> &'static str {
        if self.decoding { "#[decoded] " } else { "" }
    }

    /// What the type's fields need.
    fn of_parts(self) -> Self {
        Self { default: false, ..self }
    }
}

/// Names the description of a type, and collects the definitions that this takes.
pub struct Descriptions<'a> {
    pub types: Types<'a>,
    /// Whether a user's type goes through serde, or else through `Hash`.
    uses_serde: bool,
    /// The text of each macro call, by the description's path.
    definitions: Map<String, (Wants, String)>,
    foreign: Set<Name>,
    /// The marker of each of glam's types, by its path.
    glam: Map<String, Ident>,
    /// The Rust type of each opaque type, which has a marker with its position.
    opaque: Vec<String>,
    /// The functions that hold defaults, each with its type and value.
    defaults: Vec<(String, TokenStream)>,
}

impl<'a> Descriptions<'a> {
    pub fn new(types: Types<'a>, uses_serde: bool) -> Self {
        let (definitions, foreign, glam, opaque, defaults) = Default::default();
        Self { types, uses_serde, definitions, foreign, glam, opaque, defaults }
    }

    /// The user's types within these, whose own traits a checksum or a file rests on.
    pub fn user_types<'t>(&self, within: impl IntoIterator<Item = &'t Ty>, needs: &mut Needs) {
        for part in within.into_iter().flat_map(|ty| self.types.model.handles_and_opaques(ty)) {
            match self.container(&part) {
                Some(container) => self.user_types(container.contents(), needs),
                None if matches!(part, Ty::Opaque { .. }) => needs.add(&self.types.ty(&part)),
                None => {}
            }
        }
    }

    /// The codec that goes through the traits of a user's type.
    pub fn user_codec(&self, ty: &TokenStream) -> TokenStream {
        if self.uses_serde { quote!(rt::Serde<#ty>) } else { quote!(rt::Hashed<#ty>) }
    }

    fn container<'t>(&self, ty: &'t Ty) -> Option<Container<'t>> {
        self.types.model.container(ty).filter(|_| self.uses_serde)
    }

    /// The description of a component, resource, event or relation.
    pub fn item(&mut self, header: &Header, body: &'a Body, wants: Wants) -> TokenStream {
        let name = type_of(header);
        match body {
            Body::Unit => quote!(rt::Unit<#name>),
            Body::Extern { ty, .. } => self.of(ty, wants),
            Body::Fields(fields) => {
                let path = self.path_of(header);
                self.record(path, header, fields, Spelling::Snake, wants)
            }
            _ if body.is_timer() => quote!(rt::TimerOf<Schema, #name>),
            Body::Newtype { ty, .. } => self.newtype(header, ty, wants),
        }
    }

    pub fn of(&mut self, ty: &Ty, wants: Wants) -> TokenStream {
        let types = self.types;
        let as_item = Wants { default: true, ..wants };
        match ty {
            Ty::Scalar(_) | Ty::String | Ty::Entity | Ty::Id(_) | Ty::Timer => types.ty(ty),
            Ty::Array(inner, len) => {
                let inner = self.of(inner, wants);
                let len = number(*len);
                quote!([#inner; #len])
            }
            Ty::Tuple(members) => tuple(members.iter().map(|member| self.of(member, wants))),
            Ty::Vec(inner) => {
                let inner = self.of(inner, as_item);
                quote!(Vec<#inner>)
            }
            Ty::Option(inner) => {
                let inner = self.of(inner, as_item);
                quote!(Option<#inner>)
            }
            Ty::Enum(id) => self.enumeration(&types.model.enums[*id], wants),
            Ty::Named(id) => {
                let NamedType { header, shape, .. } = &types.model.types[*id];
                let (path, fields, spelling) = match shape {
                    TypeShape::Alias(inner) => return self.of(inner, wants),
                    TypeShape::Newtype { ty: inner, .. } => return self.newtype(header, inner, wants),
                    TypeShape::Struct(fields) => (self.path_of(header), fields, Spelling::Snake),
                    TypeShape::Described { fields, .. } => (self.marker_of(header), fields, Spelling::AsWritten),
                };
                self.record(path, header, fields, spelling, wants)
            }
            Ty::Glam(glam) => self.numbers(glam),
            Ty::Opaque { .. } => self.opaque(ty, wants.of_parts()),
        }
    }

    /// This crate's own types are their own descriptions.
    fn path_of(&mut self, header: &Header) -> TokenStream {
        if header.origin.is_some() { self.marker_of(header) } else { type_of(header) }
    }

    fn marker_of(&mut self, header: &Header) -> TokenStream {
        let marker = header.name.camel();
        self.foreign.insert(header.name.clone());
        quote!(foreign::#marker)
    }

    /// A type that is met again with further wants is defined again, with all of them.
    fn define(
        &mut self,
        path: TokenStream,
        wants: Wants,
        text: impl FnOnce(&mut Self, Wants) -> String,
    ) -> TokenStream {
        let key = path.to_string();
        let known = self.definitions.get(&key).map(|(wants, _)| *wants);
        let wants = wants.or(known.unwrap_or_default());
        if known != Some(wants) {
            let text = text(self, wants);
            self.definitions.insert(key, (wants, text));
        }
        path
    }

    fn record(
        &mut self,
        path: TokenStream,
        header: &Header,
        fields: &'a [Field],
        spelling: Spelling,
        wants: Wants,
    ) -> TokenStream {
        let subject = subject(&path, header);
        self.define(path, wants, |this, wants| {
            let head = format!("rt::record!({}{subject}", wants.attribute());
            let members = this.fields(fields, spelling, wants.of_parts());
            let order = declared_order(fields.iter().map(|field| &field.header));
            let default = this.own_default(header, wants);
            let tail = format!("{order}{default});");
            let text = braced(0, &head, members);
            let fits = text.lines().last().is_some_and(|line| line.len() + tail.len() <= LINE_WIDTH);
            if fits || tail == ");" { text + &tail } else { format!("{text}\n   {tail}") }
        })
    }

    fn newtype(&mut self, header: &Header, ty: &'a Ty, wants: Wants) -> TokenStream {
        let path = self.path_of(header);
        let subject = subject(&path, header);
        self.define(path, wants, |this, wants| {
            let inner = type_text(&this.of(ty, wants.of_parts()));
            format!("rt::newtype!({}{subject}: {inner}{});", wants.attribute(), this.own_default(header, wants))
        })
    }

    fn enumeration(&mut self, declared: &'a Enum, wants: Wants) -> TokenStream {
        let header = &declared.header;
        let path = self.path_of(header);
        let subject = subject(&path, header);
        self.define(path, wants, |this, wants| {
            let mut text =
                format!("rt::enumeration!({}{subject} as {:?} {{\n", wants.attribute(), header.name.as_str());
            let mut variants = Vec::from_iter(&declared.variants);
            sort_by_key(&mut variants, |variant| &variant.header.name);
            for (number, variant) in variants.into_iter().enumerate() {
                let ty = type_of(header);
                let name = variant.header.name.camel();
                let head = format!("{number} {}", names(&name, &variant.header, wants));
                text += &braced(1, &head, this.fields(&variant.fields, Spelling::Snake, wants.of_parts()));
                text += &declared_order(variant.fields.iter().map(|field| &field.header));
                let mut needs = Needs::default();
                let value = this.types.literal(&quote!(#ty::#name), &variant.fields, Spelling::Snake, &[], &mut needs);
                if let Some(value) = value.filter(|_| needs.is_empty() && !variant.fields.is_empty()) {
                    text += &format!(" = {}", this.maker(&ty, &value, &needs));
                }
                text += ",\n";
            }
            let order = declared_order(declared.variants.iter().map(|variant| &variant.header));
            format!("{text}}}{order}{});", this.own_default(header, wants))
        })
    }

    fn fields(&mut self, fields: &'a [Field], spelling: Spelling, wants: Wants) -> Vec<String> {
        let mut fields = Vec::from_iter(fields);
        sort_by_key(&mut fields, |field| &field.header.name);
        let each = fields.into_iter().map(|field| {
            let names = names(&spelling.of(field), &field.header, wants);
            let text = format!("{names}: {}", type_text(&self.of(&field.ty, wants)));
            if !wants.decoding {
                return text;
            }
            let mut needs = Needs::default();
            match self.types.value_or_default(&field.ty, field.default.as_ref(), &mut needs) {
                Some(value) => format!("{text} = {}", self.maker(&self.types.ty(&field.ty), &value, &needs)),
                None => text,
            }
        });
        each.collect()
    }

    /// ` = value`, if that is wanted and does not rest on a user's `Default`.
    fn own_default(&mut self, header: &Header, wants: Wants) -> String {
        let model = self.types.model;
        let named = model.types.iter().filter(|(_, it)| it.header.name == header.name).map(|(id, _)| Ty::Named(id));
        let enums = model.enums.iter().filter(|(_, it)| it.header.name == header.name).map(|(id, _)| Ty::Enum(id));
        let Some(ty) = named.chain(enums).next().filter(|_| wants.default) else { return String::new() };
        let mut needs = Needs::default();
        let value = self.types.value_or_default(&ty, None, &mut needs).filter(|_| needs.is_empty());
        value.map_or_else(String::new, |value| format!(" = {}", self.value_text(&type_of(header), &value)))
    }

    /// An `Option<fn() -> T>`. Where the value rests on a user's `Default`, the compiler finds out whether there is one.
    pub fn maker(&mut self, ty: &TokenStream, value: &TokenStream, needs: &Needs) -> String {
        if !needs.is_empty() {
            return format!("rt::abilities!({}, DEFAULT)", type_text(ty));
        }
        let text = self.value_text(ty, value);
        let is_path = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
        match text.strip_suffix("()").filter(is_path) {
            Some(function) => format!("Some({function})"),
            None => format!("Some(|| {text})"),
        }
    }

    /// A value as a macro's input. One with the user's text in it goes into a function, which is printed faithfully.
    fn value_text(&mut self, ty: &TokenStream, value: &TokenStream) -> String {
        let tokens = value.to_string();
        if tokens.len() <= LONGEST_DEFAULT && !tokens.contains(['"', '\'']) {
            return expression_text(value);
        }
        let key = format!("{ty} = {tokens}");
        let position = self.defaults.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            let name = format_ident!("default_{}", self.defaults.len());
            self.defaults.push((key, quote!(#[inline] fn #name() -> #ty { #value })));
            self.defaults.len() - 1
        });
        format!("default_{position}()")
    }

    fn numbers(&mut self, glam: &Glam) -> TokenStream {
        let key = glam.path.to_string();
        let marker = self.glam.get(&key).cloned().unwrap_or_else(|| {
            let taken = Vec::from_iter(self.glam.values().map(Ident::to_string));
            let mut names = [glam.name.clone()].into_iter().chain((2..).map(|it| format!("{}Of{it}", glam.name)));
            format_ident!("{}", names.find(|name| !taken.contains(name)).unwrap_or_default())
        });
        self.glam.insert(key, marker.clone());
        self.define(quote!(math::#marker), Wants::default(), |_, _| {
            let axes = if glam.form == GlamForm::Matrix { 0 } else { glam.len };
            let names = Vec::from_iter(["x", "y", "z", "w"].into_iter().take(axes));
            let to = expression_text(&glam_to_array(glam, &quote!(value)));
            let from = expression_text(&glam_from_array(glam, &quote!(array)));
            let array = format!("[{}; {}]", glam.scalar.name(), glam.len);
            let subject = format!("math::{marker} => {} as {array}, {names:?}", type_text(&glam.path));
            call("numbers", &[subject, format!("|value| {to}"), format!("|array| {from}")])
        })
    }

    fn opaque(&mut self, ty: &Ty, wants: Wants) -> TokenStream {
        let name = self.types.ty(ty);
        let position = self.opaque.iter().position(|known| *known == name.to_string()).unwrap_or_else(|| {
            self.opaque.push(name.to_string());
            self.opaque.len() - 1
        });
        let marker = format_ident!("Type{position}");
        self.define(quote!(opaque::#marker), wants, |this, wants| {
            let subject = format!("opaque::{marker} => {}", type_text(&name));
            let is_borrowing = this.uses_serde && this.types.model.borrows(ty);
            let codec = if is_borrowing { quote!(rt::Borrowing<#name>) } else { this.user_codec(&name) };
            let mut parts = vec![subject, format!("by {}", type_text(&codec))];
            // A game may have written serde's traits for the contents by hand, and then its saves hold what those write.
            if let Some(container) = this.container(ty) {
                let wants = Wants::new(wants.decoding, false);
                let contents = Vec::from_iter(container.contents().into_iter().map(|ty| this.of(ty, wants)));
                let codec = match container {
                    Container::Collection { is_hashed, .. } => {
                        quote!(rt::Collection<#name, #(#contents),*, #is_hashed>)
                    }
                    Container::Map { is_hashed, .. } => quote!(rt::Dictionary<#name, #(#contents),*, #is_hashed>),
                    Container::Pointer(_) => quote!(rt::Pointer<#name, #(#contents),*>),
                };
                parts.push(format!("or {}", type_text(&codec)));
                parts.push(format!("contents {}", type_text(&tuple(contents))));
            }
            if let Some(code) = wants.handles.then(|| opaque_handles(this, ty)).flatten() {
                parts.push(format!("|value, map| {}", expression_text(&code)));
            }
            call("opaque", &parts)
        })
    }

    pub fn finish(self) -> TokenStream {
        let markers = |module: TokenStream, about: &str, names: Vec<_>| {
            (!names.is_empty()).then(|| quote!(#[doc = #about] mod #module { #(pub(super) struct #names;)* }))
        };
        let about = " The descriptions of types whose fields the schema knows, and that are defined elsewhere.";
        let foreign = markers(quote!(foreign), about, self.foreign.iter().map(Name::camel).collect());
        let glam = markers(quote!(math), " The descriptions of glam's types.", self.glam.into_values().collect());
        let opaque = (0..self.opaque.len()).map(|position| format_ident!("Type{position}")).collect();
        let opaque = markers(quote!(opaque), " The descriptions of types that the schema cannot see into.", opaque);
        let calls = Vec::from_iter(self.definitions.into_values().map(|(_, text)| text));
        let calls = (!calls.is_empty()).then(|| verbatim(&calls.join("\n")));
        let defaults = self.defaults.into_iter().map(|(_, function)| function);
        quote!(#foreign #opaque #glam #calls #(#defaults)*)
    }
}

/// `data::Health`, or `foreign::Health => data::Health` for a type with a marker.
fn subject(path: &TokenStream, header: &Header) -> String {
    let path = type_text(path);
    let ty = type_text(&type_of(header));
    if path == ty { ty } else { format!("{path} => {ty}") }
}

/// A field's or a variant's name in Rust, then its name in the schema if that differs, and its former names.
fn names(in_rust: &Ident, header: &Header, wants: Wants) -> String {
    let mut text = in_rust.to_string();
    if text != header.name.as_str() {
        text += &format!(" as {:?}", header.name.as_str());
    }
    if wants.decoding && !header.was.is_empty() {
        text += &format!(" was {:?}", header.was);
    }
    text
}

/// The schema's order of fields or variants, which an inspector keeps, unless it is that of their names.
fn declared_order<'h>(headers: impl Iterator<Item = &'h Header>) -> String {
    let names = Vec::from_iter(headers.map(|header| &header.name));
    if names.is_sorted() {
        return String::new();
    }
    format!(" declared {:?}", Vec::from_iter(names.into_iter().map(Name::as_str)))
}

fn call(name: &str, arguments: &[String]) -> String {
    let line = format!("rt::{name}!({});", arguments.join(", "));
    if line.len() <= LINE_WIDTH { line } else { format!("rt::{name}!(\n    {},\n);", arguments.join(",\n    ")) }
}
