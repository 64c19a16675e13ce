use crate::harness::Suite;
use crate::workloads::state_data::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    state_data::add::<Lists>(suite, "plain");
}

/// A list for each state. Nothing refers to an enemy, so it has no handle.
#[derive(Default)]
struct Lists {
    roaming: Vec<(Vec2, u32, Aim)>,
    charging: Vec<(Vec2, u32, Aim)>,
    stunned: Vec<(Vec2, u32, u32)>,
}

/// Steps the first `count` of a list, and moves those that are done to the end of the next.
fn step<A, B>(
    from: &mut Vec<(Vec2, u32, A)>,
    count: usize,
    to: &mut Vec<(Vec2, u32, B)>,
    act: impl Fn(&mut Vec2, u32, &mut A) -> Option<B>,
) {
    for row in (0..count).rev() {
        let (position, seed, data) = &mut from[row];
        if let Some(next) = act(position, *seed, data) {
            to.push((*position, *seed, next));
            from.swap_remove(row);
        }
    }
}

impl StateData for Lists {
    fn new() -> Self {
        let mut this = Self::default();
        for (Position(position), Seed(seed), mode) in (0..COUNT).map(enemy) {
            match mode {
                Mode::Roaming(aim) => this.roaming.push((position, seed, aim)),
                Mode::Charging(aim) => this.charging.push((position, seed, aim)),
                Mode::Stunned(left) => this.stunned.push((position, seed, left)),
            }
        }
        this
    }
    fn tick(&mut self) {
        let Self { roaming, charging, stunned } = self;
        let counts = [roaming.len(), charging.len(), stunned.len()];
        step(roaming, counts[0], charging, |p, seed, (heading, left)| roam(p, seed, *heading, left));
        step(charging, counts[1], stunned, |p, seed, (at, left)| charge(p, seed, *at, left));
        step(stunned, counts[2], roaming, |_, seed, left| recover(seed, left));
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        self.roaming.iter().for_each(|&(position, seed, aim)| see(seed, position, Mode::Roaming(aim)));
        self.charging.iter().for_each(|&(position, seed, aim)| see(seed, position, Mode::Charging(aim)));
        self.stunned.iter().for_each(|&(position, seed, left)| see(seed, position, Mode::Stunned(left)));
    }
}
