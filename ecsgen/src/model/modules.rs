//! The crates that a schema takes items and systems from.

use std::path::PathBuf;

use proc_macro2::TokenStream;

use super::{Header, Model, ModuleId, Name};
use crate::collections::Map;
use crate::template::quote;

/// Within a module's crate, the way to the other crates that its schema names.
const CRATES: &str = "::ecs::schema::crates::";

#[derive(Debug)]
pub struct Module {
    /// The name of its crate.
    pub name: String,
    pub directory: PathBuf,
    /// The fingerprint of its schema.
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

/// An item or a system that a module declares, by which saves follow it when its name in the world changes.
pub struct ModuleItem {
    /// Its name in this world.
    pub name: String,
    pub is_system: bool,
    pub module: String,
    /// Its name in the module, and then its former ones there.
    pub declared: Vec<String>,
    /// Its name in a world where something else has the module's name for it.
    pub qualified: String,
}

impl Model {
    /// The items by name, and then the systems.
    pub fn module_items(&self) -> Vec<ModuleItem> {
        let items = self.data_headers().map(|header| (false, header));
        let systems = self.systems.values().map(|system| (true, &system.header));
        let by_name = Map::from_iter(items.chain(systems).map(|(is_system, it)| ((is_system, &it.name), it)));
        let items = by_name.into_iter().filter_map(|((is_system, name), header)| {
            let origin = header.origin.as_ref()?;
            let module = self.modules[origin.module].name.clone();
            let declared = [origin.name.to_string()].into_iter().chain(origin.was.iter().cloned()).collect();
            Some(ModuleItem {
                name: name.to_string(),
                is_system,
                qualified: origin.name.qualified(&module),
                module,
                declared,
            })
        });
        items.collect()
    }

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
