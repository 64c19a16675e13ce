//! The keys that keep something outside the world in step with it: `copy` and `restored`.

use proc_macro2::TokenStream;

use super::Resolver;
use super::declarations::Symbol;
use super::names::Item;
use super::systems::Draft;
use super::types::is_unknown;
use crate::model::{Body, Persistence, StageRun};
use crate::parse::keys;

impl Resolver<'_> {
    pub(super) fn copy_function(&mut self, item: &Item, body: &Body) -> Option<TokenStream> {
        let word = item.table.word(keys::COPY)?;
        if self.model.is_plain(body) && !body.types().any(|ty| self.model.any_within(ty, &is_unknown)) {
            self.error(word.span, format!("`{}` is plain data, which is copied bit for bit", item.word))
                .help("`copy` is for a type of yours that is not `Clone`");
        }
        self.imported_path(word, Self::import_for_value)
    }

    pub(super) fn copy_of_resource(
        &mut self,
        item: &Item,
        body: &Body,
        persistence: Persistence,
    ) -> Option<TokenStream> {
        let word = item.table.word(keys::COPY)?;
        let help = match persistence {
            Persistence::Saved if self.model.world.features.snapshot || self.is_in_module(word.span) => {
                return self.copy_function(item, body);
            }
            Persistence::Saved => "only a snapshot would: add \"snapshot\" to `features` under `[world]`",
            Persistence::Transient | Persistence::Derived => "snapshots leave out what is `transient` or `derived`",
            Persistence::Constant => "snapshots leave out what is `constant`",
        };
        self.error(word.span, format!("nothing copies the resource `{}`", item.word)).help(help);
        None
    }

    pub(super) fn check_restored(&mut self, draft: &Draft) {
        let Some(span) = draft.table.enabled(keys::system::RESTORED) else { return };
        let (system, features) = (&draft.system, self.model.world.features);
        if system
            .stage
            .map_or(draft.table.has(keys::system::ON), |stage| self.model.stages[stage].run != StageRun::Load)
        {
            self.error(span, "only a load system can have `restored`").help("put it in a stage with `run = \"load\"`");
        } else if !(features.snapshot || features.save || self.is_in_module(span)) {
            self.error(span, "this world is never restored or loaded")
                .help("add \"snapshot\" or \"save\" to `features` under `[world]`");
        }
        let in_context = draft.uses.iter().filter_map(|used| match used.symbol {
            Symbol::Resource(id) => Some(&self.model.resources[id].header),
            Symbol::Event(id) => Some(&self.model.events[id].header),
            Symbol::Relation(id) => Some(&self.model.relations[id].header),
            _ => None,
        });
        let mut in_context = in_context.chain(system.queries.iter().map(|&id| &self.model.queries[id].header));
        if let Some(name) = in_context.find(|it| it.name.snake_text() == "restored").map(|it| it.name.to_string()) {
            self.error(span, format!("`restored` and `{name}` would both be `cx.restored`"))
                .help(format!("rename `{name}`"));
        }
    }
}
