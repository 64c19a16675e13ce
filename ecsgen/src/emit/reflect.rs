//! `reflect.rs`: the loop of each system, for the runtime's `inspect` feature.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::model::{SystemId, SystemKind};
use crate::plan::systems::Selection;
use crate::template::quote;

/// The one module that is compiled only with a feature of the runtime's.
pub const MODULE: &str = "reflect";

impl Emitter<'_> {
    pub fn reflect(&self) -> TokenStream {
        let systems = self.model.systems.ids().map(|id| self.system_facts(id));
        let snapshot =
            if self.model.world.features.snapshot { quote!(schema::Snapshot) } else { quote!(rt::NoSnapshot) };
        quote! {
            #[allow(clippy::redundant_closure_for_method_calls)]
            impl rt::Inspectable for Schema {
                type Snapshot = #snapshot;
                const RESOURCES: rt::Abilities<Resources> = rt::abilities!(Resources);
                const SYSTEMS: &'static [(rt::Looping, rt::Visits<Self>)] = &[#(#systems),*];
            }
        }
    }

    fn system_facts(&self, id: SystemId) -> TokenStream {
        let (system, runner) = (&self.model.systems[id], &self.plan.runners[id]);
        let looping = match runner.why_scalar(self.model) {
            Some(why) => quote!(Scalar(#why)),
            None if runner.is_vectorized() => quote!(Vectorized),
            None => quote!(None),
        };
        let visits = match (&system.kind, runner.sides.first()) {
            (SystemKind::Exclusive, _) => quote!(World),
            (SystemKind::Observer(..), _) => quote!(Observed),
            (_, None) => quote!(Once),
            (_, Some(side)) => {
                let source = match &runner.selection {
                    Selection::All | Selection::AnyOf(_) => None,
                    Selection::Changed if system.watches.is_empty() => None,
                    Selection::Changed => Some(quote!(source: rt::RowSource::Changed)),
                    Selection::RarestOf(components) => {
                        let kinds = components.iter().map(|&id| self.component_kind(id));
                        Some(quote!(source: rt::RowSource::RarestOf(&[#(#kinds),*])))
                    }
                };
                let passes = (!side.tests.is_empty()).then(|| self.passes(&side.tests));
                let passes = passes.map(|passes| quote!(passes: Some(|structure, at| #passes)));
                let relation = system.pair_relation().map(|id| self.relation_kind(id));
                let relation = relation.map(|relation| quote!(relation: Some(#relation)));
                let fields = Vec::from_iter([source, passes, relation].into_iter().flatten());
                let tables = self.table_set(&side.query.tables);
                match fields.is_empty() {
                    true => quote!(Rows(rt::VisitedRows::of(#tables))),
                    false => quote!(Rows(rt::VisitedRows { #(#fields,)* ..rt::VisitedRows::of(#tables) })),
                }
            }
        };
        quote!((rt::Looping::#looping, rt::Visits::#visits))
    }
}
