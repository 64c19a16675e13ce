//! Running a world by Bevy's virtual clock.

use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use ecsgen_runtime::{Schema, World};

use crate::{Simulation, SimulationSystems};

/// Whether time has run for the world of `S` in this frame.
#[derive(Resource)]
struct TimeRan<S: 'static>(bool, PhantomData<fn() -> S>);

pub fn add_to<S: Schema>(app: &mut App) {
    let in_pause = show_writes_in_pause::<S>.after(SimulationSystems::Step).before(SimulationSystems::Mirror);
    app.insert_resource(TimeRan::<S>(false, PhantomData));
    app.add_systems(Simulation, (step::<S>.in_set(SimulationSystems::Step), in_pause));
}

fn step<S: Schema>(
    mut world: If<NonSendMut<World<S>>>,
    time: Option<Res<Time<Virtual>>>,
    mut time_ran: ResMut<TimeRan<S>>,
) -> Result {
    let time = time.ok_or("`EcsgenPlugin` has no clock: add Bevy's `TimePlugin`, or use `without_steps`")?;
    world.update(time.delta());
    time_ran.0 = time.effective_speed_f64() > 0.0;
    Ok(())
}

/// The world knows nothing of a paused clock or a run condition, and would leave a write for the next step to show.
fn show_writes_in_pause<S: Schema>(mut world: If<NonSendMut<World<S>>>, mut time_ran: ResMut<TimeRan<S>>) {
    if !std::mem::take(&mut time_ran.0) {
        world.show_writes();
    }
}
