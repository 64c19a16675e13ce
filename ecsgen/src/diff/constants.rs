//! `constant` resources. A load never fails for one, and a replay does not start if one has another value.

use super::{Changes, Effect, Outline, successor};

const REPLAYS: &str = "a replay starts only with the recorded value";

/// Whether a saved resource of the new schema is a constant of the old one.
pub(super) fn was_constant(old: &Outline, new: &Outline, name: &str) -> bool {
    old.constants.iter().any(|it| successor(&new.resources, &it.name).is_some_and(|now| now.name == name))
}

impl Changes {
    /// Takes the resources that have become constant out of the old schema.
    pub(super) fn constants(&mut self, old: &mut Outline, new: &Outline) {
        for before in &old.constants {
            if let Some(after) = successor(&new.constants, &before.name) {
                if before.name != after.name {
                    self.note(Effect::Kept, &after.name, format!("was `{}`", before.name));
                }
                let mut within = Self::default();
                within.slot(&after.name, &before.it, &after.it);
                if !within.notes.is_empty() {
                    self.alters(&after.name, format!("is constant, and has another type or default; {REPLAYS}"));
                }
            } else if let Some(after) = successor(&new.resources, &before.name) {
                self.alters(
                    &after.name,
                    format!("is no longer constant, so older saves keep the world's value; {REPLAYS}"),
                );
            }
        }
        old.resources.retain(|before| {
            let Some(after) = successor(&new.constants, &before.name) else { return true };
            self.alters(&after.name, format!("becomes constant, so a load passes over the saved value; {REPLAYS}"));
            false
        });
    }
}
