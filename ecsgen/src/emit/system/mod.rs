//! `systems.rs`: for each system, the types that its function takes and the code that calls it.
//!
//! A system over rows gets two functions. `run` walks the runs of its tables and cuts out their columns. `rows` loops
//! over one run, and takes each column as a parameter of its own, which is what lets the compiler vectorise it.

mod chunk;
mod context;
mod grants;
mod pairs;
mod row;
mod runs;
mod terms;
mod unmask;
mod visit;

use std::cell::RefCell;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::names::Namer;
use super::tokens::{docs, free_words, imports_at};
use crate::model::{Model, PairOrder, System, SystemId, SystemKind};
use crate::plan::Loop;
use grants::Grants;
use terms::Binding;

/// The names that the emitted functions use for themselves, which no name from the schema may shadow.
#[rustfmt::skip]
const LOCALS: &[&str] = &[
    "allocator", "any_asked", "asks", "at", "changed_pairs", "cursors", "cx", "e", "end", "i", "indices", "j", "key",
    "len", "linked", "matches", "next", "observed", "observes", "offset", "pacer", "pair_order", "pairs", "payload",
    "queue", "requests", "rng", "row", "rows", "run", "scratch", "selection", "spare", "start", "structure", "target",
    "target_index", "target_indices", "target_matches", "target_rows", "target_table", "target_visit", "time", "turn",
    "unmask", "visit",
];

impl Emitter<'_> {
    pub fn systems(&self) -> TokenStream {
        self.model.systems.ids().map(|id| SystemEmitter::new(self, id).module()).collect()
    }

    /// What a stage lends to the system's `run`, out of `parts`.
    pub fn loans(&self, id: SystemId) -> Vec<TokenStream> {
        SystemEmitter::new(self, id).grants.loans.into_iter().map(|loan| loan.argument).collect()
    }
}

/// A value that a generated function takes, and that its caller has under the same name.
#[derive(Clone)]
struct Parameter {
    name: Ident,
    ty: TokenStream,
}

impl Parameter {
    fn mutability(&self) -> Option<TokenStream> {
        self.ty.clone().into_iter().nth(1).filter(|word| word.to_string() == "mut").map(TokenStream::from)
    }

    /// Shadows a column with a part of itself.
    fn cut(&self, range: &TokenStream) -> TokenStream {
        let (name, mutable) = (&self.name, self.mutability());
        quote!(let #name = &#mutable #name #range;)
    }

    /// Passes it on without giving it up.
    fn reborrow(&self) -> TokenStream {
        let name = &self.name;
        if self.mutability().is_some() { quote!(&mut *#name) } else { quote!(#name) }
    }
}

struct SystemEmitter<'a> {
    emitter: &'a Emitter<'a>,
    model: &'a Model,
    id: SystemId,
    system: &'a System,
    plan: &'a Loop<'a>,
    namer: RefCell<Namer>,
    grants: Grants,
    /// By side.
    bindings: Vec<Vec<Binding<'a>>>,
}

impl<'a> SystemEmitter<'a> {
    fn new(emitter: &'a Emitter<'a>, id: SystemId) -> Self {
        let (model, plan) = (emitter.model, &emitter.plan.loops[id]);
        let mut namer = Namer::new(LOCALS);
        let bindings = (0..plan.sides.len()).map(|side| Binding::of_side(emitter, id, side, &mut namer)).collect();
        let grants = Grants::new(emitter, id, &mut namer);
        Self { emitter, model, id, system: &model.systems[id], plan, namer: RefCell::new(namer), grants, bindings }
    }

    fn fresh(&self, wanted: &str) -> Ident {
        self.namer.borrow_mut().fresh(wanted)
    }

    fn module(&self) -> TokenStream {
        let code = match &self.system.kind {
            SystemKind::Exclusive => self.exclusive(),
            _ => [self.constants(), self.row_types(), self.context_type(), self.functions()].into_iter().collect(),
        };
        let (name, docs) = (self.system.header.name.snake(), docs(&self.system.header, "The {} system."));
        let imports = imports_at(&quote!(super::super), "", &code);
        quote!(#docs pub mod #name { #imports #code })
    }

    fn exclusive(&self) -> TokenStream {
        let (call, kind) = (self.call(), self.emitter.system_kind(self.id));
        quote! {
            pub(in super::super) fn run(world: &mut rt::World<Schema>) {
                let _span = rt::system_span(#kind);
                #call
            }
        }
    }

    fn functions(&self) -> TokenStream {
        let (body, helpers) = match &self.system.kind {
            SystemKind::Once | SystemKind::Exclusive => (self.once(), quote!()),
            SystemKind::Observer(..) => (self.observation(), quote!()),
            SystemKind::Pair { order: PairOrder::TargetsFirst, .. } => (self.pairs_targets_first(), quote!()),
            SystemKind::Each(_) | SystemKind::Chunk(_) | SystemKind::Pair { .. } => self.over_runs(),
        };
        let Grants { loans, opening, closing, .. } = &self.grants;
        let body = quote!(#opening #body #closing);
        let words = free_words(&body);
        let shares = [
            "structure",
            "time",
            "rng",
            "queue",
            "requests",
            "cursors",
            "selection",
            "changed_pairs",
            "scratch",
            "pair_order",
            "pacer",
        ];
        let shares =
            shares.into_iter().filter(|share| words.contains(*share)).map(|share| quote::format_ident!("{share}"));
        let parameters = loans.iter().map(|loan| &loan.parameter).map(|Parameter { name, ty }| quote!(#name: #ty));
        let observed = self.system.stage.is_none().then(|| quote!(observed: rt::Observed<'_, Schema>,));
        let kind = self.emitter.system_kind(self.id);
        quote! {
            pub(in super::super) fn run(turn: rt::Turn<'_, Schema>, #observed #(#parameters),*) {
                let _span = rt::system_span(#kind);
                let rt::Turn { #(#shares,)* .. } = turn;
                #body
            }
            #helpers
        }
    }

    fn once(&self) -> TokenStream {
        let (shares, context, call) = (self.share_out(), self.context(&[]), self.call());
        quote!(#shares #context #call)
    }

    /// The call of the user's function. The compiler shows this line if the function is missing or mistyped.
    fn call(&self) -> TokenStream {
        let name = self.system.header.name.snake();
        let (arguments, parameters) = match (&self.system.kind, self.system.kind.row_type()) {
            (SystemKind::Exclusive, _) => (quote!(world), format!("world: &mut {}", self.model.world.name.camel())),
            (_, None) => (quote!(&mut cx), format!("cx: &mut {name}::Context")),
            (_, Some(row)) => (quote!(e, &mut cx), format!("e: {name}::{row}, cx: &mut {name}::Context")),
        };
        let function = &self.system.function;
        let own_name = function.clone().into_iter().last().map(|word| word.to_string()).unwrap_or_default();
        let hint = format!("Write `pub fn {own_name}({parameters})`, or run `ecsgen stubs`.");
        quote!(#function(#arguments); trailing_comment!(#hint);)
    }
}
