//! bevy_replicon's side.
//!
//! Sight is set by `ClientVisibility::set`, and only for the entities that come or go. A `VisibilityFilter` would call
//! the same for every entity whenever a client moved. Positions go as varints, through `replicate_as`.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use serde::{Deserialize, Serialize};

use crate::run::{Library, PACKET_BYTES};
use crate::scene::{QUANTUM, Seen, Start, advance};

#[derive(Component, Clone)]
struct Position([f32; 2]);

#[derive(Component, Serialize, Deserialize)]
struct Health(i32);

#[derive(Component)]
struct Velocity([f32; 2]);

/// A position as it is sent, with the step and the range that ecsgen gives it. Each number is a varint.
#[derive(Serialize, Deserialize)]
struct Quantised([i32; 2]);

impl From<Position> for Quantised {
    fn from(position: Position) -> Self {
        Self(position.0.map(|at| (at / QUANTUM).round() as i32))
    }
}

impl From<Quantised> for Position {
    fn from(quantised: Quantised) -> Self {
        Self(quantised.0.map(|steps| steps as f32 * QUANTUM))
    }
}

pub struct Replicon {
    server: App,
    /// By number.
    entities: Vec<Entity>,
    in_sight: FilterBit,
    clients: Vec<Client>,
    client_of: EntityHashMap<usize>,
    /// A bit for each number, all clear between uses.
    wanted: Vec<u64>,
}

struct Client {
    app: App,
    connection: Entity,
    /// A bit for each number.
    shown: Vec<u64>,
}

fn app(plugins: impl PluginGroup) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, plugins.set(RepliconSharedPlugin { auth_method: AuthMethod::None })))
        .replicate_as::<Position, Quantised>()
        .replicate::<Health>()
        .finish();
    app
}

fn server_app(side: f32) -> App {
    let plugins = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    let mut app = app(plugins.disable::<ClientPlugin>().disable::<ClientMessagePlugin>());
    app.add_systems(Update, move |walkers: Query<(&mut Position, &mut Velocity)>| {
        for (mut position, mut velocity) in walkers {
            position.0.iter_mut().zip(&mut velocity.0).for_each(|(at, speed)| advance(at, speed, 0.0..side));
        }
    });
    app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
    app.update();
    app
}

fn client_app() -> App {
    let mut app = app(RepliconPlugins.build().disable::<ServerPlugin>().disable::<ServerMessagePlugin>());
    app.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
    app.update();
    app
}

impl Library for Replicon {
    /// With its channel, which a transport would have to send too but is not counted.
    type Packet = (usize, Bytes);

    fn new(start: &Start, clients: usize) -> Self {
        let mut server = server_app(start.side);
        let world = server.world_mut();
        let in_sight = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        let entities = Vec::from_iter(start.bodies.iter().map(|body| {
            let common = (Replicated, Position(body.position), Health(body.health));
            match body.velocity {
                Some(velocity) => world.spawn((common, Velocity(velocity))).id(),
                None => world.spawn(common).id(),
            }
        }));
        let none = vec![0; entities.len().div_ceil(64)];
        let clients = Vec::from_iter((0..clients).map(|_| {
            let mut connection = world.spawn(ConnectedClient { max_size: PACKET_BYTES });
            let mut visibility = connection.get_mut::<ClientVisibility>().expect("it is authorised");
            entities.iter().for_each(|&entity| visibility.set(entity, in_sight, false));
            Client { app: client_app(), connection: connection.id(), shown: none.clone() }
        }));
        let client_of = clients.iter().map(|client| client.connection).zip(0..).collect();
        Self { server, entities, in_sight, clients, client_of, wanted: none }
    }

    fn bytes((_, message): &Self::Packet) -> usize {
        message.len()
    }

    fn receive(&mut self, packets: &[(usize, Self::Packet)]) {
        let mut messages = self.server.world_mut().resource_mut::<ServerMessages>();
        for (client, (channel, message)) in packets {
            messages.insert_received(self.clients[*client].connection, *channel, message.clone());
        }
        self.server.world_mut().run_schedule(PreUpdate);
    }

    fn simulate(&mut self) {
        self.server.world_mut().run_schedule(First);
        self.server.world_mut().run_schedule(Update);
    }

    fn set_sights(&mut self, sights: &[Vec<ecsgen_runtime::Entity>]) {
        for (client, sight) in self.clients.iter_mut().zip(sights) {
            let mut visibility =
                self.server.world_mut().get_mut::<ClientVisibility>(client.connection).expect("it is authorised");
            sight.iter().for_each(|it| self.wanted[it.index() as usize / 64] |= 1 << (it.index() % 64));
            for (position, (wanted, shown)) in self.wanted.iter_mut().zip(&mut client.shown).enumerate() {
                let mut flipped = *wanted ^ *shown;
                *shown = std::mem::take(wanted);
                while flipped != 0 {
                    let bit = flipped.trailing_zeros() as usize;
                    visibility.set(self.entities[position * 64 + bit], self.in_sight, *shown >> bit & 1 == 1);
                    flipped &= flipped - 1;
                }
            }
        }
    }

    fn send(&mut self, packets: &mut Vec<(usize, Self::Packet)>) {
        self.server.world_mut().run_schedule(PostUpdate);
        let mut messages = self.server.world_mut().resource_mut::<ServerMessages>();
        packets.extend(messages.drain_sent().map(|(to, channel, message)| (self.client_of[&to], (channel, message))));
    }

    fn run_clients(&mut self, arrived: Vec<(usize, Self::Packet)>, replies: &mut Vec<(usize, Self::Packet)>) {
        for (client, (channel, message)) in arrived {
            self.clients[client].app.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        }
        for (client, Client { app, .. }) in self.clients.iter_mut().enumerate() {
            app.update();
            replies.extend(app.world_mut().resource_mut::<ClientMessages>().drain_sent().map(|it| (client, it)));
        }
    }

    fn view(&mut self, client: usize) -> Vec<Seen> {
        let world = self.clients[client].app.world_mut();
        let count = world.query::<&Position>().iter(world).len();
        let local = world.resource::<ServerEntityMap>().to_client();
        let view = Vec::from_iter(self.entities.iter().zip(0..).filter_map(|(entity, number)| {
            let (position, health) = world.entity(*local.get(entity)?).components::<(&Position, &Health)>();
            Some(Seen { number, position: position.0, health: health.0 })
        }));
        assert_eq!(view.len(), count, "client {client} has entities that are not the server's");
        view
    }
}
