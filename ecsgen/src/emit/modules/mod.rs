//! Both sides of the seam between a module and a game.
//!
//! A module's crate has its types, and the `Row` and `Context` of each of its systems, generic over a schema that
//! implements its `Host` trait. The game has all that depends on tables: the storage, the loops and that impl.

mod host;
mod hosting;

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;

use super::Emitter;
use crate::model::{ComponentId, Header, Module, Name};
use crate::template::quote;

/// What a module's `Host` has for one query or system, which only a game can fill in.
#[derive(Clone, Copy)]
pub enum Member {
    Tables,
    WholeTables,
    Matches,
    Stores,
    Indexes,
    Spawns,
}

impl Member {
    /// No suffix ends in another, so no two members can have one name.
    fn of(self, item: &Header) -> Ident {
        let name = item.declared_name().snake_text();
        match self {
            Self::Tables => format_ident!("{}_TABLES", name.to_uppercase()),
            Self::WholeTables => format_ident!("{}_IS_WHOLE", name.to_uppercase()),
            Self::Indexes => format_ident!("{}_INDEXES", name.to_uppercase()),
            Self::Spawns => format_ident!("{}_SPAWNS", name.to_uppercase()),
            Self::Matches => format_ident!("{name}_matches"),
            Self::Stores => format_ident!("{name}_stores"),
        }
    }

    /// As the module's generic code reaches it.
    pub fn path(self, item: &Header) -> TokenStream {
        let name = self.of(item);
        quote!(<Schema as Host>::#name)
    }
}

/// The generics of a type whose rows or context a module declares for any schema. In a game they are empty.
#[derive(Default)]
pub struct Generics {
    /// After `impl`.
    pub of_impl: TokenStream,
    /// After a lifetime, where a type is declared and where it is used.
    pub declared: TokenStream,
    pub used: TokenStream,
    /// After the name of a type without a lifetime.
    pub alone: TokenStream,
    /// Ahead of a field that only generated code uses.
    pub hidden: TokenStream,
    /// The field that uses the parameter, with its comma.
    pub marker: TokenStream,
}

impl Generics {
    pub fn over_hosts() -> Self {
        let hidden = quote!(#[doc(hidden)] pub);
        Self {
            of_impl: quote!(<Schema: Host>),
            declared: quote!(, Schema: Host),
            used: quote!(, Schema),
            alone: quote!(<Schema>),
            marker: quote!(#hidden world_: rt::PhantomData<fn() -> &'a Schema>,),
            hidden,
        }
    }
}

pub fn fingerprint(value: u64) -> syn::LitInt {
    syn::LitInt::new(&format!("{value:#018x}"), Span::call_site())
}

/// The end of a `use` of a module's item.
pub fn renamed(item: &Header, spell: fn(&Name) -> Ident) -> TokenStream {
    let (there, here) = (spell(item.declared_name()), spell(&item.name));
    if there == here { quote!(#here) } else { quote!(#there as #here) }
}

impl Emitter<'_> {
    /// Committed output can be older than a module's, and might still compile against it.
    fn version_checks(&self) -> TokenStream {
        let check = |module: &Module| {
            let (home, version) = (module.generated(), fingerprint(module.fingerprint));
            let message = format!("this was generated for another version of `{}`: generate both again", module.name);
            quote!(
                const _: () = ::core::assert!(#home::schema::FINGERPRINT == #version, #message);
            )
        };
        self.model.modules.values().map(check).collect()
    }

    /// The generated module of the crate that declares an item, unless that is the root.
    pub fn home_of(&self, item: &Header) -> Option<TokenStream> {
        item.module().map(|id| self.model.modules[id].generated())
    }

    /// Brings in an item from one of its module's files, under the name that it has here.
    pub fn import(&self, item: &Header, file: &TokenStream, spell: fn(&Name) -> Ident) -> Option<TokenStream> {
        let (home, name) = (self.home_of(item)?, renamed(item, spell));
        Some(quote!(pub use #home::#file::#name;))
    }

    /// The field for a component in a type that is generated for `owner`, in the owner's crate.
    pub fn field_in(&self, owner: &Header, id: ComponentId) -> Ident {
        self.model.name_in(owner.module(), &self.model.components[id].header).snake()
    }
}
