//! What a schema requests and its plan cannot give.

use super::Plan;
use crate::diagnostic::Diagnostics;
use crate::parse::Schema;
use crate::parse::keys::{section, system};

impl Plan<'_> {
    pub fn warn(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        self.warn_of_simd_types(schema, diagnostics);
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

    /// A build script shows no help, so the message has the command. glam's features are for a game to choose, so a
    /// module is not warned, and nor is a game of what it cannot give a `layout`.
    fn warn_of_simd_types(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        let own = self.model.components.iter().filter(|(_, it)| it.header.origin.is_none());
        for (id, component) in own.filter(|_| !self.model.world.is_module) {
            let Some((system, ty)) = &self.layouts[id].wants_scalar_math else { continue };
            let Some(entry) = schema.declaration(&component.header) else { continue };
            let (name, system) = (&component.header.name, &self.model.systems[*system].header.name);
            let message = format!(
                "`{system}` works on the `{ty}` in `{name}` one row at a time; to let it vectorise, run \
                 `cargo add glam --features scalar-math`"
            );
            diagnostics.warning(entry.key().span, message).help(format!(
                "glam then rounds some results differently, so older recordings may not replay; to leave it as it is, \
                 give `{name}` a `layout`"
            ));
        }
    }
}
