//! `systems.rs`: for each system, the types that its function takes and the code that calls it.
//!
//! A system over rows gets two functions. `run` walks the runs of its tables and cuts out their columns. `rows` loops
//! over one run, and takes each column as a parameter of its own, which is what lets the compiler vectorise it.

mod chunk;
mod context;
mod descent;
mod folds;
mod follows;
mod loans;
mod packs;
mod pairs;
mod row;
mod rows;
mod runs;
mod search;
mod terms;
mod visit;

use std::cell::RefCell;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::names::Namer;
use super::tokens::docs;
use crate::model::{Header, Model, Name, System, SystemId, SystemKind};
use crate::plan::{Loop, Runner};
use folds::Share;
use follows::Followed;
use loans::Loans;
use terms::Bound;

/// The names that the emitted functions use for themselves, which no name from the schema may shadow.
#[rustfmt::skip]
const LOCALS: &[&str] = &[
    "again", "ahead", "hits", "is_mirrored", "lanes", "pack", "packs", "pending", "result", "results",  "slots", "source", "point", "targets", "within", "target_ahead", "allocator", "any_requested", "at", "boxed", "target_boxed", "changed_pairs", "cx", "dummy", "e", "end", "i", "indices", "is_same", "j", "key", "len",
    "linked", "matches", "next", "observed", "observes", "offset", "pairs", "payload", "queue", "request", "requested",
    "requests", "rows", "run", "scratch", "seed", "start", "state", "structure", "system", "target", "target_index",
    "target_indices", "target_matches", "target_request", "target_rows", "target_table", "target_tables", "time", "wanted", "write_back",
];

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
    plan: &'a Loop<'a>,
    runner: &'a Runner,
    namer: RefCell<Namer>,
    loans: Loans,
    /// By side.
    terms: Vec<Vec<Bound<'a>>>,
    shares: Vec<Share>,
    followed: Vec<Followed>,
}

impl<'a> SystemEmitter<'a> {
    fn new(emitter: &'a Emitter<'a>, id: SystemId) -> Self {
        let (model, plan, runner) = (emitter.model, &emitter.plan.loops[id], &emitter.plan.runners[id]);
        let (system, mut namer) = (&model.systems[id], Namer::new(LOCALS));
        let terms = runner.bindings.iter().enumerate().map(|(side, bindings)| {
            bindings.iter().map(|binding| Bound::new(emitter, system, side, binding, &mut namer)).collect()
        });
        let terms = terms.collect();
        let loans = Loans::new(emitter, system, runner, &mut namer);
        let shares = system.folds.iter().filter_map(|&fold| Share::new(emitter, system, fold, &mut namer)).collect();
        let followed = system.follows.iter().map(|&it| Followed::new(emitter, system, plan, it, &mut namer)).collect();
        Self { emitter, model, id, system, plan, runner, namer: RefCell::new(namer), loans, terms, shares, followed }
    }

    fn fresh(&self, wanted: &str) -> Ident {
        self.namer.borrow_mut().fresh(wanted)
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
        let folds = (!self.shares.is_empty() && !self.model.world.is_module).then(|| {
            quote!(
                use rt::Fold as _;
            )
        });
        quote!(#docs pub mod #name { use super::super::prelude::*; #folds #code })
    }

    fn functions(&self) -> TokenStream {
        let (body, rows) = match &self.system.kind {
            SystemKind::Once | SystemKind::Exclusive => (self.once(), quote!()),
            SystemKind::Observer(..) => (self.observation(), quote!()),
            SystemKind::Each(_) | SystemKind::Chunk(_) | SystemKind::Pair { .. } => {
                self.plan.order.map_or_else(|| self.over_runs(), |order| (self.descent(order), quote!()))
            }
        };
        let (Loans { opening, closing, .. }, parameters) = (&self.loans, self.parameters(&self.runner.loans));
        let observed = self.system.stage.is_none().then(|| quote!(observed: rt::Observed,));
        let allocator = self.system.spawns.then(|| quote!(allocator: &mut rt::Allocator));
        // Its stage then holds the loop for short tables, and calls out only for long ones.
        let inline = self.plan.has_vector_rows(self.system).then(|| quote!(#[inline]));
        quote! {
            #inline
            pub(in super::super) fn run(system: rt::Running<'_, Schema>, #observed #(#parameters,)* #allocator) {
                let rt::Running { structure, time, seed, state } = system;
                #opening
                #body
                #closing
            }
            #rows
        }
    }

    fn once(&self) -> TokenStream {
        [self.share_out(), self.context(&[]), self.call()].into_iter().collect()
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
