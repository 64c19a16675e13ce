//! `side`: a client may change only what is its own, and predict only what the server will put right.

use super::Resolver;
use super::declarations::Symbol;
use super::systems::Draft;
use crate::model::{Access, Persistence, Replicated, Side, StageRun, SystemKind};
use crate::parse::Table;
use crate::parse::keys::system;

impl<'a> Resolver<'a> {
    pub(super) fn side(&mut self, draft: &mut Draft<'a>, overrides: &Table) {
        let table = if overrides.has(system::SIDE) { overrides } else { draft.table };
        let Some((side, word)) = table.choice(system::SIDE).zip(table.word(system::SIDE)) else { return };
        if !self.is_networked(word.span, system::SIDE.rule.name) {
            return;
        }
        draft.system.side = side;
        if side == Side::Predicted {
            let is_fixed = draft.system.stage.is_none_or(|id| self.model.stages[id].run == StageRun::Fixed);
            if !is_fixed || matches!(draft.system.kind, SystemKind::Exclusive | SystemKind::Observer(..)) {
                self.error(word.span, format!("`{}` cannot be predicted", draft.word))
                    .help("a predicted system is in a fixed stage, and is not exclusive or an observer");
                return;
            }
            if matches!(draft.system.kind, SystemKind::Chunk(_)) {
                self.error(word.span, format!("the chunk system `{}` cannot be predicted", draft.word))
                    .help("a client's chunks and their random numbers differ from the server's; write it for one row");
            }
            let help = "a client runs it again after each packet, and only what is replicated goes back for that";
            self.refuse_keys(draft.table, &[system::SPAWN.rule, system::LOCAL.rule], "a predicted system", help);
        }
        for used in self.all_uses(draft).into_iter().filter(|used| used.access == Access::Write) {
            let item = match used.symbol {
                Symbol::Component(id) => Replicated::Component(id),
                Symbol::Relation(id) => Replicated::Relation(id),
                Symbol::Resource(id) => Replicated::Resource(id),
                Symbol::Event(id) => Replicated::Event(id),
                _ => continue,
            };
            let (system, name) = (draft.word, used.word);
            let (message, help) = match (side, item, self.model.is_replicated(item)) {
                (Side::Server, ..) | (Side::Client, _, false) | (_, Replicated::Event(_), false) => continue,
                (_, Replicated::Event(id), true) if self.model.events[id].input => (
                    format!("`{system}` runs on a client, where the `{name}` that it sends would not reach the server"),
                    "give the input to `Client::input` in the main loop",
                ),
                (_, Replicated::Event(_), true) => (
                    format!("`{system}` runs on a client, which gets `{name}` from the server"),
                    "send it from a system of the server",
                ),
                (Side::Client, ..) => (
                    format!("`{system}` runs only on a client, so it cannot write the replicated `{name}`"),
                    "the server's value would replace it; give the system `side = \"predicted\"`",
                ),
                (Side::Predicted, _, true) => {
                    self.model.network.items.get_or_default(item).is_predicted = true;
                    continue;
                }
                (Side::Predicted, ..) if self.persistence_of(used.symbol) != Persistence::Saved => continue,
                (Side::Predicted, ..) => (
                    format!("`{system}` is predicted, so the `{name}` that it writes must be replicated"),
                    "nothing else would correct it; if each step computes it anew, make it `derived`",
                ),
            };
            self.error(name.span, message).related(word.span, "its side").help(help);
        }
    }
}
