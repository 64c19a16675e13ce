//! The panel together with the other features.

use std::time::Duration;

use ecsgen_net::{Client, Limits, Server, Sight};

use super::*;
use crate::hive::{ecs as bees, hive};

#[test]
fn claims_hold_and_observers_may_despawn_what_is_edited() {
    let mut panel = Panel::of(hive().0);
    panel.click("Bee 1v1").click("1v1 Shift").click("Resting").shows("1v1 Shift stays as it is");
    panel.type_into("New Occupies target of 1v1", "3v1").click("1v1 Shift").click("Resting");
    panel.click("Bee 2v1").type_into("New Occupies target of 2v1", "3v1").shows("Cannot link 2v1 to 3v1");
    panel.click("Previous").click("Unlink 1v1 from 3v1").shows("It is not alive.").shows("3 of 3 entities");
    panel.click("Spawn an entity").click("Wasp").shows("It is not alive.").shows("3 of 3 entities");
}

#[test]
fn the_tree_takes_symmetric_cycles() {
    let (mut world, [one, other]) = hive();
    let third = world.spawn(bees::Bee::default()).entity();
    for (source, target) in [(one, other), (other, third), (third, one)] {
        world.link(source, bees::Knows, target).unwrap();
    }
    let mut panel = Panel::of(world);
    let mut rows = panel.click("Tree").click("Relation").click("Knows").shows("also above").rows();
    rows.sort();
    rows.dedup();
    assert_eq!(rows, [1, 2, 4]);
}

#[test]
fn entities_are_spawned_linked_and_despawned_between_a_system_and_its_flush() {
    let (world, [bee, _]) = hive();
    let mut panel = Panel::of(world);
    panel.click("Next system").click("Next system").shows("after hatch").click("Spawn an entity").click("Bee");
    panel.type_into("New Serves target of 5v1", "0v1").click("Clone").click("Step").shows("7 of 7 entities");
    let queen = panel.world().parse_entity("0v1").unwrap();
    assert_eq!(panel.world().sources::<bees::Serves>(queen).count(), 2);

    panel.click("Close").click("Next system").click("Next system").click("Queen 0v1").click("Despawn").click("Back");
    assert!(panel.shows("7 of 7 entities").world().contains(queen));
    let world = panel.type_into("Go to step", "2").shows("5 of 5 entities").world();
    assert_eq!((world.contains(queen), world.contains(bee)), (false, true));
}

#[test]
fn a_recording_goes_back_and_forth_with_the_slider() {
    let mut panel = Panel::of(farm().world);
    panel.world().start_recording().unwrap();
    run(panel.world(), 10);
    panel.type_into("Go to step", "2").type_into("Go to step", "8").click("Step").click("Next system").click("Back");
    let mut replayed = World::<Schema>::default();
    replayed.replay(&panel.world().finish_recording().unwrap()).unwrap();
    assert_eq!((replayed.time().step, replayed.checksum()), (9, panel.world().checksum()));
}

#[test]
fn a_client_follows_its_server_through_the_servers_panel() {
    let (mut world, mut replica) = (hive().0, bees::World::default());
    let (mut server, mut client) =
        (Server::new(&mut world, Limits::default()), Client::new(&mut replica, Limits::default()));
    server.connect(1, Sight::Everything).unwrap();
    let (mut panel, mut clients) = (Panel::of(world), Panel::of(replica));
    let queen = panel.world().parse_entity("0v1").unwrap();
    let mut ages = |panel: &mut Panel<bees::Schema>| {
        for _ in 0..20 {
            client.update(clients.world(), Duration::from_millis(17));
            client.send(|packet| server.receive(1, packet).unwrap());
            server.update(panel.world(), Duration::from_millis(17));
            assert!(server.send(panel.world(), |_, packet| client.receive(packet).unwrap()).is_empty());
        }
        [panel.world(), clients.world()].map(|world| world.get::<bees::Age>(queen).unwrap().0)
    };
    ages(&mut panel);
    assert_eq!(ages(panel.type_into("Go to step", "5")), [5, 5]);
    assert_eq!(ages(panel.click("Next system")), [6, 6]);
    assert_eq!(ages(panel.click("Queen 0v1").type_into("0v1 Age", "90").click("Step")), [90, 90]);

    clients.shows("of a client").shows("Queen 0v1");
    assert_eq!((clients.count("Next system"), clients.world().history_bytes()), (0, None));
}

#[test]
fn every_page_takes_a_world_of_resources_alone_in_a_window_of_any_size() {
    let mut panel = Panel::of(crate::constants::ecs::World::default());
    panel.shows("0 of 0 entities").click("Sort by entity").click("Step");
    for tab in ["Tables", "Systems", "Events", "Differences", "Entities", "Resources"] {
        panel.click(tab).0.set_size([1.0, 1.0].into());
        panel.frame([]).frame([]).0.set_size(SIZE.into());
    }
    let is_disabled = |name| panel.0.get_by_role_and_label(egui::Role::SpinButton, name).accesskit_node().is_disabled();
    assert_eq!(["Gold", "Wage"].map(is_disabled), [false, true]);
}
