//! Observers: what they see, why they are called, and the chains that they start.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("observers");
}

pub fn greet(e: greet::Row, cx: &mut greet::Context) {
    let (loot, wed) = (e.loot.map_or(0, |loot| loot.0), cx.weds.target(e.entity()).is_some());
    cx.diary.push(format!("{:?} {} {loot} {wed}", e.reason(), e.name.0));
}

pub fn mourn(e: mourn::Row, cx: &mut mourn::Context) {
    assert!(!cx.named.contains(e.entity()) && cx.weds.pairs().all(|(a, b, _)| a != e.entity() && b != e.entity()));
    cx.diary.push(format!("{:?} {}", e.reason(), e.name.0));
    if let Some(loot) = e.loot {
        cx.commands.spawn(Statue { name: Name(format!("of {} with {}", e.name.0, loot.0)) });
        assert_ne!(loot.0, CURSED);
    }
}

const CURSED: u32 = 13;

pub fn follow_partner(e: follow_partner::Row, cx: &mut follow_partner::Context) {
    e.partner.iter().for_each(|&partner| cx.commands.despawn(partner));
}

pub fn rage(mut e: rage::Row, cx: &mut rage::Context) {
    cx.diary.push(format!("{:?} {}", e.reason(), e.name.0));
    if e.name.0 == "meek" {
        e.move_to(Mood::Calm);
    }
}

pub fn petrify(e: petrify::Row, cx: &mut petrify::Context) {
    cx.diary.push(format!("{:?} {}", e.reason(), e.name.0));
}

pub fn burn(e: burn::Row, cx: &mut burn::Context) {
    if let Some(left) = e.fuse.left.checked_sub(1) {
        (0..e.fuse.forks).for_each(|_| _ = cx.commands.spawn(Spark { fuse: Fuse { left, ..*e.fuse } }));
    }
}

fn actor(name: &str) -> Actor {
    Actor { name: Name(name.into()), partner: Partner(None) }
}

fn actors<const N: usize>(names: [&str; N]) -> (World, [Id<Actor>; N]) {
    let mut world = World::default();
    let ids = names.map(|name| world.spawn(actor(name)));
    world.resources.diary.clear();
    (world, ids)
}

fn diary(world: &mut World) -> Vec<String> {
    std::mem::take(&mut world.resources.diary)
}

#[test]
fn a_spawn_observer_sees_the_whole_entity_and_the_reason() {
    let (mut world, [ann]) = actors(["ann"]);
    world.spawn(actor("bo").with(Loot(3)).linked(Weds, ann)).unwrap();
    world.add(Holder::from(actor("cy")).with(Loot(4)), Reason::Custom(7)).unwrap();
    world.clone_entity(ann).unwrap();
    assert_eq!(diary(&mut world), ["Spawned bo 3 true", "Custom(7) cy 4 false", "Cloned ann 0 false"]);
}

#[test]
fn a_despawn_observer_reads_the_dead_row_and_spawns() {
    let (mut world, [ann, _, cy]) = actors(["ann", "bo", "cy"]);
    world.insert(ann, Loot(1)).unwrap();
    world.insert(cy, Loot(2)).unwrap();
    world.despawn(ann).unwrap();
    assert_eq!(diary(&mut world), ["Despawned ann", "Spawned of ann with 1 0 false"]);
    assert_eq!(world.take(cy).unwrap().get::<Loot>(), Some(&Loot(2)));
    assert_eq!(diary(&mut world), ["TakenOut cy", "Spawned of cy with 2 0 false"]);
}

#[test]
fn clean_up_by_hand_and_by_cascade_both_end_each_partner_once() {
    for first in 0..2 {
        let (mut by_hand, couple) = actors(["0", "1"]);
        by_hand.set(couple[0], Partner(Some(couple[1].entity()))).unwrap();
        by_hand.set(couple[1], Partner(Some(couple[0].entity()))).unwrap();
        let (mut by_cascade, _) = actors(["0", "1"]);
        by_cascade.link(couple[0], Weds, couple[1]).unwrap();
        for (mut world, reason) in [(by_hand, "Despawned"), (by_cascade, "Cascaded")] {
            world.despawn(couple[first]).unwrap();
            assert_eq!(diary(&mut world), [format!("Despawned {first}"), format!("{reason} {}", 1 - first)]);
            assert!(world.is_empty());
        }
    }
}

#[test]
fn a_move_observer_runs_when_an_entity_comes_to_match() {
    let (mut world, [ann, meek]) = actors(["ann", "meek"]);
    world.move_batch([ann, meek], Work::Busy).unwrap();
    assert!(diary(&mut world).is_empty());
    world.move_batch([ann, ann, meek], Mood::Wild).unwrap();
    world.convert::<Statue>(ann).unwrap();
    assert_eq!(diary(&mut world), ["Moved ann", "Moved meek", "Converted ann"]);
    assert_eq!(world.state(meek), Some(Mood::Calm));
}

#[test]
fn clear_tells_of_every_entity_and_an_observer_can_be_switched_off() {
    let (mut world, _) = actors(["ann", "bo"]);
    world.clear();
    world.set_enabled(System::Greet, false);
    world.spawn(actor("cy"));
    assert_eq!(diary(&mut world), ["Despawned bo", "Despawned ann"]);
}

#[test]
fn a_long_chain_runs_to_its_end_before_the_call_returns() {
    let mut world = World::default();
    world.spawn(Spark { fuse: Fuse { left: 100_000, forks: 1 } });
    assert_eq!(world.count::<Spark>(), 100_001);
}

fn assert_endless_chain_is_named(forks: u32) {
    let mut world = World::default();
    let endless = AssertUnwindSafe(|| world.spawn(Spark { fuse: Fuse { left: u32::MAX, forks } }));
    let message = catch_unwind(endless).unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("observer `burn` is in an endless chain"), "{message}");
    let before = world.len();
    world.spawn(Spark { fuse: Fuse { left: 1, forks: 1 } });
    assert_eq!(world.len(), before + 2);
}

#[test]
fn an_endless_chain_ends_in_a_message_that_names_the_observer() {
    assert_endless_chain_is_named(1);
}

#[test]
fn an_endless_chain_that_fans_out_ends_before_memory_does() {
    assert_endless_chain_is_named(5000);
}

#[test]
fn an_observer_that_panicked_leaves_no_command_for_later() {
    let (mut world, [ann, bo]) = actors(["ann", "bo"]);
    world.insert(ann, Loot(CURSED)).unwrap();
    world.insert(bo, Loot(1)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| world.despawn(ann))).is_err());
    world.despawn(bo).unwrap();
    assert!(world.each::<Name>().map(|(_, name)| name.as_str()).eq(["of bo with 1"]));
}
