//! What a schema asks for that its plan cannot give.

use super::{Plan, Route, Split};
use crate::diagnostic::Diagnostics;
use crate::model::{Access, Body, Cardinality, PairOrder, SystemId, SystemKind, Term};
use crate::parse::Schema;
use crate::parse::keys::{section, system};

impl Plan<'_> {
    pub fn warn(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        for (id, it) in self.model.systems.iter() {
            let name = it.header.name.as_str();
            let place = |key| schema.listed_as(section::SYSTEMS, name).and_then(|node| node.table().enabled(key));
            if it.parallel
                && !self.loops[id].threaded
                && let Some(span) = place(system::PARALLEL)
            {
                diagnostics.warning(span, format!("the rows of `{name}` stay on one thread")).help(
                    "threads cannot write an optional component, a payload, a component that the system's targets or \
                     queries also name, or a chunk of watched data that is not plain",
                );
            }
            if it.vectorize == Some(true)
                && !self.loops[id].is_vectorized()
                && let Some((reason, span)) = self.why_pairs_run_in_turn(id).zip(place(system::VECTORIZE))
            {
                diagnostics.warning(span, format!("the loop of `{name}` cannot be vectorised: {reason}")).help(
                    "`vectorize = true` does not override what a loop over pairs needs; change that, or remove the key",
                );
            }
        }
    }

    /// What keeps a pair system from fetching a block of targets ahead of its arithmetic.
    fn why_pairs_run_in_turn(&self, id: SystemId) -> Option<String> {
        let (model, system, its_loop) = (self.model, &self.model.systems[id], &self.loops[id]);
        let SystemKind::Pair { relation: own, source, target, order } = &system.kind else { return None };
        let (relation, name) = (&model.relations[*own], |term: &Term| &model.components[term.component].header.name);
        let is_numbers =
            |body: &Body| model.is_plain(body) && Split::of(model, body).is_none_or(|shape| shape.is_numbers());
        let in_target = |test: &dyn Fn(&Term) -> bool| target.terms.iter().find(|term| test(term)).map(name);
        Some(if relation.cardinality == Cardinality::ManyToMany {
            format!("`{}` is many-to-many", relation.header.name)
        } else if *order != PairOrder::Sources {
            "it has an `order`".to_owned()
        } else if !system.queries.is_empty() {
            "it has `queries`".to_owned()
        } else if system.relations.contains(&(*own, Access::Write)) {
            format!("it writes the payload of `{}`", relation.header.name)
        } else if !is_numbers(&relation.data.body) {
            format!("the payload of `{}` is more than a few numbers", relation.header.name)
        } else if let Some(name) = in_target(&|term| term.access == Access::Write) {
            format!("it writes `{name}` of its targets")
        } else if let Some(name) = in_target(&|term| term.maybe) {
            format!("its targets may lack `{name}`")
        } else if let Some(name) = in_target(&|term| !is_numbers(&model.components[term.component].data.body)) {
            format!("`{name}` of its targets is more than a few numbers")
        } else {
            let term = source.terms.iter().find(|term| its_loop.route_of(term.component) != Some(Route::Sliced))?;
            if its_loop.shared.contains(&term.component) {
                format!("it writes `{}` of its sources and reads it of its targets", name(term))
            } else {
                format!("not every source has a column of `{}`", name(term))
            }
        })
    }
}
