//! `mod.rs`: the modules, and the names that a game imports.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::print::print;
use super::tokens::own_doc;
use super::{Emitter, Module};
use crate::collections::Set;
use crate::template::quote;

/// The modules that a generated module has or may come to have. A system of the same name is only under `systems`.
pub const MODULE_NAMES: &[&str] =
    &["data", "persist", "queries", "schedule", "schema", "storage", "systems", "tables", "wiring"];

/// A schema decides which parts of the output are used, and the names and sizes of what is in it.
const RUSTC_LINTS: &str = "
    dead_code non_shorthand_field_patterns private_bounds private_interfaces unreachable_patterns unused_imports
    unused_mut unused_parens unused_variables
";
const CLIPPY_LINTS: &str = "
    approx_constant derivable_impls doc_markdown enum_variant_names explicit_auto_deref
    inline_always large_enum_variant let_and_return large_stack_arrays many_single_char_names
    match_same_arms module_inception needless_pass_by_value semicolon_if_nothing_returned
    similar_names single_match struct_excessive_bools struct_field_names too_many_arguments too_many_lines
    trivially_copy_pass_by_ref type_complexity unreadable_literal upper_case_acronyms
";

/// What every file but `data.rs` imports.
const PRELUDE: &str = "
        mod prelude {
            pub use ::ecsgen_runtime::internal::prelude::*;

            pub use super::schema::{Archetype, Component, Partition, Relation, Resources, Schema, Stage, System, Value};
            pub use super::storage::{Payloads, Store, Stores};
            pub(super) use super::{data, queries, schedule, schema, storage, systems, tables};
        }
";

/// What every file but `data.rs` imports in a module's crate.
const MODULE_PRELUDE: &str = "
        mod prelude {
            pub use ::ecsgen_runtime::internal::prelude::*;

            pub use super::schema::Host;
            pub(super) use super::{data, queries, schema, systems};
        }
";

/// Whether a system's module is also at the top of the generated module.
pub fn is_exported(system: &Ident) -> bool {
    system != "generated" && !MODULE_NAMES.iter().any(|module| system == module)
}

impl Emitter<'_> {
    pub fn root(&self, modules: &[Module]) -> String {
        let lints = RUSTC_LINTS.split_whitespace().map(str::to_owned);
        let lints: Vec<_> =
            lints.chain(CLIPPY_LINTS.split_whitespace().map(|lint| format!("clippy::{lint}"))).collect();
        let features = self.runtime_features().join(", ");
        let needs = if features.is_empty() { features } else { format!(", needs [{features}]") };
        let mut text = format!("::ecsgen_runtime::generated_by! {{\n    {:?}{needs};\n\n", env!("CARGO_PKG_VERSION"));
        text += &self.compiler_checks();
        text += "    #[allow(\n";
        for line in lints.chunks(3) {
            text += &format!("        {},\n", line.join(", "));
        }
        text += "    )]\n    #[path = \".\"]\n    mod generated {\n";
        for Module { name, public, .. } in modules {
            text += &match *name {
                super::reflect::MODULE => format!("        ::ecsgen_runtime::if_inspected!(mod {name};);\n"),
                _ => format!("        {}mod {name};\n", if *public { "pub " } else { "" }),
            };
        }
        text += if self.model.world.is_module { MODULE_PRELUDE } else { PRELUDE };
        text += "    }\n\n";
        for line in print(self.exports()).lines() {
            text += format!("    {line}").trim_end();
            text.push('\n');
        }
        text + "}\n"
    }

    /// The runtime's Cargo features that the output does not compile without.
    fn runtime_features(&self) -> Vec<&'static str> {
        let model = self.model;
        let features = model.world.features;
        let is_game = !model.world.is_module;
        let has_indexes = model.queries.values().any(|query| !query.indexes.is_empty());
        let has_searches = model.systems.ids().any(|id| self.plan.runners[id].targets.is_some());
        let needs = [
            ("parallel", is_game && features.parallel),
            ("snapshot", is_game && features.snapshot),
            ("save", is_game && features.save),
            (
                "serde",
                is_game
                    && !features.prefabs
                    && (features.save && self.saves_user_types() || model.replicates_user_types()),
            ),
            ("prefabs", is_game && features.prefabs),
            ("toml", is_game && features.prefabs),
            ("feed", is_game && features.feed),
            ("replicate", is_game && features.replicate),
            ("spatial", has_indexes || is_game && has_searches),
            ("timers", !self.plan.tracking.timers.is_empty()),
        ];
        needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature)).collect()
    }

    /// A built-in name that the schema also uses is left under `schema`, so that no later built-in can break a game.
    fn exports(&self) -> TokenStream {
        let model = self.model;
        let data: Set<_> = model.data_headers().map(|header| header.name.camel()).collect();
        let queries: Set<_> = model.queries.values().map(|query| query.header.name.camel()).collect();
        let world = model.world.name.camel();
        let free = |names: &str| -> Set<Ident> {
            let names = names.split(' ').map(|name| format_ident!("{name}"));
            names.filter(|name| !data.contains(name) && !queries.contains(name) && *name != world).collect()
        };
        let systems =
            model.systems.values().filter(|system| !matches!(system.kind, crate::model::SystemKind::Exclusive));
        let systems = systems.filter(|system| system.header.origin.is_none()).map(|system| system.header.name.snake());
        let systems: Set<_> = systems.filter(is_exported).collect();
        let states = self.partitions_with_data().map(|(_, partition)| partition.header.name.snake());
        let states = states.filter(|module| is_exported(module) && !systems.contains(module)).collect();
        let (built_in, parameter, schema) = match model.world.is_module {
            true => ("Holder Host", quote!(<Schema>), quote!(Schema)),
            false => (
                "Archetype Component Holder Partition Relation Resources Schema Stage System Value",
                quote!(),
                quote!(schema::Schema),
            ),
        };
        let has_snapshots = model.world.features.snapshot && !model.world.is_module;
        let lists = [
            (quote!(::ecsgen_runtime), free("Entity Id Reason")),
            (quote!(self::generated::schema), free(built_in)),
            (quote!(self::generated::schema), if has_snapshots { free("Snapshot") } else { [].into() }),
            (quote!(self::generated::data), data.clone()),
            (quote!(self::generated::queries), queries.clone()),
            (quote!(self::generated::states), states),
            (quote!(self::generated::systems), systems),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(path, names)| {
            let names = names.iter();
            quote!(#[allow(unused_imports)] pub use #path::{#(#names),*};)
        });
        let docs = match &model.world.doc {
            Some(text) if !text.trim().is_empty() => super::docs::doc(text),
            _ if model.world.is_module => own_doc("A world that uses this module."),
            _ => own_doc("All the entities, resources and systems of this schema."),
        };
        let is_of_module = |id| model.is_of_module(&model.archetypes[id].header);
        let builder = self.concrete_archetypes().any(is_of_module).then(|| quote!(module::Blueprint as _));
        quote! {
            #[allow(unused_imports)]
            pub use ::ecsgen_runtime::{Blueprint as _, Kind as _, #builder};
            #[allow(unused_imports)]
            pub use self::generated::{data, queries, schema, systems};
            #(#lists)*
            #docs
            #[allow(dead_code, clippy::doc_markdown)]
            pub type #world #parameter = ::ecsgen_runtime::World<#schema>;
        }
    }
}
