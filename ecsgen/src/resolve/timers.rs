//! Timers, and the systems that wait for them.

use super::Resolver;
use super::declarations::Symbol;
use super::queries::{Use, Written};
use super::systems::Draft;
use crate::model::{Access, ComponentId, Filter, TimerStart, Watch, WatchKind, Watched};
use crate::parse::{Toml, keys};

impl<'a> Resolver<'a> {
    pub(super) fn is_timer(&self, id: ComponentId) -> bool {
        self.declared.components[id].table.enabled(keys::component::TIMER).is_some()
    }

    /// Resolves `due`, and returns a filter for each timer.
    pub(super) fn due_timers(&mut self, draft: &mut Draft<'a>) -> Vec<Written<'a>> {
        let mut filters = Vec::new();
        for word in draft.table.words(keys::system::DUE) {
            let pick = |symbol| if let Symbol::Component(id) = symbol { Some(id) } else { None };
            let Some(id) = self.find(word, "a timer", pick) else { continue };
            if !self.is_timer(id) {
                let declaration = self.declared.components[id].word.span;
                self.error(word.span, format!("`{word}` is not a timer, so it is never due"))
                    .related(declaration, "declared here")
                    .help("a timer is a component with `timer = true` and no other data");
                continue;
            }
            let watch = Watch { subject: Watched::Component(id), kind: WatchKind::Due, ends: [true, false] };
            if !draft.system.watches.contains(&watch) {
                draft.system.watches.push(watch);
                draft.uses.push(Use { symbol: Symbol::Component(id), access: Access::Read, word });
                filters.push((Filter::Component(id), word));
            }
        }
        filters
    }
}

/// The default of a timer, in one of the forms that a prefab has too.
pub(super) fn start(written: &Toml) -> Option<TimerStart> {
    let seconds = |number: f64| (number >= 0.0 && (number as f32).is_finite()).then_some(TimerStart::Seconds(number));
    match written {
        Toml::Float(number) => seconds(*number),
        Toml::Integer(number) => seconds(*number as f64),
        Toml::Text(text) if text == "stopped" => Some(TimerStart::Stopped),
        Toml::Table(table) => match &table.entries[..] {
            [only] if only.key().text == "steps" => match only.node.value {
                Toml::Integer(steps) => steps.try_into().ok().map(TimerStart::Steps),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}
