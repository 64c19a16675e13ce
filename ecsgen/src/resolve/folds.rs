//! `sum`, `min` and `max`: resources that a system's entities each have a share in.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::Use;
use super::systems::Draft;
use crate::model::{Access, Fold, MOST_LANES, PairOrder, Split, SystemKind};
use crate::parse::keys::system;

impl<'a> Resolver<'a> {
    pub(super) fn folds(&mut self, draft: &mut Draft<'a>) {
        let pick = |symbol| if let Symbol::Resource(id) = symbol { Some(id) } else { None };
        for (key, fold) in [(system::SUM, Fold::Sum), (system::MIN, Fold::Min), (system::MAX, Fold::Max)] {
            for word in draft.table.words(key) {
                let Some(id) = self.find(word, "a resource", pick) else { continue };
                let (system, body) = (&mut draft.system, &self.model.resources[id].data.body);
                let mut listed = system.resources.iter().map(|it| it.0).chain(system.folds.iter().map(|it| it.0));
                if listed.any(|other| other == id) {
                    self.error(word.span, format!("this system already lists `{word}`"))
                        .help("it sees only an entity's share, so it cannot also read, write or fold the total");
                } else if !Split::of(&self.model, body).is_some_and(|split| split.is_arithmetic()) {
                    self.error(word.span, format!("`{word}` cannot be folded, as it is not a few numbers")).help(
                        format!(
                            "it may hold up to {MOST_LANES} integers and floats, in fields, arrays, `Vec2`s and `Vec3`s"
                        ),
                    );
                } else if let SystemKind::Pair { order: PairOrder::TargetsFirst, .. } = system.kind {
                    self.error(word.span, format!("a system with an `order` cannot fold `{word}`"))
                        .help("its pairs run one after another, so list the resource under `write`");
                } else {
                    system.folds.push((id, fold));
                    draft.uses.push(Use { symbol: Symbol::Resource(id), access: Access::Write, word });
                }
            }
        }
    }
}
