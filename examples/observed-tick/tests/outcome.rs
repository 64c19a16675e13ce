//! The systems see the 300 changes of a tick, and nothing else.

use std::collections::BTreeSet;

use observed_tick::ecs::*;
use observed_tick::{Driver, EDITS, MIN_UNITS};
use test_support::{Program, allocations_in};

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_observed-tick"));

fn values(world: &World) -> [Vec<f64>; 3] {
    [
        world.each::<Position>().map(|(_, position)| position.x.into()).collect(),
        world.each::<Health>().map(|(_, health)| health.0.into()).collect(),
        world.each::<Mana>().map(|(_, mana)| mana.0.into()).collect(),
    ]
}

/// Ticks, and returns what that adds to each sum.
fn sums_of_a_tick(driver: &mut Driver) -> [f64; 3] {
    driver.world.resources = Resources::default();
    driver.tick().unwrap();
    let sums = &driver.world.resources;
    [sums.sum_x.0, sums.sum_health.0 as f64, sums.sum_mana.0 as f64]
}

#[test]
fn the_first_tick_sums_all_and_later_ones_only_the_edits() {
    for units in [MIN_UNITS, 1001, 10_000] {
        let mut driver = Driver::new(1, units).unwrap();
        let sums = sums_of_a_tick(&mut driver);
        let mut before = values(&driver.world);
        assert_eq!(sums, before.each_ref().map(|column| column.iter().sum::<f64>()));
        for _ in 0..12 {
            let (sums, after) = (sums_of_a_tick(&mut driver), values(&driver.world));
            let mut edited = BTreeSet::new();
            for ((sum, before), after) in sums.into_iter().zip(&before).zip(&after) {
                let changed = Vec::from_iter((0..units).filter(|&row| before[row] != after[row]));
                assert_eq!(sum, changed.iter().map(|&row| after[row]).sum::<f64>());
                edited.extend(changed);
            }
            assert_eq!(edited.len(), 3 * EDITS);
            before = after;
        }
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut driver = Driver::new(2, 10_000).unwrap();
    driver.world.set_threading(ecsgen_runtime::Threading::Never);
    (0..3).for_each(|_| driver.tick().unwrap());
    assert_eq!(allocations_in(|| (0..200).for_each(|_| driver.tick().unwrap())), 0);
}

#[test]
fn any_number_of_threads_gives_one_checksum() {
    let checksum = |threads| PROGRAM.checksum(&["--ticks", "50", "--units", "2000", "--threads", threads]);
    assert_eq!([checksum("2"), checksum("8")], [checksum("1"); 2]);
}

#[test]
fn the_program_checks_its_options() {
    PROGRAM.assert_conventions();
    PROGRAM.assert_fails(&["--units", "299"], 2, "--units");
    PROGRAM.assert_fails(&["--threads", "0"], 2, "--threads");
}
