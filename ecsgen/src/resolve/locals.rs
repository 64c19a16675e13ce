//! `local`: values that a system keeps to itself.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::systems::Draft;
use crate::model::{Access, Local, Persistence, StageRun, Ty};
use crate::parse::{Word, keys};

impl<'a> Resolver<'a> {
    pub(super) fn locals(&mut self, draft: &mut Draft<'a>) {
        let declared = self.declared;
        let pick = |symbol| match symbol {
            Symbol::Type(id) => Some((symbol, &declared.types[id])),
            Symbol::Enum(id) => Some((symbol, &declared.enums[id])),
            Symbol::Component(id) => Some((symbol, &declared.components[id])),
            Symbol::Resource(id) => Some((symbol, &declared.resources[id])),
            _ => None,
        };
        let in_frame = draft.system.stage.is_some_and(|id| self.model.stages[id].run == StageRun::Frame);
        for word in draft.table.words(keys::system::LOCAL) {
            let Some((symbol, item)) = self.find(word, "a type, enum, component or resource", pick) else { continue };
            let Some(ty) = self.named(word, 0) else { continue };
            let persistence = self.persistence_of(symbol);
            // Only the world's value of a `constant` resource is constant.
            let is_saved = matches!(persistence, Persistence::Saved | Persistence::Constant)
                && !(in_frame && self.model.world.deterministic);
            let local = Local { owner: draft.system.header.clone(), header: item.header.clone(), ty, is_saved };
            if let Some((fault, help)) = self.fault_in_local(draft, word, &local, persistence) {
                self.error(word.span, format!("`{word}` cannot be local to `{}`: {fault}", draft.word)).help(help);
            }
            draft.uses.extend((persistence == Persistence::Transient).then_some(Use {
                symbol,
                access: Access::Read,
                word,
            }));
            draft.system.locals.push(self.model.locals.push(local));
        }
    }

    fn fault_in_local(
        &self,
        draft: &Draft,
        word: Word,
        local: &Local,
        persistence: Persistence,
    ) -> Option<(&'static str, &'static str)> {
        let (system, model) = (&draft.system, &self.model);
        let folds = [keys::system::SUM, keys::system::MIN, keys::system::MAX].map(|key| draft.table.words(key));
        let is_listed = system.resources.iter().any(|&(id, _)| model.resources[id].header.name == local.header.name)
            || folds.into_iter().flatten().any(|folded| folded.text == word.text);
        Some(if !self.has_default(&local.ty) {
            ("it has no default to start with", "a handle has no default, but an `Option` of one has")
        } else if persistence == Persistence::Derived {
            ("it is `derived`, and no load stage could rebuild it", "give the system a type of its own under `[types]`")
        } else if is_listed {
            (
                "the system also has the world's resource of that name",
                "give the system a type of its own under `[types]`",
            )
        } else if super::names::CONTEXT_FIELDS.contains(&local.header.name.snake_text().as_str()) {
            ("its field in the context would have the name of a built-in one", "rename it")
        } else if local.is_saved && model.world.features.save && model.any_within(&local.ty, &Ty::is_reference) {
            ("it holds a reference, which no save can load", "use a type that owns its data, such as `String`")
        } else {
            return None;
        })
    }
}
