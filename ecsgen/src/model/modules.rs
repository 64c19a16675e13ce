//! The crates that a schema takes items and systems from.

use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Header, Model, ModuleId, Name};
use crate::collections::Map;

/// Within a module's crate, the way to the other crates that its schema names.
const CRATES: &str = "::ecs::schema::crates::";

#[derive(Debug)]
pub struct Module {
    /// That of its crate.
    pub name: String,
    pub directory: PathBuf,
    /// That of its schema.
    pub fingerprint: u64,
    /// Its crate, as the root's crate can reach it.
    pub path: TokenStream,
    /// What its own generated code calls each item of the shared namespace that has another name here.
    pub names: Map<Name, Name>,
}

impl Module {
    /// Its generated module.
    pub fn generated(&self) -> TokenStream {
        let path = &self.path;
        quote!(#path::ecs)
    }

    /// One of the crates that its schema names.
    pub fn dependency(path: &TokenStream, name: &proc_macro2::Ident) -> TokenStream {
        quote!(#path::ecs::schema::crates::#name)
    }
}

/// A path as text, the same whichever module's crate it leads through.
pub fn path_spelling(path: &TokenStream) -> String {
    let text = path.to_string().replace(' ', "");
    text.rsplit(CRATES).next().unwrap_or_default().trim_start_matches("::").to_owned()
}

impl Model {
    /// Whether a module declares it, be that the root or another. Its code must then fit any world.
    pub fn is_of_module(&self, item: &Header) -> bool {
        self.world.is_module || item.origin.is_some()
    }

    /// As any schema can write it: `module::Name` for a module's.
    #[cfg(feature = "cli")]
    pub fn qualified_name(&self, item: &Header) -> String {
        let module = item.module().map(|id| format!("{}::", self.modules[id].name));
        format!("{}{}", module.unwrap_or_default(), item.declared_name())
    }

    /// The name of an item in the types that are generated for a module, or with `None` for the root.
    pub fn name_in<'a>(&'a self, module: Option<ModuleId>, item: &'a Header) -> &'a Name {
        module.and_then(|id| self.modules[id].names.get(&item.name)).unwrap_or(&item.name)
    }
}
