//! What a schema asks for that its plan cannot give.

use super::Plan;
use crate::diagnostic::Diagnostics;
use crate::parse::{Schema, keys};

impl Plan<'_> {
    pub fn warn(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        for (_, system) in self.model.systems.iter().filter(|(id, it)| it.parallel && !self.loops[*id].threaded) {
            let name = system.header.name.as_str();
            let node = schema.listed_as(keys::section::SYSTEMS, name);
            let Some(span) = node.and_then(|node| node.table().enabled(keys::system::PARALLEL)) else { continue };
            diagnostics.warning(span, format!("the rows of `{name}` stay on one thread")).help(
                "threads cannot write an optional component, a payload, a component that the system's targets or \
                 queries also name, or a chunk of watched data that is not plain",
            );
        }
    }
}
