//! The data of states: which saved entities have a value, against which need one.

use super::outline::Archetype;
use super::{Changes, Effect, Outline, successor};

impl Changes {
    pub(super) fn state_data(&mut self, path: &str, old: &Archetype, new: &Archetype, [before, after]: [&Outline; 2]) {
        for (name, (partition, states)) in &new.of_states {
            let (Some(component), Some(partition)) =
                (successor(&after.components, name), successor(&after.partitions, partition))
            else {
                continue;
            };
            let is_it = |former: &&String| component.stands_for(former);
            let former = old.of_states.iter().find(|(former, _)| is_it(former)).map(|(_, listing)| listing);
            let (is_required, is_optional) =
                (old.required.iter().any(|it| is_it(&it)), old.optional.iter().any(|it| is_it(&it)));
            let saved =
                before.partitions.iter().find(|it| partition.stands_for(&it.name) && old.partitions.contains(&it.name));
            // An entity that has no such state, or one that is gone, starts in the first.
            let saved_states =
                saved.map_or(vec![None], |it| it.it.states.iter().map(|state| Some(&state.name)).collect());
            for state in saved_states {
                let present =
                    state.and_then(|state| successor(&partition.it.states, state)).unwrap_or(&partition.it.states[0]);
                let (may_have, has) = match former {
                    Some((owner, states)) if partition.stands_for(owner) => {
                        [state.is_some_and(|it| states.contains(it)); 2].into()
                    }
                    _ => (is_required || is_optional || former.is_some(), is_required),
                };
                let path = format!("{path}.{name}");
                if states.contains(&present.name) && !has {
                    self.new_value(&path, component.it.has_default || new.defaults.contains_key(name));
                } else if !states.contains(&present.name) && may_have {
                    self.note(Effect::Dropped, &path, format!("is not part of the state `{}`", present.name));
                }
            }
        }
    }
}
