//! Generated worlds do what the reference model does, however they are stored and run.
//!
//! `MODEL_OPERATIONS` sets how many operations each test runs, and `MODEL_SEED` where their seeds start.
//!
//! After each operation, two worlds and the model must agree on all that can be seen. The model leaves handles and row
//! order open, so the two worlds, which differ in layout and threads, must also have one checksum. A failure gives the
//! seed, the operation and the first difference.
#![forbid(unsafe_code)]
#![allow(clippy::duplicate_mod, reason = "each variant compiles the same game against its own generated code")]

mod dice;

use dice::Dice;
use ecsgen_runtime::Threading;
use ecsgen_runtime::simd::{self, Level};
use model::operations::{self, Picture, Step};
use model::reference::Model;

macro_rules! variants {
    ($($name:ident $stem:literal $($systems:ident)?,)*) => {$(
        #[path = "."]
        mod $name {
            mod ecs {
                ecsgen_runtime::include_schema!($stem);
            }
            mod calls;
            pub mod game;
            $(pub mod $systems;)?
        }
    )*};
}

variants! {
    split_tables "split_tables" systems,
    whole_tables "whole_tables" systems,
    split_flag "split_flag" systems,
    whole_flag "whole_flag" systems,
    hosted "hosted",
}

/// A generated world, driven as the model is.
trait Subject {
    fn new(threading: Threading) -> Self;
    /// Returns how many operations were refused.
    fn take(&mut self, step: &Step) -> u64;
    fn picture(&mut self) -> Picture;
    /// Covers handles and row order, which the model leaves open.
    fn checksum(&self) -> u64;
}

const OPERATIONS_PER_SEED: u64 = 2500;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Drives the model and two worlds that may differ in nothing but speed. `A` stays on one thread.
fn play<A: Subject, B: Subject>(seed: u64) {
    let (mut dice, mut model, mut remembered) = (Dice::new(seed), Model::default(), Model::default());
    let (mut a, mut b) = (A::new(Threading::Never), B::new(Threading::Always));
    let mut operations = 0;
    while operations < OPERATIONS_PER_SEED {
        let step = dice.step(&model);
        operations += step.operations();
        let refused = model.take(&step, &mut remembered);
        let context = || format!("seed {seed}, operation {operations}: {step:?}");
        assert_eq!([a.take(&step), b.take(&step)], [refused; 2], "refusals differ at {}", context());
        let expected = model.picture();
        for actual in [a.picture(), b.picture()] {
            if let Some(difference) = actual.difference(&expected) {
                panic!("{difference} at {}", context());
            }
        }
        assert_eq!(a.checksum(), b.checksum(), "checksums differ at {}", context());
    }
}

fn agree<A: Subject, B: Subject>(test: u64) {
    let seeds = setting("MODEL_OPERATIONS", 3 * OPERATIONS_PER_SEED).div_ceil(OPERATIONS_PER_SEED);
    let pools = [1, 2, 8].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for round in setting("MODEL_SEED", 0)..setting("MODEL_SEED", 0) + seeds {
        // The level is the whole program's, so it may also change while another test is in mid-run.
        simd::cap([Level::Baseline, Level::Avx2, Level::Avx512][(round + round / 3 + test) as usize % 3]);
        pools[round as usize % 3].install(|| play::<A, B>(round * 5 + test));
    }
}

#[test]
fn tables_with_split_columns_on_threads() {
    agree::<whole_tables::game::Game, split_tables::game::Game>(0);
}

#[test]
fn tables_with_whole_columns_on_threads() {
    agree::<split_tables::game::Game, whole_tables::game::Game>(1);
}

#[test]
fn flags_and_groups_with_split_columns_on_threads() {
    agree::<whole_flag::game::Game, split_flag::game::Game>(2);
}

#[test]
fn flags_and_groups_with_whole_columns_on_threads() {
    agree::<split_flag::game::Game, whole_flag::game::Game>(3);
}

#[test]
fn a_module_on_threads() {
    agree::<split_tables::game::Game, hosted::game::Game>(4);
}
