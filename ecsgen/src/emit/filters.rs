//! Row-by-row tests, and the handle type that a query's filters imply.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::model::{ArchetypeId, Filter, Query};
use crate::plan::Tests;
use crate::template::quote;

/// Joins the tests into one expression. `passes` gives the test of one filter, or with `false` its opposite.
pub fn combine(tests: &Tests, passes: impl Fn(Filter, bool) -> TokenStream) -> TokenStream {
    let mut all: Vec<_> = tests.with.iter().map(|&filter| passes(filter, true)).collect();
    all.extend(tests.without.iter().map(|&filter| passes(filter, false)));
    let any = tests.any.iter().map(|&filter| passes(filter, true));
    match tests.any.len() {
        0 => {}
        2.. if !all.is_empty() => all.push(quote!((#(#any)||*))),
        _ => all.push(quote!(#(#any)||*)),
    }
    quote!(#(#all)&&*)
}

/// The first archetype that `with` names, which every match therefore is.
pub fn named_archetype(query: &Query) -> Option<ArchetypeId> {
    query.with.iter().find_map(|filter| if let Filter::Archetype(id) = filter { Some(*id) } else { None })
}

impl Emitter<'_> {
    /// Whether the row `at` passes, given `structure`. The tests must not be empty.
    pub fn passes(&self, tests: &Tests) -> TokenStream {
        combine(tests, |filter, wanted| {
            let generic = |method: TokenStream, ty: TokenStream| quote!(structure.#method::<Schema, #ty>(at));
            let test = match filter {
                Filter::Component(id) => generic(quote!(has), self.component_type(id)),
                Filter::Source(id) => generic(quote!(is_source), self.relation_type(id)),
                Filter::Target(id) => generic(quote!(is_target), self.relation_type(id)),
                Filter::State(partition, state) => {
                    let state = self.state(partition, state);
                    quote!(structure.is_in::<Schema, _>(at, #state))
                }
                Filter::Archetype(id) => {
                    let archetype = self.archetype_type(id);
                    quote!(<#archetype as rt::ArchetypeIn<Schema>>::TABLES.contains(at.table))
                }
            };
            if wanted { test } else { quote!(!#test) }
        })
    }
}
