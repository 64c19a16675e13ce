//! Freighters with turrets sail past raiders. All the rules are in the modules beside this crate.
#![forbid(unsafe_code)]

/// The world that `server.toml` describes.
pub mod server {
    ecsgen_runtime::include_schema!("server");
}

/// The one that `client.toml` describes.
pub mod client {
    ecsgen_runtime::include_schema!("client");
}

use ecsgen_runtime::Error;
use server::*;

/// How many freighters set out.
pub const FREIGHTERS: u8 = 4;
const SPACING: f32 = 15.0;

/// Freighters in line astern, each with a turret on the bow.
pub fn set_out(seed: u64) -> Result<World, Error> {
    let mut world = World::default();
    world.set_seed(seed);
    for place in 0..FREIGHTERS {
        let local = Local { x: -SPACING * f32::from(place), ..Local::default() };
        let freighter = world.spawn(Freighter { local, ..Freighter::default() });
        let bow = Local { x: 3.0, ..Local::default() };
        world.spawn(Turret { local: bow, ..Turret::default() }.linked(ChildOf, freighter))?;
    }
    Ok(world)
}

/// Shows the server's vessels in the client. `Local` and `Hull` are the same types in both.
pub fn show(server: &World, client: &mut client::World) -> Result<(), Error> {
    client.clear();
    for vessel in server.ids::<Vessel>() {
        let (local, hull) = (*server.try_get::<Local>(vessel)?, *server.try_get::<Hull>(vessel)?);
        client.spawn(client::Sprite { local, hull, ..Default::default() });
    }
    client.tick();
    Ok(())
}
