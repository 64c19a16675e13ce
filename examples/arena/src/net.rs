use std::{net::SocketAddr, net::UdpSocket, time::Duration, time::UNIX_EPOCH};

use ecsgen_net::{Client, Limits, Server, Sight::Chosen};
use renet::{DefaultChannel::Unreliable, RenetClient, RenetServer, ServerEvent::*};
use renet_netcode::*;

use crate::{Outcome, SIGHT, ecs::*};

/// Returns what runs a frame of the server. It lets anyone in under any number, so it is for a trusted network.
pub fn host(world: &mut World, socket: UdpSocket) -> Outcome<impl FnMut(&mut World, Duration) -> Outcome + use<>> {
    let (current_time, public_addresses) = (UNIX_EPOCH.elapsed()?, vec![socket.local_addr()?]);
    let authentication = ServerAuthentication::Unsecure;
    let config = ServerConfig { current_time, max_clients: 64, protocol_id: 0, public_addresses, authentication };
    let (mut transport, mut renet) = (NetcodeServerTransport::new(config, socket)?, RenetServer::new(<_>::default()));
    let mut server = Server::new(world, Limits::default());
    Ok(move |world: &mut World, elapsed| {
        renet.update(elapsed);
        transport.update(elapsed, &mut renet)?;
        while let Some(event) = renet.get_event() {
            match event {
                ClientConnected { client_id: id } => _ = server.connect(id, Chosen).map(|()| world.send(Joined(id))),
                ClientDisconnected { client_id: id, .. } => {
                    server.disconnect(id);
                    world.send(Left(id));
                }
            }
        }
        for id in renet.clients_id() {
            std::iter::from_fn(|| renet.receive_message(id, Unreliable)).for_each(|it| _ = server.receive(id, &it));
        }
        if server.update(world, elapsed) > 0 {
            for it in world.query::<Players>().iter() {
                server.set_sight(it.player.0, world.query::<Placed>().within(it.position, SIGHT).map(|it| it.entity()));
            }
            let dropped = server.send(world, |id, packet| renet.send_message(id, Unreliable, packet.to_vec()));
            dropped.into_iter().for_each(|(id, _)| renet.disconnect(id));
        }
        transport.send_packets(&mut renet);
        Ok(())
    })
}

/// Returns what runs a frame of a client.
pub fn join(world: &mut World, socket: UdpSocket, server_addr: SocketAddr) -> Outcome<impl crate::ClientFrame + use<>> {
    let client_id = u64::from_le_bytes(generate_random_bytes());
    let authentication = ClientAuthentication::Unsecure { server_addr, client_id, user_data: None, protocol_id: 0 };
    let mut transport = NetcodeClientTransport::new(UNIX_EPOCH.elapsed()?, authentication, socket)?;
    let (mut renet, mut client) = (RenetClient::new(<_>::default()), Client::new(world, Limits::default()));
    Ok(move |world: &mut World, elapsed, turn: Option<glam::Vec2>| -> Outcome {
        renet.update(elapsed);
        transport.update(elapsed, &mut renet)?;
        std::iter::from_fn(|| renet.receive_message(Unreliable)).try_for_each(|packet| client.receive(&packet))?;
        turn.map_or(Ok(()), |value| client.input(Steer { value, sender: 0 }))?;
        client.update(world, elapsed);
        world.resources.me.0 = client.owned().next();
        client.send(|packet| renet.send_message(Unreliable, packet.to_vec()));
        if renet.is_connected() { Ok(transport.send_packets(&mut renet)?) } else { Ok(()) }
    })
}
