//! What a schema requests and its plan cannot give.

use super::Plan;
use crate::diagnostic::Diagnostics;
use crate::parse::Schema;
use crate::parse::keys::{section, system};

impl Plan<'_> {
    pub fn warn(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        for (id, it) in self.model.systems.iter().filter(|(_, it)| it.header.origin.is_none()) {
            let name = it.header.name.as_str();
            let place = |key| schema.listed_as(section::SYSTEMS, &it.header).and_then(|node| node.table().enabled(key));
            if it.parallel
                && !self.runners[id].is_threaded()
                && let Some(span) = place(system::PARALLEL)
            {
                diagnostics.warning(span, format!("the rows of `{name}` stay on one thread")).help(
                    "threads cannot write a target, an optional component, a payload, a component that the system's \
                     targets or queries also name, or a chunk of watched data that is not plain",
                );
            }
            let Some(reason) = self.runners[id].why_scalar(self.model) else { continue };
            let keys = [
                (system::RARE_EFFECTS, "`rare_effects` only serves a vector loop"),
                (system::VECTORIZE, "`vectorize = true` does not override what a loop over pairs needs"),
            ];
            if let Some((span, why)) = keys.into_iter().find_map(|(key, why)| Some((place(key)?, why))) {
                diagnostics
                    .warning(span, format!("the loop of `{name}` cannot be vectorised: {reason}"))
                    .help(format!("{why}; change that, or remove the key"));
            }
        }
    }
}
