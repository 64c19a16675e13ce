//! Which systems must wait for which.

use crate::collections::Map;
use crate::model::{Access, Model, Stage, StageId, StageRun, SystemId};
use crate::plan::{Borrowed, Conflict, conflict};

#[derive(Clone, Copy)]
pub struct Wait {
    pub earlier: SystemId,
    pub later: SystemId,
    conflict: Conflict,
}

pub struct StageConflicts<'m> {
    model: &'m Model,
    borrows: Map<SystemId, Map<Borrowed, Access>>,
}

impl<'m> StageConflicts<'m> {
    pub fn new(model: &'m Model, stage: StageId) -> Self {
        let systems = model.systems.iter().filter(|(_, system)| system.stage == Some(stage));
        Self { model, borrows: systems.map(|(id, system)| (id, system.borrows(model))).collect() }
    }

    pub fn systems(&self) -> impl Iterator<Item = SystemId> {
        self.borrows.keys().copied()
    }

    fn between(&self, earlier: SystemId, later: SystemId) -> Option<Wait> {
        let conflict = conflict(self.model, (earlier, &self.borrows[&earlier]), (later, &self.borrows[&later]))?;
        Some(Wait { earlier, later, conflict })
    }

    /// All that a system takes part in.
    pub fn involving(&self, system: SystemId) -> Vec<Wait> {
        let others = self.systems().filter(|&other| other != system);
        others.filter_map(|other| self.between(other.min(system), other.max(system))).collect()
    }

    /// Those that do not follow from a chain of others, by their later system.
    pub fn direct(&self) -> Vec<Wait> {
        let systems: Vec<_> = self.systems().collect();
        let (mut waits, mut all_awaited) = (Vec::new(), Vec::<Vec<bool>>::new());
        for (position, &later) in systems.iter().enumerate() {
            let mut awaited = vec![false; position];
            for earlier in (0..position).rev() {
                if !awaited[earlier]
                    && let Some(wait) = self.between(systems[earlier], later)
                {
                    waits.push(wait);
                    awaited[earlier] = true;
                    awaited.iter_mut().zip(&all_awaited[earlier]).for_each(|(own, inherited)| *own |= inherited);
                }
            }
            all_awaited.push(awaited);
        }
        waits
    }

    pub fn label(&self, wait: Wait) -> String {
        match wait.conflict {
            Conflict::Exclusive => "exclusive".into(),
            Conflict::Ordered => "order".into(),
            Conflict::BothSpawn => "spawn".into(),
            Conflict::Over(item) => name(self.model, item),
        }
    }

    /// As a remark on `other`, in the entry of the system that it conflicts with.
    pub fn reason(&self, wait: Wait, other: SystemId) -> String {
        let own = if wait.earlier == other { wait.later } else { wait.earlier };
        match wait.conflict {
            Conflict::Exclusive => "an exclusive system runs alone".into(),
            Conflict::Ordered => "`after` or `before` says so".into(),
            Conflict::BothSpawn => "both spawn".into(),
            Conflict::Over(item) => {
                let name = name(self.model, item);
                match [other, own].map(|id| self.borrows[&id][&item]) {
                    [Access::Write, Access::Write] => format!("both write {name}"),
                    [Access::Write, _] => format!("it writes {name}, which is read here"),
                    _ => format!("it reads {name}, which is written here"),
                }
            }
        }
    }
}

pub fn name(model: &Model, item: Borrowed) -> String {
    let name = &item.header(model).name;
    match item {
        Borrowed::Removals(_) => format!("removals of {name}"),
        Borrowed::FormerPairs(_) => format!("former pairs of {name}"),
        Borrowed::Local(_) => format!("its own {name}"),
        _ => name.to_string(),
    }
}

/// A stage's name, and how often a system with this `every` runs in it.
pub fn pace(stage: &Stage, every: u32) -> String {
    let name = &stage.header.name;
    match (every / stage.every, stage.every) {
        (1, 1) => name.to_string(),
        (1, _) => format!("{name}, {}", one_in(stage, every)),
        (own, 1) => format!("{name}, one run in {own}"),
        (own, _) => format!("{name}, one run in {own}, so {}", one_in(stage, every)),
    }
}

fn one_in(stage: &Stage, every: u32) -> String {
    let unit = match stage.run {
        StageRun::Fixed => "step",
        StageRun::Frame => "frame",
        _ => "request",
    };
    format!("one {unit} in {every}")
}

pub fn when(stage: &Stage) -> String {
    let when = match stage.run {
        _ if stage.every > 1 => return one_in(stage, stage.every),
        StageRun::Fixed => "each step",
        StageRun::Frame => "each frame",
        StageRun::Startup => "at the start",
        StageRun::Load => "after a load or restore",
        StageRun::Manual => "on request",
        StageRun::Enter => "when its condition turns true",
        StageRun::Exit => "when its condition turns false",
    };
    when.into()
}
