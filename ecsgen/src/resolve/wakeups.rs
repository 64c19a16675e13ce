//! `"Handle.Component"` under `changed`: a watch on a component of the entity that a row's handle names.

use super::Resolver;
use super::declarations::Symbol;
use super::follows::halves;
use super::indexes::owner;
use super::queries::{Use, Written};
use super::systems::Draft;
use crate::model::{Access, Filter, Follow, Watch, WatchKind, Watched};
use crate::parse::Word;

impl<'a> Resolver<'a> {
    /// Adds the watch for one side, and returns the filter that its followers pass.
    pub(super) fn watch_behind(&mut self, draft: &mut Draft<'a>, side: usize, word: Word<'a>) -> Option<Written<'a>> {
        let [handle, component] = halves(word)?;
        let advice = match self.declared.symbol(owner(handle)) {
            Some(Symbol::Relation(_)) => Some("a system over its pairs has `changed` under `target` for that"),
            Some(Symbol::Partition(_)) => Some("list the partition under `changed`, and the state under `with`"),
            _ => None,
        };
        if let Some(advice) = advice {
            self.error(word.span, format!("cannot follow `{word}`: `{}` is not a component", owner(handle)))
                .help(advice);
            return None;
        }
        let holder = self.find(owner(handle), "a component", Symbol::component_or_tag)?;
        let (handle, path) = self.handle(word, handle, holder)?;
        let component = self.find(component, "a component or tag", Symbol::component_or_tag)?;

        let system = &mut draft.system;
        let is_same = |it: &Follow| (&it.handle.text, it.component) == (&handle.text, component);
        let position = system.watched_follows.iter().position(is_same).unwrap_or(system.watched_follows.len());
        let parts = [(holder, WatchKind::Handle(position)), (component, WatchKind::Named(position))];
        if position == system.watched_follows.len() {
            system.watched_follows.push(Follow { side, handle, path, component });
            system.watches.extend(parts.map(|(id, kind)| Watch {
                subject: Watched::Component(id),
                kind,
                ends: [false; 2],
            }));
        }
        for (id, kind) in parts {
            system.watches.iter_mut().filter(|watch| watch.kind == kind).for_each(|watch| watch.ends[side] = true);
            draft.uses.push(Use { symbol: Symbol::Component(id), access: Access::Read, word });
        }
        Some((Filter::Component(holder), word))
    }
}
