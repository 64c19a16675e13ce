//! A network client, which runs its own steps.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::NonSendMut;
use bevy_transform::components::Transform;
use ecs::*;
use ecsgen_bevy::{BeforeSteps, EcsgenPlugin, Mirror, MirrorOf};
use ecsgen_net::{Client, Limits, Server, Sight};
use ecsgen_runtime::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("race");
}

const FRAME: Duration = Duration::from_millis(11);

#[inline(always)]
pub fn run(e: run::Row, _: &mut run::Context) {
    e.position.0 += e.pace.0;
}

#[test]
fn the_mirrors_show_what_a_client_does_over_a_lossy_line() {
    let (mut world, mut replica, mut rng) = (World::default(), World::default(), Rng::new(1));
    let mut server = Server::new(&mut world, Limits::default());
    server.connect(1, Sight::Everything).unwrap();
    let runners =
        Mirror::<Runners>::new(|_, _| ()).blended(|at: &Position, to: &mut Transform| to.translation.x = at.0);
    let update = |mut client: NonSendMut<Client<Schema>>, mut world: NonSendMut<World>| {
        client.update(&mut world, FRAME);
    };
    let mut app = App::new();
    app.add_plugins(EcsgenPlugin::default().mirror(runners).without_steps()).add_systems(BeforeSteps, update);
    app.insert_non_send(Client::new(&mut replica, Limits::default())).insert_non_send(replica);

    let mut compared = 0;
    for _ in 0..1_000 {
        match (rng.below(30), rng.pick(&Vec::from_iter(world.entities()))) {
            (0 | 1, _) => _ = world.spawn(Runner { player: Player(rng.below(2) as u64), ..Runner::default() }),
            (2, Some(&runner)) => world.despawn(runner).unwrap(),
            (3..=6, Some(&runner)) => world.set(runner, Pace(rng.below(2) as f32 * 0.3)).unwrap(),
            (7, Some(&runner)) => world.set(runner, Position(rng.f32())).unwrap(),
            (8, Some(&runner)) => world.skip_blending(runner).unwrap(),
            (9, Some(&runner)) => world.set(runner, Player(rng.below(2) as u64)).unwrap(),
            _ => {}
        }
        let mut client = app.world_mut().non_send_mut::<Client<Schema>>();
        client.send(|packet| server.receive(1, packet).unwrap());
        if server.update(&mut world, FRAME) > 0 {
            _ = server.send(&mut world, |_, packet| _ = rng.chance(0.8).then(|| client.receive(packet).unwrap()));
        }
        app.update();

        let bevy = app.world_mut();
        let mut query = bevy.query::<(&MirrorOf, &Transform)>();
        let replica = bevy.non_send::<World>();
        assert_eq!(query.iter(bevy).count(), replica.entities().count());
        for (runner, transform) in query.iter(bevy) {
            assert_eq!(Some(Position(transform.translation.x)), replica.blended(runner.0));
            compared += 1;
        }
    }
    assert!(compared > 5_000);
}
