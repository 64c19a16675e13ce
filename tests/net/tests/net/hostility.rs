//! Packets that are damaged, too large or too frequent. `tests/fuzz` goes further.

use ecsgen_net::{Error, Sight};
use ecsgen_runtime::Rng;

use crate::colony::*;
use crate::network::{CALM, STEP, limits};

/// A game with packets of every sort, of which the latest have not arrived.
fn busy(seed: u64) -> Network {
    let (mut net, mut fate, mut rng) = (Network::new(limits(), CALM, seed), Fate::default(), Rng::new(seed));
    let victim = net.world.spawn(worker(1));
    net.join(1, Sight::Everything);
    for number in 0..25 {
        (0..4).for_each(|_| fate.act(&mut net.world, &mut rng));
        net.world.send(News { number, text: "news".into() });
        let charm = Some(crate::Charm { words: vec!["hex".into()], bearer: None });
        net.player(1).client.input(Attack { victim, force: 1.0, charm, sender: 0 }).unwrap();
        net.player(1).client.input(Letter { value: "é".into(), sender: 0 }).unwrap();
        net.step();
    }
    net
}

/// It keeps the token, without which a packet is not read.
fn damaged(packet: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut packet = packet.to_vec();
    let position = 5 + rng.below(packet.len() - 5);
    match rng.below(4) {
        0 => packet.truncate(position),
        1 => packet.insert(position, rng.u32() as u8),
        _ => packet[position] ^= 1 << rng.below(8),
    }
    packet
}

#[test]
fn no_damaged_packet_causes_a_panic() {
    for seed in 0..40 {
        let (mut net, mut rng) = (busy(seed), Rng::new(seed));
        let player = net.players.get_mut(&1).unwrap();
        for _ in 0..60 {
            _ = player.client.receive(&damaged(&player.heard[player.heard.len() - 1 - rng.below(3)], &mut rng));
            player.client.update(&mut player.world, STEP);
            _ = net.server.receive(1, &damaged(player.said.last().unwrap(), &mut rng));
            net.server.tick(&mut net.world);
            _ = net.server.send(&mut net.world, |_, _| {});
        }
        assert!(net.world.drain_outgoing::<Heard>().all(|heard| heard.event.sender == 1));
    }
}

#[test]
fn a_refused_packet_changes_nothing() {
    let (mut net, mut twin, mut rng) = (busy(1), busy(1), Rng::new(1));
    for _ in 0..100 {
        let player = net.players.get_mut(&1).unwrap();
        let [heard, said] = [&player.heard, &player.said].map(|packets| packets.last().unwrap().clone());
        // These fail at their very end, when all else in them has been read.
        for (packet, is_for_server) in [(&heard, false), (&said, true)] {
            for wrong in [[packet, &[1][..]].concat(), packet[..packet.len() - 1 - rng.below(2)].to_vec()] {
                let result = if is_for_server { net.server.receive(1, &wrong) } else { player.client.receive(&wrong) };
                assert!(matches!(result, Err(Error::Malformed(_))), "{result:?}");
            }
        }
        for net in [&mut net, &mut twin] {
            net.player(1).client.input(Command::default()).unwrap();
            net.step();
        }
    }
    assert_eq!(net.world.checksum(), twin.world.checksum());
    let [player, other] = [&net, &twin].map(|net| &net.players[&1]);
    assert!((&player.heard, &player.said, found(&player.world)) == (&other.heard, &other.said, found(&other.world)));
}

#[test]
fn packets_that_are_too_large_or_too_frequent_are_refused() {
    let mut net = busy(0);
    let too_large = Err(Error::TooLarge { bytes: 1201, limit: 1200 });
    assert_eq!(net.server.receive(1, &[0; 1201]), too_large);
    assert_eq!(net.player(1).client.receive(&[0; 1201]), too_large);

    let packet = net.players[&1].said.last().unwrap().clone();
    let flood =
        |net: &mut Network| (0..1000).take_while(|_| net.server.receive(1, &packet) != Err(Error::TooFrequent)).count();
    assert_eq!(flood(&mut net), 8 * 32 - 1);
    net.server.tick(&mut net.world);
    assert_eq!(flood(&mut net), 8);
}

#[test]
fn a_packet_may_not_repeat_a_record() {
    let mut net = busy(0);
    let player = net.player(1);
    let start = u64::from_le_bytes(*player.heard.last().unwrap().first_chunk().unwrap());
    // The second packet of send 1023, at step 0 and with no events. Its records say that entity 0 has gone.
    let packet = |records: &[(u64, u32)]| {
        let header = [(start, 34), (11, 7), (0, 10), (0b010, 3), (0, 7), (1, 1), (1, 4)];
        let fields = header.iter().chain(records).chain(&[(0b01, 2)]);
        let bits =
            Vec::from_iter(fields.flat_map(|&(value, width)| (0..width).map(move |bit| (value >> bit) as u8 & 1)));
        Vec::from_iter(bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit)))
    };
    let (gone, restart) = ((0b11_0110, 6), (0b11, 2));
    let twice = player.client.receive(&packet(&[gone, restart, gone]));
    assert_eq!(twice, Err(Error::Malformed("it has two records of one entity")));
    assert_eq!(player.client.receive(&packet(&[gone])), Ok(()));
}
