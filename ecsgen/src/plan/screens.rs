//! Screens: which systems and stages belong to the `when` of an enter or exit stage.

use super::Plan;
use crate::model::{Condition, Model, Persistence, StageId, StageRun, SystemId};

impl Plan<'_> {
    /// The enter stages that must have run before the system may. A system that runs only once cannot wait.
    pub fn awaited_stages(&self, id: SystemId) -> Vec<StageId> {
        let model = self.model;
        let system = &model.systems[id];
        let can_wait = system
            .stage
            .is_some_and(|id| matches!(model.stages[id].run, StageRun::Fixed | StageRun::Frame | StageRun::Manual));
        let run_if = Vec::from_iter(system.conditions(model));
        let awaited = model.stages.iter().filter(|&(id, stage)| {
            can_wait
                && stage.run == StageRun::Enter
                && !self.waves[id].is_empty()
                && implies(model, &run_if, &stage.when)
        });
        awaited.map(|(id, _)| id).collect()
    }

    /// For an enter or exit stage, those that run again when its screen is entered again.
    pub fn screen_of(&self, id: StageId) -> Vec<StageId> {
        let when = &self.model.stages[id].when;
        let nested = self.model.stages.iter().filter(|(_, stage)| {
            !when.is_empty() && !stage.when.is_empty() && implies(self.model, &Vec::from_iter(&stage.when), when)
        });
        nested.map(|(id, _)| id).collect()
    }

    pub fn tests_unsaved(&self, id: StageId) -> bool {
        self.model.stages[id].when.iter().any(|test| {
            matches!(self.model.resources[test.resource].persistence, Persistence::Transient | Persistence::Derived)
        })
    }
}

/// Whether all of `wanted` hold whenever all of `given` do.
fn implies(model: &Model, given: &[&Condition], wanted: &[Condition]) -> bool {
    wanted.iter().all(|wanted| {
        let of_value = given.iter().filter(|it| it.resource == wanted.resource && it.field == wanted.field);
        let values = wanted.variant.map_or(2, |(id, _)| model.enums[id].variants.len());
        (0..values).all(|value| passes(wanted, value) || of_value.clone().any(|given| !passes(given, value)))
    })
}

/// `value` is the position of a variant, or a `bool` as a number.
fn passes(test: &Condition, value: usize) -> bool {
    (test.variant.map_or(1, |(_, variant)| variant) == value) != test.negated
}
