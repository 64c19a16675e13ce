//! No byte of a hidden entity, of another owner's data or of what is not replicated is sent.

use ecsgen_net::Sight;

use crate::colony::*;
use crate::network::{STORM, limits};

/// The packets of clients 1 and 2, in a game in which all that is not for client 1 depends on `secret`.
fn packets(secret: u8) -> [Vec<Vec<u8>>; 2] {
    let mut net = Network::new(limits(), STORM, 5);
    let [own, rival, hidden] = [1, 2, 2].map(|owner| net.world.spawn(worker(owner)));
    let vault = net.world.spawn(Vault { player: Player(2), purse: Purse(0) });
    net.join(1, Sight::Chosen);
    net.server.set_sight(1, [rival.entity(), vault.entity()]);
    net.join(2, Sight::Everything);
    for step in 0..120_u32 {
        let (world, number) = (&mut net.world, u32::from(secret) * step);
        world.modify(rival, |it: &mut Position| it.x += 0.5).unwrap();
        world.link(own, Knows(format!("well {}", step / 30)), rival).unwrap();
        if step % u32::from(secret) == 0 {
            world.link(own, Knows(format!("a secret of {number}")), hidden).unwrap();
            if world.unlink::<Allied>(rival, hidden).is_err() || step % 3 == 0 {
                world.link(hidden, Allied(secret), rival).unwrap();
            }
            world.set(rival, Player(if step % 4 < 2 { 2 } else { 3 })).unwrap();
            world.set(hidden, Name(format!("a secret of {secret}"))).unwrap();
            world.set(hidden, Position { x: number as f32, y: 0.0 }).unwrap();
            world.set(rival, Orders(vec![number; secret.into()])).unwrap();
            world.insert(rival, Purse(number.into())).unwrap();
            world.move_to(rival, Plot::ALL[step as usize / usize::from(secret) % 2]).unwrap();
            world.link(rival, Spies, if secret == 2 { own } else { hidden }).unwrap();
            world.set(vault, Purse(number.into())).unwrap();
            world.set(own, Mind(number.into())).unwrap();
            world.resources.treasury.0 = number.into();
            world.send(Paid { payee: rival.entity(), sum: number.into() });
            world.send(Died(hidden.entity()));
        }
        net.step();
    }
    assert_eq!(net.players[&1].world.len(), 2);
    [1, 2].map(|id| net.players[&id].heard.clone())
}

/// Whether the text is in some packet, at any offset in bits.
fn holds(packets: &[Vec<u8>], text: &str) -> bool {
    let shifted = |packet: &[u8], bits| {
        Vec::from_iter(packet.windows(2).map(|it| (u16::from_le_bytes([it[0], it[1]]) >> bits) as u8))
    };
    packets
        .iter()
        .any(|packet| (0..8).any(|bits| shifted(packet, bits).windows(text.len()).any(|it| it == text.as_bytes())))
}

#[test]
fn a_hidden_text_is_in_no_packet() {
    let [outsider, insider] = packets(2);
    assert!(holds(&insider, "a secret") && !holds(&outsider, "a secret"));
}

#[test]
fn a_clients_packets_are_the_same_whatever_the_secrets_are_and_whenever_they_change() {
    let [[outsider, insider], [other_outsider, other_insider]] = [2, 7].map(packets);
    assert!(outsider == other_outsider && insider != other_insider);
}

#[test]
fn what_is_hidden_stays_so_through_a_load_and_a_restore() {
    let mut net = Network::new(limits(), STORM, 0);
    let [seen, spy] = [0; 2].map(|owner| net.world.spawn(worker(owner)).entity());
    net.world.set(spy, Name("a secret".into())).unwrap();
    net.join(1, Sight::Everything);
    net.server.hide(1, spy);
    net.run(40);
    net.world.load(&net.world.save().unwrap()).unwrap();
    net.run(40);
    let snapshot = net.world.snapshot();
    net.world.despawn(spy).unwrap();
    net.run(40);
    net.world.restore(&snapshot);
    net.run(40);
    assert!(!holds(&net.players[&1].heard, "a secret"));
    assert_eq!(Vec::from_iter(net.players[&1].world.entities()), [seen]);

    net.server.show(1, spy);
    net.run(40);
    assert!(net.players[&1].world.contains(spy));
}
