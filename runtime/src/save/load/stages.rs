//! Loading the latches of enter and exit stages. However the schema has changed, no stage runs after a load unless a
//! turn was waiting in the saved world.

use alloc::vec;
use alloc::vec::Vec;

use crate::renames::{Namespace, item_named};
use crate::save::document::{Document, StageRecord, SystemRecord};
use crate::save::{LATCHES, LoadError, READINGS, Saves};
use crate::system::Reading;
use crate::world::Latch;
use crate::world::schema::{StageInfo, StageRun};
use crate::{Kind, World};

/// By stage. `None` where the latch is to agree with the stage's condition in the loaded world.
pub(super) struct SavedLatches(Vec<Option<Latch>>);

impl SavedLatches {
    pub fn read<S: Saves>(document: &Document) -> Result<Self, LoadError> {
        let unknown = if was_tested::<S>(document) { None } else { Some(Latch::Outside) };
        let mut latches = vec![unknown; S::INFO.stages.len()];
        let Some(records) = &document.stages else {
            for info in World::<S>::turn_stages().filter(|_| document.step > 0) {
                latches[info.stage.index()] = latch_of_systems(info, &document.systems);
            }
            return Ok(Self(latches));
        };
        for StageRecord { name, latch, holds } in records {
            let latch =
                LATCHES.get(*latch as usize).ok_or_else(|| LoadError::corrupt("a stage is in an unknown state"))?.0;
            if let Some(stage) = item_named::<S, S::Stage>(Namespace::Stage, name) {
                // A latch that agreed with the saved `when` would invent a turn under a `when` that has changed.
                let is_kept = latch != Latch::of(*holds) || S::INFO.stages[stage.index()].tests_unsaved;
                latches[stage.index()] = if is_kept { Some(latch) } else { unknown };
            }
        }
        Ok(Self(latches))
    }

    /// The resources must be in place.
    pub fn put_into<S: Saves>(&self, world: &mut World<S>) {
        for info in World::<S>::turn_stages() {
            let stage = info.stage.index();
            world.turns.latches[stage] = self.0[stage].unwrap_or(Latch::of(S::holds(world, info.stage)));
        }
    }
}

/// Whether the saved world had come as far as to test conditions. If not, its first screen is still to be entered.
fn was_tested<S: Saves>(document: &Document) -> bool {
    let is_manual = |record: &SystemRecord| {
        let system = item_named::<S, S::System>(Namespace::System, &record.name);
        system.is_some_and(|system| S::INFO.system(system).run() == Some(StageRun::Manual))
    };
    document.step > 0
        || document.stages.as_ref().is_some_and(|stages| {
            stages.iter().any(|stage| stage.latch != 0)
                || document.systems.iter().any(|it| it.runs > 0 && is_manual(it))
        })
}

/// Before version 3, each system of the stage had a 1 in `stage_runs` if the condition had held. Systems that disagree
/// have come from several stages since, and one that held its logs open has come from another kind of stage.
fn latch_of_systems<S: Saves>(info: &StageInfo<S>, records: &[SystemRecord]) -> Option<Latch> {
    let witnesses = records.iter().filter(|record| {
        let system = item_named::<S, S::System>(Namespace::System, &record.name);
        let was_open = READINGS.get(record.reading as usize).is_some_and(|(reading, _)| *reading == Reading::Open);
        system.is_some_and(|system| info.systems.contains(&system.index())) && !was_open && record.stage_runs <= 1
    });
    let mut latches = witnesses.map(|record| Latch::of(record.stage_runs == 1));
    latches.next().filter(|&first| latches.all(|latch| latch == first))
}
