//! `systems.rs`: for each system, the types that its function takes and the code that calls it.
//!
//! The types are printed from a system's [`Runner`], and each loop from one of its kernels, by `kernel/`.

mod chunk;
mod context;
mod kernel;
mod loans;
mod locals;
mod row;
mod run;
mod targets;
mod views;

use proc_macro2::TokenStream;
use quote::format_ident;

use super::Emitter;
use super::tokens::docs;
use crate::model::{Header, Model, Name, System, SystemId, SystemKind};
use crate::plan::systems::Runner;
use crate::template::quote;
use locals::Locals;

impl Emitter<'_> {
    pub fn systems(&self) -> TokenStream {
        let systems =
            self.model.systems.iter().filter(|(_, it)| !(self.model.world.is_module && it.header.origin.is_some()));
        systems.map(|(id, _)| SystemEmitter::new(self, id).module()).collect()
    }
}

struct SystemEmitter<'a> {
    emitter: &'a Emitter<'a>,
    model: &'a Model,
    id: SystemId,
    system: &'a System,
    runner: &'a Runner<'a>,
    locals: Locals,
}

impl<'a> SystemEmitter<'a> {
    fn new(emitter: &'a Emitter<'a>, id: SystemId) -> Self {
        let model = emitter.model;
        Self {
            emitter,
            model,
            id,
            system: &model.systems[id],
            runner: &emitter.plan.runners[id],
            locals: Locals::default(),
        }
    }

    fn module(&self) -> TokenStream {
        let code = match (&self.system.kind, self.emitter.home_of(&self.system.header)) {
            (SystemKind::Exclusive, _) if self.model.world.is_module => self.entry_point(),
            _ if self.model.world.is_module => {
                [self.row_types(), self.context_type(), self.entry_point()].into_iter().collect()
            }
            (SystemKind::Exclusive, _) => {
                let call = self.call();
                quote!(pub(in super::super) fn run(world: &mut rt::World<Schema>) { #call })
            }
            (_, Some(home)) => {
                let (name, constants, functions) =
                    (self.system.header.declared_name().snake(), self.constants(), self.functions());
                quote! {
                    use #home::systems::#name::{Context as AnyContext, *};
                    type Context<'a> = AnyContext<'a, Schema>;
                    #constants
                    #functions
                }
            }
            (_, None) => {
                [self.constants(), self.row_types(), self.context_type(), self.functions()].into_iter().collect()
            }
        };
        let (name, docs) = (self.system.header.name.snake(), docs(&self.system.header, "The {} system."));
        let has_folds = !self.system.folds.is_empty() && !self.model.world.is_module;
        let folds = has_folds.then(|| {
            quote!(
                use rt::Fold as _;
            )
        });
        quote!(#docs pub mod #name { use super::super::prelude::*; #folds #code })
    }

    /// The name of an item in the system's `Row` and `Context`, which are in the crate that declares the system.
    fn name_of<'h>(&'h self, item: &'h Header) -> &'h Name {
        self.model.name_in(self.system.header.module(), item)
    }

    /// The value of the field that a module's types have for their parameter, with its comma.
    fn marker(&self) -> Option<TokenStream> {
        self.system.header.origin.as_ref().map(|_| quote!(world_: rt::PhantomData,))
    }

    /// What a game calls of a module's system. Its function can so stay private, and is checked in its own crate.
    fn entry_point(&self) -> TokenStream {
        let parameters = match (&self.system.kind, self.system.kind.row_type().map(|row| format_ident!("{row}"))) {
            (SystemKind::Exclusive, _) => quote!(world: &mut rt::World<Schema>),
            (_, None) => quote!(cx: &mut Context<'_, Schema>),
            (_, Some(row)) => quote!(e: #row<'_, Schema>, cx: &mut Context<'_, Schema>),
        };
        let call = self.call();
        quote!(#[doc(hidden)] #[inline(always)] pub fn call<Schema: Host>(#parameters) { #call })
    }

    /// The call of the user's function. The compiler shows this line if the function is missing or mistyped.
    fn call(&self) -> TokenStream {
        let (name, world) = (self.system.header.name.snake(), self.model.world.name.camel());
        let (cx, generics, w) =
            if self.model.world.is_module { (quote!(cx), "<W: Host>", "<W>") } else { (quote!(&mut cx), "", "") };
        let (arguments, parameters) = match (&self.system.kind, self.system.kind.row_type()) {
            (SystemKind::Exclusive, _) => (quote!(world), format!("world: &mut {world}{w}")),
            (_, None) => (cx, format!("cx: &mut {name}::Context{w}")),
            (_, Some(row)) => (quote!(e, #cx), format!("e: {name}::{row}{w}, cx: &mut {name}::Context{w}")),
        };
        let function = &self.system.function;
        if self.system.header.origin.is_some() {
            return quote!(#function::<Schema>(#arguments););
        }
        let own_name = function.clone().into_iter().last().map(|word| word.to_string()).unwrap_or_default();
        let hint = format!("Write `pub fn {own_name}{generics}({parameters})`, or run `ecsgen stubs`.");
        quote!(#function(#arguments); trailing_comment!(#hint);)
    }
}
