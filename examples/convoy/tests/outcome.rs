//! The modules at work together.

use convoy::server::*;
use convoy::{FREIGHTERS, client, set_out, show};
use ecsgen_runtime::Error;
use test_support::Program;

fn play(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.tick());
}

#[test]
fn both_sides_take_losses_and_turrets_sink_with_their_freighters() -> Result<(), Error> {
    let mut world = set_out(1)?;
    play(&mut world, 1200);
    let Losses { hostile, friendly } = world.resources.losses;
    assert!(hostile > 0 && friendly > 0, "{hostile} raiders and {friendly} freighters sank");
    assert_eq!([world.count::<Freighter>(), world.count::<Turret>()], [usize::from(FREIGHTERS) - friendly as usize; 2]);
    Ok(())
}

#[test]
fn no_raider_comes_in_a_truce() -> Result<(), Error> {
    let mut world = set_out(2)?;
    world.resources.truce.0 = true;
    play(&mut world, 200);
    assert_eq!(world.count::<Raider>(), 0);
    world.resources.truce.0 = false;
    play(&mut world, 50);
    assert!(world.count::<Raider>() > 0);
    Ok(())
}

#[test]
fn a_recording_of_the_modules_replays() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut other) = (set_out(3)?, World::default());
    play(&mut world, 200);
    world.start_recording()?;
    play(&mut world, 200);
    let recording = world.finish_recording().expect("it was recording");
    other.replay(&recording)?;
    assert_eq!((other.checksum(), other.time().step), (world.checksum(), 400));
    Ok(())
}

#[test]
fn the_client_has_the_servers_values() -> Result<(), Error> {
    let (mut server, mut client) = (set_out(4)?, client::World::default());
    server.resources.truce.0 = true;
    play(&mut server, 100);
    show(&server, &mut client)?;
    let places = Vec::from_iter(server.ids::<Vessel>().filter_map(|vessel| server.get::<Global>(vessel)));
    assert_eq!(Vec::from_iter(client.each::<Global>().map(|(_, global)| global)), places);
    assert_eq!(places.len(), usize::from(FREIGHTERS));
    Ok(())
}

#[test]
fn the_program_keeps_the_conventions() {
    Program(env!("CARGO_BIN_EXE_convoy")).assert_conventions();
}
