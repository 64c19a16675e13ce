//! `deterministic = true`: nothing that depends on the frame rate may flow into the simulation.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::systems::Draft;
use crate::collections::Map;
use crate::model::{Access, EventId, Persistence, StageRun, SystemKind};
use crate::parse::{Word, keys};
use crate::source::Span;

impl<'a> Resolver<'a> {
    pub(super) fn check_determinism(&mut self, drafts: &[Draft<'a>]) {
        let Some(setting) = self.schema.world().enabled(keys::world::DETERMINISTIC) else { return };
        // A system whose stage is unknown has been reported, and could be on either side.
        let placed = drafts.iter().filter(|draft| draft.system.stage.is_some() || draft.table.has(keys::system::ON));
        let (frame, simulation): (Vec<&Draft>, Vec<&Draft>) =
            placed.partition(|draft| draft.system.stage.is_some_and(|id| self.model.stages[id].run == StageRun::Frame));
        let receivers = simulation.iter().flat_map(|draft| draft.system.receives.iter().map(|&id| (id, draft.word)));
        let receivers: Map<EventId, Word> = receivers.collect();
        let is_resumed = self.model.world.features.snapshot || self.model.world.features.save;
        let loads = |draft: &&Draft| draft.system.stage.is_some_and(|id| self.model.stages[id].run == StageRun::Load);
        let loaders = Vec::from_iter(simulation.iter().copied().filter(|draft| is_resumed && loads(draft)));
        for draft in frame.iter().chain(&loaders) {
            self.check_commands(draft, setting);
        }
        for draft in frame {
            self.check_frame_system(draft, &receivers, setting);
        }
        for draft in simulation {
            let Some(used) = self.all_uses(draft).into_iter().find(|used| self.is_transient(used.symbol)) else {
                continue;
            };
            if draft.system.restored {
                self.check_mender(draft, used, &receivers);
                continue;
            }
            let message =
                format!("`{}` is part of the simulation, so it cannot use the transient `{}`", draft.word, used.word);
            let help = self.remedy_for_transient(draft, used.symbol, &receivers);
            self.error(used.word.span, message).related(setting, "the world is deterministic").help(help);
        }
    }

    /// A module that is not deterministic itself has given such a system commands.
    fn check_commands(&mut self, draft: &Draft, setting: Span) {
        if draft.system.has_commands && !matches!(draft.system.kind, SystemKind::Exclusive) {
            self.error(draft.word.span, format!("`{}` runs outside the simulation, and can give commands", draft.word))
            .related(setting, "the world is deterministic")
            .help("move or omit it under `[overrides]`, or have its module declare it there with `deterministic = true`");
        }
    }

    /// A system with `restored` may mend `transient` state, if it leaves the simulation alone as a frame system does.
    fn check_mender(&mut self, draft: &Draft<'a>, used: Use, receivers: &Map<EventId, Word>) {
        for (span, offence) in self.frame_offences(draft, receivers) {
            self.error(span, format!("`{}` uses the transient `{}`, so it cannot {offence}", draft.word, used.word))
                .related(used.word.span, "in a deterministic world, this must not reach the simulation")
                .help("do that in another load system");
        }
    }

    /// Offers only what this system and this item can take.
    fn remedy_for_transient(&self, draft: &Draft<'a>, used: Symbol, receivers: &Map<EventId, Word>) -> String {
        let for_system = if draft.table.has(keys::system::ON) {
            "an observer is in no stage: do this in a frame system, which can use `added` and `removed`"
        } else if draft.system.stage.is_some_and(|id| self.model.stages[id].run == StageRun::Load) {
            "give the system `restored = true`"
        } else if self.frame_offences(draft, receivers).is_empty() {
            "move the system to a frame stage"
        } else {
            "do this in a frame system of its own"
        };
        let can_be_derived = match used {
            Symbol::Component(id) => !self.model.components[id].is_tag,
            Symbol::Resource(id) => !self.model.resources[id].input,
            _ => false,
        };
        let for_state = if can_be_derived && matches!(used, Symbol::Resource(_)) {
            "make the state `derived` if the simulation can rebuild it, or `constant` if it never changes"
        } else if can_be_derived {
            "make the state `derived` if the simulation can rebuild it"
        } else {
            "take `transient` off it"
        };
        format!("{for_system}, or {for_state}")
    }

    fn check_frame_system(&mut self, draft: &Draft<'a>, receivers: &Map<EventId, Word>, setting: Span) {
        for (span, offence) in self.frame_offences(draft, receivers) {
            self.error(span, format!("`{}` runs every frame, so it cannot {offence}", draft.word))
                .related(setting, "the world is deterministic")
                .help("a frame system may change only `transient` state and `input` resources, and send the simulation only `input` events");
        }
    }

    /// What the system does that a frame system may not.
    fn frame_offences(&self, draft: &Draft<'a>, receivers: &Map<EventId, Word>) -> Vec<(Span, String)> {
        let mut offences = Vec::new();
        if matches!(draft.system.kind, SystemKind::Exclusive) {
            offences.extend(draft.table.word(keys::system::KIND).map(|kind| (kind.span, "be exclusive".to_owned())));
        }
        offences.extend(draft.table.words(keys::system::SPAWN).next().map(|word| (word.span, "spawn".to_owned())));
        for Use { symbol, word, .. } in self.all_uses(draft).into_iter().filter(|used| used.access == Access::Write) {
            match symbol {
                Symbol::Event(id) if self.model.events[id].input => {}
                Symbol::Event(id) => offences.extend(
                    receivers
                        .get(&id)
                        .map(|receiver| (word.span, format!("send `{word}`, which `{receiver}` receives"))),
                ),
                Symbol::Resource(id) if self.model.resources[id].input => {}
                _ if self.is_transient(symbol) => {}
                _ => offences.push((word.span, format!("write `{word}`"))),
            }
        }
        offences
    }

    pub(super) fn all_uses(&self, draft: &Draft<'a>) -> Vec<Use<'a>> {
        let through_queries = draft.system.queries.iter().flat_map(|&id| &self.query_uses[id]);
        draft.uses.iter().chain(through_queries).copied().collect()
    }

    fn is_transient(&self, symbol: Symbol) -> bool {
        self.persistence_of(symbol) == Persistence::Transient
    }

    pub(super) fn persistence_of(&self, symbol: Symbol) -> Persistence {
        match symbol {
            Symbol::Component(id) | Symbol::Tag(id) => self.model.components[id].persistence,
            Symbol::Resource(id) => self.model.resources[id].persistence,
            Symbol::Relation(id) => self.model.relations[id].persistence,
            _ => Persistence::Saved,
        }
    }
}
