//! When something that is too costly to make in each frame is made again.

/// How long it lasts in a running game, in seconds.
const LIFE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Moment {
    /// egui's clock.
    pub seconds: f64,
    pub step: u64,
    pub is_paused: bool,
    /// How often the panel has edited or moved the world.
    pub changes: u64,
}

impl Moment {
    /// Whether the user has changed the world since, and so expects to see it at once.
    pub fn has_changes_since(self, then: Self) -> bool {
        self.changes != then.changes || self.is_paused && self.step != then.step
    }

    pub fn outdates(self, then: Self) -> bool {
        self.has_changes_since(then) || !(then.seconds..then.seconds + LIFE).contains(&self.seconds)
    }
}
