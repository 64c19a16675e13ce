//! Relations that gain or lose their symmetry, and states that come to need pairs.

use super::outline::{Need, Partition, Relation, SavedType};
use super::{Changes, Effect, Outline, successor};
use crate::model::Cardinality;

impl Changes {
    pub(super) fn symmetry(&mut self, path: &str, old: &Relation, new: &Relation, schema: &Outline) {
        if old.symmetric && !new.symmetric {
            self.alters(path, "is no longer symmetric, so each saved pair becomes one from either end");
        }
        if old.symmetric || !new.symmetric {
            return;
        }
        self.alters(path, "becomes symmetric, so each saved pair is seen from both ends");
        let stays =
            |name: &&String| successor(&schema.archetypes, name).is_some_and(|it| new.ends[0].contains(&it.name));
        if !old.ends[0].intersection(&old.ends[1]).any(|name| stays(&name)) {
            return;
        }
        let has_payload = !matches!(&old.payload, SavedType::Struct(fields) if fields.is_empty());
        if new.cardinality == Cardinality::OneToOne {
            self.note(Effect::Refused, path, "gives an entity one partner, and a save may have it at both ends");
        } else if has_payload && !old.acyclic {
            self.note(Effect::Dropped, path, "keeps one payload where a save links two entities both ways");
        }
    }

    pub(super) fn needs(&mut self, path: &str, [old, new]: [&Partition; 2], [before, after]: [&Outline; 2]) {
        let stands_for = |state: &str, former: &str| successor(&new.states, former).is_some_and(|it| it.name == state);
        let is_same_pair = |former: &Need, need: &Need| {
            let is_symmetric =
                |schema: &Outline, name| successor(&schema.relations, name).is_some_and(|it| it.it.symmetric);
            successor(&after.relations, &former.relation).is_some_and(|it| it.name == need.relation)
                && (former.end == need.end
                    || is_symmetric(before, &former.relation)
                    || is_symmetric(after, &need.relation))
        };
        for saved in &old.states {
            let Some(state) = successor(&new.states, &saved.name) else { continue };
            let (partition, path) = (path, format!("{path}.{}", state.name));
            let former = Vec::from_iter(old.needs.iter().filter(|need| need.state == saved.name));
            let present = Vec::from_iter(new.needs.iter().filter(|need| need.state == state.name));
            for need in present.iter().filter(|need| !former.iter().any(|former| is_same_pair(former, need))) {
                let what = format!("needs a pair of `{}`, and ends where a save has none", need.relation);
                self.note(Effect::Dropped, &path, what);
                self.fallback_data(partition, need, after);
            }
            let is_kept = |former: &&Need| {
                present.iter().any(|need| {
                    is_same_pair(former, need)
                        && former.holds == need.holds
                        && stands_for(&need.otherwise, &former.otherwise)
                })
            };
            if !former.iter().all(is_kept) {
                self.alters(&path, "is tied to its pairs in another way");
            }
        }
    }

    /// The data that an entity gains where a load ends its state.
    fn fallback_data(&mut self, partition: &str, need: &Need, schema: &Outline) {
        for archetype in &schema.archetypes {
            for (component, (owner, states)) in &archetype.it.of_states {
                if owner == partition && states.contains(&need.otherwise) && !states.contains(&need.state) {
                    self.new_value(&format!("{}.{component}", archetype.name), true);
                }
            }
        }
    }
}
