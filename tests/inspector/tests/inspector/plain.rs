//! A world without snapshots, whose types are the game's own.

pub mod ecs {
    ecsgen_runtime::include_schema!("plain");
}

use ecs::{Component, Prices, Stall, World};
use ecsgen_runtime::inspect::{Edit, EditError, HistoryError, HistoryLimits, Spot};

/// It has no traits at all.
pub struct Secret;

fn market(prices: impl Iterator<Item = (u32, u32)>) -> (World, ecs::Id<Stall>) {
    let mut world = World::default();
    let stall = world.spawn(Stall { prices: Prices(prices.collect()), secret: Secret });
    (world, stall)
}

#[test]
fn a_type_of_the_games_is_shown_and_not_edited() {
    let (mut world, stall) = market([(1, 2)].into_iter());
    let [prices, secret] = [Component::Prices, Component::Secret].map(|it| Spot::component(stall, it));
    assert_eq!(world.read_spot(&prices).unwrap().to_string(), "{1: 2}");
    assert!(world.read_spot(&secret).unwrap().to_string().ends_with("Secret"));
    assert_eq!(world.edit_spot(&prices, &Edit::set(1)), Err(EditError::Unsupported));

    let (world, _) = market((0..10_000).zip(0..));
    assert!(world.read_spot(&prices).unwrap().to_string().len() < 1000);
}

#[test]
fn equal_hash_maps_do_not_differ() {
    let [ours, same, other] = [0, 0, 1].map(|first| market((0..50).zip(first..)).0);
    assert_eq!(ours.differences(&same, 9), []);
    assert_eq!(ours.differences(&other, 9).len(), 1);
}

#[test]
fn history_needs_snapshots() {
    let (mut world, stall) = market([].into_iter());
    assert_eq!(world.keep_history(HistoryLimits::default()), Err(HistoryError::NoSnapshots));
    assert_eq!(world.last_change(&Spot::component(stall, Component::Prices)), Err(HistoryError::NoSnapshots));
}
