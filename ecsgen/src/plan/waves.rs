//! Which systems of a stage may run side by side.

use super::Borrowed;
use crate::collections::Map;
use crate::model::{Access, ComponentId, Model, StageId, System, SystemId, SystemKind, TableSet};

/// Why one system must finish before a later one starts.
#[derive(Clone, Copy)]
pub enum Conflict {
    Exclusive,
    Ordered,
    BothSpawn,
    /// At least one of them writes it.
    Over(Borrowed),
}

type Borrower<'a> = (SystemId, &'a Map<Borrowed, Access>);

pub fn conflict(model: &Model, (earlier, first): Borrower, (later, second): Borrower) -> Option<Conflict> {
    let systems = [&model.systems[earlier], &model.systems[later]];
    let clashes = |(item, access): &(&Borrowed, &Access)| {
        second.get(item).is_some_and(|other| other.max(access) == &Access::Write) && !are_apart(model, systems, **item)
    };
    if systems.iter().any(|system| matches!(system.kind, SystemKind::Exclusive)) {
        Some(Conflict::Exclusive)
    } else if let Some((item, _)) = first.iter().find(clashes) {
        Some(Conflict::Over(*item))
    } else if systems.iter().all(|system| system.spawns) {
        Some(Conflict::BothSpawn)
    } else {
        systems[1].after.contains(&earlier).then_some(Conflict::Ordered)
    }
}

/// Whether two systems reach a component only in different tables.
fn are_apart(model: &Model, systems: [&System; 2], item: Borrowed) -> bool {
    let Borrowed::Component(id) = item else { return false };
    let [Some(first), Some(second)] = systems.map(|system| system.tables_reached(model, id)) else { return false };
    first.is_disjoint(&second)
}

/// The components that one system of a wave writes and another names, each with its writers and their tables.
pub fn parted(model: &Model, wave: &[SystemId]) -> Map<ComponentId, Vec<(SystemId, TableSet)>> {
    let mut users = Map::<_, Vec<_>>::new();
    for &id in wave {
        for (item, access) in model.systems[id].loans(model) {
            if let Borrowed::Component(component) = item {
                users.get_or_default(component).push((id, access));
            }
        }
    }
    let shared = users.into_iter().filter(|(_, users)| users.len() > 1).map(|(component, users)| {
        let writers = users.into_iter().filter(|(_, access)| *access == Access::Write);
        let writers = writers.filter_map(|(id, _)| Some((id, model.systems[id].tables_reached(model, component)?)));
        (component, Vec::from_iter(writers))
    });
    shared.filter(|(_, writers)| !writers.is_empty()).collect()
}

/// A system joins the first wave after all those that hold an earlier system it conflicts with. Passing a system that
/// it does not conflict with changes nothing, since commands still apply in the stage's order.
pub fn waves(model: &Model, stage: StageId) -> Vec<Vec<SystemId>> {
    let systems = model.systems.iter().filter(|(_, system)| system.stage == Some(stage));
    if !model.world.features.parallel {
        return systems.map(|(id, _)| vec![id]).collect();
    }
    let borrows: Map<_, _> = systems.map(|(id, system)| (id, system.borrows(model))).collect();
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
