//! Resources with `constant = true`.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ecs::*;
use ecsgen_runtime::{LevelFile, LoadOptions, LoadReport, Recording, ReplayError, Threading};

mod ecs {
    ecsgen_runtime::include_schema!("constants_first");
}

mod later {
    ecsgen_runtime::include_schema!("constants_later");
}

/// It can be neither cloned nor deserialised, and counts how often it is hashed.
#[derive(Default)]
pub struct Atlas(AtomicU32);

impl serde::Serialize for Atlas {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.fetch_add(1, Relaxed);
        out.serialize_u8(0)
    }
}

pub fn earn(cx: &mut earn::Context) {
    cx.gold.0 += cx.prices[0];
}

#[inline(always)]
pub fn reprice(e: reprice::Row, cx: &mut reprice::Context) {
    e.price.0 = cx.prices[e.kind.0];
}

fn world_with(prices: [u32; 2]) -> World {
    let mut world = World::new(Resources { prices: Prices(prices.into()).into(), ..Resources::default() });
    world.set_threading(Threading::Always);
    world
}

fn played() -> (World, Id<Unit>) {
    let mut world = world_with([3, 40]);
    let unit = world.spawn(Unit { kind: Kind(1), price: Price(0) });
    world.tick();
    (world, unit)
}

fn saves(world: &World) -> [Vec<u8>; 2] {
    [world.save().unwrap(), world.save_json().unwrap().into()]
}

fn recording() -> Recording {
    let (mut world, _) = played();
    world.start_recording().unwrap();
    (0..3).for_each(|_| world.tick());
    Recording::from_bytes(&world.finish_recording().unwrap().to_bytes()).unwrap()
}

#[test]
fn a_constant_is_never_copied_or_reset_and_is_hashed_once() {
    let (mut world, _) = played();
    let (address, snapshot) = (world.resources.prices.as_ptr(), world.snapshot());
    for _ in 0..100 {
        world.tick();
        world.restore(&snapshot);
    }
    assert_eq!(world.resources.atlas.0.load(Relaxed), 0);
    for save in saves(&world) {
        assert_eq!(world.load(&save).unwrap(), LoadReport::default());
    }
    world.tick();
    assert_eq!((world.resources.prices.as_ptr(), world.resources.gold.0), (address, 6));
    assert_eq!(world.resources.atlas.0.load(Relaxed), 1);
    assert_eq!(world.resources.prices.clone().as_ptr(), address);
}

#[test]
fn a_save_does_not_grow_with_a_constant() {
    let large = World::new(Resources { prices: Prices(vec![7; 100_000]).into(), ..Resources::default() });
    assert!(saves(&large).iter().all(|save| save.len() < 2000));
}

#[test]
fn a_constant_can_be_a_condition() {
    let mut world =
        World::new(Resources { rules: Rules { pays: false, title: "free" }.into(), ..Resources::default() });
    world.tick();
    assert_eq!(world.resources.gold.0, 0);
}

#[test]
fn a_patched_game_opens_a_save_and_learns_of_the_difference() {
    let (mut world, unit) = played();
    world.set(unit, Price(41)).unwrap();
    for save in saves(&world) {
        for (prices, changed, price) in [([3, 40], &[][..], 41), ([3, 50], &["Prices"], 50)] {
            let mut other = world_with(prices);
            let report = other.load(&save).unwrap();
            assert_eq!(report.changed_constants, changed);
            assert_eq!(report.to_string().ends_with("; saved with other Prices"), price == 50);
            assert_eq!(other.checksum(), world.checksum());
            other.tick();
            assert_eq!(other.get::<Price>(unit).unwrap().0, price, "only a change sets the watcher off");
        }
    }
}

#[test]
fn a_snapshot_takes_on_the_constants_of_the_world_that_it_is_restored_into() {
    let ((world, unit), mut other) = (played(), world_with([5, 50]));
    other.restore(&world.snapshot());
    other.tick();
    assert_eq!((other.resources.gold.0, other.get::<Price>(unit).unwrap().0), (8, 50));
    assert_eq!(world.constant_checksums().first_difference(&other.constant_checksums()), Some("Prices"));
    let ranked = World::new(Resources { ranks: Ranks([("major", 1)].into()).into(), ..Resources::default() });
    assert_eq!(ranked.constant_checksums().first_difference(&World::default().constant_checksums()), Some("Ranks"));
    assert_eq!(world.constant_checksums(), world_with([3, 40]).constant_checksums());
}

#[test]
fn a_replay_with_other_tables_names_the_resource() {
    world_with([3, 40]).replay(&recording()).unwrap();

    let mut other = world_with([4, 40]);
    let error = other.replay(&recording()).unwrap_err();
    assert!(matches!(&error, ReplayError::ChangedConstants(names) if names == &["Prices"]), "{error}");
    assert!(error.to_string().contains("`Prices`") && other.is_empty());

    let error = other.replay(&recording().allow_changed_constants()).unwrap_err().to_string();
    assert!(error.ends_with("after step 2, in `Gold`; the constant `Prices` has changed"), "{error}");
}

#[test]
fn a_resource_can_become_constant_or_stop_being_so() {
    let resources =
        Resources { prices: Prices(vec![3]).into(), tax: Tax(9).into(), wage: Wage(7), ..Resources::default() };
    let later_with = |cost, tax, wage| {
        let (costs, wage) = (later::Costs(vec![cost]).into(), later::Wage(wage).into());
        later::World::new(later::Resources { costs, tax: later::Tax(tax), wage, gold: later::Gold(1) })
    };
    for save in saves(&World::new(resources)) {
        let mut same = later_with(3, 9, 7);
        assert_eq!(same.load(&save).unwrap(), LoadReport::default());
        assert_eq!((same.resources.tax.0, same.resources.gold.0), (9, 0));

        let mut patched = later_with(4, 10, 8);
        assert_eq!(patched.load(&save).unwrap().changed_constants, ["Costs", "Tax", "Wage"]);
        assert_eq!((patched.resources.tax.0, patched.resources.wage.0), (10, 8));
        patched.load_with(&save, LoadOptions::new().supply("Tax", 2)).unwrap();
        assert_eq!(patched.resources.tax.0, 2);
    }
}

#[test]
fn a_constant_can_be_reloaded() {
    let (mut world, unit) = played();
    let (snapshot, save) = (world.snapshot(), world.save().unwrap());
    let price_after_a_step = |world: &mut World| {
        world.tick();
        world.get::<Price>(unit).unwrap().0
    };
    world.set(unit, Price(41)).unwrap();
    world.resources.prices = Prices(vec![3, 40]).into();
    assert_eq!(price_after_a_step(&mut world), 41, "an equal value is no change");

    world.resources.prices = Prices(vec![5, 50]).into();
    assert_eq!(world.constant_checksums(), world_with([5, 50]).constant_checksums());
    assert_eq!((price_after_a_step(&mut world), world.resources.gold.0), (50, 11));
    world.restore(&snapshot);
    assert_eq!((price_after_a_step(&mut world), world.resources.gold.0), (50, 8));
    assert_eq!(world.load(&save).unwrap().changed_constants, ["Prices"]);

    world.resources = world_with([3, 40]).resources;
    world.replay(&recording()).unwrap();
}

#[test]
fn a_level_cannot_set_a_constant() {
    let error = LevelFile::<Schema>::parse("a.toml", "[resources]\nGold = 1\nPrices = [1]").unwrap_err();
    assert_eq!(error.to_string(), "a.toml:3: `resources.Prices`: it is `constant`, so no level can set it");
}
