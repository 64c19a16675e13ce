//! Where in Bevy's frame the worlds run.

use bevy_app::{App, MainScheduleOrder, Plugin, RunFixedMainLoop};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

/// The schedule for systems that put input into a world. Bevy has read this frame's input, and no step has run yet.
///
/// What a system in `Update` or later writes to the world waits for the next frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BeforeSteps;

/// The schedule that steps and mirrors every world, between [`BeforeSteps`] and `Update`.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Simulation;

/// The parts of [`Simulation`], in their order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum SimulationSystems {
    /// Calls `update` on the world. A run condition on this set stops its time, and its frame stages too.
    Step,
    /// Writes the outgoing messages, and updates the mirrors.
    Mirror,
}

/// What the plugins of all worlds share.
pub struct SchedulesPlugin;

impl Plugin for SchedulesPlugin {
    fn build(&self, app: &mut App) {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_after(RunFixedMainLoop, BeforeSteps);
        order.insert_after(BeforeSteps, Simulation);
        app.edit_schedule(Simulation, |schedule| {
            // A world stays on the main thread, so other threads would only be woken to wait.
            schedule.set_executor(SingleThreadedExecutor::new());
            schedule.configure_sets((SimulationSystems::Step, SimulationSystems::Mirror).chain());
        });
    }
}
