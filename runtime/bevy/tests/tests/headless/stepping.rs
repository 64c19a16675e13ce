//! Time, input and messages.

use bevy_app::Update;
use bevy_ecs::prelude::{IntoScheduleConfigs, MessageReader, NonSendMut, ResMut, Resource};
use bevy_time::{Time, Virtual};
use ecsgen_bevy::{BeforeSteps, EcsgenPlugin, Outgoing, Simulation, SimulationSystems};

use crate::pond::*;

mod clock {
    ecsgen_runtime::include_schema!("clock");
}

pub fn count(cx: &mut clock::count::Context) {
    cx.ticks.set(cx.ticks.get() + 1);
}

#[derive(Resource, Default)]
struct Heard(Vec<(u64, f32)>);

fn listening() -> Pond {
    let mut pond = Pond::new();
    let listen = |mut splashes: MessageReader<Outgoing<Splash>>, mut heard: ResMut<Heard>| {
        heard.0.extend(splashes.read().map(|splash| (splash.step, splash.0)));
    };
    pond.0.init_resource::<Heard>().add_systems(Update, listen);
    pond
}

fn heard(pond: &Pond) -> &[(u64, f32)] {
    &pond.0.world().resource::<Heard>().0
}

#[test]
fn steps_follow_the_virtual_clock() {
    let mut pond = Pond::new();
    let mut steps_after = |change: fn(&mut Time<Virtual>), milliseconds| {
        change(&mut pond.0.world_mut().resource_mut());
        pond.frame(milliseconds);
        pond.world().time().step
    };
    assert_eq!([60, 60, 200].map(|length| steps_after(|_| (), length)), [0, 1, 3]);
    assert_eq!(steps_after(Time::<Virtual>::pause, 200), 3);
    assert_eq!(steps_after(Time::<Virtual>::unpause, 100), 4);
    assert_eq!(steps_after(|time| time.set_relative_speed(2.0), 100), 6);
}

#[test]
fn a_run_condition_stops_the_steps_and_not_the_mirrors() {
    let mut pond = Pond::new();
    pond.0.configure_sets(Simulation, SimulationSystems::Step.run_if(|| false));
    let frog = pond.world().spawn(frog(3.0, 1.0));
    pond.frame(2 * STEP);
    assert_eq!((pond.world().time().step, pond.x(frog)), (0, 3.0));
}

#[test]
fn a_write_shows_at_once_in_every_kind_of_pause() {
    let pauses: [fn(&mut Pond); 4] = [
        |pond| pond.world().set_paused(true),
        |pond| pond.0.world_mut().resource_mut::<Time<Virtual>>().pause(),
        |pond| pond.0.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.0),
        |pond| _ = pond.0.configure_sets(Simulation, SimulationSystems::Step.run_if(|| false)),
    ];
    let shown = pauses.map(|pause| {
        let mut pond = Pond::new();
        let [edited, swims] = [(); 2].map(|()| pond.world().spawn(frog(0.0, 2.0)));
        pond.frame(STEP + STEP / 2);
        pause(&mut pond);
        pond.world().set(edited, Place { x: 50.0, y: 0.0 }).unwrap();
        pond.frame(STEP);
        (pond.x(edited), pond.x(swims))
    });
    assert_eq!(shown, [(50.0, 1.0); 4]);
}

#[test]
fn a_game_that_ticks_says_how_far_to_blend() {
    let mut pond = Pond::with(plugin().without_steps());
    let frog = pond.world().spawn(frog(0.0, 4.0));
    pond.world().tick();
    let shown = [0.25, 1.0, -1.0, f32::NAN, f32::INFINITY].map(|alpha| {
        pond.world().set_alpha(alpha);
        pond.frame(STEP);
        pond.x(frog)
    });
    assert_eq!(shown, [1.0, 4.0, 0.0, 0.0, 4.0]);
    assert_eq!(pond.world().update(std::time::Duration::ZERO), 0);
}

#[test]
fn a_game_can_run_the_steps_itself() {
    let mut pond = Pond::with(plugin().without_steps());
    pond.0.add_systems(BeforeSteps, |mut world: NonSendMut<World>| (0..3).for_each(|_| world.tick()));
    let frog = pond.world().spawn(frog(0.0, 1.0));
    pond.frame(2 * STEP);
    assert_eq!((pond.world().time().step, pond.x(frog)), (3, 2.0));
}

#[test]
fn worlds_of_two_schemas_keep_their_own_rates() {
    let mut pond = Pond::new();
    pond.0.add_plugins(EcsgenPlugin::<clock::Schema>::default()).insert_non_send(clock::World::default());
    pond.frame(2 * STEP);
    let ticks = pond.0.world().non_send::<clock::World>().resources.ticks.get();
    assert_eq!((pond.world().time().step, ticks), (2, 4));
}

#[test]
fn input_goes_in_and_its_message_comes_out_in_one_frame() {
    let mut pond = listening();
    pond.0.add_systems(BeforeSteps, |mut world: NonSendMut<World>| world.send(Jump(2.0)));
    pond.frame(2 * STEP);
    assert_eq!(heard(&pond), [(0, 2.0)]);

    pond.frame(STEP / 2);
    pond.frame(STEP / 2);
    assert_eq!(heard(&pond), [(0, 2.0), (2, 2.0), (2, 2.0)]);
}

#[test]
fn a_rollback_repeats_no_message_and_gives_the_new_ones() {
    let mut pond = listening();
    let snapshot = pond.world().snapshot();
    pond.world().send(Jump(1.0));
    pond.frame(STEP);

    pond.world().restore(&snapshot);
    [1.0, 5.0].into_iter().for_each(|height| pond.world().send(Jump(height)));
    pond.frame(STEP);
    assert_eq!(heard(&pond), [(0, 1.0), (0, 5.0)]);
}
