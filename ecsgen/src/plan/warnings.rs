//! What a schema asks for that its plan cannot give.

use super::Plan;
use crate::diagnostic::Diagnostics;
use crate::parse::Schema;

impl Plan<'_> {
    pub fn warn(&self, schema: &Schema, diagnostics: &mut Diagnostics) {
        for (_, system) in self.model.systems.iter().filter(|(id, it)| it.parallel && !self.loops[*id].threaded) {
            let name = system.header.name.as_str();
            let mut tables = schema.listed("systems").map(|node| node.table());
            let table = tables.find(|table| table.word("name").is_some_and(|word| word.text == name));
            let Some(span) = table.and_then(|table| table.enabled("parallel")) else { continue };
            diagnostics.warning(span, format!("the rows of `{name}` stay on one thread")).help(
                "threads cannot write an optional component, a payload, a component that the system's targets or \
                 queries also name, or a chunk of watched data that is not plain",
            );
        }
    }
}
