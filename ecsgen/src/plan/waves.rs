//! Which systems of a stage may run side by side.

use std::collections::BTreeMap;

use super::Borrowed;
use crate::model::{Access, Model, StageId, SystemId, SystemKind};

/// Why one system must finish before a later one starts.
#[derive(Clone, Copy)]
pub enum Conflict {
    Exclusive,
    Ordered,
    BothSpawn,
    /// At least one of them writes it.
    Over(Borrowed),
}

type Borrower<'a> = (SystemId, &'a BTreeMap<Borrowed, Access>);

pub fn conflict(model: &Model, (earlier, first): Borrower, (later, second): Borrower) -> Option<Conflict> {
    let systems = [&model.systems[earlier], &model.systems[later]];
    let clashes = |(item, access): &(&Borrowed, &Access)| {
        second.get(item).is_some_and(|other| other.max(access) == &Access::Write)
    };
    if systems.iter().any(|system| matches!(system.kind, SystemKind::Exclusive)) {
        Some(Conflict::Exclusive)
    } else if let Some((item, _)) = first.iter().find(clashes) {
        Some(Conflict::Over(*item))
    } else if systems.iter().all(|system| !system.spawn.is_empty()) {
        Some(Conflict::BothSpawn)
    } else {
        systems[1].after.contains(&earlier).then_some(Conflict::Ordered)
    }
}

/// A system joins the first wave after all those that hold an earlier system it conflicts with. Passing a system that
/// it does not conflict with changes nothing, since commands still apply in the stage's order.
pub fn waves(model: &Model, stage: StageId) -> Vec<Vec<SystemId>> {
    let systems = model.systems.iter().filter(|(_, system)| system.stage == Some(stage));
    if !model.world.features.parallel {
        return systems.map(|(id, _)| vec![id]).collect();
    }
    let borrows: BTreeMap<_, _> = systems.map(|(id, system)| (id, system.borrows(model))).collect();
    let mut waves: Vec<Vec<SystemId>> = Vec::new();
    for (&id, own) in &borrows {
        let blocks =
            |wave: &Vec<_>| wave.iter().any(|other| conflict(model, (*other, &borrows[other]), (id, own)).is_some());
        let first_free = waves.iter().rposition(blocks).map_or(0, |last| last + 1);
        match waves.get_mut(first_free) {
            Some(wave) => wave.push(id),
            None => waves.push(vec![id]),
        }
    }
    waves
}
