//! Running a world by another's clock, and running its steps again.

use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use super::{Replicates, Side};
use crate::storage::{Touch, Watch};
use crate::system::Reading;
use crate::world::schema::{Hook, HookPoint, StageRun};
use crate::world::touch;
use crate::{Entity, Interpolated, Kind, World};

/// Has the world run only a client's systems, or only a server's.
pub fn take_side<S: Replicates>(world: &mut World<S>, is_client: bool) {
    world.owned = is_client.then(Vec::new);
    for &system in S::System::ALL {
        let side = S::SIDES.iter().find(|(it, _)| *it == system).map(|(_, side)| *side);
        let is_elsewhere = side == if is_client { None } else { Some(Side::Client) };
        if core::mem::replace(&mut world.systems[system.index()].is_elsewhere, is_elsewhere) != is_elsewhere {
            world.restart_reading(system);
        }
    }
}

/// Runs a frame, with `steps` in the place of its fixed steps.
pub fn frame_around<S: Replicates, T>(
    world: &mut World<S>,
    elapsed: Duration,
    steps: impl FnOnce(&mut World<S>) -> T,
) -> T {
    world.begin_frame(elapsed);
    let result = steps(world);
    world.end_frame(elapsed);
    result
}

/// Gives the world's clock a frame, and returns how many steps are due.
pub fn advance<S: Replicates>(world: &mut World<S>, elapsed: Duration) -> u32 {
    world.clock.advance(elapsed)
}

/// Sets how far the present lies between the last step and the next.
pub fn set_alpha<S: Replicates>(world: &mut World<S>, alpha: f64) {
    world.clock.backlog = Duration::from_secs_f64(alpha / S::INFO.tick_rate);
}

/// Sets the number of the next step. Of the timers, only those that run out in that step are due.
pub fn set_step<S: Replicates>(world: &mut World<S>, step: u64) {
    forget_due(world, |_| true);
    world.clock.step = step.saturating_sub(1);
    S::Timers::reach(world, &HookPoint::Resumed);
    if step > 0 {
        S::Timers::reach(world, &HookPoint::StepEnded);
    }
    (world.clock.step, world.last_frame) = (step, step);
    world.time = world.clock.in_step();
}

/// Takes back the timers that have run out for some systems.
fn forget_due<S: Replicates>(world: &mut World<S>, among: impl Fn(S::System) -> bool) {
    for info in S::INFO.systems.iter().filter(|info| !S::TIMERS.is_empty() && among(info.system)) {
        for &(subject, watcher) in info.watches {
            let unseen = &mut subject.marks(&mut world.stores).unseen[watcher];
            if unseen.watch == Watch::Due {
                unseen.clear();
            }
        }
    }
}

fn is_predicted<S: Replicates>(system: S::System) -> bool {
    S::SIDES.contains(&(system, Side::Predicted))
}

/// How often a system has run, which its random numbers depend on.
pub fn runs<S: Replicates>(world: &World<S>, system: S::System) -> u64 {
    world.systems[system.index()].streams.runs
}

/// Sets that.
pub fn set_runs<S: Replicates>(world: &mut World<S>, system: S::System, runs: u64) {
    world.systems[system.index()].streams.runs = runs;
}

/// Has the predicted systems visit only these entities.
pub fn set_owned<S: Replicates>(world: &mut World<S>, owned: Vec<Entity>) {
    world.owned = Some(owned);
}

/// Runs only the predicted systems through some steps, each after `before`. No other system and no outbox gets what is
/// sent meanwhile to the logs of `events`, and frames blend as they did.
pub fn predict<S: Replicates>(
    world: &mut World<S>,
    steps: Range<u64>,
    events: &[usize],
    mut before: impl FnMut(&mut World<S>, u64),
) {
    world.collect_outgoing(None);
    let ends = Vec::from_iter(events.iter().map(|&log| S::log(&mut world.stores, log).map_or(0, |log| log.end)));
    for info in S::INFO.systems.iter().filter(|info| info.stage.is_some()) {
        let state = &mut world.systems[info.system.index()];
        if !is_predicted::<S>(info.system) {
            state.overridden = Some(core::mem::replace(&mut state.enabled, false));
        } else if state.reading != Reading::Closed {
            world.skip_to_end(info.system);
        }
    }
    let recover = |world: &mut World<S>| {
        world.end_overrides();
        world.abandon_work();
    };
    world.on_panic(recover, |world| {
        set_step(world, steps.start);
        for step in steps {
            before(world, step);
            S::Timers::reach(world, &HookPoint::StepBegan);
            for info in S::INFO.stages.iter().filter(|info| info.run == StageRun::Fixed) {
                S::run_stage(world, info.stage);
                world.flush(info.stage);
            }
            // The other systems have had this step already.
            forget_due(world, |system| !is_predicted::<S>(system));
            S::Timers::reach(world, &HookPoint::StepEnded);
            world.clock.step += 1;
            world.time = world.clock.in_step();
        }
    });
    world.end_overrides();
    for (&log, end) in events.iter().zip(ends) {
        S::log(&mut world.stores, log).into_iter().for_each(|log| log.drop_from(end));
        for &(system, cursor) in S::INFO.logs[log].readers {
            let cursor = &mut world.systems[system.index()].cursors[cursor];
            *cursor = end.min(*cursor);
        }
    }
}

/// The two values that frames blend between.
pub fn shown<S: Replicates, C: Interpolated<S>>(world: &World<S>, entity: Entity) -> Option<[C; 2]> {
    let (store, at) = (C::store(&world.stores), world.structure.locate(entity)?);
    Some([store.blend(&world.structure, at, |from, _| *from)?, store.blend(&world.structure, at, |_, to| *to)?])
}

/// Replaces those, and leaves the entity's own value as it is.
pub fn show<S: Replicates, C: Interpolated<S>>(world: &mut World<S>, entity: Entity, values: [C; 2]) {
    if let Some(at) = world.structure.locate(entity).filter(|&at| world.structure.has::<S, C>(at)) {
        C::store_mut(&mut world.stores).set_past(&world.structure, at, values);
        touch::<S>(&mut world.stores, at.index, Touch::Steered);
    }
}
