//! A system's constants, and its function `run`, which chooses its rows and gives each kernel its turn.

use proc_macro2::TokenStream;

use super::super::tokens::{number, own_doc};
use super::SystemEmitter;
use super::context::Filling;
use super::kernel::KernelEmitter;
use super::locals::constant;
use crate::model::{ComponentId, Idx};
use crate::plan::systems::Selection;
use crate::template::quote;

impl SystemEmitter<'_> {
    pub fn constants(&self) -> TokenStream {
        let mut constants = TokenStream::new();
        for (position, side) in self.runner.sides.iter().enumerate() {
            let name = constant(position, "TABLES");
            let tables = self.emitter.table_set(&side.query.tables);
            constants.extend(quote!(const #name: &rt::TableSet = #tables;));
            if self.runner.takes_requests {
                let name = constant(position, "PARTITIONS");
                let kinds = side.partitions.iter().map(|&id| self.emitter.partition_kind(id));
                constants.extend(quote!(const #name: &[Partition] = &[#(#kinds),*];));
            }
        }
        constants
    }

    pub fn functions(&self) -> TokenStream {
        let runner = self.runner;
        let kernels = Vec::from_iter(runner.kernels.ids().map(|id| KernelEmitter::new(self, id)));
        let (about, body) = match &kernels[..] {
            [] => (
                String::new(),
                [self.open_and_divide_views(&runner.shared), self.context(&Filling::default()), self.call()]
                    .into_iter()
                    .collect(),
            ),
            [only] => (only.about(), only.walk(&quote!(TABLES))),
            _ => (
                "Gives each loop its tables in turn, so that the entities are in table order.".into(),
                self.turns(&kernels),
            ),
        };
        let about = own_doc(&about);
        let interval = (self.system.every > 1).then(|| quote!(let time = &state.with_interval(time);));
        let [opening, closing] = self.log_statements();
        let targets = runner.targets.as_ref().map(|list| self.list_targets(list));
        let (topologies, select) = (self.topologies(), self.select());
        let parameters = self.parameters(&runner.loans);
        let observed = self.system.stage.is_none().then(|| quote!(observed: rt::Observed,));
        let allocator = self.system.spawns.then(|| quote!(allocator: &mut rt::Allocator));
        // The stage holds the loop for short tables, and calls out for long ones. Any other loop is a function of its
        // own, which a profiler can name.
        let inline = match runner.kernels.values().all(|kernel| kernel.dispatch.at_each_level) {
            _ if kernels.is_empty() || self.system.stage.is_none() => quote!(),
            true => quote!(#[inline]),
            false => quote!(#[inline(never)]),
        };
        let has_levels = runner.is_vectorized() || runner.kernels.values().any(|kernel| kernel.dispatch.at_each_level);
        let levels = has_levels.then(|| quote!(rt::vector_levels!(Kernel);));
        let rows: TokenStream = kernels.iter().filter_map(KernelEmitter::rows_function).collect();
        let observes = self.system.stage.is_none().then(|| self.observes());
        let tests = self.test_functions();
        quote! {
            #levels
            #about
            #inline
            pub(in super::super) fn run(
                structure: &rt::Structure,
                rt::Running { time, seed, state, .. }: rt::Running<'_, Schema>,
                #observed
                #(#parameters,)*
                #allocator
            ) {
                #interval
                #opening
                #topologies
                #targets
                #select
                #body
                #closing
            }
            #rows
            #observes
            #tests
        }
    }

    fn turns(&self, kernels: &[KernelEmitter]) -> TokenStream {
        let turns = self.runner.turns.iter().map(|(id, tables)| {
            let (kernel, tables) = (number(id.index()), self.emitter.table_set(tables));
            quote!((#kernel, const { #tables }))
        });
        let arms = kernels.iter().enumerate().map(|(position, kernel)| {
            let case = number(position);
            let case = if position + 1 == kernels.len() { quote!(_) } else { quote!(#case) };
            let (about, walk) = (kernel.about(), kernel.walk(&quote!(tables)));
            quote!(#case => { comment!(#about); #walk })
        });
        quote!(for (kernel, tables) in [#(#turns),*] { match kernel { #(#arms)* } })
    }

    /// The statements that choose rows by their optional components, or thin out those that have changed.
    fn select(&self) -> TokenStream {
        let add = |&id: &ComponentId| {
            let ty = self.emitter.component_type(id);
            let selected = self.emitter.table_set(&self.runner.selected_tables());
            let tables = if self.runner.kernels.len() > 1 { quote!(const { #selected }) } else { quote!(TABLES) };
            quote!(state.selection.add_with::<Schema, #ty>(structure, #tables))
        };
        match &self.runner.selection {
            Selection::Changed if self.runner.tests_ahead => {
                let passes = self.passes(0, &self.runner.sides[0].tests, &quote!(at));
                quote!(state.selection.thin(structure, TABLES, |at| #passes);)
            }
            Selection::All | Selection::Changed => quote!(),
            _ if self.runner.selected_tables().is_empty() => quote!(),
            Selection::RarestOf(components) if components.len() > 1 => {
                let types = components.iter().map(|&id| self.emitter.component_type(id));
                let cases = (0..components.len() - 1).map(number).map(|case| quote!(#case)).chain([quote!(_)]);
                let adds = components.iter().map(add);
                quote!(match rt::Selection::rarest([#(structure.count_with::<Schema, #types>()),*]) { #(#cases => #adds,)* })
            }
            Selection::RarestOf(components) | Selection::AnyOf(components) => {
                components.iter().map(add).map(|add| quote!(#add;)).collect()
            }
        }
    }

    fn observes(&self) -> TokenStream {
        let passes = self.passes(0, &self.runner.sides[0].tests, &quote!(at)).into_iter();
        quote! {
            #[inline]
            pub(in super::super) fn observes(structure: &rt::Structure, at: rt::Location) -> bool {
                TABLES.contains(at.table) #(&& #passes)*
            }
        }
    }
}
